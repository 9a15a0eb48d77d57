module cairn.meshes.search;

import cairn.core;
import cairn.kernel;
import cairn.kernel.mesh_context;
import cairn.kernel.polygon_trace;
import cairn.mesh.world;
import cairn.meshes.additions;
import cairn.meshes.corner_search;
import cairn.meshes.estimate;
import cairn.meshes.goal_guide;
import cairn.meshes.label_query;
import cairn.meshes.stops;
import cairn.meshes.sweep;
import cairn.meshes.tables;
import cairn.meshes.wavefront;
import cairn.registry;
import cairn.search;
import cairn.std;

namespace cairn::meshes {
namespace {

template <bool traced>
struct GuidedSweep {
  GuidedSweep(const Estimate& estimate, const std::span<const Passage>& passages, PolygonTrace& trace,
              Memory memory)
      : guide(estimate, passages, trace, memory), sweep(memory) {}

  GoalGuide<traced> guide;
  Sweep<GoalGuide<traced>> sweep;
};

/// The labels know only the ground, and the sweep no areas. So the route that either finds is the shortest if
/// nothing that it does not know of lies on it, and no cheap area can beat it.
class StagedContext final : public MeshContext {
public:
  StagedContext(const MeshWorld& mesh, const MeshTables& tables, FirstStage first, double tolerance,
                Memory memory)
      : MeshContext(mesh, memory), tables_(tables), first_(first), memory_(memory), trace_(memory),
        estimate_(memory), labels_(memory), additions_(memory),
        by_corners_(additions_, labels_, estimate_, memory), plain_(estimate_, passages_, trace_, memory),
        wavefront_(tolerance, memory), route_(memory), corners_(memory) {}

  [[nodiscard]] std::uint64_t expanded() const override { return expanded_before_ + expanded_in_stage(); }

private:
  enum class Stage : std::uint8_t { none, labels, additions, corners, sweep, traced_sweep, wavefront };

  /// Whatever a later stage needs of the mesh is taken now, since that may have changed by then.
  void begin() override {
    const Tags closed = closed_by(query_.filter);
    start_ = mesh_.spot_of(query_.start, closed);
    goal_ = disc_ ? std::nullopt : std::optional(mesh_.spot_of(query_.goal, closed));
    areas_.clear();
    for (const AreaBounds& area : mesh_.areas())
      if (area.cost != 1 || price(query_.filter, 1, area.tags) != 1) areas_.push_back(area.box);
    least_price_ = mesh_.least_area_cost();
    work_ = estimate_.follow(mesh_, tables_.landmarks()) + mesh_.areas().size() / 16;
    expanded_before_ = 0;
    stage_ = Stage::none;
    is_aimed_ = false;
    if (query_.trace != nullptr) {
      trace_.start(mesh_, *query_.trace);
      if (!traced_) traced_ = make<GuidedSweep<true>>(memory_, estimate_, passages_, trace_, memory_);
      traced_->guide.aim(mesh_, goal_, target(), query_.filter);
    } else {
      plain_.guide.aim(mesh_, goal_, target(), query_.filter);
    }
    if (first_ == FirstStage::wavefront || may_gain_by_cheap_area(distance(start_.point, target().centre)))
      return begin_wavefront();
    const GroundTables* tables = goal_ && query_.trace == nullptr ? tables_.labelled() : nullptr;
    if (tables == nullptr ||
        !labels_.start(tables->labels, *surface_, start_, *goal_, passages_, query_.filter))
      return begin_sweep();
    labels_know_all_ = tables->version == mesh_.version();
    stage_ = labels_know_all_ ? Stage::labels : Stage::additions;
    if (!labels_know_all_) additions_.start(tables->labels, tables->landmarks, mesh_.version());
  }

  [[nodiscard]] Disc target() const { return disc_ ? *disc_ : Disc{goal_->point}; }
  /// The promised cost is that of a line whose ends and kinks were allowed the tolerance.
  [[nodiscard]] double cost_bound() const {
    return query_.cost_bound / mesh_.lattice().resolution * (1 + 1e-6) + 16 * tolerance_steps;
  }

  void aim_estimate() {
    if (!std::exchange(is_aimed_, true)) work_ += estimate_.aim(target(), 1, passages_, query_.filter);
  }

  bool may_gain_by_cheap_area(double cost) {
    return least_price_ < 1 && (aim_estimate(), estimate_.may_gain_by_cheap_area(start_.point, cost));
  }

  void enter(Stage stage) {
    expanded_before_ = expanded();
    stage_ = stage;
  }

  void begin_corners() {
    if (!passages_.empty()) aim_estimate();
    work_ += labels_.spread_goal();
    enter(Stage::corners);
    by_corners_.start(*surface_, passages_, start_, *goal_, query_.filter);
  }

