export module cairn.mesh.cell_floor;

import cairn.core;
import cairn.mesh;
import cairn.mesh.heightfield;
import cairn.mesh.world;
import cairn.std;

export namespace cairn::meshing {

/// A patch's heights: a plane for each cell, or one for all.
class CellFloor final : public Floor {
public:
  /// `origin` is the heightfield's, in cells. It takes in the cells round the patch too, so that both sides
  /// of a seam read the same one.
  CellFloor(const Heightfield& field, std::span<const std::uint32_t> patch, Vec2 origin,
            const LevelRules& rules, Memory memory)
      : Floor(rules.settings.max_step + 1e-3), cell_(rules.cell_steps()), per_step_(1 / cell_),
        planes_(memory) {
    const std::span<const Stand> stands = field.stands();
    const auto for_each_stand = [&](auto visit) {
      for (const std::uint32_t at : patch) visit(stands[at]);
      for (const std::uint32_t at : patch)
        for (std::size_t side = 0; side < 4; ++side)
          for (const std::uint32_t near :
               {field.beside(at, side), field.beside(field.beside(at, side), (side + 1) % 4)})
            if (near != no_index) visit(stands[near]);
    };
    const Stand& first = stands[patch.front()];
    Rect cells;
    bool is_plane = true;
    for (const std::uint32_t at : patch) {
      const Stand& stand = stands[at];
      cells.include(Vec2{1.0 * stand.x, 1.0 * stand.y});
      is_plane =
          is_plane && std::abs(height_on(first.plane, {1.0 * stand.x - first.x, 1.0 * stand.y - first.y}) -
                               stand.plane.height) < 1e-3;
    }
    cells = cells.grown(1);
    low_ = origin + cells.low;
    columns_ = static_cast<int>(cells.size().x) + 1;
    rows_ = static_cast<int>(cells.size().y) + 1;
    usual_ = first.plane;
    usual_middle_ = origin + Vec2{first.x + 0.5, first.y + 0.5};
    if (is_plane) return;
    planes_.assign(static_cast<unsigned>(columns_ * rows_), {unset, 0, 0});
    for_each_stand([&](const Stand& stand) {
      CellPlane& plane =
          planes_[index_of(stand.x - static_cast<int>(cells.low.x), stand.y - static_cast<int>(cells.low.y))];
      if (plane.height == unset) plane = stand.plane;
    });
  }

  [[nodiscard]] inline double height_at(Vec2 point) const override {
    const Vec2 place = point * per_step_;
    const int x = column_at(place.x);
    const int y = row_at(place.y);
    if (planes_.empty() || planes_[index_of(x, y)].height == unset)
      return height_on(usual_, place - usual_middle_);
    return height_on(planes_[index_of(x, y)], place - low_ - Vec2{x + 0.5, y + 0.5});
  }

  void sample(DrapedLeg& leg, double end) const override {
    if (!planes_.empty()) leg.sample_until(end, cell_, [&](Vec2 point) { return height_at(point); });
  }

  [[nodiscard]] bool reaches(const Rect& box, double lowest, double highest) const override {
    for (int y = row_at(box.low.y / cell_); y <= row_at(box.high.y / cell_); ++y)
      for (int x = column_at(box.low.x / cell_); x <= column_at(box.high.x / cell_); ++x) {
        const double height = planes_.empty()
                                  ? height_on(usual_, low_ + Vec2{x + 0.5, y + 0.5} - usual_middle_)
                                  : planes_[index_of(x, y)].height;
        if (height < infinity && height >= lowest && height <= highest) return true;
      }
    return false;
  }

private:
  static constexpr float unset = std::numeric_limits<float>::infinity();

  static inline double height_on(const CellPlane& plane, Vec2 from_middle) {
    return plane.height + plane.slope_x * from_middle.x + plane.slope_y * from_middle.y;
  }
  [[nodiscard]] inline int column_at(double x) const {
    return static_cast<int>(std::clamp(x - low_.x, 0.0, columns_ - 1.0));
  }
  [[nodiscard]] inline int row_at(double y) const {
    return static_cast<int>(std::clamp(y - low_.y, 0.0, rows_ - 1.0));
  }
  [[nodiscard]] inline std::size_t index_of(int x, int y) const {
    return static_cast<unsigned>(y * columns_ + x);
  }

  /// In steps.
  double cell_;
  // In cells.
  double per_step_;
  Vec2 low_;
  int columns_ = 0;
  int rows_ = 0;
  Vec2 usual_middle_;
  CellPlane usual_{};
  Vector<CellPlane> planes_;
};

} // namespace cairn::meshing
