// Where things are in a graph, and what can be reached from there.
module cairn.graph;

import cairn.core;
import cairn.spatial;
import cairn.spatial.locator;
import cairn.std;

namespace cairn {
namespace {

constexpr std::uint64_t pair_looks_per_work = 6;

/// `nearest(subject, reach)` gives a `Nearest` for the end's point.
template <class FindNearest>
Status project(const End& end, Anchor& anchor, FindNearest nearest) {
  const auto found = [&](Subject subject, double reach) {
    const Nearest best = nearest(subject, reach);
    anchor = best.anchor();
    return best.found();
  };
  if (end.kind == End::Kind::at && found(Subject::nodes, 0)) return Status::success;
  return found(end.kind == End::Kind::near_node ? Subject::nodes : Subject::edges, end.reach)
             ? Status::success
             : Status::no_projection;
}

/// A `Nearest` does not outlast an edit, so between slices only its pair is kept.
Nearest nearest_from(const Graph& graph, Vec3 point, double reach, NodePair best) {
  Nearest nearest(graph, point, reach);
  if (best.first != no_node) nearest.consider(best);
  return nearest;
}

/// Whether the pair may have gone or moved since.
bool is_disturbed(const World& world, NodePair pair, std::uint64_t since) {
  return !world.changes().all_since(since, [&](const Change& change) {
    return change.kind == Change::Kind::arc
               ? !change.effect.dearer || !(NodePair::between(change.from, change.to) == pair)
               : change.from != pair.first && change.from != pair.second;
  });
}

class GraphContext final : public WorldContext {
public:
  explicit GraphContext(const GraphWorld& world)
      : world_(world), seen_(world.memory()), waiting_(world.memory()), changed_(world.memory()),
        scratch_(world.memory()), filter_scratch_(world.memory()) {}

  void reset() override {
    scanned_.reset();
    flooding_ = false;
    best_ = {};
    changed_.clear();
  }

  /// An index cannot pause. If it takes too long, every node is looked at instead, which can.
  Status locate_end(const Request& request, End::Role role, Anchor& anchor, Budget& budget) override {
    constexpr std::uint64_t least_work_for_index = 2048;
    const End& end = request.end(role);
    if (!scanned_ && (budget.unlimited() || !end.is_position()))
      return world_.locate_end(request, role, anchor, scratch_);
    const Filter* filter = world_.applying(request.filter);
    if (!scanned_) {
      const std::uint64_t allowed =
          pair_looks_per_work * std::clamp<std::uint64_t>(budget.left(), least_work_for_index, no_node);
      Budget looks(allowed);
      const Status status = project(end, anchor, [&](Subject subject, double reach) {
        const Nearest nearest = world_.locator().nearest(subject, end.point, reach, filter, scratch_, looks);
        looks = Budget(nearest.looks_left());
        return nearest;
      });
      budget.spend((allowed - looks.left()) / pair_looks_per_work);
      if (!looks.spent()) return status;
      scanned_ = 0;
    }
    if (!scan(end, filter, budget)) return Status::in_progress;
    const Status status = project(end, anchor, [&](Subject subject, double reach) {
      return nearest_from(world_.graph(), end.point, reach, best_[static_cast<std::size_t>(subject)]);
    });
    reset();
    return status;
  }

  std::optional<Anchor> nearest_reachable(const Anchor& start, Vec3 target, const Filter* filter,
                                          Budget& budget) override {
    const Graph& graph = world_.graph();
    if (!std::exchange(flooding_, true)) {
      seen_.clear();
      waiting_.clear();
    }
    seen_.grow(graph.id_limit());
    for (const Gate& entry : EdgeEnds(graph, start, start, scratch_, filter).entries)
      if (entry.cost < infinity) reach(entry.node);
    Nearest nearest = nearest_from(graph, target, infinity, best_[0]);
    const bool ended = flood(nearest, filter, budget);
    best_[0] = nearest.pair();
    if (!ended) return std::nullopt;
    if (!start.on_edge()) return nearest.anchor();
    // Of a one-way edge under the start, only the part ahead can be reached.
    const Nearest beside = nearest_from(graph, target, infinity, {start.node, start.other});
    const bool ahead = EdgeEnds(graph, start, beside.anchor(), scratch_, filter).direct < infinity;
    const Anchor own = ahead ? beside.anchor() : start;
    return squared_distance(own.point, target) < nearest.squared_distance() ? own : nearest.anchor();
  }

  bool write_points(const Request& /*request*/, const RouteKey& ends, Path& path,
                    Budget& /*budget*/) override {
    const Graph& graph = world_.graph();
    const Vec3* positions = graph.positions();
    if (ends.start.on_edge()) path.points.push_back(ends.start.point);
    path.first_node_point = path.points.size();
    for (const NodeId node : path.nodes)
      path.points.push_back(positions != nullptr ? positions[node] : graph.position(node));
    if (ends.goal.on_edge()) path.points.push_back(ends.goal.point);
    return true;
  }

