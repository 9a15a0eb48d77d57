/// The parts of the Tiled reader.
export module cairn.tiled;

export import :element;
export import :objects;
export import :tile_data;
export import :tilesets;
