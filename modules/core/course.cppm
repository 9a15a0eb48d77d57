export module cairn.core:course;

import cairn.std;
import :filter;
import :geometry;
import :memory;
import :path;

export namespace cairn {

inline constexpr std::array<std::string_view, 3> crossing_names{"walk", "instant", "manual"};

constexpr std::string_view name_of(Crossing crossing) {
  return crossing_names[static_cast<std::size_t>(crossing)];
}

/// A line to walk, and how far along it an agent has come. On a graph or a grid it keeps the nodes too.
struct Course {
  explicit Course(Memory memory)
      : line(memory), nodes(memory), costs(memory), places(memory), way_onto(memory) {}

  struct Bend {
    Vec3 point;
    /// Its place among the nodes: 2.5 is half way from the third to the fourth.
    double mark = 0;
    /// From the line's start, on the ground.
    double along = 0;
    /// The leg that ends here. A link, once begun, is walked to its end; any change may cut an escape.
    Leg leg = {};
  };

  Vector<Bend> line;
  double walked = 0;
  /// The first bend that lies ahead.
  std::size_t next = 0;

  /// On a graph they include the far end of an edge that the path begins or ends on.
  Vector<NodeId> nodes;
  /// What it cost to each node, when this was planned.
  Vector<double> costs;
  /// On a graph: where each node stood then.
  Vector<Vec3> places;
  /// On a mesh: from where the agent stood to where its path begins, if it stood off the mesh.
  Vector<Vec3> way_onto;
  Anchor goal;
  /// If any place in this would have done.
  std::optional<GoalArea> area;
  bool approximate = false;
  /// It ends at the place that stands for its target in a world without walls, and so falls short of nothing.
  bool projected = false;

  /// Adds a path's points with their legs, but no marks or distances.
  void append(const Path& path) {
    for (std::size_t at = 0; at < path.points.size(); ++at)
      line.push_back({.point = path.points[at], .leg = at > 0 ? path.leg(at - 1) : Leg{}});
  }

  [[nodiscard]] inline double left() const { return line.empty() ? 0 : line.back().along - walked; }

  /// The first bend beyond a distance that has not been walked yet.
  [[nodiscard]] inline std::size_t bend_after(double along) const {
    std::size_t bend = next;
    while (bend < line.size() && line[bend].along <= along) ++bend;
    return bend;
  }

  /// `bend` is `bend_after(along)`.
  [[nodiscard]] inline Bend at(double along, std::size_t bend) const {
    if (bend == line.size()) return line.back();
    const Bend& from = line[bend - 1];
    const Bend& to = line[bend];
    const double share = (along - from.along) / (to.along - from.along);
    return {mix(from.point, to.point, share), from.mark + (to.mark - from.mark) * share, along, to.leg};
  }

  [[nodiscard]] inline Bend here() const { return at(walked, next); }
  [[nodiscard]] inline bool is_committed() const {
    return next < line.size() && line[next].leg.kind == Leg::Kind::link && walked > line[next - 1].along;
  }
  [[nodiscard]] inline bool is_escaping() const {
    return next < line.size() && line[next].leg.kind == Leg::Kind::escape;
  }

  /// What it was to cost from a mark to the end.
  [[nodiscard]] double cost_from(double mark) const { return cost_at(line.back().mark) - cost_at(mark); }

  /// Whether the step to that node was planned at this cost.
  [[nodiscard]] inline bool was_to_cost(std::size_t node, double cost) const {
    return costs[node - 1] + cost == costs[node];
  }

  /// Replaces `points` with the line from here up to a distance.
  void write_stretch(double until, Vector<Vec3>& points) const {
    const std::size_t last = bend_after(until);
    points.assign(1, here().point);
    for (std::size_t bend = next; bend < last; ++bend) points.push_back(line[bend].point);
    if (last < line.size() && until > std::max(walked, line[last - 1].along))
      points.push_back(at(until, last).point);
  }

private:
  [[nodiscard]] double cost_at(double mark) const {
    const auto node = static_cast<std::size_t>(mark);
    const double share = mark - static_cast<double>(node);
    return share > 0 ? costs[node] + (costs[node + 1] - costs[node]) * share : costs[node];
  }
};

struct WayAhead {
  Anchor start;
  double cost = 0;
};

/// An agent, as its world sees it, with scratch memory for the world to use.
struct Walker {
  const Filter* filter;
  Vec3 position;
  Course& course;
  Vector<Arc>& arcs;
  Vector<Vec3>& points;
  /// The world adds what it does beyond the usual.
  std::uint64_t& work;
  /// Of an agent that keeps its body clear of the walls; otherwise 0.
  double radius = 0;

  [[nodiscard]] inline Walker on(Course& other) const {
    return {filter, position, other, arcs, points, work, radius};
  }
};

/// Where a body stands, in the coordinates of its paths.
struct Stance {
  Vec3 point;
  const Filter* filter = nullptr;
  /// On a grid it keeps a square of this half width clear; 0 means all of its cells. A mesh has its own.
  double radius = 0;
  /// On a mesh, where to look for the point first.
  MeshRef polygon = {};
};

/// How far a body gets in a straight line.
struct Cast {
  Stance end;
  bool blocked = false;
  /// Of the way, up to the wall's line.
  double share = 1;
  /// On the ground, away from the wall, and of length 1. It is zero if the body stands in the wall.
  Vec2 normal = {};
};

} // namespace cairn
