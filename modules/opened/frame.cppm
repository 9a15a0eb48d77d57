/// How a file's coordinates differ from those of the world that is made of it.
export module cairn.opened:frame;

import cairn.core;
import cairn.grid;

export namespace cairn {

/// How far from 0 a file's cell may lie.
inline constexpr int max_cell_coordinate = 1 << 24;

struct FileFrame {
  /// What the file calls a grid's cell (0, 0).
  Cell origin = {};
  /// For pictures.
  bool y_up = true;
  /// A graph or a mesh is made of a map's cells, in their units. On such a graph, a point means the node in
  /// its cell.
  bool of_cells = false;

  constexpr bool operator==(const FileFrame&) const = default;

  [[nodiscard]] constexpr Vec3 to_world(Vec3 point) const { return point - centre_of(origin); }
  [[nodiscard]] constexpr Vec3 to_file(Vec3 point) const { return point + centre_of(origin); }

  /// What a file means that says nothing.
  static constexpr FileFrame usual_for(WorldKind kind) { return {.y_up = kind != WorldKind::grid}; }

  /// As the notes of a baked world. Notes that hold anything else give the usual frame.
  void write(ByteWriter& writer) const;
  static FileFrame read(Bytes notes, WorldKind kind);
};

} // namespace cairn
