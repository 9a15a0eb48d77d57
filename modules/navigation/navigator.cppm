export module cairn.navigation:navigator;

import cairn.cache;
import cairn.core;
import cairn.registry;
import cairn.search;
import cairn.smoothing;
import cairn.std;
import :finder;

export namespace cairn {

/// Tells a log of the options in a request that mean nothing in a world. Each is told once, since a game asks
/// in every frame.
class IgnoredOptions {
public:
  inline void report(const Request& request, const World& world, const Host& host) {
    const WorldTraits& traits = world.traits();
    const auto tell = [&](bool ignored, bool& told, std::string_view option, std::string_view reason) {
      if (ignored && !std::exchange(told, true))
        host.notice(std::string(option) + " has no effect on a " + std::string(kind_name(traits.kind)) +
                    std::string(reason));
    };
    tell(!traits.has_tags && request.filter.tags() != 0, told_filter_, "a filter",
         ", whose ground has no tags");
    tell(!traits.has_walls && request.any_angle, told_any_angle_, "any_angle",
         ", whose paths keep to its edges");
    tell(!traits.has_cells && request.from_blocked, told_from_blocked_, "from_blocked",
         ", which has no cells");
  }

private:
  bool told_filter_ = false;
  bool told_any_angle_ = false;
  bool told_from_blocked_ = false;
};

/// What every kind of navigator is created with. An empty name means the default plugin.
struct NavigatorOptions {
  std::string_view search = {};
  std::string_view cache = {};
  Host host = {};
};

/// A world of any kind, with its plugins. Its calls are the writer's: no finder may run during one.
class Navigator {
protected:
  struct Key {
    explicit Key() = default;
  };

public:
  /// For a world of a program's own kind. The built-in kinds have navigators that make theirs.
  static Result<Owned<Navigator>> create(const Registry& registry, Owned<World> world,
                                         const NavigatorOptions& options = {});
  Navigator(Key key, Registry registry, Owned<World> world, Host host);
  Navigator(const Navigator&) = delete;
  Navigator& operator=(const Navigator&) = delete;
  virtual ~Navigator();

  [[nodiscard]] inline const World& world() const { return *world_; }
  /// Edit it at any time; the cache and the searches follow. `Kind` must be the world's class.
  template <class Kind>
  [[nodiscard]] Kind& edit() {
    return static_cast<Kind&>(*world_);
  }
  [[nodiscard]] inline const Registry& registry() const { return registry_; }
  [[nodiscard]] inline Host host() const { return host_; }

  /// Swaps a plugin and keeps the world. After a refusal the former plugin stays.
  Result<> use(std::string_view interface_name, std::string_view name, Options options = {});
  /// Takes the search and the cache of another navigator of this kind of world, with their options.
  void use_plugins_of(const Navigator& other);
  /// Shares whatever that navigator has prepared which holds for this world too.
  void share_tables_of(const Navigator& other) { search_->borrow_tables(*other.search_); }
  /// Fails as `use` would, but swaps nothing.
  Result<Choice> choose(std::string_view interface_name, std::string_view name, Options options = {}) const;
  /// Empty for an interface that this world does not use.
  [[nodiscard]] virtual std::string_view plugin_in_use(std::string_view interface_name) const;
  /// Which search answers at present and why, and how far its preprocessing has come.
  [[nodiscard]] SearchState search_state() const;
  /// The same, for queries with this filter, size and radius.
  [[nodiscard]] SearchState search_state(const Request& request) const;
  [[nodiscard]] inline const Search& search() const { return *search_; }

  /// Advances preprocessing, and returns whether it has ended. Answers are exact either way, so to cancel
  /// it, just stop calling.
  bool prepare(Budget budget = {});
  bool prepare(Budget budget, Workers& workers);
  /// The frame step: spends from `spare` on whatever preprocessing the queries so far make worthwhile.
  void update(Budget& spare);
  /// The same until a deadline.
  void update_until(const Deadline& deadline);
  /// For a loading screen: builds the indexes and labels that a first query would, and takes the memory that
  /// so many more nodes will.
  void warm_up(std::size_t more_nodes = 0);
  /// Builds what locating such an end needs, which the first such query would otherwise do.
  void prepare_for(End::Kind kind) {
    Budget unlimited;
    world_->prepare_to_locate(kind, unlimited);
  }

  /// A query on the writer's thread, which may also build lazy indexes.
  Status find(const Request& request, Path& path);
  /// As `finder.step`, with the writer's privileges. The finder is one of this navigator's.
  Status step(Finder& finder, Budget& slice, Path& path);
  /// The same, but it leaves all preprocessing to `update` and `prepare`.
  Status step_as_prepared(Finder& finder, Budget& slice, Path& path);
  [[nodiscard]] CacheStats cache_stats() { return finder_.cache_stats(); }

