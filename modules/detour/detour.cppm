/// Detour's tiles as the floors of a mesh. It needs nothing of Detour's own code.
export module cairn.detour;

export import :floors;
export import :tile;
