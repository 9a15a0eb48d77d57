/// What files hold, as plain data.
export module cairn.formats:documents;

import cairn.core;
import cairn.graph;
import cairn.grid;
import cairn.navigation;
import cairn.opened;
import cairn.std.hosted;
import :mesh_data;
import :text;

export namespace cairn {

inline constexpr std::size_t max_file_grid_side = Grid::max_side;

/// JSON members that mean nothing to Cairn, by what they belong to. They are kept to be saved again.
using Notes = std::map<std::size_t, std::string>;

inline std::string_view note_for(const Notes& notes, std::size_t owner) {
  const auto note = notes.find(owner);
  return note != notes.end() ? note->second : std::string_view();
}

struct GraphData {
  /// By id. An id that the file does not use has no position.
  std::vector<std::optional<Vec3>> nodes;
  std::vector<Edge> edges;
  /// False if the file gives no coordinates, and so all nodes stand at the origin.
  bool positioned = true;
  bool three_dimensional = false;
  FileFrame frame;

  /// A zone's edges have no costs of their own.
  bool zone = false;
  /// By id, where the scan found each node. It may be shorter than `nodes`.
  std::vector<std::optional<Cell>> grid_positions;
  std::optional<LevelSource> level;

  std::string notes;
  Notes node_notes;
  Notes edge_notes;

  [[nodiscard]] bool has_node(std::size_t id) const { return id < nodes.size() && nodes[id]; }
};

struct GridData {
  std::size_t width = 0;
  std::size_t height = 0;
  /// Row by row from y = 0.
  std::vector<std::uint8_t> blocked = {};
  FileFrame frame = FileFrame::usual_for(WorldKind::grid);
  GridRules rules = {};
  /// For each cell, or empty if all cost 1.
  std::vector<double> costs = {};
  /// For each cell, or empty if none has any.
  std::vector<Tags> tags = {};
  /// By id. Like the cells, their ends count from the grid's corner.
  std::map<LinkId, GridLink> links = {};
};

/// Geometry to scan, or to build a mesh from.
struct LevelData {
  /// Three for each triangle, with the file's own axes.
  std::vector<Vec3> corners;

  /// From a file with Y up, (x, y, z) becomes (x, -z, y). That is a rotation, so faces keep their sides.
  void turn_z_up() {
    for (Vec3& corner : corners) corner = {corner.x, -corner.z, corner.y};
  }
};

/// What `BakedWorld::open` has accepted.
struct BakedData {
  std::vector<std::uint8_t> bytes;
};

/// Cells that overwrite part of a grid.
struct GridPatch {
  std::size_t patch = 0; ///< An index into `Scenario::patches`.
  std::size_t x = 0;
  std::size_t y = 0;
};

struct ScenarioRow {
  End start;
  End goal;
  /// Infinite if there should be no path; absent if the file does not say.
  std::optional<double> cost = std::nullopt;
  std::size_t line = 0;
  /// To be applied before this query.
  std::vector<GridPatch> edits = {};
};

struct Scenario {
  std::vector<ScenarioRow> rows;
  /// The map that it was made for, if it says.
  std::string map_name;
  std::size_t width = 0;
  std::size_t height = 0;
  /// It starts from a free grid of its own size, and changes that.
  bool brings_world = false;
  std::vector<GridData> patches;
  /// How far the file's rounding may have moved a cost.
  double rounding = 0;
};

using Document = std::variant<GraphData, GridData, MeshData, BakedData, Scenario, LevelData>;

/// Reads the `height`, `width` and `map` lines of a Moving AI map or patch, and then its rows.
GridData read_map_cells(LineReader& lines);

} // namespace cairn
