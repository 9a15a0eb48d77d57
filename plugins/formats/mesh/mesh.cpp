import cairn.core;
import cairn.formats;
import cairn.registry;
import cairn.std.hosted;

namespace cairn {
namespace {

constexpr std::array mesh_endings{".mesh"};

/// Version 2 counts from 0 and lists each vertex's polygons. Version 3 counts from 1 and lists blocked faces
/// too.
class MeshFileReader {
public:
  explicit MeshFileReader(const SourceFile& file) : lines_(file) {}

  MeshData read() {
    lines_.expect_line("the word 'mesh'");
    lines_.expect("mesh");
    version_ = count("the version", 2, 3);
    const std::size_t vertices = count("the number of vertices", 3, max_file_node_id);
    polygons_ = count("the number of polygons", 1, max_file_node_id);
    for (std::size_t vertex = 0; vertex < vertices; ++vertex) read_vertex();
    for (std::size_t polygon = 0; polygon < polygons_; ++polygon) read_polygon();
    if (!lines_.rest().empty() || lines_.next_line())
      lines_.fail(formatted("there is more than the {} polygons announced", polygons_));
    if (data_.sizes.empty()) lines_.fail("no polygon is walkable");
    return std::move(data_);
  }

private:
  /// The format lets a line end anywhere.
  LineReader& field(std::string_view what) {
    if (lines_.rest().empty()) lines_.expect_line(what);
    return lines_;
  }

  std::size_t count(std::string_view what, std::size_t least, std::size_t most) {
    return field(what).count(what, least, most);
  }
  double coordinate(std::string_view what) { return field(what).number(what); }

  /// Whether one can pass to it.
  bool read_neighbour() {
    constexpr std::string_view what = "a neighbouring polygon";
    const auto last = static_cast<double>(polygons_);
    const double id =
        version_ == 2 ? field(what).number(what, -1, last - 1) : field(what).number(what, -last, last);
    if (id != std::floor(id)) lines_.fail("a neighbouring polygon must be a whole number");
    return id >= (version_ == 2 ? 0 : 1);
  }

  void read_vertex() {
    data_.vertices.push_back({coordinate("a vertex's x"), coordinate("a vertex's y")});
    if (version_ == 2)
      for (std::size_t left = count("a vertex's number of polygons", 0, max_file_node_id); left > 0; --left)
        read_neighbour();
  }

  void read_polygon() {
    const bool walkable = version_ == 2 || count("whether a polygon is walkable", 0, 1) == 1;
    const std::size_t size = count("a polygon's number of corners", 3, data_.vertices.size());
    const std::size_t first_id = version_ == 2 ? 0 : 1;
    const std::size_t first = data_.corners.size();
    for (std::size_t corner = 0; corner < size; ++corner)
      data_.corners.push_back(static_cast<std::uint32_t>(
          count("a polygon's vertex", first_id, data_.vertices.size() - 1 + first_id) - first_id));
    data_.walls.resize(first + size);
    // A neighbour is listed with the corner at which their common edge ends.
    for (std::size_t corner = 0; corner < size; ++corner)
      data_.walls[first + (corner + size - 1) % size] = read_neighbour() ? 0 : 1;
    if (walkable) return data_.sizes.push_back(static_cast<std::uint32_t>(size));
    data_.corners.resize(first);
    data_.walls.resize(first);
  }

  LineReader lines_;
  std::size_t version_ = 0;
  std::size_t polygons_ = 0;
  MeshData data_;
};

Document read_mesh_file(const SourceFile& file) { return MeshFileReader(file).read(); }

} // namespace

Plugin formats_mesh_plugin() {
  return format_plugin<read_mesh_file, mesh_endings>("mesh", "Polygon meshes, versions 2 and 3 (.mesh)");
}

} // namespace cairn
