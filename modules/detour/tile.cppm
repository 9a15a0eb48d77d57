export module cairn.detour:tile;

import cairn.core;
import cairn.std;

export namespace cairn {

/// Reads Detour's numbers in either byte order. Past the end it gives zeros.
class DetourReader {
public:
  /// Null unless the bytes begin with that tag, as in "DNAV", in one order or the other.
  static std::optional<DetourReader> after_magic(Bytes bytes, std::string_view magic);

  std::uint32_t whole(std::size_t size = 4);
  double real();
  /// With Z up: Detour's (x, y, z) becomes (x, -z, y).
  Vec3 point();
  void skip(std::size_t size) { rest_ = rest_.subspan(std::min(size, rest_.size())); }
  [[nodiscard]] Bytes rest() const { return rest_; }

private:
  DetourReader(Bytes bytes, bool big_endian) : rest_(bytes), big_endian_(big_endian) {}

  Bytes rest_;
  bool big_endian_;
};

/// What one tile holds, with Z up and every index checked.
struct DetourTile {
  static constexpr std::size_t usual_corners = 6;
  static constexpr std::size_t area_count = 64;

  enum class Side : std::uint8_t { wall, inner, border_along_x, border_along_y };

  struct Corner {
    std::uint32_t vertex;
    /// What the edge to the next corner is.
    Side side;
  };

  struct Polygon {
    std::size_t first_corner = 0;
    std::size_t corner_count = 0;
    /// In points, of which each triangle has three.
    std::size_t first_detail = 0;
    std::size_t detail_count = 0;
    Tags flags = 0;
    std::uint8_t area = 0;
    /// An off-mesh connection, from its first corner to its second.
    bool is_link = false;
    bool two_way = false;
  };

  explicit DetourTile(Memory memory) : vertices(memory), corners(memory), polygons(memory), detail(memory) {}

  /// From a `dtMeshTile`'s `data`, with references of either width, or from what recast4j writes for one.
  /// `max_corners` is the `DT_VERTS_PER_POLYGON` that it was made with.
  static Result<DetourTile> read(Bytes bytes, std::size_t max_corners = usual_corners, Memory memory = {});

  double headroom = 0;
  double max_step = 0;
  Vector<Vec3> vertices;
  Vector<Corner> corners;
  Vector<Polygon> polygons;
  Vector<Vec3> detail;
};

} // namespace cairn
