module cairn.formats;

import cairn.core;
import cairn.mesh;
import cairn.std.hosted;

namespace cairn {
namespace {

// Peak bytes, as measured.
constexpr double memory_per_level_triangle = 400;
constexpr double memory_per_sloping_cell = 14;
/// Even ground keeps few heights.
constexpr double memory_per_even_cell = 2;
constexpr double memory_per_level_chunk = 4000;

std::vector<std::uint8_t> written_mesh(const Mesh& mesh) {
  Vector<std::uint8_t> bytes;
  ByteWriter writer(bytes);
  mesh.write(writer);
  return {bytes.begin(), bytes.end()};
}

MeshLink link_of_feature(const meshing::Feature& feature, const Lattice& lattice) {
  const auto end = [&](std::size_t index) {
    return lattice.to_world(feature.figure.points[index]) + Vec3{0, 0, feature.figure.heights[index]};
  };
  return {end(0),
          end(1),
          feature.kind == meshing::Feature::Kind::link,
          feature.cost < 0 ? std::nullopt : std::optional(feature.cost),
          feature.tags,
          feature.crossing};
}

} // namespace

MeshData scene_of_level(LevelData level, const WorldOptions& options, std::string file) {
  const bool z_up = options.level.z_up.value_or(false);
  if (!z_up) level.turn_z_up();
  MeshData scene;
  scene.level = std::make_shared<const LevelGround>(
      LevelGround{std::move(level.corners),
                  options.level.over(options.mesh.level.value_or(LevelSettings{})),
                  {std::move(file), z_up}});
  return scene;
}

SceneShape scene_shape_of(const meshing::Figure& figure, const Lattice& lattice) {
  SceneShape shape{.height = figure.heights[1] - figure.heights[0]};
  for (const Vec2 point : figure.points)
    shape.points.push_back(lattice.to_world(point) + Vec3{0, 0, figure.heights[0]});
  for (std::size_t ring = 0; shape.points.size() > 2 && ring < figure.ring_ends.size(); ++ring)
    shape.ring_sizes.push_back(static_cast<std::uint32_t>(figure.ring(ring).size()));
  return shape;
}

MeshData scene_of_storeys(const Mesh& mesh) {
  // Not `assign`, whose copy would share the memory of a mesh that other threads may be reading.
  const std::vector<std::uint8_t> whole = written_mesh(mesh);
  ByteReader reader(whole);
  Mesh ground(Mesh::read_settings(reader), {});
  if (const Result<> read = ground.read(reader); !read) throw ReadError{read.error().message};

  MeshData scene;
  mesh.shapes().for_each([&](ShapeId id, const meshing::Feature& feature) {
    if (feature.geometry || feature.kind == meshing::Feature::Kind::permanent) return;
    (void)ground.remove(id);
    if (feature.is_link()) {
      scene.links.emplace(id, link_of_feature(feature, mesh.lattice()));
      return;
    }
    SceneShape shape = scene_shape_of(feature.figure, mesh.lattice());
    shape.id = feature.blocks() ? scene.obstacles.size() : scene.areas.size();
    if (feature.blocks())
      scene.obstacles.push_back(std::move(shape));
    else
      scene.areas.push_back({std::move(shape), feature.cost, feature.tags});
  });
  scene.baked_ground = std::make_shared<const std::vector<std::uint8_t>>(written_mesh(ground));
  return scene;
}

MeshSettings with_storeys_of(const Document& document, MeshSettings settings, const LevelOptions& options) {
  const auto* scene = std::get_if<MeshData>(&document);
  if (scene != nullptr && scene->baked_ground) {
    ByteReader reader(*scene->baked_ground);
    return Mesh::read_settings(reader);
  }
  if (scene != nullptr && scene->level && !settings.level) settings.level = scene->level->settings;
  if (scene != nullptr && scene->floors && !settings.level) settings.level = scene->floors->level();
  if (settings.level) settings.level = options.over(*settings.level);
  return settings;
}

double memory_for_level(std::span<const Vec3> corners, const MeshSettings& settings) {
  if (!settings.level || !Mesh::check(settings)) return 0;
  const MeshSettings sized = Mesh(settings, {}).settings();
  const double cell = sized.level->cell_size;
  const auto chunks_under = [&](const Box& box) {
    const Vec3 size = box.empty() ? Vec3{} : box.high - box.low;
    return (size.x / sized.chunk_size + 1) * (size.y / sized.chunk_size + 1);
  };
  Box whole;
  double weighed_area = 0;
  double triangles = 0;
  double chunks_met = 0;
  for (; corners.size() >= 3; corners = corners.subspan(3), ++triangles) {
    Box own = box_around(corners[0], corners[1]);
    own.include(corners[2]);
    for (const Vec3 corner : {own.low, own.high}) whole.include(corner);
    chunks_met += chunks_under(own);
    const double area = std::max(cross_product(corners[1] - corners[0], corners[2] - corners[0]).z / 2, 0.0);
    weighed_area += area * (own.high.z > own.low.z ? memory_per_sloping_cell : memory_per_even_cell);
  }
  return memory_per_level_triangle * triangles + weighed_area / (cell * cell) +
         memory_per_level_chunk * std::min(chunks_met, chunks_under(whole)) +
         sizeof(std::uint32_t) * chunks_met;
}

} // namespace cairn
