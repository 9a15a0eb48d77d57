module cairn.jumps;

import cairn.core;
import cairn.grid;
import cairn.kernel;
import cairn.registry;
import cairn.search;
import cairn.std;

namespace cairn {
namespace {

constexpr std::array<std::string_view, 4> jump_level_names{"astar", "jps", "jps-plus", "jps-plus-bounds"};
constexpr std::string_view jump_boxes_tag = "jump boxes 1";
constexpr OptionSpec max_corners_option{
    "max_corners", "A grid with more jump points gets no tables", 1e6, 0, 1e8, true};
constexpr std::array<OptionSpec, 2> jump_options{max_corners_option, max_work_option};

std::string_view objection_to_rules(const Grid& grid) {
  if (grid.rules().diagonal != Diagonal::both_free) return "jumping needs the diagonal rule both-free";
  constexpr double margin = 1e-6;
  const bool shortcut = grid.rules().diagonal_cost > 1 + margin && grid.rules().diagonal_cost < 2 - margin;
  return shortcut ? "" : "jumping needs a diagonal cost between 1 and 2";
}

std::string_view objection_to_jumping(const World& world) {
  const Grid& grid = *world.as<Grid>();
  return grid.has_costs() ? "jumping needs every cell to cost the same" : objection_to_rules(grid);
}

class JumpSearch final : public CompleteSearch {
public:
  JumpSearch(const Setup& setup, const Settings& settings, JumpLevel level)
      : grid_(*setup.world.as<Grid>()), memory_(setup.memory), log_(setup.log), fallback_(setup),
        level_(level), max_corners_(level > JumpLevel::jps ? settings.whole(max_corners_option.name) : 0),
        schedule_(setup, level == JumpLevel::jps_plus_bounds ? settings.number(max_work_option.name) : 0),
        tables_(share<JumpTables>(memory_, grid_, memory_)) {}

  bool prepare(Budget& budget, Workers& workers) override {
    if (level_ == JumpLevel::jps || !has_use_for_tables()) return true;
    if (version_ != grid_.walls_version()) {
      // A grid that changes between every two slices would never finish, so it gets no more work until it
      // rests.
      const bool restless = std::exchange(last_seen_version_, grid_.walls_version()) != grid_.walls_version();
      if (restless && version_ != never && !budget.unlimited()) return false;
      start_afresh();
    }
    if (stage_ == Stage::corners && tables_->jumps.find_corners(budget)) judge_corners();
    if (stage_ == Stage::jumps && tables_->jumps.find_jumps(budget))
      stage_ =
          level_ == JumpLevel::jps_plus_bounds && schedule_.plan(tables_->jumps.corner_count(), "jps-plus")
              ? Stage::regions
              : Stage::unbounded;
    if (stage_ == Stage::regions && find_regions(budget)) stage_ = Stage::floods;
    if (stage_ == Stage::floods && flood(budget, workers)) keep_bounded_jumps(budget);
    return stage_ >= Stage::refused;
  }

  [[nodiscard]] SearchState state() const override { return state_under(nullptr); }
  [[nodiscard]] SearchState state_under(const Filter* filter) const override {
    const JumpLevel level = level_under(filter);
    SearchState state{level == JumpLevel::astar ? fallback_.name(filter)
                                                : jump_level_names[static_cast<std::size_t>(level)]};
    if (valid_level() >= JumpLevel::jps_plus)
      state.table_bytes = tables_->jumps.bytes() + tables_->bounds.jumps.bytes() +
                          tables_->bounds.regions.size() * sizeof(CellBox);
    if (level == level_)
      state.reason = is_plain(filter) ? "" : reasons::checked;
    else if (size_under(filter) > 1)
      state.reason = reasons::one_cell_only;
    else if (level_ == JumpLevel::jps || !has_use_for_tables())
      state.reason = objection_to_jumping(grid_).empty() ? "jumping knows no links or filters"
                                                         : objection_to_jumping(grid_);
    else if (version_ != grid_.walls_version())
      state.reason = reasons::outdated;
    else if (stage_ >= Stage::refused)
      state.reason = stage_ == Stage::refused ? "the grid has more jump points than max_corners"
                                              : reasons::too_much_work;
    else
      state = {state.active, reasons::unfinished,
               stage_ == Stage::floods ? schedule_.work_done() : tables_->jumps.jumps().size(),
               stage_ >= Stage::regions ? schedule_.work_in_all() : tables_->jumps.landing_count(),
               state.table_bytes};
    return state;
  }

  [[nodiscard]] Owned<SearchContext> make_context() const override { return make<Context>(memory_, *this); }

