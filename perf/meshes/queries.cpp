// Mesh queries beside Detour.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <random>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "recast_peer.hpp"

import cairn;
import cairn.formats;
import cairn.perf;

using namespace cairn;
using perf::must;

namespace {

/// Along the shortest diagonals, into polygons that Detour can hold.
void split_for_detour(const peer::Polygon& polygon, std::vector<peer::Polygon>& parts) {
  if (polygon.size() <= peer::max_corners) return parts.push_back(polygon);
  const auto at = [&](std::size_t i) {
    return Vec2{polygon[i % polygon.size()][0], polygon[i % polygon.size()][1]};
  };
  std::pair<std::size_t, std::size_t> best;
  double least = infinity;
  for (std::size_t first = 0; first < polygon.size(); ++first)
    for (std::size_t last = first + 2; last < first + peer::max_corners; ++last) {
      const double cost =
          distance(at(first), at(last)) + 1e6 * static_cast<double>(first + peer::max_corners - last);
      if (side(at(first), at(last), at(first + 1)) >= 0 || side(at(first), at(last), at(last + 1)) <= 0 ||
          cost >= least)
        continue;
      least = cost;
      best = {first, last};
    }
  for (const auto& [first, last] : {best, std::pair(best.second, best.first + polygon.size())}) {
    peer::Polygon part;
    for (std::size_t i = first; i <= last; ++i) part.push_back(polygon[i % polygon.size()]);
    split_for_detour(part, parts);
  }
}

/// A mesh's polygons as Detour can hold them.
struct Polygons {
  explicit Polygons(const Mesh& mesh) {
    for (std::uint32_t slot = 0; slot < mesh.surface().slot_count(); ++slot) {
      peer::Polygon polygon;
      for (const Chunk::Edge& edge : mesh.surface().chunk(slot).edges()) {
        const Vec3 point = mesh.lattice().to_world(edge.from);
        polygon.push_back({point.x, point.y});
        if (!edge.last) continue;
        split_for_detour(std::exchange(polygon, {}), rings);
        costs.resize(rings.size(), mesh.surface().polygon({slot, edge.polygon}).cost);
      }
    }
  }

  std::vector<peer::Polygon> rings;
  std::vector<double> costs;
};

double find_by(peer::Detour& detour, const Request& request) {
  return detour.find({request.start.point.x, request.start.point.y},
                     {request.goal.point.x, request.goal.point.y});
}

void require_equal(double cost, double shortest, std::string_view search) {
  if (cost != shortest && !(std::abs(cost - shortest) < 1e-6))
    throw std::runtime_error("the shortest path is " + number_text(shortest) + ", but " + number_text(cost) +
                             " by " + std::string(search));
}

class MeshBench {
public:
  MeshBench(const Registry& registry, const std::filesystem::path& world,
            const std::filesystem::path& queries, unsigned seed)
      : registry_(registry), random_(seed),
        polygons_(
            must(build_mesh(registry, must(read_document(registry, world)), {.mesh = {.chunk_size = 4096}}))
                ->mesh()) {
    const Owned<MeshNavigator> plain = new_mesh("polyanya");
    const Document scenario = must(read_document(registry, queries));
    const std::vector<ScenarioRow>& rows = std::get<Scenario>(scenario).rows;
    for (std::size_t i = 0; i < rows.size(); i += 4) {
      const Request request{End::at(rows[i].start.point + Vec3{0.5, 0.5}),
                            End::at(rows[i].goal.point + Vec3{0.5, 0.5})};
      if (const double cost = cost_by(*plain, request); cost > 0 && cost < infinity)
        requests_.push_back(request);
    }
    std::shuffle(requests_.begin(), requests_.end(), random_);
    std::printf("%s: %zu polygons, %zu queries\n", world.filename().c_str(), polygons_.rings.size(),
                requests_.size());
  }

