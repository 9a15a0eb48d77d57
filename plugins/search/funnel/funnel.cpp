// A* from opening to opening picks a corridor of polygons; the path is then pulled taut inside it.

import cairn.core;
import cairn.funnel.string_puller;
import cairn.kernel;
import cairn.kernel.mesh_context;
import cairn.kernel.polygon_trace;
import cairn.mesh.world;
import cairn.registry;
import cairn.search;
import cairn.std;

namespace cairn {
namespace {

using funnel::Portal;
using funnel::StringPuller;

class FunnelContext final : public MeshContext {
public:
  FunnelContext(const MeshWorld& mesh, Memory memory)
      : MeshContext(mesh, memory), visits_(memory), open_(memory), records_(memory), ids_(memory),
        trail_(memory), portals_(memory), puller_(memory), trace_(memory) {}

  [[nodiscard]] std::uint64_t expanded() const override { return expanded_; }

private:
  void begin() override {
    goal_ = disc_ ? Spot{{}, disc_->centre} : mesh_.spot_of(query_.goal, closed_by(query_.filter));
    visits_.clear();
    open_.clear();
    ids_.clear(surface_->slot_count());
    id_count_ = first_passage_id + meshing::count_of(passages_);
    records_.clear(id_count_);
    expanded_ = 0;
    const Spot from = mesh_.spot_of(query_.start, closed_by(query_.filter));
    offer<false>(start_id, {from, 0, no_node, Visit::Way::start, 0});
    if (query_.trace == nullptr) return;
    trace_.start(mesh_, *query_.trace);
    trace_.opened(from.polygon, std::nullopt, 0);
  }

  Status run(Budget& budget) override {
    return query_.trace != nullptr ? search<true>(budget) : search<false>(budget);
  }

  void write(Path& path) override {
    trail_.clear();
    for (NodeId visit = records_[goal_id].parent; visit != no_node; visit = visits_[visit].parent)
      trail_.push_back(visit);
    const Surface& surface = *surface_;
    const Lattice& lattice = mesh_.lattice();
    Vec2 start = visits_.front().spot.point;
    Vec3 written_start = query_.start.point;
    portals_.clear();
    for (auto at = trail_.rbegin() + 1; at != trail_.rend(); ++at) {
      const Visit& visit = visits_[*at];
      const double cost = price_of(visits_[visit.parent].spot.polygon);
      if (visit.way == Visit::Way::edge) {
        const Chunk& chunk = surface.chunk(visit.spot.polygon.slot);
        portals_.push_back({chunk.head(visit.index), chunk.edges()[visit.index].from, cost});
        continue;
      }
      const Passage* passage = visit.way == Visit::Way::passage ? &passages_[visit.index] : nullptr;
      Spot end = passage != nullptr ? passage->from : visit.spot;
      portals_.push_back({end.point, end.point, cost});
      if (passage == nullptr && disc_) aim_from_last_corner(start, end);
      path.cost += (puller_.pull(start, portals_) + (passage != nullptr ? price_of(*passage) : 0)) *
                   lattice.resolution;
      mesh_.write_line(written_start, puller_.corners(),
                       passage != nullptr ? mesh_.place_of(surface, end) : end_at(end), path.points);
      portals_.clear();
      start = visit.spot.point;
      if (passage != nullptr) written_start = mesh_.place_of(surface, visit.spot);
      if (passage != nullptr && written_start != path.points.back())
        path.links.push_back({path.points.size() - 1, passage->link});
    }
    path.approximate = true;
  }

  /// The search chose the end from where it took the last opening to be crossed, but the taut line comes from
  /// a corner.
  void aim_from_last_corner(Vec2 start, Spot& end) {
    const double before = puller_.pull(start, portals_);
    const std::optional<Vec2> nearer =
        end_in(end.polygon, puller_.corners().empty() ? start : puller_.corners().back());
    if (!nearer) return;
    portals_.back().right = portals_.back().left = *nearer;
    if (puller_.pull(start, portals_) < before) end.point = *nearer;
    portals_.back().right = portals_.back().left = end.point;
  }

  [[nodiscard]] double price_of(MeshRef polygon) const {
    return price(query_.filter, surface_->polygon(polygon).cost, surface_->polygon(polygon).tags);
  }
  [[nodiscard]] double price_of(const Passage& passage) const {
    return price(query_.filter, passage.cost, passage.tags);
  }

  /// Where a path from a point would end in this polygon, if it can.
  [[nodiscard]] std::optional<Vec2> end_in(MeshRef polygon, Vec2 from) const {
    if (!disc_) return polygon == goal_.polygon ? std::optional(goal_.point) : std::nullopt;
    const std::optional<Vec2> end = disc_->nearest_in(surface_->chunk(polygon.slot), polygon.index, from);
    return end ? std::optional(quantised(*end)) : std::nullopt;
  }

  static constexpr std::uint64_t work_per_polygon = 2;
  static constexpr NodeId start_id = 0;
  static constexpr NodeId goal_id = 1;
  static constexpr NodeId first_passage_id = 2;

  /// An arrival in a polygon.
  struct Visit {
    enum class Way : std::uint8_t { start, edge, passage, goal };

    Spot spot;
    double cost;
    NodeId parent;
    Way way;
    /// Of the edge or the passage that it came by.
    std::uint32_t index;
  };

