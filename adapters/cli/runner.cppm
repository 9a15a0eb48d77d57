/// Runs the rows of a query file, for `scen` and `compare`.
export module cairn.tool.runner;

import cairn;
import cairn.formats;
import cairn.std.hosted;
import cairn.tool;
import cairn.tool.opened_world;
import cairn.tool.progress;

export namespace cairn::tool {

/// A query file with the world that it runs on.
struct Workload {
  /// With only one file named, that is the queries, and the world is the one that they name.
  Workload(const Registry& registry, Arguments given) : arguments(std::move(given)) {
    if (arguments.from.given() || arguments.to.given()) {
      if (!arguments.queries.empty()) fail("give either a query file, or --from and --to");
      const auto end_for = [](const EndArgument& end, const char* option) {
        return end.node ? End::node(*end.node) : End::at(parse_point(end.point, option));
      };
      scenario.rows.push_back({end_for(arguments.from, "from"), end_for(arguments.to, "to")});
      world = read_world(registry, arguments);
      return;
    }
    if (arguments.queries.empty()) std::swap(arguments.queries, arguments.world);
    Document queries = read_file(registry, arguments.queries, arguments);
    if (!std::holds_alternative<Scenario>(queries))
      fail("it holds a world, not queries; name the queries after it");
    scenario = std::get<Scenario>(std::move(queries));
    if (scenario.brings_world) {
      if (arguments.world.empty()) arguments.world = arguments.queries;
      if (const WorldKind kind = arguments.opening.world.kind.value_or(WorldKind::grid);
          kind != WorldKind::grid)
        fail(formatted("it changes the cells of a grid, and cannot run on a {}", kind_name(kind)));
      world = GridData{scenario.width, scenario.height,
                       std::vector<std::uint8_t>(scenario.width * scenario.height)};
      return;
    }
    if (arguments.world.empty()) arguments.world = map_beside_queries();
    world = read_world(registry, arguments);
    const auto* grid = std::get_if<GridData>(&world);
    if (grid != nullptr && scenario.width > 0 &&
        (grid->width != scenario.width || grid->height != scenario.height))
      fail(formatted("it is for a map of {} by {} cells, but {} has {} by {}", scenario.width,
                     scenario.height, arguments.world.string(), grid->width, grid->height));
  }

  Workload(Arguments given, Scenario queries, Document document)
      : arguments(std::move(given)), scenario(std::move(queries)), world(std::move(document)) {}

  Arguments arguments;
  Scenario scenario;
  Document world;

private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw BadInput{formatted("{}: {}", arguments.queries.string(), cause)};
  }

  [[nodiscard]] std::filesystem::path map_beside_queries() const {
    for (const std::filesystem::path& name :
         {std::filesystem::path(scenario.map_name).filename(), arguments.queries.stem()})
      if (std::error_code problem;
          std::filesystem::is_regular_file(arguments.queries.parent_path() / name, problem))
        return arguments.queries.parent_path() / name;
    fail("its world is not beside it; name that first");
  }
};

/// What `cairn compare --json` prints.
extern "C++" std::string comparison_as_json(const Registry& registry, const Workload& workload);

struct RowResult {
  Status status;
  /// Infinite without a path.
  double cost;
};

struct Run {
  double prepare_seconds = 0;
  double query_seconds = 0;
  double edit_seconds = 0;
  std::uint64_t expanded = 0;
  /// Fewer than the rows if time ran out.
  std::vector<RowResult> results;

  [[nodiscard]] double microseconds_per_query() const {
    return 1e6 * query_seconds / static_cast<double>(std::max<std::size_t>(results.size(), 1));
  }
};

/// Files round their costs, often to six digits.
bool same_cost(double found, double expected, double rounding) {
  if (found == infinity || expected == infinity) return found == expected;
  return std::abs(found - expected) <= std::max(1e-5 * expected, rounding);
}

/// Returns whether it finished in time. Work whose pace shows that it will not is given up early.
bool prepare_world(const ToolWorld& world, double time_limit = infinity) {
  constexpr std::uint64_t slice = 1'000'000;
  Threads workers(world.threads());
  Progress progress("Preparing " + printable(world.name()));
  const Stopwatch watch;
  while (!world.navigator().prepare(Budget(slice), workers)) {
    const SearchState state = world.navigator().search_state();
    const double done = static_cast<double>(state.work_done) / static_cast<double>(state.work_in_all + 1);
    if (watch.seconds() > time_limit ||
        (watch.seconds() > time_limit / 4 && watch.seconds() > 2 * time_limit * done))
      return false;
    progress.show(done);
  }
  return true;
}

void apply_edits(const ToolWorld& world, const Scenario& scenario, const ScenarioRow& row) {
  for (const GridPatch& edit : row.edits) {
    const GridData& patch = scenario.patches[edit.patch];
    const CellRect area{static_cast<int>(edit.x), static_cast<int>(edit.y), static_cast<int>(patch.width),
                        static_cast<int>(patch.height)};
    require(world.grid()->set_cells(area, patch.blocked));
  }
}

/// Calls `after_row(path)` outside the timing.
template <class AfterRow>
Run run_rows(const ToolWorld& world, const Scenario& scenario, double time_limit, SearchTrace* trace,
             AfterRow after_row) {
  Navigator& navigator = world.navigator();
  Run run;
  const Stopwatch whole;
  if (!scenario.rows.empty()) navigator.prepare_for(world.end_for_row(scenario.rows.front().start).kind);
  const bool prepared = prepare_world(world, time_limit);
  run.prepare_seconds = whole.seconds();
  if (!prepared) return run;

  Progress progress(formatted("Queries under {}", navigator.plugin_in_use(Search::interface_name)));
  Path path;
  for (const ScenarioRow& row : scenario.rows) {
    if (!row.edits.empty()) {
      const Stopwatch editing;
      apply_edits(world, scenario, row);
      run.edit_seconds += editing.seconds();
    }
    const Request request{.start = world.end_for_row(row.start),
                          .goal = world.end_for_row(row.goal),
                          .time_limit = time_limit,
                          .trace = trace};
    const Stopwatch watch;
    const Status status = navigator.find(request, path);
    if (status == Status::time_spent) break;
    run.query_seconds += watch.seconds();
    run.expanded += path.expanded;
    run.results.push_back({status, has_path(status) ? path.cost : infinity});
    after_row(path);
    progress.show(static_cast<double>(run.results.size()) / static_cast<double>(scenario.rows.size()));
    if (run.prepare_seconds + run.query_seconds + run.edit_seconds > time_limit) break;
  }
  return run;
}

} // namespace cairn::tool
