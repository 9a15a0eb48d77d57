/// A world with its chosen plugins: what a user holds.
export module cairn.navigation;

export import :baked_world;
export import :graph_navigator;
export import :grid_navigator;
export import :locator;
export import :mesh_navigator;
export import :navigator;
export import :request;
export import :threads;
export import :tightener;
