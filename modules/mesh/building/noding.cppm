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

  /// Ties are broken, since the order bears on the work that is counted, and so on where a build pauses.
  constexpr bool operator<(const Fragment& other) const {
    if (from != other.from) return from < other.from;
    return to != other.to ? to < other.to : source.piece < other.source.piece;
  }
};

/// Rounding alone would open a crack wherever a corner touches a slanted edge. So such corners are first
/// welded into the edge; then snap rounding, which can close a gap but never opens one, does the rest.
class Noder {
public:
  explicit Noder(Memory memory)
      : corners_(memory), homes_(memory), welds_(memory), rounded_(memory), points_(memory), stops_(memory),
        fragments_(memory) {}

  /// The pieces lie within `frame`.
  void run(Stages& stages, Pieces pieces, const Rect& frame) {
    stages.once([&] { begin(pieces, frame); });
    for_each_segment(stages, pieces, [&](const Segment& segment) {
      corners_.push_back(framed(segment.from));
      corners_.push_back(framed(segment.to));
    });
    sort_unique(stages, corners_);
    stages.sweep(corners_.size(), 2, [&](std::size_t corner) { stages.spend(find_home(corner)); });
    for_each_segment(stages, pieces, [&](const Segment& segment) {
      stages.spend(weld(segment, {piece_, segment.bounds, segment.blocks}));
    });
    stages.sort(rounded_).sweep(rounded_.size(), 1, [&](std::size_t at) { stages.spend(add_crossings(at)); });
    sort_unique(stages, points_);
    stages.sweep(rounded_.size(), 1, [&](std::size_t at) { stages.spend(route(rounded_[at])); })
        .sort(fragments_);
  }

  /// In order, without repeats, the frame's corners included.
  [[nodiscard]] inline std::span<const Point> points() const { return points_; }
  [[nodiscard]] inline std::span<const Fragment> fragments() const { return fragments_; }

private:
  static constexpr double weld_reach = 1.5;
  /// No corner moves further, even in a crowd.
  static constexpr double home_reach = 2.25;
  /// A step that scans many corners or segments returns the work of that.
  static constexpr std::size_t scans_per_work = 24;

  void begin(Pieces pieces, const Rect& frame) {
    frame_ = frame;
    std::size_t segments = 0;
    for (const Piece* piece : pieces) segments += piece->segments.size();
    // With room to spare, since outgrowing a large list cannot pause.
    const auto renew = [&](auto&... lists) { ((lists.clear(), lists.reserve(2 * segments + 4)), ...); };
    renew(corners_, homes_, rounded_, points_, fragments_);
    const Point low = snapped(frame.low);
    const Point high = snapped(frame.high);
    points_ = {low, {low.x, high.y}, {high.x, low.y}, high};
  }

  template <class Visit>
  void for_each_segment(Stages& stages, Pieces pieces, Visit visit) {
    stages.once([&] { piece_ = segment_ = 0; }).until([&](Budget& budget) {
      for (; piece_ < pieces.size(); ++piece_, segment_ = 0)
        for (const Vector<Segment>& all = pieces[piece_]->segments; segment_ < all.size(); budget.spend(1)) {
          if (budget.spent()) return false;
          visit(all[segment_++]);
        }
      return true;
    });
  }

  template <class Item>
  void sort_unique(Stages& stages, Vector<Item>& items) {
    stages.sort(items)
        .once([&] { distinct_ = 0; })
        .sweep(items.size(), scans_per_work,
               [&](std::size_t at) {
                 if (at == 0 || items[at] != items[distinct_ - 1]) items[distinct_++] = items[at];
               })
        .once([&] { items.resize(distinct_); });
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

  /// Corners that nearly coincide share one lattice point, or their edges would leave a sliver between them.
  std::uint64_t find_home(std::size_t corner) {
    const Vec2 place = corners_[corner];
    const std::size_t first = first_from(place.x - weld_reach);
    std::size_t other = first;
    while (other < corner && (std::abs(corners_[other].y - place.y) > weld_reach ||
                              distance(to_vec(homes_[other]), place) > home_reach ||
                              distance(corners_[other], place) > weld_reach))
      ++other;
    homes_.push_back(other < corner ? homes_[other] : snapped(place));
    points_.push_back(homes_.back());
    return (other - first) / scans_per_work;
  }

  [[nodiscard]] inline std::size_t first_from(double x) const {
    return static_cast<std::size_t>(std::lower_bound(corners_.begin(), corners_.end(), Vec2{x, -infinity}) -
                                    corners_.begin());
  }

  std::uint64_t weld(const Segment& segment, Source source) {
    const Vec2 from = std::min(framed(segment.from), framed(segment.to));
    const Vec2 to = std::max(framed(segment.from), framed(segment.to));
    const double bottom = std::min(from.y, to.y) - weld_reach;
    const double top = std::max(from.y, to.y) + weld_reach;
    Point last;
    Point end;
    welds_.clear();
    const std::size_t first = first_from(from.x - weld_reach);
    std::size_t at = first;
    for (; at < corners_.size() && corners_[at].x <= to.x + weld_reach; ++at) {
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
    return (at - first) / scans_per_work + welds_.size();
  }

  /// With the segments that begin further right.
  std::uint64_t add_crossings(std::size_t index) {
    const Fragment& a = rounded_[index];
    const std::int64_t bottom = std::min(a.from.y, a.to.y);
    const std::int64_t top = std::max(a.from.y, a.to.y);
    std::size_t at = index + 1;
    std::size_t near = 0;
    for (; at < rounded_.size() && rounded_[at].from.x <= a.to.x; ++at) {
      const Fragment& b = rounded_[at];
      if (std::max(b.from.y, b.to.y) < bottom || std::min(b.from.y, b.to.y) > top) continue;
      add_crossing(a, b);
      ++near;
    }
    return (at - index + 4 * near) / scans_per_work;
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
  std::uint64_t route(const Fragment& segment) {
    const Point direction = segment.to - segment.from;
    const std::int64_t width = direction.x + std::abs(direction.y);
    const std::int64_t bottom = std::min(segment.from.y, segment.to.y);
    const std::int64_t top = std::max(segment.from.y, segment.to.y);
    stops_.clear();
    const auto first = std::lower_bound(points_.begin(), points_.end(), Point{segment.from.x, bottom});
    auto point = first;
    for (; point != points_.end() && point->x <= segment.to.x; ++point) {
      if (point->y < bottom || point->y > top) continue;
      const std::int64_t offset = 2 * outer(direction, *point - segment.from);
      if (std::abs(offset) < width || offset == direction.x - direction.y) stops_.push_back(*point);
    }
    if (direction.y < 0)
      std::sort(stops_.begin(), stops_.end(),
                [](Point a, Point b) { return a.x == b.x ? a.y > b.y : a.x < b.x; });
    for (std::size_t i = 1; i < stops_.size(); ++i)
      append(fragments_, stops_[i - 1], stops_[i], segment.source);
    return static_cast<std::size_t>(point - first) / scans_per_work + stops_.size() / 4;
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
  // How far `for_each_segment` and `sort_unique` have come.
  std::uint32_t piece_ = 0;
  std::uint32_t segment_ = 0;
  std::size_t distinct_ = 0;
};

} // namespace cairn::meshing
