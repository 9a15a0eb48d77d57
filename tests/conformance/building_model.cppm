/// Seeded buildings, and oracles for meshes with storeys that share no code with their builder or searches.
module;
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

export module cairn.testing.buildings;

import cairn;
import cairn.testing;

export namespace cairn::testing {

inline constexpr MeshSettings person{.radius = 0.3, .level = LevelSettings{.max_step = 0.4}};

/// Blocks, of which the tops may slope along x. They are laid out square, and then turned as a whole.
class Building {
public:
  static constexpr double storey = 3;
  static constexpr double width = 22;
  static constexpr double depth = 14;

  Building() = default;

  /// Stairs and ramps lie along the long sides by turns. The floors have cracks, and faces twice over.
  explicit Building(Random& random) : storeys(2 + random.below(2)) {
    turn_ = random.chance(0.3) ? 0 : random.between(0, 2 * pi);
    origin_ = turn_ == 0 ? Vec3{} : Vec3{random.between(-30, 30), random.between(-30, 30), -4.1};
    for (unsigned floor = 0; floor < storeys; ++floor) {
      const double z = floor * storey;
      const double crack = random.between(5, 15);
      const double well = floor % 2 == 1 ? 0 : depth - 2.5;
      const double low = floor % 2 == 1 ? 2.5 : 0;
      const double high = floor == 0 ? depth : low + depth - 2.5;
      add({{0, low, z - 0.2}, {crack, high, z}});
      add({{crack + 0.002, low, z - 0.2}, {width, high, z}});
      if (random.chance(0.5)) add(blocks_.back().box);
      if (floor > 0) add({{14, well, z - 0.2}, {width, well + 2.5, z}});
      if (floor > 0) add_flight(random.chance(0.5), well, z - storey);
      furnish(random, z);
    }
  }

  void add(Box box, double rise = 0) {
    blocks_.push_back({box, rise});
    const auto corner = [&](unsigned bits) {
      const bool far = (bits & 1U) != 0;
      return placed({far ? box.high.x : box.low.x, (bits & 2U) != 0 ? box.high.y : box.low.y,
                     (bits & 4U) != 0 ? box.high.z + (far ? rise : 0) : box.low.z});
    };
    for (const std::array<unsigned, 4> face :
         {std::array{0U, 2U, 3U, 1U}, std::array{4U, 5U, 7U, 6U}, std::array{0U, 1U, 5U, 4U},
          std::array{2U, 6U, 7U, 3U}, std::array{0U, 4U, 6U, 2U}, std::array{1U, 3U, 7U, 5U}})
      for (const std::size_t at : {0U, 1U, 2U, 0U, 2U, 3U}) corners.push_back(corner(face[at]));
  }

  /// From x = 6 up to x = 14.
  void add_flight(bool has_steps, double y, double z) {
    if (!has_steps) return add({{6, y, z - 0.1}, {14, y + 2.5, z}}, storey);
    for (int step = 1; step <= 16; ++step)
      add({{5.5 + step * 0.5, y, z}, {14, y + 2.5, z + step * storey / 16}});
  }

  [[nodiscard]] Vec3 placed(Vec3 point) const { return turned(point, turn_) + origin_; }
  /// Furniture leaves it free, and joined to the flights.
  [[nodiscard]] Vec3 landing(unsigned floor) const { return placed({20.5, depth / 2, floor * storey}); }

  /// To the nearest block that stands in the way of someone there.
  [[nodiscard]] double clearance(Vec3 point, const LevelSettings& rules) const {
    point = turned(point - origin_, -turn_);
    double least = infinity;
    for (const Block& block : blocks_) {
      const Vec3 near = block.box.nearest(point);
      // A flight rises by more than a step within a radius.
      if (block.top_at(near) > point.z + 2 * rules.max_step &&
          block.box.low.z < point.z + rules.headroom - 0.4)
        least = std::min(least, std::hypot(near.x - point.x, near.y - point.y));
    }
    return least;
  }

