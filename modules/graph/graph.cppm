/// Waypoint graphs in 2D and 3D: Cairn's own editable one, or a host's, searched in place.
export module cairn.graph;

export import :borrowed_graph;
export import :cost_profile;
export import :edge_ends;
export import :shortcuts;
export import :storage;
export import :waypoint_graph;
export import :world;
