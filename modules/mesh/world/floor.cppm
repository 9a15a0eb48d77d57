/// The heights of a mesh with storeys. They are in the user's units, and places are in steps.
export module cairn.mesh.world:floor;

import cairn.core;
import cairn.std;
import :plane;

export namespace cairn {

/// The ground under some polygons, of which none lies over another.
class Floor {
public:
  explicit Floor(double step) : max_step(step) {}
  virtual ~Floor() = default;

  /// The point lies in one of those polygons, or all but.
  [[nodiscard]] virtual double height_at(Vec2 point) const = 0;
  /// How far apart a line must take its heights to follow it; infinite on a plane.
  [[nodiscard]] virtual double sample_spacing() const = 0;
  /// Whether it has a height in that range anywhere in the box.
  [[nodiscard]] virtual bool reaches(const Rect& box, double lowest, double highest) const = 0;

  /// Two floors that meet are joined if their heights differ by no more.
  double max_step;
};

/// Which floors a point may be standing on. The best is the one just below it.
struct Storey {
  double height;
  double headroom;

  /// Infinite for a floor that it is not on.
  [[nodiscard]] constexpr double misfit(double floor) const {
    const double misfit = height >= floor ? height - floor : 2 * (floor - height);
    return misfit < headroom ? misfit : infinity;
  }
};

} // namespace cairn
