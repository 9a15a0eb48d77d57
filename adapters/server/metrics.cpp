module;
#include <unistd.h>

module cairn.server;

import cairn.core;
import cairn.std.hosted;

namespace cairn::server {

void Metrics::record(const Route* route, int status, double seconds) {
  const std::lock_guard lock(mutex_);
  Tally& tally = tallies_[route];
  ++tally.by_status[status];
  ++tally.buckets[static_cast<std::size_t>(std::ranges::lower_bound(bucket_limits, seconds) -
                                           bucket_limits.begin())];
  tally.seconds += seconds;
}

std::string Metrics::text(const Router& router, const WorldTotals& worlds) const {
  std::unique_lock lock(mutex_);
  std::map<const Route*, Tally> tallies = tallies_;
  lock.unlock();
  for (const Route& route : router.routes()) tallies[&route];

  std::string text;
  const auto family = [&](const std::string& name, const char* type, const char* help) {
    text += "# HELP " + name + ' ' + help + "\n# TYPE " + name + ' ' + type + '\n';
  };
  const auto single = [&](const std::string& name, const char* type, const char* help, std::uint64_t value) {
    family(name, type, help);
    text += name + ' ' + std::to_string(value) + '\n';
  };
  const auto labels = [](const Route* route) {
    return route != nullptr ? "{method=\"" + route->method + "\",route=\"" + route->pattern + '"'
                            : R"({method="none",route="none")";
  };

  family("cairn_requests_total", "counter", "Requests that were answered.");
  for (const auto& [route, tally] : tallies)
    for (const auto& [status, count] : tally.by_status)
      text += "cairn_requests_total" + labels(route) + ",code=\"" + std::to_string(status) + "\"} " +
              std::to_string(count) + '\n';
  const std::string duration = "cairn_request_duration_seconds";
  family(duration, "histogram", "From a request's header to its answer.");
  for (const auto& [route, tally] : tallies) {
    std::uint64_t count = 0;
    for (std::size_t bucket = 0; bucket < tally.buckets.size(); ++bucket) {
      count += tally.buckets[bucket];
      text += duration + "_bucket" + labels(route) + ",le=\"" +
              (bucket < bucket_limits.size() ? number_text(bucket_limits[bucket]) : "+Inf") + "\"} " +
              std::to_string(count) + '\n';
    }
    text += duration + "_sum" + labels(route) + "} " + number_text(tally.seconds) + '\n';
    text += duration + "_count" + labels(route) + "} " + std::to_string(count) + '\n';
  }
  single("cairn_connections", "gauge", "Connections that are open.", connections);
  single("cairn_connections_refused_total", "counter", "Connections beyond the limit.", refused_connections);
  single("cairn_timeouts_total", "counter", "Requests and replies that took too long to send.", timeouts);
  single("cairn_worlds_loaded", "gauge", "Worlds in memory.", worlds.loaded);
  single("cairn_worlds_unsaved", "gauge", "Worlds with changes that are not on disk.", worlds.unsaved);
  single("cairn_worlds_memory_bytes", "gauge", "What the worlds and their searches take.", worlds.memory);
  single("cairn_worlds_evicted_total", "counter", "Worlds that were unloaded to make room.",
         worlds.evictions);
  if (std::uint64_t pages = 0; std::ifstream("/proc/self/statm") >> pages >> pages)
    single("process_resident_memory_bytes", "gauge", "Resident memory.",
           pages * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE)));
  return text;
}

} // namespace cairn::server
