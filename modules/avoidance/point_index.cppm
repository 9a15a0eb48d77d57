export module cairn.avoidance:point_index;

import cairn.core;
import cairn.std;

export namespace cairn {

/// Points sorted into square cells. The cells wrap round, so its memory follows the points wherever they lie.
class PointIndex {
public:
  struct Entry {
    Vec2 point;
    double radius;
    std::uint32_t item;
  };

  explicit PointIndex(Memory memory) : added_(memory), cells_(memory), sorted_(memory), ends_(memory) {}

  void reserve(std::size_t points) {
    added_.reserve(points);
    cells_.reserve(points);
    sorted_.reserve(points);
    ends_.reserve(std::size_t{side_for(points)} * side_for(points) + 1);
  }
  inline void clear() { added_.clear(); }
  inline void add(const Entry& entry) { added_.push_back(entry); }
  /// After adding, and before any search.
  void sort(double cell_size) {
    per_unit_ = 1 / cell_size;
    side_ = side_for(added_.size());
    ends_.assign(std::size_t{side_} * side_ + 1, 0);
    cells_.clear();
    for (const Entry& entry : added_)
      ++ends_[cells_.emplace_back(wrapped(line_at(entry.point.y)) * side_ + wrapped(line_at(entry.point.x))) +
              1];
    std::uint32_t sum = 0;
    for (std::uint32_t& end : ends_) sum += std::exchange(end, sum);
    sorted_.resize(added_.size());
    for (std::size_t at = 0; at < added_.size(); ++at) sorted_[ends_[cells_[at] + 1]++] = added_[at];
  }

  /// Cell by cell.
  [[nodiscard]] inline std::span<const Entry> entries() const { return sorted_; }

  /// Calls `visit(entry)` once for each point that is no further off.
  template <class Visit>
  inline void for_each_within(Vec2 point, double reach, Visit visit) const {
    const auto lines = [&](double middle) {
      const std::int64_t first = line_at(middle - reach);
      const std::int64_t count = std::min<std::int64_t>(line_at(middle + reach) - first + 1, side_);
      return std::pair(wrapped(first), wrapped(first) + static_cast<std::uint32_t>(count));
    };
    const auto scan = [&](std::uint32_t first, std::uint32_t end) {
      for (std::uint32_t at = ends_[first]; at < ends_[end]; ++at)
        if (squared_distance(sorted_[at].point, point) <= reach * reach) visit(sorted_[at]);
    };
    const auto [left, right] = lines(point.x);
    for (auto [row, end] = lines(point.y); row < end; ++row) {
      const std::uint32_t first = wrapped(row) * side_;
      scan(first + left, first + std::min(right, side_));
      if (right > side_) scan(first, first + right - side_);
    }
  }

private:
  static constexpr std::uint32_t side_for(std::size_t points) {
    std::uint32_t side = 1;
    while (std::size_t{side} * side < 2 * points) side *= 2;
    return side;
  }
  [[nodiscard]] inline std::int64_t line_at(double coordinate) const {
    return static_cast<std::int64_t>(std::clamp(coordinate * per_unit_, -0x1p40, 0x1p40) + 0x1p40);
  }
  [[nodiscard]] inline std::uint32_t wrapped(std::int64_t line) const {
    return static_cast<std::uint32_t>(line) & (side_ - 1);
  }

  double per_unit_ = 1;
  std::uint32_t side_ = 1;
  Vector<Entry> added_;
  Vector<std::uint32_t> cells_;
  Vector<Entry> sorted_;
  /// After a 0, where each cell's entries end.
  Vector<std::uint32_t> ends_;
};

} // namespace cairn
