// Links, areas, tags and tables that outlast edits, for every search and flood of meshes that is not
// approximate.
#include <algorithm>
#include <array>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

import cairn;
import cairn.testing;
import cairn.testing.meshes;
import cairn.testing.priced;
import cairn.testing.walls;

using namespace cairn;
using namespace cairn::testing;

namespace {

/// What rounding may add up to along a path of the scenes here.
constexpr double price_slack = 0.015;
constexpr Tags locked = 1;
constexpr Tags toll = 2;

std::vector<Plugin> exact_searches() {
  std::vector<Plugin> plugins = plugins_of("search", &new_mesh()->world());
  std::erase_if(plugins, [](const Plugin& plugin) { return plugin.approximate; });
  return plugins;
}

/// Tiles that are walls, gates or removable obstacles, and links between free points.
class Castle {
public:
  Castle(std::uint64_t seed, const Plugin& search) : random_(seed), scene_(random_, seed % 3 == 0, false) {
    navigator_ = new_mesh({.chunk_size = some_chunk_size(random_)}, {.search = search.name});
    must(mesh().add_outline(Shape::polygon(scene_.room())));
    for (const Box& box : std::exchange(scene_.boxes, {}))
      if (random_.chance(0.2)) {
        must(mesh().add_area(Shape::polygon(scene_.ring(gates_.emplace_back(box))), 1, locked));
      } else {
        must(mesh().add_permanent_obstacle(Shape::polygon(scene_.ring(walls_.emplace_back(box)))));
      }
    for (std::uint64_t left = seed % 4 == 0 ? 0 : 1 + seed % 5; left > 0; --left) add_link();
    for (std::uint64_t left = seed % 3; left > 0; --left) add_crate();
    mesh().rebuild();
  }

  MeshNavigator& navigator() { return *navigator_; }

  void edit() {
    if (random_.chance(0.1)) add_link();
    if (crates_.size() > 2 || (!crates_.empty() && random_.chance(0.4))) {
      must(mesh().remove(crates_.front().id));
      crates_.erase(crates_.begin());
    }
    if (random_.chance(0.8)) add_crate();
    mesh().rebuild();
  }

  void check_query() {
    Request request{};
    if (random_.chance(0.4)) request.filter.exclude(locked);
    if (random_.chance(0.4)) must(request.filter.weigh(toll, 3));
    show(request.filter.excludes(locked));
    if (scene_.area() == 0) return;
    const Vec3 start = cell_centre();
    const Vec3 goal = random_.chance(0.5) ? cell_centre() : scene_.random_free_point(random_);
    request.start = End::at(scene_.placed(start));
    request.goal = End::at(scene_.placed(goal));
    const double expected = shortest(start, goal, request.filter);
    Path path;
    const Status status = navigator_->find(request, path);
    BOOST_TEST_INFO_SCOPE(start.x << "," << start.y << " to " << goal.x << "," << goal.y << " costs "
                                  << path.cost << ", not " << expected);
    BOOST_REQUIRE(status == (expected < infinity ? Status::success : Status::no_path));
    if (expected == infinity) return;
    BOOST_REQUIRE(std::abs(path.cost - expected) < price_slack && !path.approximate);
    BOOST_REQUIRE(std::abs(price(path, request.filter) - expected) < price_slack);
  }

private:
  struct Crate {
    Box box;
    ShapeId id;
  };
  struct Link {
    MeshLink link;
    ShapeId id;
  };

  Mesh& mesh() { return navigator_->mesh(); }

  void show(bool gates_closed) {
    scene_.boxes = walls_;
    for (const Crate& crate : crates_) scene_.boxes.push_back(crate.box);
    if (gates_closed) scene_.boxes.insert(scene_.boxes.end(), gates_.begin(), gates_.end());
    scene_.update();
  }

  Vec3 cell_centre() {
    while (true)
      if (const Vec3 point{0.5 + random_.below(10), 0.5 + random_.below(10)}; scene_.is_near_free(point, 0))
        return point;
  }

  void add_crate() {
    const Box box = TileScene::random_box(random_);
    crates_.push_back({box, must(mesh().add_obstacle(Shape::polygon(scene_.ring(box))))});
  }

  void add_link() {
    const auto anywhere = [&] { return Vec3{0.5 + random_.below(10), 0.25 + random_.below(10)}; };
    const MeshLink link{anywhere(), anywhere(), random_.chance(0.6),
                        random_.chance(0.3) ? std::nullopt : std::optional(1.0 * random_.below(5)),
                        static_cast<Tags>(random_.below(3))};
    links_.push_back({link, must(mesh().add_link({scene_.placed(link.from), scene_.placed(link.to),
                                                  link.two_way, link.cost, link.tags}))});
  }

