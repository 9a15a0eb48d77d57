// Links for the drops and jumps that a level's ledges allow.
module cairn.mesh;

import cairn.core;
import cairn.mesh.solids;
import cairn.std;

namespace cairn {
namespace {

using meshing::Solids;

/// A link is left out if walking takes no more than so many times its length.
constexpr double ledge_detour = 2;
constexpr double most_cells_in_jump = 1024;

/// An obstacle has only its sides, which are made tall enough that no line of a body passes them by.
void list_solids(const meshing::Feature& feature, const Mesh& mesh, Vector<Solids::Triangle>& triangles) {
  if (feature.geometry) {
    const Vector<Vec3>& corners = feature.geometry->corners;
    for (std::size_t at = 0; at < corners.size(); at += 3)
      triangles.push_back({corners[at], corners[at + 1], corners[at + 2]});
  }
  if (!feature.blocks()) return;
  const meshing::Figure& figure = feature.figure;
  const LevelSettings& level = *mesh.settings().level;
  const Vec3 bottom{0, 0, figure.heights[0] - level.headroom / 2};
  const Vec3 top{0, 0, figure.heights[1] + (level.max_step + level.headroom) / 2};
  for (std::size_t index = 0; index < figure.ring_ends.size(); ++index) {
    const std::span<const Vec2> ring = figure.ring(index);
    for (std::size_t at = 0; at < ring.size(); ++at) {
      const Vec3 tail = mesh.lattice().to_world(ring[at]);
      const Vec3 head = mesh.lattice().to_world(ring[(at + 1) % ring.size()]);
      triangles.push_back({tail + bottom, head + bottom, head + top});
      triangles.push_back({tail + bottom, head + top, tail + top});
    }
  }
}

/// Where a way between two points is shortest by way of an edge.
Vec2 best_crossing(Vec2 from, Vec2 to, Vec2 tail, Vec2 head) {
  const Vec2 along = head - tail;
  const double before = std::abs(cross(along, from - tail));
  const double after = std::abs(cross(along, to - tail));
  const Vec2 crossing = before + after > 0 ? from + (to - from) * (before / (before + after)) : from;
  return tail + along * std::clamp(dot(crossing - tail, along) / dot(along, along), 0.0, 1.0);
}

class LedgeFinder {
public:
  LedgeFinder(const Mesh& mesh, const Solids& solids, const LedgeSettings& settings)
      : mesh_(mesh), surface_(mesh.surface()), solids_(solids), settings_(settings),
        level_(*mesh.settings().level), links_(mesh.memory()), by_square_(mesh.memory()),
        walks_(mesh.memory()), entered_(mesh.memory()) {}

  Vector<MeshLink> find() {
    for (std::uint32_t slot = 0; slot < surface_.slot_count(); ++slot)
      for (std::uint32_t at = 0; surface_.built(slot) && at < surface_.chunk(slot).edges().size(); ++at)
        if (surface_.edge({slot, at}).beyond == Chunk::Beyond::wall) try_edge({slot, at});
    return std::move(links_);
  }

private:
  struct Walk {
    double estimate;
    double gone;
    /// By which it has entered its polygon.
    MeshRef edge;
    Vec2 point;
  };

  [[nodiscard]] Vec3 place_of(const Spot& spot) const { return mesh_.place_of(surface_, spot); }
  /// Ground ends about so far from a ledge, on each side of a gap together.
  [[nodiscard]] double margins() const { return 2 * mesh_.settings().radius + level_.cell_size; }

  /// It tries more places than it may link, so that a narrow landing is not missed.
  void try_edge(MeshRef edge) {
    const Vec2 tail = surface_.edge(edge).from;
    const Vec2 along = surface_.chunk(edge.slot).head(edge.index) - tail;
    const double run = length(along);
    const auto places = static_cast<int>(std::ceil(4 * run * mesh_.lattice().resolution / settings_.spacing));
    for (int place = 0; place < places; ++place) {
      const Spot start = surface_.inside(surface_.owner(edge), tail + along * ((place + 0.5) / places));
      const Vec3 outward{along.y / run, -along.x / run};
      if (settings_.max_drop > level_.max_step) try_drop(start, outward);
      if (settings_.max_jump > 0) try_jump(start, outward);
    }
  }

  /// The highest floor at the point's x and y, within a range of heights.
  [[nodiscard]] std::optional<Spot> floor_between(Vec3 point, double lowest, double highest) const {
    const Vec2 flat = mesh_.lattice().to_steps(point);
    std::optional<Spot> best;
    surface_.find_polygon({flat, flat}, [&](MeshRef polygon) {
      if (!surface_.holds(polygon, flat)) return false;
      if (const double height = surface_.height_at({polygon, flat}); height >= lowest && height <= highest) {
        best = Spot{polygon, flat};
        lowest = height;
      }
      return false;
    });
    return best;
  }

