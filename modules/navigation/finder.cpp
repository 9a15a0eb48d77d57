module cairn.navigation;

import cairn.cache;
import cairn.core;
import cairn.search;
import cairn.smoothing;
import cairn.std;

namespace cairn {

Finder::Finder(const Navigator& navigator)
    : navigator_(navigator), world_(navigator.world()), scratch_(navigator.host().memory),
      finisher_(navigator, navigator.host().memory), filters_(navigator.host().memory) {}

Status Finder::find(const Request& request, Path& path) {
  start(request);
  Budget unlimited;
  return step(unlimited, path);
}

void Finder::start(const Request& request) {
  request_ = request;
  state_ = State::starting;
  restarts_ = 0;
  expanded_before_ = 0;
}

Status Finder::step(Budget& slice, Path& path) {
  path.clear();
  const Status status = advance(slice, path);
  if (status != Status::in_progress) state_ = State::idle;
  if (!has_path(status)) path.clear_line();
  return status;
}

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

void Finder::follow_plugins() {
  const bool new_search = search_generation_ != navigator_.search_generation();
  if (new_search) {
    context_ = navigator_.search().make_context();
    search_generation_ = navigator_.search_generation();
    if (state_ == State::searching) state_ = State::starting;
  }
  // One search's paths must not be served as another's, since either may be approximate.
  if (new_search || cache_generation_ != navigator_.cache_generation()) {
    cache_ = navigator_.make_cache();
    cache_generation_ = navigator_.cache_generation();
    stats_ = {};
  }
}

Status Finder::advance(Budget& slice, Path& path) {
  if (state_ == State::idle) return Status::invalid_argument;
  follow_plugins();
  if (state_ == State::searching && version_ != world_.version()) {
    if (!request_.restart) return Status::world_changed;
    if (restarts_ == max_restarts) return Status::world_changed_too_often;
    ++restarts_;
    state_ = State::starting;
  }
  Status status = Status::in_progress;
  if (state_ == State::starting)
    status = begin(path);
  else if (!world_.may_reach(query_.start, query_.goal))
    status = Status::no_path; // The labels have been repaired since the last slice.
  if (status == Status::in_progress) status = search(slice, path);
  if (status == Status::no_path && request_.partial && outcome_ != Status::partial) {
    status = settle_for_closest(path);
    if (status == Status::in_progress) status = search(slice, path);
  }
  path.expanded = expanded();
  if (has_path(outcome_)) {
    path.entry = query_.start.point;
    path.exit = query_.goal.point;
  }
  return status == Status::success ? finisher_.finish(request_, query_, outcome_, path) : status;
}

std::uint64_t Finder::expanded() const {
  return expanded_before_ + (state_ == State::searching ? context_->expanded() : 0);
}

Status Finder::begin(Path& path) {
  version_ = world_.version();
  expanded_before_ = 0;
  outcome_ = locate_ends();
  if (!has_path(outcome_)) return outcome_;
  if (query_.filter != nullptr && !navigator_.search().takes_filters()) return Status::unsuitable_plugin;
  choose_cache_key();
  return attempt(path);
}

void Finder::choose_cache_key() {
  caching_ = request_.cached && cache_->route_capacity() > 0;
  filter_number_ = 0;
  if (!caching_ || query_.filter == nullptr) return;
  const auto known = std::find(filters_.begin(), filters_.end(), *query_.filter);
  filter_number_ = static_cast<std::uint32_t>(known - filters_.begin()) + 1;
  caching_ = filter_number_ <= max_cached_filters;
  if (caching_ && known == filters_.end()) filters_.push_back(*query_.filter);
}

/// Answers without a search if it can, and otherwise starts one.
Status Finder::attempt(Path& path) {
  if (!world_.may_reach(query_.start, query_.goal)) return Status::no_path;
  if (caching_ && query_.trace == nullptr)
    if (const Status status = recall(path); status != Status::in_progress) return status;
  context_->start(query_);
  state_ = State::searching;
  return Status::in_progress;
}

Status Finder::settle_for_closest(Path& path) {
  if (state_ == State::searching) expanded_before_ = context_->expanded();
  state_ = State::starting;
  outcome_ = Status::partial;
  const Vec3 target = request_.goal.is_position() ? request_.goal.point : query_.goal.point;
  query_.goal = world_.nearest_reachable(query_.start, target, query_.filter);
  query_.cost_bound = infinity;
  return attempt(path);
}

Status Finder::locate_ends() {
  if (!request_.start.is_valid() || !request_.goal.is_valid() || !(request_.time_limit >= 0))
    return Status::invalid_argument;
  query_.cost_bound = infinity;
  query_.trace = request_.trace;
  query_.filter = world_.applying(request_.filter);
  query_.cost_only = request_.cost_only;
  const Status start = world_.locate_end(request_, End::Role::start, query_.start, scratch_);
  // A node that does not exist is the plainer fault, so it is named before a failed projection.
  if (!has_path(start) && (start != Status::no_projection || request_.goal.kind != End::Kind::node))
    return start;
  const Status goal = world_.locate_end(request_, End::Role::goal, query_.goal, scratch_);
  return !has_path(goal) || start == Status::success ? goal : start;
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

Status Finder::search(Budget& slice, Path& path) {
  const Status status =
      step_within_limits(request_, slice, [&](Budget& budget) { return context_->step(budget); });
  if (status == Status::success) context_->write_route(path);
  if (caching_ && (status == Status::success || status == Status::no_path)) remember(status, path);
  return status;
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
