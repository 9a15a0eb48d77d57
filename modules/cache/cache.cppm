/// The cache interface: paths and distances. A cache only remembers; the world judges what still holds.
export module cairn.cache;

import cairn.core;
import cairn.std;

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
    /// Otherwise it is given no path that has links.
    [[nodiscard]] virtual bool keeps_links() const { return false; }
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
