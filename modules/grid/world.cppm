export module cairn.grid:world;

import cairn.core;
import cairn.graph;
import cairn.std;
import :bit_plane;
import :components;
import :layer;
import :links;
import :marks;
import :moves;

export namespace cairn {

/// A grid that can be edited at any time. An edit costs about its cells,
/// and one that is refused changes nothing. A cell's node id is y * width + x.
class Grid final : public World {
public:
  static constexpr int max_side = 16384;
  /// Queries with further sizes and closed tags are answered more slowly.
  static constexpr std::size_t max_layers = 32;

  static Result<> check_size(std::int64_t width, std::int64_t height);
  /// All free. The size has passed `check_size`.
  Grid(int width, int height, Memory memory);

  Result<> set_rules(GridRules rules);
  Result<> set_blocked(CellRect area, bool blocked);
  /// `blocked` holds the area row by row; anything but 0 blocks.
  Result<> set_cells(CellRect area, std::span<const std::uint8_t> blocked);
  /// A move costs its length times the cost of the cell that it enters, which is 1 at first.
  Result<> set_cost(CellRect area, double cost);
  /// A cell that a query's filter excludes is blocked for that query.
  Result<> set_tags(CellRect area, Tags tags);
  /// The grid chooses its id, unless a stored one is given.
  Result<LinkId> add_link(const GridLink& link, LinkId id = 0);
  Result<> remove_link(LinkId id);

  [[nodiscard]] inline int width() const { return width_; }
  [[nodiscard]] inline int height() const { return height_; }
  [[nodiscard]] inline std::size_t cell_count() const {
    return static_cast<std::size_t>(width_) * static_cast<std::size_t>(height_);
  }
  [[nodiscard]] inline std::size_t free_count() const { return ground_.free_count; }
  [[nodiscard]] inline const GridRules& rules() const { return rules_; }
  [[nodiscard]] inline bool contains(Cell cell) const {
    return cell.x >= 0 && cell.x < width_ && cell.y >= 0 && cell.y < height_;
  }
  [[nodiscard]] inline bool is_free(Cell cell) const {
    return contains(cell) && ground_.rows.test(cell.x, cell.y);
  }
  [[nodiscard]] inline const GridLinks& links() const { return links_; }
  /// Those whose centres lie in a box; perhaps none.
  [[nodiscard]] CellRect cells_in(const Box& box) const;

  /// The cell is in the grid, here and below.
  [[nodiscard]] inline NodeId node_of(Cell cell) const {
    return static_cast<NodeId>(cell.y * width_ + cell.x);
  }
  [[nodiscard]] inline Cell cell_of(NodeId node) const {
    const auto y = static_cast<int>(node * reciprocal_width_ >> reciprocal_bits);
    return {static_cast<int>(node) - y * width_, y};
  }

  /// A bit for each of the `directions` in which the rules allow a move.
  [[nodiscard]] inline unsigned moves_from(Cell cell) const { return moves_on(ground_, cell); }
  [[nodiscard]] inline unsigned moves_on(const GridLayer& layer, Cell cell) const {
    return moves_[layer.rows.around(cell.x, cell.y)];
  }

  [[nodiscard]] inline bool has_costs() const { return priced_.arc_count() > 0; }
  [[nodiscard]] inline double cost_of(NodeId node) const { return costs_.empty() ? 1 : costs_[node]; }
  /// A hint that its cost will soon be read.
  inline void expect(NodeId node) const {
    if (!costs_.empty()) prefetch(&costs_[node]);
  }
  /// No cell costs less.
  [[nodiscard]] inline double least_cost() const {
    return has_costs() ? std::min(priced_.cost_per_distance(), 1.0) : 1;
  }
  [[nodiscard]] double typical_cost() const {
    return 2 * priced_.arc_count() > cell_count() ? priced_.typical_cost() : 1;
  }
  /// What the cells that cost less than 1 could save together on one path, at most.
  [[nodiscard]] inline double savings() const {
    return static_cast<double>(savings_) / saving_parts * std::max(rules_.diagonal_cost + 0x1p-31, 1.0);
  }
  /// It holds all those cells, while there is one.
  [[nodiscard]] inline const Box& cheap_bounds() const { return cheap_bounds_; }
  /// No path between two cells that takes a link, or a cell that costs less than 1, is cheaper than this.
  [[nodiscard]] double least_cost_with_shortcuts(Cell from, Cell to) const;
  /// What it costs at present to go by these cells, with moves or links; infinite if that is not possible.
  [[nodiscard]] double cost_via(std::span<const NodeId> nodes, const Filter* filter = nullptr) const;

