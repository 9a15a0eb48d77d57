export module cairn.grid:world;

import cairn.core;
import cairn.graph;
import cairn.std;
import :bit_plane;
import :components;
import :moves;

export namespace cairn {

/// A grid that can be edited at any time. An edit costs about its cells,
/// and one that is refused changes nothing. A cell's node id is y * width + x.
class Grid final : public World {
public:
  static constexpr int max_side = 16384;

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

  [[nodiscard]] inline int width() const { return width_; }
  [[nodiscard]] inline int height() const { return height_; }
  [[nodiscard]] inline std::size_t cell_count() const {
    return static_cast<std::size_t>(width_) * static_cast<std::size_t>(height_);
  }
  [[nodiscard]] inline std::size_t free_count() const { return free_count_; }
  [[nodiscard]] inline const GridRules& rules() const { return rules_; }
  [[nodiscard]] inline bool contains(Cell cell) const {
    return cell.x >= 0 && cell.x < width_ && cell.y >= 0 && cell.y < height_;
  }
  [[nodiscard]] inline bool is_free(Cell cell) const { return contains(cell) && rows_.test(cell.x, cell.y); }

  /// The cell is in the grid, here and below.
  [[nodiscard]] inline NodeId node_of(Cell cell) const {
    return static_cast<NodeId>(cell.y * width_ + cell.x);
  }
  [[nodiscard]] inline Cell cell_of(NodeId node) const {
    const auto y = static_cast<int>(node * reciprocal_width_ >> reciprocal_bits);
    return {static_cast<int>(node) - y * width_, y};
  }

  /// A bit for each of the `directions` in which the rules allow a move.
  [[nodiscard]] inline unsigned moves_from(Cell cell) const {
    const auto three = [&](int line) { return rows_.word(cell.x - 1, line) & 7U; };
    return moves_[three(cell.y - 1) | three(cell.y) << 3U | three(cell.y + 1) << 6U];
  }

  [[nodiscard]] inline bool has_costs() const { return priced_.arc_count() > 0; }
  [[nodiscard]] inline double cost_of(NodeId node) const { return costs_.empty() ? 1 : costs_[node]; }
  /// No cell costs less.
  [[nodiscard]] inline double least_cost() const {
    return has_costs() ? std::min(priced_.cost_per_distance(), 1.0) : 1;
  }
  [[nodiscard]] double typical_cost() const {
    return 2 * priced_.arc_count() > cell_count() ? priced_.typical_cost() : 1;
  }
  /// What it costs at present to go by these cells; infinite if a move is not allowed.
  [[nodiscard]] double cost_via(std::span<const NodeId> nodes, const Filter* filter = nullptr) const;

  // The grid as it is under a filter, which may be null.

  [[nodiscard]] inline Tags tags_of(NodeId node) const { return tags_.empty() ? Tags{0} : tags_[node]; }
  [[nodiscard]] inline bool is_free(Cell cell, const Filter* filter) const {
    return is_free(cell) && (filter == nullptr || !filter->excludes(tags_of(node_of(cell))));
  }
  [[nodiscard]] inline double cost_of(NodeId node, const Filter* filter) const {
    return filter != nullptr ? filter->price(cost_of(node), tags_of(node)) : cost_of(node);
  }
  [[nodiscard]] inline unsigned moves_from(Cell cell, const Filter* filter) const {
    return filter != nullptr ? filtered_moves(cell, *filter) : moves_from(cell);
  }

  /// The free cells, by rows and by columns.
  [[nodiscard]] inline const BitPlane& rows() const { return rows_; }
  [[nodiscard]] inline const BitPlane& columns() const { return columns_; }
  [[nodiscard]] inline const RunLabels& labels() const { return labels_; }
  [[nodiscard]] inline const ShortcutJournal& shortcuts() const { return shortcuts_; }

  [[nodiscard]] Owned<WorldContext> make_context() const override;
  bool list_nodes(const Change& change, Vector<NodeBlock>& nodes) const override;
  Status locate_end(const Request& request, End::Role role, Anchor& anchor,
                    Vector<Arc>& scratch) const override;
  [[nodiscard]] NodeId node_limit() const override { return static_cast<NodeId>(cell_count()); }
  [[nodiscard]] std::optional<Vec3> position_of(NodeId node) const override;
  [[nodiscard]] bool is_clear(std::span<const Vec3> line, const Filter* filter) const override;
  [[nodiscard]] bool may_reach(const Anchor& start, const Anchor& goal) const override;
  std::size_t label_components() override { return labels_.relabel(); }
  void begin_label_repair(const Anchor& /*start*/) override {
    if (!labels_.exact()) labels_.begin_repair();
  }
  bool repair_labels(Budget& budget) override { return labels_.repair(budget); }
  [[nodiscard]] Budget label_repair_work() const override;
  bool still_shortest(Route& route, const Filter* filter, Vector<Arc>& scratch) const override;
  [[nodiscard]] double least_cost_rate() const override { return least_cost(); }
  [[nodiscard]] double least_cost_by_way_of(const Change& change, const RouteKey& ends) const override;
  void depart(const Walker& walker, Request& request) const override;
  void lay_course(const Walker& walker, const Request& request, const RouteKey& ends, const Path& path,
                  Vec3 target) const override;
  [[nodiscard]] bool is_as_planned(const Walker& walker, double until) const override;
  [[nodiscard]] WayAhead way_ahead(const Course& course) const override;
  void write(ByteWriter& writer) const override;
  static Result<Owned<Grid>> read(ByteReader& reader, Memory memory);

private:
  static constexpr unsigned reciprocal_bits = 43;

  Result<> check_area(CellRect area) const;
  template <class IsBlocked>
  void overwrite(CellRect area, IsBlocked is_blocked);
  void finish_edit(CellRect area, Change::Effect effect);
  void apply_rules();
  [[nodiscard]] unsigned filtered_moves(Cell cell, const Filter& filter) const;

  int width_;
  int height_;
  std::uint64_t reciprocal_width_;
  std::size_t free_count_ = 0;
  GridRules rules_;
  BitPlane rows_;
  BitPlane columns_;
  /// By the three rows of three cells around a cell.
  std::array<std::uint8_t, 512> moves_{};
  /// Empty until a cost is set.
  PagedArray<double> costs_;
  /// Empty until a tag is set.
  PagedArray<Tags> tags_;
  /// The costs that are not 1.
  CostProfile priced_;
  RunLabels labels_;
  ShortcutJournal shortcuts_{changes(), width_};
};

} // namespace cairn

template <>
inline constexpr cairn::WorldKind cairn::kind_of<cairn::Grid> = cairn::WorldKind::grid;
