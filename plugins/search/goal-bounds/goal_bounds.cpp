// A* that leaves out each arc whose box does not hold the goal. See docs/grids.md for why that is exact.

import cairn.core;
import cairn.graph;
import cairn.kernel;
import cairn.registry;
import cairn.search;
import cairn.std;

namespace cairn {
namespace {

constexpr std::array<OptionSpec, 3> goal_bounds_options{heuristic_option, ties_option, max_work_option};
constexpr std::string_view arc_boxes_tag = "arc boxes 1";

/// Around the x and y of every node to which a shortest path begins with one arc. Positions are rounded to
/// floats both going in and when tested, so nothing that went in tests as outside.
struct ArcBox {
  static constexpr float vast = std::numeric_limits<float>::max();

  /// The least x and y, and the least -x and -y.
  std::array<float, 4> least{vast, vast, vast, vast};

  static ArcBox around(Vec3 point) {
    const auto x = static_cast<float>(std::clamp<double>(point.x, -vast / 2, vast / 2));
    const auto y = static_cast<float>(std::clamp<double>(point.y, -vast / 2, vast / 2));
    return {{x, y, -x, -y}};
  }

  static ArcBox everything() { return {{-vast, -vast, -vast, -vast}}; }

  [[nodiscard]] Box flat() const { return {{least[0], least[1]}, {-least[2], -least[3]}}; }

  void include(const ArcBox& other) {
    for (std::size_t side = 0; side < least.size(); ++side)
      least[side] = std::min(least[side], other.least[side]);
  }

  [[nodiscard]] bool holds(const ArcBox& other) const {
    return least[0] <= other.least[0] && least[1] <= other.least[1] && least[2] <= other.least[2] &&
           least[3] <= other.least[3];
  }
};

struct ArcBoxes {
  explicit ArcBoxes(Memory memory) : first(memory), boxes(memory) {}

  /// Where each node's boxes begin, in the order of its arcs.
  Vector<std::uint32_t> first;
  Vector<ArcBox> boxes;
};

template <class Base>
class BoundedSpace : public Base {
public:
  BoundedSpace(const World& world, Memory memory, SearchStyle style, const Shared<ArcBoxes>& current)
      : Base(world, memory, style), current_(current), kept_(memory) {}

  /// Its boxes are for the world as it was.
  static constexpr bool is_tabled = true;

  void aim(const Query& query) {
    Base::aim(query);
    if (table_ != current_) table_ = current_;
    exits_ = {ArcBox::around(this->position(query.goal.node)),
              ArcBox::around(this->position(query.goal.on_edge() ? query.goal.other : query.goal.node))};
  }

  std::span<const Arc> arcs_from(NodeId node, const NodeRecord& /*record*/) {
    // With no parent, the space leaves out none of the arcs that the boxes stand for.
    const std::span<const Arc> arcs = Base::arcs_from(node, {});
    if (node + 1 >= table_->first.size() || table_->first[node + 1] - table_->first[node] != arcs.size())
      return arcs; // A blocked start has no boxes, nor has what an edit has added.
    kept_.clear();
    const ArcBox* box = table_->boxes.data() + table_->first[node];
    for (const Arc& arc : arcs) {
      if (box->holds(exits_[0]) || box->holds(exits_[1])) kept_.push_back(arc);
      ++box;
    }
    return kept_;
  }

private:
  const Shared<ArcBoxes>& current_;
  Shared<ArcBoxes> table_;
  std::array<ArcBox, 2> exits_;
  Vector<Arc> kept_;
};

/// Dijkstra's algorithm from one node, which grows the box of each node's first arc as it closes the node.
template <class Base>
class BoxFlood : public Base {
public:
  BoxFlood(const World& world, Memory memory)
      : Base(world, memory, {Heuristic::none}), search_(memory), first_arc_(memory), own_(memory) {}

