// Budgets against a count of the basic blocks that a call runs, which only the sanitizer build makes.
#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

import cairn;
import cairn.testing;
import cairn.testing.meshes;

using namespace cairn;
using namespace cairn::testing;

namespace {

thread_local std::uint64_t steps = 0;

#ifdef CAIRN_COUNT_STEPS
constexpr bool counts_steps = true;
#else
constexpr bool counts_steps = false;
#endif

const auto if_counted =
    boost::unit_test::precondition([](boost::unit_test::test_unit_id /*test*/) { return counts_steps; });

constexpr std::uint64_t work = 500;

/// Holds the most steps that any one call has taken.
class Meter {
public:
  /// Calls it with a fresh budget until it returns true.
  void run(const std::function<bool(Budget&)>& call) {
    for (bool ended = false; !ended;) {
      Budget budget(work);
      const std::uint64_t before = steps;
      ended = call(budget);
      worst_ = std::max(worst_, steps - before);
      all_ += steps - before;
    }
  }

  /// A slice is what A* takes for the budget on a plain grid.
  void check(std::string_view what) const {
    constexpr std::uint64_t most_slices = 8;
    static const std::uint64_t slice = [] {
      GridPair pair(0, 100, 100, {"astar"});
      pair.set_blocked({50, 0, 1, 99}, true);
      Path path;
      pair.navigator->find({.start = End::at({}), .goal = End::at({99, 0}), .cached = false}, path);
      const std::uint64_t before = steps;
      pair.navigator->find({.start = End::at({}), .goal = End::at({99, 0}), .cached = false}, path);
      return (steps - before) * work / path.expanded;
    }();
    BOOST_TEST_MESSAGE(what << " takes at most " << worst_ * 100 / slice << "% of a slice");
    BOOST_TEST(worst_ < most_slices * slice, what << " took " << worst_ / slice << " slices in one call");
    BOOST_TEST(all_ > 2 * most_slices * slice, what << " is too short to tell");
  }

private:
  std::uint64_t worst_ = 0;
  std::uint64_t all_ = 0;
};

/// Queries with every option, a crowd and preprocessing, with edits in between.
void play(Navigator& navigator, Random& random, double side, const std::function<void()>& edit) {
  const Owned<Smoother> smoother = must(navigator.make_smoother("catmull-rom"));
  const auto place = [&] { return Vec3{random.between(-0.1, 1.1), random.between(-0.1, 1.1)} * side; };
  const auto filter = [&] {
    return Filter().exclude(navigator.world().traits().has_tags && random.chance(0.3) ? 1 : 0);
  };
  const bool has_cells = navigator.world().traits().has_cells;
  Meter queries;
  Finder finder(navigator);
  Path path;
  for (int query = 0; query < 30; ++query) {
    finder.start({.start = End::near(place()),
                  .goal = End::near(place() * (query % 10 == 0 ? 50 : 1)),
                  .smoother = random.chance(0.5) ? smoother.get() : nullptr,
                  .partial = true,
                  .any_angle = has_cells && random.chance(0.5),
                  .filter = filter()});
    queries.run([&](Budget& slice) { return navigator.step(finder, slice, path) != Status::in_progress; });
    edit();
  }
  queries.check("a query");

  Meter updates;
  Crowd crowd(navigator);
  must(crowd.set_budget(Budget(work)));
  for (int count = 0; count < 10; ++count) {
    const AgentOptions options{.smoother = count % 2 == 0 ? smoother.get() : nullptr,
                               .any_angle = has_cells && count % 3 == 0,
                               .filter = filter()};
    // An agent's way out of a mesh's obstacle is one of the steps that do not pause, so it starts on the
    // ground.
    const Vec3 start = place();
    navigator.find({End::near(start), End::near(start)}, path);
    must(crowd.set_goal(must(crowd.add(has_cells ? start : path.entry, options)),
                        {.point = place(), .snap = true}));
  }
  for (int frame = 0; frame < 200; ++frame) {
    if (frame % 5 == 0) edit();
    updates.run([&](Budget& /*its_own*/) { return must(crowd.update(0.1)), true; });
  }
  updates.check("a crowd");

  Meter preprocessing;
  int calls = 0;
  preprocessing.run([&](Budget& slice) { return navigator.prepare(slice) || ++calls == 500; });
  preprocessing.check("preprocessing");
}

} // namespace

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): the compiler names the hook.
extern "C" [[clang::no_sanitize("coverage", "address", "undefined")]] void
__sanitizer_cov_trace_pc_guard(std::uint32_t* /*guard*/) {
  ++steps;
}

BOOST_AUTO_TEST_SUITE(counted_steps)

BOOST_AUTO_TEST_CASE(no_call_on_a_grid_runs_more_than_a_constant_times_its_budget, *if_counted) {
  for (std::uint64_t seed = 0; seed < 2; ++seed) {
    GridPair pair(seed, 150, 150);
    pair.clutter(0.3);
    const auto edit = [&] {
      pair.set_blocked(pair.area(4), pair.random.chance(0.5));
      must(pair.grid.set_tags(pair.area(12), 1));
      if (seed == 1) pair.set_cost(pair.area(20), pair.random.chance(0.8) ? 3 : 0.5);
    };
    play(*pair.navigator, pair.random, 150, edit);
  }
}

BOOST_AUTO_TEST_CASE(no_call_on_a_mesh_runs_more_than_a_constant_times_its_budget, *if_counted) {
  Random random(1);
  const auto navigator = new_mesh({.chunk_size = 10});
  Mesh& mesh = navigator->mesh();
  must(mesh.add_outline(Shape::box({}, {150, 150})));
  const auto add_box = [&] {
    const Vec3 corner{random.between(0, 150), random.between(0, 150)};
    must(mesh.add_obstacle(Shape::box(corner, corner + Vec3{4, 3})));
  };
  for (int count = 0; count < 600; ++count) add_box();
  mesh.rebuild();
  play(*navigator, random, 150, [&] { add_box(), mesh.rebuild(); });
}

BOOST_AUTO_TEST_CASE(the_hook_counts_where_the_build_asks_for_it) {
  const std::uint64_t before = steps;
  must(GridNavigator::create(builtin_registry(), 10, 10));
  BOOST_TEST((steps > before) == counts_steps);
}

BOOST_AUTO_TEST_SUITE_END()
