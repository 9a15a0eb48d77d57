/// Grids of free and blocked cells. Cell (x, y) is the unit square centred on that point.
export module cairn.grid;

export import :bit_plane;
export import :components;
export import :distance_bound;
export import :layer;
export import :links;
export import :locating;
export import :marks;
export import :moves;
export import :sight;
export import :straightening;
export import :world;
