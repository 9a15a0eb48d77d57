/// Shapes once they are checked and measured in steps, and the edge lists that clipping works on.
export module cairn.mesh:figure;

import cairn.core;
import cairn.mesh.world;
import cairn.std;
import :shape;

export namespace cairn::meshing {

/// Rings that keep the shape on their left. A ring of two points is a wall of no thickness.
struct Figure {
  explicit Figure(Memory memory) : points(memory), ring_ends(memory) {}

  Vector<Vec2> points;
  Vector<std::uint32_t> ring_ends;
  /// On a mesh with storeys: its bottom and its top, or those of a link's two ends.
  std::array<double, 2> heights{};

  [[nodiscard]] inline std::span<const Vec2> ring(std::size_t index) const {
    const std::uint32_t first = index == 0 ? 0 : ring_ends[index - 1];
    return {points.data() + first, ring_ends[index] - first};
  }
  [[nodiscard]] Rect bounds() const;
};

/// Refuses a shape that is empty, crosses itself or lies out of range.
Result<Figure> make_figure(const Shape& shape, const Lattice& lattice, Memory memory);
Result<Vec2> checked_steps(Vec3 point, const Lattice& lattice);
/// Twice the area; positive if the ring runs anticlockwise.
double ring_area(std::span<const Vec2> ring);
/// Whether a ray from the point towards +x crosses an edge. An odd number of them encloses the point.
constexpr bool ray_crosses(Vec2 point, Vec2 from, Vec2 to) {
  return (from.y <= point.y) != (to.y <= point.y) && (side(from, to, point) > 0) == (to.y > from.y);
}
/// For a ring that runs anticlockwise.
bool is_convex(std::span<const Vec2> ring);

struct Segment {
  Vec2 from;
  Vec2 to;
  /// Crossing it leads into or out of its piece.
  bool bounds = true;
  /// Nothing passes it, even where there is ground on both sides.
  bool blocks = true;
};

/// Ground is walkable inside any outline and every ground piece, and outside every obstacle.
enum class Role : std::uint8_t { outline, ground, obstacle, area };

/// The region that segments in any order enclose by the even-odd rule.
struct Piece {
  Piece(Memory memory, Role piece_role, double area_cost = 1)
      : segments(memory), role(piece_role), cost(area_cost) {}

  Vector<Segment> segments;
  Role role;
  Tags tags = 0;
  double cost;
  /// As a figure's.
  std::array<double, 2> heights{};

  void add_ring(std::span<const Vec2> ring);
  [[nodiscard]] Rect bounds() const;
  [[nodiscard]] inline Memory memory() const { return segments.get_allocator().memory(); }
};

using Pieces = std::span<const Piece* const>;

/// A stretch of the ground's boundary, with the ground on its left, and the point to which it goes on.
struct Wall {
  Vec2 from;
  Vec2 to;
  Vec2 onward;
};

/// Appends pieces whose union is the figure, grown by `margin` with mitred corners.
void add_grown(const Figure& figure, Role role, double cost, double margin, Vector<Piece>& pieces);
/// Appends an obstacle that keeps agents `margin` away from the wall and from the corner at its end.
void add_margin(const Wall& wall, double margin, Vector<Piece>& pieces);

/// The part of a piece on one side of the line on which `axis` equals `at`.
Piece cut(const Piece& piece, double Vec2::* axis, double at, bool keep_low);
/// The part of a piece within a box.
Piece clip(Piece piece, const Rect& box);

} // namespace cairn::meshing
