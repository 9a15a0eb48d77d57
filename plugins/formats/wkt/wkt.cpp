import cairn.core;
import cairn.formats;
import cairn.registry;
import cairn.std.hosted;

namespace cairn {
namespace {

constexpr std::array wkt_endings{".wkt"};

/// With spaces round the punctuation, so that each mark is a word.
std::string spaced_out(std::string_view text) {
  std::string spaced;
  for (const char letter : text) {
    const bool is_mark = letter == '(' || letter == ')' || letter == ',';
    spaced.append(is_mark ? 1 : 0, ' ').append(1, letter).append(is_mark ? 1 : 0, ' ');
  }
  return spaced;
}

class WktReader {
public:
  explicit WktReader(const SourceFile& file)
      : file_(file), spaced_(file.path(), spaced_out(file.text())), lines_(spaced_) {}

  MeshData read() {
    MeshData data;
    while (lines_.next_line()) {
      if (lines_.rest().starts_with('#')) continue;
      const bool is_ground = data.outlines.empty();
      read_geometry(is_ground ? data.outlines : data.obstacles);
      lines_.expect_end();
      if (is_ground && (data.outlines.empty() || data.outlines.front().ring_sizes.empty()))
        lines_.fail("the first geometry is the walkable area, so it must be a polygon that is not empty");
    }
    if (data.outlines.empty()) lines_.fail("there is no geometry; the first one is the walkable area");
    with_heights_.tell(file_,
                       "Z and M values are left out, since a mesh is flat; for heights, scan an OBJ level");
    return data;
  }

private:
  template <class ReadItem>
  void read_list(ReadItem read_item) {
    lines_.expect("(");
    do read_item();
    while (lines_.accept(","));
    lines_.expect(")");
  }

  void read_geometry(std::vector<SceneShape>& shapes) {
    const std::string_view written = lines_.word("a geometry");
    const std::string type = lower_case(written);
    const bool many = type.starts_with("multi");
    const std::string_view part = std::string_view(type).substr(many ? 5 : 0);
    if (part != "polygon" && part != "linestring")
      lines_.fail(formatted("{} is not one of POLYGON, MULTIPOLYGON, LINESTRING and MULTILINESTRING",
                            in_quotes(written)));
    ignored_ordinates_ = lines_.accept("zm") ? 2 : static_cast<int>(lines_.accept("z") || lines_.accept("m"));
    if (lines_.accept("empty")) return;
    if (ignored_ordinates_ > 0) with_heights_.add(lines_.line_number());
    const auto read_part = [&] {
      SceneShape& shape = shapes.emplace_back();
      shape.line = lines_.line_number();
      shape.id = shapes.size() - 1;
      if (part == "polygon")
        read_list([&] { shape.ring_sizes.push_back(read_points(shape)); });
      else if (read_points(shape), shape.shapes().empty())
        lines_.fail("a line needs 2 different points");
    };
    many ? read_list(read_part) : read_part();
  }

  std::uint32_t read_points(SceneShape& shape) {
    const std::size_t before = shape.points.size();
    read_list([&] {
      shape.points.push_back({lines_.number("a point's x"), lines_.number("a point's y")});
      for (int left = ignored_ordinates_; left > 0; --left) lines_.number("a point's z or m");
    });
    return static_cast<std::uint32_t>(shape.points.size() - before);
  }

  const SourceFile& file_;
  SourceFile spaced_;
  LineReader lines_;
  int ignored_ordinates_ = 0;
  Occurrences with_heights_;
};

Document read_wkt(const SourceFile& file) { return WktReader(file).read(); }

} // namespace

Plugin formats_wkt_plugin() {
  return format_plugin<read_wkt, wkt_endings>(
      "wkt", "Scenes in well-known text: the walkable area, then obstacles (.wkt)");
}

} // namespace cairn
