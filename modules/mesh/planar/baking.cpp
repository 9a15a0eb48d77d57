// How a mesh is laid out in the baked format. See docs/formats.md.
module cairn.mesh;

import cairn.core;
import cairn.std;

namespace cairn {
namespace {

using meshing::count_of;

/// How many pieces the shapes of a baked mesh may be cut into: this many, and more for each of its bytes.
constexpr double free_baked_pieces = 65536;
constexpr double pieces_per_baked_byte = 4;

/// In steps, and below the shortest side that `quantised` leaves, so that every shape that was taken loads.
constexpr double least_baked_side = 1e-8;

/// Stands for the Y scale of a mesh with storeys, as from version 4.
constexpr double marks_level = -1;

/// Set in a feature's kind if its tags and its crossing follow its figure, as they may from version 3.
constexpr std::uint8_t has_baked_tags = 0x80;

bool needs_baked_tags(const meshing::Feature& feature) {
  return feature.tags != 0 || feature.crossing != Crossing::walk;
}

/// Whether an even number of segments end at each point, without which the piece has no inside.
bool is_closed(const meshing::Piece& piece) {
  Vector<Vec2> ends(piece.memory());
  for (const meshing::Segment& segment : piece.segments) ends.insert(ends.end(), {segment.from, segment.to});
  std::sort(ends.begin(), ends.end());
  for (std::size_t i = 0; i < ends.size(); i += 2)
    if (ends[i] != ends[i + 1]) return false;
  return true;
}

/// The box of each piece that a rebuild cuts at the seams, and of each region.
class Footprints {
public:
  Footprints(const meshing::GroundPlan& plan, double margin, Memory memory)
      : margin_(margin), boxes_(memory) {
    for (const meshing::Piece& outline : plan.outlines) ground_.include(outline.bounds());
    if (plan.outlines.empty()) boxes_.assign(plan.regions.begin(), plan.regions.end());
    if (!ground_.empty()) boxes_.push_back(ground_);
    for (const meshing::Piece& outline : plan.outlines) add_margins(outline);
  }

  void add(const meshing::Figure& figure) {
    add_box(figure.bounds().grown(margin_));
    meshing::Piece sides(boxes_.get_allocator().memory(), meshing::Role::obstacle);
    for (std::size_t index = 0; index < figure.ring_ends.size(); ++index) sides.add_ring(figure.ring(index));
    add_margins(sides);
  }

  [[nodiscard]] double pieces(double chunk_size) const {
    double sum = 0;
    for (const Rect& box : boxes_) sum += meshing::chunks_under(box, chunk_size);
    return sum;
  }

private:
  void add_box(const Rect& box) {
    boxes_.push_back(ground_.empty() ? box : Rect{ground_.nearest(box.low), ground_.nearest(box.high)});
  }

  void add_margins(const meshing::Piece& piece) {
    for (std::size_t i = 0; margin_ > 0 && i < piece.segments.size(); ++i) {
      Rect box{piece.segments[i].from, piece.segments[i].from};
      box.include(piece.segments[i].to);
      add_box(box.grown(margin_));
    }
  }

  double margin_;
  Rect ground_;
  Vector<Rect> boxes_;
};

void put_steps(ByteWriter& writer, Vec2 point) {
  writer.put<double>(point.x);
  writer.put<double>(point.y);
}

void put_imported(ByteWriter& writer, const Chunk* chunk) {
  writer.put<std::uint32_t>(chunk != nullptr ? count_of(chunk->edges()) : 0);
  for (const Chunk::Edge& edge : chunk != nullptr ? chunk->edges() : std::span<const Chunk::Edge>()) {
    put_steps(writer, edge.from);
    writer.put<std::uint8_t>((edge.inner() ? 0 : 1) + (edge.last ? 2 : 0));
  }
}

void put_figure(ByteWriter& writer, const meshing::Figure& figure) {
  writer.put<std::uint32_t>(count_of(figure.ring_ends));
  for (std::size_t index = 0; index < figure.ring_ends.size(); ++index) {
    writer.put<std::uint32_t>(count_of(figure.ring(index)));
    for (const Vec2 point : figure.ring(index)) put_steps(writer, point);
  }
}

void put_points(ByteWriter& writer, std::span<const Vec3> points) {
  writer.put<std::uint32_t>(count_of(points));
  for (const Vec3 point : points)
    for (const double coordinate : {point.x, point.y, point.z}) writer.put<double>(coordinate);
}

void put_geometry(ByteWriter& writer, const meshing::Geometry& geometry) {
  put_points(writer, geometry.corners);
  put_points(writer, geometry.outlines);
  for (const std::uint8_t wall : geometry.walls) writer.put<std::uint8_t>(wall);
  writer.put<std::uint32_t>(count_of(geometry.polygons));
  meshing::Geometry::Polygon before{};
  for (const meshing::Geometry::Polygon& polygon : geometry.polygons) {
    writer.put<std::uint32_t>(polygon.outlines_end - before.outlines_end);
    writer.put<std::uint32_t>((polygon.corners_end - before.corners_end) / 3);
    writer.put<double>(polygon.cost);
    writer.put<Tags>(polygon.tags);
    before = polygon;
  }
}

/// Reads the parts of a mesh, and notes whether they all made sense.
class MeshParts {
public:
  MeshParts(ByteReader& reader, Memory memory) : reader_(reader), memory_(memory) {}