  // The grid as it is under a filter, which may be null.

  [[nodiscard]] inline Tags tags_of(NodeId node) const { return tags_.empty() ? Tags{0} : tags_[node]; }
  [[nodiscard]] inline bool is_free(Cell cell, const Filter* filter) const {
    const GridLayer* layer = layer_for(filter);
    return layer != nullptr ? contains(cell) && layer->rows.test(cell.x, cell.y) : fits(cell, *filter);
  }
  [[nodiscard]] inline double cost_of(NodeId node, const Filter* filter) const {
    return filter != nullptr ? filter->price(cost_of(node), tags_of(node)) : cost_of(node);
  }
  [[nodiscard]] inline unsigned moves_from(Cell cell, const Filter* filter) const {
    return filter != nullptr ? filtered_moves(cell, *filter) : moves_from(cell);
  }

  /// Replaces `arcs` with the moves and links out of a cell or, each with its source as its target, into it.
  void write_arcs(NodeId node, bool backward, const Filter* filter, double diagonal_cost,
                  Vector<Arc>& arcs) const;
  /// Null until `prepare_for_filter` has built it. It then lasts as long as the grid, and follows its edits.
  [[nodiscard]] inline const GridLayer* layer_for(const Filter* filter) const {
    if (filter == nullptr || (filter->size() == 1 && closed_by(*filter) == 0)) return &ground_;
    const GridLayer* layer = find_layer(filter->size(), closed_by(*filter));
    return layer != nullptr && layer->is_built() ? layer : nullptr;
  }

  /// The cells that cost nothing, have a link, or lie next to one of another cost.
  [[nodiscard]] inline const CellMarks& cost_borders() const { return cost_borders_; }
  /// Those that lie next to one with other tags.
  [[nodiscard]] inline const CellMarks& tag_borders() const { return tag_borders_; }
  /// The latest versions at which a cell was blocked or freed, and at which a way became cheaper with no
  /// filter. New rules count as both.
  [[nodiscard]] inline std::uint64_t walls_version() const { return walls_version_; }
  [[nodiscard]] inline std::uint64_t cheapened_version() const { return cheapened_version_; }

  /// The free cells, by rows and by columns.
  [[nodiscard]] inline const BitPlane& rows() const { return ground_.rows; }
  [[nodiscard]] inline const BitPlane& columns() const { return ground_.columns; }
  [[nodiscard]] inline const RunLabels& labels() const { return ground_.labels; }
  [[nodiscard]] inline const ShortcutJournal& shortcuts() const { return shortcuts_; }

