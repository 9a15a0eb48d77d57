import cairn.core;
import cairn.flood;
import cairn.floods.straightest;
import cairn.graph;
import cairn.grid;
import cairn.kernel;
import cairn.registry;
import cairn.std;

namespace cairn {
namespace {

class GraphFloodSteps {
public:
  GraphFloodSteps(const World& world, Memory memory)
      : world_(*world.as<GraphWorld>()), sources_(memory), scratch_(memory), arcs_(memory) {}

  [[nodiscard]] bool outlasts_edits() const { return world_.knows_sources(); }
  [[nodiscard]] bool is_open(NodeId node, const Filter* /*filter*/) const { return world_.contains(node); }

  void aim(const FloodQuery& query, const Box& /*goals*/) {
    if (!query.backward || world_.knows_sources() || sources_version_ == world_.version()) return;
    sources_version_ = world_.version();
    sources_.reset(id_limit());
    for_each_arc(world_.graph(), scratch_,
                 [&](NodeId from, const Arc& arc) { sources_.push(arc.target, from); });
  }

  [[nodiscard]] std::size_t id_limit() const { return world_.graph().id_limit(); }
  [[nodiscard]] double typical_step() const { return world_.costs().typical_cost(); }
  [[nodiscard]] Vec3 position(NodeId node) const { return world_.graph().position(node); }
  [[nodiscard]] double least_cost(Vec3 offset) const {
    return world_.costs().cost_per_distance() * length(offset);
  }
  [[nodiscard]] double least_cost_by_links(NodeId /*node*/) const { return infinity; }
  void expect(NodeId node) const { world_.graph().expect(node); }
  bool finish_flood(std::span<Reached> /*reached*/, const FloodQuery& /*query*/, Budget& /*budget*/) {
    return true;
  }
  void finish_route(Path& /*path*/, const FloodQuery& /*query*/) const {}

  std::span<const Arc> from(NodeId node, const FloodQuery& query) {
    const Graph& graph = world_.graph();
    if (!query.backward) {
      const std::span<const Arc> arcs = graph.arcs_from(node, scratch_);
      return query.filter != nullptr ? filtered(arcs, *query.filter, arcs_) : arcs;
    }
    arcs_.clear();
    for (const NodeId source : world_.knows_sources() ? world_.sources_of(node) : sources_[node])
      if (const double cost = cheapest_cost(graph.arcs_from(source, scratch_), node, query.filter);
          cost < infinity)
        arcs_.emplace_back(source, false, cost);
    return arcs_;
  }

private:
  const GraphWorld& world_;
  /// For a borrowed graph.
  PooledLists<NodeId> sources_;
  std::uint64_t sources_version_ = std::numeric_limits<std::uint64_t>::max();
  Vector<Arc> scratch_;
  Vector<Arc> arcs_;
};

class GridFloodSteps {
public:
  GridFloodSteps(const World& world, Memory memory)
      : grid_(*world.as<Grid>()), arcs_(memory), straightest_(grid_, memory) {}

  [[nodiscard]] bool outlasts_edits() const { return true; }
  [[nodiscard]] bool is_open(NodeId node, const Filter* filter) const {
    return grid_.is_free(grid_.cell_of(node), filter);
  }

  void aim(const FloodQuery& query, const Box& goals) {
    const GridRules& rules = grid_.rules();
    diagonal_ = rules.costs_its_length() ? rules.diagonal_cost : rules.summable_diagonal_cost();
    open_ = OpenDistance(rules.diagonal, diagonal_, grid_.least_cost());
    if (!query.goals.empty()) by_links_.aim(grid_.links(), open_, {goals});
    straightest_.reset();
  }

  bool finish_flood(std::span<Reached> reached, const FloodQuery& query, Budget& budget) {
    return straightest_.choose(reached, query, budget);
  }
  void finish_route(Path& path, const FloodQuery& query) const {
    if (diagonal_ != grid_.rules().diagonal_cost) path.cost = grid_.cost_via(path.nodes, query.filter);
  }

  [[nodiscard]] std::size_t id_limit() const { return grid_.cell_count(); }
  [[nodiscard]] double typical_step() const { return grid_.typical_cost(); }
  [[nodiscard]] Vec3 position(NodeId node) const { return centre_of(grid_.cell_of(node)); }
  [[nodiscard]] double least_cost(Vec3 offset) const {
    return open_({static_cast<int>(offset.x), static_cast<int>(offset.y)});
  }
  /// No way to a goal that takes a link costs less.
  [[nodiscard]] double least_cost_by_links(NodeId node) const {
    return grid_.links().empty() ? infinity : by_links_(grid_.cell_of(node));
  }
  void expect(NodeId /*node*/) const {}