  [[nodiscard]] bool sound() const { return sound_ && reader_.intact(); }
  void require(bool condition) { sound_ = sound_ && condition; }

  /// Of items that take at least `size` bytes each.
  std::uint32_t count(std::size_t size) {
    const auto stored = reader_.take<std::uint32_t>();
    return reader_.holds(stored, size) ? stored : 0;
  }

  Vec2 point() {
    const Vec2 stored{reader_.take<double>(), reader_.take<double>()};
    require(std::abs(stored.x) <= max_steps + 1 && std::abs(stored.y) <= max_steps + 1);
    return sound_ ? stored : Vec2{};
  }

  meshing::Piece outline() {
    meshing::Piece piece(memory_, meshing::Role::outline);
    for (std::uint32_t left = count(33); left > 0; --left)
      piece.segments.push_back({point(), point(), true, reader_.take<std::uint8_t>() != 0});
    require(is_closed(piece));
    return piece;
  }

  meshing::Figure figure(bool is_link) {
    meshing::Figure read(memory_);
    for (std::uint32_t rings = count(4); rings > 0; --rings) {
      for (std::uint32_t left = count(16); left > 0; --left) read.points.push_back(point());
      read.ring_ends.push_back(count_of(read.points));
      const std::span<const Vec2> ring = read.ring(read.ring_ends.size() - 1);
      require(ring.size() >= 2);
      for (std::size_t i = 0; !is_link && i < ring.size(); ++i)
        require(squared_distance(ring[i], ring[(i + 1) % ring.size()]) > least_baked_side * least_baked_side);
    }
    require(!read.ring_ends.empty());
    return read;
  }

  Result<meshing::GroundPlan> imported(std::uint32_t edges) {
    Vector<Vec3> vertices(memory_);
    Vector<std::uint32_t> corners(memory_);
    Vector<std::uint32_t> sizes(1, 0, memory_);
    Vector<std::uint8_t> walls(memory_);
    for (std::uint32_t edge = 0; edge < edges; ++edge) {
      const Vec2 from = point();
      const auto flags = reader_.take<std::uint8_t>();
      vertices.push_back({from.x, from.y});
      corners.push_back(edge);
      walls.push_back(flags & 1U);
      ++sizes.back();
      if ((flags & 2U) != 0 && edge + 1 < edges) sizes.push_back(0);
    }
    return meshing::plan_of_polygons({vertices, corners, sizes, walls}, Lattice{}, memory_);
  }

  /// It is checked as it was when it was added.
  Result<meshing::Geometry> geometry() {
    const Vector<Vec3> triangles = points();
    const Vector<Vec3> outlines = points();
    Vector<std::uint32_t> corners(memory_);
    Vector<std::uint8_t> walls(memory_);
    for (std::uint32_t at = 0; at < outlines.size(); ++at)
      corners.push_back(at), walls.push_back(reader_.take<std::uint8_t>());
    Vector<std::uint32_t> sizes(memory_);
    Vector<std::uint32_t> detail_sizes(memory_);
    Vector<double> costs(memory_);
    Vector<Tags> tags(memory_);
    for (std::uint32_t left = count(18); left > 0; --left) {
      sizes.push_back(reader_.take<std::uint32_t>());
      detail_sizes.push_back(reader_.take<std::uint32_t>());
      costs.push_back(reader_.take<double>());
      tags.push_back(reader_.take<Tags>());
    }
    if (sizes.empty()) return meshing::geometry_of_triangles(triangles, {}, memory_);
    return meshing::geometry_of_floors(
        {{outlines, corners, sizes, walls}, costs, tags, triangles, detail_sizes}, memory_);
  }

private:
  Vector<Vec3> points() {
    Vector<Vec3> read(memory_);
    for (std::uint32_t left = count(24); left > 0; --left)
      read.push_back({reader_.take<double>(), reader_.take<double>(), reader_.take<double>()});
    return read;
  }

