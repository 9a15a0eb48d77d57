/// Navigation meshes on a plane, built from obstacles and rebuilt as those change.
export module cairn.mesh;

export import cairn.mesh.world;
export import :chunk_builder;
export import :figure;
export import :laying_out;
export import :level;
export import :mesh;
export import :scene;
export import :shape;
export import :shape_set;
