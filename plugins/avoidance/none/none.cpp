import cairn.avoidance;
import cairn.core;
import cairn.registry;
import cairn.std;

namespace cairn {
namespace {

class NoAvoidance final : public Avoidance {
public:
  NoAvoidance(const Setup& /*setup*/, const Settings& /*settings*/) {}

  /// A body that is driven against a wall slides along it.
  void steer(std::span<Body> bodies, const Neighbours& /*neighbours*/, Walls& walls,
             double /*seconds*/) override {
    for (std::size_t at = 0; at < bodies.size(); ++at) {
      Vec2& velocity = bodies[at].velocity = bodies[at].wanted;
      if (const std::optional<HalfPlane> wall = walls.in_the_way(at, velocity))
        velocity = velocity - wall->normal * (dot(velocity, wall->normal) - wall->limit);
    }
  }
  [[nodiscard]] bool keeps_apart() const override { return false; }
};

} // namespace

Plugin avoidance_none_plugin() {
  return Plugin::of<Avoidance, NoAvoidance>(
      {.name = "none",
       .description = "Agents keep their radius from the walls, but pass through each other"});
}

} // namespace cairn
