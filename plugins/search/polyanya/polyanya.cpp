import cairn.core;
import cairn.kernel;
import cairn.kernel.mesh_context;
import cairn.kernel.polygon_trace;
import cairn.mesh.world;
import cairn.polyanya;
import cairn.registry;
import cairn.search;
import cairn.std;

namespace cairn {
namespace {

using polyanya::Landmarks;

std::string_view polyanya_objection(const World& world) {
  return world.as<MeshWorld>()->is_uniform() ? "" : "the mesh has area costs or links";
}

/// Steers a sweep towards one goal, or a disc. No way into that is shorter by more than its radius.
template <bool with_trace>
class GoalGuide {
public:
  static constexpr bool sees_all = false;
  static constexpr bool traced = with_trace;

  GoalGuide(const Landmarks& landmarks, Memory memory)
      : landmarks_(landmarks), others_(memory), way_in_(memory), marked_(memory), trace_(memory) {}

  void aim(const Surface& surface, const Spot& goal) {
    goal_ = goal;
    radius_ = 0;
    is_disc_ = false;
    others_.clear();
    surface.for_each_polygon_at(goal, [&](MeshRef polygon) {
      if (polygon != goal.polygon) others_.push_back(polygon);
    });
    const Chunk& chunk = surface.chunk(goal.polygon.slot);
    for (const std::uint32_t edge : marked_) way_in_[edge] = false;
    marked_.clear();
    if (way_in_.size() < chunk.edges().size()) way_in_.resize(chunk.edges().size());
    for (std::uint32_t edge = surface.polygon(goal.polygon).first_edge; edge != meshing::no_index;) {
      const Chunk::Edge& out = chunk.edges()[edge];
      if (out.inner() && chunk.edges()[out.twin].beyond == Chunk::Beyond::dead_end) {
        way_in_[edge] = true;
        marked_.push_back(edge);
        edge = chunk.polygons()[chunk.edges()[out.twin].polygon].first_edge;
      } else {
        edge = out.last ? meshing::no_index : edge + 1;
      }
    }
    target_ = landmarks_.ready() ? landmarks_.target(goal) : std::nullopt;
  }

  /// Any dead end may reach into it, and its centre need not be on the mesh, where the landmarks would know
  /// it.
  void aim(const Disc& disc) {
    goal_.point = disc.centre;
    radius_ = disc.radius;
    is_disc_ = true;
    target_.reset();
  }

  /// They are about to be laid out for another surface.
  void drop_landmarks() { target_.reset(); }

  PolygonTrace& trace() { return trace_; }

  [[nodiscard]] bool leads_to_goal(MeshRef edge) const {
    return is_disc_ || (edge.slot == goal_.polygon.slot && way_in_[edge.index]);
  }

  [[nodiscard]] bool may_end_in(MeshRef polygon) const {
    return polygon == goal_.polygon || is_disc_ ||
           (!others_.empty() && std::find(others_.begin(), others_.end(), polygon) != others_.end());
  }

  [[nodiscard]] std::optional<Vec2> end_in(const Surface& surface, MeshRef polygon, Vec2 root, Vec2 right,
                                           Vec2 left) const {
    if (is_disc_)
      return Disc{goal_.point, radius_}.nearest_in(surface.chunk(polygon.slot), polygon.index, root, right,
                                                   left);
    const bool is_seen = turn(right, goal_.point - root) >= 0 && turn(left, goal_.point - root) <= 0;
    return is_seen ? std::optional(goal_.point) : std::nullopt;
  }

  [[nodiscard]] double bound(std::uint32_t slot, std::uint32_t vertex, Vec2 point) const {
    const double straight = distance(point, goal_.point) - radius_;
    return target_ ? std::max(straight, landmarks_.bound(*target_, slot, vertex)) : straight;
  }

  /// The shortest way from the root to the goal that touches the lit part of an edge.
  [[nodiscard]] double bound(Vec2 root, Vec2 right, Vec2 left, Vec2 from, Vec2 to) const {
    const Vec2 along = to - from;
    Vec2 goal = goal_.point - root;
    if (const double behind = cross(along, goal - from); behind > 0)
      goal = goal + Vec2{along.y, -along.x} * (2 * behind / dot(along, along));
    const bool on_right = cross(right, goal) < 0;
    if (!on_right && cross(left, goal) <= 0) return length(goal) - radius_;
    // A goal far to one side lies beyond both rays; it is the nearer end of the edge that counts.
    const bool by_right = on_right && (cross(left, goal) <= 0 || dot(along, goal) < 0);
    const Vec2 end = meet_line(from, to, {}, by_right ? right : left);
    return length(end) + distance(end, goal) - radius_;
  }

private:
  const Landmarks& landmarks_;
  Spot goal_;
  double radius_ = 0;
  bool is_disc_ = false;
  /// Further polygons that hold a goal on an edge or a vertex.
  Vector<MeshRef> others_;
  /// The edges by which the dead ends round the goal are entered.
  Vector<bool> way_in_;
  Vector<std::uint32_t> marked_;
  std::optional<Landmarks::Target> target_;
  PolygonTrace trace_;
};

/// It is compiled twice, so that a query without a trace pays nothing for one.
template <bool traced>
class SweepContext final : public MeshContext {
public:
  SweepContext(const MeshWorld& mesh, const Landmarks& landmarks, Memory memory)
      : MeshContext(mesh, memory), guide_(landmarks, memory), sweep_(memory), corners_(memory) {}

