// What becomes of a query in slices when the world changes under it.
module cairn.navigation;

import cairn.cache;
import cairn.core;
import cairn.search;
import cairn.smoothing;
import cairn.std;

namespace cairn {

void Finder::follow_plugins() {
  const bool new_search = search_generation_ != navigator_.search_generation();
  if (new_search) {
    context_ = navigator_.search().make_context();
    search_generation_ = navigator_.search_generation();
    search_started_ = false;
    if (stage_ != Stage::idle) stage_ = Stage::starting;
  }
  // One search's paths must not be served as another's, since either may be approximate.
  if (new_search || cache_generation_ != navigator_.cache_generation()) {
    cache_ = navigator_.make_cache();
    cache_generation_ = navigator_.cache_generation();
    stats_ = {};
  }
}

Status Finder::follow_edits() {
  if (stage_ == Stage::starting || version_ == world_.version()) return Status::in_progress;
  if (!request_.restart) return Status::world_changed;
  const std::uint64_t since = std::exchange(version_, world_.version());
  const bool ends_stand = query_.filter == world_.applying(request_.filter) &&
                          (stage_ <= Stage::locating_start || end_stands(End::Role::start, since)) &&
                          (stage_ <= Stage::locating_goal || end_stands(End::Role::goal, since));
  if (!ends_stand || provisional_ || (stage_ > Stage::locating_goal && !search_suits()))
    return restart_or_press_on(since);
  if (stage_ == Stage::finishing)
    return route_stands(since) ? Status::in_progress : restart_or_press_on(since);
  const bool is_partial = outcome_ == Status::partial;
  if (((stage_ <= Stage::locating_goal || is_partial) && !world_context_->outlasts_edits(since)) ||
      (search_started_ && !context_->outlasts_edits(since)))
    return restart_or_press_on(since);
  if (stage_ == Stage::searching && is_partial)
    stage_ = Stage::approaching; // A nearer place may have opened.
  return Status::in_progress;
}

bool Finder::end_stands(End::Role role, std::uint64_t since) {
  if (role == End::Role::goal && request_.has_goal_area()) {
    const std::optional<GoalArea> area = world_.goal_area(request_);
    return area && area->box.low == wanted_area_->box.low;
  }
  const Status located = located_[static_cast<std::size_t>(role)];
  const Anchor& anchor = role == End::Role::start ? query_.start : wanted_goal_;
  return world_.still_located(request_, role, anchor, located != Status::success, since, scratch_);
}

/// A route that is still the shortest is finished afresh if the ground around it has changed. That counts as
/// a restart, or it might never end.
bool Finder::route_stands(std::uint64_t since) {
  if (outcome_ == Status::partial && world_.changes().any_cheaper_since(since)) return false;
  route_.version = since;
  if (!world_.still_shortest(route_, query_.filter, scratch_)) return false;
  if (query_.area && !world_.is_unbeaten(query_.ends(), route_.cost, since)) return false;
  const Box extent = finisher_.extent(draft_);
  const auto is_far = [&](const Change& change) {
    if (change.kind != Change::Kind::region)
      return change.kind == Change::Kind::arc && world_.traits().has_cells &&
             !extent.contains(*world_.position_of(change.from));
    return !extent.contains(change.felt_under(query_.filter).region.nearest(extent.low));
  };
  if (world_.changes().all_since(since, is_far)) return true;
  if (restarts_ == max_restarts) return false;
  ++restarts_;
  finish_afresh();
  return true;
}

void Finder::finish_afresh() {
  draft_.nodes.assign(route_.nodes.begin(), route_.nodes.end());
  draft_.points.assign(route_.points.begin(), route_.points.end());
  draft_.links.assign(route_.links.begin(), route_.links.end());
  draft_.first_node_point = 0;
  finisher_.start();
}

bool Finder::is_goal_nearer_than(const Anchor& place) const {
  if (request_.has_goal_area()) return false;
  const Vec3 target = this->target();
  const double rounding = 1e-9 * (length(target) + length(place.point));
  return world_.ground_distance(wanted_goal_.point, target) + rounding <
         world_.ground_distance(place.point, target);
}

Status Finder::restart() {
  if (restarts_ == max_restarts) return Status::world_changed_too_often;
  ++restarts_;
  stage_ = Stage::starting;
  return Status::in_progress;
}

/// With no restart left, a provisional request makes what it can of the world that it has seen.
Status Finder::restart_or_press_on(std::uint64_t since) {
  if (restarts_ < max_restarts || !request_.provisional) return restart();
  if (stage_ == Stage::finishing) {
    // The bare route takes no further slice, which an edit could spoil again.
    request_.any_angle = false;
    request_.smoother = nullptr;
    outcome_ = Status::partial;
    draft_.approximate = true;
    finish_afresh();
  } else if (search_started_ && context_->presses_on(since)) {
    stage_ = Stage::searching;
  } else {
    needs_still_world_ = search_started_;
    return restart();
  }
  provisional_ = true;
  return Status::in_progress;
}

/// The search has ended with `world_changed`, and may not restart.
Status Finder::settle_for_open_part(Budget& slice, Path& path) {
  context_->write_route(path);
  const auto exists = [&](NodeId node) { return node == no_node || world_.position_of(node); };
  if (std::max(path.nodes.size(), path.points.size()) < 2 || !exists(query_.start.node) ||
      !exists(query_.start.other))
    return Status::world_changed_too_often;
  query_.goal = path.nodes.empty() ? Anchor{path.points.back()}
                                   : Anchor{*world_.position_of(path.nodes.back()), path.nodes.back()};
  outcome_ = Status::partial;
  provisional_ = path.approximate = true;
  return begin_finishing(slice, path);
}

} // namespace cairn
