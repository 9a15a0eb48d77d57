/// A room of whole cells, as a grid or as a mesh, and a crowd in it that is watched by brute force.
module;
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

export module cairn.testing:arena;

import cairn;
import :harness;

export namespace cairn::testing {

inline constexpr std::array open_grounds{WorldKind::grid, WorldKind::mesh};

class Arena {
public:
  Arena(WorldKind kind, int width, int height, Memory memory = {}) : width_(width), height_(height) {
    if (kind == WorldKind::grid) {
      navigator = must(GridNavigator::create(registry_under_test(), width, height, {.host = {memory}}));
    } else {
      navigator = must(MeshNavigator::create(registry_under_test(), {}, {.host = {memory}}));
      must(mesh().add_outline(shape_of({0, 0, width, height})));
      mesh().rebuild();
    }
    crowd.emplace(*navigator);
  }

  [[nodiscard]] bool is_mesh() const { return navigator->world().kind() == WorldKind::mesh; }
  [[nodiscard]] Mesh& mesh() const { return navigator->edit<Mesh>(); }
  [[nodiscard]] Grid& grid() const { return navigator->edit<Grid>(); }

  void build(CellRect wall) {
    walls_.emplace_back(wall, is_mesh() ? must(mesh().add_obstacle(shape_of(wall))) : 0);
    is_mesh() ? (void)mesh().rebuild() : must(grid().set_blocked(wall, true));
  }

  void demolish_last() {
    const auto [wall, id] = walls_.back();
    walls_.pop_back();
    if (is_mesh()) return must(mesh().remove(id)), (void)mesh().rebuild();
    must(grid().set_blocked(wall, false));
    for (const auto& other : walls_) must(grid().set_blocked(other.first, true));
  }

  /// A column of wall, with a door from that row on.
  void divide(int x, int door, int door_width) {
    build({x, 0, 1, door});
    build({x, door + door_width, 1, height_ - door - door_width});
  }

  LinkId link(Cell from, Cell to, Crossing crossing) const {
    if (!is_mesh()) return must(grid().add_link({.from = from, .to = to, .crossing = crossing}));
    const LinkId id =
        must(mesh().add_link({.from = centre_of(from), .to = centre_of(to), .crossing = crossing}));
    return mesh().rebuild(), id;
  }

  /// Boxes that leave so many cells between each other and the room's sides.
  void scatter(Random& random, int tries, int gap) {
    for (; tries > 0; --tries) {
      const int width = 1 + static_cast<int>(random.below(7));
      const int height = 1 + static_cast<int>(random.below(7));
      const CellRect box{
          gap + static_cast<int>(random.below(static_cast<std::size_t>(width_ - width - 2 * gap))),
          gap + static_cast<int>(random.below(static_cast<std::size_t>(height_ - height - 2 * gap))), width,
          height};
      if (std::ranges::none_of(walls_, [&](const auto& wall) {
            const CellRect& other = wall.first;
            return box.x < other.x + other.width + gap && other.x < box.x + width + gap &&
                   box.y < other.y + other.height + gap && other.y < box.y + height + gap;
          }))
        build(box);
    }
  }

  /// To the nearest wall.
  [[nodiscard]] double clearance(Vec3 point) const {
    double least = std::min({point.x + 0.5, point.y + 0.5, width_ - 0.5 - point.x, height_ - 0.5 - point.y});
    for (const auto& wall : walls_)
      least = std::min(least, distance(box_of(wall.first).nearest(point), point));
    return least;
  }

  /// Where an agent of any radius up to that fits, clear of the places that are taken.
  Vec3 free_place(Random& random, double radius, const std::vector<Vec3>& taken = {}) const {
    for (int tries = 0; tries < 100'000; ++tries) {
      const Vec3 point{random.between(0, width_), random.between(0, height_)};
      if (clearance(point) > 1.5 * (radius + 0.5) &&
          std::ranges::none_of(taken, [&](Vec3 other) { return distance(point, other) < 2.1 * radius; }))
        return point;
    }
    throw std::runtime_error("the arena is full");
  }

