module cairn.meshes.sights;

import cairn.core;
import cairn.mesh.world;
import cairn.meshes.corners;
import cairn.meshes.stops;
import cairn.meshes.sweep;
import cairn.std;

namespace cairn::meshes {

/// Sweeps the tangents of each corner, as the guide of that sweep.
class Sights::Builder {
public:
  static constexpr Purpose purpose = Purpose::look;
  static constexpr bool traced = false;

  Builder(Sights& sights, const Corners& corners, Memory memory)
      : sights_(sights), corners_(corners), sweep_(memory), wedges_(memory), cones_(memory), found_(memory) {}

  /// Returns whether it has ended.
  bool advance(Budget& budget) {
    const Surface& ground = corners_.ground();
    stages_.resume(budget)
        .repeat([&] { return ground.slot_count(); },
                [&](std::size_t slot) { return list_wedges(static_cast<std::uint32_t>(slot)); })
        .until([&](Budget& slice) { return sweep_wedges(slice); });
    if (found_.size() > most_windows) return true;
    Vector<std::uint32_t>& firsts = sights_.first_window_;
    return stages_.fill(firsts, polygon_count_ + 1, std::uint32_t{0})
        .sweep(found_.size(), 16, [&](std::size_t at) { ++firsts[found_[at].first]; })
        .sweep(polygon_count_, 32, [&](std::size_t at) { firsts[at + 1] += firsts[at]; })
        .fill(sights_.windows_, found_.size(), Window{})
        .sweep(found_.size(), 8,
               [&](std::size_t at) { sights_.windows_[--firsts[found_[at].first]] = found_[at].second; })
        .done();
  }

  [[nodiscard]] static bool leads_to_goal(MeshRef /*edge*/) { return true; }
  static void seen(std::uint32_t /*slot*/, std::uint32_t /*vertex*/) {}
  /// The polygons at the corner itself come without directions.
  void pass(MeshRef polygon, Vec2 right, Vec2 left) {
    const Wedge& wedge = wedges_[swept_];
    if (right != Vec2{})
      cones_.push_back({polygon, right, left});
    else if (may_overlap(wedge, polygon))
      cones_.push_back({polygon, wedge.right, wedge.left});
  }

private:
  /// About 650 KB. A larger mesh does without, so that its tables stay small.
  static constexpr std::size_t most_windows = std::size_t{1} << 16U;

  /// Directions from a corner, less than half a turn apart.
  struct Wedge {
    MeshRef wall;
    Vec2 right;
    Vec2 left;
  };
  struct Cone {
    MeshRef polygon;
    Vec2 right;
    Vec2 left;
  };

  [[nodiscard]] CornerId corner_of(MeshRef wall) const {
    return corners_.at(wall.slot, corners_.ground().edge(wall).vertex);
  }

  std::uint64_t list_wedges(std::uint32_t slot) {
    sights_.first_polygon_.push_back(polygon_count_);
    if (!corners_.ground().built(slot)) return 1;
    const Chunk& chunk = corners_.ground().chunk(slot);
    polygon_count_ += count_of(chunk.polygons());
    if (wedges_.size() > most_windows) return 1;
    for (const Chunk::Vertex& vertex : chunk.vertices()) {
      const MeshRef wall{slot, vertex.leaving};
      if (chunk.edges()[wall.index].beyond != Chunk::Beyond::wall || corner_of(wall) == no_corner) continue;
      const Corner& corner = corners_[corner_of(wall)];
      add_wedge(wall, corner.first_wall, corner.last_wall * -1);
      add_wedge(wall, corner.first_wall * -1, corner.last_wall);
    }
    return 1 + chunk.vertices().size() / 4;
  }

  /// At the end of a wall of no thickness it is half a turn, and so is halved.
  void add_wedge(MeshRef wall, Vec2 right, Vec2 left) {
    if (turn(right, left) > 0) return wedges_.push_back({wall, right, left});
    const Vec2 middle{-right.y, right.x};
    wedges_.push_back({wall, right, middle});
    wedges_.push_back({wall, middle, left});
  }

  [[nodiscard]] bool may_overlap(const Wedge& wedge, MeshRef polygon) const {
    const Surface& ground = corners_.ground();
    const Vec2 origin = ground.edge(wedge.wall).from;
    bool past_right = false;
    bool before_left = false;
    for (std::uint32_t at = ground.polygon(polygon).first_edge; at < ground.polygon(polygon).edges_end;
         ++at) {
      const Vec2 way = ground.edge({polygon.slot, at}).from - origin;
      past_right = past_right || turn(wedge.right, way) > 0;
      before_left = before_left || turn(wedge.left, way) < 0;
    }
    return past_right && before_left;
  }

  bool sweep_wedges(Budget& budget) {
    for (; swept_ < wedges_.size() && found_.size() <= most_windows; ++swept_) {
      const Wedge& wedge = wedges_[swept_];
      if (cones_.empty()) sweep_.start(corners_.ground(), wedge.wall, wedge.right, wedge.left, *this);
      if (!sweep_.run(budget)) return false;
      budget.spend(2 + cones_.size());
      note_windows(corner_of(wedge.wall));
      cones_.clear();
    }
    return true;
  }

