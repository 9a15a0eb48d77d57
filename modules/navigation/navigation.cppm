/// A world with its chosen plugins: what a user holds.
export module cairn.navigation;

export import :baked_world;
export import :batch;
export import :graph_navigator;
export import :grid_navigator;
export import :limits;
export import :locator;
export import :mesh_navigator;
export import :navigator;
export import :request;
export import :request_queue;
export import :serials;
export import :surveyor;
export import :threads;
export import :tightener;
