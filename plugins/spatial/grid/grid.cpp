import cairn.core;
import cairn.graph;
import cairn.registry;
import cairn.spatial;
import cairn.std;

namespace cairn {
namespace {

constexpr std::array<OptionSpec, 4> cell_index_options{{
    {"max_grid_size", "The most cells along a side", 2048, 1, 8192, true},
    {"min_cell_size", "The least side of a cell", 0},
    {"max_cell_size", "The greatest side of a cell, unless that would exceed max_grid_size", max_magnitude},
    {"search_radius", "The rings of cells in which a search starts looking", 0, 0, 8192, true},
}};

/// One side of the grid. Its first and last cells reach to infinity, so nothing ever lies outside.
struct CellAxis {
  double origin = 0;
  double cell_size = 1;
  int cells = 1;

  [[nodiscard]] int cell_at(double coordinate) const {
    return static_cast<int>(std::clamp((coordinate - origin) / cell_size, 0.0, cells - 1.0));
  }
  /// A margin wider than any rounding in `cell_at` and in interpolation.
  [[nodiscard]] double slack() const { return 1e-12 * (std::abs(origin) + cell_size * cells); }
  [[nodiscard]] double low_of(int cell) const {
    return cell == 0 ? -infinity : origin + cell * cell_size - slack();
  }
  [[nodiscard]] double high_of(int cell) const {
    return cell == cells - 1 ? infinity : origin + (cell + 1) * cell_size + slack();
  }
};

struct CellBlock {
  int left;
  int right;
  int bottom;
  int top;
};

/// Square cells over x and y, each listing the pairs that cross it.
class CellIndex final : public SpatialIndex {
public:
  CellIndex(const Setup& setup, const Settings& settings)
      : world_(setup.world), subject_(setup.subject), cells_(setup.memory), erasures_(setup.memory),
        pairs_from_(setup.world, setup.subject, setup.memory),
        first_radius_(static_cast<int>(settings.whole("search_radius"))),
        most_cells_(settings.number("max_grid_size")), least_size_(settings.number("min_cell_size")),
        greatest_size_(settings.number("max_cell_size")) {
    if (setup.in_slices) return;
    const Vector<NodePair> pairs = all_pairs(world_.graph(), subject_, setup.memory);
    for (const NodePair pair : pairs) measure(pair);
    lay_out();
    cells_.reset(cell_count());
    filled_ = no_node;
    for (const NodePair pair : pairs) insert(pair);
    finish_building();
  }

  bool build(Budget& budget) override {
    if (filled_ == no_node) return true;
    const auto id_limit = [&] { return world_.graph().id_limit(); };
    stages_.resume(budget)
        .repeat(id_limit,
                [&](std::size_t node) {
                  const std::span<const NodePair> pairs = pairs_from_.list(static_cast<NodeId>(node));
                  for (const NodePair pair : pairs) measure(pair);
                  return 1 + pairs.size();
                })
        .once([&] {
          // Growing the pool would take all that it holds in one slice.
          lay_out();
          cells_.reserve(cell_count(), usual_room_for_a_pair * measured_pairs_);
        });
    stages_.sweep(cell_count(), 8, [&](std::size_t /*cell*/) { cells_.add_list(); })
        .repeat(id_limit,
                [&](std::size_t /*node*/) {
                  const std::size_t before = entries_;
                  for (const NodePair pair : pairs_from_.list(filled_++)) insert(pair);
                  return 1 + 3 * (entries_ - before);
                })
        .once([&] { finish_building(); });
    return stages_.done();
  }

  void insert(NodePair pair) override {
    if (pair.first >= filled_) return;
    content_.include(position(pair.first));
    content_.include(position(pair.second));
    ++pairs_;
    if (strays(pair)) ++stray_pairs_;
    for_each_cell_under(pair, [&](std::size_t cell) {
      if (!cancel_erasure({cell, pair})) cells_.push(cell, pair);
      ++entries_;
    });
  }

  void erase(NodePair pair) override {
    if (pair.first >= filled_) return;
    --pairs_;
    if (strays(pair)) --stray_pairs_;
    for_each_cell_under(pair, [&](std::size_t cell) {
      erasures_.push_back({cell, pair});
      --entries_;
    });
  }

  void make_room(std::size_t nodes) override {
    constexpr std::size_t usual_edges = 4;
    cells_.reserve_more(0, nodes * usual_room_for_a_pair * (subject_ == Subject::edges ? usual_edges : 1));
  }

  void settle() override {
    if (erasures_.size() <= few_erasures)
      for (const Entry& entry : erasures_) cells_.erase(entry.cell, entry.pair);
    else
      erase_cell_by_cell();
    erasures_.clear();
  }

