// Names that the release had, and that are now thin forms of others.
#include <cstdint>
#include <cstdio>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

import cairn;

using namespace cairn;

namespace {

int failures = 0;
#define EXPECT(...)                                                                                          \
  (void)((__VA_ARGS__) || (++failures, std::printf("line %d: %s\n", __LINE__, #__VA_ARGS__)))

int tended = 0;

/// Passes all on to the built-in landmarks.
class Wrapper final : public Search {
public:
  Wrapper(const Setup& setup, const Settings& /*settings*/)
      : inner_(std::move(*setup.registry.create<Search>("landmarks", setup))) {}

  void tend(std::uint64_t query_work, Budget& spare) override {
    ++tended;
    inner_->tend(query_work, spare);
  }
  [[nodiscard]] SearchState state() const override { return inner_->state(); }
  [[nodiscard]] Owned<SearchContext> make_context() const override { return inner_->make_context(); }

private:
  Owned<Search> inner_;
};

void use_graph(Registry registry) {
  EXPECT(registry.add(Plugin::of<Search, Wrapper>({.name = "wrapper", .description = ""})));
  const auto navigator = WaypointNavigator::create(registry, {.search = "wrapper"});
  WaypointGraph& graph = (*navigator)->graph();
  for (const double x : {0, 10, 20}) EXPECT(graph.add_node({x, 0}));
  const auto is_new = [](const Shortcut& shortcut) { return shortcut.is_new_node(); };
  EXPECT(graph.shortcuts().all_since(0, is_new));
  const std::uint64_t bare = graph.version();
  EXPECT(graph.add_edge({0, 1, false, 7}) && !graph.shortcuts().none_since(bare));
  EXPECT(graph.shortcuts().all_since(
      bare, [](const Shortcut& arc) { return arc.from == 0 && arc.to == 1 && arc.cost == 7; }));
  const std::uint64_t joined = graph.version();
  EXPECT(graph.set_edge_cost({0, 1, false, 9}) && !(*navigator)->opened_since(joined));

  const Link link = (*navigator)->nearest(Subject::edges, {5, 1}).link();
  EXPECT(link == Link::between(1, 0) && all_links(graph.graph(), Subject::nodes, {}).size() == 3);
  EXPECT((*navigator)->spatial_index(Subject::edges)->stats().links == 1);

  // Queries alone, with no frame, pay for the landmarks.
  Path path;
  for (int query = 0; query < 40000; ++query)
    EXPECT(has_path((*navigator)->find({.start = End::node(0), .goal = End::node(1), .cached = false}, path)));
  EXPECT(tended == 40000 && (*navigator)->search_state().active == "wrapper");
}

void use_grid(const Registry& registry) {
  const auto navigator = GridNavigator::create(registry, 5, 5);
  Grid& grid = (*navigator)->grid();
  const std::uint64_t open = grid.version();
  EXPECT(grid.set_blocked({2, 2}, true) && grid.shortcuts().none_since(open) && grid.set_blocked({2, 2}, false));
  EXPECT(grid.shortcuts().all_since(open, [](const Shortcut& area) { return area.from == 6 && area.to == 18; }));
}

void use_mesh(const Registry& registry) {
  const auto navigator = MeshNavigator::create(registry, {.chunk_size = 4});
  Mesh& mesh = (*navigator)->mesh();
  EXPECT(mesh.add_outline(Shape::box({0, 0}, {8, 8})) && mesh.rebuild() && !mesh.changes_since(0));
  const std::uint64_t built = mesh.version();
  EXPECT(mesh.add_obstacle(Shape::box({5, 1}, {6, 2})) && mesh.rebuild());
  const std::optional<std::span<const MeshChange>> changes = mesh.changes_since(built);
  EXPECT(changes && changes->size() == 1 && !changes->front().opened && changes->front().box.low.x == 4 * 4096);
  const World& world = (*navigator)->world();
  EXPECT(static_cast<const Mesh&>(world).spot_of({{1, 1}}).point.x == 4096);
}

} // namespace

int main() {
  use_graph(builtin_registry());
  use_grid(builtin_registry());
  use_mesh(builtin_registry());
  return failures;
}