  std::span<const Arc> from(NodeId node, const FloodQuery& query) {
    // A route's ties are broken as a search's are. A whole flood reports its sums, so they must be true ones.
    const double diagonal = query.exits.empty() ? grid_.rules().diagonal_cost : diagonal_;
    grid_.write_arcs(node, query.backward, query.filter, diagonal, arcs_);
    return arcs_;
  }

private:
  const Grid& grid_;
  double diagonal_ = 0;
  OpenDistance open_;
  DistanceBound by_links_;
  Vector<Arc> arcs_;
  StraightestWays straightest_;
};

template <class Steps>
class DijkstraFlood final : public Flood {
public:
  explicit DijkstraFlood(const Setup& setup)
      : steps_(setup.world, setup.memory), search_(setup.memory), exits_(setup.memory),
        reached_(setup.memory) {}

  void start(const FloodQuery& query) override {
    query_ = query;
    reached_.clear();
    if (query.exits.empty()) reached_.reserve(query.expected_nodes);
    goal_box_ = {};
    for (const Vec3 goal : query.goals) goal_box_.include(goal);
    steps_.aim(query, goal_box_);
    exits_.clear(query.exits.empty() ? 0 : steps_.id_limit());
    for (const Gate& exit : query.exits)
      if (exit.cost < infinity && exits_.improved_by(exit.node, exit.cost))
        exits_.open(exit.node, no_node, exit.cost);
    // The slack keeps what costs exactly the limit, however its sum rounds.
    const double limit = query.max_cost * (1 + 1e-12) + std::numeric_limits<double>::min();
    search_.reset(steps_.id_limit(), steps_.typical_step(), limit, nullptr);
    for (const Gate& seed : query.seeds) search_.seed(*this, seed.node, seed.cost);
  }

  Status step(Budget& budget) override {
    search_.allow_for_edits(steps_.id_limit());
    if (!search_.run(*this, budget) ||
        (query_.exits.empty() && !steps_.finish_flood(reached_, query_, budget)))
      return Status::in_progress;
    return query_.exits.empty() || search_.found() ? Status::success : Status::no_path;
  }

  [[nodiscard]] std::optional<std::uint64_t> expanded() const override { return search_.expanded(); }
  [[nodiscard]] std::span<const Reached> reached() const override { return reached_; }

  void write_route(Path& path) const override {
    path.cost = search_.cost();
    search_.write_nodes(search_.last(), path.nodes);
    steps_.finish_route(path, query_);
  }

  [[nodiscard]] bool outlasts_edits() const override { return steps_.outlasts_edits(); }
  [[nodiscard]] bool is_open(NodeId node, const Filter* filter) const override {
    return steps_.is_open(node, filter);
  }

  std::span<const Arc> arcs_at(NodeId node, bool backward, const Filter* filter) override {
    return steps_.from(node, {.seeds = {}, .backward = backward, .filter = filter});
  }

  // As the kernel's space.

  std::span<const Arc> arcs_from(NodeId node, const NodeRecord& record) {
    if (query_.exits.empty()) reached_.push_back({node, record.parent, record.cost});
    return steps_.from(node, query_);
  }

  /// To the nearest of a few goals, or to the box round many.
  [[nodiscard]] double estimate(NodeId node) const {
    constexpr std::size_t few = 16;
    if (query_.goals.empty()) return 0;
    const Vec3 here = steps_.position(node);
    double least = steps_.least_cost_by_links(node);
    if (query_.goals.size() > few) return std::min(least, steps_.least_cost(goal_box_.nearest(here) - here));
    for (const Vec3 goal : query_.goals) least = std::min(least, steps_.least_cost(goal - here));
    return least;
  }

  [[nodiscard]] double finish_cost(NodeId node) const {
    return query_.exits.empty() || exits_.state(node) == NodeState::unseen ? infinity : exits_[node].cost;
  }
  [[nodiscard]] std::uint32_t tie(NodeId node) const { return node; }
  void prefetch_node(NodeId /*node*/) const {}
  void expect(NodeId node) const { steps_.expect(node); }

private:
  Steps steps_;
  FloodQuery query_;
  Box goal_box_;
  BestFirst<NodeArray, BucketQueue> search_;
  NodeArray exits_;
  Vector<Reached> reached_;
};

} // namespace

Plugin flood_dijkstra_plugin() {
  return Plugin::of<Flood>(
      {.name = "dijkstra",
       .description = "Ranges, flow fields and the nearest of many goals, on the search kernel",
       .worlds = WorldKind::graph | WorldKind::grid},
      [](const Flood::Setup& setup, const Settings& /*settings*/) -> Owned<Flood> {
        if (setup.world.kind() == WorldKind::grid)
          return make<DijkstraFlood<GridFloodSteps>>(setup.memory, setup);
        return make<DijkstraFlood<GraphFloodSteps>>(setup.memory, setup);
      });
}

} // namespace cairn
