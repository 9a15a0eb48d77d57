/// Growing figures by the agent's radius, and cutting the pieces at seams. Nothing is rounded here.
module cairn.mesh;

import cairn.core;
import cairn.std;

namespace cairn::meshing {
namespace {

Vec2 heading(Vec2 from, Vec2 to) {
  const double size = distance(from, to);
  return {(to.x - from.x) / size, (to.y - from.y) / size};
}

constexpr Vec2 right_of(Vec2 v) { return {v.y, -v.x}; }

/// Appends the outside of a left turn, between unit headings.
void add_mitre(Vec2 corner, Vec2 in, Vec2 out, double margin, Vector<Vec2>& ring) {
  const double opening = 1 + dot(in, out);
  if (opening * mitre_limit * mitre_limit >= 2) {
    ring.push_back(corner + right_of(in + out) * (margin / opening));
    return;
  }
  // The square cut touches the circle of the agent's radius, so it takes no more room than it must.
  const Vec2 outward = heading(out, in);
  const double run = margin * (1 - dot(right_of(in), outward)) / dot(in, outward);
  ring.push_back(corner + right_of(in) * margin + in * run);
  ring.push_back(corner + right_of(out) * margin - out * run);
}

void add_obstacle_ring(std::span<const Vec2> ring, Vector<Piece>& pieces) {
  pieces.emplace_back(pieces.get_allocator().memory(), Role::obstacle).add_ring(ring);
}

} // namespace

void Piece::add_ring(std::span<const Vec2> ring) {
  const bool blocks = role == Role::obstacle || role == Role::ground;
  if (segments.empty()) segments.reserve(ring.size());
  Vec2 from = ring.back();
  for (const Vec2 to : ring) {
    segments.push_back({from, to, true, blocks});
    from = to;
  }
}

Rect Piece::bounds() const {
  Rect box;
  for (const Segment& segment : segments) {
    box.include(segment.from);
    box.include(segment.to);
  }
  return box;
}

void add_margin(const Wall& wall, double margin, Vector<Piece>& pieces) {
  // Walking backwards puts the solid side on the left, as on a figure's ring.
  const Vec2 out = heading(wall.to, wall.from);
  const Vec2 in = heading(wall.onward, wall.to);
  Vector<Vec2> ring(pieces.get_allocator().memory());
  ring.push_back(wall.to);
  if (turn(in, out) > 0 || (turn(in, out) == 0 && dot(in, out) < 0)) {
    ring.push_back(wall.to + right_of(in) * margin);
    add_mitre(wall.to, in, out, margin, ring);
  } else {
    ring.push_back(wall.to + right_of(out) * margin);
  }
  ring.push_back(wall.from + right_of(out) * margin);
  ring.push_back(wall.from);
  add_obstacle_ring(ring, pieces);
}

void add_grown(const Figure& figure, Role role, double cost, double margin, Vector<Piece>& pieces) {
  const Memory memory = pieces.get_allocator().memory();
  const std::span<const Vec2> outer = figure.ring(0);
  if (margin > 0 && figure.ring_ends.size() == 1 && (outer.size() == 2 || is_convex(outer))) {
    Vector<Vec2> ring(memory);
    for (std::size_t i = 0; i < outer.size(); ++i) {
      const Vec2 corner = outer[(i + 1) % outer.size()];
      const Vec2 in = heading(outer[i], corner);
      add_mitre(corner, in, heading(corner, outer[(i + 2) % outer.size()]), margin, ring);
    }
    add_obstacle_ring(ring, pieces);
    return;
  }
  pieces.emplace_back(memory, role, cost);
  for (std::size_t index = 0; index < figure.ring_ends.size(); ++index)
    pieces.back().add_ring(figure.ring(index));
  for (std::size_t index = 0; margin > 0 && index < figure.ring_ends.size(); ++index) {
    const std::span<const Vec2> ring = figure.ring(index);
    for (std::size_t i = 0; i < ring.size(); ++i)
      add_margin({ring[(i + 2) % ring.size()], ring[(i + 1) % ring.size()], ring[i]}, margin, pieces);
  }
}

Piece cut(const Piece& piece, double Vec2::* axis, double at, bool keep_low) {
  Piece part(piece.memory(), piece.role, piece.cost);
  part.tags = piece.tags;
  part.heights = piece.heights;
  Vector<Vec2> openings(piece.memory());
  const auto kept = [&](Vec2 point) { return keep_low ? point.*axis < at : point.*axis > at; };
  for (Segment segment : piece.segments) {
    if (segment.to.*axis < segment.from.*axis) std::swap(segment.from, segment.to);
    const Vec2 low = segment.from;
    const Vec2 high = segment.to;
    if (kept(low) != kept(high)) {
      Vec2 meeting =
          high.*axis == at ? high : low + (high - low) * ((at - low.*axis) / (high.*axis - low.*axis));
      meeting.*axis = at;
      (keep_low ? segment.to : segment.from) = meeting;
      if (segment.bounds) openings.push_back(meeting);
    } else if (!kept(low)) {
      if (!segment.blocks || low.*axis != at || high.*axis != at) continue;
      segment.bounds = false;
    }
    part.segments.push_back(segment);
  }
  // Along the cut, inside and outside alternate.
  std::sort(openings.begin(), openings.end());
  for (std::size_t i = 1; i < openings.size(); i += 2)
    if (openings[i - 1] != openings[i]) part.segments.push_back({openings[i - 1], openings[i], true, false});
  return part;
}

Piece clip(Piece piece, const Rect& box) {
  const Rect own = piece.bounds();
  for (const auto axis : {&Vec2::x, &Vec2::y}) {
    if (own.low.*axis < box.low.*axis) piece = cut(piece, axis, box.low.*axis, false);
    if (own.high.*axis > box.high.*axis) piece = cut(piece, axis, box.high.*axis, true);
  }
  return piece;
}

} // namespace cairn::meshing
