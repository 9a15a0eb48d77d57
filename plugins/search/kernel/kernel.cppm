/// The one search loop, and the parts that the built-in searches configure it with.
export module cairn.kernel;

export import :best_first;
export import :bucket_queue;
export import :graph_search;
export import :heap;
export import :node_array;
