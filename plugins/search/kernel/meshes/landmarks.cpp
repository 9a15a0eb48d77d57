module cairn.meshes.landmarks;

import cairn.core;
import cairn.mesh.world;
import cairn.meshes.stops;
import cairn.meshes.sweep;
import cairn.std;

namespace cairn::meshes {
namespace {

/// Visits the polygons that touch the disc, some more than once, until `visit` returns true.
template <class Visit>
bool find_polygon_in(const Surface& surface, const Disc& disc, Visit visit) {
  return surface.find_polygon(Rect{disc.centre, disc.centre}.grown(disc.radius), [&](MeshRef polygon) {
    const Vec2 nearest = surface.chunk(polygon.slot).nearest_in(polygon.index, disc.centre);
    return squared_distance(nearest, disc.centre) <= disc.radius * disc.radius && visit(polygon);
  });
}

} // namespace

std::uint64_t fingerprint_of(const Surface& surface) {
  std::uint64_t state = 0;
  for (std::uint32_t slot = 0; slot < surface.slot_count(); ++slot)
    for (std::uint32_t at = 0; surface.built(slot) && at < surface.chunk(slot).edges().size(); ++at) {
      const Chunk::Edge& edge = surface.edge({slot, at});
      std::array<std::uint64_t, 3> words{0, 0, std::uint64_t{edge.vertex} << 32U | edge.twin};
      std::memcpy(words.data(), &edge.from, sizeof edge.from);
      for (const std::uint64_t word : words) state = (state ^ state >> 29U ^ word) * 0x9e3779b97f4a7c15U;
    }
  return state;
}

/// Floods from one landmark after another. It is the guide of its own sweep.
class Landmarks::Placing {
public:
  static constexpr Purpose purpose = Purpose::flood;
  static constexpr bool traced = false;

  Placing(Landmarks& landmarks, Memory memory)
      : landmarks_(landmarks), islands_(memory), island_sizes_(memory), sweep_(memory) {}

  /// Returns whether it has ended.
  bool advance(Budget& budget) {
    if (!find_largest_island(budget)) return false;
    while (placed_ < count && flood_from_source(budget)) {
      flood_stages_ = {};
      if (!std::exchange(scouting_, false)) ++placed_;
    }
    return placed_ == count;
  }

  static constexpr bool leads_to_goal(MeshRef /*edge*/) { return true; }
  static constexpr Rest rest(const Chunk& /*chunk*/, MeshRef /*vertex*/, Vec2 /*point*/) { return {}; }
  static double bound(Vec2 /*root*/, Vec2 /*right*/, Vec2 /*left*/, Vec2 from, Vec2 to) {
    return length(nearest_on_segment(from, to, {}));
  }
  void seen(std::uint32_t slot, std::uint32_t vertex, double cost) const {
    float& known = landmarks_.rows_[landmarks_.first_row_[slot] + vertex][placed_];
    known = std::min(known, static_cast<float>(cost));
  }

private:
  bool find_largest_island(Budget& budget) {
    const Surface& ground = landmarks_.ground_;
    island_stages_.resume(budget).until([&](Budget& slice) { return islands_.advance(ground, {}, slice); });
    island_stages_.fill(island_sizes_, islands_.limit(), std::uint32_t{0});
    return for_each_chunk(
               island_stages_, ground,
               [&](std::uint32_t slot, const Chunk& chunk) {
                 for (MeshRef polygon{slot, 0}; polygon.index < chunk.polygons().size(); ++polygon.index) {
                   if (++island_sizes_[islands_.of(ground, polygon)] <= largest_island_) continue;
                   ++largest_island_;
                   source_ = {polygon, ground.edge({slot, ground.polygon(polygon).first_edge}).from};
                 }
                 return chunk.polygons().size() / 2;
               })
        .done();
  }

  /// The next source is the vertex furthest from all so far. The first flood only finds the island's rim.
  bool flood_from_source(Budget& budget) {
    flood_stages_.resume(budget)
        .until([&](Budget& /*slice*/) {
          sweep_.reserve(landmarks_.vertex_count_);
          sweep_.start(landmarks_.ground_, source_, *this, infinity);
          furthest_ = -1;
          return true;
        })
        .until([&](Budget& slice) { return sweep_.run(slice); });
    return for_each_chunk(flood_stages_, landmarks_.ground_,
                          [&](std::uint32_t slot, const Chunk& chunk) {
                            for (std::uint32_t vertex = 0; vertex < chunk.vertices().size(); ++vertex) {
                              Row& row = landmarks_.rows_[landmarks_.first_row_[slot] + vertex];
                              const float nearest = *std::min_element(row.begin(), row.end());
                              if (scouting_) row[0] = unreached;
                              if (nearest == unreached || nearest <= furthest_) continue;
                              furthest_ = nearest;
                              const Chunk::Edge& leaving = chunk.edges()[chunk.vertices()[vertex].leaving];
                              source_ = {{slot, leaving.polygon}, leaving.from};
                            }
                            return chunk.vertices().size() / 3;
                          })
        .done();
  }

