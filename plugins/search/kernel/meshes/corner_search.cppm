/// A* over the ground's corners and the additions, for when an obstacle stands on the labels' route. The
/// labels make its estimate all but exact, so it tries little more than one path, and walks only the edges
/// that it takes.
export module cairn.meshes.corner_search;

import cairn.core;
import cairn.kernel;
import cairn.mesh.world;
import cairn.meshes.additions;
import cairn.meshes.corners;
import cairn.meshes.estimate;
import cairn.meshes.label_query;
import cairn.meshes.labels;
import cairn.meshes.landmarks;
import cairn.meshes.stops;
import cairn.meshes.sweep;
import cairn.std;

export namespace cairn::meshes {

/// From an addition, and from the start, it looks round on the surface; it is the guide of that sweep.
class CornerSearch {
public:
  static constexpr Purpose purpose = Purpose::look;
  static constexpr bool traced = false;

  /// The query has spread the goal, and the estimate is aimed at it.
  CornerSearch(const Additions& additions, const LabelQuery& query, const Estimate& estimate, Memory memory)
      : additions_(additions), query_(query), estimate_(estimate), sweep_(memory), stops_(memory),
        records_(memory), visits_(memory), taut_(memory), open_(memory) {}

  void start(const Surface& surface, std::span<const Passage> passages, const Spot& from, const Spot& to,
             const Filter* filter) {
    move_to(surface, passages);
    labels_ = &query_.labels();
    goal_ = to;
    filter_ = filter;
    first_addition_ = count_of(labels_->corners());
    first_passage_ = first_addition_ + count_of(additions_.all());
    goal_node_ = first_passage_ + count_of(passages);
    if (++stamp_ == 0) records_.clear(), stamp_ = 1;
    if (records_.size() <= goal_node_) records_.resize(goal_node_ + 1);
    stops_.assign(surface, passages.size() + 1,
                  [&](std::uint32_t id) { return id < passages.size() ? passages[id].from : to; });
    visits_.assign(1, {from, 0, no_index, no_index, true});
    open_.clear();
    expanded_ = 0;
    arrival_ = no_index;
    look_from(0, from);
  }

  /// To copies of them.
  inline void move_to(const Surface& surface, std::span<const Passage> passages) {
    surface_ = &surface;
    passages_ = passages;
    sweep_.move_to(surface);
  }

  /// Returns whether it has ended.
  bool run(Budget& budget) {
    constexpr std::uint64_t work_per_visit = 2;
    for (;; budget.spend(work_per_visit + std::exchange(work_, 0))) {
      if (is_looking_ && !sweep_.run(budget)) return false;
      if (std::exchange(is_looking_, false)) expanded_ += sweep_.expanded();
      if (arrival_ != no_index || open_.empty()) return true;
      if (budget.spent()) return false;
      const std::uint32_t next = open_.top().node;
      open_.pop();
      visit(next);
    }
  }

  [[nodiscard]] inline std::uint64_t expanded() const { return expanded_; }
  [[nodiscard]] inline bool has_arrived() const { return arrival_ != no_index; }
  [[nodiscard]] inline const Spot& end() const { return goal_; }
  [[nodiscard]] inline double cost() const { return visits_[arrival_].cost; }

  void write_route(Vector<Waypoint>& route) const {
    route.clear();
    for (std::uint32_t at = arrival_; at != 0; at = visits_[at].parent) {
      if (const std::uint32_t passage = passage_of(visits_[at].node); passage != no_index)
        route.push_back({passages_[passage].to.point, passage}),
            route.push_back({passages_[passage].from.point});
      else
        route.push_back({visits_[at].spot.point});
    }
    std::reverse(route.begin(), route.end());
  }

  [[nodiscard]] inline bool leads_to_goal(MeshRef edge) const { return stops_.may_lie_beyond(edge); }

  void seen(std::uint32_t slot, std::uint32_t vertex) {
    const Chunk& chunk = surface_->chunk(slot);
    const Chunk::Edge& leaving = chunk.edges()[chunk.vertices()[vertex].leaving];
    if (leaving.from == from_.point || !is_taut(leaving.from)) return;
    const Spot spot{{slot, leaving.polygon}, leaving.from};
    if (const CornerId corner = additions_.ground_corner(chunk, {slot, vertex}, spot.point);
        corner != no_corner) {
      if (labels_->corners()[corner].is_tangent(spot.point - from_.point)) offer(corner, spot, true);
    } else if (const std::uint32_t added = additions_.added_corner(spot.point); added != no_index) {
      offer_addition(added, spot, true);
    }
  }

