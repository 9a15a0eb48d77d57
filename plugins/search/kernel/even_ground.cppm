export module cairn.kernel:even_ground;

import cairn.core;
import cairn.grid;
import cairn.std;

export namespace cairn {

/// Its costs are more than a few patches, so that most paths meet them.
inline bool has_terrain(const Grid& grid) {
  return grid.cost_borders().size() > 256 + grid.free_count() / 256;
}

/// Where a grid's cells cost a unit the same as all those around them, and have no link. The rest are
/// borders.
class EvenGround {
public:
  explicit EvenGround(const Grid& grid) : grid_(grid) {}

  void weigh_by(const Filter* filter) {
    filter_ = filter != nullptr && (filter->weighed() & grid_.tags_in_use()) != 0 ? filter : nullptr;
  }

  [[nodiscard]] std::size_t border_count() const {
    return grid_.cost_borders().size() + (filter_ != nullptr ? grid_.tag_borders().size() : 0);
  }
  [[nodiscard, gnu::always_inline]] inline bool is_border(Cell cell) const {
    return grid_.cost_borders().contains(cell) || (filter_ != nullptr && grid_.tag_borders().contains(cell));
  }
  /// As `CellMarks::word`.
  template <bool along_row>
  [[nodiscard, gnu::always_inline]] inline std::uint64_t borders(int position, int line) const {
    return grid_.cost_borders().word<along_row>(position, line) |
           (filter_ != nullptr ? grid_.tag_borders().word<along_row>(position, line) : 0);
  }
  [[nodiscard, gnu::always_inline]] inline double cost_of(NodeId node) const {
    return grid_.cost_of(node, filter_);
  }

private:
  const Grid& grid_;
  /// Null unless it weighs a tag.
  const Filter* filter_ = nullptr;
};

} // namespace cairn