  [[nodiscard]] Owned<WorldContext> make_context() const override;
  bool list_nodes(const Change& change, Vector<NodeBlock>& nodes) const override;
  Status locate_end(const Request& request, End::Role role, Anchor& anchor,
                    Vector<Arc>& scratch) const override;
  [[nodiscard]] std::optional<GoalArea> goal_area(const Request& request) const override;
  bool list_places(const GoalArea& area, const Filter* filter, std::size_t& next, Vector<Anchor>& places,
                   Budget& budget) const override;
  bool prepare_for_filter(const Filter& filter, Budget& budget) override;
  [[nodiscard]] NodeId node_limit() const override { return static_cast<NodeId>(cell_count()); }
  [[nodiscard]] std::optional<Vec3> position_of(NodeId node) const override;
  [[nodiscard]] bool is_clear(std::span<const Vec3> line, const Filter* filter) const override;
  [[nodiscard]] Cast cast(const Stance& from, Vec3 to) const override;
  [[nodiscard]] bool may_reach(const Anchor& start, const Anchor& goal) const override;
  [[nodiscard]] bool may_join(const PathEnds& ends) const override;
  std::size_t label_components() override { return ground_.labels.relabel(); }
  void begin_label_repair(const Anchor& start) override;
  bool repair_labels(Budget& budget) override;
  [[nodiscard]] Budget label_repair_work() const override;
  bool still_shortest(Route& route, const Filter* filter, Vector<Arc>& scratch) const override;
  [[nodiscard]] double least_cost_rate() const override { return least_cost(); }
  [[nodiscard]] double least_cost_by_way_of(const Change& change, const PathEnds& ends) const override;
  [[nodiscard]] bool has_node_links() const override { return !links_.empty(); }
  [[nodiscard]] LinkId link_between(NodeId from, NodeId to, const Filter* filter) const override;
  [[nodiscard]] Crossing crossing_of(LinkId link) const override;
  void depart(const Walker& walker, Request& request) const override;
  void lay_course(const Walker& walker, const Request& request, const RouteKey& ends, const Path& path,
                  Vec3 target) const override;
  void fit_course(const Walker& walker) const override;
  [[nodiscard]] bool is_open(const Walker& walker, double until) const override;
  [[nodiscard]] bool is_as_planned(const Walker& walker, double until) const override;
  [[nodiscard]] WayAhead way_ahead(const Course& course) const override;
  void write(ByteWriter& writer) const override;
  [[nodiscard]] std::uint32_t baked_version() const override;
  static Result<Owned<Grid>> read(ByteReader& reader, Memory memory);

private:
  static constexpr unsigned reciprocal_bits = 43;
  static constexpr double saving_parts = 1024;

  struct PricedLink {
    LinkId link = 0;
    double cost = infinity;
  };

  Result<> check_area(CellRect area) const;
  template <class WordAt>
  void overwrite(CellRect area, WordAt word_at);
  void finish_edit(CellRect area, Change::Effect effect);
  void apply_rules();
  void count_cost(double cost, int change);
  template <class ValueOf, class IsSpecial>
  void mark_borders(CellMarks& marks, CellRect edited, ValueOf value_of, IsSpecial is_special);
  void mark_cost_borders(CellRect edited);
  [[nodiscard]] double move_cost(Cell from, Cell to, const Filter* filter) const;

  // In routes.cpp.
  [[nodiscard]] double least_cost_by_links(const OpenDistance& open, const Box& from, const Box& to) const;

  // In links.cpp.
  void finish_link_edit(const GridLink& link, Change::Effect effect);
  [[nodiscard]] PricedLink cheapest_link(Cell from, Cell to, const Filter* filter) const;

  // In layers.cpp.
  [[nodiscard]] inline Tags closed_by(const Filter& filter) const {
    return filter.excludes(tags_in_use()) ? filter.excluded() : Tags{0};
  }
  template <class Visit>
  void for_each_layer(Visit visit) {
    visit(ground_);
    for (const Owned<GridLayer>& layer : layers_) visit(*layer);
  }
  [[nodiscard]] GridLayer* find_layer(int size, Tags closed) const;
  [[nodiscard]] bool fits(Cell cell, const Filter& filter) const;
  [[nodiscard]] unsigned filtered_moves(Cell cell, const Filter& filter) const;
  bool build(GridLayer& layer, Budget& budget);
  void derive(GridLayer& layer, CellRect area);
  void update_layers(CellRect area);

  int width_;
  int height_;
  std::uint64_t reciprocal_width_;
  GridRules rules_;
  GridLinks links_;
  GridLayer ground_;
  Vector<Owned<GridLayer>> layers_;
  /// By the three rows of three cells around a cell.
  std::array<std::uint8_t, 512> moves_{};
  /// Empty until a cost is set.
  PagedArray<double> costs_;
  /// Empty until a tag is set.
  PagedArray<Tags> tags_;
  /// The costs that are not 1.
  CostProfile priced_;
  /// In whole parts, so that undoing an edit leaves nothing over.
  std::int64_t savings_ = 0;
  Box cheap_bounds_;
  CellMarks cost_borders_;
  CellMarks tag_borders_;
  std::uint64_t walls_version_ = 0;
  std::uint64_t cheapened_version_ = 0;
  ShortcutJournal shortcuts_{changes(), width_};
};

} // namespace cairn

template <>
inline constexpr cairn::WorldKind cairn::kind_of<cairn::Grid> = cairn::WorldKind::grid;