  void begin_sweep() {
    aim_estimate();
    enter(query_.trace != nullptr ? Stage::traced_sweep : Stage::sweep);
    const auto start = [&](auto& guided) {
      guided.sweep.start(*surface_, start_, guided.guide, cost_bound());
    };
    query_.trace != nullptr ? start(*traced_) : start(plain_);
  }

  void begin_wavefront() {
    enter(Stage::wavefront);
    work_ += estimate_.aim(target(), least_price_, passages_, query_.filter);
    wavefront_.start(*surface_, passages_,
                     {.starts = {&start_, 1},
                      .goals = goal_ ? std::span(&*goal_, 1) : std::span<Spot>(),
                      .goal_discs = disc_ ? std::span(&*disc_, 1) : std::span<Disc>(),
                      .filter = query_.filter,
                      .estimate = &estimate_,
                      .least_price = least_price_,
                      .trace = query_.trace != nullptr ? &trace_ : nullptr});
  }

  Status run(Budget& budget) override {
    while (true) {
      budget.spend(std::exchange(work_, 0));
      const Stage stage = stage_;
      const Status status = run_stage(budget);
      if (stage_ == stage) return status;
    }
  }

  Status run_stage(Budget& budget) {
    switch (stage_) {
    case Stage::labels: return run_labels(budget);
    case Stage::additions: return follow_additions(budget);
    case Stage::corners: return by_corners_.move_to(*surface_, passages_), run_plain(by_corners_, budget);
    case Stage::sweep: return plain_.sweep.move_to(*surface_), run_plain(plain_.sweep, budget);
    case Stage::traced_sweep: return traced_->sweep.move_to(*surface_), run_plain(traced_->sweep, budget);
    default: return run_wavefront(budget);
    }
  }

  Status run_labels(Budget& budget) {
    if (!labels_.run(budget, labels_know_all_)) return Status::in_progress;
    if (labels_.cost() == infinity || !labels_.write_route(route_)) return begin_sweep(), Status::in_progress;
    if (!labels_know_all_ && !is_route_open(budget)) return begin_corners(), Status::in_progress;
    end_ = *goal_;
    return accept_unless_priced(labels_.cost(), budget);
  }

  Status follow_additions(Budget& budget) {
    if (!additions_.follow(*surface_, passages_, budget)) return Status::in_progress;
    additions_.are_whole() ? enter(Stage::labels) : begin_sweep();
    return Status::in_progress;
  }

  template <class PlainSearch>
  Status run_plain(PlainSearch& search, Budget& budget) {
    if (!search.run(budget)) return Status::in_progress;
    if (!search.has_arrived()) return Status::no_path;
    search.write_route(route_);
    end_ = search.end();
    return accept_unless_priced(search.cost(), budget);
  }

  Status run_wavefront(Budget& budget) {
    wavefront_.move_to(*surface_, passages_);
    if (!wavefront_.run(budget)) return Status::in_progress;
    end_ = wavefront_.arrival().spot;
    return wavefront_.arrival().cost < infinity ? Status::success : Status::no_path;
  }

  /// Whether it is certainly open; if not, a search of the corners finds it again or a better one.
  bool is_route_open(Budget& budget) const {
    budget.spend(route_.size());
    for (std::size_t at = 0; at < route_.size(); ++at)
      if (additions_.may_obstruct(start_of_leg(at), route_[at].point)) return false;
    return true;
  }

  /// Of a link, only its exit counts.
  [[nodiscard]] Vec2 start_of_leg(std::size_t at) const {
    return route_[at].passage != no_index ? route_[at].point : at > 0 ? route_[at - 1].point : start_.point;
  }

  Status accept_unless_priced(double cost, Budget& budget) {
    if (areas_.empty()) return Status::success;
    budget.spend(areas_.size() * route_.size() / 32);
    bool is_priced = may_gain_by_cheap_area(cost);
    for (std::size_t at = 0; at < route_.size() && !is_priced; ++at) {
      is_priced = std::any_of(areas_.begin(), areas_.end(), [&](const Rect& area) {
        return area.touches(start_of_leg(at), route_[at].point);
      });
    }
    return is_priced ? (begin_wavefront(), Status::in_progress) : Status::success;
  }

  void write(Path& path) override {
    const bool by_wavefront = stage_ == Stage::wavefront;
    const double priced = by_wavefront ? wavefront_.write_route(route_) : 0;
    path.cost = write_waypoints(mesh_, passages_, query_.start.point, route_, end_at(end_), corners_, path);
    for (const Waypoint& waypoint : route_)
      if (waypoint.passage != no_index)
        path.cost +=
            price(query_.filter, passages_[waypoint.passage].cost, passages_[waypoint.passage].tags) *
            mesh_.lattice().resolution;
    path.approximate = by_wavefront && wavefront_.is_approximate();
    if (path.approximate) path.cost = priced * mesh_.lattice().resolution;
  }

