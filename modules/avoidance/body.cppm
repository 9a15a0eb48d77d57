export module cairn.avoidance:body;

import cairn.core;
import cairn.std;

export namespace cairn {

/// One bit for each of a game's avoidance groups.
using AvoidanceGroups = std::uint16_t;

/// An agent that has a radius, as a disc on the ground.
struct Body {
  /// In one step, in radii.
  static constexpr double longest_stride = 0.5;

  enum class Freedom : std::uint8_t {
    free,
    /// It does not give way.
    holding,
    /// On a graph: it goes as it wants to, or more slowly.
    on_rails,
  };

  Vec2 position;
  double radius = 0;
  /// Its greatest, which may be 0.
  double speed = 0;
  Vec2 wanted;
  /// In the last step, until it is set for this one.
  Vec2 velocity;
  /// To its goal; infinite if it is bound for none.
  double distance_left = infinity;
  double priority = 0;
  /// The plugin's own, from step to step; at first 0.
  double memory = 0;
  double height = 0;
  /// Bodies whose heights differ by this much are on different floors.
  double headroom = infinity;
  AvoidanceGroups groups = 1;
  AvoidanceGroups avoids = 0xffff;
  Freedom freedom = Freedom::free;

  [[nodiscard]] constexpr bool is_resting() const { return distance_left == infinity; }
  [[nodiscard]] inline bool meets(const Body& other) const {
    return (groups & other.avoids) != 0 && (other.groups & avoids) != 0 &&
           std::abs(height - other.height) < std::max(headroom, other.headroom);
  }
};

} // namespace cairn