  [[nodiscard]] std::uint64_t expanded() const override { return sweep_.expanded(); }

  bool outlasts_edits(std::uint64_t since) override {
    guide_.drop_landmarks();
    return MeshContext::outlasts_edits(since);
  }

private:
  void begin() override {
    if constexpr (traced) guide_.trace().start(mesh_, *query_.trace);
    disc_ ? guide_.aim(*disc_) : guide_.aim(*surface_, mesh_.spot_of(query_.goal));
    // The promised cost is that of a line whose ends and kinks were allowed the tolerance.
    const double bound = query_.cost_bound / mesh_.lattice().resolution * (1 + 1e-6) + 16 * tolerance_steps;
    sweep_.start(*surface_, mesh_.spot_of(query_.start), guide_, bound);
  }

  Status run(Budget& budget) override {
    sweep_.move_to(*surface_);
    if (!sweep_.run(budget)) return Status::in_progress;
    return sweep_.last_root() == meshing::no_index ? Status::no_path : Status::success;
  }

  void write(Path& path) override {
    corners_.clear();
    for (std::uint32_t root = sweep_.last_root(); root != 0; root = sweep_.root(root).parent)
      corners_.push_back(sweep_.root(root).point);
    std::reverse(corners_.begin(), corners_.end());
    mesh_.write_line(query_.start.point, corners_, end_at(sweep_.end()), path.points);
    for (std::size_t i = 1; i < path.points.size(); ++i)
      path.cost += mesh_.lattice().ground_distance(path.points[i - 1], path.points[i]);
    path.approximate = !mesh_.is_uniform();
  }

  GoalGuide<traced> guide_;
  polyanya::Sweep<GoalGuide<traced>> sweep_;
  Vector<Vec2> corners_;
};

class PolyanyaContext final : public ChoosingContext {
public:
  PolyanyaContext(const MeshWorld& mesh, const Landmarks& landmarks, Owned<SearchContext> fallback,
                  Memory memory)
      : mesh_(mesh), landmarks_(landmarks), memory_(memory), fallback_(std::move(fallback)),
        plain_(mesh, landmarks, memory) {}

private:
  SearchContext& choose(const Query& query) override {
    if (fallback_ && !mesh_.is_uniform()) return *fallback_;
    if (query.trace == nullptr) return plain_;
    if (!traced_) traced_ = make<SweepContext<true>>(memory_, mesh_, landmarks_, memory_);
    return *traced_;
  }

  const MeshWorld& mesh_;
  const Landmarks& landmarks_;
  Memory memory_;
  Owned<SearchContext> fallback_;
  SweepContext<false> plain_;
  Owned<SearchContext> traced_;
};

class PolyanyaSearch final : public Search {
public:
  PolyanyaSearch(const Setup& setup, const Settings& /*settings*/)
      : mesh_(*setup.world.as<MeshWorld>()), memory_(setup.memory), landmarks_(mesh_, memory_) {
    if (Result<Owned<Search>> funnel = setup.registry.create<Search>("funnel", setup))
      fallback_ = std::move(*funnel);
  }

  bool prepare(Budget& budget, Workers& /*workers*/) override {
    return !mesh_.is_uniform() || landmarks_.prepare(budget);
  }

  [[nodiscard]] bool takes_filters() const override { return true; }
  [[nodiscard]] bool takes_areas() const override { return true; }

  [[nodiscard]] SearchState state() const override {
    if (fallback_ && !mesh_.is_uniform()) return {.active = "funnel", .reason = polyanya_objection(mesh_)};
    return {
        .work_done = landmarks_.placed(), .work_in_all = Landmarks::count, .table_bytes = landmarks_.bytes()};
  }

  [[nodiscard]] Owned<SearchContext> make_context() const override {
    return make<PolyanyaContext>(memory_, mesh_, landmarks_, fallback_ ? fallback_->make_context() : nullptr,
                                 memory_);
  }

  void save(ByteWriter& tables) const override { landmarks_.save(tables); }
  void restore(ByteReader& tables) override { landmarks_.restore(tables); }

private:
  const MeshWorld& mesh_;
  Memory memory_;
  Landmarks landmarks_;
  /// For a mesh that gains areas or links.
  Owned<Search> fallback_;
};

} // namespace

Plugin search_polyanya_plugin() {
  return Plugin::of<Search, PolyanyaSearch>(
      {.name = "polyanya",
       .description = "The shortest path on a mesh; faster still once prepared",
       .worlds = WorldKind::mesh,
       .objection = polyanya_objection,
       .preprocesses = true});
}

} // namespace cairn