  Landmarks& landmarks_;
  Stages island_stages_;
  Stages flood_stages_;
  Islands islands_;
  Vector<std::uint32_t> island_sizes_;
  std::uint32_t largest_island_ = 0;
  std::size_t placed_ = 0;
  bool scouting_ = true;
  float furthest_ = 0;
  Spot source_;
  Sweep<Placing> sweep_;
};

Landmarks::Landmarks(Surface ground, Memory memory)
    : ground_(std::move(ground)), first_row_(memory), rows_(memory), index_(memory) {}

bool Landmarks::advance(Budget& budget) {
  if (!lay_out(budget)) return false;
  if (!placed_ && vertex_count_ > 0) {
    const Memory memory = rows_.get_allocator().memory();
    if (!placing_) placing_ = share<Placing>(memory, *this, memory);
    if (!placing_->advance(budget)) return false;
    placing_ = nullptr;
  }
  placed_ = true;
  return index_vertices(budget);
}

/// Gives each vertex a blank row.
bool Landmarks::lay_out(Budget& budget) {
  Row blank;
  blank.fill(unreached);
  layout_stages_.resume(budget).sweep(ground_.slot_count(), 1, [&](std::size_t index) {
    const auto slot = static_cast<std::uint32_t>(index);
    first_row_.push_back(vertex_count_);
    if (!ground_.built(slot)) return;
    const Chunk& chunk = ground_.chunk(slot);
    vertex_count_ += count_of(chunk.vertices());
    for (const Chunk::Vertex vertex : chunk.vertices())
      corner_count_ += chunk.edges()[vertex.leaving].bend != Chunk::Bend::never ? 1U : 0U;
    layout_stages_.spend(chunk.vertices().size() / 16);
  });
  return layout_stages_.fill(rows_, vertex_count_, blank).done();
}

bool Landmarks::index_vertices(Budget& budget) {
  constexpr std::uint64_t work_per_vertex = 6;
  std::size_t places = 2;
  while (places < corner_count_ + corner_count_ / 2 + 1) places *= 2;
  return index_stages_.resume(budget)
      .fill(index_, places, IndexEntry())
      .repeat([&] { return vertex_count_; },
              [&](std::size_t number) {
                const MeshRef vertex = vertex_numbered(first_row_, number);
                index_vertex({vertex.slot, ground_.chunk(vertex.slot).vertices()[vertex.index].leaving});
                return work_per_vertex;
              })
      .done();
}

/// On a seam, only the first vertex of a fan has been measured.
void Landmarks::index_vertex(MeshRef leaving) {
  const Chunk::Edge& edge = ground_.edge(leaving);
  if (edge.bend == Chunk::Bend::never) return;
  const MeshRef first = ground_.fan(leaving).first;
  const std::uint32_t row = first_row_[first.slot] + ground_.edge(first).vertex;
  rows_[first_row_[leaving.slot] + edge.vertex] = rows_[row];
  const auto is_foreign = [&](MeshRef near) {
    bool in_fan = false;
    ground_.for_each_in_fan(first, [&](MeshRef own) { in_fan = in_fan || ground_.owner(own) == near; });
    return !in_fan;
  };
  if (!find_polygon_in(ground_, {edge.from, tolerance_steps}, is_foreign))
    index_[place_in_index(edge.from)] = {edge.from, row};
}

std::optional<Landmarks::Range> Landmarks::range_of(const Disc& disc) const {
  constexpr std::size_t most_polygons = 256;
  const double radius = disc.radius + tolerance_steps;
  Range all{};
  all.least.fill(unreached);
  std::size_t polygons = 0;
  const bool failed = find_polygon_in(ground_, {disc.centre, radius}, [&](MeshRef polygon) {
    Range own{};
    own.most.fill(unreached);
    const Chunk& chunk = ground_.chunk(polygon.slot);
    for (std::uint32_t edge = chunk.polygons()[polygon.index].first_edge;
         edge < chunk.polygons()[polygon.index].edges_end; ++edge) {
      const Row& row = rows_[first_row_[polygon.slot] + chunk.edges()[edge].vertex];
      if (row[0] == unreached) return true;
      const auto gap = static_cast<float>(distance(chunk.edges()[edge].from, disc.centre) + radius);
      for (std::size_t i = 0; i < count; ++i) {
        own.least[i] = std::max(own.least[i], row[i] * (1 - rounding) - gap * (1 + rounding));
        own.most[i] = std::min(own.most[i], (row[i] + gap) * (1 + rounding));
      }
    }
    for (std::size_t i = 0; i < count; ++i) {
      all.least[i] = std::min(all.least[i], own.least[i]);
      all.most[i] = std::max(all.most[i], own.most[i]);
    }
    return ++polygons > most_polygons;
  });
  return failed || polygons == 0 ? std::nullopt : std::optional(all);
}

void Landmarks::save(ByteWriter& tables) const {
  for (const Row& row : rows_)
    for (const float value : row) tables.put<float>(value);
}

bool Landmarks::restore(ByteReader& tables) {
  Budget unlimited;
  lay_out(unlimited);
  if (!tables.holds(rows_.size(), sizeof(Row))) return false;
  for (Row& row : rows_)
    for (float& value : row) value = tables.take<float>();
  placed_ = true;
  return index_vertices(unlimited);
}

} // namespace cairn::meshes
