export module cairn.navigation:finder;

import cairn.cache;
import cairn.core;
import cairn.search;
import cairn.smoothing;
import cairn.std;
import :tightener;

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

/// Turns what a search found into the line that a request asks for.
class Finisher {
public:
  Finisher(const Navigator& navigator, Memory memory);

  /// Returns `outcome`, unless the path is too long.
  Status finish(const Request& request, const Query& query, Status outcome, Path& path);
  /// Where there are walls, the curve is tightened until it is clear of them. It keeps both ends of each
  /// link, whose index it brings up to date.
  void smooth(const Smoother& smoother, const Filter* filter, Vector<Vec3>& points,
              std::span<PathLink> links = {});

private:
  void append_curve(const Smoother& smoother, const Filter* filter, std::span<const Vec3> waypoints,
                    Vector<Vec3>& points);

  const World& world_;
  Vector<Vec3> waypoints_;
  Vector<Vec3> curve_;
  Tightener tightener_;
};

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
  /// slices: the search then restarts, and after `max_restarts` gives `world_changed_too_often`.
  Status step(Budget& slice, Path& path);
  [[nodiscard]] inline int restarts() const { return restarts_; }
  [[nodiscard]] inline const Request& request() const { return request_; }
  /// Whether the next step is the query's first.
  [[nodiscard]] inline bool is_starting() const { return state_ == State::starting; }
  /// By the query so far.
  [[nodiscard]] std::uint64_t expanded() const;
  /// The located ends of the latest query.
  [[nodiscard]] inline RouteKey ends() const { return {query_.start, query_.goal, filter_number_}; }
  [[nodiscard]] inline const Navigator& navigator() const { return navigator_; }
  [[nodiscard]] inline Finisher& finisher() { return finisher_; }

  /// It first drops the paths that edits have outdated, so it takes time in proportion to the cache.
  CacheStats cache_stats();

private:
  enum class State : std::uint8_t { idle, starting, searching };

  void follow_plugins();
  Status advance(Budget& slice, Path& path);
  Status begin(Path& path);
  Status locate_ends();
  Status attempt(Path& path);
  Status settle_for_closest(Path& path);
  Status recall(Path& path);
  Status search(Budget& slice, Path& path);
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
  Finisher finisher_;
  /// Each is numbered from 1 in the cache's keys.
  Vector<Filter> filters_;

  Request request_;
  Query query_;
  State state_ = State::idle;
  Status outcome_ = Status::success;
  std::uint64_t version_ = 0;
  int restarts_ = 0;
  bool caching_ = false;
  std::uint32_t filter_number_ = 0;
  /// By an earlier search of this query.
  std::uint64_t expanded_before_ = 0;
};

} // namespace cairn
