export module cairn.navigation:finder;

import cairn.cache;
import cairn.core;
import cairn.search;
import cairn.smoothing;
import cairn.std;
import :finisher;
import :limits;

export namespace cairn {

struct CacheStats {
  struct Table {
    std::size_t entries = 0;
    std::uint64_t hits = 0;
    std::uint64_t misses = 0;
  };

  Table paths;
  Table distances;
  std::size_t path_capacity = 0;
};

class Navigator;
class OtherRadii;
struct RadiusCopy;

/// One thread's search memory and cache. A query runs: locate the ends, cache, search, smooth.
class Finder final : private RouteJudge {
public:
  static constexpr int max_restarts = 3;

  /// Routes under further filters are not cached.
  static constexpr std::size_t max_cached_filters = 64;

  /// For `Navigator::step`. A reader's comes from `Navigator::make_finder`, which builds the indexes.
  explicit Finder(const Navigator& navigator);

  /// On failure the path has no points.
  Status find(const Request& request, Path& path);

  /// Begins a query to be run in slices, abandoning any other.
  void start(const Request& request);
  /// Spends from `slice`, and returns `in_progress` until the query ends. The world may be edited between
  /// slices: a query that the edits bear on restarts, and after `max_restarts` gives
  /// `world_changed_too_often`. `writer` is its navigator, if it may repair the labels.
  Status step(Budget& slice, Path& path, Navigator* writer = nullptr);
  [[nodiscard]] inline int restarts() const { return restarts_; }
  [[nodiscard]] inline const Request& request() const { return request_; }
  /// Whether the next step is the query's first.
  [[nodiscard]] inline bool is_starting() const { return stage_ == Stage::starting; }
  /// Whether the latest path was made of a route that edits may have cut or beaten.
  [[nodiscard]] inline bool is_provisional() const { return provisional_; }
  /// Whether a provisional query failed because its search cannot go on after any edit.
  [[nodiscard]] inline bool needs_still_world() const { return needs_still_world_; }
  [[nodiscard]] inline const Limits& limits() const { return limits_; }
  /// By the query so far.
  [[nodiscard]] std::uint64_t expanded() const;
  /// The located ends of the latest query.
  [[nodiscard]] inline RouteKey ends() const { return {query_.start, query_.goal, filter_number_}; }
  /// Of the latest query, unless its path is partial.
  [[nodiscard]] inline const std::optional<GoalArea>& goal_area() const { return query_.area; }
  [[nodiscard]] inline const Navigator& navigator() const { return navigator_; }
  [[nodiscard]] inline Finisher& finisher() { return finisher_; }

  /// It first drops the paths that edits have outdated, so it takes time in proportion to the cache.
  CacheStats cache_stats();

private:
  enum class Stage : std::uint8_t {
    idle,
    starting,
    locating_start,
    locating_goal,
    searching,
    /// For a partial path, before `approaching`.
    labelling,
    approaching,
    finishing,
    /// With another radius: until the mesh for it is first current, and from then on.
    copying,
    delegating,
  };

  struct Delegate {
    Shared<RadiusCopy> copy;
    Owned<Finder> finder;
    /// The navigator does not know of the copy.
    bool is_private;
  };

  Status advance(Budget& slice, Path& path);
  Status run_stage(Budget& slice, Path& path);
  Status begin();
  Status locate(End::Role role, Budget& slice, Path& path);
  Status locate_area();
  [[nodiscard]] bool search_suits() const;
  [[nodiscard]] bool may_join_ends() const;
  [[nodiscard]] Vec3 target() const;
  Status attempt(Budget& slice, Path& path);
  Status search(Budget& slice, Path& path);
  Status fail_or_settle(bool searched, Budget& slice);
  bool repair_labels(Budget& slice);
  Status approach(Budget& slice, Path& path);
  Status begin_finishing(Budget& slice, Path& path);

  // Between slices.
  void follow_plugins();
  Status follow_edits();
  [[nodiscard]] bool end_stands(End::Role role, std::uint64_t since);
  [[nodiscard]] bool route_stands(std::uint64_t since);
  [[nodiscard]] bool is_goal_nearer_than(const Anchor& place) const;
  void finish_afresh();
  Status restart();
  Status restart_or_press_on(std::uint64_t since);
  Status settle_for_open_part(Budget& slice, Path& path);

  // Another radius.
  Status step_with_radius(Budget& slice, Path& path);
  bool choose_delegate(OtherRadii& radii);
  Status update_copy(const OtherRadii& radii, RadiusCopy& copy, Budget& slice);

  // The cache.
  Status recall(Path& path);
  void remember(Status status, const Path& path);
  void choose_cache_key();
  bool confirm(Route& route) override;

  const Navigator& navigator_;
  const World& world_;
  Owned<SearchContext> context_;
  Owned<Cache> cache_;
  std::uint64_t search_generation_ = 0;
  std::uint64_t cache_generation_ = 0;
  CacheStats stats_;
  std::uint64_t swept_version_ = 0;
  Vector<Arc> scratch_;
  Owned<WorldContext> world_context_;
  Finisher finisher_;
  /// Each is numbered from 1 in the cache's keys.
  Vector<Filter> filters_;

  Request request_;
  Query query_;
  Limits limits_;
  Navigator* writer_ = nullptr;
  Stage stage_ = Stage::idle;
  /// Of locating the start and the goal.
  std::array<Status, 2> located_{};
  Status outcome_ = Status::success;
  std::uint64_t version_ = 0;
  int restarts_ = 0;
  bool caching_ = false;
  std::uint32_t filter_number_ = 0;
  /// By an earlier search of this query.
  std::uint64_t expanded_before_ = 0;
  bool search_started_ = false;
  /// What the labels may still take.
  Budget for_labels_;

  /// For a partial path: the goal that was asked for, and the version at which it was out of reach.
  Anchor wanted_goal_;
  std::optional<GoalArea> wanted_area_;
  std::uint64_t failed_version_ = 0;
  bool provisional_ = false;
  bool needs_still_world_ = false;

  /// A query in slices may be given another path each time, so it works on its own. It keeps the route too.
  bool sliced_ = false;
  Path draft_;
  Route route_;

  Vector<Delegate> delegates_;
  /// The fewest chunks that the copy has had left to rebuild, and the edited steps since that fell.
  std::size_t least_backlog_ = 0;
  int setbacks_ = 0;
};

} // namespace cairn