  /// Cones that a vertex has split, and that meet again in one polygon, make one window.
  void note_windows(CornerId corner) {
    std::sort(cones_.begin(), cones_.end(), [](const Cone& a, const Cone& b) {
      return a.polygon != b.polygon ? a.polygon < b.polygon : turn(a.right, b.right) > 0;
    });
    const auto narrowed = [](Vec2 direction) {
      const Vec2 way = direction * (Window::length / length(direction));
      return std::array{static_cast<std::int16_t>(std::floor(way.x + 0.5)),
                        static_cast<std::int16_t>(std::floor(way.y + 0.5))};
    };
    for (std::size_t at = 0; at < cones_.size(); ++at) {
      const Cone& cone = cones_[at];
      if (at > 0 && cones_[at - 1].polygon == cone.polygon && turn(cones_[at - 1].left, cone.right) == 0)
        found_.back().second.left = narrowed(cone.left);
      else
        found_.emplace_back(sights_.first_polygon_[cone.polygon.slot] + cone.polygon.index,
                            Window{narrowed(cone.right), narrowed(cone.left), corner});
    }
  }

  Sights& sights_;
  const Corners& corners_;
  Stages stages_;
  Sweep<Builder> sweep_;
  std::uint32_t polygon_count_ = 0;
  Vector<Wedge> wedges_;
  std::size_t swept_ = 0;
  /// Of the wedge in hand.
  Vector<Cone> cones_;
  /// Each with the number of its polygon.
  Vector<std::pair<std::uint32_t, Window>> found_;
};

bool Sights::advance(const Corners& corners, Budget& budget) {
  const Memory memory = windows_.get_allocator().memory();
  if (!builder_) builder_ = share<Builder>(memory, *this, corners, memory);
  if (!builder_->advance(budget)) return false;
  builder_ = nullptr;
  return true;
}

bool Sights::look(const Corners& corners, const Spot& from, Vector<CornerId>& seen, Budget& budget) const {
  // More than the rounding of a window's sides, in their units.
  constexpr double doubtful_angle = 1;
  constexpr std::size_t windows_per_work = 16;
  if (first_window_.empty()) return false;
  const Chunk& chunk = corners.ground().chunk(from.polygon.slot);
  const Chunk::Polygon& outline = chunk.polygons()[from.polygon.index];
  for (std::uint32_t edge = outline.edges_end - 1, next = outline.first_edge; next < outline.edges_end;
       edge = next++)
    if (side(chunk.edges()[edge].from, chunk.edges()[next].from, from.point) <= 0) return false;

  const std::uint32_t* first = &first_window_[first_polygon_[from.polygon.slot] + from.polygon.index];
  const std::span<const Window> windows(windows_.data() + first[0], first[1] - first[0]);
  budget.spend(1 + windows.size() / windows_per_work);
  seen.resize(windows.size());
  std::size_t count = 0;
  bool is_in_doubt = false;
  for (const Window& window : windows) {
    const Vec2 way = from.point - corners[window.corner].spot.point;
    const double depth = std::min(cross(Vec2{1.0 * window.right[0], 1.0 * window.right[1]}, way),
                                  cross(way, Vec2{1.0 * window.left[0], 1.0 * window.left[1]}));
    is_in_doubt |= depth * depth <= doubtful_angle * doubtful_angle * dot(way, way);
    seen[count] = window.corner;
    count += depth > 0 ? 1 : 0;
  }
  seen.resize(count);
  return !is_in_doubt;
}

std::optional<bool> sees_plainly(const Surface& surface, const Spot& from, const Spot& to, Budget& budget) {
  const Vec2 way = to.point - from.point;
  for (MeshRef polygon = from.polygon; polygon != to.polygon; budget.spend(1)) {
    const Chunk& chunk = surface.chunk(polygon.slot);
    const Chunk::Polygon& outline = chunk.polygons()[polygon.index];
    std::uint32_t edge = outline.edges_end - 1;
    std::uint32_t next = outline.first_edge;
    for (double right = turn(way, chunk.edges()[edge].from - from.point); next < outline.edges_end;
         edge = next++) {
      const double left = turn(way, chunk.edges()[next].from - from.point);
      if (left == 0) return std::nullopt;
      if (std::exchange(right, left) < 0 && left > 0) break;
    }
    if (next == outline.edges_end) return std::nullopt;
    const Chunk::Edge& exit = chunk.edges()[edge];
    const double short_of_exit = side(exit.from, chunk.edges()[next].from, to.point);
    if (short_of_exit == 0) return std::nullopt;
    // Short of the exit, it has come to another storey than the goal's.
    if (short_of_exit > 0 || exit.beyond == Chunk::Beyond::wall) return false;
    polygon = surface.owner(surface.across(polygon.slot, exit));
  }
  return true;
}

} // namespace cairn::meshes