  bool outlasts_edits(std::uint64_t since) override {
    return !is_disturbed(world_, best_[0], since) && !is_disturbed(world_, best_[1], since) &&
           changed_.add_openings(world_, since, nullptr);
  }

private:
  bool scan(const End& end, const Filter* filter, Budget& budget) {
    const Graph& graph = world_.graph();
    Nearest nodes = nearest_from(graph, end.point, infinity, best_[0]);
    Nearest edges = nearest_from(graph, end.point, infinity, best_[1]);
    edges.restrict_to(filter, filter_scratch_);
    const auto look_at = [&](NodeId node) -> std::uint64_t {
      if (!world_.contains(node)) return 1;
      nodes.consider({node, node});
      if (end.kind == End::Kind::near_node) return node % pair_looks_per_work == 0 ? 1 : 0;
      const std::span<const Arc> arcs = graph.arcs_from(node, scratch_);
      for (const Arc& arc : arcs)
        if (arc.target != node) edges.consider(NodePair::between(node, arc.target));
      return 1 + arcs.size() / pair_looks_per_work;
    };
    const bool caught_up = changed_.drain(budget, look_at);
    while (*scanned_ < graph.id_limit() && !budget.spent()) budget.spend(look_at((*scanned_)++));
    best_ = {nodes.pair(), edges.pair()};
    return caught_up && *scanned_ == graph.id_limit();
  }

  void reach(NodeId node) {
    if (std::exchange(seen_.edit(node), 1) == 0) waiting_.push(node);
  }

  bool flood(Nearest& nearest, const Filter* filter, Budget& budget) {
    const bool caught_up = changed_.drain(budget, [&](NodeId node) {
      if (seen_[node] != 0) waiting_.push(node);
      return std::uint64_t{0};
    });
    while (!waiting_.empty() && !budget.spent()) {
      const NodeId node = waiting_.pop();
      if (!world_.contains(node)) continue;
      nearest.consider({node, node});
      const std::span<const Arc> arcs = world_.graph().arcs_from(node, scratch_);
      for (const Arc& arc : arcs) {
        if (filter != nullptr && filter->excludes(arc.tags)) continue;
        nearest.consider(NodePair::between(node, arc.target));
        reach(arc.target);
      }
      budget.spend(1 + arcs.size() / 4);
    }
    return caught_up && waiting_.empty();
  }

  const GraphWorld& world_;
  /// While locating without an index: the nodes below this have been looked at.
  std::optional<NodeId> scanned_;
  bool flooding_ = false;
  /// So far, by `Subject`. A flood has only the first.
  std::array<NodePair, 2> best_;
  PagedArray<std::uint8_t> seen_;
  Fifo<NodeId> waiting_;
  ChangedNodes changed_;
  Vector<Arc> scratch_;
  Vector<Arc> filter_scratch_;
};

} // namespace

Owned<WorldContext> GraphWorld::make_context() const { return make<GraphContext>(memory(), *this); }

Status GraphWorld::locate_end(const Request& request, End::Role role, Anchor& anchor,
                              Vector<Arc>& scratch) const {
  const End& end = request.end(role);
  if (end.is_position())
    return project(end, anchor, [&](Subject subject, double reach) {
      return locator_->nearest(subject, end.point, reach, applying(request.filter), scratch);
    });
  if (!contains(end.id) || (end.kind == End::Kind::on_edge && !contains(end.other)))
    return EndStatuses::of(role).invalid;
  anchor = end.kind == End::Kind::node ? Anchor{graph().position(end.id), end.id}
                                       : anchor_between(graph(), end.id, end.other, end.fraction);
  return Status::success;
}

/// Only what has changed can have come nearer.
bool GraphWorld::still_located(const Request& request, End::Role role, const Anchor& anchor, bool moved,
                               std::uint64_t since, Vector<Arc>& scratch) const {
  const End& end = request.end(role);
  if (!end.is_position()) return World::still_located(request, role, anchor, moved, since, scratch);
  if (!stands(anchor)) return false;
  const bool by_node = !anchor.on_edge() && (end.kind == End::Kind::near_node ||
                                             (end.kind == End::Kind::at && anchor.point == end.point));
  Nearest rival(*graph_, end.point, distance(end.point, anchor.point) * (1 + 1e-9));
  const bool undisturbed = changes().all_since(since, [&](const Change& change) {
    const bool is_arc = change.kind == Change::Kind::arc;
    const auto holds = [&](NodeId node) { return change.from == node || change.to == node; };
    if (!by_node && holds(anchor.node) && (!is_arc || change.effect.dearer) &&
        (!anchor.on_edge() || holds(anchor.other)))
      return false;
    if (!contains(change.from) || !contains(change.to)) return true;
    if (!is_arc) rival.consider({change.from, change.from});
    if (by_node) return true;
    if (is_arc && change.effect.cheaper) rival.consider(NodePair::between(change.from, change.to));
    if (is_arc) return true;
    for (const Arc& arc : graph_->arcs_from(change.from, scratch))
      rival.consider(NodePair::between(change.from, arc.target));
    for (const NodeId source : sources_of(change.from))
      rival.consider(NodePair::between(change.from, source));
    return change.from != anchor.other;
  });
  return undisturbed && (!rival.found() || rival.anchor() == anchor);
}

} // namespace cairn
