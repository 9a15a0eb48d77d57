export module cairn.kernel.mesh_context;

import cairn.core;
import cairn.mesh.world;
import cairn.search;
import cairn.std;

export namespace cairn {

/// A search on a mesh that outlasts rebuilds. When it pauses, it holds on to the chunks as they are, and in
/// the end it judges its route by what has changed since.
class MeshContext : public SearchContext {
public:
  void start(const Query& query) final {
    let_go();
    query_ = query;
    version_ = mesh_.version();
    least_cost_ = mesh_.least_cost();
    outdated_ = false;
    disc_.reset();
    if (query.area) disc_ = mesh_.disc_round(query.area->box.low, query.area->within);
    begin();
  }

  Status step(Budget& budget) final {
    const Status status = run(budget);
    if (status == Status::in_progress) hold_on();
    if (status == Status::in_progress || surface_ != &held_) return status;
    route_.clear();
    if (status == Status::success) write(route_);
    let_go();
    written_ = true;
    const bool found = status == Status::success;
    if (version_ == mesh_.version()) return status;
    const bool whole = cut_to_open_part();
    const bool unbeaten = mesh_.is_unbeaten(query_.ends(), found ? route_.cost : infinity, version_);
    return whole && unbeaten && !outdated_ && (found || query_.cost_bound == infinity)
               ? status
               : Status::world_changed;
  }

  bool outlasts_edits(std::uint64_t /*since*/) override { return version_ >= mesh_.changes().kept_since(); }
  bool presses_on(std::uint64_t since) final {
    outlasts_edits(since);
    return outdated_ = true;
  }

  void write_route(Path& path) final {
    if (written_)
      path = route_;
    else
      write(path);
  }

  [[nodiscard]] Anchor exit() const final { return exit_; }

protected:
  MeshContext(const MeshWorld& mesh, Memory memory)
      : mesh_(mesh), nothing_(memory, 0), held_(nothing_), held_passages_(memory), route_(memory) {}

  // As `start`, `step` and `write_route`. They read the mesh through the members below, which may move
  // between two calls.
  virtual void begin() = 0;
  virtual Status run(Budget& budget) = 0;
  virtual void write(Path& path) = 0;

  /// For `write`: the path's last point, given where the search has ended.
  Vec3 end_at(const Spot& spot) {
    exit_ =
        disc_ ? Anchor{mesh_.place_of(
                    *surface_, {spot.polygon, surface_->unambiguous({spot.polygon, quantised(spot.point)})})}
              : query_.goal;
    return exit_.point;
  }

  const MeshWorld& mesh_;
  Query query_;
  /// The query's area, if it has one.
  std::optional<Disc> disc_;
  const Surface* surface_ = nullptr;
  std::span<const Passage> passages_;
  double least_cost_ = 1;

private:
  void hold_on() {
    if (surface_ == &held_) return;
    surface_ = &(held_ = mesh_.surface());
    held_passages_.assign(passages_.begin(), passages_.end());
    passages_ = held_passages_;
  }

  void let_go() {
    if (surface_ == &held_) held_ = nothing_;
    surface_ = &mesh_.surface();
    passages_ = mesh_.passages();
    written_ = false;
  }

  /// Returns whether all of it is open.
  bool cut_to_open_part() {
    const std::span<const Vec3> points = route_.points;
    const std::size_t open = mesh_.count_open(points, route_.links, query_.filter);
    if (open == points.size()) return true;
    route_.cost = 0;
    for (std::size_t at = 1; at < open; ++at)
      route_.cost += mesh_.ground_distance(points[at - 1], points[at]);
    route_.points.resize(open);
    std::erase_if(route_.links, [&](const PathLink& link) { return link.index + 1 >= open; });
    return false;
  }

  std::uint64_t version_ = 0;
  Anchor exit_;
  Surface nothing_;
  Surface held_;
  Vector<Passage> held_passages_;
  /// A search that has paused writes its route before it lets go.
  Path route_;
  bool written_ = false;
  bool outdated_ = false;
};

} // namespace cairn
