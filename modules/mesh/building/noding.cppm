/// From segments that may touch, overlap and cross to lattice edges that meet only at their ends.
export module cairn.mesh.noding;

import cairn.core;
import cairn.mesh;
import cairn.mesh.exact;
import cairn.std;

export namespace cairn::meshing {

/// Which piece a segment belongs to, and what it does there. See `Segment`.
struct Source {
  std::uint32_t piece;
  bool bounds;
  bool blocks;
};

/// Part of a piece's segment, from the lesser point to the greater.
struct Fragment {
  Point from;
  Point to;
  Source source;
};

/// Rounding alone would open a crack wherever a corner touches a slanted edge. So such corners are first
/// welded into the edge; then snap rounding, which can close a gap but never opens one, does the rest.
class Noder {
public:
  explicit Noder(Memory memory)
      : corners_(memory), homes_(memory), welds_(memory), rounded_(memory), points_(memory), stops_(memory),
        fragments_(memory) {}

  /// The pieces lie within `frame`.
  void run(std::span<const Piece* const> pieces, const Rect& frame) {
    frame_ = frame;
    collect_corners(pieces);
    rounded_.clear();
    for (std::uint32_t index = 0; index < pieces.size(); ++index)
      for (const Segment& segment : pieces[index]->segments)
        weld(segment, {index, segment.bounds, segment.blocks});
    collect_points();
    fragments_.clear();
    for (const Fragment& segment : rounded_) route(segment);
    std::sort(fragments_.begin(), fragments_.end(), [](const Fragment& a, const Fragment& b) {
      return a.from == b.from ? a.to < b.to : a.from < b.from;
    });
  }

  /// In order, without repeats, the frame's corners included.
  [[nodiscard]] inline std::span<const Point> points() const { return points_; }
  [[nodiscard]] inline std::span<const Fragment> fragments() const { return fragments_; }

private:
  static constexpr double weld_reach = 1.5;
  /// No corner moves further, even in a crowd.
  static constexpr double home_reach = 2.25;

  template <class Item>
  static void sort_unique(Vector<Item>& items) {
    std::sort(items.begin(), items.end());
    items.erase(std::unique(items.begin(), items.end()), items.end());
  }

  static inline void append(Vector<Fragment>& list, Point a, Point b, Source source) {
    if (a != b) list.push_back({std::min(a, b), std::max(a, b), source});
  }

  /// The frame must stay straight, so it draws corners to itself instead of bending to them.
  [[nodiscard]] inline Vec2 framed(Vec2 point) const {
    for (const auto axis : {&Vec2::x, &Vec2::y}) {
      if (point.*axis <= frame_.low.*axis + weld_reach) point.*axis = frame_.low.*axis;
      if (point.*axis >= frame_.high.*axis - weld_reach) point.*axis = frame_.high.*axis;
    }
    return point;
  }

  void collect_corners(std::span<const Piece* const> pieces) {
    corners_.clear();
    for (const Piece* piece : pieces)
      for (const Segment& segment : piece->segments) {
        corners_.push_back(framed(segment.from));
        corners_.push_back(framed(segment.to));
      }
    sort_unique(corners_);
    // Corners that nearly coincide share one lattice point, or their edges would leave a sliver between them.
    homes_.clear();
    for (std::size_t corner = 0; corner < corners_.size(); ++corner) {
      homes_.push_back(snapped(corners_[corner]));
      for (std::size_t other = first_from(corners_[corner].x - weld_reach); other < corner; ++other) {
        if (std::abs(corners_[other].y - corners_[corner].y) > weld_reach ||
            distance(to_vec(homes_[other]), corners_[corner]) > home_reach ||
            distance(corners_[other], corners_[corner]) > weld_reach)
          continue;
        homes_.back() = homes_[other];
        break;
      }
    }
  }

  [[nodiscard]] inline std::size_t first_from(double x) const {
    return static_cast<std::size_t>(std::lower_bound(corners_.begin(), corners_.end(), Vec2{x, -infinity}) -
                                    corners_.begin());
  }