  [[nodiscard]] std::uint64_t expanded_in_stage() const {
    switch (stage_) {
    case Stage::labels: return labels_.expanded();
    case Stage::corners: return by_corners_.expanded();
    case Stage::sweep: return plain_.sweep.expanded();
    case Stage::traced_sweep: return traced_->sweep.expanded();
    case Stage::wavefront: return wavefront_.expanded();
    default: return 0;
    }
  }

  const MeshTables& tables_;
  FirstStage first_;
  Memory memory_;
  PolygonTrace trace_;
  Estimate estimate_;
  LabelQuery labels_;
  Additions additions_;
  CornerSearch by_corners_;
  GuidedSweep<false> plain_;
  Owned<GuidedSweep<true>> traced_;
  Wavefront wavefront_;

  Spot start_;
  std::optional<Spot> goal_;
  /// Where the price may be other than 1.
  Vector<Rect> areas_{memory_};
  double least_price_ = 1;
  Stage stage_ = Stage::none;
  bool is_aimed_ = false;
  /// Whether their ground is the surface itself.
  bool labels_know_all_ = false;
  std::uint64_t expanded_before_ = 0;
  /// Done, and not yet charged to a budget.
  std::uint64_t work_ = 0;
  Vector<Waypoint> route_;
  Spot end_;
  Vector<Vec2> corners_;
};

class StagedSearch final : public MaintainedSearch {
public:
  StagedSearch(const Setup& setup, double tolerance, FirstStage first)
      : mesh_(*setup.world.as<MeshWorld>()), memory_(setup.memory), tolerance_(tolerance), first_(first),
        tables_(mesh_, first == FirstStage::labels, memory_) {}

  bool prepare(Budget& budget, Workers& /*workers*/) override { return tables_.prepare(budget); }
  void maintain(std::uint64_t query_work, Budget& spare) override { tables_.maintain(query_work, spare); }

  [[nodiscard]] SearchState state() const override {
    const auto [done, in_all] = tables_.work_done_and_in_all();
    SearchState state{.work_done = done, .work_in_all = in_all, .table_bytes = tables_.bytes()};
    if (first_ != FirstStage::labels || tables_.labelled() != nullptr) return state;
    state.active = "polyanya";
    state.reason = done == in_all ? "the mesh is too large for hub labels, or was baked without them"
                                  : reasons::unfinished;
    return state;
  }

  [[nodiscard]] Owned<SearchContext> make_context() const override {
    return make<StagedContext>(memory_, mesh_, tables_, first_, tolerance_, memory_);
  }

  void save(ByteWriter& tables) const override { tables_.save(tables); }
  void restore(ByteReader& tables) override { tables_.restore(tables); }

  void borrow_tables(const Search& lender) override {
    if (const void* lent = lender.tables_named(MeshTables::name))
      tables_.borrow(*static_cast<const MeshTables*>(lent));
  }
  [[nodiscard]] const void* tables_named(std::string_view name) const override {
    return name == MeshTables::name ? &tables_ : nullptr;
  }

private:
  const MeshWorld& mesh_;
  Memory memory_;
  double tolerance_;
  FirstStage first_;
  MeshTables tables_;
};

} // namespace

Owned<Search> make_mesh_search(const Search::Setup& setup, const Settings& settings, FirstStage first) {
  return make<StagedSearch>(setup.memory, setup, settings.number("tolerance"), first);
}

double write_waypoints(const MeshWorld& mesh, std::span<const Passage> passages, Vec3 start,
                       std::span<const Waypoint> route, Vec3 end, Vector<Vec2>& scratch, Path& path) {
  double walked = 0;
  scratch.clear();
  for (std::size_t at = 0; at < route.size(); ++at) {
    Vec3 point = mesh.lattice().to_world(route[at].point);
    if (at + 1 < route.size() && route[at + 1].passage != no_index)
      point.z = passages[route[at + 1].passage].heights[0];
    if (route[at].passage != no_index) {
      point.z = passages[route[at].passage].heights[1];
      if (point != path.points.back())
        path.links.push_back({path.points.size() - 1, passages[route[at].passage].link});
      start = point;
    } else if (at + 1 < route.size() && route[at + 1].passage == no_index) {
      scratch.push_back(route[at].point);
    } else {
      const std::size_t first =
          path.points.size() - (!path.points.empty() && path.points.back() == start ? 1 : 0);
      mesh.write_line(start, scratch, at + 1 < route.size() ? point : end, path.points);
      for (std::size_t leg = first + 1; leg < path.points.size(); ++leg)
        walked += mesh.ground_distance(path.points[leg - 1], path.points[leg]);
      scratch.clear();
    }
  }
  return walked;
}

} // namespace cairn::meshes
