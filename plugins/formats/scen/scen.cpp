import cairn.core;
import cairn.formats;
import cairn.navigation;
import cairn.registry;
import cairn.std.hosted;

namespace cairn {
namespace {

constexpr std::array scen_endings{".scen"};

class ScenarioReader {
public:
  explicit ScenarioReader(const SourceFile& file) : file_(file), lines_(file) {}

  Scenario read() {
    lines_.expect_line("the line 'version 1'");
    lines_.expect("version");
    const std::size_t version = lines_.count("the version", 1, 2);
    lines_.expect_end();
    if (version == 1)
      while (lines_.next_line()) read_static_row();
    else
      read_changing_world();
    scenario_.rounding = most_decimals_ > 0 ? std::pow(10.0, -static_cast<double>(most_decimals_)) : 0;
    return std::move(scenario_);
  }

private:
  void read_static_row() {
    lines_.number("the bucket");
    // A map's name may hold spaces, so it ends where seven fields are left.
    constexpr std::size_t fields_after_name = 7;
    std::string name(lines_.word("the map's name"));
    while (count_words(lines_.rest()) > fields_after_name && !lower_case(name).ends_with(".map"))
      name.append(" ").append(lines_.word("the map's name"));
    const std::size_t width = lines_.count("the map's width", 0, no_node);
    const std::size_t height = lines_.count("the map's height", 0, no_node);
    if (scenario_.rows.empty()) {
      scenario_.map_name = name;
      scenario_.width = width;
      scenario_.height = height;
    }
    read_query();
  }

  static std::size_t count_words(std::string_view text) {
    const auto blank = [](char letter) { return letter == ' ' || letter == '\t'; };
    std::size_t words = 0;
    for (std::size_t at = 0; at < text.size(); ++at)
      if (!blank(text[at]) && (at == 0 || blank(text[at - 1]))) ++words;
    return words;
  }

  void read_query() {
    const Vec3 start{lines_.number("the start's x"), lines_.number("the start's y")};
    const Vec3 goal{lines_.number("the goal's x"), lines_.number("the goal's y")};
    if (const std::size_t point = lines_.rest().find_first_of(".,"); point != std::string_view::npos)
      most_decimals_ = std::max(most_decimals_, lines_.rest().size() - point - 1);
    const double cost = lines_.number("the cost", -1);
    lines_.expect_end();
    const bool no_path = cost < 0 || (cost == 0 && start != goal);
    scenario_.rows.push_back({End::at(start), End::at(goal), no_path ? infinity : cost, lines_.line_number(),
                              std::exchange(edits_, {})});
  }

  void read_changing_world() {
    scenario_.brings_world = true;
    for (lines_.expect_line("'commands'"); !lines_.accept("commands"); lines_.expect_line("'commands'")) {
      if (lines_.accept("height")) {
        scenario_.height = lines_.count("the height", 1, max_file_grid_side);
      } else if (lines_.accept("width")) {
        scenario_.width = lines_.count("the width", 1, max_file_grid_side);
      } else if (lines_.accept("patch")) {
        const std::string_view name = lines_.take_rest();
        read_patches(file_.open_beside(name.substr(name.find_last_of("/\\") + 1)));
      } else {
        for (const char* keyword : {"cost", "1", "octile"}) lines_.expect(keyword);
      }
      lines_.expect_end();
    }
    if (scenario_.width == 0 || scenario_.height == 0)
      lines_.fail("the height and width must come before 'commands'");
    while (lines_.next_line()) {
      const bool is_edit = lines_.accept("p");
      if (!is_edit) lines_.expect("q");
      lines_.number("the bucket");
      is_edit ? read_edit() : read_query();
    }
  }

  void read_edit() {
    const GridPatch edit{lines_.count("the patch", 0, no_node), lines_.count("x", 0, scenario_.width - 1),
                         lines_.count("y", 0, scenario_.height - 1)};
    lines_.expect_end();
    if (edit.patch >= scenario_.patches.size()) lines_.fail(formatted("there is no patch {}", edit.patch));
    const GridData& cells = scenario_.patches[edit.patch];
    if (edit.x + cells.width > scenario_.width || edit.y + cells.height > scenario_.height)
      lines_.fail(formatted("patch {} reaches outside the grid", edit.patch));
    edits_.push_back(edit);
  }

  void read_patches(const SourceFile& file) {
    LineReader lines(file);
    lines.expect_line("the line 'type patch'");
    lines.expect("type");
    lines.expect("patch");
    lines.expect_line("the number of patches");
    lines.expect("patches");
    const std::size_t count = lines.count("the number of patches", 0, no_node);
    scenario_.patches.clear();
    for (std::size_t index = 0; index < count; ++index) {
      lines.expect_line(formatted("patch {}", index));
      lines.expect("patch");
      lines.count("the patch's number", index, index);
      scenario_.patches.push_back(read_map_cells(lines));
    }
    if (lines.next_line()) lines.fail(formatted("there is more than the {} patches announced", count));
  }

  const SourceFile& file_;
  LineReader lines_;
  Scenario scenario_;
  std::vector<GridPatch> edits_;
  std::size_t most_decimals_ = 0;
};

Scenario read_scenario(const SourceFile& file) { return ScenarioReader(file).read(); }

} // namespace

Plugin formats_scen_plugin() {
  return format_plugin<read_scenario, scen_endings>("scen", "Moving AI scenarios, versions 1 and 2 (.scen)");
}

} // namespace cairn
