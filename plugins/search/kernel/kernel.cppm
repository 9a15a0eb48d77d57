/// The one search loop, and the parts that the built-in searches configure it with.
export module cairn.kernel;

export import :best_first;
export import :bucket_queue;
export import :contexts;
export import :even_ground;
export import :fallback;
export import :floods;
export import :graph_space;
export import :grid_space;
export import :heap;
export import :network;
export import :node_array;
export import :node_sets;
export import :plain_search;
export import :queues;
export import :reasons;
export import :strides;
export import :style;
export import :turns;
