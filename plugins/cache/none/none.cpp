import cairn.cache;
import cairn.core;
import cairn.registry;
import cairn.std;

namespace cairn {
namespace {

class NoCache final : public Cache {
public:
  NoCache(const Setup& /*setup*/, const Settings& /*settings*/) {}

  const Route* find(const RouteKey& /*key*/, RouteJudge& /*judge*/) override { return nullptr; }
  void store(const RouteKey& /*key*/, const Path& /*path*/, std::uint64_t /*version*/) override {}
  void sweep(RouteJudge& /*judge*/) override {}
  std::optional<double> find_distance(const RouteKey& /*key*/, std::uint64_t /*version*/) override {
    return {};
  }
  void store_distance(const RouteKey& /*key*/, double /*cost*/, std::uint64_t /*version*/) override {}
  [[nodiscard]] std::size_t route_count() const override { return 0; }
  [[nodiscard]] std::size_t route_capacity() const override { return 0; }
  [[nodiscard]] std::size_t distance_count(std::uint64_t /*version*/) const override { return 0; }
};

} // namespace

Plugin cache_none_plugin() {
  return Plugin::of<Cache, NoCache>(
      {.name = "none", .description = "Remembers nothing: every query searches"});
}

} // namespace cairn