  void pass(MeshRef polygon, Vec2 right, Vec2 left) {
    stops_.for_each_in(polygon, [&](const Stops::Stop& stop) {
      if (is_between(right, left, stop.point - from_.point))
        offer(first_passage_ + stop.id, {polygon, stop.point}, true);
    });
  }

private:
  static constexpr std::uint64_t work_per_walk = 8;

  /// The nodes are the ground's corners, the additions, the passages and the goal.
  struct Record {
    /// Of the cheapest visit whose edge is known to be open.
    double cost = infinity;
    /// Lower bounds, without links and with them.
    double on_foot = 0;
    double rest = 0;
    std::uint32_t stamp = 0;
  };

  struct Visit {
    /// Until it is known to be open, only the point.
    Spot spot;
    double cost;
    std::uint32_t node;
    std::uint32_t parent;
    bool is_open;
  };

  [[nodiscard]] inline std::uint32_t passage_of(std::uint32_t node) const {
    return node >= first_passage_ && node < goal_node_ ? node - first_passage_ : no_index;
  }
  /// Rounding may turn a sign into zero, but never into the other sign.
  [[nodiscard]] inline bool is_taut(Vec2 next) const { return cross(heading_, next - from_.point) >= 0; }

  Record& record_of(std::uint32_t node, Vec2 point) {
    Record& record = records_[node];
    if (record.stamp == stamp_) return record;
    ++work_;
    record = {infinity, 0, 0, stamp_};
    if (node >= first_passage_) {
      if (node != goal_node_) record.rest = estimate_.rest(passages_[node - first_passage_].to.point).least();
      return record;
    }
    record.on_foot = node >= first_addition_ ? walk_from(additions_.all()[node - first_addition_])
                                             : query_.walk_from(static_cast<CornerId>(node));
    record.rest =
        passages_.empty() ? record.on_foot : std::min(record.on_foot, estimate_.rest(point).by_link);
    return record;
  }

  /// It cannot see the goal if going straight there would beat the ground's own shortest path.
  double walk_from(const Additions::Addition& addition) {
    const double straight = distance(addition.point, goal_.point);
    const double so_far = visits_[current_].cost + distance(from_.point, addition.point);
    if (so_far + straight + 2 * ground_drift >= query_.cost() &&
        labels_->corners().ground().walk(*addition.on_ground, goal_.point).arrived())
      return straight;
    double least = infinity;
    additions_.for_each_seen_by(addition, [&](CornerId corner) {
      const Vec2 point = labels_->corners()[corner].spot.point;
      least = std::min(least, distance(addition.point, point) + record_of(corner, point).on_foot);
    });
    return least;
  }

  void offer(std::uint32_t node, const Spot& spot, bool is_open) {
    const Record& record = record_of(node, spot.point);
    double cost = visits_[current_].cost + distance(from_.point, spot.point);
    if (const std::uint32_t passage = passage_of(node); passage != no_index)
      cost += price(filter_, passages_[passage].cost, passages_[passage].tags);
    if (cost * (1 + 1e-13) >= record.cost || cost + record.rest == infinity) return;
    open_.push({cost + record.rest, count_of(visits_), ~count_of(visits_)});
    visits_.push_back({spot, cost, node, current_, is_open});
  }

  void offer_addition(std::uint32_t index, const Spot& spot, bool is_open) {
    const Additions::Addition& addition = additions_.all()[index];
    if (addition.passage != no_index)
      offer(first_passage_ + addition.passage, spot, is_open);
    else if (Corner{spot, addition.first_wall, addition.last_wall}.is_tangent(spot.point - from_.point))
      offer(first_addition_ + index, spot, is_open);
  }

  /// The first wall of the surface's corner at one of the ends. On one side of a wall there may be none.
  [[nodiscard]] std::optional<MeshRef> wall_at(const Surface::Ends& ends) const {
    for (const std::optional<Spot>& end : ends)
      if (const std::optional<MeshRef> wall = end ? wall_at(*end) : std::nullopt) return wall;
    return std::nullopt;
  }

  [[nodiscard]] std::optional<MeshRef> wall_at(const Spot& spot) const {
    const Chunk::Polygon& polygon = surface_->polygon(spot.polygon);
    for (MeshRef edge{spot.polygon.slot, polygon.first_edge}; edge.index < polygon.edges_end; ++edge.index)
      if (surface_->edge(edge).from == spot.point && corner_at(*surface_, edge))
        return surface_->fan(edge).first;
    return std::nullopt;
  }

