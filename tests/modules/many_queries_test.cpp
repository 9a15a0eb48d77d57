// The request queue, batches, limits, and costs without paths.
#include <boost/test/unit_test.hpp>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

import cairn;
import cairn.testing;

using namespace cairn;
using namespace cairn::testing;

namespace {

/// Dijkstra's algorithm expands most of it on the way across.
Owned<GridNavigator> open_field() {
  return must(GridNavigator::create(builtin_registry(), 60, 60, {"dijkstra", "none"}));
}
Request trip_to(double x) { return {End::at({}), End::at({x, x})}; }

std::vector<Ticket> drain(RequestQueue& queue) {
  std::vector<Ticket> tickets;
  Path path;
  while (const auto answer = queue.poll(path)) tickets.push_back(answer->ticket);
  return tickets;
}

/// One of each kind, with a wall to go round.
std::vector<Owned<Navigator>> walled_worlds() {
  auto grid = must(GridNavigator::create(builtin_registry(), 30, 30));
  must(grid->grid().set_blocked({10, 0, 1, 25}, true));
  auto mesh = must(MeshNavigator::create(builtin_registry()));
  must(mesh->mesh().add_outline(Shape::box({}, {30, 30})));
  must(mesh->mesh().add_obstacle(Shape::box({10, 0}, {11, 25})));
  mesh->mesh().rebuild();
  std::vector<Owned<Navigator>> worlds;
  worlds.push_back(std::move(grid));
  worlds.push_back(std::move(mesh));
  worlds.push_back(std::move(GraphPair(1, {.search = "hierarchy"}, 200).navigator));
  worlds.back()->prepare();
  return worlds;
}

std::vector<Request> random_requests(std::size_t count) {
  Random random(count);
  const auto end = [&] { return End::near({random.between(-5, 25), random.between(-5, 25)}); };
  std::vector<Request> requests;
  while (requests.size() < count) requests.push_back({end(), end()});
  return requests;
}

} // namespace

BOOST_AUTO_TEST_SUITE(many_queries)

