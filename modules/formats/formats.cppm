/// Reading worlds and queries from files. It uses exceptions inside, so it is no part of the engine library.
export module cairn.formats;

export import cairn.opened;
export import :cell_graph;
export import :documents;
export import :format;
export import :json;
export import :json_worlds;
export import :level_meshes;
export import :loaded_world;
export import :loading;
export import :memory_use;
export import :mesh_data;
export import :reading;
export import :saving;
export import :text;
export import :world_options;
