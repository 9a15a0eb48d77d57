/// What the jump point searches share. See docs/grids.md for why they are exact.
export module cairn.jumps;

export import :boxes;
export import :checked;
export import :scan;
export import :search;
export import :spaces;
export import :table;