  static double toll_of(const MeshLink& link, const Filter& filter) {
    return filter.price(link.cost.value_or(distance(link.from, link.to)), link.tags);
  }

  /// Floyd and Warshall's, over the ends.
  [[nodiscard]] double shortest(Vec3 start, Vec3 goal, const Filter& filter) const {
    std::vector<Vec3> ends{start, goal};
    std::vector<MeshLink> usable;
    for (const auto& [link, id] : links_)
      if (scene_.is_near_free(link.from, 0) && scene_.is_near_free(link.to, 0))
        ends.insert(ends.end(), {link.from, link.to}), usable.push_back(link);
    std::vector costs(ends.size(), std::vector<double>(ends.size()));
    for (std::size_t a = 0; a < ends.size(); ++a)
      for (std::size_t b = 0; b < a; ++b) costs[a][b] = costs[b][a] = scene_.cost(ends[a], ends[b]);
    for (std::size_t at = 0, from = 2; at < usable.size(); ++at, from += 2) {
      costs[from][from + 1] = std::min(costs[from][from + 1], toll_of(usable[at], filter));
      if (usable[at].two_way)
        costs[from + 1][from] = std::min(costs[from + 1][from], toll_of(usable[at], filter));
    }
    for (std::size_t via = 0; via < ends.size(); ++via)
      for (std::vector<double>& row : costs)
        for (std::size_t to = 0; to < ends.size(); ++to)
          row[to] = std::min(row[to], row[via] + costs[via][to]);
    return costs[0][1];
  }

  /// Infinite if a leg is blocked, or marked as a link that does not lead there.
  [[nodiscard]] double price(const Path& path, const Filter& filter) const {
    double sum = 0;
    for (std::size_t at = 1; at < path.points.size(); ++at) {
      const Vec3 from = scene_.unplaced(path.points[at - 1]);
      const Vec3 to = scene_.unplaced(path.points[at]);
      if (const LinkId id = path.leg(at - 1).link; id != 0) {
        const MeshLink& link = std::ranges::find(links_, id, &Link::id)->link;
        const bool fits = distance(from, link.from) + distance(to, link.to) < price_slack ||
                          (link.two_way && distance(from, link.to) + distance(to, link.from) < price_slack);
        sum += fits ? toll_of(link, filter) : infinity;
        continue;
      }
      for (int step = 0; step <= 40; ++step)
        sum += scene_.is_near_free(mix(from, to, step / 40.0), 0.003) ? 0 : infinity;
      sum += distance(from, to);
    }
    return sum;
  }

  Random random_;
  TileScene scene_;
  Owned<MeshNavigator> navigator_;
  std::vector<Box> walls_;
  std::vector<Box> gates_;
  std::vector<Crate> crates_;
  std::vector<Link> links_;
};

PricedRoom busy_room(Random& random, unsigned seed) {
  PricedRoom room = PricedRoom::scatter(random, seed % 2 == 0, 4 + seed % 11);
  if (seed % 3 == 0)
    room.links.push_back({room.free_point(random, false), room.free_point(random, false), false, 3});
  return room;
}

} // namespace

BOOST_AUTO_TEST_SUITE(mesh_terrain_conformance)