  /// Each threshold takes edits in proportion to the graph, so rebuilding adds a constant to each.
  [[nodiscard]] bool outgrown() const override {
    constexpr std::size_t few = 16;
    return pairs_ > 3 * built_pairs_ + few || entries_ > 8 * built_entries_ + few ||
           stray_pairs_ > pairs_ / 8 + few;
  }

  /// Grows a block of cells around the point, on each side until all that lies beyond is too far.
  void find_nearest(Nearest& nearest, Vector<Arc>& /*scratch*/) const override {
    if (pairs_ == 0) return;
    const auto look_in = [&](CellBlock block) {
      nearest.count_looks(static_cast<unsigned>(block.right - block.left + block.top - block.bottom) / 2);
      for_each_pair_in(block, [&](NodePair pair) { nearest.consider(pair); });
    };
    const auto may_hold = [&](CellBlock block) {
      Box box = content_;
      box.low = {std::max(box.low.x, x_.low_of(block.left)), std::max(box.low.y, y_.low_of(block.bottom)),
                 box.low.z};
      box.high = {std::min(box.high.x, x_.high_of(block.right)), std::min(box.high.y, y_.high_of(block.top)),
                  box.high.z};
      return !box.empty() &&
             !nearest.rules_out(squared_distance(box.nearest(nearest.point()), nearest.point()));
    };
    const int column = x_.cell_at(nearest.point().x);
    const int row = y_.cell_at(nearest.point().y);
    const int last_column = x_.cells - 1;
    const int last_row = y_.cells - 1;
    CellBlock seen{std::max(column - first_radius_, 0), std::min(column + first_radius_, last_column),
                   std::max(row - first_radius_, 0), std::min(row + first_radius_, last_row)};
    look_in(seen);
    for (bool grew = true; grew;) {
      const bool left = seen.left > 0 && may_hold({0, seen.left - 1, 0, last_row});
      if (left) look_in({--seen.left, seen.left, seen.bottom, seen.top});
      const bool right = seen.right < last_column && may_hold({seen.right + 1, last_column, 0, last_row});
      if (right) look_in({++seen.right, seen.right, seen.bottom, seen.top});
      const bool down = seen.bottom > 0 && may_hold({0, last_column, 0, seen.bottom - 1});
      if (down) look_in({seen.left, seen.right, --seen.bottom, seen.bottom});
      const bool up = seen.top < last_row && may_hold({0, last_column, seen.top + 1, last_row});
      if (up) look_in({seen.left, seen.right, ++seen.top, seen.top});
      grew = left || right || down || up;
    }
  }

  void find_candidates(const Box& box, Vector<NodePair>& pairs) const override {
    for_each_pair_in(
        {x_.cell_at(box.low.x), x_.cell_at(box.high.x), y_.cell_at(box.low.y), y_.cell_at(box.high.y)},
        [&](NodePair pair) { pairs.push_back(pair); });
  }

  [[nodiscard]] SpatialStats stats() const override {
    SpatialStats stats{pairs_,
                       {x_.origin, y_.origin},
                       x_.cell_size,
                       static_cast<std::size_t>(x_.cells),
                       static_cast<std::size_t>(y_.cells),
                       entries_};
    for (std::size_t cell = 0; cell < cells_.size(); ++cell)
      stats.fullest_cell = std::max(stats.fullest_cell, cells_[cell].size());
    return stats;
  }

private:
  struct Entry {
    std::size_t cell = 0;
    NodePair pair;
    bool done = false;

    bool operator<(const Entry& other) const {
      return cell != other.cell ? cell < other.cell : pair < other.pair;
    }
  };

  static constexpr std::size_t few_erasures = 32;
  static constexpr std::size_t usual_room_for_a_pair = 6;

  /// A small move mostly leaves a pair in its cells, which then need not be touched at all.
  bool cancel_erasure(Entry entry) {
    if (erasures_.size() > few_erasures) return false;
    for (Entry& erasure : erasures_) {
      if (erasure.cell != entry.cell || !(erasure.pair == entry.pair)) continue;
      erasure = erasures_.back();
      erasures_.pop_back();
      return true;
    }
    return false;
  }

  /// The pairs of a hub all share its cell, which is read once instead of once for each of them.
  void erase_cell_by_cell() {
    std::sort(erasures_.begin(), erasures_.end());
    for (auto first = erasures_.begin(), end = first; first != erasures_.end(); first = end) {
      const std::size_t cell = first->cell;
      while (end != erasures_.end() && end->cell == cell) ++end;
      for (std::size_t at = cells_[cell].size(); at-- > 0;) {
        const auto found = std::lower_bound(first, end, Entry{cell, cells_[cell][at]});
        if (found != end && found->pair == cells_[cell][at] && !std::exchange(found->done, true))
          cells_.erase_at(cell, at);
      }
    }
  }

