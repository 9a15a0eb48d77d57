export module cairn.landmarks;

export import :builder;
export import :grid_builder;
export import :grid_table;
export import :spaces;
export import :table;
