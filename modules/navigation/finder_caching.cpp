// A finder's use of its cache.
module cairn.navigation;

import cairn.cache;
import cairn.core;
import cairn.search;
import cairn.smoothing;
import cairn.std;

namespace cairn {

CacheStats Finder::cache_stats() {
  follow_plugins();
  const std::uint64_t version = world_.version();
  if (swept_version_ != version) cache_->sweep(*this);
  swept_version_ = version;
  stats_.paths.entries = cache_->route_count();
  stats_.distances.entries = cache_->distance_count(version);
  stats_.path_capacity = cache_->route_capacity();
  return stats_;
}

void Finder::choose_cache_key() {
  caching_ = request_.cached && !query_.area && cache_->route_capacity() > 0;
  filter_number_ = 0;
  if (!caching_ || query_.filter == nullptr) return;
  const auto known = std::find(filters_.begin(), filters_.end(), *query_.filter);
  filter_number_ = static_cast<std::uint32_t>(known - filters_.begin()) + 1;
  caching_ = filter_number_ <= max_cached_filters;
  if (caching_ && known == filters_.end()) filters_.push_back(*query_.filter);
}

Status Finder::recall(Path& path) {
  const RouteKey key = ends();
  if (const Route* route = cache_->find(key, *this)) {
    ++stats_.paths.hits;
    path.nodes.assign(route->nodes.begin(), route->nodes.end());
    path.points.assign(route->points.begin(), route->points.end());
    path.links.assign(route->links.begin(), route->links.end());
    path.cost = route->cost;
    path.approximate = route->approximate;
    path.cached = true;
    return Status::success;
  }
  ++stats_.paths.misses;
  const std::optional<double> cost = cache_->find_distance(key, version_);
  ++(cost ? stats_.distances.hits : stats_.distances.misses);
  query_.cost_bound = cost.value_or(infinity);
  if (cost == infinity) return Status::no_path;
  if (!cost || !request_.cost_only) return Status::in_progress;
  path.cost = *cost;
  path.cached = true;
  return Status::success;
}

void Finder::remember(Status status, const Path& path) {
  if (status == Status::success && !request_.cost_only && (path.links.empty() || cache_->keeps_links()))
    cache_->store(ends(), path, version_);
  if (!path.approximate)
    cache_->store_distance(ends(), status == Status::success ? path.cost : infinity, version_);
}

bool Finder::confirm(Route& route) {
  const std::uint64_t version = world_.version();
  const Filter* filter = route.key.filter > 0 ? &filters_[route.key.filter - 1] : nullptr;
  if (route.version != version && !world_.still_shortest(route, filter, scratch_)) return false;
  route.version = version;
  return true;
}

} // namespace cairn
