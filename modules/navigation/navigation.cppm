/// A world with its chosen plugins: what a user holds.
export module cairn.navigation;

export import cairn.core; // A program may import only this for `Request` and `End`.
export import cairn.spatial.locator;
export import :baked_world;
export import :batch;
export import :finder;
export import :finisher;
export import :flood_finder;
export import :flow_field;
export import :flow_repair;
export import :graph_navigator;
export import :grid_navigator;
export import :limits;
export import :mesh_navigator;
export import :navigator;
export import :other_radii;
export import :request_queue;
export import :serials;
export import :stored_format;
export import :threads;
export import :tightener;