  /// They are found afresh, since plain JPS keeps no table of them.
  void list_key_nodes(Vector<NodeId>& nodes) const override {
    if (valid_level() == JumpLevel::astar) return;
    JumpTable table(grid_, memory_);
    Budget unlimited;
    table.find_corners(unlimited);
    for (std::uint32_t corner = 0; corner < table.corner_count(); ++corner)
      nodes.push_back(grid_.node_of(table.corner(corner)));
  }

  /// Only a jump point has any. A jump has the same box after every landing that allows it.
  void list_goal_boxes(NodeId node, Vector<GoalBox>& boxes) const override {
    const JumpTable& table = tables_->jumps;
    if (valid_level() != JumpLevel::jps_plus_bounds || !table.is_corner(node)) return;
    const auto first = static_cast<std::ptrdiff_t>(boxes.size());
    for (unsigned arrival = 0; arrival < 4; ++arrival)
      for (const BoundedJump& bounded : tables_->bounds.jumps[landing_at(table.corner_at(node), arrival)]) {
        const NodeId toward = grid_.node_of(table.corner(corner_of(bounded.jump.landing)));
        const auto is_listed = [&](const GoalBox& box) { return box.toward == toward; };
        if (std::none_of(boxes.begin() + first, boxes.end(), is_listed))
          boxes.push_back({toward, bounded.goals.centres()});
      }
  }

  /// Only the boxes are stored. The jumps take a moment to find again, and so need no checking.
  void save(ByteWriter& tables) const override {
    if (valid_level() < JumpLevel::jps_plus) return;
    tables.put_text(jump_boxes_tag);
    for (Landing landing = 0; stage_ == Stage::bounded && landing < tables_->bounds.jumps.size(); ++landing) {
      std::span<const BoundedJump> kept = tables_->bounds.jumps[landing];
      for (const Jump& jump : tables_->jumps.jumps()[landing]) {
        const bool is_kept = !kept.empty() && kept.front().jump.landing == jump.landing;
        for (const std::int16_t side : (is_kept ? kept.front().goals : CellBox()).least)
          tables.put<std::int16_t>(side);
        kept = kept.subspan(is_kept ? 1 : 0);
      }
    }
  }

  void restore(ByteReader& tables) override {
    if (level_ == JumpLevel::jps || valid_level() != JumpLevel::jps || tables.take_text() != jump_boxes_tag)
      return;
    start_afresh();
    Budget unlimited;
    tables_->jumps.find_corners(unlimited);
    tables_->jumps.find_jumps(unlimited);
    stage_ = level_ == JumpLevel::jps_plus ? Stage::unbounded : Stage::jumps;
    const std::size_t count = tables_->jumps.jumps().items.size();
    if (level_ == JumpLevel::jps_plus || tables.rest().size() != count * sizeof(CellBox)) return;
    find_regions(unlimited);
    tables_->boxes.resize(count);
    for (CellBox& box : tables_->boxes)
      for (std::int16_t& side : box.least) side = tables.take<std::int16_t>();
    keep_bounded_jumps(unlimited);
  }

private:
  enum class Stage : std::uint8_t { corners, jumps, regions, floods, refused, unbounded, bounded };

  class Context final : public ChoosingContext {
  public:
    explicit Context(const JumpSearch& search)
        : search_(search), fallback_(search.fallback_.make_context()), scanned_(search.grid_, search.memory_),
          tabled_(search.grid_, search.memory_, search.tables_),
          bounded_(search.grid_, search.memory_, search.tables_),
          checked_(search.grid_, *fallback_, search.memory_) {}

  private:
    SearchContext& choose(const Query& query) override {
      const JumpLevel level = search_.level_under(query.filter);
      if (level == JumpLevel::astar || query.area || query.under_edits ||
          !search_.grid_.is_free(search_.grid_.cell_of(query.start.node)))
        return *fallback_;
      if (level == JumpLevel::jps) return scanned_;
      SearchContext& tabled = level == JumpLevel::jps_plus ? static_cast<SearchContext&>(tabled_) : bounded_;
      if (search_.is_plain(query.filter)) return tabled;
      return query.trace != nullptr ? *fallback_ : checked_.of(tabled);
    }

    const JumpSearch& search_;
    Owned<SearchContext> fallback_;
    KernelContext<ScannedJumps> scanned_;
    KernelContext<TabledJumps<false>> tabled_;
    KernelContext<TabledJumps<true>, NodeArray, StackQueue> bounded_;
    CheckedJumps checked_;
  };

  [[nodiscard]] bool is_plain(const Filter* filter) const {
    return filter == nullptr && !grid_.has_costs() && grid_.links().empty();
  }
  [[nodiscard]] bool has_use_for_tables() const {
    return objection_to_rules(grid_).empty() && !has_terrain(grid_);
  }

