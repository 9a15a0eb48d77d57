#include "handles.hpp"

using namespace cairn;
using namespace cairn::c;

/// Each kind of world gives its nodes and arcs in the one form that C's searches read.
struct cairn_space {
  explicit cairn_space(Memory memory) : arcs(memory) {}
  virtual ~cairn_space() = default;

  virtual void aim(const Query& query) = 0;
  [[nodiscard]] virtual bool contains(NodeId node) const = 0;
  /// These take only nodes that it contains.
  virtual void list_arcs(NodeId node) = 0;
  [[nodiscard]] virtual Vec3 position(NodeId node) const = 0;
  [[nodiscard]] virtual double estimate(NodeId node) const = 0;
  /// Leaves only the world's own nodes in a route from `start` to `goal`, and returns its cost, which is
  /// infinite if it is no way through the world.
  virtual double settle(Vector<NodeId>& route) = 0;

  NodeId start = no_node;
  NodeId goal = no_node;
  NodeId id_limit = 0;
  const Filter* filter = nullptr;
  /// After `settle`, for a query with an area.
  Anchor exit;
  Vector<cairn_arc> arcs;
};

namespace {

/// The two ids after the graph's own stand for a start and a goal that lie on edges.
class CallbackGraphSpace final : public cairn_space {
public:
  CallbackGraphSpace(const GraphWorld& world, Memory memory)
      : cairn_space(memory), world_(world), scratch_(memory) {}

  void aim(const Query& query) override {
    first_extra_ = world_.graph().id_limit();
    start = query.start.on_edge() ? first_extra_ : query.start.node;
    goal = query.goal.on_edge() ? first_extra_ + 1 : query.goal.node;
    id_limit = first_extra_ + 2;
    filter = query.filter;
    points_ = {query.start.point, query.goal.point};
    ends_ = EdgeEnds(world_.graph(), query.start, query.goal, scratch_, filter);
  }

  [[nodiscard]] bool contains(NodeId node) const override {
    return node == start || node == goal || world_.contains(node);
  }

  void list_arcs(NodeId node) override {
    const auto add = [this](NodeId target, double cost) {
      if (cost < infinity) arcs.push_back({target, cost});
    };
    if (node == first_extra_) {
      for (const Gate& entry : ends_.entries) add(entry.node, entry.cost);
      add(goal, ends_.direct);
    } else if (node < first_extra_) {
      for (const Arc& arc : world_.graph().arcs_from(node, scratch_))
        add(arc.target, price(filter, arc.cost, arc.tags));
      if (goal > first_extra_) add(goal, ends_.cost_from(node));
    }
  }

  [[nodiscard]] Vec3 position(NodeId node) const override {
    return node < first_extra_ ? world_.graph().position(node) : points_[node - first_extra_];
  }

  [[nodiscard]] double estimate(NodeId node) const override {
    return world_.costs().cost_per_distance() * distance(position(node), points_[1]);
  }

  double settle(Vector<NodeId>& route) override {
    if (goal > first_extra_) route.pop_back();
    if (start == first_extra_) route.erase(route.begin());
    if (std::any_of(route.begin(), route.end(), [this](NodeId node) { return node >= first_extra_; }))
      return infinity;
    return ends_.cost_via(world_.graph(), route, scratch_);
  }

private:
  const GraphWorld& world_;
  NodeId first_extra_ = 0;
  std::array<Vec3, 2> points_;
  EdgeEnds ends_;
  Vector<Arc> scratch_;
};

/// The id after the grid's own stands for a goal area, and each cell in that leads to it for nothing.
class CallbackGridSpace final : public cairn_space {
public:
  CallbackGridSpace(const Grid& grid, Memory memory) : cairn_space(memory), grid_(grid), scratch_(memory) {}

  void aim(const Query& query) override {
    area_ = query.area;
    goal_point_ = query.goal.point;
    start = query.start.node;
    goal = area_ ? grid_.node_limit() : query.goal.node;
    id_limit = grid_.node_limit() + (area_ ? 1 : 0);
    filter = query.filter;
    bound_.aim(grid_.links(),
               OpenDistance(grid_.rules().diagonal, grid_.rules().diagonal_cost, grid_.least_cost()),
               area_.value_or(GoalArea{{goal_point_, goal_point_}}));
  }

  [[nodiscard]] bool contains(NodeId node) const override {
    return node == start || node == goal || (is_cell(node) && grid_.is_free(grid_.cell_of(node), filter));
  }

  void list_arcs(NodeId node) override {
    if (!is_cell(node)) return;
    grid_.write_arcs(node, false, filter, grid_.rules().diagonal_cost, scratch_);
    for (const Arc& arc : scratch_) arcs.push_back({arc.target, arc.cost});
    if (area_ && area_->contains(position(node))) arcs.push_back({goal, 0});
  }