  void try_drop(const Spot& start, Vec3 outward) {
    const Vec3 from = place_of(start);
    const auto steps = static_cast<int>(std::min(level_.headroom / level_.cell_size, most_cells_in_jump));
    for (int step = 0; step <= steps; ++step) {
      const Vec3 above = from + outward * (margins() + step * level_.cell_size);
      const std::optional<Spot> end =
          floor_between(above, from.z - settings_.max_drop, from.z + level_.max_step);
      if (!end) continue;
      const Vec3 to = place_of(*end);
      if (from.z - to.z <= level_.max_step || !can_pass(from, above, outward)) return;
      if (can_fall(above, to.z, outward)) return offer(start, *end, false);
    }
  }

  void try_jump(const Spot& start, Vec3 outward) {
    const Vec3 from = place_of(start);
    const double stride = level_.cell_size / 2;
    const Vec3 step_up{0, 0, level_.max_step + stride};
    bool has_gap = false;
    for (int step = 1; step * stride <= settings_.max_jump + margins(); ++step) {
      const Vec3 point = from + outward * (step * stride);
      if (const std::optional<Spot> end =
              floor_between(point, from.z - level_.max_step, from.z + level_.max_step)) {
        if (has_gap && can_pass(from, place_of(*end), outward)) offer(start, *end, true);
        return;
      }
      has_gap = has_gap || !solids_.block(point + step_up, point - step_up);
    }
  }

  /// Less a cell, by which the mesh itself may be nearer to a wall.
  [[nodiscard]] double half_width() const {
    return std::max(mesh_.settings().radius - level_.cell_size, 0.0);
  }

  /// By lines along both sides of the body and its middle, from the height of a step to the headroom.
  [[nodiscard]] bool can_pass(Vec3 from, Vec3 to, Vec3 outward) const {
    constexpr int heights = 6;
    for (int height = 0; height < heights; ++height) {
      const double lift =
          level_.max_step + (level_.headroom - level_.max_step) * (0.01 + 0.98 * height / (heights - 1));
      for (const double aside : {0.0, -half_width(), half_width()})
        if (const Vec3 shift{outward.y * aside, -outward.x * aside, lift};
            solids_.block(from + shift, to + shift))
          return false;
    }
    return true;
  }

  [[nodiscard]] bool can_fall(Vec3 above, double floor, Vec3 outward) const {
    const Vec3 aside{outward.y, -outward.x};
    for (const Vec3 way : {Vec3{}, outward, outward * -1, aside, aside * -1}) {
      const Vec3 point = above + way * half_width();
      // The ground beside the landing may rise by a step, and a slope.
      const double lowest =
          floor + level_.max_step + std::max(length(way) * half_width(), level_.cell_size / 16);
      if (solids_.block(point + Vec3{0, 0, 0.99 * level_.headroom}, {point.x, point.y, lowest})) return false;
    }
    return true;
  }

  void offer(const Spot& start, const Spot& end, bool two_way) {
    const MeshLink link{mesh_.point_of(start), mesh_.point_of(end), two_way,
                        std::nullopt,          settings_.tags,      settings_.crossing};
    if (has_twin(link) || can_walk(start, end, ledge_detour * distance(link.from, link.to))) return;
    for (const Vec3 point : {link.from, link.to}) {
      const Square square{square_at(point), links_.size()};
      by_square_.insert(std::lower_bound(by_square_.begin(), by_square_.end(), square), square);
    }
    links_.push_back(link);
  }

  using Square = std::pair<std::pair<int, int>, std::size_t>;

  [[nodiscard]] std::pair<int, int> square_at(Vec3 point) const {
    return {static_cast<int>(std::floor(point.x / settings_.spacing)),
            static_cast<int>(std::floor(point.y / settings_.spacing))};
  }

  /// Whether a link of the same kind has both its ends within the spacing, on the same storeys.
  [[nodiscard]] bool has_twin(const MeshLink& link) const {
    const auto is_near = [&](Vec3 a, Vec3 b) {
      return mesh_.ground_distance(a, b) < settings_.spacing && std::abs(a.z - b.z) < level_.headroom;
    };
    const std::pair<int, int> middle = square_at(link.from);
    for (int x = middle.first - 1; x <= middle.first + 1; ++x)
      for (auto at =
               std::lower_bound(by_square_.begin(), by_square_.end(), Square{{x, middle.second - 1}, 0});
           at != by_square_.end() && at->first <= std::pair(x, middle.second + 1); ++at)
        if (const MeshLink& other = links_[at->second];
            other.two_way == link.two_way &&
            ((is_near(link.from, other.from) && is_near(link.to, other.to)) ||
             (link.two_way && is_near(link.from, other.to) && is_near(link.to, other.from))))
          return true;
    return false;
  }