  void compare_still() {
    peer::Detour detour(polygons_.rings);
    const std::array<Owned<MeshNavigator>, 5> meshes{new_mesh("auto"), new_mesh("polyanya"),
                                                     new_mesh("polyanya"), new_mesh("refraction"),
                                                     new_mesh("funnel")};
    const std::array names{"auto, prepared", "polyanya, prepared", "polyanya", "refraction", "funnel"};
    const std::array preparation{perf::seconds_for([&] { meshes[0]->prepare(); }),
                                 perf::seconds_for([&] { meshes[1]->prepare(); })};
    std::vector<Owned<Finder>> finders;
    std::vector<std::function<void()>> runs{run(detour)};
    for (const Owned<MeshNavigator>& mesh : meshes)
      runs.push_back(run(*finders.emplace_back(mesh->make_finder())));
    std::array<double, 2> excess{};
    for (const Request& request : requests_) {
      const double shortest = cost_by(*finders[2], request);
      for (const std::size_t exact : {0U, 1U, 3U})
        require_equal(cost_by(*finders[exact], request), shortest, names[exact]);
      excess = {std::max(excess[0], find_by(detour, request) / shortest - 1),
                std::max(excess[1], cost_by(*finders[4], request) / shortest - 1)};
    }
    const std::size_t allocations = heap_.allocations();
    const std::vector<double> times = perf::best_seconds(runs);
    report("Detour", times[0], times[0]);
    for (std::size_t at = 0; at < names.size(); ++at) report(names[at], times[at + 1], times[0]);
    for (std::size_t at = 0; at < preparation.size(); ++at)
      std::printf("  %s in %.0f ms, or %.0f of Detour's queries; %.2f MB\n", names[at], 1e3 * preparation[at],
                  preparation[at] / times[0] * count(),
                  static_cast<double>(meshes[at]->search_state().table_bytes) / 1e6);
    std::printf("  at worst too long by: Detour %.1f%%, funnel %.1f%%; %zu allocations once warm\n",
                100 * excess[0], 100 * excess[1], heap_.allocations() - allocations);
  }

  /// Each round makes the same edits. The first checks the answers, and gives Detour the polygons of each
  /// edit.
  void compare_under_edits() {
    const Owned<MeshNavigator> navigator = new_mesh("auto");
    Mesh& mesh = navigator->mesh();
    std::vector<Vec3> places(20 + requests_.size() / 10 + 1);
    for (Vec3& place : places) place = whole_point(mesh);
    std::vector<ShapeId> boxes(20);
    for (ShapeId& box : boxes) box = must(mesh.add_obstacle(Shape::box({0, 0}, {4, 4})));
    std::vector<std::unique_ptr<peer::Detour>> detours;
    std::array best{infinity, infinity};
    double slowest = 0;
    double rebuilding = 0;
    for (int round = 0; round < 6; ++round) {
      for (std::size_t at = 0; at < boxes.size(); ++at) must(mesh.move(boxes[at], places[at]));
      mesh.rebuild();
      if (round == 0) navigator->prepare();
      double seconds = slowest = rebuilding = 0;
      for (std::size_t edit = 0; 10 * edit < requests_.size(); ++edit) {
        must(mesh.move(boxes[edit % boxes.size()], places[boxes.size() + edit]));
        rebuilding += perf::seconds_for([&] { mesh.rebuild(); });
        const double batch = perf::seconds_for([&] {
          for (const Request& request : ten_after(edit)) navigator->find(request, path_);
        });
        seconds += batch;
        slowest = std::max(slowest, batch);
        if (round > 0) continue;
        check_answers(*navigator, ten_after(edit));
        detours.push_back(std::make_unique<peer::Detour>(Polygons(mesh).rings));
      }
      best = {std::min(best[0], time_warm(detours)), std::min(best[1], seconds)};
    }
    report("Detour, under edits", best[0], best[0]);
    report("auto, under edits", best[1], best[0]);
    std::printf("  the slowest ten take %.0f us, and a rebuild %.0f\n", 1e6 * slowest,
                1e7 * rebuilding / count());
  }

