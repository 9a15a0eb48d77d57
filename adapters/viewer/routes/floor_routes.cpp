// A mesh with storeys as a page draws and edits it.
module cairn.viewer;

import cairn;
import cairn.formats;
import cairn.server;
import cairn.std.hosted;

namespace cairn::viewer {
namespace {

/// How far a drawn triangle may lie from the ground.
constexpr double floor_tolerance_of_headroom = 0.05;
/// On a large level the finest triangles grow, so that at most about this many would cover it.
constexpr double most_floor_triangles = 200'000;

/// Writes one polygon on its ground. That may have creases between its corners, so triangles and sides are
/// halved until they follow it.
class GroundTessellator {
public:
  GroundTessellator(const Mesh& mesh, JsonWriter& json)
      : mesh_(mesh), json_(json), tolerance_(floor_tolerance_of_headroom * mesh.headroom()),
        finest_(std::max(2 * mesh.settings().level->cell_size,
                         std::sqrt(8 * mesh.area() / most_floor_triangles)) /
                mesh.lattice().resolution) {
    while (decimals_ * tolerance_ < 10) decimals_ *= 10;
  }

  /// Its edges are `first` to `last` of a chunk.
  void write_polygon(std::uint32_t slot, std::uint32_t first, std::uint32_t last) {
    const Surface& surface = mesh_.surface();
    polygon_ = surface.owner({slot, first});
    std::vector<Vec2> corners;
    json_.open('{').open("corners", '[');
    for (std::uint32_t edge = first; edge <= last; ++edge)
      json_.point(on_ground(corners.emplace_back(surface.edge({slot, edge}).from)), true);

    json_.close(']').open("triangles", '[');
    for (std::size_t at = 2; at < corners.size(); ++at)
      write_triangle({corners[0], corners[at - 1], corners[at]});
    for (const bool of_walls : {false, true}) {
      json_.close(']').open(of_walls ? "walls" : "portals", '[');
      for (std::uint32_t edge = first; edge <= last; ++edge)
        if ((surface.edge({slot, edge}).beyond == Chunk::Beyond::wall) == of_walls)
          write_side(corners[edge - first], surface.chunk(slot).head(edge));
    }
    json_.close(']');
    const Vec2 middle = (corners[0] + corners[1] + corners[corners.size() / 2 + 1]) * (1.0 / 3);
    if (const std::optional<MeshPolygon> own = mesh_.polygon_at(on_ground(middle)); own && own->cost != 1)
      json_.member("cost", own->cost);
    json_.close('}');
  }

private:
  using Triangle = std::array<Vec2, 3>;

  [[nodiscard]] Vec3 on_ground(Vec2 point) const {
    return mesh_.place_of(mesh_.surface(), {polygon_, point});
  }

  /// Its first side is its longest. Samples lie on a grid, since the middle of a ramp between two flats is
  /// where a straight line has it.
  [[nodiscard]] bool follows_ground(const Triangle& corners) const {
    constexpr double most_samples_along = 16;
    const auto& [a, b, c] = corners;
    const double longest = distance(a, b);
    if (longest <= finest_) return true;
    const int count = static_cast<int>(std::min(std::ceil(2 * longest / finest_), most_samples_along));
    const double base = on_ground(a).z;
    const double rise_to_b = on_ground(b).z - base;
    const double rise_to_c = on_ground(c).z - base;
    for (int along = 0; along <= count; ++along)
      for (int across = 0; along + across <= count; ++across) {
        const double u = static_cast<double>(along) / count;
        const double v = static_cast<double>(across) / count;
        const double drawn = base + rise_to_b * u + rise_to_c * v;
        if (std::abs(on_ground(a + (b - a) * u + (c - a) * v).z - drawn) > tolerance_) return false;
      }
    return true;
  }

  void write_triangle(Triangle corners) {
    const auto side = [&](std::size_t index) { return distance(corners[index], corners[(index + 1) % 3]); };
    const std::array sides{side(0), side(1), side(2)};
    std::rotate(corners.begin(), corners.begin() + (std::ranges::max_element(sides) - sides.begin()),
                corners.end());
    if (follows_ground(corners)) {
      for (const Vec2 corner : corners) write_point(corner);
      return;
    }
    const Vec2 middle = (corners[0] + corners[1]) * 0.5;
    write_triangle({corners[0], middle, corners[2]});
    write_triangle({middle, corners[1], corners[2]});
  }

  void write_side(Vec2 from, Vec2 to) {
    if (follows_ground({from, to, to})) {
      write_point(from);
      write_point(to);
      return;
    }
    write_side(from, (from + to) * 0.5);
    write_side((from + to) * 0.5, to);
  }

  /// Without the digits that no picture shows, which would treble the answer.
  void write_point(Vec2 point) {
    const auto rounded = [&](double value) { return std::round(value * decimals_) / decimals_; };
    const Vec3 place = on_ground(point);
    json_.point({rounded(place.x), rounded(place.y), rounded(place.z)}, true);
  }

  const Mesh& mesh_;
  JsonWriter& json_;
  double tolerance_;
  /// In steps, as the points are.
  double finest_;
  double decimals_ = 1;
  MeshRef polygon_{};
};

void write_floors(JsonWriter& json, const Mesh& mesh) {
  GroundTessellator tessellator(mesh, json);
  const Surface& surface = mesh.surface();
  json.open("floors", '[');
  for (std::uint32_t slot = 0; slot < surface.slot_count(); ++slot)
    for (std::uint32_t first = 0, edge = 0; surface.built(slot) && edge < surface.chunk(slot).edges().size();
         ++edge)
      if (surface.edge({slot, edge}).last)
        tessellator.write_polygon(slot, std::exchange(first, edge + 1), edge);
  json.close(']');
}

Response show_floors(WorldStore& store, const Call& call) {
  const SharedSnapshot snapshot = store.get(call.parameter("name"));
  if (!snapshot->has_storeys()) throw Refusal{400, "bad_request", "only a mesh with storeys has floors"};
  const Mesh& mesh = *snapshot->world().mesh();
  JsonWriter json;
  json.open('{').member("format", "cairn-storeys").member("headroom", mesh.headroom());
  write_scene_features(json, std::get<MeshData>(snapshot->unbaked_document()), true);
  write_floors(json, mesh);
  Response response = json_response(json.close('}'));
  response.headers.emplace_back("Cairn-Revision", std::to_string(snapshot->revision()));
  return response;
}

} // namespace

void add_floor_routes(Router& router, WorldStore& store) {
  router.add({"GET", "/v1/worlds/{name}/floors", Access::read,
              [&store](Call& call) { return show_floors(store, call); }});
}

} // namespace cairn::viewer
