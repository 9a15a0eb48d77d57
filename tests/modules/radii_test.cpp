// Queries with another radius than their mesh's, against meshes that were built with that radius.
#include <array>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <span>
#include <vector>

import cairn;
import cairn.testing;

using namespace cairn;
using namespace cairn::testing;

namespace {

Request with_radius(Vec3 from, Vec3 to, double radius) {
  return {.start = End::at(from), .goal = End::at(to), .radius = radius};
}

/// A square of boxes, which remembers its edits so as to build itself anew.
struct BoxYard {
  BoxYard(double side, const MeshSettings& settings, Memory memory = {})
      : navigator(must(MeshNavigator::create(builtin_registry(), settings, {.host = {memory}}))) {
    extend({{}, {side, side}});
    mesh.rebuild();
  }

  void extend(const Box& box) {
    outlines.push_back(box);
    must(mesh.add_outline(Shape::box(box.low, box.high)));
  }

  ShapeId add(const Box& box) {
    const ShapeId id = must(mesh.add_obstacle(Shape::box(box.low, box.high)));
    boxes[id] = box;
    return id;
  }

  void edit(Random& random) {
    const Vec3 low{random.between(0, 38), random.between(0, 38)};
    const Box box{low, low + Vec3{random.between(0.5, 6), random.between(0.5, 6)}};
    const auto other = std::next(boxes.begin(), random.below(boxes.size() + 1));
    const std::uint32_t kind = random.below(20);
    if (kind == 0) {
      extend({low, low + Vec3{12, 12}});
    } else if (kind == 1) {
      permanent.push_back(box);
      must(mesh.add_permanent_obstacle(Shape::box(box.low, box.high)));
    } else if (kind < 12 || other == boxes.end()) {
      add(box);
    } else if (kind < 17) {
      other->second = box;
      must(mesh.reshape(other->first, Shape::box(box.low, box.high)));
    } else {
      must(mesh.remove(other->first));
      boxes.erase(other);
    }
  }

  [[nodiscard]] Owned<MeshNavigator> built_anew(double radius) const {
    Owned<MeshNavigator> fresh = must(MeshNavigator::create(builtin_registry(), {.radius = radius}));
    for (const Box& box : outlines) must(fresh->mesh().add_outline(Shape::box(box.low, box.high)));
    for (const Box& box : permanent) must(fresh->mesh().add_obstacle(Shape::box(box.low, box.high)));
    for (const auto& [id, box] : boxes) must(fresh->mesh().add_obstacle(Shape::box(box.low, box.high)));
    fresh->mesh().rebuild();
    return fresh;
  }

  double cost(const Request& request) {
    return has_path(navigator->find(request, path)) ? path.cost : infinity;
  }

  Owned<MeshNavigator> navigator;
  Mesh& mesh = navigator->mesh();
  std::vector<Box> outlines;
  std::vector<Box> permanent;
  std::map<ShapeId, Box> boxes;
  Path path;
};

/// 24 by 24 pillars, in 144 chunks.
void plant_pillars(BoxYard& yard) {
  for (int x = 0; x < 24; ++x)
    for (int y = 0; y < 24; ++y) yard.add({{4.0 * x + 1.5, 4.0 * y + 1.5}, {4.0 * x + 2.5, 4.0 * y + 2.5}});
  yard.mesh.rebuild();
}

} // namespace

BOOST_AUTO_TEST_SUITE(radii)

BOOST_AUTO_TEST_CASE(guards_see_through_a_slit_that_they_cannot_pass) {
  BoxYard yard(10, {.radius = 0.5});
  yard.add({{4, 0}, {5, 4.6}});
  yard.add({{4, 5.4}, {5, 10}});
  yard.mesh.rebuild();
  BOOST_TEST(!yard.navigator->line_of_sight({1, 5}, {9, 5}));
  for (const double radius : {0.0, 0.4, 0.41, 0.5}) {
    BOOST_TEST(must(yard.navigator->line_of_sight({1, 5}, {9, 5}, nullptr, radius)) == (radius <= 0.4));
    BOOST_TEST(yard.cost(with_radius({1, 5}, {9, 5}, radius)) == (radius <= 0.4 ? 8 : infinity));
  }
}

