module cairn.mesh.world;

import cairn.core;
import cairn.std;

namespace cairn {
namespace meshing {
namespace {

double height_on_seam(const Floor& floor, double along, double line, std::uint32_t side) {
  return floor.height_at(side % 2 == 0 ? Vec2{along, line} : Vec2{line, along});
}

/// Appends those of a stretch, in order. Only where there are storeys can the others overlap each other.
void list_doors(const Span& own, std::span<const Span> others, std::uint32_t side, Vector<Span>& doors) {
  auto other = own.floor != nullptr
                   ? others.begin()
                   : std::partition_point(others.begin(), others.end(),
                                          [&](const Span& span) { return span.high <= own.low; });
  for (; other != others.end() && other->low < own.high; ++other)
    if (const std::optional<Span> door = door_between(own, *other, side)) doors.push_back(*door);
}

constexpr bool lies_before(const Span& a, const Span& b) {
  return a.low != b.low ? a.low < b.low : a.high < b.high;
}

} // namespace

std::uint32_t seam_side(Vec2 from, Vec2 to) {
  if (from.y == to.y) return from.x < to.x ? 0 : 2;
  return from.y < to.y ? 1 : 3;
}

Span seam_span(Vec2 from, Vec2 to, const Floor* floor) {
  const auto axis = from.y == to.y ? &Vec2::x : &Vec2::y;
  return {std::min(from.*axis, to.*axis), std::max(from.*axis, to.*axis), floor,
          from.y == to.y ? from.y : from.x};
}

std::optional<Span> door_between(const Span& own, const Span& other, std::uint32_t side) {
  const Span door{std::max(own.low, other.low), std::min(own.high, other.high), own.floor, own.line};
  const double middle = (door.low + door.high) / 2;
  if (door.low >= door.high ||
      (own.floor != nullptr &&
       std::abs(height_on_seam(*own.floor, middle, own.line, side) -
                height_on_seam(*other.floor, middle, own.line, side)) > own.floor->max_step))
    return std::nullopt;
  return door;
}

void Draft::list_openings() {
  openings.clear();
  for (std::uint32_t side = 0; side < chunk_sides; ++side) {
    std::uint32_t first = 0;
    for (std::size_t index = 0; index < polygons.size(); ++index) {
      const Polygon& polygon = polygons[index];
      const Floor* floor = floors.empty() ? nullptr : floors[index].get();
      for (std::uint32_t edge = first; edge < polygon.edges_end; ++edge) {
        if (!edges[edge].open) continue;
        const Vec2 to = edges[edge + 1 == polygon.edges_end ? first : edge + 1].from;
        if (seam_side(edges[edge].from, to) == side)
          openings.push_back(seam_span(edges[edge].from, to, floor));
      }
      first = polygon.edges_end;
    }
    std::sort(openings.begin() + static_cast<std::ptrdiff_t>(first_opening[side]), openings.end(),
              lies_before);
    first_opening[side + 1] = count_of(openings);
  }
}

} // namespace meshing

using meshing::count_of;
using meshing::no_index;

Chunk::Chunk(const meshing::Draft& draft, const meshing::SideSpans& neighbours, Memory memory)
    : edges_(memory), polygons_(memory), floors_(draft.floors), vertices_(memory), doors_(memory),
      first_opening_(draft.first_opening), openings_(draft.openings), first_in_bucket_(memory),
      bucketed_(memory) {
  copy_edges(draft, neighbours, memory);
  number_doors();
  find_vertices();
  find_regions(memory);
  fill_buckets();
}

void Chunk::copy_edges(const meshing::Draft& draft, const meshing::SideSpans& neighbours, Memory memory) {
  Vector<std::uint32_t> numbers(draft.edges.size(), 0, memory);
  Vector<meshing::Span> doors(memory);
  edges_.reserve(draft.edges.size());
  polygons_.reserve(draft.polygons.size());
  std::uint32_t first = 0;
  for (const meshing::Draft::Polygon& polygon : draft.polygons) {
    const std::uint32_t first_edge = count_of(edges_);
    for (std::uint32_t at = first; at < polygon.edges_end; ++at) {
      const meshing::Draft::Edge& edge = draft.edges[at];
      numbers[at] = count_of(edges_);
      bounds_.include(edge.from);
      edges_.push_back({edge.from, edge.twin, count_of(polygons_), no_index,
                        edge.twin == no_index ? Beyond::wall : Beyond::polygon, Bend::never, false, edge.open,
                        false});
      if (edge.open)
        split_opening(edge.from, draft.edges[at + 1 == polygon.edges_end ? first : at + 1].from, neighbours,
                      doors);
    }
    edges_.back().last = true;
    polygons_.push_back({first_edge, count_of(edges_), no_index, polygon.cost, area(), polygon.tags});
    polygons_.back().area_so_far += area(count_of(polygons_) - 1);
    first = polygon.edges_end;
  }
  edges_.shrink_to_fit();
  for (Edge& edge : edges_)
    if (edge.beyond == Beyond::polygon) edge.twin = numbers[edge.twin];
}

/// Divides the newest edge into doors and walls.
void Chunk::split_opening(Vec2 from, Vec2 to, const meshing::SideSpans& neighbours,
                          Vector<meshing::Span>& doors) {
  const auto axis = from.y == to.y ? &Vec2::x : &Vec2::y;
  const bool rising = from.*axis < to.*axis;
  const std::uint32_t side = meshing::seam_side(from, to);
  const auto begin_at = [&](double place, Beyond beyond) {
    if (place == to.*axis) return;
    if (place != edges_.back().from.*axis) {
      edges_.push_back(edges_.back());
      edges_.back().from.*axis = place;
      edges_.back().borrowed = true;
    }
    edges_.back().beyond = beyond;
    edges_.back().twin = side;
  };
  doors.clear();
  meshing::list_doors(meshing::seam_span(from, to, floor_of(edges_.back().polygon)), neighbours[side], side,
                      doors);
  if (!rising) std::reverse(doors.begin(), doors.end());
  for (const meshing::Span& door : doors) {
    begin_at(rising ? door.low : door.high, Beyond::seam);
    begin_at(rising ? door.high : door.low, Beyond::wall);
  }
}

meshing::Span Chunk::span_of(std::uint32_t edge) const {
  return meshing::seam_span(edges_[edge].from, head(edge), floor_of(edges_[edge].polygon));
}

void Chunk::number_doors() {
  for (std::uint32_t edge = 0; edge < edges_.size(); ++edge)
    if (edges_[edge].beyond == Beyond::seam) doors_.push_back(edge);
  std::sort(doors_.begin(), doors_.end(), [&](std::uint32_t a, std::uint32_t b) {
    if (edges_[a].twin != edges_[b].twin) return edges_[a].twin < edges_[b].twin;
    const meshing::Span one = span_of(a);
    const meshing::Span other = span_of(b);
    if (one.low != other.low || one.high != other.high || one.floor == nullptr)
      return meshing::lies_before(one, other);
    const auto height = [&](const meshing::Span& door) {
      return meshing::height_on_seam(*door.floor, (door.low + door.high) / 2, door.line, edges_[a].twin);
    };
    return height(one) < height(other);
  });
  std::uint32_t at = 0;
  for (std::uint32_t side = 0; side < meshing::chunk_sides; ++side) {
    for (; at < doors_.size() && edges_[doors_[at]].twin == side; ++at)
      edges_[doors_[at]].twin += (at - first_door_[side]) * meshing::chunk_sides;
    first_door_[side + 1] = at;
  }
}

void Chunk::find_vertices() {
  const auto add_fan = [&](std::uint32_t first) {
    std::uint32_t arriving = previous(first);
    while (edges_[arriving].beyond == Beyond::polygon && edges_[arriving].twin != first)
      arriving = previous(edges_[arriving].twin);
    Bend bend = Bend::never;
    if (edges_[first].beyond == Beyond::seam || edges_[arriving].beyond == Beyond::seam) {
      bend = Bend::on_seam;
    } else if (edges_[first].beyond == Beyond::wall) {
      const Vec2 ahead = head(first) - edges_[first].from;
      const Vec2 behind = edges_[arriving].from - edges_[first].from;
      if (turn(ahead, behind) < 0 || (turn(ahead, behind) == 0 && dot(ahead, behind) > 0))
        bend = Bend::corner;
    }
    for (std::uint32_t edge = first;; edge = edges_[previous(edge)].twin) {
      edges_[edge].vertex = count_of(vertices_);
      edges_[edge].bend = bend;
      if (previous(edge) == arriving) break;
    }
    vertices_.push_back({first, arriving});
  };
  for (std::uint32_t edge = 0; edge < edges_.size(); ++edge)
    if (edges_[edge].beyond != Beyond::polygon) add_fan(edge);
  for (std::uint32_t edge = 0; edge < edges_.size(); ++edge)
    if (edges_[edge].vertex == no_index) add_fan(edge);
  vertices_.shrink_to_fit();
}

void Chunk::find_regions(Memory memory) {
  Vector<std::uint32_t> waiting(memory);
  Vector<std::uint32_t> exits(polygons_.size(), 0, memory);
  for (std::uint32_t seed = 0; seed < polygons_.size(); ++seed) {
    if (polygons_[seed].region != no_index) continue;
    polygons_[seed].region = region_count_;
    for (waiting.push_back(seed); !waiting.empty();) {
      const std::uint32_t polygon = waiting.back();
      waiting.pop_back();
      for (std::uint32_t edge = polygons_[polygon].first_edge; edge < polygons_[polygon].edges_end; ++edge) {
        if (edges_[edge].beyond != Beyond::wall) ++exits[polygon];
        if (edges_[edge].beyond != Beyond::polygon) continue;
        const std::uint32_t neighbour = edges_[edges_[edge].twin].polygon;
        if (std::exchange(polygons_[neighbour].region, region_count_) == no_index)
          waiting.push_back(neighbour);
      }
    }
    ++region_count_;
  }

  // A polygon with one way out is a dead end, and so is one whose other ways all lead into dead ends.
  for (std::uint32_t leaf = 0; leaf < polygons_.size(); ++leaf)
    for (std::uint32_t polygon = leaf; exits[polygon] == 1;) {
      std::uint32_t out = polygons_[polygon].first_edge;
      while (edges_[out].beyond == Beyond::wall || edges_[out].beyond == Beyond::dead_end) ++out;
      if (edges_[out].beyond == Beyond::seam) break;
      exits[polygon] = 0;
      Edge& in = edges_[edges_[out].twin];
      in.beyond = Beyond::dead_end;
      polygon = in.polygon;
      --exits[polygon];
    }
}

void Chunk::fill_buckets() {
  constexpr double polygons_per_bucket = 4;
  if (polygons_.empty()) return;
  buckets_across_ += static_cast<std::uint32_t>(std::sqrt(count_of(polygons_) / polygons_per_bucket));
  buckets_per_step_ = {buckets_across_ / bounds_.size().x, buckets_across_ / bounds_.size().y};
  const auto for_each_entry = [&](auto&& visit) {
    for (std::uint32_t polygon = count_of(polygons_); polygon-- > 0;) {
      Rect box;
      for (std::uint32_t edge = polygons_[polygon].first_edge; edge < polygons_[polygon].edges_end; ++edge)
        box.include(edges_[edge].from);
      find_bucket(box, [&](std::uint32_t bucket) {
        visit(bucket, polygon);
        return false;
      });
    }
  };
  first_in_bucket_.assign(std::size_t{buckets_across_} * buckets_across_ + 1, 0);
  for_each_entry([&](std::uint32_t bucket, std::uint32_t /*polygon*/) { ++first_in_bucket_[bucket]; });
  for (std::size_t i = 1; i < first_in_bucket_.size(); ++i) first_in_bucket_[i] += first_in_bucket_[i - 1];
  bucketed_.resize(first_in_bucket_.back());
  for_each_entry(
      [&](std::uint32_t bucket, std::uint32_t polygon) { bucketed_[--first_in_bucket_[bucket]] = polygon; });
}

bool Chunk::fits(std::uint32_t side, std::span<const meshing::Span> neighbour) const {
  const std::span<const std::uint32_t> present = doors(side);
  Vector<meshing::Span> due(edges_.get_allocator());
  for (const meshing::Span& own : openings_on(side)) meshing::list_doors(own, neighbour, side, due);
  std::sort(due.begin(), due.end(), meshing::lies_before);
  if (due.size() != present.size()) return false;
  Vector<meshing::Span> found(edges_.get_allocator());
  for (const std::uint32_t door : present) found.push_back(span_of(door));
  // Doors that lie over each other may be in any order.
  return std::is_permutation(due.begin(), due.end(), found.begin(),
                             [](const meshing::Span& a, const meshing::Span& b) {
                               return a.low == b.low && a.high == b.high && a.floor == b.floor;
                             });
}

bool Chunk::made_from(const meshing::Draft& draft) const {
  if (draft.polygons.size() != polygons_.size() || draft.floors != floors_) return false;
  std::uint32_t at = 0;
  for (const Edge& edge : edges_) {
    const meshing::Draft::Polygon& polygon = draft.polygons[edge.polygon];
    if (!edge.borrowed) {
      if (at == polygon.edges_end) return false;
      const meshing::Draft::Edge& other = draft.edges[at++];
      if (other.from != edge.from || other.open != edge.open || (other.twin != no_index) != edge.inner())
        return false;
    }
    const Polygon& own = polygons_[edge.polygon];
    if (edge.last && (at != polygon.edges_end || polygon.cost != own.cost || polygon.tags != own.tags))
      return false;
  }
  return true;
}

meshing::Draft Chunk::draft(Memory memory) const {
  meshing::Draft draft(memory);
  draft.floors.assign(floors_.begin(), floors_.end());
  Vector<std::uint32_t> numbers(memory);
  for (const Edge& edge : edges_) {
    numbers.push_back(count_of(draft.edges));
    if (!edge.borrowed) draft.edges.push_back({edge.from, edge.inner() ? edge.twin : no_index, edge.open});
    const Polygon& own = polygons_[edge.polygon];
    if (edge.last) draft.polygons.push_back({count_of(draft.edges), own.cost, own.tags});
  }
  for (meshing::Draft::Edge& edge : draft.edges)
    if (edge.twin != no_index) edge.twin = numbers[edge.twin];
  draft.list_openings();
  return draft;
}

bool Chunk::contains(std::uint32_t polygon, Vec2 point) const {
  Vec2 from = edges_[polygons_[polygon].edges_end - 1].from;
  for (std::uint32_t edge = polygons_[polygon].first_edge; edge < polygons_[polygon].edges_end; ++edge) {
    if (side(from, edges_[edge].from, point) < 0) return false;
    from = edges_[edge].from;
  }
  return true;
}

Vec2 Chunk::nearest_in(std::uint32_t polygon, Vec2 point) const {
  if (contains(polygon, point)) return point;
  Vec2 best = edges_[polygons_[polygon].first_edge].from;
  for (std::uint32_t edge = polygons_[polygon].first_edge; edge < polygons_[polygon].edges_end; ++edge) {
    const Vec2 candidate = nearest_on_segment(edges_[edge].from, head(edge), point);
    if (squared_distance(candidate, point) < squared_distance(best, point)) best = candidate;
  }
  return best;
}

Vec2 Chunk::centre(std::uint32_t polygon) const {
  const Polygon& own = polygons_[polygon];
  Vec2 sum;
  for (std::uint32_t edge = own.first_edge; edge < own.edges_end; ++edge) sum = sum + edges_[edge].from;
  return quantised(sum * (1.0 / (own.edges_end - own.first_edge)));
}

double Chunk::area(std::uint32_t polygon) const {
  const Polygon& own = polygons_[polygon];
  double twice = 0;
  for (std::uint32_t edge = own.first_edge + 2; edge < own.edges_end; ++edge)
    twice += side(edges_[own.first_edge].from, edges_[edge - 1].from, edges_[edge].from);
  return twice / 2;
}

} // namespace cairn