  /// How far it is above or below the nearest top of a block that lies at most so far aside.
  [[nodiscard]] double distance_to_ground(Vec3 point, double aside) const {
    point = turned(point - origin_, -turn_);
    double least = infinity;
    for (const Block& block : blocks_)
      if (const Vec3 near = block.box.nearest(point); std::hypot(near.x - point.x, near.y - point.y) < aside)
        least = std::min(least, std::abs(block.top_at(near) - point.z));
    return least;
  }

  unsigned storeys = 0;
  std::vector<Vec3> corners;

private:
  struct Block {
    Box box;
    double rise;

    [[nodiscard]] double top_at(Vec3 point) const {
      return box.high.z + rise * (point.x - box.low.x) / (box.high.x - box.low.x);
    }
  };

  static Vec3 turned(Vec3 point, double by) {
    return {point.x * std::cos(by) - point.y * std::sin(by), point.x * std::sin(by) + point.y * std::cos(by),
            point.z};
  }

  /// Pillars, walls, tables and beams, which may overlap.
  void furnish(Random& random, double z) {
    for (unsigned left = 2 + random.below(6); left > 0; --left) {
      const Vec3 size = std::array<Vec3, 4>{{{0.8, 0.8, 2.8}, {0.1, 3, 2.8}, {4, 0.2, 2.8}, {2, 2, 0.9}}}.at(
          random.below(4));
      const Vec3 low{random.between(0, 18 - size.x), random.between(4.6, depth - 4.6 - size.y),
                     z + (random.chance(0.2) ? 1.2 : 0)};
      add({low, {low.x + size.x, low.y + size.y, std::min(low.z + size.z, z + 2.8)}});
    }
  }

  std::vector<Block> blocks_;
  double turn_ = 0;
  Vec3 origin_;
};

/// Dijkstra's algorithm on the corners of a mesh's polygons. It finds for itself which polygons meet.
class CornerOracle {
public:
  CornerOracle(const Mesh& mesh, double max_step) {
    mesh.for_each_polygon([&](std::span<const Vec3> ring) { rings_.emplace_back(ring.begin(), ring.end()); });
    std::multimap<std::array<double, 4>, std::pair<std::size_t, double>> edges;
    for_each_edge([&](std::size_t polygon, Vec3 from, Vec3 to) {
      edges.insert({{from.x, from.y, to.x, to.y}, {polygon, from.z + to.z}});
    });
    doors_.resize(rings_.size());
    for_each_edge([&](std::size_t polygon, Vec3 from, Vec3 to) {
      const std::size_t known = doors_[polygon].size();
      for (auto [twin, end] = edges.equal_range({to.x, to.y, from.x, from.y}); twin != end; ++twin)
        if (std::abs(twin->second.second - from.z - to.z) < 4 * max_step)
          doors_[polygon].push_back({from, to, twin->second.first});
      if (doors_[polygon].size() == known) corners_.push_back({from, polygon});
    });
    for (const Place& corner : corners_) legs_.push_back(legs_from(corner));
  }

  /// As seen from above. Both points are on the mesh.
  [[nodiscard]] double cost(Vec3 from, Vec3 to) const {
    const Place start = place_of(from);
    const Place goal = place_of(to);
    std::vector<double> costs = legs_from(start);
    const std::vector<double> last_legs = legs_from(goal);
    std::vector<bool> settled(costs.size());
    double best = leg(start, goal);
    while (true) {
      std::size_t nearest = costs.size();
      for (std::size_t at = 0; at < costs.size(); ++at)
        if (!settled[at] && costs[at] < (nearest < costs.size() ? costs[nearest] : best)) nearest = at;
      if (nearest == costs.size()) return best;
      settled[nearest] = true;
      best = std::min(best, costs[nearest] + last_legs[nearest]);
      for (std::size_t at = 0; at < costs.size(); ++at)
        costs[at] = std::min(costs[at], costs[nearest] + legs_[nearest][at]);
    }
  }

private:
  struct Place {
    Vec3 point;
    std::size_t polygon;
  };
  struct Door {
    Vec3 from;
    Vec3 to;
    std::size_t beyond;
  };

  static double side(Vec3 from, Vec3 to, Vec3 point) {
    return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
  }