BOOST_AUTO_TEST_CASE(under_edits_every_kind_of_query_and_threads_agree_with_a_mesh_built_anew) {
  constexpr std::array radii{0.0, 0.3, 0.5, 1.1, 2.5};
  int paths = 0;
  for (unsigned seed = 0; seed < 8; ++seed) {
    Random random(seed);
    BoxYard yard(40, {.radius = 0.5, .chunk_size = seed % 2 == 0 ? 0.0 : 2.0});
    must(yard.navigator->keep_radii(1 + seed % 4));
    const Owned<Finder> reader = yard.navigator->make_finder();
    RequestQueue queue(*yard.navigator);
    Batch batch(*yard.navigator);
    Threads threads(2);
    for (int round = 0; round < 25; ++round) {
      for (std::uint32_t edits = 1 + random.below(3); edits > 0; --edits) yard.edit(random);
      yard.mesh.rebuild();
      const double radius = radii[random.below(radii.size())];
      const Owned<MeshNavigator> fresh = yard.built_anew(radius);
      const Vec3 from = *fresh->world().random_point(random.below(1000));
      const Vec3 to = *fresh->world().random_point(random.below(1000));
      const double expected = cost_of(*fresh, End::at(from), End::at(to));
      paths += expected < infinity ? 1 : 0;

      const Request request = with_radius(from, to, radius);
      Path& path = yard.path;
      Status status = Status::in_progress;
      if (round % 4 == 0) status = yard.navigator->find(request, path);
      if (round % 4 == 1) status = reader->find(request, path);
      if (round % 4 == 2) {
        must(queue.submit(request));
        for (; status == Status::in_progress; queue.update(Budget(300)))
          if (const auto answer = queue.poll(path)) status = answer->status;
      }
      if (round % 4 == 3) {
        const std::array requests{request, with_radius(from, to, 0.1), with_radius(from, to, 0.2), request};
        status = batch.find_all(requests, threads)[0].status;
        path = batch.answers()[0].path;
      }
      BOOST_TEST_INFO_SCOPE("seed " << seed << ", round " << round);
      BOOST_TEST(close(has_path(status) ? path.cost : infinity, expected, 1e-3));
      BOOST_TEST(
          close(must(yard.navigator->for_radius(radius))->world().area(), fresh->world().area(), 1e-3));
    }
  }
  BOOST_TEST(paths > 100);
}

BOOST_AUTO_TEST_CASE(an_edit_shows_after_its_rebuild_and_costs_the_chunks_that_it_touches) {
  BoxYard yard(96, {.chunk_size = 8});
  plant_pillars(yard);
  const Request across = with_radius({0.75, 4}, {20, 4}, 0.5);
  BOOST_TEST(yard.cost(across) == 19.25);
  const Mesh& copy = must(yard.navigator->for_radius(0.5))->world();
  yard.add({{11.5, 3.5}, {12.5, 4.5}});
  BOOST_TEST((yard.cost(across) == 19.25 && yard.cost(with_radius({0.75, 4}, {20, 4}, 0.25)) == 19.25));
  yard.mesh.rebuild();
  BOOST_TEST(yard.cost(across) > 19.3);
  BOOST_TEST((&must(yard.navigator->for_radius(0.5))->world() == &copy && copy.changed_chunks().size() == 1));
}

BOOST_AUTO_TEST_CASE(areas_links_tags_and_open_ground_are_followed_too) {
  const Owned<MeshNavigator> navigator = must(MeshNavigator::create(builtin_registry(), {.chunk_size = 8}));
  Mesh& mesh = navigator->mesh();
  Request request = with_radius({2, 4}, {30, 4}, 1);
  request.filter.exclude(1);
  const auto cost = [&] {
    mesh.rebuild();
    Path path;
    return has_path(navigator->find(request, path)) ? path.cost : infinity;
  };
  must(mesh.add_region({{}, {7, 7}}));
  BOOST_TEST(cost() == infinity);
  must(mesh.add_region({{}, {31, 7}}));
  BOOST_TEST(cost() == 28);
  must(mesh.add_area(Shape::box({14, 0}, {18, 8}), 1, 1));
  BOOST_TEST(cost() == infinity);
  const ShapeId link = must(mesh.add_link({{10, 4}, {20, 4}, true, 1}));
  BOOST_TEST(close(cost(), 19, 1e-6));
  must(mesh.remove(link));
  BOOST_TEST(cost() == infinity);
}

