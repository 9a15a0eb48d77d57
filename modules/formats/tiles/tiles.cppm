/// Tile maps, whichever editor saved them, and the worlds that they become. See docs/tile-maps.md.
export module cairn.formats.tiles;

export import :layout;
export import :makers;
export import :map;
export import :roles;
export import :worlds;