  template <class Visit>
  void for_each_edge(Visit visit) const {
    for (std::size_t polygon = 0; polygon < rings_.size(); ++polygon)
      for (std::size_t at = 0; at < rings_[polygon].size(); ++at)
        visit(polygon, rings_[polygon][at], rings_[polygon][(at + 1) % rings_[polygon].size()]);
  }

  [[nodiscard]] Place place_of(Vec3 point) const {
    std::vector<double> misfits(rings_.size(), infinity);
    std::vector<bool> outside(rings_.size());
    std::vector<Box> boxes(rings_.size());
    for_each_edge([&](std::size_t polygon, Vec3 from, Vec3 to) {
      boxes[polygon].include(from);
      outside[polygon] = outside[polygon] || side(from, to, point) < -1e-6;
      // Of a ramp and the ground under it, which may both span the height, the flatter.
      const Box& box = boxes[polygon];
      const double misfit = std::abs(box.nearest(point).z - point.z) + (box.high.z - box.low.z) / 100;
      misfits[polygon] = outside[polygon] ? infinity : misfit;
    });
    return {point, static_cast<std::size_t>(std::ranges::min_element(misfits) - misfits.begin())};
  }

  /// A straight way exists if the doors that its line touches lead to the end's polygon.
  [[nodiscard]] double leg(const Place& from, const Place& to) const {
    const Box span = box_around({from.point.x, from.point.y}, {to.point.x, to.point.y});
    reached_.assign(1, from.polygon);
    for (std::size_t next = 0; next < reached_.size(); ++next) {
      if (reached_[next] == to.polygon) return distance(span.low, span.high);
      for (const Door& door : doors_[reached_[next]])
        if (side(from.point, to.point, door.from) * side(from.point, to.point, door.to) <= 0 &&
            side(door.from, door.to, from.point) * side(door.from, door.to, to.point) <= 0 &&
            std::max(door.from.x, door.to.x) >= span.low.x &&
            std::min(door.from.x, door.to.x) <= span.high.x &&
            std::max(door.from.y, door.to.y) >= span.low.y &&
            std::min(door.from.y, door.to.y) <= span.high.y &&
            std::ranges::find(reached_, door.beyond) == reached_.end())
          reached_.push_back(door.beyond);
    }
    return infinity;
  }

  [[nodiscard]] std::vector<double> legs_from(const Place& from) const {
    std::vector<double> legs;
    legs.reserve(corners_.size());
    for (const Place& corner : corners_) legs.push_back(leg(from, corner));
    return legs;
  }

  std::vector<std::vector<Vec3>> rings_;
  std::vector<std::vector<Door>> doors_;
  std::vector<Place> corners_;
  std::vector<std::vector<double>> legs_;
  mutable std::vector<std::size_t> reached_;
};

Owned<MeshNavigator> mesh_of(const Building& building, const MeshSettings& settings = person) {
  Owned<MeshNavigator> navigator = must(MeshNavigator::create(registry_under_test(), settings));
  must(navigator->mesh().add_geometry(building.corners));
  navigator->mesh().rebuild();
  return navigator;
}

/// Why nobody can walk the line; empty if one can. Walls are found to within half a cell.
std::string fault_in_walk(const Building& building, std::span<const Vec3> line,
                          const MeshSettings& settings) {
  const double tolerance = settings.level->cell_size / 2;
  const double aside = std::max(3 * tolerance - settings.radius, 0.01);
  for (std::size_t at = 1; at < line.size(); ++at) {
    const int paces = 1 + static_cast<int>(distance(line[at - 1], line[at]) / 0.04);
    for (int pace = 0; pace <= paces; ++pace) {
      const Vec3 point = mix(line[at - 1], line[at], 1.0 * pace / paces);
      const double clearance = building.clearance(point, *settings.level);
      if (clearance < settings.radius - tolerance)
        return "it comes within " + std::to_string(clearance) + " of a wall";
      if (const double off = building.distance_to_ground(point, aside); off > settings.level->max_step)
        return "it is " + std::to_string(off) + " off the ground";
    }
  }
  return "";
}

} // namespace cairn::testing
