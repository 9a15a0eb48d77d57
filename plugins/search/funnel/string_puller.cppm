/// Pulls a path taut inside a corridor of polygons.
export module cairn.funnel.string_puller;

import cairn.core;
import cairn.mesh.world;
import cairn.std;

export namespace cairn::funnel {

/// An opening of a corridor, and the cost of the ground before it.
struct Portal {
  Vec2 right;
  Vec2 left;
  double cost;
};

/// Finds the shortest line through a corridor, and what it costs.
class StringPuller {
public:
  explicit StringPuller(Memory memory) : corners_(memory), portal_of_(memory) {}

  /// The last portal is the end, as a single point.
  double pull(Vec2 start, std::span<const Portal> portals) {
    corners_.clear();
    portal_of_.clear();
    Vec2 apex = start;
    for (std::size_t first = 0; first < portals.size(); first = portal_of_.back() + 1) {
      next_corner(apex, portals, first);
      apex = corners_.back();
    }
    double cost = 0;
    Vec2 here = apex = start;
    for (std::size_t i = 0, corner = 0; i < portals.size(); ++i) {
      const bool bends = portal_of_[corner] == i;
      const Vec2 crossing = bends ? corners_[corner] : cross_portal(portals[i], here, apex, corners_[corner]);
      cost += distance(here, crossing) * portals[i].cost;
      here = crossing;
      if (bends) apex = corners_[corner++];
    }
    return cost;
  }

  /// Between the start and the end.
  [[nodiscard]] std::span<const Vec2> corners() const {
    return std::span(corners_).first(corners_.size() - 1);
  }

private:
  static Vec2 cross_portal(const Portal& portal, Vec2 here, Vec2 from, Vec2 to) {
    if (turn(to - from, portal.left - portal.right) == 0)
      return nearest_on_segment(portal.right, portal.left, here);
    return meet_line(portal.right, portal.left, from, to - from);
  }

  /// Whether a point lies on the line from the apex through a corner, short of the corner.
  static bool lies_before(Vec2 point, Vec2 corner, Vec2 apex) {
    return side(apex, corner, point) == 0 && dot(point - corner, corner - apex) < 0;
  }

  /// Narrows the funnel from the apex until one side crosses the other.
  void next_corner(Vec2 apex, std::span<const Portal> portals, std::size_t first) {
    const auto bend = [&](Vec2 corner, std::size_t portal) {
      corners_.push_back(corner);
      portal_of_.push_back(portal);
    };
    // A portal that the apex lies on does not narrow anything; one that it is in line with is entered at its
    // end.
    for (; first + 1 < portals.size() && side(apex, portals[first].right, portals[first].left) <= 0; ++first)
      if (const Portal& portal = portals[first]; dot(portal.right - apex, portal.left - apex) > 0)
        return bend(nearest_on_segment(portal.right, portal.left, apex), first);
    std::size_t right = first;
    std::size_t left = first;
    for (std::size_t i = first + 1; i < portals.size(); ++i) {
      // The corridor has gone round the tip of a wall that lies in line with the apex, and comes back along
      // it.
      const Vec2 right_end = portals[right].right;
      const Vec2 left_end = portals[left].left;
      if (lies_before(portals[i].right, right_end, apex) || lies_before(portals[i].left, left_end, apex)) {
        const bool by_left =
            lies_before(left_end, right_end, apex) ||
            (!lies_before(right_end, left_end, apex) && lies_before(portals[i].left, left_end, apex));
        return by_left ? bend(left_end, left) : bend(right_end, right);
      }
      if (side(apex, portals[right].right, portals[i].right) >= 0) {
        if (side(apex, portals[left].left, portals[i].right) > 0) return bend(portals[left].left, left);
        right = i;
      }
      if (side(apex, portals[left].left, portals[i].left) <= 0) {
        if (side(apex, portals[right].right, portals[i].left) < 0) return bend(portals[right].right, right);
        left = i;
      }
    }
    bend(portals.back().right, portals.size() - 1);
  }

  Vector<Vec2> corners_;
  Vector<std::size_t> portal_of_;
};

} // namespace cairn::funnel
