module cairn.mesh.world;

import cairn.core;
import cairn.std;

namespace cairn {
namespace {

using meshing::no_index;

/// Follows a line through the polygons. Where the line meets or just misses a vertex, it goes on from there.
/// It follows both sides of a wall of no thickness that lies along it, since either may be a dead end.
class LineWalker {
public:
  /// Given `ends`, it goes on after arriving, to note where either side leads.
  LineWalker(const Surface& surface, const Spot& from, Vec2 to, Tags closed, Surface::Ends* ends = nullptr)
      : surface_(surface), start_(from.point), target_(to), closed_(closed), ends_(ends), origin_(from),
        result_{from, {}} {}

  Surface::Walk run() {
    while (true) {
      surface_.for_each_polygon_at(origin_, [&](MeshRef polygon) { follow(polygon); }, closed_);
      const auto& [left, right] = flanks_;
      Flank& next = flanks_[!left.onward || (right.onward && right.furthest < left.furthest) ? 1 : 0];
      if (is_done() || !next.onward) break;
      origin_ = *std::exchange(next.onward, std::nullopt);
    }
    if (!arrived_ && (result_.arrived() || progress(origin_.point) > progress(result_.end.point) + slack()))
      result_ = {origin_, wall_at_origin()};
    return result_;
  }

private:
  /// One side of the line.
  struct Flank {
    std::optional<Spot> onward;
    /// Of the vertices gone on from. The first may lie just behind the start.
    double furthest = -infinity;
  };

  [[nodiscard]] bool is_done() const { return arrived_ && ends_ == nullptr; }
  [[nodiscard]] std::size_t flank_of(MeshRef polygon) const {
    return side(start_, target_, surface_.chunk(polygon.slot).centre(polygon.index)) > 0 ? 0 : 1;
  }
  [[nodiscard]] double progress(Vec2 point) const { return dot(point - start_, target_ - start_); }
  [[nodiscard]] double slack() const { return tolerance_steps * distance(start_, target_); }

  /// Of the walls that meet where the line has stopped, the one that faces it most.
  [[nodiscard]] Vec2 wall_at_origin() const {
    const Vec2 ray = target_ - start_;
    Vec2 best{-ray.y, ray.x};
    double facing = 0;
    surface_.for_each_polygon_at(origin_, [&](MeshRef polygon) {
      const Chunk& chunk = surface_.chunk(polygon.slot);
      for (std::uint32_t edge = surface_.polygon(polygon).first_edge;
           edge < surface_.polygon(polygon).edges_end; ++edge) {
        const Vec2 from = chunk.edges()[edge].from;
        const Vec2 wall = chunk.head(edge) - from;
        if (chunk.edges()[edge].beyond != Chunk::Beyond::wall ||
            !near_segment(from, from + wall, origin_.point, 1) || cross(ray, wall) / length(wall) <= facing)
          continue;
        facing = cross(ray, wall) / length(wall);
        best = wall;
      }
    });
    return best;
  }

  void follow(MeshRef polygon) {
    while (!is_done()) {
      const Chunk& chunk = surface_.chunk(polygon.slot);
      if (chunk.contains(polygon.index, target_)) return arrive({polygon, target_});
      const std::uint32_t exit = exit_edge(chunk, polygon.index);
      if (exit == no_index || chunk.edges()[exit].beyond == Chunk::Beyond::wall)
        return stop(chunk, polygon, exit);
      const MeshRef beyond = surface_.owner(surface_.across(polygon.slot, chunk.edges()[exit]));
      if (surface_.is_closed(beyond, closed_)) return stop(chunk, polygon, exit);
      polygon = beyond;
    }
  }

  /// The edge that the line leaves by, unless it leaves by a vertex.
  [[nodiscard]] std::uint32_t exit_edge(const Chunk& chunk, std::uint32_t polygon) const {
    const Chunk::Polygon& outline = chunk.polygons()[polygon];
    for (std::uint32_t edge = outline.first_edge; edge < outline.edges_end; ++edge)
      if (side(origin_.point, target_, chunk.edges()[edge].from) < 0 &&
          side(origin_.point, target_, chunk.head(edge)) > 0)
        return edge;
    return no_index;
  }

