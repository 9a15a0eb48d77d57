/// Navigation meshes, on a plane or of a 3D level, that are rebuilt as their shapes change.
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
