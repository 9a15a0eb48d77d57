// The memory that a mesh would take. A few sides can make many corners, where they cross each other or seams.
module cairn.formats;

import cairn.core;
import cairn.mesh;
import cairn.std.hosted;

namespace cairn {
namespace {

// Peak bytes, as measured.
constexpr double memory_per_corner = 450;
constexpr double memory_per_seam_crossing = 700;
constexpr double memory_per_chunk = 1300;

/// `walls` is the length of all sides, along x and y added up.
double memory_for_ground(Vec3 size, double corners, double walls, const MeshSettings& settings) {
  // Left to itself, a mesh puts about this many corners into a chunk.
  constexpr double corners_per_chunk = 24;
  const double chunk_size = settings.chunk_size > 0
                                ? settings.chunk_size
                                : std::max(std::sqrt(size.x * size.y * corners_per_chunk / (corners + 1)),
                                           (size.x + size.y) / (corners + 1));
  if (!(chunk_size > 0)) return memory_per_corner * corners;
  return memory_per_corner * corners + memory_per_seam_crossing * walls / chunk_size +
         memory_per_chunk * (size.x / chunk_size + 1) * (size.y / chunk_size + 1);
}

template <class Visit>
void for_each_side(const SceneShape& shape, Visit visit) {
  std::span<const Vec3> rest = shape.points;
  for (std::size_t at = 1; shape.ring_sizes.empty() && at < rest.size(); ++at) visit(rest[at - 1], rest[at]);
  for (const std::uint32_t size : shape.ring_sizes) {
    for (std::size_t at = 0; at < size; ++at) visit(rest[at], rest[(at + 1) % size]);
    rest = rest.subspan(size);
  }
}

bool encloses(const SceneShape& shape, Vec3 point) {
  bool inside = false;
  for_each_side(shape, [&](Vec3 from, Vec3 to) {
    if ((from.y <= point.y) != (to.y <= point.y) &&
        mix(from, to, (point.y - from.y) / (to.y - from.y)).x < point.x)
      inside = !inside;
  });
  return inside;
}

class SceneMeasures {
public:
  explicit SceneMeasures(const MeshData& data) {
    for (const Vec3 vertex : data.vertices) ground_.include({vertex.x, vertex.y});
    data.for_each_shape([&](const SceneShape& shape, SceneRole role) {
      Box box;
      for (const Vec3 point : shape.points) box.include({point.x, point.y});
      if (role == SceneRole::outline && !box.empty())
        for (const Vec3 corner : {box.low, box.high}) ground_.include(corner);
      if (role != SceneRole::area && !shape.ring_sizes.empty()) covers_.push_back({&shape, role, box});
      for_each_side(shape, [&](Vec3 from, Vec3 to) {
        sides_.push_back({{from.x, from.y}, {to.x, to.y}, &shape, role});
      });
    });
    // Without outlines there is ground wherever a shape is.
    reach_ = ground_;
    for (std::size_t at = 0; ground_.empty() && at < sides_.size(); ++at)
      for (const Vec3 end : {sides_[at].from, sides_[at].to}) reach_.include(end);
    // Copies of a shape make no more corners than one does.
    std::ranges::stable_sort(sides_, {}, &Side::ends);
    sides_.erase(std::unique(sides_.begin(), sides_.end(),
                             [](const Side& a, const Side& b) { return a.ends() == b.ends(); }),
                 sides_.end());
  }

  [[nodiscard]] Vec3 size() const { return ground_.empty() ? Vec3{} : ground_.high - ground_.low; }
  [[nodiscard]] double corners() const { return static_cast<double>(sides_.size()); }

  [[nodiscard]] double walls() const {
    double sum = 0;
    for (const Side& side : sides_) {
      const Vec3 along = reach_.nearest(side.to) - reach_.nearest(side.from);
      sum += std::abs(along.x) + std::abs(along.y);
    }
    return sum;
  }

  /// Those that are left in the open, judged by a sample: counting them would take as long as building.
  [[nodiscard]] double crossings() const {
    constexpr double pairs_per_sample = 1024;
    constexpr double most_samples = 1 << 20;
    constexpr std::size_t most_crossings = 512;
    const double pairs = corners() * corners() / 2;
    const auto most = static_cast<std::size_t>(std::min(pairs / pairs_per_sample, most_samples));
    std::mt19937_64 random; // Unseeded, so that a file always gets the same verdict.
    std::size_t samples = 0;
    std::size_t open = 0;
    for (std::size_t crossings = 0; samples < most && crossings < most_crossings; ++samples) {
      const Side& first = sides_[random() % sides_.size()];
      const Side& second = sides_[random() % sides_.size()];
      const std::optional<Vec3> point = first.crossing(second);
      if (!point) continue;
      ++crossings;
      if (!is_covered(*point, first, second)) ++open;
    }
    // A stray find or two say too little to be multiplied by so much.
    constexpr std::size_t least_finds = 8;
    return open >= least_finds ? pairs * static_cast<double>(open) / static_cast<double>(samples) : 0;
  }

private:
  struct Side {
    Vec3 from;
    Vec3 to;
    const SceneShape* shape;
    SceneRole role;

