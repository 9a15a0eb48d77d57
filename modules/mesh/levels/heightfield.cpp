// A triangle fills every cell that it enters, so hairline cracks close and no wall is missed. One that only
// touches a cell does not fill it, so walls that lie between cells lose nothing.
module cairn.mesh.heightfield;

import cairn.core;
import cairn.mesh;
import cairn.std;

namespace cairn::meshing {
namespace {

constexpr double height_rounding = 1e-4;
// In cells.
constexpr double grazing_depth = 1e-3;
/// A wall is taken to lie so far behind its face.
constexpr double wall_inset = 4e-3;
/// Ground that covers these points in from a cell's corners fills it.
constexpr double corner_inset = 1.0 / 16;
constexpr std::int16_t far_from_walls = 1000;

/// Visits the corners of what lies of a convex ring between two lines, in order.
template <class Visit>
inline void clip_to_strip(std::span<const Vec3> ring, double Vec3::* axis, double low, double high,
                          Visit visit) {
  Vec3 from = ring.back();
  for (const Vec3 to : ring) {
    const bool rising = from.*axis < to.*axis;
    for (const double line : {rising ? low : high, rising ? high : low})
      if ((from.*axis < line && to.*axis > line) || (from.*axis > line && to.*axis < line))
        visit(mix(from, to, (line - from.*axis) / (to.*axis - from.*axis)));
    if (to.*axis >= low && to.*axis <= high) visit(to);
    from = to;
  }
}

/// Those that a range enters, from the first to before the second.
std::pair<int, int> cells_entered(const Interval& range, int side) {
  const auto clamped = [&](double place) { return static_cast<int>(std::clamp(place, 0.0, 1.0 * side)); };
  return {clamped(range.low + grazing_depth), clamped(range.high + 1 - grazing_depth)};
}

Interval range_of(std::span<const Vec3> ring, double Vec3::* axis) {
  Interval range;
  for (const Vec3 corner : ring) range.include(corner.*axis);
  return range;
}

} // namespace

Heightfield::Heightfield(Vec2 origin, int side, const LevelSettings& settings, Memory memory)
    : origin_(origin), side_(side), settings_(settings), least_headroom_(settings.headroom - height_rounding),
      least_upward_(direction_at(radians(settings.max_slope)).x - 1e-6), solids_(memory),
      firsts_(static_cast<std::size_t>(side * side) + 1, no_index, memory), column_(memory),
      row_heights_(static_cast<unsigned>(side), Interval{}, memory), stands_(memory) {
  solids_.reserve(3 * firsts_.size());
  stands_.reserve(firsts_.size());
}

void Heightfield::add(std::span<const Vec3> triangle, bool is_floor) {
  const Vec3 u = triangle[1] - triangle[0];
  const Vec3 v = triangle[2] - triangle[0];
  const Vec3 normal = unit({u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x});
  if (normal == Vec3{}) return;
  const bool walkable = normal.z >= (is_floor ? 1e-3 : least_upward_);
  const Vec3 inset = walkable ? Vec3{} : Vec3{normal.x, normal.y} * wall_inset;
  std::array<Vec3, 3> corners;
  for (std::size_t at = 0; at < 3; ++at)
    corners[at] = Vec3{triangle[at].x / settings_.cell_size - origin_.x,
                       triangle[at].y / settings_.cell_size - origin_.y, triangle[at].z} -
                  inset;
  const std::size_t before = solids_.size();
  walkable ? add_ground(corners, normal) : add_wall(corners);
  // Imported floors end where they are walkable, and may be narrower than a cell.
  for (std::size_t at = before; is_floor && at < solids_.size(); ++at) solids_[at].corners = 0xf;
}

inline void Heightfield::add_solid(int x, int y, Solid solid) {
  solid.next = std::exchange(firsts_[static_cast<unsigned>(y * side_ + x)], count_of(solids_));
  solids_.push_back(solid);
}

void Heightfield::add_ground(const std::array<Vec3, 3>& corners, Vec3 normal) {
  const Vec2 slope = Vec2{normal.x, normal.y} * (-settings_.cell_size / normal.z);
  const double half_rise = (std::abs(slope.x) + std::abs(slope.y)) / 2;
  for (auto [y, rows_end] = cells_entered(range_of(corners, &Vec3::y), side_); y < rows_end; ++y) {
    Interval along;
    Interval heights;
    clip_to_strip(corners, &Vec3::y, y + grazing_depth, y + 1 - grazing_depth, [&](Vec3 point) {
      along.include(point.x);
      heights.include(point.z);
    });
    std::array<Interval, 2> covered;
    for (std::size_t line = 0; line < 2; ++line) {
      const double at = line == 0 ? y + corner_inset : y + 1 - corner_inset;
      clip_to_strip(corners, &Vec3::y, at, at, [&](Vec3 point) {
        covered[line].include(point.x - 1e-9), covered[line].include(point.x + 1e-9);
      });
    }
    for (auto [x, end] = cells_entered(along, side_); x < end; ++x) {
      const double middle = corners[0].z + dot(slope, Vec2{x + 0.5 - corners[0].x, y + 0.5 - corners[0].y});
      unsigned bits = 0;
      for (const Interval& line : covered)
        bits = bits << 2U | (line.contains(x + corner_inset) ? 1U : 0U) |
               (line.contains(x + 1 - corner_inset) ? 2U : 0U);
      const auto within_row = [&](double height) {
        return static_cast<float>(std::clamp(height, heights.low, heights.high));
      };
      add_solid(x, y,
                {within_row(middle - half_rise),
                 within_row(middle + half_rise),
                 {static_cast<float>(middle), static_cast<float>(slope.x), static_cast<float>(slope.y)},
                 no_index,
                 true,
                 static_cast<std::uint8_t>(bits)});
    }
  }
}

/// It joins a wall that leaves no headroom beside it, so that columns stay short.
inline void Heightfield::add_wall_solid(int x, int y, Interval heights) {
  const auto bottom = static_cast<float>(heights.low);
  const auto top = static_cast<float>(heights.high);
  for (std::uint32_t at = firsts_[static_cast<unsigned>(y * side_ + x)]; at != no_index;
       at = solids_[at].next) {
    Solid& other = solids_[at];
    if (other.walkable || std::max(bottom - other.top, other.bottom - top) >= least_headroom_) continue;
    other.bottom = std::min(other.bottom, bottom);
    other.top = std::max(other.top, top);
    return;
  }
  add_solid(x, y, {bottom, top, {}, no_index, false, 0});
}

void Heightfield::add_wall(const std::array<Vec3, 3>& corners) {
  const Interval rows = range_of(corners, &Vec3::y);
  for (auto [y, rows_end] = cells_entered(rows, side_); y < rows_end; ++y) {
    if (rows.low >= y && rows.high <= y + 1) return add_wall_row(y, corners);
    std::array<Vec3, 8> strip;
    std::size_t count = 0;
    clip_to_strip(corners, &Vec3::y, y + grazing_depth, y + 1 - grazing_depth,
                  [&](Vec3 point) { strip[count++] = point; });
    add_wall_row(y, {strip.data(), count});
  }
}

/// A convex ring is lowest and highest in a cell where its edges end or leave that cell.
inline void Heightfield::add_wall_row(int y, std::span<const Vec3> ring) {
  const Interval along = range_of(ring, &Vec3::x);
  const auto [first, end] = cells_entered(along, side_);
  if (first >= end) return;
  if (along.low >= first && along.high <= first + 1)
    return add_wall_solid(first, y, range_of(ring, &Vec3::z));
  Interval* const heights = row_heights_.data();
  std::fill(heights + first, heights + end, Interval{});
  for (std::size_t from = ring.size() - 1, to = 0; to < ring.size(); from = to++) {
    const Vec3 left = ring[ring[from].x < ring[to].x ? from : to];
    const Vec3 right = ring[ring[from].x < ring[to].x ? to : from];
    const double slope = right.x > left.x ? (right.z - left.z) / (right.x - left.x) : 0;
    for (auto [x, last] = cells_entered({left.x, right.x}, side_); x < last; ++x) {
      heights[x].include(left.z + slope * std::max(x + grazing_depth - left.x, 0.0));
      heights[x].include(right.z - slope * std::max(right.x - (x + 1 - grazing_depth), 0.0));
    }
  }
  for (int x = first; x < end; ++x) add_wall_solid(x, y, heights[x]);
}

void Heightfield::finish(double reach) {
  for (int y = 0; y < side_; ++y)
    for (int x = 0; x < side_; ++x) {
      const std::uint32_t latest =
          std::exchange(firsts_[static_cast<unsigned>(y * side_ + x)], count_of(stands_));
      std::uint32_t ground = latest;
      while (ground != no_index && !solids_[ground].walkable) ground = solids_[ground].next;
      if (ground != no_index) list_stands(x, y, latest);
    }
  firsts_.back() = count_of(stands_);
  link_stands();
  drop_overhangs();
  measure_clearance(reach);
}

/// Solids with less than the headroom between them are one. Its top is ground if it lies within a step of a
/// walkable face.
void Heightfield::list_stands(int x, int y, std::uint32_t latest) {
  column_.clear();
  for (std::uint32_t at = latest; at != no_index; at = solids_[at].next) {
    column_.push_back(solids_[at]);
    for (std::size_t place = column_.size() - 1;
         place > 0 && column_[place - 1].bottom > column_[place].bottom; --place)
      std::swap(column_[place - 1], column_[place]);
  }
  const double step = settings_.max_step + height_rounding;
  for (std::size_t begin = 0, end = 0; begin < column_.size(); begin = end) {
    float top = column_[begin].top;
    for (; end < column_.size() && column_[end].bottom - top < least_headroom_; ++end)
      top = std::max(top, column_[end].top);
    const std::span<const Solid> solids = std::span(column_).subspan(begin, end - begin);
    const auto is_ground = [&](const Solid& solid) { return solid.walkable && top - solid.top <= step; };
    const Solid* highest = nullptr;
    for (const Solid& solid : solids)
      if (is_ground(solid) && (highest == nullptr || solid.top > highest->top)) highest = &solid;
    if (highest == nullptr) continue;
    float lowest = highest->bottom;
    unsigned covered = highest->corners;
    // A face that lies buried under higher ones is no foothold.
    for (auto solid = solids.rbegin(); covered != 0xf && solid != solids.rend(); ++solid) {
      if (!is_ground(*solid) || (solid->corners & ~covered) == 0) continue;
      lowest = std::min(lowest, solid->bottom);
      covered |= solid->corners;
    }
    stands_.push_back({highest->plane,
                       lowest,
                       top,
                       end < column_.size() ? column_[end].bottom : std::numeric_limits<float>::infinity(),
                       {no_index, no_index, no_index, no_index},
                       static_cast<std::int16_t>(x),
                       static_cast<std::int16_t>(y),
                       far_from_walls,
                       far_from_walls,
                       covered == 0xf});
  }
}

void Heightfield::link_stands() {
  constexpr double rounding = 1e-3;
  const double step = settings_.max_step + rounding;
  for (std::uint32_t at = 0; at < stands_.size(); ++at) {
    Stand& stand = stands_[at];
    for (const std::size_t side : {1U, 2U}) {
      if ((side == 1 ? stand.x : stand.y) + 1 == side_) continue;
      const auto cell = static_cast<unsigned>(stand.y * side_ + stand.x + (side == 1 ? 1 : side_));
      for (std::uint32_t next = firsts_[cell]; next < firsts_[cell + 1] && stand.links[side] == no_index;
           ++next) {
        Stand& other = stands_[next];
        if (other.links[side ^ 2U] != no_index || other.lowest - stand.highest > step ||
            stand.lowest - other.highest > step ||
            std::min(stand.ceiling, other.ceiling) - std::max(stand.highest, other.highest) <
                settings_.headroom - rounding)
          continue;
        stand.links[side] = next;
        other.links[side ^ 2U] = at;
      }
    }
  }
}

/// The field's own border is no wall.
inline bool Heightfield::ends_at(const Stand& stand, std::size_t side) const {
  const int place = side % 2 == 0 ? stand.y : stand.x;
  return stand.links[side] == no_index && place != (side == 1 || side == 2 ? side_ - 1 : 0);
}

/// A cell at the ground's edge may lie partly in the air.
void Heightfield::drop_overhangs() {
  Vector<std::uint32_t> dropped(stands_.get_allocator());
  for (std::uint32_t at = 0; at < stands_.size(); ++at)
    if (const Stand& stand = stands_[at];
        !stand.whole && (ends_at(stand, 0) || ends_at(stand, 1) || ends_at(stand, 2) || ends_at(stand, 3)))
      dropped.push_back(at);
  for (const std::uint32_t at : dropped)
    for (std::size_t side = 0; side < 4; ++side)
      if (const std::uint32_t other = std::exchange(stands_[at].links[side], no_index); other != no_index)
        stands_[other].links[side ^ 2U] = no_index;
}

/// Walls run between corners, so the nearest point of one is a corner too. Each corner offers its own to its
/// neighbours, as far as that is within reach.
void Heightfield::measure_clearance(double reach) {
  constexpr std::array<std::array<int, 2>, 4> steps{{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}};
  Vector<std::uint32_t> waiting(stands_.get_allocator());
  const auto offer = [&](std::uint32_t at, int x, int y) {
    if (at == no_index || x * x + y * y >= squared_way_to_wall(stands_[at])) return;
    stands_[at].to_wall_x = static_cast<std::int16_t>(x);
    stands_[at].to_wall_y = static_cast<std::int16_t>(y);
    if (x * x + y * y <= reach * reach) waiting.push_back(at);
  };
  for (std::uint32_t at = 0; at < stands_.size(); ++at) {
    const Stand& stand = stands_[at];
    const std::uint32_t diagonal = beside(stand.links[3], 0);
    if (stand.x > 0 && stand.y > 0 && (diagonal == no_index || diagonal != beside(stand.links[0], 3)))
      offer(at, 0, 0);
    if (ends_at(stand, 1)) offer(at, 1, 0);
    if (ends_at(stand, 2)) offer(at, 0, 1);
  }
  std::size_t next = 0;
  while (next < waiting.size()) {
    const Stand stand = stands_[waiting[next++]];
    for (std::size_t side = 0; side < 4; ++side)
      offer(stand.links[side], stand.to_wall_x - steps[side][0], stand.to_wall_y - steps[side][1]);
  }
}

} // namespace cairn::meshing
