export module cairn.navigation:navigator;

import cairn.cache;
import cairn.core;
import cairn.graph;
import cairn.registry;
import cairn.search;
import cairn.smoothing;
import cairn.std;
import :request;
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

class BakedWorld;
class Batch;
class Navigator;
class Surveyor;

/// Turns what a search found into the line that a request asks for.
class Finisher {
public:
  Finisher(const Navigator& navigator, Memory memory)
      : navigator_(navigator), curve_(memory), tightener_(memory) {}

  /// Returns `outcome`, unless the path is too long.
  Status finish(const Request& request, const Query& query, Status outcome, Path& path);
  /// Where there are walls, the curve is tightened until it is clear of them.
  void smooth(const Smoother& smoother, const Filter* filter, Vector<Vec3>& points);

private:
  const Navigator& navigator_;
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
  /// The located ends of the latest query.
  [[nodiscard]] inline RouteKey ends() const { return {query_.start, query_.goal, filter_number_}; }
  [[nodiscard]] inline const Navigator& navigator() const { return navigator_; }
  [[nodiscard]] inline Finisher& finisher() { return finisher_; }

  /// It first drops the paths that edits have outdated, so it takes time in proportion to the cache.
  CacheStats cache_stats();

private:
  friend class Navigator;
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
  [[nodiscard]] std::uint64_t expanded() const;
  bool confirm(Route& route) override;

  const Navigator& navigator_;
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

/// What every kind of navigator is created with. An empty name means the default plugin.
struct NavigatorOptions {
  std::string_view search = {};
  std::string_view cache = {};
  Host host = {};
};

/// The part that all kinds of world share. Its calls are the writer's: no finder may run during one.
class Navigator {
public:
  Navigator(const Navigator&) = delete;
  Navigator& operator=(const Navigator&) = delete;
  virtual ~Navigator();

  [[nodiscard]] virtual const World& world() const = 0;
  [[nodiscard]] inline const Registry& registry() const { return registry_; }
  [[nodiscard]] inline Host host() const { return host_; }

  /// Swaps a plugin and keeps the world. After a refusal the former plugin stays.
  Result<> use(std::string_view interface_name, std::string_view name, Options options = {});
  /// Takes the search and the cache of another navigator of this kind of world, with their options.
  void use_plugins_of(const Navigator& other);
  /// Fails as `use` would, but swaps nothing.
  Result<Choice> choose(std::string_view interface_name, std::string_view name, Options options = {}) const;
  /// Empty for an interface that this world does not use.
  [[nodiscard]] virtual std::string_view plugin_in_use(std::string_view interface_name) const;
  /// Which search answers at present and why, and how far its preprocessing has come.
  [[nodiscard]] SearchState search_state() const;
  [[nodiscard]] inline const Search& search() const { return *search_; }

  /// Advances preprocessing, and returns whether it has ended. Answers are exact either way, so to cancel
  /// it, just stop calling.
  bool prepare(Budget budget = {});
  bool prepare(Budget budget, Workers& workers);
  /// The frame step: spends from `spare` on whatever preprocessing the queries so far make worthwhile.
  void update(Budget& spare);
  /// Builds what locating such an end needs, which the first such query would otherwise do.
  virtual void prepare_for(End::Kind /*kind*/) {}

  /// A query on the writer's thread, which may also build lazy indexes.
  Status find(const Request& request, Path& path);
  /// As `finder.step`, with the writer's privileges. The finder is one of this navigator's.
  Status step(Finder& finder, Budget& slice, Path& path);
  [[nodiscard]] CacheStats cache_stats() { return finder_.cache_stats(); }

  /// Makes the labels exact, and returns the number of connected parts, ignoring direction.
  virtual std::size_t label_components() = 0;

  /// Whether one can go straight between two points. A graph has no walls, so there it is always true.
  [[nodiscard]] bool line_of_sight(Vec3 from, Vec3 to, const Filter* filter = nullptr) const {
    return !has_walls() || is_clear(from, to, filter);
  }
  /// Whether a route from an earlier version is still the shortest. It may correct the cost.
  virtual bool still_shortest(Route& route, const Filter* filter, Vector<Arc>& scratch) const = 0;
  /// False only if no way has opened or become cheaper since that version.
  [[nodiscard]] virtual bool opened_since(std::uint64_t version) const = 0;

  /// Appends the world and its finished preprocessing, for `BakedWorld` to open.
  /// The notes are the caller's own, and come back from `BakedWorld::notes`.
  void bake(Vector<std::uint8_t>& bytes, Bytes notes = {}) const;

  /// For another thread, or for a query in slices. It must not be used after the navigator is gone.
  [[nodiscard]] Owned<Finder> make_finder();
  Result<Owned<Smoother>> make_smoother(std::string_view name, Options options = {}) const;

protected:
  enum class Role : std::uint8_t { start, goal };

  Navigator(Registry registry, Host host);
  /// The last step of creation, once the world exists.
  Result<> use_plugins(const NavigatorOptions& options);

  /// Whether this world has such a plugin.
  [[nodiscard]] virtual bool uses(std::string_view interface_name) const;
  virtual void adopt(const Choice& choice);

  /// Returns a failure, or the status that the query will have if it succeeds.
  virtual Status locate(const Request& request, Role role, Anchor& anchor, Vector<Arc>& scratch) const = 0;
  /// False only if there is no path.
  [[nodiscard]] virtual bool may_connect(const Query& query) const = 0;
  [[nodiscard]] virtual bool has_walls() const { return true; }
  [[nodiscard]] virtual bool is_clear(Vec3 /*from*/, Vec3 /*to*/, const Filter* /*filter*/) const {
    return true;
  }
  /// What `Request::max_path_length` limits.
  [[nodiscard]] virtual std::size_t count_nodes(const Path& path) const { return path.nodes.size(); }
  /// Sets the points from entry to exit, unless the search has.
  virtual void write_points(const Request& request, const Query& query, Path& path) const = 0;
  /// For a partial path: of all that can be reached from the query's start, the place nearest to `target`.
  [[nodiscard]] virtual Anchor closest_reachable(const Query& query, Vec3 target) const = 0;
  virtual void write_world(ByteWriter& writer) const = 0;

  /// How many nodes the writer's query may expand before `sharpen_labels` would have been cheaper.
  [[nodiscard]] virtual Budget patience() const { return {}; }
  /// Makes `may_connect` exact for this start. Called when a search fails or patience runs out.
  virtual void sharpen_labels(const Anchor& /*start*/) {}

private:
  friend class Finder;
  friend class Finisher;
  friend class BakedWorld;
  friend class Batch;
  friend class Surveyor;

  Registry registry_;
  Host host_;
  std::optional<Choice> search_choice_;
  std::optional<Choice> cache_choice_;
  Owned<Search> search_;
  std::uint64_t search_generation_ = 0;
  std::uint64_t cache_generation_ = 0;
  /// What the writer's queries have expanded since the search was last tended.
  std::uint64_t query_work_ = 0;
  IgnoredOptions ignored_options_;
  Finder finder_;
};

} // namespace cairn