  [[nodiscard]] Vec3 position(NodeId node) const { return world_.graph().position(node); }

  [[nodiscard]] std::size_t cell_of(int column, int row) const {
    return static_cast<std::size_t>(row) * static_cast<std::size_t>(x_.cells) +
           static_cast<std::size_t>(column);
  }

  [[nodiscard]] std::size_t cell_count() const { return cell_of(0, y_.cells); }

  void measure(NodePair pair) {
    covered_.include(position(pair.first));
    covered_.include(position(pair.second));
    measured_length_ += distance(position(pair.first), position(pair.second));
    ++measured_pairs_;
  }

  void finish_building() {
    filled_ = no_node;
    built_pairs_ = pairs_;
    built_entries_ = entries_;
  }

  /// Cells are about as wide as a pair is long, but no more in number than the pairs.
  void lay_out() {
    if (measured_pairs_ == 0) return;
    const Vec3 extent = covered_.high - covered_.low;
    const double longest = std::max(extent.x, extent.y);
    const auto count = static_cast<double>(measured_pairs_);
    double size = std::max(
        {1.5 * measured_length_ / count, std::sqrt(2 * extent.x * extent.y / count), longest / count});
    size = std::max(std::min(size, greatest_size_), least_size_);
    size = std::max(size, longest / most_cells_);
    if (size == 0) size = 1;
    const auto cells_over = [&](double span) {
      return static_cast<int>(std::min(std::floor(span / size) + 1, most_cells_));
    };
    x_ = {covered_.low.x, size, cells_over(extent.x)};
    y_ = {covered_.low.y, size, cells_over(extent.y)};
    covered_ = {covered_.low - Vec3{size, size, infinity}, covered_.high + Vec3{size, size, infinity}};
  }

  /// Whether it lies well outside the grid, where the border cells would fill up.
  [[nodiscard]] bool strays(NodePair pair) const {
    return !covered_.contains(position(pair.first)) || !covered_.contains(position(pair.second));
  }

  template <class Visit>
  void for_each_cell_under(NodePair pair, Visit visit) const {
    Vec3 from = position(pair.first);
    Vec3 to = position(pair.second);
    if (to.x < from.x) std::swap(from, to);
    const int first = x_.cell_at(from.x);
    const int last = x_.cell_at(to.x);
    const Box box = box_around(from, to);
    const double slack = 1e-12 * (std::abs(from.y) + std::abs(to.y));
    const auto height_at = [&](double x) {
      return mix(from, to, std::clamp((x - from.x) / (to.x - from.x), 0.0, 1.0)).y;
    };
    for (int column = first; column <= last; ++column) {
      const double enter = column == first ? from.y : height_at(x_.low_of(column));
      const double leave = column == last ? to.y : height_at(x_.high_of(column));
      const int top = y_.cell_at(std::min(std::max(enter, leave) + slack, box.high.y));
      for (int row = y_.cell_at(std::max(std::min(enter, leave) - slack, box.low.y)); row <= top; ++row)
        visit(cell_of(column, row));
    }
  }

  template <class Visit>
  void for_each_pair_in(CellBlock block, Visit visit) const {
    for (int row = block.bottom; row <= block.top; ++row)
      for (int column = block.left; column <= block.right; ++column)
        for (const NodePair pair : cells_[cell_of(column, row)]) visit(pair);
  }

  const GraphWorld& world_;
  Subject subject_;
  PooledLists<NodePair> cells_;
  Vector<Entry> erasures_;
  PairsByNode pairs_from_;
  int first_radius_;
  double most_cells_;
  double least_size_;
  double greatest_size_;
  Stages stages_;
  /// It holds the pairs whose first node is below this.
  NodeId filled_ = 0;
  std::size_t measured_pairs_ = 0;
  double measured_length_ = 0;
  CellAxis x_;
  CellAxis y_;
  Box covered_;
  /// Holds everything that was ever inserted.
  Box content_;
  std::size_t pairs_ = 0;
  std::size_t entries_ = 0;
  std::size_t stray_pairs_ = 0;
  std::size_t built_pairs_ = 0;
  std::size_t built_entries_ = 0;
};

} // namespace

Plugin spatial_grid_plugin() {
  return Plugin::of<SpatialIndex, CellIndex>({.name = "grid",
                                              .description = "Square cells, each listing what crosses it",
                                              .options = cell_index_options,
                                              .worlds = WorldKind::graph});
}

} // namespace cairn