  void weld(const Segment& segment, Source source) {
    const Vec2 from = std::min(framed(segment.from), framed(segment.to));
    const Vec2 to = std::max(framed(segment.from), framed(segment.to));
    const double bottom = std::min(from.y, to.y) - weld_reach;
    const double top = std::max(from.y, to.y) + weld_reach;
    Point last;
    Point end;
    welds_.clear();
    for (std::size_t at = first_from(from.x - weld_reach);
         at < corners_.size() && corners_[at].x <= to.x + weld_reach; ++at) {
      const Vec2 corner = corners_[at];
      if (corner.y < bottom || corner.y > top) continue;
      if (corner == from) last = homes_[at];
      if (corner == to) end = homes_[at];
      if (corner != from && corner != to && near_segment(from, to, corner, weld_reach))
        welds_.emplace_back(dot(to_vec(homes_[at]) - from, to - from), homes_[at]);
    }
    std::sort(welds_.begin(), welds_.end(), [](const auto& a, const auto& b) {
      return a.first == b.first ? a.second < b.second : a.first < b.first;
    });
    const Point start = last;
    for (const auto& weld : welds_)
      if (weld.second != start && weld.second != end)
        append(rounded_, std::exchange(last, weld.second), weld.second, source);
    append(rounded_, last, end, source);
  }

  void collect_points() {
    const Point low = snapped(frame_.low);
    const Point high = snapped(frame_.high);
    points_ = {low, {low.x, high.y}, {high.x, low.y}, high};
    points_.insert(points_.end(), homes_.begin(), homes_.end());
    std::sort(rounded_.begin(), rounded_.end(),
              [](const Fragment& a, const Fragment& b) { return a.from.x < b.from.x; });
    for (auto a = rounded_.begin(); a != rounded_.end(); ++a) {
      const std::int64_t bottom = std::min(a->from.y, a->to.y);
      const std::int64_t top = std::max(a->from.y, a->to.y);
      for (auto b = a + 1; b != rounded_.end() && b->from.x <= a->to.x; ++b)
        if (std::max(b->from.y, b->to.y) >= bottom && std::min(b->from.y, b->to.y) <= top)
          add_crossing(*a, *b);
    }
    sort_unique(points_);
  }

  inline void add_crossing(const Fragment& a, const Fragment& b) {
    const std::int64_t before = orient(b.from, b.to, a.from);
    const std::int64_t after = orient(b.from, b.to, a.to);
    if (!opposite_signs(before, after) ||
        !opposite_signs(orient(a.from, a.to, b.from), orient(a.from, a.to, b.to)))
      return;
    const std::int64_t part = std::abs(before);
    const std::int64_t whole = part + std::abs(after);
    points_.push_back({a.from.x + rounded_share(a.to.x - a.from.x, part, whole),
                       a.from.y + rounded_share(a.to.y - a.from.y, part, whole)});
  }

  /// Leads a segment through every point whose pixel it enters. A pixel includes its lower left corner.
  void route(const Fragment& segment) {
    const Point direction = segment.to - segment.from;
    const std::int64_t width = direction.x + std::abs(direction.y);
    const std::int64_t bottom = std::min(segment.from.y, segment.to.y);
    const std::int64_t top = std::max(segment.from.y, segment.to.y);
    stops_.clear();
    for (auto point = std::lower_bound(points_.begin(), points_.end(), Point{segment.from.x, bottom});
         point != points_.end() && point->x <= segment.to.x; ++point) {
      if (point->y < bottom || point->y > top) continue;
      const std::int64_t offset = 2 * outer(direction, *point - segment.from);
      if (std::abs(offset) < width || offset == direction.x - direction.y) stops_.push_back(*point);
    }
    if (direction.y < 0)
      std::sort(stops_.begin(), stops_.end(),
                [](Point a, Point b) { return a.x == b.x ? a.y > b.y : a.x < b.x; });
    for (std::size_t i = 1; i < stops_.size(); ++i)
      append(fragments_, stops_[i - 1], stops_[i], segment.source);
  }

  Rect frame_;
  Vector<Vec2> corners_;
  /// The lattice point of each corner.
  Vector<Point> homes_;
  Vector<std::pair<double, Point>> welds_;
  Vector<Fragment> rounded_;
  Vector<Point> points_;
  Vector<Point> stops_;
  Vector<Fragment> fragments_;
};

} // namespace cairn::meshing
