// A query with another radius than its mesh's, which a finder passes on to a copy of that radius.
module cairn.navigation;

import cairn.core;
import cairn.mesh;
import cairn.std;

namespace cairn {

/// Makes the last of `delegates_` the one for the query. A reader cannot update what the navigator keeps, so
/// unless that is current it has a copy of its own. Returns false if none can be made.
bool Finder::choose_delegate(OtherRadii& radii) {
  const double radius = *request_.radius;
  Shared<RadiusCopy> kept = writer_ != nullptr ? radii.keep(radius) : radii.find(radius);
  if (writer_ == nullptr && kept && !radii.is_current(*kept)) kept = nullptr;
  std::erase_if(delegates_, [&](const Delegate& delegate) {
    return delegate.is_private ? (delegate.copy->radius == radius) == static_cast<bool>(kept)
                               : delegate.copy != radii.find(delegate.copy->radius);
  });
  const auto known = std::find_if(delegates_.begin(), delegates_.end(), [&](const Delegate& delegate) {
    return kept ? delegate.copy == kept : delegate.is_private;
  });
  if (known != delegates_.end()) {
    std::rotate(known, known + 1, delegates_.end());
  } else {
    const Shared<RadiusCopy> copy = kept ? kept : radii.make_copy(radius);
    if (!copy) return false;
    delegates_.push_back({copy, make<Finder>(navigator_.host().memory, *copy->navigator), !kept});
  }
  return true;
}

Status Finder::step_with_radius(Budget& slice, Path& path) {
  OtherRadii* const radii = navigator_.other_radii();
  if (radii == nullptr || !radii->check(*request_.radius) || !(request_.time_limit >= 0))
    return Status::invalid_argument;
  const auto may_update = [&] { return writer_ != nullptr || delegates_.back().is_private; };
  if (stage_ == Stage::starting || (!may_update() && !radii->is_current(*delegates_.back().copy))) {
    if (stage_ == Stage::delegating && !request_.restart) return Status::world_changed;
    if (!choose_delegate(*radii)) return Status::unsuitable_plugin;
    stage_ = Stage::copying;
    least_backlog_ = std::numeric_limits<std::size_t>::max();
  }
  RadiusCopy& copy = *delegates_.back().copy;
  if (may_update())
    if (const Status status = update_copy(*radii, copy, slice); status != Status::success) return status;

  Finder& delegate = *delegates_.back().finder;
  if (std::exchange(stage_, Stage::delegating) == Stage::copying) {
    Request request = request_;
    request.radius.reset();
    request.time_limit = std::max(limits_.seconds_left(), 0.0);
    delegate.start(request);
  }
  const Status status =
      may_update() ? copy.navigator->step(delegate, slice, path) : delegate.step(slice, path);
  restarts_ = delegate.restarts_;
  expanded_before_ = delegate.expanded();
  provisional_ = delegate.provisional_;
  needs_still_world_ = delegate.needs_still_world_;
  query_.start = delegate.query_.start;
  query_.goal = delegate.query_.goal;
  query_.area = delegate.query_.area;
  return status;
}

/// `success` means that the copy is current. A query gives up if edits keep coming faster than its slices can
/// follow them.
Status Finder::update_copy(const OtherRadii& radii, RadiusCopy& copy, Budget& slice) {
  const bool edited = copy.revision && !radii.has_seen_all(copy);
  const Status status = limits_.keep_time(slice, [&](Budget& timed) {
    return limits_.run_aside(timed, [&](Budget& part) {
      return radii.update(copy, part) ? Status::success : Status::in_progress;
    });
  });
  const std::optional<std::size_t> backlog = copy.navigator->edit<Mesh>().chunks_to_rebuild();
  if (!slice.spent() || !backlog || *backlog < least_backlog_) {
    least_backlog_ = backlog.value_or(least_backlog_);
    setbacks_ = 0;
  } else if (edited && ++setbacks_ > max_restarts) {
    return Status::world_changed_too_often;
  }
  return status;
}

} // namespace cairn