BOOST_AUTO_TEST_CASE(a_belief_answers_for_another_radius_by_what_it_has_seen) {
  BoxYard yard(32, {.chunk_size = 8});
  yard.add({{14, 0}, {15, 3.6}});
  yard.add({{14, 4.4}, {15, 32}});
  Scene scene(*yard.navigator);
  const Owned<Scanner> eyes = must(builtin_registry().create<Scanner>("radius", {}, {{"range", 9}}));
  for (const bool unseen_closed : {false, true}) {
    const Owned<Belief> belief = must(Belief::create(scene, {.unseen_closed = unseen_closed}));
    const auto passes = [&](double radius) {
      must(belief->update(0));
      return has_path(belief->navigator().find(with_radius({2, 4}, {22, 4}, radius), yard.path));
    };
    must(belief->look(*eyes, {{2, 4}, {1, 0}}));
    BOOST_TEST((passes(0.3) != unseen_closed && passes(0.5) != unseen_closed));
    must(belief->look(*eyes, {{13, 4}, {1, 0}}));
    BOOST_TEST((passes(0.3) && !passes(0.5)));
  }
}

BOOST_AUTO_TEST_CASE(a_budget_bounds_building_the_mesh_and_the_next_query_goes_on_with_it) {
  BoxYard yard(96, {.chunk_size = 8});
  plant_pillars(yard);
  Request request = with_radius({0.75, 4}, {20, 4}, 0.5);
  request.budget = Budget(10'000);
  int tries = 1;
  for (; tries < 100 && yard.navigator->find(request, yard.path) == Status::budget_spent; ++tries) {
  }
  BOOST_TEST((tries > 5 && tries < 100 && yard.path.cost == 19.25));
}

BOOST_AUTO_TEST_CASE(a_query_in_slices_ends_however_fast_the_edits_come) {
  for (const std::uint64_t slice : {std::uint64_t{10}, std::uint64_t{20'000}}) {
    BoxYard yard(96, {.chunk_size = 8});
    plant_pillars(yard);
    const ShapeId cart = yard.add({{60, 60}, {70, 70}});
    RequestQueue queue(*yard.navigator);
    must(queue.submit(with_radius({0.75, 4}, {20, 4}, 0.5)));
    std::optional<RequestQueue::Answer> answer;
    for (int frame = 0; frame < 2000 && !answer; ++frame) {
      must(yard.mesh.move(cart, {60.0 + frame % 7, 60}));
      yard.mesh.rebuild();
      queue.update(Budget(slice));
      answer = queue.poll(yard.path);
    }
    BOOST_TEST_REQUIRE(answer.has_value());
    BOOST_TEST((answer->status == (slice == 10 ? Status::world_changed_too_often : Status::success)));
  }
}

BOOST_AUTO_TEST_CASE(kept_radii_take_no_more_memory_and_further_ones_replace_them) {
  CountingHeap heap;
  BoxYard yard(96, {.chunk_size = 8}, Memory(heap));
  plant_pillars(yard);
  const auto allocations_for = [&](std::span<const double> radii) {
    const std::size_t before = heap.allocations;
    for (const double radius : radii) {
      Request request = with_radius({0.75, 4}, {20, 4}, radius);
      request.cached = false;
      BOOST_TEST(yard.cost(request) == 19.25);
    }
    return heap.allocations - before;
  };
  constexpr std::array six{0.1, 0.2, 0.3, 0.4, 0.5, 0.6};
  must(yard.navigator->keep_radii(6));
  BOOST_TEST(allocations_for(six) > 0);
  BOOST_TEST(allocations_for(six) == 0);
  const std::size_t with_six = heap.in_use;
  must(yard.navigator->keep_radii(1));
  BOOST_TEST(allocations_for(six) > 0);
  BOOST_TEST(heap.in_use < with_six / 2);
}

BOOST_AUTO_TEST_CASE(a_radius_that_cannot_be_is_refused) {
  BoxYard yard(10, {});
  for (const double radius : {-1.0, 1e9, infinity, std::nan("")}) {
    BOOST_TEST(
        (yard.navigator->find(with_radius({1, 1}, {2, 2}, radius), yard.path) == Status::invalid_argument));
    BOOST_TEST(!yard.navigator->line_of_sight({1, 1}, {2, 2}, nullptr, radius));
  }
  BOOST_TEST((!yard.navigator->keep_radii(0) && !yard.navigator->keep_radii(65)));
  const Owned<GridNavigator> grid = must(GridNavigator::create(builtin_registry(), 4, 4));
  BOOST_TEST((grid->find(with_radius({1, 1}, {2, 2}, 0), yard.path) == Status::invalid_argument));
}

BOOST_AUTO_TEST_SUITE_END()
