import cairn.core;
import cairn.formats;
import cairn.registry;
import cairn.std.hosted;
import cairn.zones;

namespace cairn {
namespace {

constexpr std::array obj_endings{".obj"};
constexpr std::size_t max_face_corners = 1024;
/// They say nothing of the shape of a face.
constexpr std::array<std::string_view, 19> ignored_statements{
    "vt",     "vn",     "vp",  "o",     "g",        "s",        "l",          "p",         "mg",    "mtllib",
    "usemtl", "maplib", "lod", "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj", "usemap"};

/// Without comments, and with a line that ends in a backslash joined to the next. Lines keep their numbers.
std::string statements_in(const std::string& text) {
  std::string plain;
  std::size_t joined = 0;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    std::string_view line = std::string_view(text).substr(start, end - start);
    line = line.substr(0, line.find('#'));
    line = line.substr(0, line.find_last_not_of(" \t") + 1);
    const bool goes_on = line.ends_with('\\');
    plain.append(line.substr(0, line.size() - (goes_on ? 1 : 0)))
        .append(goes_on ? 1 : joined + 1, goes_on ? ' ' : '\n');
    joined = goes_on ? joined + 1 : 0;
  }
  return plain;
}

/// Clips ears, so that a concave face covers what it should.
void add_face(std::vector<Vec3>& face, std::vector<Vec3>& corners) {
  Vec3 normal;
  for (std::size_t at = 2; at < face.size(); ++at)
    normal = normal + cross_product(face[at - 1] - face[0], face[at] - face[0]);
  const auto turn = [&](Vec3 a, Vec3 b, Vec3 c) { return dot(cross_product(b - a, c - a), normal); };
  for (std::size_t tip = 1, tried = 0; face.size() >= 3; tip %= face.size()) {
    const Vec3 a = face[(tip + face.size() - 1) % face.size()];
    const Vec3 b = face[tip];
    const Vec3 c = face[(tip + 1) % face.size()];
    const auto is_inside = [&](Vec3 point) {
      return point != a && point != b && point != c && turn(a, b, point) >= 0 && turn(b, c, point) >= 0 &&
             turn(c, a, point) >= 0;
    };
    // A face that crosses itself may have no ear.
    if (tried++ < face.size() && (turn(a, b, c) <= 0 || std::ranges::any_of(face, is_inside))) {
      ++tip;
      continue;
    }
    corners.insert(corners.end(), {a, b, c});
    face.erase(face.begin() + static_cast<std::ptrdiff_t>(tip));
    tried = 0;
  }
}

/// `V`, `V/T`, `V//N` or `V/T/N`, counted from 1, or back from the latest if it is negative.
Vec3 read_corner(LineReader& lines, const std::vector<Vec3>& vertices) {
  const std::string_view word = lines.word("a corner");
  const std::string_view digits = word.substr(0, word.find('/'));
  std::ptrdiff_t index = 0;
  const std::from_chars_result read = std::from_chars(digits.data(), digits.data() + digits.size(), index);
  if (read.ec != std::errc() || read.ptr != digits.data() + digits.size())
    lines.fail(formatted("a corner must begin with the number of a vertex, not {}", in_quotes(word)));
  const auto count = static_cast<std::ptrdiff_t>(vertices.size());
  if (index == 0 || index > count || index < -count)
    lines.fail(formatted("there is no vertex {}; {} come before this line", index, count));
  return vertices[static_cast<std::size_t>(index > 0 ? index - 1 : count + index)];
}

/// Weights and colours are not used, so they need not be finite. Other words would be a line run into the
/// next.
void skip_vertex_extras(LineReader& lines) {
  while (!lines.rest().empty()) {
    const std::string start = lower_case(lines.rest().substr(lines.rest().starts_with('-') ? 1 : 0, 3));
    constexpr std::string_view what = "a vertex's weight or colour";
    if (start == "nan" || start == "inf")
      lines.word(what);
    else
      lines.number(what, -infinity, infinity);
  }
}

LevelData read_obj(const SourceFile& file) {
  const SourceFile plain(file.path(), statements_in(file.text()));
  LineReader lines(plain);
  LevelData level;
  std::vector<Vec3> vertices;
  std::vector<Vec3> face;
  Occurrences flat_faces;
  while (lines.next_line()) {
    const std::string statement = lower_case(lines.word("a statement"));
    if (statement == "v") {
      vertices.push_back({lines.number("x"), lines.number("y"), lines.number("z")});
      skip_vertex_extras(lines);
    } else if (statement == "f") {
      for (face.clear(); !lines.rest().empty();) face.push_back(read_corner(lines, vertices));
      if (face.size() > max_face_corners)
        lines.fail(formatted("a face must have from 3 to {} corners, not {}", max_face_corners, face.size()));
      if (face.size() < 3) flat_faces.add(lines.line_number());
      add_face(face, level.corners);
    } else if (std::ranges::find(ignored_statements, statement) == ignored_statements.end()) {
      lines.fail(formatted("{} is not a statement of polygon geometry", in_quotes(statement)));
    }
  }
  if (level.corners.empty()) file.fail(0, "it has no faces");
  flat_faces.tell(file,
                  "a face with fewer than 3 corners is left out, since it has no area; if the line is cut "
                  "short, export the level again");
  return level;
}

} // namespace

Plugin formats_obj_plugin() {
  return format_plugin<read_obj, obj_endings>(
      "obj", "Wavefront levels, to scan into zones or build meshes from (.obj)");
}

} // namespace cairn