  /// Where the way from a corner to a visit ends.
  [[nodiscard]] Surface::Ends walk(Vec2 corner, Vec2 to) const {
    Surface::Ends ends;
    surface_->find_polygon({corner, corner}, [&](MeshRef polygon) {
      if (!wall_at(Spot{polygon, corner})) return false;
      ends = surface_->ends_of({Spot{polygon, corner}}, to);
      return true;
    });
    return ends;
  }

  void visit(std::uint32_t index) {
    const Visit here = visits_[index];
    if (here.cost * (1 + 1e-13) >= records_[here.node].cost) return;
    ++expanded_;
    const Vec2 before = visits_[here.parent].spot.point;
    const bool is_corner = here.node < first_passage_;
    const bool is_added = is_corner && here.node >= first_addition_;
    std::optional<MeshRef> wall;
    if (is_added || additions_.may_obstruct(here.is_open ? here.spot.point : before, here.spot.point)) {
      const Surface::Ends ends = here.is_open ? Surface::Ends{here.spot} : walk(before, here.spot.point);
      work_ += work_per_walk;
      wall = is_corner ? wall_at(ends) : std::nullopt;
      if (is_corner ? !wall : !ends[0] && !ends[1]) return;
    }
    records_[here.node].cost = here.cost;
    if (here.node == goal_node_) arrival_ = index;
    if (const std::uint32_t passage = passage_of(here.node); passage != no_index)
      look_from(index, passages_[passage].to);
    if (!is_corner) return;
    const Corner corner = wall ? *corner_at(*surface_, *wall) : labels_->corners()[here.node];
    const Vec2 way = here.spot.point - before;
    const double side = turn(way, corner.first_wall) + turn(way, corner.last_wall);
    if (is_added && (side == 0 || !corner.is_tangent(way))) return look_from(index, corner.spot);
    stand_at(index, corner.spot, side > 0 ? way : side < 0 ? way * -1 : Vec2{});
    if (!is_added) return follow_edges(static_cast<CornerId>(here.node));
    is_looking_ = true;
    sweep_.start(*surface_, *wall, side > 0 ? way : corner.first_wall, side > 0 ? corner.last_wall : way,
                 *this);
  }

  /// A taut path goes on to the left of `heading`.
  void stand_at(std::uint32_t index, const Spot& spot, Vec2 heading) {
    current_ = index;
    from_ = visits_[index].spot = spot;
    heading_ = heading;
  }

  void look_from(std::uint32_t index, const Spot& spot) {
    stand_at(index, spot, {});
    is_looking_ = true;
    sweep_.start(*surface_, spot, *this, infinity);
  }

  void follow_edges(CornerId corner) {
    if (query_.sees_goal(corner)) offer(goal_node_, goal_, false);
    const std::span<const CornerId> neighbours = labels_->neighbours_of(corner);
    taut_.resize(std::max(taut_.size(), neighbours.size()));
    std::size_t count = 0;
    for (const CornerId next : neighbours) {
      taut_[count] = next;
      count += is_taut(labels_->corners()[next].spot.point) ? 1U : 0U;
    }
    for (const CornerId next : std::span(taut_).first(count))
      prefetch(labels_->bounds_of(next).data()), prefetch(&records_[next]);
    for (const CornerId next : std::span(taut_).first(count))
      offer(next, labels_->corners()[next].spot, false);
    work_ += neighbours.size() / 16;
    additions_.for_each_that_sees(corner, [&](std::uint32_t index) {
      if (const Vec2 point = additions_.all()[index].point; is_taut(point))
        offer_addition(index, {{}, point}, false);
    });
  }

  const Additions& additions_;
  const LabelQuery& query_;
  const Estimate& estimate_;
  const HubLabels* labels_ = nullptr;
  const Surface* surface_ = nullptr;
  std::span<const Passage> passages_;
  Spot goal_;
  const Filter* filter_ = nullptr;
  std::uint32_t first_addition_ = 0;
  std::uint32_t first_passage_ = 0;
  std::uint32_t goal_node_ = 0;

  Sweep<CornerSearch> sweep_;
  /// The entrances, and then the goal.
  Stops stops_;
  bool is_looking_ = false;
  Vector<Record> records_;
  std::uint32_t stamp_ = 0;
  Vector<Visit> visits_;
  Vector<CornerId> taut_;
  MinHeap<OpenNode> open_;
  // The visit that is being expanded.
  std::uint32_t current_ = 0;
  Spot from_;
  Vec2 heading_;
  std::uint32_t arrival_ = no_index;
  std::uint64_t expanded_ = 0;
  std::uint64_t work_ = 0;
};

} // namespace cairn::meshes
