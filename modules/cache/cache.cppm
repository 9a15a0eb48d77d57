/// The cache interface: paths and distances. A cache only remembers; the navigator judges what still holds.
export module cairn.cache;

import cairn.core;
import cairn.std;

export namespace cairn {

/// The located ends of a query.
struct RouteKey {
  Anchor start;
  Anchor goal;
  /// Stands for the query's filter; 0 for none.
  std::uint32_t filter = 0;

  constexpr bool operator==(const RouteKey&) const = default;

  /// Equal keys have equal hashes, on every platform.
  [[nodiscard]] inline std::uint64_t hash() const {
    std::uint64_t state = filter;
    const auto stir = [&](std::uint64_t bits) {
      state = (state ^ bits) * 0x9e3779b97f4a7c15U;
      state ^= state >> 32U;
    };
    for (const Anchor* anchor : {&start, &goal}) {
      stir(std::uint64_t{anchor->node} << 32U | anchor->other);
      for (double coordinate : {anchor->point.x, anchor->point.y}) {
        coordinate += 0.0; // Turns -0 into 0.
        std::uint64_t bits = 0;
        std::memcpy(&bits, &coordinate, sizeof bits);
        stir(bits);
      }
    }
    return state;
  }
};

/// What a search found.
struct Route {
  explicit Route(Memory memory) : nodes(memory), points(memory) {}

  RouteKey key;
  Vector<NodeId> nodes;
  /// Empty unless the search wrote them.
  Vector<Vec3> points;
  double cost = 0;
  bool approximate = false;
  /// The version of the world at which it was last known to be the shortest.
  std::uint64_t version = 0;
};

} // namespace cairn

export extern "C++" {
  namespace cairn {

  class RouteJudge {
  public:
    virtual ~RouteJudge() = default;
    /// Whether the route is still the shortest. If so, it is brought up to date.
    virtual bool confirm(Route& route) = 0;
  };

  /// It belongs to one thread.
  class Cache {
  public:
    static constexpr std::string_view interface_name = "cache";
    struct Setup {
      Memory memory;
    };

    virtual ~Cache() = default;

    /// The route, if there is one and the judge confirms it; otherwise it is dropped. Valid until the next
    /// call.
    virtual const Route* find(const RouteKey& key, RouteJudge& judge) = 0;
    /// It may decline, or drop another route to make room.
    virtual void store(const RouteKey& key, const Path& path, std::uint64_t version) = 0;
    /// Drops every route that the judge does not confirm.
    virtual void sweep(RouteJudge& judge) = 0;

    /// The cost stored at this very version; infinite if there was no path.
    virtual std::optional<double> find_distance(const RouteKey& key, std::uint64_t version) = 0;
    virtual void store_distance(const RouteKey& key, double cost, std::uint64_t version) = 0;

    [[nodiscard]] virtual std::size_t route_count() const = 0;
    [[nodiscard]] virtual std::size_t route_capacity() const = 0;
    [[nodiscard]] virtual std::size_t distance_count(std::uint64_t version) const = 0;
  };

  } // namespace cairn
}