  void compare_on_terrain() {
    const Owned<MeshNavigator> navigator = new_mesh("auto");
    Mesh& mesh = navigator->mesh();
    const Vec3 size = mesh.bounds().high;
    for (int swamps = static_cast<int>(size.x * size.y / 15'000); swamps > 0; --swamps) {
      const Vec3 low{below(size.x - 40), below(size.y - 40)};
      must(mesh.add_area(Shape::box(low, low + Vec3{40, 40}), 3));
    }
    for (int x = 128; x + 3 <= size.x; x += 128)
      must(mesh.add_area(Shape::box({1.0 * x, 0}, {x + 3.0, size.y}), 0.5));
    for (int y = 128; y + 3 <= size.y; y += 128)
      must(mesh.add_area(Shape::box({0, 1.0 * y}, {size.x, y + 3.0}), 0.5));
    mesh.rebuild();
    const Polygons polygons(mesh);
    peer::Detour detour(polygons.rings, polygons.costs);
    const auto copy_with = [&](std::string_view search, double tolerance) {
      Owned<MeshNavigator> copy = must(navigator->copy(0));
      must(search == "funnel" ? copy->use("search", search)
                              : copy->use("search", search, {{"tolerance", tolerance}}));
      copy->prepare();
      return copy;
    };
    const std::array meshes{copy_with("polyanya", 1e-4), copy_with("auto", 0.01), copy_with("polyanya", 0.1),
                            copy_with("funnel", 0)};
    const std::array names{"tolerance 0.0001", "auto, terrain", "tolerance 0.1", "funnel"};
    const std::vector<double> times =
        perf::best_seconds({run(detour), run(*meshes[0]), run(*meshes[1]), run(*meshes[2]), run(*meshes[3])});
    report("Detour, terrain", times[0], times[0]);
    std::vector<double> finest;
    finest.reserve(requests_.size());
    for (const Request& request : requests_) finest.push_back(cost_by(*meshes[0], request));
    for (std::size_t at = 0; at < meshes.size(); ++at) {
      report(names[at], times[at + 1], times[0]);
      if (at == 0) continue;
      double worst = 0;
      double sum = 0;
      for (std::size_t query = 0; query < requests_.size(); ++query) {
        const double excess = cost_by(*meshes[at], requests_[query]) / finest[query] - 1;
        worst = std::max(worst, std::abs(excess));
        sum += excess;
      }
      std::printf("    dearer than with %s by %.4f%%, and at worst %.3f%%\n", names[0], 100 * sum / count(),
                  100 * worst);
    }
  }

  /// Every mesh has a far-off area of cost 1, so that all are cut into the same chunks.
  void compare_extras() {
    const std::array names{"plain", "20 doors", "20 teleports", "a far-off swamp", "a far-off road"};
    std::vector<Owned<MeshNavigator>> meshes;
    for (std::size_t scene = 0; scene < names.size(); ++scene) {
      Mesh& mesh = meshes.emplace_back(new_mesh("auto"))->mesh();
      const Vec3 corner = *mesh.nearest_point({0, 0});
      for (int links = scene == 1 || scene == 2 ? 20 : 0; links > 0; --links) {
        const Vec3 from = whole_point(mesh);
        const Vec3 beside = *mesh.nearest_point(from + Vec3{below(21) - 10, below(21) - 10});
        must(mesh.add_link(scene == 1 ? MeshLink{from, beside}
                                      : MeshLink{from, whole_point(mesh), true, 1.0}));
      }
      must(mesh.add_area(Shape::box(corner - Vec3{5, 5}, corner + Vec3{5, 5}), scene == 3   ? 3
                                                                               : scene == 4 ? 0.5
                                                                                            : 1));
      mesh.rebuild();
    }
    std::vector<Owned<Finder>> finders;
    std::vector<std::function<void()>> runs;
    runs.reserve(meshes.size());
    for (const Owned<MeshNavigator>& mesh : meshes)
      runs.push_back(run(*finders.emplace_back(mesh->make_finder())));
    const std::vector<double> unprepared = perf::best_seconds(runs);
    for (std::size_t scene = 0; scene < names.size(); ++scene) {
      std::vector<double> costs;
      costs.reserve(requests_.size());
      for (const Request& request : requests_) costs.push_back(cost_by(*finders[scene], request));
      meshes[scene]->prepare();
      for (std::size_t at = 0; at < costs.size() && scene < 3; ++at)
        require_equal(cost_by(*finders[scene], requests_[at]), costs[at], names[scene]);
    }
    const std::vector<double> prepared = perf::best_seconds(runs);
    for (std::size_t scene = 0; scene < names.size(); ++scene)
      std::printf("  %-22s %7.1f us, or %.2f times the plain query; prepared %7.1f us, or %.2f times\n",
                  names[scene], 1e6 * unprepared[scene] / count(), unprepared[scene] / unprepared[0],
                  1e6 * prepared[scene] / count(), prepared[scene] / prepared[0]);
  }

private:
  [[nodiscard]] double count() const { return static_cast<double>(requests_.size()); }
  double below(double limit) { return static_cast<double>(random_() % static_cast<unsigned>(limit)); }

  Vec3 whole_point(const Mesh& mesh) {
    while (true) {
      const Vec3 point = *mesh.random_point(random_(), requests_.front().start.point);
      if (const Vec3 whole{std::floor(point.x), std::floor(point.y)}; mesh.is_walkable(whole)) return whole;
    }
  }

  Owned<MeshNavigator> new_mesh(std::string_view search) {
    MeshData data;
    for (const peer::Polygon& polygon : polygons_.rings) {
      data.sizes.push_back(static_cast<std::uint32_t>(polygon.size()));
      for (const peer::Point point : polygon) {
        data.corners.push_back(static_cast<std::uint32_t>(data.vertices.size()));
        data.vertices.push_back({point[0], point[1]});
      }
    }
    Owned<MeshNavigator> navigator =
        must(build_mesh(registry_, data, {.plugins = {.search = search, .host = {Memory(heap_)}}}));
    must(navigator->use("cache", "none"));
    return navigator;
  }

  /// A finder prepares nothing unasked, as a navigator would.
  template <class Searcher>
  double cost_by(Searcher& searcher, const Request& request) {
    return has_path(searcher.find(request, path_)) ? path_.cost : infinity;
  }

  template <class Searcher>
  std::function<void()> run(Searcher& searcher) {
    return [&] {
      for (const Request& request : requests_) searcher.find(request, path_);
    };
  }
  std::function<void()> run(peer::Detour& detour) {
    return [&] {
      for (const Request& request : requests_) find_by(detour, request);
    };
  }

  [[nodiscard]] std::span<const Request> ten_after(std::size_t edit) const {
    return std::span(requests_).subspan(10 * edit, std::min<std::size_t>(10, requests_.size() - 10 * edit));
  }

  void check_answers(MeshNavigator& navigator, std::span<const Request> requests) {
    const Owned<MeshNavigator> plain = must(navigator.copy(0));
    must(plain->use("search", "polyanya"));
    const Owned<Finder> finder = plain->make_finder();
    for (const Request& request : requests)
      require_equal(cost_by(navigator, request), cost_by(*finder, request), "auto");
  }

  /// In a game Detour would keep one mesh in the processor's cache, so each first answers other queries.
  double time_warm(const std::vector<std::unique_ptr<peer::Detour>>& detours) {
    double seconds = 0;
    for (std::size_t edit = 0; edit < detours.size(); ++edit) {
      const auto answer = [&](std::size_t batch) {
        for (const Request& request : ten_after(batch)) find_by(*detours[edit], request);
      };
      answer(edit > 0 ? edit - 1 : 1);
      seconds += perf::seconds_for([&] { answer(edit); });
    }
    return seconds;
  }

  void report(const char* name, double seconds, double detours) const {
    std::printf("  %-22s %7.1f us  %5.2f x\n", name, 1e6 * seconds / count(), detours / seconds);
  }

  const Registry& registry_;
  std::mt19937 random_;
  MeasuringHeap heap_;
  Polygons polygons_;
  std::vector<Request> requests_;
  Path path_{Memory(heap_)};
};

} // namespace

/// Its arguments, all optional: a seed; a scene, of still, edits, terrain and extras; and a map's initial.
int main(int count, char** arguments) {
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  const Registry registry = with_builtin_formats(builtin_registry());
  const auto wants = [&](int argument, std::string_view name) {
    return count <= argument || name.starts_with(arguments[argument]);
  };
  for (const auto& [world, queries] : {std::pair("grids/brc202d.map", "brc202d.map.scen"),
                                       std::pair("meshes/aurora-merged.mesh", "aurora.scen")}) {
    const auto file = wants(3, queries) ? perf::public_file(world) : std::nullopt;
    if (!file) continue;
    MeshBench bench(registry, *file, file->parent_path() / queries,
                    count > 1 ? static_cast<unsigned>(std::stoul(arguments[1])) : 1);
    if (wants(2, "still")) bench.compare_still();
    if (wants(2, "edits")) bench.compare_under_edits();
    if (wants(2, "terrain")) bench.compare_on_terrain();
    if (wants(2, "extras")) bench.compare_extras();
  }
}