  /// It finds a real way, though not always the shortest, so a mistake only costs a needless link.
  bool can_walk(const Spot& start, const Spot& end, double limit) {
    const auto is_later = [](const Walk& a, const Walk& b) {
      return std::pair(a.estimate, std::pair(a.edge.slot, a.edge.index)) >
             std::pair(b.estimate, std::pair(b.edge.slot, b.edge.index));
    };
    walks_.assign(1, {0, 0, {start.polygon.slot, surface_.polygon(start.polygon).first_edge}, start.point});
    entered_.clear();
    while (!walks_.empty()) {
      std::pop_heap(walks_.begin(), walks_.end(), is_later);
      const Walk walk = walks_.back();
      walks_.pop_back();
      const MeshRef polygon = surface_.owner(walk.edge);
      if (polygon == end.polygon) return true;
      if (std::find(entered_.begin(), entered_.end(), polygon) != entered_.end()) continue;
      entered_.push_back(polygon);
      const Chunk& chunk = surface_.chunk(polygon.slot);
      for (std::uint32_t at = surface_.polygon(polygon).first_edge; at < surface_.polygon(polygon).edges_end;
           ++at) {
        const Chunk::Edge& edge = chunk.edges()[at];
        if (edge.beyond == Chunk::Beyond::wall) continue;
        const Vec2 point = best_crossing(walk.point, end.point, edge.from, chunk.head(at));
        const double gone = walk.gone + length(point - walk.point);
        const double estimate = gone + length(end.point - point);
        if (!(estimate * mesh_.lattice().resolution <= limit)) continue;
        walks_.push_back({estimate, gone, surface_.across(polygon.slot, edge), point});
        std::push_heap(walks_.begin(), walks_.end(), is_later);
      }
    }
    return false;
  }

  const Mesh& mesh_;
  const Surface& surface_;
  const Solids& solids_;
  LedgeSettings settings_;
  LevelSettings level_;
  Vector<MeshLink> links_;
  /// The links by the squares of their ends, in order.
  Vector<Square> by_square_;
  Vector<Walk> walks_;
  Vector<MeshRef> entered_;
};

Result<> check_ledges(const LedgeSettings& settings, double cell) {
  if (!(settings.max_drop >= 0 && in_range(settings.max_drop)))
    return invalid_argument("max_drop must be 0 or more, and finite");
  if (!(settings.max_jump >= 0 && settings.max_jump <= most_cells_in_jump * cell))
    return invalid_argument("max_jump must be from 0 to " + number_text(most_cells_in_jump * cell));
  if (!(settings.spacing >= cell && in_range(settings.spacing)))
    return invalid_argument("the spacing of links must be finite, and at least the cell size, " +
                            number_text(cell));
  return {};
}

} // namespace

Result<Vector<ShapeId>> Mesh::add_ledge_links(LedgeSettings settings) {
  if (!has_storeys()) return invalid_argument("only a mesh with storeys has ledges");
  const double cell = settings_.level->cell_size;
  if (settings.spacing == 0) settings.spacing = std::max(settings_.level->headroom, cell);
  if (const Result<> verdict = check_ledges(settings, cell); !verdict) return verdict.error();
  if (needs_rebuild()) return invalid_argument("rebuild the mesh before its ledges are linked");
  Vector<Solids::Triangle> triangles(memory());
  bool knows_walls = true;
  shapes_.for_each([&](ShapeId /*id*/, const meshing::Feature& feature) {
    knows_walls = knows_walls && (!feature.geometry || feature.geometry->polygons.empty());
    list_solids(feature, *this, triangles);
  });
  if (!knows_walls)
    return invalid_argument("imported floors do not tell a ledge from a wall, so they get no links");

  const Solids solids(std::move(triangles), 8 * cell);
  Vector<ShapeId> ids(memory());
  for (const MeshLink& link : LedgeFinder(*this, solids, settings).find()) {
    const Result<ShapeId> added = add_link(link);
    if (!added) {
      for (const ShapeId id : ids) (void)remove(id);
      return added.error();
    }
    ids.push_back(*added);
  }
  return ids;
}

} // namespace cairn
