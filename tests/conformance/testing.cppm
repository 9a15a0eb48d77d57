/// What the test suites share. The oracles here use nothing of Cairn's but its plain types.
export module cairn.testing;

export import :arena;
export import :graph_model;
export import :grid_model;
export import :harness;
export import :tagged_pairs;
export import :terrain_model;
