#include <cstdio>
#include <span>
#include <cstdio>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <string_view>
#include <vector>
#include <algorithm>
#include <cstdint>
import cairn;
import cairn.formats;
namespace example_1 {
// From "docs/embedding.md"



int run() {
  const auto navigator = cairn::WaypointNavigator::create(cairn::builtin_registry());
  cairn::WaypointGraph& graph = (*navigator)->graph();
  const cairn::NodeId a = *graph.add_node({0, 0}), b = *graph.add_node({30, 40});
  cairn::Path path;
  if (graph.add_edge({a, b}) && has_path((*navigator)->find({cairn::End::node(a), cairn::End::node(b)}, path)))
    std::printf("cost %g, %zu points\n", path.cost, path.points.size());
return 0; }
}
namespace example_2 {
// From "docs/formats.md"



int run() {
  const cairn::Registry registry = cairn::with_builtin_formats(cairn::builtin_registry());
  const cairn::WorldOptions options{.kind = cairn::WorldKind::mesh, .tiles = {.walls = {"buildings"}}};
  const auto document = cairn::read_document(registry, "tests/samples/village.tmx", options);
  if (!document) return 1; // document.error().message names the file, the line and the cause.
  const auto world = cairn::LoadedWorld::open(registry, *document, options);
  cairn::Path path;
  if (!world || !world->find({.from = {{0.5, 0.5}}, .to = {{9.5, 0.5}}}, path) || path.points.empty()) return 1;
return 0; }
}
namespace example_3 {
// From "docs/library.md"


int run() {
  auto navigator = cairn::WaypointNavigator::create(cairn::builtin_registry(), {.graph = "flat"});
  if (!navigator) return 1; // navigator.error().message says why.
  cairn::WaypointGraph& graph = (*navigator)->graph();
  const auto a = graph.add_node({0, 0});
  const auto b = graph.add_node({30, 40});
  if (!a || !b || !graph.add_edge({*a, *b})) return 1;

  cairn::Path path;
  const cairn::Status status = (*navigator)->find({cairn::End::near({3, 5}), cairn::End::node(*b)}, path);
  return has_path(status) ? 0 : 1;
return 0; }
}
namespace example_4 {
int run() {
// From "docs/library.md"
const auto navigator = cairn::GridNavigator::create(cairn::builtin_registry(), 500, 500);
const auto finder = (*navigator)->make_finder();
finder->start({cairn::End::at({0, 0}), cairn::End::at({499, 300})});
cairn::Path path;
for (cairn::Status status = cairn::Status::in_progress; status == cairn::Status::in_progress;) {
  cairn::Budget slice(2000); // One round in each frame.
  status = finder->step(slice, path);
}
return 0; }
}
namespace example_5 {
int run() {
// From "docs/meshes.md"
const auto navigator = cairn::MeshNavigator::create(cairn::builtin_registry(), {.radius = 0.5});
cairn::Mesh& mesh = (*navigator)->mesh();
if (!mesh.add_outline(cairn::Shape::box({0, 0}, {100, 60}))) return 1;
if (!mesh.add_obstacle(cairn::Shape::circle({50, 30}, 4))) return 1;
mesh.rebuild();
cairn::Path path;
if (!has_path((*navigator)->find({cairn::End::at({5, 30}), cairn::End::at({95, 30})}, path))) return 1;
return 0; }
}
namespace example_6 {
int run() {
// From "docs/zones.md"
struct Physics final : cairn::Raycaster {
  void cast(std::span<const cairn::ScanRay> /*rays*/, std::span<cairn::ScanHit> /*hits*/) override {
    // Fill in what each ray meets.
  }
} physics;

const auto scan = cairn::ZoneScan::create({.origin = {0, 0, 5}, .width = 100, .length = 100});
while (!*(*scan)->step(physics, cairn::Budget(2000))) {} // One round in each frame.
const auto navigator = cairn::WaypointNavigator::create(cairn::builtin_registry());
if (!(*scan)->add_to((*navigator)->graph())) return 1;
return 0; }
}
namespace example_7 {
// From "own_graph.cpp"
// An engine has Cairn search its rooms where they lie, with the engine's allocator and log.









namespace {

// The engine's own types, which know nothing of Cairn.
struct Door {
  unsigned leads_to;
  double seconds;
};

struct Room {
  double x, y;
  std::vector<Door> doors;
};

/// The adapter: it answers from the rooms, and stores nothing.
class RoomGraph final : public cairn::Graph {
public:
  explicit RoomGraph(const std::vector<Room>& rooms) : rooms_(rooms) {}

