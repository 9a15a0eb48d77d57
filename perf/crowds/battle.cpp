// The battle: ten groups of three sizes on terrain, with orders and buildings. An argument is the seed.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <format>
#include <iostream>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <variant>
#include <vector>

import cairn;
import cairn.formats;
import cairn.perf;
import cairn.perf.baseline_worlds;
import cairn.perf.terrain_scene;

using namespace cairn;
using perf::must;
using perf::TerrainScene;

namespace {

constexpr std::size_t group_size = 50;
constexpr int frames_a_second = 60;
constexpr Tags land_tag = 4;

class Battle {
public:
  Battle(Navigator& world, unsigned seed)
      : world_(world), grid_(world.edit<Grid>()), scene_(grid_, seed), random_(seed), crowd_(world) {
    scene_.lay_terrain();
    for (NodeId node = 0; node < grid_.cell_count(); ++node)
      if (const Cell cell = grid_.cell_of(node);
          grid_.is_free(cell) && grid_.tags_of(node) != TerrainScene::lake_tag)
        must(grid_.set_tags({cell.x, cell.y}, grid_.tags_of(node) | land_tag));
    for (int group = 0; group < 10; ++group) raise(1 + group % 3, group == 9);
  }

  /// Returns its CPU time. The world gets half a budget for the repair of its tables.
  double play(int frame) {
    const std::optional<Order> order =
        frame % (2 * frames_a_second) == 0 ? std::optional(next_order(frame)) : std::nullopt;
    const std::optional<CellRect> site =
        frame % frames_a_second == frames_a_second / 2 ? next_site() : std::nullopt;
    const double seconds = perf::seconds_for([&] {
      if (order) must(crowd_.set_group_goal(order->group->units, order->goal));
      if (site) build(*site);
      Budget spare(Crowd::default_budget / 2);
      world_.update(spare);
      must(crowd_.update(1.0 / frames_a_second));
    });
    for (const AgentId unit : order ? std::span(order->group->units) : std::span<AgentId>())
      ordered_.emplace_back(unit, frame);
    std::erase_if(ordered_, [&](const auto& waiting) {
      if (must(crowd_.info(waiting.first)).state == AgentState::planning) return false;
      return waits.push_back(static_cast<double>(frame + 1 - waiting.second) / frames_a_second), true;
    });
    while (const std::optional<AgentEvent> event = crowd_.poll())
      ++events[static_cast<std::size_t>(event->kind)];
    if (frame % 10 == 0) measure_overlap();
    return seconds;
  }

  std::vector<double> waits;
  std::array<int, agent_event_names.size()> events{};
  double deepest_overlap = 0;

private:
  struct Group {
    Filter filter;
    std::vector<AgentId> units;
  };
  struct Order {
    Group* group;
    Goal goal;
  };

  static Vec3 middle_of(Cell cell, const Filter& filter) {
    return centre_of(cell) + Vec3{1, 1} * ((filter.size() - 1) / 2.0);
  }

  Cell any_place(const Filter& filter) {
    while (true)
      if (const Cell cell = grid_.cell_of(static_cast<NodeId>(random_() % grid_.cell_count()));
          grid_.is_free(cell, &filter))
        return cell;
  }

  /// The grid's own labels answer, so that no search warms anything up.
  bool can_reach(Vec3 from, Cell to, const Filter& filter) {
    const Vec3 corner = from - middle_of({}, filter);
    const std::optional<Cell> start = cell_under(grid_, corner, &filter);
    return start && grid_.is_free(*start, &filter) &&
           grid_.may_join({{centre_of(*start), grid_.node_of(*start)},
                           {centre_of(to), grid_.node_of(to)},
                           std::nullopt,
                           &filter});
  }

  /// In a camp that has room for all, and for ships in the lake.
  void raise(int size, bool ships) {
    Group& group = groups_.emplace_back(
        Filter().exclude(ships ? land_tag : TerrainScene::lake_tag).with_size(size), std::vector<AgentId>());
    Budget unlimited;
    grid_.prepare_for_filter(group.filter, unlimited);
    std::vector<Vec3> places;
    while (places.size() < group_size) {
      places.clear();
      const Cell camp = any_place(group.filter);
      for (int at = 0; at < 81; ++at) {
        const Cell cell = camp + Cell{at % 9, at / 9} * (size + 1);
        Vector<AgentId> near;
        must(crowd_.find_near(middle_of(cell, group.filter), 3.1, near));
        if (grid_.is_free(cell, &group.filter) && near.empty() &&
            can_reach(middle_of(camp, group.filter), cell, group.filter))
          places.push_back(middle_of(cell, group.filter));
      }
    }
    for (const Vec3 place : std::span(places).first(group_size))
      group.units.push_back(must(
          crowd_.add(place, {.speed = 12, .any_angle = true, .filter = group.filter, .radius = size / 2.0})));
  }

