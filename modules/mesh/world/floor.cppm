/// The heights of a mesh with storeys. They are in the user's units, and places are in steps.
export module cairn.mesh.world:floor;

import cairn.core;
import cairn.std;
import :plane;

export namespace cairn {

/// A straight leg of a path, which takes heights from the floors under it.
class DrapedLeg {
public:
  /// It begins at the last of the points.
  DrapedLeg(Vec2 start, Vec2 end, const Lattice& lattice, double slack, Vector<Vec3>& points)
      : from(start), way(end - start), share_of_step(1 / length(way)), lattice_(lattice),
        drape_(points, slack) {}

  [[nodiscard]] inline Vec2 at(double share) const { return from + way * share; }
  /// So many steps apart, up to a share of its length.
  template <class HeightAt>
  inline void sample_until(double end, double spacing, HeightAt height_at) {
    const double stride = spacing * share_of_step;
    for (const double last = std::min(end, 1 - share_of_step) - stride; sampled_ < last;)
      add(sampled_ + stride, height_at(at(sampled_ + stride)));
  }
  /// Whether it lies clear of the last sample and of the end.
  [[nodiscard]] inline bool is_new(double share) const {
    return share - sampled_ >= share_of_step && 1 - share >= share_of_step;
  }
  inline void add(double share, double height) {
    const Vec3 flat = lattice_.to_world(at(sampled_ = share));
    drape_.add(share, {flat.x, flat.y, height});
  }

  const Vec2 from;
  const Vec2 way;
  const double share_of_step;

private:
  Lattice lattice_;
  Drape drape_;
  double sampled_ = 0;
};

/// The ground under some polygons, of which none lies over another.
class Floor {
public:
  explicit Floor(double step) : max_step(step) {}
  virtual ~Floor() = default;

  /// The point lies in one of those polygons, or all but.
  [[nodiscard]] virtual double height_at(Vec2 point) const = 0;
  /// Gives the leg the heights that it needs to follow this floor, up to a share of its length.
  virtual void sample(DrapedLeg& leg, double end) const = 0;
  /// Whether it has a height in that range anywhere in the box.
  [[nodiscard]] virtual bool reaches(const Rect& box, double lowest, double highest) const = 0;

  /// Two floors that meet are joined if their heights differ by no more.
  double max_step;
  /// No other floor of its chunk is joined to it.
  bool is_alone = false;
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