  [[nodiscard]] Vec3 position(NodeId node) const override {
    return grid_.position_of(node).value_or(goal_point_);
  }

  [[nodiscard]] double estimate(NodeId node) const override {
    return is_cell(node) ? bound_(grid_.cell_of(node)) : 0;
  }

  double settle(Vector<NodeId>& route) override {
    if (area_) route.pop_back();
    if (!std::all_of(route.begin(), route.end(), [this](NodeId node) { return is_cell(node); }))
      return infinity;
    exit = {position(route.back()), route.back()};
    return !area_ || area_->contains(exit.point) ? grid_.cost_via(route, filter) : infinity;
  }

private:
  [[nodiscard]] bool is_cell(NodeId node) const { return node < grid_.cell_count(); }

  const Grid& grid_;
  std::optional<GoalArea> area_;
  Vec3 goal_point_;
  DistanceBound bound_;
  Vector<Arc> scratch_;
};

/// What C has registered. The context holds it for all that is made from it.
template <class Callbacks>
struct CallbackPlugin {
  std::string name;
  std::string description;
  Callbacks callbacks;
  Host host;

  static const CallbackPlugin& of(const Settings& settings) {
    return *static_cast<const CallbackPlugin*>(settings.plugin_data());
  }

  void blame(const char* fault) const { host.notice("the plugin '" + name + "' " + fault); }
};

using CallbackSearchPlugin = CallbackPlugin<cairn_search_callbacks>;
using CallbackSmootherPlugin = CallbackPlugin<cairn_smoother_callbacks>;

/// It spends the budget itself, so no callback can overrun a slice.
class CallbackSearchContext final : public SearchContext {
public:
  CallbackSearchContext(const CallbackSearchPlugin& plugin, Owned<cairn_space> space, Memory memory)
      : plugin_(plugin), space_(std::move(space)), route_(memory) {}
  ~CallbackSearchContext() override {
    if (state_ != nullptr) plugin_.callbacks.destroy(state_);
  }

  void start(const Query& query) override {
    expanded_ = 0;
    space_->aim(query);
    if (state_ == nullptr) state_ = plugin_.callbacks.create(plugin_.callbacks.user);
    if (state_ != nullptr)
      plugin_.callbacks.start(state_, space_.get(), space_->start, space_->goal, space_->id_limit);
  }

  Status step(Budget& budget) override {
    if (state_ == nullptr) return fail("could not create its state");
    while (!budget.spent()) {
      budget.spend(1);
      ++expanded_;
      const cairn_status status = plugin_.callbacks.expand(state_, space_.get());
      if (status == CAIRN_SUCCESS) return take_route();
      if (status == CAIRN_ERROR_NO_PATH) return Status::no_path;
      if (status != CAIRN_IN_PROGRESS) return fail("gave up its search");
    }
    return Status::in_progress;
  }

  void write_route(Path& path) override {
    path.nodes.assign(route_.begin(), route_.end());
    path.cost = cost_;
    path.approximate = plugin_.callbacks.approximate;
  }

  [[nodiscard]] Anchor exit() const override { return space_->exit; }
  [[nodiscard]] std::uint64_t expanded() const override { return expanded_; }

private:
  Status take_route() {
    const cairn_node* nodes = nullptr;
    const std::size_t count = plugin_.callbacks.route(state_, &nodes);
    if (nodes == nullptr || count == 0 || nodes[0] != space_->start || nodes[count - 1] != space_->goal)
      return fail("gave a route that does not lead from the start to the goal");
    if (!std::all_of(nodes, nodes + count, [this](NodeId node) { return space_->contains(node); }))
      return fail("gave a route through an id that is no node");
    route_.assign(nodes, nodes + count);
    cost_ = space_->settle(route_);
    return cost_ < infinity ? Status::success : fail("gave a route with a step that is no arc");
  }

  Status fail(const char* fault) const {
    plugin_.blame(fault);
    return Status::unsuitable_plugin;
  }

  const CallbackSearchPlugin& plugin_;
  Owned<cairn_space> space_;
  void* state_ = nullptr;
  Vector<NodeId> route_;
  double cost_ = 0;
  std::uint64_t expanded_ = 0;
};

class CallbackSearch final : public Search {
public:
  CallbackSearch(const Setup& setup, const Settings& settings)
      : plugin_(CallbackSearchPlugin::of(settings)), world_(setup.world), memory_(setup.memory) {}

  [[nodiscard]] bool takes_filters() const override { return true; }
  [[nodiscard]] bool takes_links() const override { return true; }
  [[nodiscard]] bool takes_areas() const override { return world_.as<Grid>() != nullptr; }