BOOST_AUTO_TEST_CASE(a_queue_answers_each_request_once_as_a_plain_query_would) {
  for (const Owned<Navigator>& world : walled_worlds()) {
    RequestQueue queue(*world);
    Random random(3);
    std::map<Ticket, double> expected;
    Path path;
    const auto step = [&] {
      queue.update(Budget(1 + random.below(20)));
      while (const auto answer = queue.poll(path))
        BOOST_TEST_REQUIRE(close(has_path(answer->status) ? path.cost : infinity,
                                 expected.extract(answer->ticket).mapped()));
    };
    for (Request request : random_requests(300)) {
      request.cached = false;
      expected[must(queue.submit(request, static_cast<int>(random.below(4))))] =
          cost_of(*world, request.start, request.goal);
      if (random.chance(0.2)) BOOST_TEST(queue.cancel(expected.extract(expected.begin()).key()));
      if (random.chance(0.5)) step();
      BOOST_TEST_REQUIRE(queue.size() == expected.size());
    }
    for (int frame = 0; frame < 10'000 && queue.size() > 0; ++frame) step();
    BOOST_TEST(expected.empty());
  }
}

BOOST_AUTO_TEST_CASE(urgent_requests_go_first_and_do_not_undo_a_long_search) {
  const auto world = open_field();
  RequestQueue queue(*world);
  const Ticket first = must(queue.submit(trip_to(2)));
  const Ticket second = must(queue.submit(trip_to(1)));
  const Ticket urgent = must(queue.submit(trip_to(3), 5));
  queue.update({});
  BOOST_TEST(drain(queue) == (std::vector{urgent, first, second}));
  BOOST_TEST((!queue.cancel(first) && !queue.cancel(0)));

  const Ticket slow = must(queue.submit(trip_to(59)));
  int frames = 0;
  for (std::vector<Ticket> answered; frames < 100 && (answered.empty() || answered.back() != slow);
       ++frames) {
    const Ticket quick = must(queue.submit(trip_to(1), 1));
    queue.update(Budget(400));
    answered = drain(queue);
    BOOST_TEST_REQUIRE(answered.at(0) == quick);
  }
  BOOST_TEST((frames >= 10 && frames <= 12)); // 3,600 cells, and the memory for them.
}

BOOST_AUTO_TEST_CASE(a_changing_world_gives_its_own_statuses) {
  const auto world = open_field();
  RequestQueue queue(*world);
  Path path;
  bool closed = false;
  // The start is moved off its wall to the one side or the other, so that each edit bears on the answer.
  must(world->grid().set_blocked({0, 0}, true));
  const auto outcome = [&](Request request, int edits) {
    request.start = End::near({});
    must(queue.submit(request));
    for (; edits > 0; --edits) {
      queue.update(Budget(10));
      must(world->grid().set_blocked({1, 0}, closed = !closed));
    }
    queue.update({});
    return queue.poll(path)->status;
  };
  Request fragile = trip_to(59);
  fragile.restart = false;
  BOOST_TEST((has_path(outcome(fragile, 0)) && outcome(fragile, 1) == Status::world_changed));
  BOOST_TEST(
      (has_path(outcome(trip_to(59), 3)) && outcome(trip_to(59), 4) == Status::world_changed_too_often));

  must(world->grid().set_blocked({0, 0, 2, 1}, false));
  for (const double x : {1, 2}) must(queue.submit(trip_to(x)));
  queue.update({});
  BOOST_TEST(!queue.poll(path)->stale);
  must(world->grid().set_blocked({1, 1}, true));
  BOOST_TEST(queue.poll(path)->stale);
}

BOOST_AUTO_TEST_CASE(each_limit_has_its_own_status) {
  const auto world = open_field();
  const auto status_under = [&](std::uint64_t work, double seconds) {
    Request request = trip_to(59);
    request.budget = Budget(work);
    request.time_limit = seconds;
    Path path;
    return world->find(request, path);
  };
  BOOST_TEST((status_under(3600, 1e6) == Status::success && status_under(3599, 1e6) == Status::budget_spent));
  BOOST_TEST(
      (status_under(3600, 0) == Status::time_spent && status_under(3600, -1) == Status::invalid_argument));
}

BOOST_AUTO_TEST_CASE(a_cost_alone_is_the_cost_of_the_path) {
  for (const Owned<Navigator>& world : walled_worlds()) {
    int found = 0;
    for (Request request : random_requests(50)) {
      Path cold, warm, whole;
      request.cost_only = true;
      const Status status = world->find(request, cold);
      world->find(request, warm);
      request.cost_only = false;
      BOOST_TEST_REQUIRE(
          (world->find(request, whole) == status && cold.points.empty() && cold.nodes.empty()));
      BOOST_TEST_REQUIRE((close(cold.cost, whole.cost) && warm.cost == cold.cost && warm.expanded == 0));
      BOOST_TEST_REQUIRE(whole.points.empty() == !has_path(status));
      found += has_path(status);
    }
    BOOST_TEST(found > 25);
  }
}

BOOST_AUTO_TEST_CASE(a_batch_gives_the_same_bits_on_any_number_of_threads) {
  const std::vector<Request> requests = random_requests(200);
  for (const Owned<Navigator>& world : walled_worlds()) {
    Batch batch(*world);
    Threads pool(3);
    for (int round = 0; round < 2; ++round) {
      const std::span<const Batch::Answer> answers = batch.find_all(requests, pool);
      BOOST_TEST_REQUIRE(answers.size() == requests.size());
      for (std::size_t at = 0; at < requests.size(); ++at) {
        Request request = requests[at];
        request.cached = false;
        Path path;
        BOOST_TEST_REQUIRE((world->find(request, path) == answers[at].status &&
                            path.cost == answers[at].path.cost && path.points == answers[at].path.points));
      }
    }
    BOOST_TEST(batch.find_all({}, pool).empty());
  }
}

BOOST_AUTO_TEST_SUITE_END()