    [[nodiscard]] std::array<double, 4> ends() const { return {from.x, from.y, to.x, to.y}; }
    [[nodiscard]] double turn_to(Vec3 point) const {
      return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
    }
    [[nodiscard]] bool parts(const Side& other) const { return turn_to(other.from) * turn_to(other.to) < 0; }
    [[nodiscard]] std::optional<Vec3> crossing(const Side& other) const {
      if (!parts(other) || !other.parts(*this)) return std::nullopt;
      return mix(from, to, other.turn_to(from) / (other.turn_to(from) - other.turn_to(to)));
    }
  };

  struct Cover {
    const SceneShape* shape;
    SceneRole role;
    Box box;
  };

  /// An obstacle hides whatever crosses in it, and an outline the crossings of others.
  [[nodiscard]] bool is_covered(Vec3 point, const Side& first, const Side& second) const {
    const bool of_outlines = first.role == SceneRole::outline && second.role == SceneRole::outline;
    return !reach_.contains(point) || std::ranges::any_of(covers_, [&](const Cover& cover) {
      return cover.box.contains(point) && (cover.role == SceneRole::obstacle || of_outlines) &&
             cover.shape != first.shape && cover.shape != second.shape && encloses(*cover.shape, point);
    });
  }

  Box ground_;
  /// Where shapes have an effect.
  Box reach_;
  std::vector<Side> sides_;
  std::vector<Cover> covers_;
};

/// Its outlines come as their single sides.
MeshData scene_of(const Mesh& mesh) {
  const Lattice& lattice = mesh.lattice();
  MeshData scene;
  for (const meshing::Piece& outline : mesh.shapes().plan().outlines)
    for (const meshing::Segment& side : outline.segments)
      scene.outlines.push_back({{lattice.to_world(side.from), lattice.to_world(side.to)}});
  mesh.shapes().for_each([&](ShapeId /*id*/, const meshing::Feature& feature) {
    if (feature.is_link() || feature.geometry) return;
    SceneShape& shape = feature.blocks() ? scene.obstacles.emplace_back() : scene.areas.emplace_back().shape;
    shape = scene_shape_of(feature.figure, lattice);
  });
  return scene;
}

/// Imported floors count as if they were built, as they are once an obstacle stands on them.
double memory_for_parts(const Mesh& mesh) {
  double bytes = 0;
  mesh.shapes().for_each([&](ShapeId /*id*/, const meshing::Feature& feature) {
    if (feature.geometry) bytes += memory_for_level(feature.geometry->corners, mesh.settings());
  });
  return bytes;
}

} // namespace

double memory_for_baked_mesh(Bytes block) {
  ByteReader reader(block);
  const MeshSettings settings = Mesh::read_settings(reader);
  if (!Mesh::check(settings)) return 0;
  Mesh unbuilt(settings, {});
  if (!unbuilt.read(reader)) return 0;
  return memory_for_mesh(scene_of(unbuilt), unbuilt.settings()) + memory_for_parts(unbuilt);
}

double memory_for_mesh(const MeshData& data, const MeshSettings& settings) {
  const SceneMeasures scene(data);
  return memory_for_ground(scene.size(), scene.corners() + static_cast<double>(data.vertices.size()),
                           scene.walls(), settings) +
         memory_per_corner * scene.crossings();
}

double memory_for_mesh(const GridData& cells, const MeshSettings& settings) {
  double corners = 0;
  double walls = 0;
  for (std::size_t y = 1; y < cells.height; ++y)
    for (std::size_t x = 1; x < cells.width; ++x) {
      const std::size_t cell = y * cells.width + x;
      const auto wall_between = [&](std::size_t a, std::size_t b) {
        return cells.blocked[a] != cells.blocked[b] ? 1 : 0;
      };
      const int along_x =
          wall_between(cell, cell - cells.width) + wall_between(cell - 1, cell - 1 - cells.width);
      const int along_y =
          wall_between(cell, cell - 1) + wall_between(cell - cells.width, cell - 1 - cells.width);
      corners += std::min(along_x, along_y);
      walls += (along_x + along_y) / 2.0;
    }
  return memory_for_ground({static_cast<double>(cells.width), static_cast<double>(cells.height)}, corners,
                           walls, settings);
}

} // namespace cairn
