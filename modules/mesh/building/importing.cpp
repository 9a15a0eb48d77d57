module cairn.mesh;

import cairn.core;
import cairn.std;

namespace cairn::meshing {
namespace {

class PolygonImport {
public:
  explicit PolygonImport(Memory memory)
      : memory_(memory), draft_(memory), sides_(memory), ring_(memory), walls_(memory) {}

  Result<> add(const PolygonList& list, std::size_t first, std::size_t size, const Lattice& lattice) {
    if (size < 3) return invalid_argument("a polygon needs 3 corners");
    ring_.clear();
    walls_.clear();
    for (std::size_t at = first; at < first + size; ++at) {
      if (list.corners[at] >= list.vertices.size())
        return invalid_argument("there is no vertex " + std::to_string(list.corners[at]));
      const Result<Vec2> point = checked_steps(list.vertices[list.corners[at]], lattice);
      if (!point) return point.error();
      ring_.push_back(*point);
      walls_.push_back(list.walls.empty() ? 0 : list.walls[at]);
    }
    if (ring_area(ring_) < 0) {
      std::reverse(ring_.begin(), ring_.end());
      std::reverse(walls_.begin(), walls_.end() - 1);
    }
    convex_ = convex_ && is_convex(ring_);
    for (std::size_t i = 0; i < size; ++i) {
      const Vec2 from = ring_[i];
      const Vec2 to = ring_[(i + 1) % size];
      sides_.push_back({std::min(from, to), std::max(from, to), count_of(draft_.edges), walls_[i] != 0});
      draft_.edges.push_back({from, no_index, false});
    }
    draft_.polygons.push_back({count_of(draft_.edges), 1});
    return {};
  }

  GroundPlan finish() {
    std::sort(sides_.begin(), sides_.end(), [](const Side& a, const Side& b) {
      if (a.low != b.low) return a.low < b.low;
      return a.high == b.high ? a.edge < b.edge : a.high < b.high;
    });
    GroundPlan plan(memory_);
    Piece& outline = plan.outlines.emplace_back(memory_, Role::outline);
    for (std::size_t i = 0; i < sides_.size(); ++i) {
      if (i + 1 < sides_.size() && join(sides_[i], sides_[i + 1]))
        ++i;
      else
        outline.segments.push_back({sides_[i].low, sides_[i].high, true, sides_[i].wall});
    }
    if (convex_) plan.imported = share<Chunk>(memory_, draft_, SideSpans{}, memory_);
    return plan;
  }

private:
  struct Side {
    Vec2 low;
    Vec2 high;
    std::uint32_t edge;
    bool wall;
  };

  bool join(const Side& a, const Side& b) {
    if (a.low != b.low || a.high != b.high || a.wall || b.wall ||
        draft_.edges[a.edge].from == draft_.edges[b.edge].from)
      return false;
    draft_.edges[a.edge].twin = b.edge;
    draft_.edges[b.edge].twin = a.edge;
    return true;
  }

  Memory memory_;
  Draft draft_;
  Vector<Side> sides_;
  Vector<Vec2> ring_;
  Vector<std::uint8_t> walls_;
  bool convex_ = true;
};

/// Adds the longest runs of a grid's lines that have a free cell on one and the same side only.
template <class IsFree, class Corner>
void trace_runs(std::size_t lines, std::size_t cells, IsFree&& is_free, Corner&& corner, Piece& outline) {
  for (std::size_t line = 0; line <= lines; ++line) {
    int run = 0;
    for (std::size_t cell = 0; cell <= cells; ++cell) {
      const int facing =
          cell == cells ? 0
                        : int{line < lines && is_free(line, cell)} - int{line > 0 && is_free(line - 1, cell)};
      if (facing == run) continue;
      if (run != 0) outline.segments.back().to = corner(line, cell);
      if (facing != 0) outline.segments.push_back({corner(line, cell), {}, true, false});
      run = facing;
    }
  }
}

} // namespace

Result<GroundPlan> plan_of_polygons(const PolygonList& list, const Lattice& lattice, Memory memory) {
  if (list.sizes.empty()) return invalid_argument("there are no polygons");
  if (!list.walls.empty() && list.walls.size() != list.corners.size())
    return invalid_argument("the walls must be given for every corner or for none");
  PolygonImport polygons(memory);
  std::size_t first = 0;
  for (std::size_t index = 0; index < list.sizes.size(); first += list.sizes[index++]) {
    if (list.sizes[index] > list.corners.size() - first)
      return invalid_argument("the sizes add up to more corners than were given");
    if (const Result<> added = polygons.add(list, first, list.sizes[index], lattice); !added)
      return invalid_argument("polygon " + std::to_string(index) + ": " + added.error().message);
  }
  if (first != list.corners.size())
    return invalid_argument("the sizes add up to fewer corners than were given");
  return polygons.finish();
}

Piece outline_of_cells(std::size_t width, std::span<const std::uint8_t> blocked, Vec2 cell_size,
                       Memory memory) {
  const std::size_t height = blocked.size() / width;
  const auto is_free = [&](std::size_t x, std::size_t y) { return blocked[y * width + x] == 0; };
  const auto corner = [&](std::size_t x, std::size_t y) {
    return Vec2{static_cast<double>(x) * cell_size.x, static_cast<double>(y) * cell_size.y};
  };
  Piece outline(memory, Role::outline);
  trace_runs(width, height, is_free, corner, outline);
  trace_runs(
      height, width, [&](std::size_t y, std::size_t x) { return is_free(x, y); },
      [&](std::size_t y, std::size_t x) { return corner(x, y); }, outline);
  return outline;
}

} // namespace cairn::meshing