  [[nodiscard]] Owned<SearchContext> make_context() const override {
    return make<CallbackSearchContext>(memory_, plugin_, make_space(), memory_);
  }

private:
  [[nodiscard]] Owned<cairn_space> make_space() const {
    if (const Grid* grid = world_.as<Grid>()) return make<CallbackGridSpace>(memory_, *grid, memory_);
    return make<CallbackGraphSpace>(memory_, *world_.as<GraphWorld>(), memory_);
  }

  const CallbackSearchPlugin& plugin_;
  const World& world_;
  Memory memory_;
};

class CallbackSmoother final : public Smoother {
public:
  CallbackSmoother(const Setup& /*setup*/, const Settings& settings)
      : plugin_(CallbackSmootherPlugin::of(settings)) {}

  void smooth(std::span<const Vec3> waypoints, Vector<Vec3>& curve) const override {
    if (waypoints.size() >= 2) {
      const char* const fault = ask(waypoints, curve);
      if (fault == nullptr) return;
      plugin_.blame(fault);
    }
    curve.assign(waypoints.begin(), waypoints.end());
  }

private:
  /// Returns what is wrong with the curve, or null.
  const char* ask(std::span<const Vec3> waypoints, Vector<Vec3>& curve) const {
    const auto fill = [&](std::size_t capacity) {
      curve.resize(capacity);
      return plugin_.callbacks.smooth(plugin_.callbacks.user,
                                      reinterpret_cast<const cairn_vec3*>(waypoints.data()), waypoints.size(),
                                      reinterpret_cast<cairn_vec3*>(curve.data()), capacity);
    };
    constexpr std::size_t usual_points_for_a_waypoint = 16;
    std::size_t count = fill(usual_points_for_a_waypoint * waypoints.size());
    if (count > CAIRN_MAX_CURVE_POINTS) return "gave a curve with too many points";
    if (count > curve.size()) count = fill(count);
    if (count > curve.size()) return "asked for more room a second time";
    curve.resize(count);
    if (count < 2 || curve.front() != waypoints.front() || curve.back() != waypoints.back())
      return "gave a curve that does not begin and end with the waypoints";
    if (!std::all_of(curve.begin(), curve.end(), [](Vec3 point) { return in_range(point); }))
      return "gave a curve with a point that is out of range";
    return nullptr;
  }

  const CallbackSmootherPlugin& plugin_;
};

template <class Interface, class Implementation, class Callbacks>
cairn_status register_callbacks(cairn_context& context, const Callbacks& callbacks, PluginInfo info) {
  const auto held = share<CallbackPlugin<Callbacks>>(
      context.host.memory, CallbackPlugin<Callbacks>{std::string(info.name), std::string(info.description),
                                                     callbacks, context.host});
  info.name = held->name;
  info.description = held->description;
  info.data = held.get();
  const Result<> added = context.registry.add(Plugin::of<Interface, Implementation>(info));
  if (added) context.plugin_data.push_back(held);
  return context.report(added);
}

} // namespace

size_t cairn_space_arcs_from(cairn_space* space, cairn_node node, const cairn_arc** arcs) {
  if (space == nullptr || arcs == nullptr) return 0;
  space->arcs.clear();
  if (space->contains(node)) space->list_arcs(node);
  *arcs = space->arcs.data();
  return space->arcs.size();
}

cairn_vec3 cairn_space_position(const cairn_space* space, cairn_node node) {
  return to_c(space != nullptr && space->contains(node) ? space->position(node) : Vec3{});
}

double cairn_space_estimate(const cairn_space* space, cairn_node node) {
  return space != nullptr && space->contains(node) ? space->estimate(node) : 0;
}

cairn_status cairn_register_search(cairn_context* context, const char* name, const char* description,
                                   const cairn_search_callbacks* callbacks) {
  if (context == nullptr || description == nullptr || callbacks == nullptr || callbacks->create == nullptr ||
      callbacks->destroy == nullptr || callbacks->start == nullptr || callbacks->expand == nullptr ||
      callbacks->route == nullptr)
    return refuse_null(context);
  return register_callbacks<Search, CallbackSearch>(*context, *callbacks,
                                                    {.name = from_c(name),
                                                     .description = description,
                                                     .worlds = WorldKind::graph | WorldKind::grid,
                                                     .approximate = callbacks->approximate});
}

cairn_status cairn_register_smoother(cairn_context* context, const char* name, const char* description,
                                     const cairn_smoother_callbacks* callbacks) {
  if (context == nullptr || description == nullptr || callbacks == nullptr || callbacks->smooth == nullptr)
    return refuse_null(context);
  return register_callbacks<Smoother, CallbackSmoother>(*context, *callbacks,
                                                        {.name = from_c(name), .description = description});
}
