// From patches to one chunk's polygons.
module cairn.mesh;

import cairn.core;
import cairn.mesh.overlay;
import cairn.std;

namespace cairn::meshing {
namespace {

/// An obstacle blocks the floors over which it leaves no headroom. An area lies on those within a step of it.
bool stands_on(const Piece& piece, const Floor& floor, const LevelSettings& settings) {
  constexpr double rounding = 1e-3;
  const auto [bottom, top] = piece.heights;
  const double lowest =
      bottom - (piece.role == Role::obstacle ? settings.headroom - rounding : settings.max_step);
  return floor.reaches(piece.bounds(), lowest, std::max(top - rounding, bottom + settings.max_step));
}

void append(const Draft& part, const Shared<const Floor>& floor, Draft& whole) {
  const std::uint32_t before = count_of(whole.edges);
  for (const Draft::Edge& edge : part.edges)
    whole.edges.push_back({edge.from, edge.twin != no_index ? before + edge.twin : no_index, edge.open});
  for (const Draft::Polygon& polygon : part.polygons)
    whole.polygons.push_back({before + polygon.edges_end, polygon.cost, polygon.tags});
  whole.floors.resize(whole.polygons.size(), floor);
}

struct LooseEdge {
  std::uint32_t edge;
  std::uint32_t side;
  Span span;
};

/// A stretch of an edge that leads into another. Each door has two, numbered 2n and 2n + 1.
struct DoorHalf {
  std::uint32_t edge;
  Span span;
  std::uint32_t number;
};

template <class Visit>
void for_each_edge_of(const Draft& draft, Visit visit) {
  std::uint32_t first = 0;
  for (std::uint32_t polygon = 0; polygon < draft.polygons.size();
       first = draft.polygons[polygon++].edges_end)
    for (std::uint32_t edge = first, end = draft.polygons[polygon].edges_end; edge < end; ++edge)
      visit(polygon, edge, draft.edges[edge + 1 == end ? first : edge + 1].from);
}

/// By their edges, and along each. An edge is open no longer, unless it lies on the frame.
Vector<DoorHalf> find_doors(Draft& draft, const Rect& frame) {
  Vector<LooseEdge> loose(draft.edges.get_allocator());
  for_each_edge_of(draft, [&](std::uint32_t polygon, std::uint32_t edge, Vec2 to) {
    const Vec2 from = draft.edges[edge].from;
    if (!draft.edges[edge].open) return;
    const LooseEdge found{edge, seam_side(from, to), seam_span(from, to, draft.floors[polygon].get())};
    draft.edges[edge].open =
        found.span.line == std::array{frame.low.y, frame.high.x, frame.high.y, frame.low.x}[found.side];
    if (!draft.edges[edge].open) loose.push_back(found);
  });
  const auto place = [](const LooseEdge& edge) {
    return std::array{edge.side % 2 * 1.0, edge.span.line, edge.span.low, 1.0 * edge.edge};
  };
  std::sort(loose.begin(), loose.end(),
            [&](const LooseEdge& a, const LooseEdge& b) { return place(a) < place(b); });
  Vector<DoorHalf> halves(loose.get_allocator());
  // By loose edge: where its last door ends. Floors that all but coincide must not share a door.
  Vector<double> taken(loose.size(), -infinity, loose.get_allocator());
  for (std::size_t a = 0; a < loose.size(); ++a)
    for (std::size_t b = a + 1;
         b < loose.size() && loose[b].side % 2 == loose[a].side % 2 &&
         loose[b].span.line == loose[a].span.line && loose[b].span.low < loose[a].span.high;
         ++b) {
      const std::optional<Span> door = loose[a].side != loose[b].side
                                           ? door_between(loose[a].span, loose[b].span, loose[a].side)
                                           : std::nullopt;
      if (!door || door->low < std::max(taken[a], taken[b])) continue;
      taken[a] = taken[b] = door->high;
      for (const std::size_t end : {a, b}) halves.push_back({loose[end].edge, *door, count_of(halves)});
    }
  std::sort(halves.begin(), halves.end(), [&](const DoorHalf& a, const DoorHalf& b) {
    return a.edge != b.edge ? a.edge < b.edge : a.span.low < b.span.low;
  });
  return halves;
}

} // namespace

void stitch(Draft& draft, const Rect& frame) {
  Vector<DoorHalf> halves = find_doors(draft, frame);
  if (halves.empty()) return;
  Vector<Draft::Edge> edges(halves.get_allocator());
  Vector<std::uint32_t> numbers(halves.get_allocator());
  Vector<std::uint32_t> edge_of_half(halves.size(), 0, halves.get_allocator());
  Vector<std::uint32_t> ends(draft.polygons.size(), 0, halves.get_allocator());
  auto next = halves.begin();
  for_each_edge_of(draft, [&](std::uint32_t polygon, std::uint32_t edge, Vec2 to) {
    numbers.push_back(count_of(edges));
    edges.push_back(draft.edges[edge]);
    const auto axis = edges.back().from.y == to.y ? &Vec2::x : &Vec2::y;
    const bool rising = edges.back().from.*axis < to.*axis;
    const auto split_at = [&](double place) {
      if (place != to.*axis && place != edges.back().from.*axis)
        edges.emplace_back(Draft::Edge{to, no_index, false}).from.*axis = place;
    };
    const auto last =
        std::find_if(next, halves.end(), [&](const DoorHalf& half) { return half.edge != edge; });
    if (!rising) std::reverse(next, last);
    for (; next != last; ++next) {
      split_at(rising ? next->span.low : next->span.high);
      edge_of_half[next->number] = count_of(edges) - 1;
      split_at(rising ? next->span.high : next->span.low);
    }
    ends[polygon] = count_of(edges);
  });
  for (Draft::Edge& edge : edges)
    if (edge.twin != no_index) edge.twin = numbers[edge.twin];
  for (std::size_t half = 0; half < halves.size(); ++half)
    edges[edge_of_half[half]].twin = edge_of_half[half ^ 1U];
  for (std::size_t polygon = 0; polygon < ends.size(); ++polygon)
    draft.polygons[polygon].edges_end = ends[polygon];
  draft.edges = std::move(edges);
}

Draft draft_of_patches(std::span<const Patch> patches, Pieces pieces, const Rect& frame,
                       const LevelRules& rules, Memory memory, Budget& budget) {
  Draft whole(memory);
  Overlay overlay(memory);
  Vector<Piece> clipped(memory);
  Vector<const Piece*> laid(memory);
  Budget unlimited;
  for (const Patch& patch : patches) {
    const Rect extent = patch.ground.bounds();
    clipped.clear();
    for (const Piece* piece : pieces)
      if (piece->bounds().overlaps(extent) && stands_on(*piece, *patch.floor, rules.settings))
        clipped.push_back(clip(*piece, patch.frame));
    laid.assign(1, &patch.ground);
    for (const Piece& piece : clipped) laid.push_back(&piece);
    Draft part(memory);
    Stages stages;
    overlay.run(stages.resume(unlimited), laid, patch.frame);
    overlay.write_draft(stages, part);
    append(part, patch.floor, whole);
  }
  budget.spend(Budget().left() - unlimited.left());
  stitch(whole, frame);
  return whole;
}

} // namespace cairn::meshing