  /// By the walls alone.
  [[nodiscard]] JumpLevel valid_level() const {
    if (has_terrain(grid_)) return JumpLevel::astar;
    if (version_ == grid_.walls_version() && stage_ == Stage::bounded) return JumpLevel::jps_plus_bounds;
    if (version_ == grid_.walls_version() && stage_ > Stage::jumps && stage_ != Stage::refused)
      return JumpLevel::jps_plus;
    return objection_to_rules(grid_).empty() ? JumpLevel::jps : JumpLevel::astar;
  }

  /// Only tables are so much faster than the fallback that a path which may not hold is worth a try.
  [[nodiscard]] JumpLevel level_under(const Filter* filter) const {
    const JumpLevel level = valid_level();
    return is_plain(filter) || (level > JumpLevel::jps && size_under(filter) == 1) ? level : JumpLevel::astar;
  }

  void start_afresh() {
    tables_ = share<JumpTables>(memory_, grid_, memory_);
    version_ = grid_.walls_version();
    stage_ = Stage::corners;
  }

  void judge_corners() {
    const std::size_t corners = tables_->jumps.corner_count();
    const bool too_many = corners > max_corners_;
    if (too_many && !warned_ && log_ != nullptr)
      log_->write("the grid has " + std::to_string(corners) +
                  " jump points, which is more than max_corners of " + std::to_string(max_corners_) +
                  "; using jps");
    warned_ = too_many;
    if (too_many) start_afresh();
    stage_ = too_many ? Stage::refused : Stage::jumps;
  }

  bool find_regions(Budget& budget) {
    constexpr std::uint64_t work_per_scan = 2;
    for (; tables_->bounds.regions.size() < tables_->jumps.landing_count() && !budget.spent();
         budget.spend(work_per_scan))
      tables_->bounds.regions.push_back(
          region_after(tables_->jumps, static_cast<Landing>(tables_->bounds.regions.size())));
    return tables_->bounds.regions.size() == tables_->jumps.landing_count();
  }

  bool flood(Budget& budget, Workers& workers) {
    if (!tables_->blanking.resume(budget)
             .fill(tables_->boxes, tables_->jumps.jumps().items.size(), {})
             .done())
      return false;
    while (tables_->floods.size() < workers.count())
      tables_->floods.push_back(make<JumpFlood>(memory_, tables_->jumps, memory_));
    return schedule_.advance(
        budget, workers,
        [&](std::size_t worker, std::size_t corner) {
          tables_->floods[worker]->begin(static_cast<std::uint32_t>(corner));
        },
        [&](std::size_t worker, Budget& slice) {
          return tables_->floods[worker]->run(tables_->bounds.regions, tables_->boxes, slice);
        });
  }

  /// A jump that begins no preferred path has an empty box, and is left out.
  void keep_bounded_jumps(Budget& budget) {
    const LandingLists<Jump>& jumps = tables_->jumps.jumps();
    for (auto landing = static_cast<Landing>(tables_->bounds.jumps.size()); landing < jumps.size();
         ++landing) {
      if (budget.spent()) return;
      const CellBox* box = tables_->boxes.data() + jumps.first[landing];
      for (const Jump& jump : jumps[landing])
        if (const CellBox goals = *box++; !goals.empty())
          tables_->bounds.jumps.items.push_back({goals, jump});
      tables_->bounds.jumps.end_list();
      budget.spend(1 + jumps[landing].size() / 16);
    }
    tables_->bounds.jumps.items.insert(tables_->bounds.jumps.items.end(), JumpBounds::block, BoundedJump{});
    tables_->boxes = Vector<CellBox>(memory_);
    tables_->floods.clear();
    stage_ = Stage::bounded;
  }

  const Grid& grid_;
  Memory memory_;
  Log* log_;
  Fallback fallback_;
  JumpLevel level_;
  std::size_t max_corners_;
  bool warned_ = false;
  FloodSchedule schedule_;
  static constexpr std::uint64_t never = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t version_ = never;
  std::uint64_t last_seen_version_ = never;
  Stage stage_ = Stage::corners;
  Shared<JumpTables> tables_;
};

template <JumpLevel level>
Owned<Search> make_jump_search(const Search::Setup& setup, const Settings& settings) {
  return make<JumpSearch>(setup.memory, setup, settings, level);
}

} // namespace

Plugin jump_plugin(JumpLevel level, std::string_view description) {
  constexpr std::array<Factory<Search>, 3> factories{make_jump_search<JumpLevel::jps>,
                                                     make_jump_search<JumpLevel::jps_plus>,
                                                     make_jump_search<JumpLevel::jps_plus_bounds>};
  const std::size_t above_jps = static_cast<std::size_t>(level) - 1;
  return Plugin::of<Search>({.name = jump_level_names[above_jps + 1],
                             .description = description,
                             .options = std::span(jump_options).first(above_jps),
                             .worlds = WorldKind::grid,
                             .objection = objection_to_jumping,
                             .preprocesses = above_jps > 0},
                            factories[above_jps]);
}

} // namespace cairn