  template <bool traced>
  Status search(Budget& budget) {
    while (!open_.empty() && !budget.spent()) {
      const OpenNode next = open_.top();
      if (next.node == goal_id) return Status::success;
      open_.pop();
      if (records_.state(next.node) == NodeState::closed) continue;
      records_.close(next.node);
      expand<traced>(records_[next.node].parent);
      budget.spend(work_per_polygon + records_.take_overhead());
    }
    return open_.empty() ? Status::no_path : Status::in_progress;
  }

  /// Only the chunks that the search enters get ids for their edges.
  NodeId id_of(MeshRef edge) {
    if (ids_.state(edge.slot) == NodeState::unseen) {
      ids_.open(edge.slot, id_count_, 0);
      id_count_ += meshing::count_of(surface_->chunk(edge.slot).edges());
      records_.grow(id_count_);
    }
    return ids_[edge.slot].parent + edge.index;
  }

  template <bool traced>
  void offer(NodeId id, const Visit& visit) {
    if (!records_.improved_by(id, visit.cost) ||
        surface_->is_closed(visit.spot.polygon, closed_by(query_.filter)))
      return;
    if constexpr (traced) {
      const MeshRef parent = visits_[visit.parent].spot.polygon;
      if (records_.state(id) == NodeState::unseen)
        trace_.opened(visit.spot.polygon, parent, visit.cost);
      else
        trace_.improved(visit.spot.polygon, parent, visit.cost);
    }
    records_.open(id, meshing::count_of(visits_), visit.cost);
    const double rest = distance(visit.spot.point, goal_.point) - (disc_ ? disc_->radius : 0);
    open_.push({visit.cost + std::max(rest, 0.0) * least_cost_, id, ~meshing::count_of(visits_)});
    visits_.push_back(visit);
  }

  template <bool traced>
  void expand(NodeId index) {
    ++expanded_;
    const Visit visit = visits_[index];
    if constexpr (traced) trace_.closed(visit.spot.polygon, visit.cost);
    const Surface& surface = *surface_;
    const MeshRef here = visit.spot.polygon;
    const Chunk& chunk = surface.chunk(here.slot);
    const Chunk::Polygon& polygon = chunk.polygons()[here.index];
    const double rate = price(query_.filter, polygon.cost, polygon.tags);
    const auto cost_to = [&](Vec2 point) { return visit.cost + distance(visit.spot.point, point) * rate; };
    if (const std::optional<Vec2> end = end_in(here, visit.spot.point))
      offer<traced>(goal_id, {{here, *end}, cost_to(*end), index, Visit::Way::goal, 0});

    for (std::uint32_t edge = polygon.first_edge; edge < polygon.edges_end; ++edge) {
      if (chunk.edges()[edge].beyond == Chunk::Beyond::wall ||
          (visit.way == Visit::Way::edge && edge == visit.index))
        continue;
      const MeshRef entry = surface.across(here.slot, chunk.edges()[edge]);
      const Spot spot{{entry.slot, surface.edge(entry).polygon},
                      crossing(chunk.edges()[edge].from, chunk.head(edge), visit.spot.point)};
      offer<traced>(id_of(entry), {spot, cost_to(spot.point), index, Visit::Way::edge, entry.index});
    }
    for (const Passage& passage : passages_from(passages_, here)) {
      const auto number = static_cast<std::uint32_t>(&passage - passages_.data());
      if (price_of(passage) < infinity)
        offer<traced>(first_passage_id + number, {passage.to, cost_to(passage.from.point) + price_of(passage),
                                                  index, Visit::Way::passage, number});
    }
  }

  /// Where an edge is taken to be crossed: on the shortest way to the goal that touches it.
  [[nodiscard]] Vec2 crossing(Vec2 from, Vec2 to, Vec2 point) const {
    const Vec2 along = to - from;
    const double before = std::abs(cross(along, point - from));
    const double after = std::abs(cross(along, goal_.point - from));
    return nearest_on_segment(
        from, to, before == 0 ? point : point + (goal_.point - point) * (before / (before + after)));
  }

  Spot goal_;
  Vector<Visit> visits_;
  MinHeap<OpenNode> open_;
  /// A record's parent is its best visit.
  NodeArray records_;
  /// By slot; a record's parent is the id of the chunk's first edge.
  NodeArray ids_;
  NodeId id_count_ = 0;
  std::uint64_t expanded_ = 0;
  Vector<NodeId> trail_;
  Vector<Portal> portals_;
  StringPuller puller_;
  PolygonTrace trace_;
};

class FunnelSearch final : public Search {
public:
  FunnelSearch(const Setup& setup, const Settings& /*settings*/)
      : mesh_(*setup.world.as<MeshWorld>()), memory_(setup.memory) {}

  [[nodiscard]] bool takes_filters() const override { return true; }
  [[nodiscard]] bool takes_areas() const override { return true; }

  [[nodiscard]] Owned<SearchContext> make_context() const override {
    return make<FunnelContext>(memory_, mesh_, memory_);
  }

private:
  const MeshWorld& mesh_;
  Memory memory_;
};

} // namespace

Plugin search_funnel_plugin() {
  return Plugin::of<Search, FunnelSearch>(
      {.name = "funnel",
       .description = "A* over a mesh's polygons, then string pulling; honours areas and links",
       .worlds = WorldKind::mesh,
       .approximate = true});
}

} // namespace cairn