  ByteReader& reader_;
  Memory memory_;
  bool sound_ = true;
};

} // namespace

void meshing::ShapeSet::write(ByteWriter& writer, std::span<const Rect> regions, bool with_heights) const {
  put_imported(writer, plan_->imported.get());
  writer.put<std::uint32_t>(plan_->imported ? 0 : count_of(plan_->outlines));
  for (std::size_t i = 0; !plan_->imported && i < plan_->outlines.size(); ++i) {
    writer.put<std::uint32_t>(count_of(plan_->outlines[i].segments));
    for (const Segment& segment : plan_->outlines[i].segments) {
      put_steps(writer, segment.from);
      put_steps(writer, segment.to);
      writer.put<std::uint8_t>(segment.blocks ? 1 : 0);
    }
  }
  writer.put<std::uint32_t>(count_of(regions));
  for (const Rect& region : regions) {
    put_steps(writer, region.low);
    put_steps(writer, region.high);
  }
  writer.put<std::uint32_t>(slots_.size());
  for (std::uint32_t index = 0; index < slots_.size(); ++index) {
    const Slot& slot = slots_[index];
    writer.put<std::uint32_t>(slot.generation);
    writer.put<std::uint8_t>(slot.feature ? 1 : 0);
    if (!slot.feature) continue;
    const bool tagged = needs_baked_tags(*slot.feature);
    writer.put<std::uint8_t>(static_cast<std::uint8_t>(slot.feature->kind) | (tagged ? has_baked_tags : 0));
    writer.put<double>(slot.feature->cost);
    put_figure(writer, slot.feature->figure);
    for (std::size_t end = 0; with_heights && end < 2; ++end)
      writer.put<double>(slot.feature->figure.heights[end]);
    if (slot.feature->geometry) put_geometry(writer, *slot.feature->geometry);
    if (!tagged) continue;
    writer.put<Tags>(slot.feature->tags);
    writer.put<Crossing>(slot.feature->crossing);
  }
}

Result<> meshing::ShapeSet::read(ByteReader& reader, bool with_heights) {
  MeshParts parts(reader, memory_);
  GroundPlan& plan = *plan_;
  if (const std::uint32_t edges = parts.count(17); edges > 0) {
    Result<GroundPlan> imported = parts.imported(edges);
    if (!imported) return imported.error();
    plan = std::move(*imported);
  }
  for (std::uint32_t left = parts.count(4); left > 0; --left) plan.outlines.push_back(parts.outline());
  for (std::uint32_t left = parts.count(32); left > 0; --left) {
    const Rect region{parts.point(), parts.point()};
    parts.require(region.low.x <= region.high.x && region.low.y <= region.high.y);
    plan.regions.push_back(region);
  }
  for (std::uint32_t left = parts.count(5); left > 0 && parts.sound(); --left) {
    const std::uint32_t index = slots_.size();
    Slot slot{nullptr, reader.take<std::uint32_t>()};
    parts.require(slot.generation > 0);
    if (reader.take<std::uint8_t>() == 0) {
      slot.next_free = std::exchange(first_free_, index);
      slots_.push_back(slot);
      continue;
    }
    const auto kind = reader.take<std::uint8_t>();
    Feature feature{Figure(memory_), static_cast<Feature::Kind>(kind & ~has_baked_tags),
                    reader.take<double>(), ShapeId{slot.generation} << 32U | index};
    const bool is_part = with_heights && feature.kind == Feature::Kind::geometry;
    feature.figure = parts.figure(feature.is_link() || is_part);
    parts.require(!feature.is_link() || feature.figure.points.size() == 2);
    for (std::size_t end = 0; with_heights && end < 2; ++end)
      parts.require(in_range(feature.figure.heights[end] = reader.take<double>()));
    if (is_part) {
      Result<Geometry> geometry = parts.geometry();
      if (!geometry) return geometry.error();
      feature.geometry = share<Geometry>(memory_, std::move(*geometry));
    }
    if ((kind & has_baked_tags) != 0) {
      feature.tags = reader.take<Tags>();
      feature.crossing = reader.take<Crossing>();
      parts.require(!feature.blocks() && feature.crossing <= Crossing::manual);
    }
    parts.require((is_part || feature.kind <= Feature::Kind::one_way_link) && in_range(feature.cost) &&
                  (feature.is_link() || feature.cost > 0));
    slots_.push_back(slot);
    fill(index, share<Feature>(memory_, std::move(feature)));
  }
  parts.require(!with_heights || (plan.outlines.empty() && plan.regions.empty()));
  if (!parts.sound()) return invalid_argument("its mesh is cut short, or holds a shape that cannot be");
  return {};
}

void Mesh::write(ByteWriter& writer) const {
  // With the chunk size that was chosen, chunks keep their keys.
  const bool open = shapes_.plan().outlines.empty() && is_chunked() && !has_storeys();
  for (const double setting : {settings_.radius, is_chunked() ? chunk_size() : settings_.chunk_size,
                               has_storeys() ? marks_level : settings_.y_scale, settings_.resolution})
    writer.put<double>(setting);
  if (const std::optional<LevelSettings>& level = settings_.level)
    for (const double setting : {level->headroom, level->max_step, level->max_slope, level->cell_size})
      writer.put<double>(setting);
  shapes_.write(writer, open ? build_.chunks.regions() : shapes_.plan().regions, has_storeys());
}

void Mesh::write_obstacle(const meshing::Feature& obstacle, ByteWriter& writer) {
  writer.put<std::uint64_t>(obstacle.id);
  put_figure(writer, obstacle.figure);
}

Result<Mesh::Obstacle> Mesh::read_obstacle(ByteReader& reader) const {
  MeshParts parts(reader, memory());
  const auto id = reader.take<std::uint64_t>();
  meshing::Feature obstacle{parts.figure(false), meshing::Feature::Kind::obstacle, 1, id};
  if (!parts.sound()) return invalid_argument("it holds an obstacle that cannot be");
  if (const Result<> verdict = check_room(obstacle.figure.bounds()); !verdict) return verdict.error();
  return Obstacle(share<meshing::Feature>(memory(), std::move(obstacle)));
}

std::uint32_t Mesh::baked_version() const {
  if (has_storeys()) return 4;
  bool tagged = false;
  shapes_.for_each_special(
      [&](ShapeId /*id*/, const meshing::Feature& feature) { tagged = tagged || needs_baked_tags(feature); });
  return tagged ? 3 : 1;
}

MeshSettings Mesh::read_settings(ByteReader& reader) {
  MeshSettings settings{reader.take<double>(), reader.take<double>(), reader.take<double>(),
                        reader.take<double>()};
  if (settings.y_scale != marks_level) return settings;
  settings.y_scale = 1;
  settings.level = {reader.take<double>(), reader.take<double>(), reader.take<double>(),
                    reader.take<double>()};
  return settings;
}

Result<> Mesh::attach_level() {
  Result<> verdict;
  shapes_.for_each([&](ShapeId /*id*/, const meshing::Feature& feature) {
    attach(feature);
    if (verdict && !feature.is_link()) verdict = check_room(feature.figure.bounds());
    if (!verdict || !feature.geometry) return;
    const Result<meshing::Figure> bounds = bounds_of(*feature.geometry);
    if (!bounds || bounds->points != feature.figure.points)
      verdict = bounds ? invalid_argument("a part of its level has the wrong bounds") : bounds.error();
  });
  return verdict;
}

Result<> Mesh::read(ByteReader& reader) {
  const double most_pieces =
      free_baked_pieces + pieces_per_baked_byte * static_cast<double>(reader.rest().size());
  if (Result<> read = shapes_.read(reader, has_storeys()); !read) return read;
  if (has_storeys()) return attach_level();
  const meshing::GroundPlan& plan = shapes_.plan();
  Footprints footprints(plan, settings_.radius / lattice().resolution, memory());
  shapes_.for_each([&](ShapeId /*id*/, const meshing::Feature& feature) {
    attach(feature);
    if (!feature.is_link()) footprints.add(feature.figure);
  });
  for (double size = begin_laying_out().chunk_size(); footprints.pieces(size) > most_pieces; size *= 2) {
    // Larger chunks leave the ground as it is, unless the chunks themselves are the ground.
    if (plan.outlines.empty() || 2 * size > max_steps)
      return invalid_argument("its shapes span more than " + number_text(most_pieces) +
                              " chunks, which is the limit for a mesh of so few bytes");
    settings_.chunk_size = 2 * size * lattice().resolution;
  }
  return {};
}

} // namespace cairn