  AgentId add(Vec3 point, AgentOptions options = {.speed = 2, .radius = 0.5}) {
    options.any_angle = options.any_angle && !is_mesh();
    return agents.emplace_back(must(crowd->add(point, options)));
  }
  AgentId send(Vec3 from, Vec3 to, const AgentOptions& options = {.speed = 2, .radius = 0.5}) {
    must(crowd->set_goal(add(from, options), Goal::at(to)));
    return agents.back();
  }
  /// Rows of them, a radius apart, from a corner on.
  std::vector<AgentId> add_block(Vec3 corner, int columns, int rows,
                                 const AgentOptions& options = {.speed = 2, .radius = 0.5}) {
    std::vector<AgentId> block;
    block.reserve(static_cast<std::size_t>(columns) * static_cast<std::size_t>(rows));
    for (int at = 0; at < columns * rows; ++at)
      block.push_back(add(corner + centre_of({at % columns, at / columns}) * (3 * options.radius), options));
    return block;
  }

  [[nodiscard]] Vec3 position(AgentId agent) const { return must(crowd->info(agent)).position; }
  [[nodiscard]] AgentState state(AgentId agent) const { return must(crowd->info(agent)).state; }
  [[nodiscard]] std::vector<Vec3> positions() const {
    std::vector<Vec3> all;
    all.reserve(agents.size());
    for (const AgentId agent : agents) all.push_back(position(agent));
    return all;
  }

  void step(double seconds = 0.05) {
    const std::vector<Vec3> before = positions();
    must(crowd->update(seconds));
    while (const std::optional<AgentEvent> event = crowd->poll()) ++events[event->kind];
    const std::vector<Vec3> after = positions();
    std::vector<double> radii;
    for (std::size_t at = 0; at < agents.size(); ++at) {
      const AgentOptions options = must(crowd->options(agents[at]));
      radii.push_back(options.radius);
      deepest_in_wall = std::max(deepest_in_wall, options.radius - clearance(after[at]));
      if (seconds > 0)
        most_haste = std::max(most_haste, distance(before[at], after[at]) / (options.speed * seconds));
      for (std::size_t other = 0; other < at; ++other)
        if (const double touching = radii[at] + radii[other];
            std::abs(after[at].x - after[other].x) < touching)
          deepest_overlap = std::max(deepest_overlap, touching - distance(after[at], after[other]));
    }
    elapsed += seconds;
  }

  void run(double seconds) {
    for (const double end = elapsed + seconds; elapsed < end - 1e-9;) step();
  }

  /// Returns whether nobody is under way any more.
  bool run_until_rest(double most_seconds, double seconds = 0.05) {
    const auto is_under_way = [&](AgentId agent) {
      return state(agent) == AgentState::planning || state(agent) == AgentState::walking;
    };
    for (const double end = elapsed + most_seconds; elapsed < end; step(seconds))
      if (std::ranges::none_of(agents, is_under_way)) return true;
    return false;
  }

  /// A mesh rounds its walls.
  [[nodiscard]] bool kept_off_walls() const {
    return deepest_in_wall < (is_mesh() ? 6 * mesh().settings().resolution : 1e-8);
  }

  Owned<Navigator> navigator;
  std::optional<Crowd> crowd;
  std::vector<AgentId> agents;
  // Over all steps so far.
  std::map<AgentEvent::Kind, std::size_t> events;
  double elapsed = 0;
  double deepest_overlap = 0;
  double deepest_in_wall = 0;
  /// The most that anyone has moved, over what its speed allows.
  double most_haste = 0;

private:
  static Box box_of(CellRect cells) {
    return {{cells.x - 0.5, cells.y - 0.5}, {cells.x + cells.width - 0.5, cells.y + cells.height - 0.5}};
  }
  static Shape shape_of(CellRect cells) { return Shape::box(box_of(cells).low, box_of(cells).high); }

  int width_;
  int height_;
  std::vector<std::pair<CellRect, ShapeId>> walls_;
};

} // namespace cairn::testing
