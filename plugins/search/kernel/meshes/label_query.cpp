module cairn.meshes.label_query;

import cairn.core;
import cairn.mesh.world;
import cairn.meshes.corners;
import cairn.meshes.labels;
import cairn.meshes.landmarks;
import cairn.meshes.sights;
import cairn.meshes.stops;
import cairn.std;

namespace cairn::meshes {
namespace {

constexpr unsigned hub_bits = 16;
constexpr unsigned age_shift = 52;
/// With room for a sum to carry into.
constexpr std::uint64_t oldest_age = 4000;
constexpr std::uint64_t entries_per_work = 64;

/// Two running minima, since each comparison waits for the one before.
template <class Entry>
std::uint64_t least_sum(const std::uint64_t* hubs, std::span<const Entry> label, unsigned shift) {
  const auto sum = [&](std::size_t at) {
    return hubs[label[at].hub] + (std::uint64_t{label[at].length} << shift);
  };
  std::uint64_t even = oldest_age << age_shift;
  std::uint64_t odd = label.size() % 2 != 0 ? sum(label.size() - 1) : even;
  for (std::size_t at = 1; at < label.size(); at += 2) {
    even = std::min(even, sum(at - 1));
    odd = std::min(odd, sum(at));
  }
  return std::min(even, odd);
}

} // namespace

/// A point on a wall of no thickness could be taken for one on its other side.
std::optional<Spot> LabelQuery::on_ground(const Surface& surface, const Spot& spot) const {
  const Surface& ground = labels_->corners().ground();
  if (spot.polygon.slot < ground.slot_count() &&
      ground.built(spot.polygon.slot) == surface.built(spot.polygon.slot))
    return spot;
  const std::optional<Spot> found = ground.locate(spot.point);
  return found && ground.unambiguous(*found) == spot.point ? found : std::nullopt;
}

bool LabelQuery::start(const Shared<const HubLabels>& labels, const Surface& surface, const Spot& from,
                       const Spot& to, std::span<const Passage> passages, const Filter* filter) {
  if (labels_ != labels) {
    labels_ = labels;
    hubs_.clear();
    age_ = 0;
    link_ends_.clear();
    link_stops_.assign(surface, 0, [](std::uint32_t /*end*/) { return Spot{}; });
    steps_.clear();
    ends_measured_ = 0;
  }
  const std::optional<Spot> start = on_ground(surface, from);
  const std::optional<Spot> goal = on_ground(surface, to);
  if (!start || !goal || passages.size() > most_passages || !list_link_ends(surface, passages, filter))
    return false;
  start_.spot = *start;
  goal_.spot = *goal;
  stages_ = {};
  is_looking_ = has_read_sights_ = is_goal_spread_ = false;
  expanded_ = 0;
  return true;
}

/// A rebuild may put the passages in another order, which must not cost their ends' measurements.
bool LabelQuery::list_link_ends(const Surface& surface, std::span<const Passage> passages,
                                const Filter* filter) {
  const auto is_at = [&](std::uint32_t end, const Spot& spot) {
    return end < link_ends_.size() && link_ends_[end].spot.point == spot.point &&
           (surface.floor_of(spot.polygon) == nullptr || link_ends_[end].spot.polygon == spot.polygon);
  };
  if (link_ends_.size() > 4 * passages.size())
    link_ends_.erase(link_ends_.begin(), link_ends_.end()), ends_measured_ = 0;
  const std::size_t known = link_ends_.size();
  bool is_whole = true;
  const auto find_end = [&](std::uint32_t& end, const Spot& spot) {
    if (is_at(end, spot)) return;
    for (end = 0; end < link_ends_.size(); ++end)
      if (is_at(end, spot)) return;
    const std::optional<Spot> found = on_ground(surface, spot);
    is_whole = is_whole && found;
    if (found) link_ends_.emplace_back(steps_.get_allocator().memory()).spot = *found;
  };
  steps_.resize(passages.size());
  for (std::size_t at = 0; at < passages.size(); ++at) {
    Step& step = steps_[at];
    find_end(step.entrance, passages[at].from);
    find_end(step.exit, passages[at].to);
    step = {step.entrance, step.exit, price(filter, passages[at].cost, passages[at].tags)};
  }
  if (link_ends_.size() != known || ends_measured_ == 0)
    link_stops_.assign(labels_->corners().ground(), link_ends_.size(),
                       [&](std::uint32_t end) { return link_ends_[end].spot; });
  return is_whole;
}

bool LabelQuery::run(Budget& budget, bool is_final) {
  if (is_final && steps_.empty() && !std::exchange(has_read_sights_, true) && read_sights(budget))
    return true;
  const auto look_for = [&](View& view, const View& other, Budget& slice) {
    if (!is_looking_)
      other_end_.assign(labels_->corners().ground(), 1, [&](std::uint32_t /*id*/) { return other.spot; });
    return look(view, other_end_, false, slice);
  };
  return stages_.resume(budget)
      .until([&](Budget& slice) { return measure_link_ends(slice); })
      .until([&](Budget& slice) { return look_for(start_, goal_, slice); })
      .once([&] {
        budget.spend(spread(start_));
        for (Step& step : steps_) {
          step.approach = walk_to_link_end(start_, step.entrance);
          step.cost = step.approach.length + step.toll;
          budget.spend(link_ends_[step.entrance].label.size() / entries_per_work);
        }
      })
      .until([&](Budget& slice) { return look_for(goal_, start_, slice); })
      .once([&] { budget.spend(go_on_foot(lookout_.has_seen(0, 0))), budget.spend(go_by_links()); })
      .done();
}

/// Returns whether they have given the answer.
bool LabelQuery::read_sights(Budget& budget) {
  const Corners& corners = labels_->corners();
  const Sights& sights = labels_->sights();
  if (!sights.look(corners, start_.spot, start_.corners, budget)) return false;
  const std::optional<bool> is_straight = sees_plainly(corners.ground(), start_.spot, goal_.spot, budget);
  if (!is_straight || (!*is_straight && !sights.look(corners, goal_.spot, goal_.corners, budget)))
    return false;
  if (!*is_straight) budget.spend(spread(start_));
  budget.spend(go_on_foot(*is_straight));
  expanded_ = 2;
  return true;
}

bool LabelQuery::look(View& view, const Stops& other_end, bool everywhere, Budget& budget) {
  const bool is_new = !std::exchange(is_looking_, true);
  const std::uint64_t before = is_new ? 0 : lookout_.expanded();
  if (is_new) lookout_.start(labels_->corners(), view.spot, {&other_end, &link_stops_}, everywhere);
  is_looking_ = !lookout_.run(budget);
  if (!everywhere) expanded_ += lookout_.expanded() - before;
  if (!is_looking_) view.corners.assign(lookout_.corners_seen().begin(), lookout_.corners_seen().end());
  return !is_looking_;
}

bool LabelQuery::measure_link_ends(Budget& budget) {
  for (; ends_measured_ < link_ends_.size(); ++ends_measured_) {
    View& view = link_ends_[ends_measured_];
    if (!look(view, link_stops_, true, budget)) return false;
    budget.spend(spread(view) + hubs_.size() / entries_per_work);
    view.label.clear();
    for (const std::uint64_t known : hubs_) {
      const std::uint64_t length = (known - (age_ << age_shift)) >> hub_bits;
      if (length <= std::numeric_limits<std::uint32_t>::max())
        view.label.push_back(
            {static_cast<std::uint16_t>(known), no_corner, static_cast<std::uint32_t>(length)});
    }
    between_.resize(ends_measured_ * (ends_measured_ + 1) / 2);
    for (std::uint32_t other = 0; other <= ends_measured_; ++other) {
      between_.push_back(walk_to_link_end(view, other));
      budget.spend(link_ends_[other].label.size() / entries_per_work);
    }
  }
  return true;
}

/// Leaves the view's length to each hub in `hubs_`. A lower age wins every comparison, so nothing need be
/// cleared. Returns its work.
std::uint64_t LabelQuery::spread(const View& view) {
  if (age_ == 0) {
    hubs_.assign(labels_->corners().size(), oldest_age << age_shift);
    age_ = oldest_age;
  }
  --age_;
  std::uint64_t* const hubs = hubs_.data();
  std::uint64_t entries = 0;
  for (const CornerId corner : view.corners) prefetch(labels_->of(corner).data());
  for (const CornerId corner : view.corners) {
    const std::uint64_t gap = labels_->units_between(view.spot.point, labels_->corners()[corner].spot.point);
    const std::uint64_t base = age_ << age_shift | gap << hub_bits;
    for (const HubLabels::Entry entry : labels_->of(corner))
      hubs[entry.hub] =
          std::min(hubs[entry.hub], base + (std::uint64_t{entry.length} << hub_bits | entry.hub));
    entries += labels_->of(corner).size();
  }
  return 1 + entries / entries_per_work;
}

/// The least sum of a label's length to a hub and what `spread` has left there.
std::uint64_t LabelQuery::meet(std::span<const HubLabels::Entry> label) const {
  return least_sum(hubs_.data(), label, hub_bits);
}

LabelQuery::Walk LabelQuery::walk_of(std::uint64_t meeting) const {
  if (meeting >> age_shift != age_) return {};
  return {static_cast<double>((meeting - (age_ << age_shift)) >> hub_bits) * labels_->unit(),
          static_cast<std::uint16_t>(meeting)};
}

std::uint64_t LabelQuery::spread_goal() { return std::exchange(is_goal_spread_, true) ? 0 : spread(goal_); }

double LabelQuery::walk_from(CornerId corner) const {
  const double straight = distance(labels_->corners()[corner].spot.point, goal_.spot.point);
  if (sees_goal(corner)) return straight;
  return std::max(
      straight,
      walk_of(least_sum(hubs_.data(), labels_->bounds_of(corner), hub_bits + HubLabels::bound_shift)).length -
          ground_drift);
}

/// From the view that was looked from and spread last.
LabelQuery::Walk LabelQuery::walk_to_link_end(const View& from, std::uint32_t end) const {
  if (lookout_.has_seen(1, end)) return {distance(from.spot.point, link_ends_[end].spot.point)};
  return walk_of(meet(link_ends_[end].label));
}

/// The start has been spread, and the goal looked from. Returns its work.
std::uint64_t LabelQuery::go_on_foot(bool sees_goal) {
  last_step_ = no_index;
  last_walk_ = {distance(start_.spot.point, goal_.spot.point)};
  std::uint64_t entries = 0;
  if (!sees_goal) {
    std::uint64_t least = oldest_age << age_shift;
    for (const CornerId corner : goal_.corners) prefetch(labels_->of(corner).data());
    for (const CornerId corner : goal_.corners) {
      const std::uint64_t gap =
          labels_->units_between(goal_.spot.point, labels_->corners()[corner].spot.point);
      least = std::min(least, meet(labels_->of(corner)) + (gap << hub_bits));
      entries += labels_->of(corner).size();
    }
    last_walk_ = walk_of(least);
  }
  cost_ = last_walk_.length;
  return entries / entries_per_work;
}

/// Dijkstra's search over the passages. Returns its work.
std::uint64_t LabelQuery::go_by_links() {
  std::uint64_t work = 0;
  while (true) {
    Step* next = nullptr;
    for (Step& step : steps_)
      if (!step.is_settled && step.cost < (next != nullptr ? next->cost : cost_)) next = &step;
    if (next == nullptr) return work;
    next->is_settled = true;
    const auto number = static_cast<std::uint32_t>(next - steps_.data());
    if (next->cost + distance(link_ends_[next->exit].spot.point, goal_.spot.point) < cost_) {
      work += spread_goal() + link_ends_[next->exit].label.size() / entries_per_work;
      if (const Walk walk = walk_to_link_end(goal_, next->exit); next->cost + walk.length < cost_) {
        cost_ = next->cost + walk.length;
        last_step_ = number;
        last_walk_ = walk;
      }
    }
    for (Step& step : steps_) {
      const std::size_t later = std::max(next->exit, step.entrance);
      const Walk& walk = between_[later * (later + 1) / 2 + std::min(next->exit, step.entrance)];
      if (const double cost = next->cost + walk.length + step.toll; cost < step.cost)
        step = {step.entrance, step.exit, step.toll, cost, number, walk};
    }
    work += 1 + steps_.size() / 32;
  }
}

bool LabelQuery::append_to_hub(const View& view, std::uint16_t hub, Vector<Waypoint>& route) const {
  const Corners& corners = labels_->corners();
  CornerId corner = no_corner;
  std::uint64_t least = std::numeric_limits<std::uint64_t>::max();
  for (const CornerId seen : view.corners) {
    const HubLabels::Entry* entry = labels_->find(seen, hub);
    if (entry == nullptr || entry->length >= least) continue;
    const std::uint64_t length =
        std::uint64_t{entry->length} + labels_->units_between(view.spot.point, corners[seen].spot.point);
    if (length < least) least = length, corner = seen;
  }
  for (std::size_t left = corners.size(); corner != no_corner && left > 0; --left) {
    const HubLabels::Entry* entry = labels_->find(corner, hub);
    if (entry == nullptr) return false;
    route.push_back({corners[corner].spot.point});
    corner = entry->next;
    if (corner == no_corner) return true;
  }
  return false;
}

/// Its end and its corners, from the last to the first.
bool LabelQuery::append_backward(const View& from, const View& to, Walk walk, Vector<Waypoint>& route) const {
  route.push_back({to.spot.point});
  if (walk.hub == no_corner) return true;
  if (!append_to_hub(to, walk.hub, route)) return false;
  route.pop_back();
  const auto half = static_cast<std::ptrdiff_t>(route.size());
  if (!append_to_hub(from, walk.hub, route)) return false;
  std::reverse(route.begin() + half, route.end());
  return true;
}

bool LabelQuery::write_route(Vector<Waypoint>& route) const {
  route.clear();
  const View* to = &goal_;
  Walk walk = last_walk_;
  for (std::uint32_t at = last_step_; at != no_index; at = steps_[at].previous) {
    const View& exit = link_ends_[steps_[at].exit];
    if (!append_backward(exit, *to, walk, route)) return false;
    route.push_back({exit.spot.point, at});
    to = &link_ends_[steps_[at].entrance];
    walk = steps_[at].approach;
  }
  if (!append_backward(start_, *to, walk, route)) return false;
  std::reverse(route.begin(), route.end());
  return true;
}

} // namespace cairn::meshes