  /// One in three is to chase a unit of another group.
  Order next_order(int frame) {
    Group& group = groups_[static_cast<std::size_t>(frame / (2 * frames_a_second)) % groups_.size()];
    const Group& other = groups_[random_() % (groups_.size() - 1)];
    if (random_() % 3 == 0 && &other != &group && &group != &groups_.back())
      return {&group, {.kind = Goal::Kind::agent, .id = other.units.front(), .keep = true}};
    while (true)
      if (const Cell cell = any_place(group.filter);
          can_reach(must(crowd_.info(group.units[random_() % group_size])).position, cell, group.filter))
        return {&group, Goal::at(middle_of(cell, group.filter))};
  }

  std::optional<CellRect> next_site() {
    Vector<Vec3> path;
    for (int tries = 0; tries < 100 && path.size() < 2; ++tries)
      must(crowd_.path_of(groups_[random_() % groups_.size()].units[random_() % group_size], path));
    if (path.size() < 2) return std::nullopt;
    const std::size_t leg = random_() % (path.size() - 1);
    const Vec3 site = mix(path[leg], path[leg + 1], 0.5);
    return grid_.cells_in({site - Vec3{2, 2}, site + Vec3{1.99, 1.99}});
  }

  void build(CellRect site) {
    constexpr std::size_t most_buildings = 10;
    buildings_.push_back(scene_.build(site));
    if (buildings_.size() <= most_buildings) return;
    scene_.demolish(buildings_.front());
    buildings_.pop_front();
  }

  void measure_overlap() {
    Vector<AgentPosition> units;
    Vector<AgentId> near;
    crowd_.write_positions(units);
    for (const AgentPosition& unit : units) {
      must(crowd_.find_near(unit.position, 3, near));
      for (const AgentId other : std::span(near).subspan(1))
        deepest_overlap = std::max(
            deepest_overlap, must(crowd_.options(unit.agent)).radius + must(crowd_.options(other)).radius -
                                 distance(unit.position, must(crowd_.info(other)).position));
    }
  }

  Navigator& world_;
  Grid& grid_;
  TerrainScene scene_;
  std::mt19937 random_;
  Crowd crowd_;
  std::vector<Group> groups_;
  std::vector<std::pair<AgentId, int>> ordered_;
  std::deque<std::vector<Cell>> buildings_;
};

} // namespace

int main(int count, char** arguments) { // NOLINT(bugprone-exception-escape)
  const std::optional<std::filesystem::path> file = perf::public_file("grids/AcrosstheCape.map");
  if (!file) return 0;
  const Registry registry = with_builtin_formats(builtin_registry());
  const Document map = must(read_document(registry, *file));
  const std::vector<ScenarioRow> rows =
      std::get<Scenario>(must(read_document(registry, file->string() + ".scen"))).rows;
  const double slice = perf::seconds_of_slice(*must(build_world(registry, map)), rows);
  std::cout << std::format(
      "\nThe battle: frames in slices of {:.2f} ms, and the wait after an order in seconds\n", 1e3 * slice);
  perf::row("seed", "loading, s", "median", "mean", "worst", "at frame", "median wait", "worst wait",
            "orders begun", "overlap");
  for (const unsigned seed :
       count > 1 ? std::vector{static_cast<unsigned>(std::stoul(arguments[1]))} : std::vector{1U, 2U, 3U}) {
    const Owned<Navigator> world = must(build_world(registry, map));
    Battle battle(*world, seed);
    const double loading = perf::seconds_for([&] { world->prepare(); });
    std::vector<double> frames;
    frames.reserve(std::size_t{60} * frames_a_second);
    for (int frame = 0; frame < 60 * frames_a_second; ++frame) frames.push_back(battle.play(frame) / slice);
    const auto worst_frame = std::ranges::max_element(frames) - frames.begin();
    double sum = 0;
    for (const double taken : frames) sum += taken;
    std::ranges::sort(frames);
    std::ranges::sort(battle.waits);
    perf::row(seed, loading, frames[frames.size() / 2], sum / static_cast<double>(frames.size()),
              frames.back(), worst_frame, battle.waits[battle.waits.size() / 2], battle.waits.back(),
              battle.waits.size(), std::format("{:.2g}", battle.deepest_overlap));
    for (std::size_t kind = 0; kind < battle.events.size(); ++kind)
      if (battle.events[kind] > 0)
        std::cout << "   " << agent_event_names[kind] << ' ' << battle.events[kind];
    std::cout << '\n';
  }
}
