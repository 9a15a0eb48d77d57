// The labels' bounds.
module cairn.meshes.labels;

import cairn.core;
import cairn.mesh.world;
import cairn.meshes.corners;
import cairn.meshes.stops;
import cairn.std;

namespace cairn::meshes {

/// Takes each corner for any point: merges the labels of all that it sees, and keeps the hubs that no more
/// important one leads to as cheaply.
class HubLabels::BoundsBuilder {
public:
  BoundsBuilder(HubLabels& labels, Memory memory)
      : labels_(labels), lookout_(memory), no_stops_(memory), hub_corners_(memory), lengths_(memory),
        hubs_(memory) {}

  /// Returns whether it has ended.
  bool advance(Budget& budget) {
    const std::size_t count = labels_.corners_.size();
    return stages_.resume(budget)
        .fill(hub_corners_, count, no_corner)
        .fill(lengths_, count, far)
        .sweep(count, 4,
               [&](std::size_t at) {
                 const auto corner = static_cast<CornerId>(at);
                 hub_corners_[labels_.of(corner).back().hub] = corner;
               })
        .once([&] {
          labels_.first_bound_.assign(1, 0);
          labels_.bounds_.reserve(2 * labels_.entries_.size());
        })
        .until([&](Budget& slice) {
          while (labels_.first_bound_.size() <= count && add_next(slice)) corner_stages_ = {};
          return labels_.first_bound_.size() > count;
        })
        .until([&](Budget& slice) { return labels_.sights_.advance(labels_.corners_, slice); })
        .done();
  }

private:
  static constexpr std::uint64_t far = std::uint64_t{1} << 40U;

  bool add_next(Budget& budget) {
    const Spot& spot = labels_.corners_[labels_.first_bound_.size() - 1].spot;
    return corner_stages_.resume(budget)
        .once([&] { lookout_.start(labels_.corners_, spot, {&no_stops_, &no_stops_}, true); })
        .until([&](Budget& slice) { return lookout_.run(slice); })
        .repeat([&] { return lookout_.corners_seen().size(); },
                [&](std::size_t at) { return merge(spot.point, lookout_.corners_seen()[at]); })
        .sort(hubs_)
        .repeat([&] { return hubs_.size(); }, [&](std::size_t at) { return keep_if_needed(hubs_[at]); })
        .once([&] {
          for (const std::uint16_t hub : hubs_) lengths_[hub] = far;
          hubs_.clear();
          labels_.first_bound_.push_back(count_of(labels_.bounds_));
        })
        .done();
  }

  std::uint64_t merge(Vec2 point, CornerId seen) {
    const std::uint64_t gap = labels_.units_between(point, labels_.corners_[seen].spot.point);
    for (const Entry& entry : labels_.of(seen)) {
      if (lengths_[entry.hub] == far) hubs_.push_back(entry.hub);
      lengths_[entry.hub] = std::min(lengths_[entry.hub], gap + entry.length);
    }
    return 1 + labels_.of(seen).size() / 48;
  }

  /// A hub that is dropped counts for no later one.
  std::uint64_t keep_if_needed(std::uint16_t hub) {
    const std::span<const Entry> label = labels_.of(hub_corners_[hub]);
    const std::uint64_t length = std::exchange(lengths_[hub], far);
    if (std::none_of(label.begin(), label.end(),
                     [&](const Entry& entry) { return lengths_[entry.hub] + entry.length <= length; })) {
      lengths_[hub] = length;
      labels_.bounds_.push_back(
          {hub, static_cast<std::uint16_t>(std::min<std::uint64_t>(length >> bound_shift, 0xffff))});
    }
    return 1 + label.size() / 128;
  }

  HubLabels& labels_;
  Stages stages_;
  Stages corner_stages_;
  Lookout lookout_;
  Stops no_stops_;
  // By hub.
  Vector<CornerId> hub_corners_;
  Vector<std::uint64_t> lengths_;
  /// Those that have a length.
  Vector<std::uint16_t> hubs_;
};

bool HubLabels::advance(Budget& budget) {
  if (!bounds_builder_) {
    if (!advance_labels(budget)) return false;
    if (first_entry_.empty()) return true;
    const Memory memory = entries_.get_allocator().memory();
    bounds_builder_ = share<BoundsBuilder>(memory, *this, memory);
  }
  if (!bounds_builder_->advance(budget)) return false;
  bounds_builder_ = nullptr;
  return true;
}

} // namespace cairn::meshes