  void begin(NodeId source, std::span<ArcBox> boxes) {
    this->aim({{{}, source}, {{}, source}});
    const std::span<const Arc> arcs = Base::arcs_from(source, {});
    own_.assign(arcs.begin(), arcs.end());
    first_arc_.resize(this->id_limit());
    source_ = source;
    boxes_ = boxes;
    search_.reset(this->id_limit(), this->typical_step(), infinity, nullptr);
    search_.seed(*this, source, 0);
  }

  /// Returns whether it has ended.
  bool run(Budget& budget) {
    if (!search_.run(*this, budget)) return false;
    // Over an arc that costs next to nothing, two nodes could each leave the way on to the other.
    if (std::any_of(own_.begin(), own_.end(),
                    [&](const Arc& arc) { return arc.target != source_ && arc.cost <= 1e-9 * furthest_; }))
      std::fill(boxes_.begin(), boxes_.end(), ArcBox::everything());
    return true;
  }

  std::span<const Arc> arcs_from(NodeId node, const NodeRecord& record) {
    furthest_ = record.cost;
    if (node != source_) {
      const auto taken = [&](const Arc& arc) { return arc.target == node && arc.cost == record.cost; };
      first_arc_[node] =
          record.parent != source_
              ? first_arc_[record.parent]
              : static_cast<std::uint32_t>(std::find_if(own_.begin(), own_.end(), taken) - own_.begin());
      boxes_[first_arc_[node]].include(ArcBox::around(this->position(node)));
    }
    return Base::arcs_from(node, record);
  }

  [[nodiscard]] double finish_cost(NodeId /*node*/) const { return infinity; }

private:
  BestFirst<NodeArray, BucketQueue> search_;
  Vector<std::uint32_t> first_arc_;
  Vector<Arc> own_;
  NodeId source_ = no_node;
  std::span<ArcBox> boxes_;
  double furthest_ = 0;
};

template <class Space>
class GoalBounds final : public CompleteSearch {
public:
  GoalBounds(const Setup& setup, const Settings& settings)
      : world_(setup.world), memory_(setup.memory), style_(SearchStyle::from(settings)),
        schedule_(setup, settings.number(max_work_option.name)), table_(share<ArcBoxes>(memory_, memory_)),
        sources_(memory_), floods_(memory_) {}

  bool prepare(Budget& budget, Workers& workers) override {
    if (version_ != world_.version()) begin(false);
    if (stage_ != Stage::flooding) return true;
    if (!lay_out_boxes(budget)) return false;
    while (floods_.size() < workers.count())
      floods_.push_back(make<BoxFlood<Space>>(memory_, world_, memory_));
    const auto begin_flood = [&](std::size_t worker, std::size_t index) {
      const NodeId source = sources_[index];
      floods_[worker]->begin(source, {table_->boxes.data() + table_->first[source],
                                      table_->boxes.data() + table_->first[source + 1]});
    };
    const auto flood = [&](std::size_t worker, Budget& slice) { return floods_[worker]->run(slice); };
    if (!schedule_.advance(budget, workers, begin_flood, flood)) return false;
    floods_.clear();
    stage_ = Stage::ready;
    return true;
  }

  [[nodiscard]] SearchState state() const override {
    if (ready())
      return {.table_bytes =
                  table_->boxes.size() * sizeof(ArcBox) + table_->first.size() * sizeof(std::uint32_t)};
    if (version_ != world_.version()) return {"astar", reasons::outdated};
    if (stage_ == Stage::refused) return {"astar", reasons::too_much_work};
    return {"astar", reasons::unfinished, schedule_.work_done(), schedule_.work_in_all()};
  }

  [[nodiscard]] SearchState state_under(const Filter* filter) const override {
    if (filter == nullptr || !ready()) return state();
    return {.active = "astar",
            .reason = "goal bounds know no filters or sizes",
            .table_bytes = state().table_bytes};
  }

  [[nodiscard]] Owned<SearchContext> make_context() const override { return make<Context>(memory_, *this); }

