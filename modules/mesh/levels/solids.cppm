/// A level's triangles and obstacles, for asking whether a short line is free of them.
export module cairn.mesh.solids;

import cairn.core;
import cairn.std;

export namespace cairn::meshing {

class Solids {
public:
  using Triangle = std::array<Vec3, 3>;

  /// They are sorted into squares of that side, or larger ones if there would be too many.
  Solids(Vector<Triangle> triangles, double side)
      : triangles_(std::move(triangles)), side_(side), entries_(triangles_.get_allocator()) {
    while (entry_count() > 16 * static_cast<double>(triangles_.size()) + 65536) side_ *= 2;
    for (std::size_t index = 0; index < triangles_.size(); ++index) {
      const Box box = box_of(triangles_[index]);
      for (int y = square_at(box.low.y); y <= square_at(box.high.y); ++y)
        for (int x = square_at(box.low.x); x <= square_at(box.high.x); ++x)
          entries_.push_back({{x, y}, index});
    }
    std::sort(entries_.begin(), entries_.end());
  }

  [[nodiscard]] bool block(Vec3 from, Vec3 to) const {
    const Box box = box_around(from, to);
    for (int y = square_at(box.low.y); y <= square_at(box.high.y); ++y)
      for (int x = square_at(box.low.x); x <= square_at(box.high.x); ++x)
        for (auto entry = std::lower_bound(entries_.begin(), entries_.end(), Entry{{x, y}, 0});
             entry != entries_.end() && entry->first == std::pair(x, y); ++entry)
          if (pierces(from, to, triangles_[entry->second])) return true;
    return false;
  }

private:
  using Entry = std::pair<std::pair<int, int>, std::size_t>;

  static Box box_of(const Triangle& triangle) {
    Box box = box_around(triangle[0], triangle[1]);
    box.include(triangle[2]);
    return box;
  }

  /// Borders count, and a shared one gives both its triangles the same number, so no line slips between them.
  static bool pierces(Vec3 from, Vec3 to, const Triangle& triangle) {
    const Vec3 normal = cross_product(triangle[1] - triangle[0], triangle[2] - triangle[0]);
    const double before = dot(from - triangle[0], normal);
    const double after = dot(to - triangle[0], normal);
    if (before * after > 0 || before == after) return false;
    for (std::size_t at = 0; at < 3; ++at)
      if (dot(to - from, cross_product(triangle[at] - from, triangle[(at + 1) % 3] - from)) *
              (after - before) <
          0)
        return false;
    return true;
  }

  [[nodiscard]] int square_at(double place) const { return static_cast<int>(std::floor(place / side_)); }

  [[nodiscard]] double entry_count() const {
    double count = 0;
    for (const Triangle& triangle : triangles_) {
      const Box box = box_of(triangle);
      count += ((box.high.x - box.low.x) / side_ + 2) * ((box.high.y - box.low.y) / side_ + 2);
    }
    return count;
  }

  Vector<Triangle> triangles_;
  double side_;
  Vector<Entry> entries_;
};

} // namespace cairn::meshing