  /// Makes the labels exact, and returns the number of connected parts, ignoring direction.
  std::size_t label_components() { return world_->label_components(); }

  /// Whether one can go straight between two points. A graph has no walls, so there it is always true.
  [[nodiscard]] bool line_of_sight(Vec3 from, Vec3 to, const Filter* filter = nullptr) const {
    return world_->line_of_sight(from, to, filter);
  }
  /// On a mesh, the same for another radius, which may be 0.
  Result<bool> line_of_sight(Vec3 from, Vec3 to, const Filter* filter, double radius);
  /// Whether a route from an earlier version is still the shortest. It may correct the cost.
  bool still_shortest(Route& route, const Filter* filter, Vector<Arc>& scratch) const {
    return world_->still_shortest(route, filter, scratch);
  }
  /// False only if no way has opened or become cheaper since that version.
  [[nodiscard]] bool opened_since(std::uint64_t version) const {
    return world_->changes().any_cheaper_since(version);
  }

  /// Appends the world and its finished preprocessing, for `BakedWorld` to open.
  /// The notes are the caller's own, and come back from `BakedWorld::notes`.
  void bake(Vector<std::uint8_t>& bytes, Bytes notes = {}) const;
  /// Offers the search what some search saved for this very world.
  void restore_tables(ByteReader& tables) { search_->restore(tables); }

  /// For another thread, or for a query in slices. It must not be used after the navigator is gone.
  /// It builds the indexes for such ends; others are still located, but slowly.
  [[nodiscard]] Owned<Finder> make_finder(End::Kind ends = End::Kind::at);
  Result<Owned<Smoother>> make_smoother(std::string_view name, Options options = {}) const;

  // For what runs queries on its behalf: finders, batches, floods and crowds.

  /// Tells the log of options that do not apply, and builds what locating the ends needs, and the mesh
  /// for the radius. Returns whether that has ended.
  bool admit(const Request& request, Budget& budget);
  void admit(const Request& request) {
    Budget unlimited;
    admit(request, unlimited);
  }
  /// Whether the request's radius is not the world's own.
  [[nodiscard]] bool passes_on(const Request& request) const;
  /// The navigator that answers for the request's radius, brought up to date: this one, or a copy that is
  /// valid until the next query.
  Result<Navigator*> answering(const Request& request);
  /// Null unless it is a `MeshNavigator`.
  [[nodiscard]] virtual OtherRadii* other_radii() const { return nullptr; }
  /// What queries have expanded, of which preprocessing may take a share.
  inline void note_work(std::uint64_t expanded) { query_work_ += expanded; }
  [[nodiscard]] Owned<Cache> make_cache() const { return cache_choice_->create<Cache>({host_.memory}); }
  /// Each grows whenever that plugin is swapped.
  [[nodiscard]] inline std::uint64_t search_generation() const { return search_generation_; }
  [[nodiscard]] inline std::uint64_t cache_generation() const { return cache_generation_; }

protected:
  template <class Kind>
  static Result<Owned<Kind>> of(const Registry& registry, Owned<World> world,
                                const NavigatorOptions& options) {
    Owned<Kind> navigator = make<Kind>(options.host.memory, Key{}, registry, std::move(world), options.host);
    if (const Result<> used = navigator->use_plugins(options); !used) return used.error();
    return {std::move(navigator)};
  }

  /// The last step of creation.
  Result<> use_plugins(const NavigatorOptions& options);
  /// As `use`, for an interface that has no plugin yet.
  Result<> use_first(std::string_view interface_name, std::string_view name);
  /// With `plugin_in_use`, for a world that has further plugins.
  virtual void adopt(const Choice& choice);

private:
  bool admit_filter(const Request& request, Budget& budget);
  Status step_as_writer(Finder& finder, Budget& slice, Path& path, bool maintains);
  void maintain_before(const Finder& finder, Budget& slice);

  Registry registry_;
  Host host_;
  Owned<World> world_;
  std::optional<Choice> search_choice_;
  std::optional<Choice> cache_choice_;
  Owned<Search> search_;
  std::uint64_t search_generation_ = 0;
  std::uint64_t cache_generation_ = 0;
  /// What the writer's queries have expanded since the search was last maintained.
  std::uint64_t query_work_ = 0;
  IgnoredOptions ignored_options_;
  Finder finder_;
};

} // namespace cairn
