// The C++ names that the docs use outside their examples.
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <span>
#include <type_traits>

import cairn;
import cairn.formats;
import cairn.loader;

using namespace cairn;

namespace {

int failures = 0;
#define EXPECT(...)                                                                                          \
  (void)((__VA_ARGS__) || (++failures, std::printf("line %d: %s\n", __LINE__, #__VA_ARGS__)))

template <class... Interface>
constexpr bool are_interfaces = (std::is_polymorphic_v<Interface> && ...);
static_assert(
    are_interfaces<GraphStorage, SpatialIndex, Cache, Flood, Scanner, Format, Smoother, Raycaster, Workers>);
static_assert(std::is_same_v<decltype(Query::filter), const Filter*>);
static_assert(std::is_member_function_pointer_v<decltype(&Search::takes_filters)>);

/// For each status that the docs name, the number that every language has.
constexpr bool is(Status status, int number) { return static_cast<int>(status) == number; }
static_assert(is(Status::success_start_moved, 1) && is(Status::partial, 4) && is(Status::no_path, -1) &&
              is(Status::path_too_long, -7) && is(Status::world_changed, -8) &&
              is(Status::world_changed_too_often, -11) && is(Status::start_outside, -13) &&
              is(Status::budget_spent, -16) && is(Status::unsuitable_plugin, -18) &&
              is(Status::time_spent, -20));

/// -1 if there is no path.
double cost_of(Navigator& navigator, const Request& request) {
  Path path;
  return has_path(navigator.find(request, path)) ? path.cost : -1;
}

void use_graph(const Registry& registry) {
  const auto created = WaypointNavigator::create(registry);
  WaypointNavigator& navigator = **created;
  WaypointGraph& graph = navigator.graph();
  for (const double x : {0, 10, 25, 99}) EXPECT(graph.add_node({x, 0}));
  EXPECT(graph.move_node(2, {20, 0}) && graph.remove_node(3) && graph.node_count() == 3);
  EXPECT(graph.add_edge({0, 1}) && graph.add_edge({1, 2}) &&
         graph.add_edge({.from = 0, .to = 2, .two_way = false}));
  EXPECT(graph.remove_edge(0, 2) && graph.arc_count() == 4 && navigator.label_components() == 1);
  EXPECT(graph.set_edge_cost({.from = 0, .to = 1, .cost = 30}) &&
         graph.set_edge_tags({.from = 1, .to = 2, .tags = 1}));

  Request request{.start = End::on_edge(0, 1, 0.5), .goal = End::near_node({19, 1}, 5), .cost_only = true};
  EXPECT(cost_of(navigator, request) == 25);
  EXPECT(request.filter.weigh(1, 2) && cost_of(navigator, request) == 35);
  request.filter.exclude(1);
  EXPECT(cost_of(navigator, request) == -1);
  GraphNavigator& any_graph = navigator;
  EXPECT(any_graph.nearest(Subject::edges, {4, 3}).found());

  const auto smoother = navigator.make_smoother("catmull-rom", {{"samples", 2}});
  const Request across{.start = End::node(0),
                       .goal = End::node(2),
                       .smoother = smoother->get(),
                       .approach = false,
                       .max_path_length = 3,
                       .budget = Budget(99),
                       .time_limit = 60,
                       .cached = false,
                       .restart = true,
                       .trace = nullptr};
  Path path;
  EXPECT(navigator.find(across, path) == Status::success && path.points.size() == 5 && !path.approximate);

  Finder finder(navigator);
  EXPECT(finder.find(across, path) == Status::success && path.cost == 40);
  RequestQueue queue(navigator);
  EXPECT(queue.submit(across));
  queue.update(Budget());
  EXPECT(queue.poll(path) && path.cost == 40 && path.nodes.size() == 3);
  Threads threads(2);
  Batch batch(navigator);
  EXPECT(batch.find_all({&across, 1}, threads)[0].path.cost == 40);

  const auto surveyor = Surveyor::create(navigator);
  const std::array goals{End::node(2), End::node(1)};
  const Request from_first{End::node(0), End::node(0)};
  std::size_t chosen = 0;
  std::span<const Reached> reached;
  FlowField field;
  FlowStep step;
  EXPECT(has_path((*surveyor)->find_nearest(from_first, goals, path, chosen)) && chosen == 1);
  EXPECT(has_path((*surveyor)->find_range(from_first, 35, reached)) && reached.size() == 2);
  EXPECT(has_path((*surveyor)->find_flow(from_first, goals, 99, field)));
  EXPECT(has_path((*surveyor)->read_flow(field, End::node(0), step)) && step.node == 1 && step.cost == 30);

  Budget frame(100);
  Vector<std::uint8_t> bytes;
  EXPECT(navigator.use("search", "landmarks") && navigator.prepare(Budget(), threads));
  navigator.update(frame);
  navigator.bake(bytes);
  EXPECT(cost_of(**BakedWorld::open(bytes)->load(registry), {End::node(0), End::node(2)}) == 40);
}

void use_grid(const Registry& registry) {
  const auto navigator = GridNavigator::create(registry, 4, 3);
  Grid& grid = (*navigator)->grid();
  const std::array<std::uint8_t, 2> wall{1, 1};
  EXPECT(grid.set_blocked({2, 0, 1, 1}, true) && grid.set_cells({2, 1, 1, 2}, wall));
  EXPECT(grid.set_cost({1, 0, 1, 1}, 3) && grid.set_tags({0, 2, 1, 1}, 4) && grid.tags_of(8) == 4);
  EXPECT(grid.set_rules({.diagonal = Diagonal::always, .diagonal_cost = 1.5}));
  EXPECT(grid.width() == 4 && grid.height() == 3 && grid.free_count() == 9 && !grid.is_free({2, 1}));
  EXPECT(cost_of(**navigator, {.start = End::at({0, 0}), .goal = End::at({3, 1}), .partial = true}) == 1.5);
  EXPECT(
      cost_of(**navigator,
              {.start = End::at({2, 0}), .goal = End::at({1, 0}), .any_angle = true, .from_blocked = true}) ==
      3);
  EXPECT(!(*navigator)->line_of_sight({0, 0}, {3, 0}));
}

void use_mesh(const Registry& registry) {
  const auto navigator =
      MeshNavigator::create(registry, {.chunk_size = 4, .y_scale = 1, .resolution = 1.0 / 1024});
  Mesh& mesh = (*navigator)->mesh();
  EXPECT(mesh.add_region({{0, 0}, {7, 3}}) && mesh.add_chunk({2, 0}) && mesh.rebuild());
  EXPECT(mesh.chunk_count() == 3 && mesh.changed_chunks().size() == 3 && mesh.polygon_count() > 0);
  const auto crate = mesh.add_obstacle(Shape::circle({2, 2}, 1));
  EXPECT(mesh.reshape(*crate, Shape::box({1, 1}, {3, 3})) && mesh.move(*crate, {6, 2}));
  EXPECT(mesh.add_permanent_obstacle(Shape::box({9, 1}, {10, 2})) && mesh.rebuild() && mesh.area() == 43);
  EXPECT(!mesh.is_walkable({6, 2}) && mesh.raycast({1, 2}, {8, 2})->point.x == 5);
  EXPECT(mesh.nearest_point({-1, 2})->x == 0 && mesh.is_reachable({0, 0}, *mesh.random_point(1)));
  const MeshPolygon polygon = *mesh.polygon_at({1, 1});
  EXPECT(polygon.number < mesh.polygon_count() && polygon.cost == 1);

  Scene scene(**navigator);
  const auto belief = Belief::create(scene);
  EXPECT((*belief)->learn(*crate) && (*belief)->knows(*crate));
  Crowd crowd(**navigator);
  const auto agent = crowd.add({0, 0}, {.speed = 2});
  EXPECT(crowd.set_goal(*agent, Goal::at({4, 0})) && crowd.update(1) && crowd.info(*agent)->position.x == 2);

  MeshHolder holder(mesh);
  EXPECT(mesh.remove(*crate) && mesh.add_link({{0, 0}, {12, 0}, true, 1}));
  EXPECT(mesh.add_area(Shape::box({4, 3}, {5, 4}), 2) && holder.update(1));
  EXPECT(cost_of(**navigator, {End::at({0, 0}), End::at({12, 0})}) == 1);

  const auto copy = (*navigator)->copy(0);
  Mesh& other = (*copy)->mesh();
  const std::array<Vec3, 3> corners{{{0, 0}, {1, 0}, {0, 1}}};
  const std::array<std::uint32_t, 3> order{0, 1, 2};
  const std::array<std::uint32_t, 1> sizes{3};
  const std::array<std::uint8_t, 1> free_cell{0};
  EXPECT(other.assign(mesh) && other.area() == 47);
  EXPECT(other.import_polygons({corners, order, sizes}) && other.rebuild() && other.area() == 0.5);
  EXPECT(other.add_triangles(corners) && other.add_cells(1, free_cell) && other.rebuild() &&
         other.area() == 1);
}

void use_zone(const Registry& registry) {
  const std::array<Vec3, 6> ground{{{0, 0}, {4, 0}, {4, 4}, {0, 0}, {4, 4}, {0, 4}}};
  const auto level = make_level_raycaster(ground);
  const auto scan = ZoneScan::create(settings_for_level(ground));
  while (!(*scan)->finished()) {
    Vector<ScanHit> hits((*scan)->rays().size());
    (*level)->cast((*scan)->rays(), hits);
    if (!(*scan)->answer(hits)) break;
  }
  const auto navigator = WaypointNavigator::create(registry);
  ZoneSurface surface;
  Path path;
  Vector<Vec3> scratch;
  EXPECT((*scan)->add_to((*navigator)->graph()) && surface.survey((*navigator)->graph()));
  EXPECT(has_path((*navigator)->find(surface.request({0.5, 0.5}, {3.5, 0.5}), path)) && path.cost == 6);
  EXPECT(has_path(surface.write_waypoints(path, {}, scratch)) && path.points.size() == 7);
}

void use_files(Registry registry) {
  const TileOptions tiles{.walls = {"walls"}, .walkable = {}, .costs = {"tile=7:3"}, .waypoints = {}};
  const auto document = read_document(registry, "tests/samples/cave.tilemap", {.tiles = tiles});
  EXPECT(LoadedWorld::open(registry, *document, {.tiles = tiles})->frame().origin.x == -3);
  const PluginInfo& first = registry.plugins()[0];
  EXPECT(!first.name.empty() && !load_plugin(registry, "absent.so"));
}

} // namespace

int main() {
  const Registry registry = with_builtin_formats(builtin_registry());
  use_graph(registry);
  use_grid(registry);
  use_mesh(registry);
  use_zone(registry);
  use_files(registry);
  return failures;
}
