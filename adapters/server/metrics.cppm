export module cairn.server:metrics;

import cairn.std.hosted;
import :routes;

export namespace cairn::server {

struct WorldTotals {
  std::size_t loaded = 0;
  std::size_t unsaved = 0;
  std::size_t memory = 0;
  std::uint64_t evictions = 0;
};

/// Labels come from the route table alone, never from a request.
class Metrics {
public:
  std::atomic<std::size_t> connections = 0;
  std::atomic<std::uint64_t> refused_connections = 0;
  std::atomic<std::uint64_t> timeouts = 0;

  /// `route` is null if none matched.
  void record(const Route* route, int status, double seconds);
  /// In Prometheus's text format.
  [[nodiscard]] std::string text(const Router& router, const WorldTotals& worlds) const;

private:
  static constexpr std::array<double, 9> bucket_limits{1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 1, 5};

  struct Tally {
    std::map<int, std::uint64_t> by_status;
    /// The last takes what the others do not.
    std::array<std::uint64_t, bucket_limits.size() + 1> buckets{};
    double seconds = 0;
  };

  mutable std::mutex mutex_;
  std::map<const Route*, Tally> tallies_;
};

} // namespace cairn::server
