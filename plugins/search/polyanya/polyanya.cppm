/// The parts of the `polyanya` search.
export module cairn.polyanya;

export import :landmarks;
export import :sweep;
