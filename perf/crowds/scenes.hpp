// The crowd scenes, and a run of one by any library. Agents are discs of radius 0.5 with a speed of 2.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace crowds {

using Point = std::array<double, 2>;

inline constexpr double radius = 0.5;
inline constexpr double speed = 2;
inline constexpr double step = 0.05;

struct Scene {
  std::string name;
  /// The room reaches so far from the origin.
  Point half_size{};
  /// Of the gap in a wall that fills x from -0.5 to 0.5; 0 for no wall.
  double door = 0;
  std::vector<Point> starts = {};
  std::vector<Point> goals = {};
  /// An agent so far beyond the middle has arrived, and is removed. With 0 it must come within 0.5 of its
  /// goal.
  double finish_line = 0;
  /// They get one order, if the library has such a thing.
  bool as_group = false;
};

/// A seed of 0 leaves the starts symmetric.
std::vector<Scene> scenes_with_arrivals(unsigned seed);
Scene gather(unsigned seed);
Scene field(std::size_t agents);

/// A library with a scene's agents in it, numbered in its order.
class Simulation {
public:
  virtual ~Simulation() = default;
  virtual void update() = 0;
  [[nodiscard]] virtual Point position(std::size_t agent) const = 0;
  virtual void remove(std::size_t agent) = 0;
};

struct Outcome {
  /// The step of the last arrival, or the limit.
  int steps = 0;
  std::size_t arrived = 0;
  /// 1 means that two centres coincided.
  double deepest_overlap = 0;
  /// After the last step: the furthest from its goal, and the greatest speed.
  double furthest = 0;
  double fastest = 0;
};

Outcome run(const Scene& scene, Simulation& simulation, int most_steps, bool until_arrived = true);

} // namespace crowds
