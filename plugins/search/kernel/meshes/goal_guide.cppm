/// Steers a sweep towards one goal, or a disc, by way of any links.
export module cairn.meshes.goal_guide;

import cairn.core;
import cairn.kernel.polygon_trace;
import cairn.mesh.world;
import cairn.meshes.estimate;
import cairn.meshes.landmarks;
import cairn.meshes.stops;
import cairn.meshes.sweep;
import cairn.std;

export namespace cairn::meshes {

/// It is compiled twice, so that a query without a trace pays nothing for one.
template <bool with_trace>
class GoalGuide {
public:
  static constexpr Purpose purpose = Purpose::path;
  static constexpr bool traced = with_trace;

  GoalGuide(const Estimate& estimate, const std::span<const Passage>& passages, PolygonTrace& trace,
            Memory memory)
      : estimate_(estimate), passages_(passages), trace_(trace), goals_(memory), entrances_(memory) {}

  /// Without a spot, the goal is the disc. Any dead end may reach into that.
  void aim(const MeshWorld& mesh, const std::optional<Spot>& spot, const Disc& goal, const Filter* filter) {
    goal_ = goal;
    is_disc_ = !spot;
    filter_ = filter;
    goals_.assign(mesh.surface(), spot ? 1 : 0, [&](std::uint32_t /*id*/) { return *spot; });
    if (std::exchange(version_, mesh.version()) != mesh.version())
      entrances_.assign(mesh.surface(), passages_.size(),
                        [&](std::uint32_t passage) { return passages_[passage].from; });
  }

  inline PolygonTrace& trace() { return trace_; }
  [[nodiscard]] inline std::span<const Passage> passages() const { return passages_; }
  [[nodiscard]] inline double price_of(const Passage& passage) const {
    return price(filter_, passage.cost, passage.tags);
  }

  [[nodiscard]] inline bool leads_to_goal(MeshRef edge) const {
    return is_disc_ || goals_.may_lie_beyond(edge) || entrances_.may_lie_beyond(edge);
  }

  template <class Visit>
  [[gnu::always_inline]] inline void for_each_end(const Surface& surface, MeshRef polygon, Vec2 root,
                                                  Vec2 right, Vec2 left, Visit visit) const {
    if (is_disc_)
      if (const std::optional<Vec2> end =
              goal_.nearest_in(surface.chunk(polygon.slot), polygon.index, root, right, left))
        visit(*end);
    goals_.for_each_in(polygon, [&](const Stops::Stop& goal) {
      if (is_between(right, left, goal.point - root)) visit(goal.point);
    });
  }

  template <class Visit>
  [[gnu::always_inline]] inline void for_each_entrance(MeshRef polygon, Visit visit) const {
    entrances_.for_each_in(polygon, [&](const Stops::Stop& entrance) { visit(entrance.id); });
  }

  [[nodiscard]] inline Rest rest(Vec2 point) const { return estimate_.rest(point); }
  [[nodiscard]] inline Rest rest(const Chunk& chunk, MeshRef vertex, Vec2 point) const {
    return estimate_.rest(chunk, vertex, point);
  }

  /// The shortest way from the root to the goal that touches the lit part of an edge.
  [[nodiscard]] inline double bound(Vec2 root, Vec2 right, Vec2 left, Vec2 from, Vec2 to) const {
    const Vec2 along = to - from;
    Vec2 goal = goal_.centre - root;
    if (const double behind = cross(along, goal - from); behind > 0)
      goal = goal + Vec2{along.y, -along.x} * (2 * behind / dot(along, along));
    const bool on_right = cross(right, goal) < 0;
    if (!on_right && cross(left, goal) <= 0) return length(goal) - goal_.radius;
    // A goal far to one side lies beyond both rays; it is the nearer end of the edge that counts.
    const bool by_right = on_right && (cross(left, goal) <= 0 || dot(along, goal) < 0);
    const Vec2 end = meet_line(from, to, {}, by_right ? right : left);
    return length(end) + distance(end, goal) - goal_.radius;
  }

private:
  const Estimate& estimate_;
  const std::span<const Passage>& passages_;
  PolygonTrace& trace_;
  Disc goal_;
  bool is_disc_ = false;
  const Filter* filter_ = nullptr;
  Stops goals_;
  Stops entrances_;
  /// Of the mesh that `entrances_` are for.
  std::optional<std::uint64_t> version_;
};

} // namespace cairn::meshes