BOOST_AUTO_TEST_CASE(links_and_closed_areas_are_exact_while_obstacles_come_and_go) {
  for (const Plugin& plugin : exact_searches())
    for (unsigned seed = 0; seed < scenes(40); ++seed) {
      BOOST_TEST_INFO_SCOPE(plugin.name << ", seed " << seed);
      Castle castle(seed, plugin);
      for (int round = 0; round < 6; ++round) {
        if (round == 0 && plugin.name == "auto") castle.navigator().prepare();
        castle.navigator().prepare(Budget(seed % 2 == 0 ? 20'000 : 0));
        for (int query = 0; query < 2; ++query) castle.check_query();
        castle.edit();
      }
    }
}

BOOST_AUTO_TEST_CASE(tables_of_the_ground_hold_among_walls_of_no_thickness) {
  for (unsigned seed = 0; seed < scenes(300); ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    Random random(seed);
    const WallScene scene(random);
    const Owned<MeshNavigator> navigator = new_mesh({.chunk_size = 1.0 + random.below(scene.side)});
    Mesh& mesh = navigator->mesh();
    must(mesh.add_outline(Shape::box(scene.room().low, scene.room().high)));
    const std::size_t permanent = random.below(scene.shapes.size() + 1);
    for (std::size_t at = 0; at < permanent; ++at)
      must(mesh.add_permanent_obstacle(wall_or_polygon(scene.shapes[at])));
    mesh.rebuild();
    navigator->prepare();
    for (std::size_t at = permanent; at < scene.shapes.size(); ++at)
      must(mesh.add_obstacle(wall_or_polygon(scene.shapes[at])));
    mesh.rebuild();
    for (int query = 0; query < 6; ++query) {
      const Vec3 start = scene.random_free_point(random);
      const Vec3 goal = scene.random_free_point(random);
      const double cost = cost_of(*navigator, End::at(start), End::at(goal));
      BOOST_TEST_INFO_SCOPE(start.x << "," << start.y << " to " << goal.x << "," << goal.y << " costs "
                                    << cost << ", not " << scene.cost(start, goal));
      BOOST_REQUIRE(close(cost, scene.cost(start, goal), 1e-3));
    }
  }
}

BOOST_AUTO_TEST_CASE(area_costs_come_near_a_fine_reference_at_any_chunk_size) {
  double sum = 0;
  int count = 0;
  for (unsigned seed = 0; seed < scenes(10); ++seed) {
    Random random(seed);
    PricedRoom room = PricedRoom::scatter(random, seed % 2 == 0, 3 + seed % 4);
    // The reference would slip between obstacles that touch.
    if (seed % 2 != 0)
      std::erase_if(room.areas, [](const PricedRoom::Area& area) { return area.cost == infinity; });
    const Vec3 start = room.free_point(random, seed % 4 == 1);
    std::vector<Vec3> goals(8);
    for (Vec3& goal : goals) goal = room.free_point(random, seed % 4 == 1);
    const std::vector<double> best = room.best(start, goals, 0.5);
    for (const Plugin& plugin : exact_searches()) {
      const Owned<MeshNavigator> navigator =
          room.build(random.chance(0.3) ? 64 : random.between(2, 30), plugin.name);
      if (random.chance(0.5)) navigator->prepare();
      for (std::size_t at = 0; at < goals.size(); ++at) {
        Path path;
        const bool found = has_path(navigator->find({End::at(start), End::at(goals[at])}, path));
        BOOST_TEST_INFO_SCOPE(plugin.name << ", seed " << seed << ", goal " << at << " costs " << path.cost
                                          << " for " << best[at]);
        BOOST_REQUIRE(found == (best[at] < infinity));
        if (!found || best[at] == 0) continue;
        BOOST_REQUIRE(path.cost < best[at] * (path.approximate ? 1.01 : 1) + price_slack);
        BOOST_REQUIRE(std::abs(room.price(path) - path.cost) < 2 * price_slack);
        sum += std::max(path.cost / best[at] - 1, 0.0);
        ++count;
      }
    }
  }
  BOOST_TEST(count > 200);
  BOOST_TEST(sum / count < 0.001);
}

// Any ground that the wave failed to reach would show as a difference.
BOOST_AUTO_TEST_CASE(the_way_back_costs_the_same_in_other_chunks_and_a_finer_tolerance_no_more) {
  for (unsigned seed = 0; seed < scenes(150); ++seed) {
    Random random(seed);
    const PricedRoom room = PricedRoom::scatter(random, seed % 2 == 0, 4 + seed % 20);
    const Owned<MeshNavigator> usual = room.build(seed % 3 == 0 ? 64 : 2.0 + 2 * random.below(8));
    const Owned<MeshNavigator> fine = room.build(random.between(3, 40));
    must(fine->use("search", "auto", {{"tolerance", 1e-4}}));
    for (int query = 0; query < 8; ++query) {
      const Vec3 start = room.free_point(random, query % 2 == 0);
      const Vec3 goal = room.free_point(random, query % 4 < 2);
      Path path;
      const double there =
          has_path(usual->find({End::at(start), End::at(goal)}, path)) ? path.cost : infinity;
      const double back = cost_of(*fine, End::at(goal), End::at(start));
      BOOST_TEST_INFO_SCOPE("seed " << seed << ": " << start.x << "," << start.y << " to " << goal.x << ","
                                    << goal.y << " costs " << there << ", and back " << back);
      BOOST_REQUIRE(there <= back * (path.approximate ? 1.01 : 1) + price_slack &&
                    back <= there * 1.0001 + price_slack);
      BOOST_REQUIRE(there == infinity || usual->mesh().is_clear(path.points));
    }
  }
}

BOOST_AUTO_TEST_CASE(floods_agree_with_single_queries) {
  for (unsigned seed = 0; seed < scenes(40); ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    Random random(seed);
    const PricedRoom room = busy_room(random, seed);
    const Owned<MeshNavigator> navigator = room.build(random.between(4, 40));
    const Owned<FloodFinder> floods = must(FloodFinder::create(*navigator));
    const std::array goals{End::at(room.free_point(random, false)), End::at(room.free_point(random, true)),
                           End::at(room.free_point(random, false))};
    Request request{};
    if (seed % 4 == 0) request.within = random.between(1, 9);
    const auto nearest_by_queries = [&](Vec3 start) {
      double least = infinity;
      Path path;
      for (const End& goal : goals)
        if (has_path(
                navigator->find({.start = End::at(start), .goal = goal, .within = request.within}, path)))
          least = std::min(least, path.cost);
      return least;
    };
    const auto agree = [](double a, double b) {
      return a == b || std::abs(a - b) < 0.01 * std::min(a, b) + price_slack;
    };
    FlowField field;
    BOOST_REQUIRE(floods->find_flow(request, goals, infinity, field) == Status::success);
    for (int query = 0; query < 6; ++query) {
      const Vec3 start = room.free_point(random, false);
      const double expected = nearest_by_queries(start);
      request.start = End::at(start);
      Path path;
      std::size_t chosen = 0;
      const bool found = has_path(floods->find_nearest(request, goals, path, chosen));
      FlowStep step;
      floods->read_flow(field, request.start, step);
      BOOST_TEST_INFO_SCOPE("query " << query << " costs " << expected << "; nearest " << path.cost
                                     << "; field " << step.cost);
      BOOST_REQUIRE(agree(found ? path.cost : infinity, expected) && agree(step.cost, expected));
      if (!found) continue;
      BOOST_REQUIRE(distance(path.points.back(), goals[chosen].point) <
                    request.within.value_or(0) + price_slack);
      Path followed;
      followed.points.push_back(start);
      while (followed.points.size() < 100 &&
             has_path(floods->read_flow(field, End::at(followed.points.back()), step)) &&
             step.cost > price_slack)
        followed.points.push_back(step.point);
      BOOST_REQUIRE(step.cost <= price_slack && room.price(followed) < 1.01 * expected + 3 * price_slack);
    }

    std::span<const Reached> reached;
    constexpr double range = 25;
    request.within.reset();
    BOOST_REQUIRE(floods->find_range(request, range, reached) == Status::success);
    BOOST_REQUIRE(std::ranges::is_sorted(reached, {}, &Reached::cost) && reached.front().cost == 0 &&
                  reached.back().cost <= range);
    const Reached& some = reached[random.below(reached.size())];
    BOOST_REQUIRE(
        agree(cost_of(*navigator, request.start, End::at(floods->position_of(some.node))), some.cost));
    for (int query = 0; query < 10; ++query) {
      const Vec3 point = room.free_point(random, false);
      const auto listed =
          std::ranges::find(reached, navigator->mesh().polygon_at(point)->number, &Reached::node);
      BOOST_REQUIRE((listed != reached.end() ? listed->cost : range) <=
                    1.01 * cost_of(*navigator, request.start, End::at(point)) + price_slack);
    }
  }
}

BOOST_AUTO_TEST_CASE(slices_give_the_same_path_over_areas_and_links) {
  for (const Plugin& plugin : exact_searches())
    for (unsigned seed = 0; seed < scenes(12); ++seed) {
      BOOST_TEST_INFO_SCOPE(plugin.name << ", seed " << seed);
      Random random(seed);
      const PricedRoom room = busy_room(random, seed);
      const Owned<MeshNavigator> navigator = room.build(8, plugin.name);
      while (seed % 2 == 0 && !navigator->prepare(Budget(50))) {
      }
      const Request request{End::at(room.free_point(random, false)), End::at(room.free_point(random, false))};
      const Owned<Finder> finder = navigator->make_finder();
      finder->start(request);
      Path sliced;
      for (Budget slice(3); finder->step(slice, sliced) == Status::in_progress;) slice = Budget(3);
      Path whole;
      navigator->make_finder()->find(request, whole);
      BOOST_TEST((sliced.points == whole.points && sliced.cost == whole.cost && sliced.links == whole.links));
    }
}

BOOST_AUTO_TEST_SUITE_END()