  void list_goal_boxes(NodeId node, Vector<GoalBox>& boxes) const override {
    Space space(world_, memory_);
    if (!ready() || node >= space.id_limit() || !space.contains(node)) return;
    space.aim({{{}, node}, {{}, node}});
    const ArcBox* box = table_->boxes.data() + table_->first[node];
    for (const Arc& arc : space.arcs_from(node, {}))
      if (const Box goals = (box++)->flat(); !goals.empty()) boxes.push_back({arc.target, goals});
  }

  void save(ByteWriter& tables) const override {
    if (!ready()) return;
    tables.put_text(arc_boxes_tag);
    for (const ArcBox& box : table_->boxes)
      for (const float side : box.least) tables.put<float>(side);
  }

  void restore(ByteReader& tables) override {
    if (ready() || tables.take_text() != arc_boxes_tag) return;
    begin(true);
    Budget unlimited;
    lay_out_boxes(unlimited);
    if (tables.rest().size() != table_->boxes.size() * sizeof(ArcBox)) return begin(false);
    for (ArcBox& box : table_->boxes)
      for (float& side : box.least) side = tables.take<float>();
    stage_ = Stage::ready;
  }

private:
  enum class Stage : std::uint8_t { flooding, ready, refused };

  class Context final : public ChoosingContext {
  public:
    explicit Context(const GoalBounds& search)
        : search_(search), bounded_(search.world_, search.memory_, search.style_, search.table_),
          plain_(make_astar_context(search.world_, search.memory_, search.style_)) {}

  private:
    SearchContext& choose(const Query& query) override {
      return search_.ready() && query.filter == nullptr && !query.area && !query.under_edits ? bounded_
                                                                                             : *plain_;
    }

    const GoalBounds& search_;
    KernelContext<BoundedSpace<Space>> bounded_;
    Owned<SearchContext> plain_;
  };

  [[nodiscard]] bool ready() const { return stage_ == Stage::ready && version_ == world_.version(); }

  void begin(bool at_any_cost) {
    version_ = world_.version();
    stage_ = at_any_cost || schedule_.plan(Space(world_, memory_).node_count(), "astar") ? Stage::flooding
                                                                                         : Stage::refused;
    layout_ = {};
    sources_.clear();
    table_ = share<ArcBoxes>(memory_, memory_); // A paused search may hold the former.
    table_->first.assign(1, 0);
  }

  /// An empty one for each arc. Returns whether it has ended.
  bool lay_out_boxes(Budget& budget) {
    Space space(world_, memory_);
    layout_.resume(budget)
        .sweep(space.id_limit(), 4,
               [&](std::size_t id) {
                 const auto node = static_cast<NodeId>(id);
                 if (space.contains(node)) sources_.push_back(node);
                 const std::size_t arcs = space.contains(node) ? space.arcs_from(node, {}).size() : 0;
                 table_->first.push_back(table_->first.back() + static_cast<std::uint32_t>(arcs));
               })
        .fill(table_->boxes, table_->first.back(), ArcBox());
    return layout_.done();
  }

  const World& world_;
  Memory memory_;
  SearchStyle style_;
  FloodSchedule schedule_;
  std::uint64_t version_ = std::numeric_limits<std::uint64_t>::max();
  Stage stage_ = Stage::flooding;
  Stages layout_;
  Shared<ArcBoxes> table_;
  Vector<NodeId> sources_;
  Vector<Owned<BoxFlood<Space>>> floods_;
};

} // namespace

Plugin search_goal_bounds_plugin() {
  return Plugin::of<Search>(
      {.name = "goal-bounds",
       .description = "A* with a box of goals for each edge; its preprocessing is quadratic",
       .options = goal_bounds_options,
       .worlds = WorldKind::graph | WorldKind::grid,
       .preprocesses = true},
      [](const Search::Setup& setup, const Settings& settings) -> Owned<Search> {
        if (setup.world.kind() == WorldKind::grid)
          return make<GoalBounds<GridSpace>>(setup.memory, setup, settings);
        return make<GoalBounds<GraphSpace>>(setup.memory, setup, settings);
      });
}

} // namespace cairn
