export module cairn.agents:course;

import cairn.core;
import cairn.std;

export namespace cairn {

/// A line to walk, and how far along it an agent has come. On a graph or a grid it keeps the nodes too.
struct Course {
  explicit Course(Memory memory)
      : line(memory), nodes(memory), costs(memory), places(memory), way_onto(memory) {}

  enum class Leg : std::uint8_t {
    ground,
    /// Once begun, it is walked to its end.
    link,
    /// From off the ground. Any change to the world may cut it.
    escape,
  };

  struct Bend {
    Vec3 point;
    /// Its place among the nodes: 2.5 is half way from the third to the fourth.
    double mark = 0;
    /// From the line's start, on the ground.
    double along = 0;
    /// The leg that ends here.
    Leg leg = Leg::ground;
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
  bool approximate = false;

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
    return next < line.size() && line[next].leg == Leg::link && walked > line[next - 1].along;
  }
  [[nodiscard]] inline bool is_escaping() const {
    return next < line.size() && line[next].leg == Leg::escape;
  }

  /// Replaces `points` with the line from here up to a distance.
  void write_stretch(double until, Vector<Vec3>& points) const {
    const std::size_t last = bend_after(until);
    points.assign(1, here().point);
    for (std::size_t bend = next; bend < last; ++bend) points.push_back(line[bend].point);
    if (last < line.size() && until > std::max(walked, line[last - 1].along))
      points.push_back(at(until, last).point);
  }
};

} // namespace cairn
