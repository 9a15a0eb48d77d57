/// Zones: 3D graphs that are scanned from a level by raycasts, and the paths on them.
export module cairn.zones;

export import :clearance;
export import :level;
export import :rays;
export import :scan;
export import :surface;
