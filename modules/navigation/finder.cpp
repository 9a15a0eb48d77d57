// The stages of a query.
module cairn.navigation;

import cairn.cache;
import cairn.core;
import cairn.search;
import cairn.smoothing;
import cairn.std;

namespace cairn {

Finder::Finder(const Navigator& navigator)
    : navigator_(navigator), world_(navigator.world()), scratch_(navigator.host().memory),
      world_context_(world_.make_context()), finisher_(world_, *world_context_, navigator.host().memory),
      filters_(navigator.host().memory), draft_(navigator.host().memory), route_(navigator.host().memory),
      delegates_(navigator.host().memory) {}

Status Finder::find(const Request& request, Path& path) {
  start(request);
  Budget unlimited;
  return step(unlimited, path);
}

void Finder::start(const Request& request) {
  request_ = request;
  if (request.size != 1) request_.filter = request.unit_filter();
  limits_ = Limits(request);
  stage_ = Stage::starting;
  restarts_ = setbacks_ = 0;
  expanded_before_ = 0;
  search_started_ = sliced_ = provisional_ = needs_still_world_ = false;
}

Status Finder::step(Budget& slice, Path& path, Navigator* writer) {
  path.clear();
  if (stage_ == Stage::idle) return Status::invalid_argument;
  writer_ = writer;
  if (navigator_.passes_on(request_)) {
    const Status passed = step_with_radius(slice, path);
    if (passed != Status::in_progress) stage_ = Stage::idle;
    return passed;
  }
  sliced_ = sliced_ || !slice.unlimited();
  follow_plugins();
  Status status = follow_edits();
  if (status == Status::in_progress)
    status = limits_.keep_time(slice, [&](Budget& part) { return advance(part, sliced_ ? draft_ : path); });
  if (sliced_ && has_path(status)) path = draft_;
  if (!has_path(status)) path.clear_line();
  path.expanded = expanded();
  if (stage_ > Stage::locating_goal) {
    path.entry = query_.start.point;
    path.exit = query_.goal.point;
  }
  if (status != Status::in_progress) stage_ = Stage::idle;
  return status;
}

std::uint64_t Finder::expanded() const {
  return expanded_before_ + (search_started_ ? context_->expanded() : 0);
}

/// A stage that leaves `stage_` as it is, and is still in progress, has paused.
Status Finder::advance(Budget& slice, Path& path) {
  while (true) {
    const Stage stage = stage_;
    const Status status = run_stage(slice, path);
    if (status != Status::in_progress || stage_ == stage) return status;
  }
}

Status Finder::run_stage(Budget& slice, Path& path) {
  switch (stage_) {
  case Stage::starting: path.clear(); return begin();
  case Stage::locating_start: return locate(End::Role::start, slice, path);
  case Stage::locating_goal: return locate(End::Role::goal, slice, path);
  case Stage::searching: return search(slice, path);
  case Stage::labelling:
    if (repair_labels(slice)) stage_ = Stage::approaching;
    return Status::in_progress;
  case Stage::approaching: return approach(slice, path);
  default:
    return limits_.run_aside(
        slice, [&](Budget& part) { return finisher_.step(request_, query_, outcome_, path, part); });
  }
}

Status Finder::begin() {
  if (!request_.start.is_valid() || !request_.goal.is_valid() || !(request_.time_limit >= 0))
    return Status::invalid_argument;
  const bool has_extents = request_.size != 1 || request_.filter.size() != 1 || request_.has_goal_area() ||
                           request_.start.is_rectangle();
  if (has_extents && !world_.check_extents(request_)) return Status::invalid_argument;
  version_ = world_.version();
  expanded_before_ = 0;
  search_started_ = provisional_ = false;
  outcome_ = Status::success;
  for_labels_ = Budget(limits_.spare_work());
  world_context_->reset();
  query_.cost_bound = infinity;
  query_.area.reset();
  query_.trace = request_.trace;
  query_.filter = world_.applying(request_.filter);
  query_.cost_only = request_.cost_only;
  query_.restarted = restarts_ > 0;
  query_.under_edits = restarts_ + 1 >= max_restarts;
  stage_ = Stage::locating_start;
  return Status::in_progress;
}

Status Finder::locate(End::Role role, Budget& slice, Path& path) {
  const bool is_start = role == End::Role::start;
  const Status status =
      !is_start && request_.has_goal_area() ? locate_area() : limits_.run_aside(slice, [&](Budget& part) {
        return world_context_->locate_end(request_, role, is_start ? query_.start : query_.goal, part);
      });
  // A node that does not exist is the plainer fault, so it is named before a failed projection.
  const bool fault_waits =
      is_start && status == Status::no_projection && request_.goal.kind == End::Kind::node;
  if (!has_path(status) && !fault_waits) return status;
  located_[static_cast<std::size_t>(role)] = status;
  if (is_start) {
    stage_ = Stage::locating_goal;
    return Status::in_progress;
  }
  outcome_ = located_[0] == Status::success ? status : located_[0];
  if (!has_path(outcome_)) return outcome_;
  wanted_goal_ = query_.goal;
  stage_ = Stage::searching;
  if (!search_suits()) return Status::unsuitable_plugin;
  choose_cache_key();
  return attempt(slice, path);
}

/// A start that lies in it is its own goal.
Status Finder::locate_area() {
  wanted_area_ = world_.goal_area(request_);
  if (!wanted_area_) return Status::goal_invalid;
  query_.goal = query_.start;
  if (wanted_area_->contains(query_.start.point)) return Status::success;
  query_.area = wanted_area_;
  query_.goal = {mix(wanted_area_->box.low, wanted_area_->box.high, 0.5)};
  return Status::success;
}

bool Finder::search_suits() const {
  const Search& search = navigator_.search();
  return (query_.filter == nullptr || search.takes_filters()) && (!query_.area || search.takes_areas()) &&
         (!world_.has_node_links() || search.takes_links());
}

bool Finder::may_join_ends() const {
  return query_.area || query_.filter != nullptr ? world_.may_join(query_.ends())
                                                 : world_.may_reach(query_.start, query_.goal);
}

/// What a partial path comes as near to as it can.
Vec3 Finder::target() const {
  return request_.goal.is_position() && !request_.goal.is_rectangle() ? request_.goal.point
                                                                      : wanted_goal_.point;
}

/// Answers without a search if it can, and otherwise starts one.
Status Finder::attempt(Budget& slice, Path& path) {
  if (!may_join_ends()) return fail_or_settle(false, slice);
  if (caching_ && query_.trace == nullptr) {
    const Status status = recall(path);
    if (status == Status::success) return begin_finishing(slice, path);
    if (status == Status::no_path) return fail_or_settle(false, slice);
  }
  context_->start(query_);
  search_started_ = true;
  return Status::in_progress;
}

/// Once it has done as much work as exact labels would take, it stops for those.
Status Finder::search(Budget& slice, Path& path) {
  // A provisional query's ends may be gone.
  if (expanded() > 0 && !provisional_ && !may_join_ends()) return fail_or_settle(false, slice);
  Status status = Status::in_progress;
  const auto step_within = [&](std::uint64_t most) {
    status = slice.lend(most, [&](Budget& part) {
      return limits_.search(
          part, [&](Budget& budget) { return context_->step(budget); }, [&] { return context_->expanded(); });
    });
  };
  if (Budget until_repair = writer_ != nullptr && !provisional_ ? world_.label_repair_work() : Budget();
      !until_repair.unlimited() && !for_labels_.spent()) {
    until_repair.spend(expanded());
    step_within(until_repair.left());
    if (status == Status::in_progress && !slice.spent()) {
      // With half of the slice only, as edits may keep undoing the repair.
      slice.lend(slice.left() / 2, [&](Budget& half) { return repair_labels(half); });
      if (!may_join_ends()) return fail_or_settle(false, slice);
    }
  }
  if (status == Status::in_progress) step_within(slice.left());

  if (status == Status::world_changed)
    return restarts_ == max_restarts && request_.provisional ? settle_for_open_part(slice, path) : restart();
  if (status == Status::success) context_->write_route(path);
  if (status == Status::success && query_.area) query_.goal = context_->exit();
  if (status != Status::success && status != Status::no_path) return status;
  if (caching_) remember(status, path);
  return status == Status::success ? begin_finishing(slice, path) : fail_or_settle(expanded() > 0, slice);
}

/// There is no path. After a search, the labels are repaired so that the next fails at once.
Status Finder::fail_or_settle(bool searched, Budget& slice) {
  expanded_before_ = expanded();
  search_started_ = false;
  if (outcome_ == Status::partial) return failed_version_ != version_ ? restart() : Status::no_path;
  if (!request_.partial) {
    if (searched) repair_labels(slice);
    return Status::no_path;
  }
  outcome_ = Status::partial;
  failed_version_ = version_;
  query_.cost_bound = infinity;
  query_.area.reset();
  stage_ = searched ? Stage::labelling : Stage::approaching;
  return Status::in_progress;
}

/// Returns whether there is no more to do about them.
bool Finder::repair_labels(Budget& slice) {
  if (writer_ == nullptr || for_labels_.spent()) return true;
  World& world = writer_->edit<World>();
  world.begin_label_repair(query_.start);
  const std::uint64_t before = slice.left();
  const bool ended = slice.lend(for_labels_.left(), [&](Budget& part) { return world.repair_labels(part); });
  for_labels_.spend(before - slice.left());
  return ended || for_labels_.spent();
}

Status Finder::approach(Budget& slice, Path& path) {
  std::optional<Anchor> nearest;
  const Status status = limits_.run_aside(slice, [&](Budget& part) {
    nearest = world_context_->nearest_reachable(query_.start, target(), query_.filter, part);
    return nearest ? Status::success : Status::in_progress;
  });
  if (!nearest) return status;
  if ((world_.changes().any_cheaper_since(failed_version_) && !is_goal_nearer_than(*nearest)) ||
      (search_started_ && !(*nearest == query_.goal))) {
    if (restarts_ < max_restarts || !request_.provisional) return restart();
    provisional_ = true;
  }
  stage_ = Stage::searching;
  if (search_started_) return Status::in_progress;
  query_.goal = *nearest;
  return attempt(slice, path);
}

Status Finder::begin_finishing(Budget& slice, Path& path) {
  constexpr std::size_t nodes_per_work = 16;
  slice.spend((path.nodes.size() + path.points.size()) / nodes_per_work);
  if (sliced_) {
    route_.key = ends();
    route_.nodes.assign(path.nodes.begin(), path.nodes.end());
    route_.points.assign(path.points.begin(), path.points.end());
    route_.links.assign(path.links.begin(), path.links.end());
    route_.cost = path.cost;
    route_.approximate = path.approximate;
  }
  finisher_.start();
  stage_ = Stage::finishing;
  return Status::in_progress;
}

} // namespace cairn
