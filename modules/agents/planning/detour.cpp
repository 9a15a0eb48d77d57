// Paths know nothing of agents. So one that is stuck at some that hold looks for a way round them, on a
// lattice about itself, to a later point of its course.
module cairn.agents;

import cairn.core;
import cairn.mesh;
import cairn.std;

namespace cairn::crowding {
namespace {

class DetourSearch {
public:
  DetourSearch(Roster& roster, Agent& agent)
      : roster_(roster), agent_(agent), walls_(roster.walls_of(agent)), spacing_(agent.options.radius),
        holders_(walls_.memory()), nodes_(std::size_t{side} * side, walls_.memory()), open_(walls_.memory()) {
    roster.for_each_near(agent.centre(), side * spacing_, true, [&](const Agent& other) {
      if (&other != &agent && other.has_body() && stands_fast(other) &&
          roster.on_one_storey(other.position, agent.position))
        holders_.push_back(
            {roster.on_ground(other.centre() - agent.centre()), other.options.radius + spacing_});
    });
    for (const Holder& holder : holders_) close_round(holder);
  }

  bool run() {
    Course& course = agent_.course;
    const std::optional<double> along = first_clear_place();
    if (!along) return false;
    const std::size_t next = course.bend_after(*along);
    const Course::Bend rejoined = course.at(*along, next);
    const std::optional<int> last = search(rejoined.point);
    if (!last) return false;
    Vector<Course::Bend> line(1, {agent_.position, course.here().mark}, walls_.memory());
    pull_taut(*last, rejoined.point, line);
    line.push_back(rejoined);
    line.insert(line.end(), course.line.begin() + static_cast<std::ptrdiff_t>(next), course.line.end());
    for (std::size_t bend = 1; bend < line.size(); ++bend)
      line[bend].along = line[bend - 1].along + roster_.apart(line[bend - 1].point, line[bend].point);
    course.line.assign(line.begin(), line.end());
    course.walked = 0;
    course.next = 0;
    course.next = course.bend_after(0);
    return true;
  }

private:
  /// In nodes, a radius apart.
  static constexpr int side = 97;
  static constexpr int middle = side / 2 * side + side / 2;

  /// Seen from the agent, and grown by its radius.
  struct Holder {
    Vec2 centre;
    double radius;
  };
  struct Node {
    Stance stance = {};
    double cost = infinity;
    int parent = -1;
    bool closed = false;
  };

  [[nodiscard]] Vec2 way_to(int node) const {
    const int across = node % side - side / 2;
    const int up = node / side - side / 2;
    return Vec2{static_cast<double>(across), static_cast<double>(up)} * spacing_;
  }
  [[nodiscard]] Vec2 way_to(Vec3 point) const { return roster_.on_ground(point - agent_.position); }
  Node& at(int node) { return nodes_[static_cast<std::size_t>(node)]; }

  void close_round(const Holder& holder) {
    const auto line = [&](double coordinate) {
      return static_cast<int>(std::clamp(coordinate / spacing_ + (side - 1) / 2.0, 0.0, side - 1.0));
    };
    for (int y = line(holder.centre.y - holder.radius); y <= line(holder.centre.y + holder.radius); ++y)
      for (int x = line(holder.centre.x - holder.radius); x <= line(holder.centre.x + holder.radius); ++x)
        if (y * side + x != middle && distance(way_to(y * side + x), holder.centre) < holder.radius)
          at(y * side + x).closed = true;
  }

  [[nodiscard]] bool passes_holders(Vec3 from, Vec3 to) const {
    roster_.unpaid += holders_.size() / 16;
    return std::none_of(holders_.begin(), holders_.end(), [&](const Holder& holder) {
      return near_segment(way_to(from), way_to(to), holder.centre, holder.radius);
    });
  }

  /// Beyond the last holder that the course meets within the lattice, and before any link.
  [[nodiscard]] std::optional<double> first_clear_place() const {
    const Course& course = agent_.course;
    std::optional<double> clear;
    bool met = false;
    for (int step = 1; step < side / 2; ++step) {
      const double along = std::min(course.walked + step * spacing_, course.line.back().along);
      const Course::Bend place = course.at(along, course.bend_after(along));
      if (place.leg.kind == Leg::Kind::link) break;
      const bool open = passes_holders(place.point, place.point);
      met = met || !open;
      clear = open && met ? clear.value_or(along) : std::optional<double>();
    }
    return clear;
  }

  /// A*, to a node from which it can step to the point.
  std::optional<int> search(Vec3 goal) {
    const auto later = [](const std::pair<double, int>& a, const std::pair<double, int>& b) { return b < a; };
    at(middle) = {roster_.stance(agent_, agent_.position), 0};
    for (open_.emplace_back(0, middle); !open_.empty(); roster_.unpaid += 3) {
      std::pop_heap(open_.begin(), open_.end(), later);
      const int node = open_.back().second;
      open_.pop_back();
      if (std::exchange(at(node).closed, true)) continue;
      if (distance(way_to(node), way_to(goal)) <= spacing_ && !walls_.cast(at(node).stance, goal).blocked)
        return node;
      if (node % side == 0 || node % side == side - 1 || node < side || node >= side * (side - 1)) continue;
      for (const int step : {1, -1, side, -side, side + 1, side - 1, 1 - side, -1 - side}) {
        Node& next = at(node + step);
        const double cost = at(node).cost + distance(way_to(node), way_to(node + step));
        if (next.closed || cost >= next.cost) continue;
        const Cast cast =
            walls_.cast(at(node).stance, agent_.position + roster_.in_world(way_to(node + step)));
        if (cast.blocked) continue;
        next = {cast.end, cost, node};
        open_.emplace_back(cost + distance(way_to(node + step), way_to(goal)), node + step);
        std::push_heap(open_.begin(), open_.end(), later);
      }
    }
    return std::nullopt;
  }

  /// Appends the corners between the line's one point and the goal.
  void pull_taut(int last, Vec3 goal, Vector<Course::Bend>& line) {
    for (int node = last; node != middle; node = at(node).parent) {
      const Stance& before = at(at(node).parent).stance;
      if (passes_holders(before.point, goal) && !walls_.cast(before, goal).blocked) continue;
      goal = at(node).stance.point;
      line.insert(line.begin() + 1, {goal, line.front().mark});
    }
  }

  Roster& roster_;
  Agent& agent_;
  const World& walls_;
  double spacing_;
  Vector<Holder> holders_;
  Vector<Node> nodes_;
  Vector<std::pair<double, int>> open_;
};

} // namespace

bool take_detour(Roster& roster, Agent& agent) {
  constexpr std::uint64_t work_to_begin = 500;
  roster.unpaid += work_to_begin;
  return DetourSearch(roster, agent).run();
}

} // namespace cairn::crowding
