#include "detour_crowd.hpp"

#include <DetourCrowd.h>
#include <stdexcept>

#include "../meshes/recast_peer.hpp"

namespace crowds {
namespace {

/// The room, less the radius, and moved so that no coordinate is negative.
std::vector<peer::Polygon> polygons_of(const Scene& scene) {
  const double x = scene.half_size[0] - radius;
  const double y = scene.half_size[1] - radius;
  const double wall = 0.5 + radius;
  const double gap = scene.door / 2 - radius;
  std::vector<peer::Polygon> polygons{{{-x, -y}, {x, -y}, {x, y}, {-x, y}}};
  if (scene.door > 0)
    polygons = {{{-x, -y}, {-wall, -y}, {-wall, -gap}, {-wall, gap}, {-wall, y}, {-x, y}},
                {{-wall, -gap}, {wall, -gap}, {wall, gap}, {-wall, gap}},
                {{wall, -y}, {x, -y}, {x, y}, {wall, y}, {wall, gap}, {wall, -gap}}};
  for (peer::Polygon& polygon : polygons)
    for (Point& corner : polygon) corner = {corner[0] + scene.half_size[0], corner[1] + scene.half_size[1]};
  return polygons;
}

class DetourSimulation final : public Simulation {
public:
  explicit DetourSimulation(const Scene& scene) : origin_(scene.half_size), ground_(polygons_of(scene)) {
    constexpr auto size = static_cast<float>(radius);
    if (!crowd_.init(static_cast<int>(scene.starts.size()), size, &ground_.mesh()))
      throw std::runtime_error("dtCrowd::init failed");
    dtObstacleAvoidanceParams sampling = *crowd_.getObstacleAvoidanceParams(0);
    sampling.velBias = 0.5F;
    sampling.adaptiveDivs = 7;
    sampling.adaptiveRings = sampling.adaptiveDepth = 3;
    crowd_.setObstacleAvoidanceParams(0, &sampling);
    dtCrowdAgentParams agent{};
    agent.radius = size;
    agent.height = 2;
    agent.maxAcceleration = 8;
    agent.maxSpeed = static_cast<float>(speed);
    agent.collisionQueryRange = 12 * size;
    agent.pathOptimizationRange = 30 * size;
    agent.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO |
                        DT_CROWD_OBSTACLE_AVOIDANCE;
    for (std::size_t at = 0; at < scene.starts.size(); ++at) {
      dtPolyRef polygon = 0;
      std::array<float, 3> goal{};
      crowd_.getNavMeshQuery()->findNearestPoly(on_floor(scene.goals[at]).data(), crowd_.getQueryExtents(),
                                                crowd_.getFilter(0), &polygon, goal.data());
      crowd_.requestMoveTarget(crowd_.addAgent(on_floor(scene.starts[at]).data(), &agent), polygon,
                               goal.data());
    }
  }

  void update() override { crowd_.update(static_cast<float>(step), nullptr); }
  [[nodiscard]] Point position(std::size_t agent) const override {
    const float* place = crowd_.getAgent(static_cast<int>(agent))->npos;
    return {place[0] - origin_[0], place[2] - origin_[1]};
  }
  void remove(std::size_t agent) override { crowd_.removeAgent(static_cast<int>(agent)); }

private:
  [[nodiscard]] std::array<float, 3> on_floor(Point point) const {
    return {static_cast<float>(point[0] + origin_[0]), 0, static_cast<float>(point[1] + origin_[1])};
  }

  Point origin_;
  peer::Detour ground_;
  mutable dtCrowd crowd_;
};

} // namespace

std::unique_ptr<Simulation> detour_crowd(const Scene& scene) {
  return std::make_unique<DetourSimulation>(scene);
}

} // namespace crowds
