// From a heightfield to outlines. They follow the line at the margin's distance from the walls, by marching
// squares between the corners of cells.
module cairn.mesh;

import cairn.core;
import cairn.mesh.cell_floor;
import cairn.mesh.heightfield;
import cairn.std;

namespace cairn::meshing {
namespace {

/// How far an outline may stray from that line, in cells. It never strays half way to the wall.
constexpr double outline_tolerance = 0.3;
constexpr std::array<Vec2, 4> cell_corners{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};

/// Appends the points after the first that Douglas and Peucker's method keeps, as segments.
void add_simplified(std::span<const Vec2> line, double tolerance, Piece& ground) {
  std::size_t furthest = 0;
  double most = tolerance * tolerance;
  for (std::size_t at = 1; at + 1 < line.size(); ++at)
    if (const double off =
            squared_distance(nearest_on_segment(line.front(), line.back(), line[at]), line[at]);
        off > most)
      most = off, furthest = at;
  if (furthest == 0) return ground.segments.push_back({line.front(), line.back()});
  add_simplified(line.first(furthest + 1), tolerance, ground);
  add_simplified(line.subspan(furthest), tolerance, ground);
}

class PatchFinder {
public:
  PatchFinder(const Heightfield& field, Vec2 origin, const LevelRules& rules, Memory memory)
      : field_(field), stands_(field.stands()), origin_(origin), rules_(rules),
        radius_(rules.margin / rules.cell_steps()), memory_(memory), inside_(stands_.size(), 0, memory),
        traced_(stands_.size(), 0, memory), marks_(stands_.size(), 0, memory), columns_(memory),
        line_(memory), seams_(memory) {}

  Vector<Patch> find(int side) {
    chunk_ = {rules_.border(), rules_.border(), rules_.border() + side, rules_.border() + side};
    columns_.assign(static_cast<unsigned>(chunk_.right * chunk_.top), 0);
    Vector<std::uint32_t> all(memory_);
    for (std::uint32_t at = 0; at < stands_.size(); ++at) {
      for (std::size_t corner = 0; corner < 4 && chunk_.holds(stands_[at]); ++corner)
        if (field_.clearance(at, corner) >= radius_ * radius_)
          inside_[at] |= static_cast<std::uint8_t>(1U << corner);
      if (inside_[at] != 0) all.push_back(at);
    }
    Vector<Patch> patches(memory_);
    divide(all, chunk_, patches);
    return patches;
  }

private:
  /// In the field's cells.
  struct Square {
    int left;
    int bottom;
    int right;
    int top;

    bool operator==(const Square&) const = default;
    [[nodiscard]] bool holds(const Stand& stand) const {
      return stand.x >= left && stand.x < right && stand.y >= bottom && stand.y < top;
    }
    [[nodiscard]] bool ends_at(const Stand& stand, std::size_t side) const {
      return std::array{stand.y == bottom, stand.x + 1 == right, stand.y + 1 == top, stand.x == left}[side];
    }
  };

  [[nodiscard]] bool is_in(std::uint32_t stand, std::size_t corner) const {
    return (inside_[stand] >> corner % 4 & 1) != 0;
  }
  [[nodiscard]] Vec2 to_steps(Vec2 cells) const { return (origin_ + cells) * rules_.cell_steps(); }
  [[nodiscard]] Vec2 corner_of(std::uint32_t stand, std::size_t corner) const {
    return to_steps(Vec2{1.0 * stands_[stand].x, 1.0 * stands_[stand].y} + cell_corners[corner % 4]);
  }

  /// Ground that winds over itself, as a spiral stair does, is halved until it no longer does.
  void divide(std::span<const std::uint32_t> candidates, const Square& square, Vector<Patch>& patches) {
    const std::uint32_t unvisited = ++mark_;
    for (const std::uint32_t at : candidates)
      if (square.holds(stands_[at])) marks_[at] = unvisited;
    Vector<std::uint32_t> part(memory_);
    for (const std::uint32_t seed : candidates) {
      if (marks_[seed] != unvisited) continue;
      if (gather(seed, unvisited, part)) {
        add_patch(part, square, patches);
        continue;
      }
      Square first = square;
      Square second = square;
      if (square.right - square.left >= square.top - square.bottom)
        first.right = second.left = (square.left + square.right) / 2;
      else
        first.top = second.bottom = (square.bottom + square.top) / 2;
      divide(part, first, patches);
      divide(part, second, patches);
    }
  }

  /// Returns whether none of what is connected to the seed lies over another part of it.
  bool gather(std::uint32_t seed, std::uint32_t unvisited, Vector<std::uint32_t>& part) {
    const std::uint32_t own = marks_[seed] = ++mark_;
    bool is_flat = true;
    part.assign(1, seed);
    for (std::size_t next = 0; next < part.size(); ++next) {
      const std::uint32_t at = part[next];
      if (std::exchange(columns_[static_cast<unsigned>(stands_[at].y * chunk_.right + stands_[at].x)], own) ==
          own)
        is_flat = false;
      for (std::size_t side = 0; side < 4; ++side) {
        const std::uint32_t other = stands_[at].links[side];
        if (other == no_index || marks_[other] != unvisited || !(is_in(at, side) || is_in(at, side + 1)))
          continue;
        marks_[other] = own;
        part.push_back(other);
      }
    }
    return is_flat;
  }

