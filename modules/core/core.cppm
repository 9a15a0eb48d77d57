/// The plain types that every other module speaks in, and the interface of a kind of world.
export module cairn.core;

export import :budget;
export import :bytes;
export import :changed_nodes;
export import :changes;
export import :components;
export import :course;
export import :deadline;
export import :drape;
export import :fifo;
export import :filter;
export import :geometry;
export import :host;
export import :memory;
export import :paged_array;
export import :path;
export import :pooled_lists;
export import :random;
export import :request;
export import :shared;
export import :stages;
export import :status;
export import :trigonometry;
export import :workers;
export import :world;