  void stop(const Chunk& chunk, MeshRef polygon, std::uint32_t wall) {
    const Vec2 closest = chunk.nearest_in(polygon.index, target_);
    if (distance(closest, target_) <= tolerance_steps) return arrive(surface_.inside(polygon, closest));
    if (wall != no_index) {
      const Vec2 from = chunk.edges()[wall].from;
      const Vec2 hit = meet_line(from, chunk.head(wall), origin_.point, target_ - origin_.point);
      if (result_.arrived() || progress(hit) > progress(result_.end.point))
        result_ = {surface_.inside(polygon, hit), chunk.head(wall) - from};
    }
    const Chunk::Polygon& outline = chunk.polygons()[polygon.index];
    for (std::uint32_t edge = outline.first_edge; edge < outline.edges_end; ++edge) {
      const Vec2 vertex = chunk.edges()[edge].from;
      if (!near_segment(start_, target_, vertex, tolerance_steps)) continue;
      Flank& flank = flanks_[flank_of(polygon)];
      if (progress(vertex) > flank.furthest) flank = {Spot{polygon, vertex}, progress(vertex)};
    }
  }

  void arrive(const Spot& end) {
    result_ = {end, {}};
    arrived_ = true;
    if (ends_ != nullptr) (*ends_)[flank_of(end.polygon)] = end;
  }