  void add_patch(std::span<const std::uint32_t> part, const Square& square, Vector<Patch>& patches) {
    Piece ground(memory_, Role::ground);
    seams_.clear();
    for (const bool from_frame : {true, false})
      for (const std::uint32_t at : part) {
        for (std::size_t side = 0; side < 4 && inside_[at] != 0xf; ++side)
          if (is_in(at, side) && !is_in(at, side + 1) && (traced_[at] >> side & 1) == 0 &&
              square.ends_at(stands_[at], side) == from_frame)
            trace(at, side, square, ground);
        for (std::size_t side = 0; side < 4 && from_frame; ++side)
          if (square.ends_at(stands_[at], side) && square.ends_at(stands_[at], (side + 3) % 4) &&
              is_in(at, side))
            for (const std::size_t along : {side, (side + 3) % 4})
              seams_.emplace_back(along, corner_of(at, side));
      }
    // An island on which one could not take a step would only draw ends to itself.
    if (seams_.empty() && static_cast<double>(part.size()) <= std::max(4 * radius_ * radius_, 4.0)) return;
    std::sort(seams_.begin(), seams_.end(), [](const auto& a, const auto& b) {
      return a.first != b.first ? a.first < b.first : a.second < b.second;
    });
    for (std::size_t at = 1; at < seams_.size(); at += 2)
      ground.segments.push_back({seams_[at - 1].second, seams_[at].second, true, false});
    const Shared<CellFloor> floor = share<CellFloor>(memory_, field_, part, origin_, rules_, memory_);
    floor->is_alone = square == chunk_;
    patches.push_back({{to_steps({1.0 * square.left, 1.0 * square.bottom}),
                        to_steps({1.0 * square.right, 1.0 * square.top})},
                       std::move(ground),
                       floor});
  }

  /// Both cells at a side get the same point.
  [[nodiscard]] Vec2 crossing(std::uint32_t stand, std::size_t side) const {
    const std::size_t in = (is_in(stand, side) ? side : side + 1) % 4;
    const std::size_t out = (is_in(stand, side) ? side + 1 : side) % 4;
    const double near = std::sqrt(static_cast<double>(field_.clearance(stand, out)));
    const double far = std::min(std::sqrt(static_cast<double>(field_.clearance(stand, in))), near + 1);
    const double steps = std::floor(std::min((radius_ - near) / (far - near), 1.0) * rules_.cell_steps());
    return corner_of(stand, out) + (cell_corners[in] - cell_corners[out]) * steps;
  }

  /// With the ground on its left, to the frame or back to where it began. Opposite corners count as joined.
  void trace(std::uint32_t stand, std::size_t side, const Square& square, Piece& ground) {
    line_.assign(1, crossing(stand, side));
    if (square.ends_at(stands_[stand], side)) seams_.emplace_back(side, line_.back());
    while ((traced_[stand] >> side & 1) == 0) {
      traced_[stand] |= static_cast<std::uint8_t>(1U << side);
      do side = (side + 1) % 4;
      while (!is_in(stand, side + 1));
      line_.push_back(crossing(stand, side));
      if (square.ends_at(stands_[stand], side)) {
        seams_.emplace_back(side, line_.back());
        break;
      }
      stand = stands_[stand].links[side];
      side ^= 2U;
    }
    if (line_.front() == line_.back()) {
      line_.pop_back();
      std::rotate(line_.begin(), std::min_element(line_.begin(), line_.end()), line_.end());
      line_.push_back(line_.front());
    }
    add_simplified(line_, std::min(outline_tolerance, radius_ / 2) * rules_.cell_steps(), ground);
  }

  const Heightfield& field_;
  std::span<const Stand> stands_;
  Vec2 origin_;
  const LevelRules& rules_;
  /// In cells.
  double radius_;
  Memory memory_;
  // By stand: bits for the corners that are clear of walls, and for the sides at which a line has entered.
  Vector<std::uint8_t> inside_;
  Vector<std::uint8_t> traced_;
  Vector<std::uint32_t> marks_;
  std::uint32_t mark_ = 0;
  /// By cell: the latest part that has a stand there.
  Vector<std::uint32_t> columns_;
  Square chunk_{};
  Vector<Vec2> line_;
  /// Where the ground begins and ends along each side of the frame.
  Vector<std::pair<std::size_t, Vec2>> seams_;
};

} // namespace

Vector<Patch> find_patches(std::span<const ChunkTriangles> parts, const Rect& frame, const LevelRules& rules,
                           Memory memory, std::uint64_t& work) {
  if (parts.empty()) return Vector<Patch>(memory);
  const auto side = static_cast<int>(frame.size().x / rules.cell_steps());
  const Vec2 origin = frame.low * (1 / rules.cell_steps()) - Vec2{1, 1} * rules.border();
  Heightfield field(origin, side + 2 * rules.border(), rules.settings, memory);
  for (const ChunkTriangles& part : parts) {
    for (const std::uint32_t triangle : part.triangles)
      field.add(std::span(part.geometry->corners).subspan(std::size_t{3} * triangle, 3),
                !part.geometry->polygons.empty());
    work += part.triangles.size();
  }
  field.finish(rules.margin / rules.cell_steps() + 1);
  work += field.work();
  return PatchFinder(field, origin, rules, memory).find(side);
}

} // namespace cairn::meshing
