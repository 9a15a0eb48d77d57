export module cairn.detour:floors;

import cairn.core;
import cairn.mesh;
import cairn.std;
import :tile;

export namespace cairn {

/// The polygons and off-mesh connections of all of a Detour mesh's tiles. Flags become tags.
class DetourFloors {
public:
  /// `area_costs` is by area, as in a `dtQueryFilter`. An area beyond its end costs 1.
  explicit DetourFloors(std::span<const DetourTile> tiles, std::span<const double> area_costs = {},
                        Memory memory = {});

  /// With the height and the climb of the agent that the tiles were made for.
  [[nodiscard]] LevelSettings level() const { return level_; }
  /// It views this object.
  [[nodiscard]] FloorList floors() const;
  [[nodiscard]] std::span<const MeshLink> links() const { return links_; }
  /// Those that have no flags while others have, and so pass no filter of Detour's.
  [[nodiscard]] std::size_t polygons_left_out() const { return left_out_; }
  [[nodiscard]] std::size_t size_in_bytes() const;

  /// Adds the floors and the links to a mesh with storeys, which then needs a rebuild.
  Result<> add_to(Mesh& mesh) const;

private:
  void add_link(const DetourTile& tile, const DetourTile::Polygon& polygon, double cost);
  void add_floor(const DetourTile& tile, const DetourTile::Polygon& polygon, std::size_t first_vertex);
  void align_borders(std::span<const DetourTile> tiles, DetourTile::Side side, double Vec3::* across);

  LevelSettings level_;
  Vector<Vec3> vertices_;
  Vector<std::uint32_t> corners_;
  Vector<std::uint32_t> sizes_;
  Vector<std::uint8_t> walls_;
  Vector<double> costs_;
  Vector<Tags> tags_;
  Vector<Vec3> detail_;
  Vector<std::uint32_t> detail_sizes_;
  Vector<MeshLink> links_;
  std::size_t left_out_ = 0;
};

} // namespace cairn