  const Surface& surface_;
  Vec2 start_;
  Vec2 target_;
  Tags closed_;
  Surface::Ends* ends_;
  Spot origin_;
  std::array<Flank, 2> flanks_;
  Surface::Walk result_;
  bool arrived_ = false;
};

} // namespace

void ChunkLayout::add(ChunkKey key) {
  const std::uint32_t slot = meshing::count_of(cells_);
  cells_.push_back({key,
                    {find({key.x, key.y - 1}), find({key.x + 1, key.y}), find({key.x, key.y + 1}),
                     find({key.x - 1, key.y})}});
  for (std::uint32_t side = 0; side < meshing::chunk_sides; ++side)
    if (neighbour(slot, side) != no_index) cells_[neighbour(slot, side)].neighbours[side ^ 2U] = slot;
  const bool crowded = 2 * cells_.size() > table_.size();
  if (crowded) table_.assign(std::max<std::size_t>(16, 2 * table_.size()), no_index);
  for (std::uint32_t placed = crowded ? 0 : slot; placed <= slot; ++placed)
    table_[place_of(cells_[placed].key)] = placed;
}

std::uint32_t Surface::add_slot(ChunkKey key) {
  unshare(memory_, layout_).add(key);
  chunks_.push_back(nullptr);
  return slot_count() - 1;
}

void Surface::set_chunk(std::uint32_t slot, Shared<const Chunk> chunk) {
  bounds_.include(chunk->bounds());
  if (built(slot)) polygon_count_ -= built(slot)->polygons().size();
  polygon_count_ += chunk->polygons().size();
  chunks_.edit(slot) = std::move(chunk);
}

Fan Surface::fan(MeshRef leaving) const {
  const auto ends = [&](MeshRef of) { return chunk(of.slot).vertices()[edge(of).vertex]; };
  const MeshRef begun{leaving.slot, ends(leaving).leaving};
  Fan found{begun, {leaving.slot, ends(leaving).arriving}, edge(begun).inner()};
  MeshRef least = begun;
  while (!found.closed && edge(found.first).beyond == Chunk::Beyond::seam) {
    const MeshRef arriving = across(found.first.slot, edge(found.first));
    found.first = {arriving.slot, ends({arriving.slot, chunk(arriving.slot).next(arriving.index)}).leaving};
    if (found.first.slot < least.slot) least = found.first;
    found.closed = found.first == begun;
  }
  if (found.closed) found.first = least;
  while (!found.closed && edge(found.last).beyond == Chunk::Beyond::seam) {
    const MeshRef onward = across(found.last.slot, edge(found.last));
    found.last = {onward.slot, ends(onward).arriving};
  }
  return found;
}

std::optional<Spot> Surface::locate(Vec2 point, Tags closed) const {
  MeshRef holder;
  const bool held = find_polygon({point, point}, [&](MeshRef candidate) {
    holder = candidate;
    return chunk(candidate.slot).contains(candidate.index, point) && !is_closed(candidate, closed);
  });
  if (held) return Spot{holder, point};
  return NearestSpot(*this, point, tolerance_steps).find([&](MeshRef near) {
    return !is_closed(near, closed);
  });
}

std::optional<Spot> Surface::locate(Vec2 point, Tags closed, const std::optional<Storey>& storey) const {
  if (!storey) return locate(point, closed);
  std::optional<Spot> best;
  double least = infinity;
  const auto consider = [&](MeshRef polygon, Vec2 place) {
    const double misfit = is_closed(polygon, closed) ? infinity : storey->misfit(height_at({polygon, place}));
    if (misfit < least) best = Spot{polygon, place}, least = misfit;
    return 4 * least < storey->headroom; // No other floor lies so near.
  };
  const bool fits_well = find_polygon({point, point}, [&](MeshRef polygon) {
    return chunk(polygon.slot).contains(polygon.index, point) && consider(polygon, point);
  });
  if (fits_well) return best;
  find_polygon(Rect{point, point}.grown(tolerance_steps), [&](MeshRef polygon) {
    const Vec2 nearest = chunk(polygon.slot).nearest_in(polygon.index, point);
    return distance(nearest, point) <= tolerance_steps && consider(polygon, nearest);
  });
  return best ? std::optional(inside(best->polygon, best->point)) : std::nullopt;
}

Spot Surface::inside(MeshRef polygon, Vec2 point) const {
  const Chunk& own = chunk(polygon.slot);
  Vec2 moved = quantised(point);
  for (int halvings = 48; halvings >= 0 && !own.contains(polygon.index, moved); halvings -= 2)
    moved = quantised(point + (own.centre(polygon.index) - point) *
                                  (1 / static_cast<double>(std::uint64_t{1} << halvings)));
  if (!own.contains(polygon.index, moved)) moved = own.edges()[own.polygons()[polygon.index].first_edge].from;
  return {polygon, moved};
}

Vec2 Surface::unambiguous(const Spot& spot) const {
  // A step away, a wall of no thickness or another polygon at a point of contact would show.
  bool alone = true;
  find_polygon(Rect{spot.point, spot.point}.grown(1), [&](MeshRef other) {
    if (other == spot.polygon ||
        distance(chunk(other.slot).nearest_in(other.index, spot.point), spot.point) > 0.01)
      return false;
    if (const Floor* floor = floor_of(other);
        floor != nullptr && std::abs(floor->height_at(spot.point) - height_at(spot)) > floor->max_step)
      return false;
    alone = false;
    for_each_polygon_at(spot, [&](MeshRef joined) { alone = alone || joined == other; });
    return !alone;
  });
  if (alone) return spot.point;
  const Vec2 inward = chunk(spot.polygon.slot).centre(spot.polygon.index) - spot.point;
  return quantised(spot.point + inward * (1 / std::max(1.0, 2 * length(inward))));
}

Surface::Walk Surface::walk(const Spot& from, Vec2 to, Tags closed) const {
  return LineWalker(*this, from, to, closed).run();
}

Surface::Ends Surface::ends_of(Vec2 from, Vec2 to, Tags closed) const {
  Ends ends;
  find_polygon({from, from}, [&](MeshRef polygon) {
    if (chunk(polygon.slot).contains(polygon.index, from))
      LineWalker(*this, {polygon, from}, to, closed, &ends).run();
    return ends[0] && ends[1];
  });
  return ends[0] || ends[1] ? ends : ends_of(Ends{locate(from, closed)}, to, closed);
}

Surface::Ends Surface::ends_of(const Ends& starts, Vec2 to, Tags closed) const {
  Ends ends;
  for (const std::optional<Spot>& start : starts)
    if (start) LineWalker(*this, *start, to, closed, &ends).run();
  return ends;
}

std::optional<Surface::Walk> Surface::cast(Vec2 from, Vec2 to, Tags closed) const {
  const std::optional<Spot> start = locate(from, closed);
  if (!start) return std::nullopt;
  Walk best = walk(*start, to, closed);
  if (best.arrived()) return best;
  find_polygon({from, from}, [&](MeshRef other) {
    if (other == start->polygon || !chunk(other.slot).contains(other.index, from)) return false;
    const Walk tried = walk({other, from}, to, closed);
    if (tried.arrived() || dot(tried.end.point - best.end.point, to - from) > 0) best = tried;
    return best.arrived();
  });
  return best;
}

} // namespace cairn