  [[nodiscard]] cairn::NodeId id_limit() const override { return static_cast<cairn::NodeId>(rooms_.size()); }
  [[nodiscard]] cairn::Vec3 position(cairn::NodeId room) const override {
    return {rooms_[room].x, rooms_[room].y};
  }

  [[nodiscard]] std::span<const cairn::Arc> arcs_from(cairn::NodeId room,
                                                      cairn::Vector<cairn::Arc>& scratch) const override {
    scratch.clear();
    for (const Door& door : rooms_[room].doors)
      scratch.emplace_back(door.leads_to, /*follows=*/false, door.seconds);
    return scratch;
  }

private:
  const std::vector<Room>& rooms_;
};

class EngineServices final : public cairn::Heap, public cairn::Log {
public:
  void* allocate(std::size_t bytes) override {
    ++blocks_;
    bytes_out_ += bytes;
    return std::malloc(bytes);
  }

  void release(void* block, std::size_t bytes) override {
    bytes_out_ -= bytes;
    std::free(block);
  }

  void write(std::string_view line) override {
    std::fprintf(stderr, "cairn: %.*s\n", static_cast<int>(line.size()), line.data());
  }

  void report() const { std::printf("%zu blocks lent, %zu bytes not returned\n", blocks_, bytes_out_); }

private:
  std::size_t blocks_ = 0;
  std::size_t bytes_out_ = 0;
};

cairn::Result<> play(cairn::Host host) {
  std::vector<Room> rooms{{0, 0, {{1, 10}, {2, 20}}}, {10, 0, {{3, 10}}}, {0, 10, {{3, 20}}}, {10, 10, {}}};
  const RoomGraph graph(rooms);
  const auto created =
      cairn::BorrowedNavigator::create(cairn::builtin_registry(host.memory), graph, {.host = host});
  if (!created) return created.error();
  cairn::BorrowedNavigator& navigator = **created;

  cairn::Path path(host.memory);
  const auto cross = [&](const char* title) {
    const cairn::Status status = navigator.find({cairn::End::node(0), cairn::End::node(3)}, path);
    if (has_path(status))
      std::printf("%s: cost %g\n", title, path.cost);
    else
      std::printf("%s: %s\n", title, describe(status).text);
  };

  cross("door open");
  rooms[1].doors[0].seconds = 100;
  if (cairn::Result<> verdict = navigator.graph().costs_changed(1); !verdict) return verdict;
  cross("door jammed");
  return {};
}

} // namespace

int run() {
  EngineServices services;
  const cairn::Result<> verdict = play({cairn::Memory(services), &services});
  if (!verdict) services.write(verdict.error().message);
  services.report();
  return verdict ? 0 : 1;
return 0; }
}
namespace example_8 {
// From "wavefront.cpp"
// A search plugin with no priority queue. It spreads in waves, and visits a node again when a cheaper way to
// it turns up.





using namespace cairn;

namespace {

/// One thread's search. Its vectors keep their room, so a warm query allocates nothing.
class WavefrontContext final : public SearchContext {
public:
  WavefrontContext(const GraphWorld& world, Memory memory)
      : world_(world), records_(memory), wave_(memory), next_wave_(memory), scratch_(memory) {}

  void start(const Query& query) override {
    // The ends may lie on edges. EdgeEnds gives the nodes next to them, and the cost of getting there.
    ends_ = EdgeEnds(world_.graph(), query.start, query.goal, scratch_);
    trace_ = query.trace;
    records_.assign(world_.graph().id_limit(), Record());
    wave_.clear();
    next_wave_.clear();
    wave_.reserve(records_.size());
    next_wave_.reserve(records_.size());
    best_ = ends_.direct;
    last_ = no_node;
    expanded_ = 0;
    for (const Gate& entry : ends_.entries) reach(entry.node, no_node, entry.cost);
  }

  Status step(Budget& budget) override {
    while (!wave_.empty() || !next_wave_.empty()) {
      if (budget.spent()) return Status::in_progress;
      budget.spend(1);
      if (wave_.empty()) wave_.swap(next_wave_);
      expand(wave_.back());
      wave_.pop_back();
    }
    return best_ < infinity ? Status::success : Status::no_path;
  }

  void write_route(Path& path) override {
    path.cost = best_;
    for (NodeId node = last_; node != no_node; node = records_[node].parent) path.nodes.push_back(node);
    std::reverse(path.nodes.begin(), path.nodes.end());
  }

  [[nodiscard]] std::uint64_t expanded() const override { return expanded_; }

private:
  struct Record {
    double cost = infinity;
    NodeId parent = no_node;
    bool waiting = false;
  };

  void expand(NodeId node) {
    ++expanded_;
    records_[node].waiting = false;
    const double cost = records_[node].cost;
    if (trace_ != nullptr) trace_->closed(node, cost);
    if (const double total = cost + ends_.cost_from(node); total < best_) {
      best_ = total;
      last_ = node;
    }
    for (const Arc& arc : world_.graph().arcs_from(node, scratch_)) reach(arc.target, node, cost + arc.cost);
  }

  void reach(NodeId node, NodeId parent, double cost) {
    if (cost >= best_ || cost >= records_[node].cost) return;
    const bool waiting = records_[node].waiting;
    records_[node] = {cost, parent, true};
    if (!waiting) next_wave_.push_back(node);
    if (trace_ != nullptr)
      waiting ? trace_->improved(node, parent, cost) : trace_->opened(node, parent, cost);
  }

  const GraphWorld& world_;
  EdgeEnds ends_;
  SearchTrace* trace_ = nullptr;
  Vector<Record> records_;
  Vector<NodeId> wave_;
  Vector<NodeId> next_wave_;
  Vector<Arc> scratch_;
  double best_ = infinity;
  NodeId last_ = no_node;
  std::uint64_t expanded_ = 0;
};

/// What all threads share. A search that precomputes would keep its tables here.
class Wavefront final : public Search {
public:
  // The registry has checked that the world is of a kind that the plugin declares.
  Wavefront(const Setup& setup, const Settings& /*settings*/)
      : world_(static_cast<const GraphWorld&>(setup.world)), memory_(setup.memory) {}

  [[nodiscard]] Owned<SearchContext> make_context() const override {
    return make<WavefrontContext>(memory_, world_, memory_);
  }

private:
  const GraphWorld& world_;
  Memory memory_;
};

} // namespace

Result<> register_wavefront(Registry& registry) {
  return registry.add(
      Plugin::of<Search, Wavefront>({.name = "wavefront",
                                     .description = "Spreads in waves, with no priority queue",
                                     .worlds = WorldKind::graph}));
}
int run() {
  Registry registry = builtin_registry();
  if (!register_wavefront(registry)) return 1;
  const auto navigator = WaypointNavigator::create(registry, {.search = "wavefront"});
  WaypointGraph& graph = (*navigator)->graph();
  if (!graph.add_node({0, 0}) || !graph.add_node({3, 4}) || !graph.add_edge({0, 1})) return 1;
  Path path;
  if (!has_path((*navigator)->find({End::node(0), End::node(1)}, path)) || path.cost != 5) return 1;
return 0; }
}
int main() {
  if (example_1::run() != 0) return std::puts("docs/embedding.md failed"), 1;
  if (example_2::run() != 0) return std::puts("docs/formats.md failed"), 1;
  if (example_3::run() != 0) return std::puts("docs/library.md failed"), 1;
  if (example_4::run() != 0) return std::puts("docs/library.md failed"), 1;
  if (example_5::run() != 0) return std::puts("docs/meshes.md failed"), 1;
  if (example_6::run() != 0) return std::puts("docs/zones.md failed"), 1;
  if (example_7::run() != 0) return std::puts("own_graph.cpp failed"), 1;
  if (example_8::run() != 0) return std::puts("wavefront.cpp failed"), 1;
}
