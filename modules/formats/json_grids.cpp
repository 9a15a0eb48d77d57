module cairn.formats;

import cairn.core;
import cairn.grid;
import cairn.std.hosted;

namespace cairn {

namespace {

/// A run along a row is `[x, y, cells, value]`.
template <class Value, class Read>
std::vector<Value> read_runs(const JsonValue& root, std::string_view key, const GridData& grid, Value usual,
                             Read read) {
  std::vector<Value> cells;
  const std::optional<JsonValue> runs = root.find({key});
  for (const JsonValue& run : runs ? runs->items(key) : std::vector<JsonValue>()) {
    const std::vector<JsonValue> parts = run.items("a run");
    if (parts.size() != 4) run.fail(formatted("a run of {} must be [x, y, cells, value]", key));
    const std::size_t x = parts[0].count("x", 0, grid.width - 1);
    const std::size_t y = parts[1].count("y", 0, grid.height - 1);
    cells.resize(grid.blocked.size(), usual);
    std::fill_n(&cells[y * grid.width + x], parts[2].count("the number of cells", 1, grid.width - x),
                read(parts[3]));
  }
  return cells;
}

template <class Value, class Write>
void write_runs(JsonWriter& json, const std::vector<Value>& cells, std::size_t width, Value usual,
                Write write) {
  json.open('[');
  for (std::size_t first = 0, end = 0; first < cells.size(); first = end) {
    do ++end;
    while (end % width != 0 && cells[end] == cells[first]);
    if (cells[first] == usual) continue;
    write(json.line().open('[').value(first % width).value(first / width).value(end - first), cells[first]);
    json.close(']');
  }
  json.close(']');
}

} // namespace

int json_version_of(const GridData& grid) {
  const auto is_walked = [](const auto& entry) { return entry.second.crossing == Crossing::walk; };
  if (grid.links.empty()) return 1;
  return std::ranges::all_of(grid.links, is_walked) ? 2 : 3;
}

GridData read_json_grid(const JsonValue& root) {
  root.check_keys("a grid", {"format", "version", "width", "height", "origin", "y_up", "diagonal",
                             "diagonal_cost", "rows", "costs", "tags", "links"});
  GridData grid{root.at({"width"}).count("width", 1, max_file_grid_side),
                root.at({"height"}).count("height", 1, max_file_grid_side)};
  grid.frame.y_up = root.find_flag("y_up").value_or(false);
  if (const std::optional<JsonValue> origin = root.find({"origin"})) {
    const std::vector<JsonValue> parts = origin->items("origin");
    if (parts.size() != 2) origin->fail("origin must be [x, y]");
    const auto coordinate = [](const JsonValue& part) {
      return static_cast<int>(part.whole("origin", -max_cell_coordinate, max_cell_coordinate));
    };
    grid.frame.origin = {coordinate(parts[0]), coordinate(parts[1])};
  }
  if (const std::optional<JsonValue> rule = root.find({"diagonal"})) {
    const auto* const named = std::ranges::find(diagonal_names, lower_case(rule->text("diagonal")));
    if (named == diagonal_names.end()) rule->fail("diagonal must be both-free, one-free, always or never");
    grid.rules.diagonal = static_cast<Diagonal>(named - diagonal_names.begin());
  }
  grid.rules.diagonal_cost = root.find_number("diagonal_cost").value_or(grid.rules.diagonal_cost);

  const std::vector<JsonValue> rows = root.at({"rows"}).items("rows");
  if (rows.size() != grid.height)
    root.at({"rows"}).fail(formatted("there are {} rows, and the height is {}", rows.size(), grid.height));
  for (const JsonValue& row : rows) {
    const std::string& cells = row.text("a row");
    if (cells.size() != grid.width || cells.find_first_not_of("01") != std::string::npos)
      row.fail(formatted("a row must have {} cells, each 0 or 1", grid.width));
    for (const char cell : cells) grid.blocked.push_back(cell == '1' ? 1 : 0);
  }
  grid.costs =
      read_runs(root, "costs", grid, 1.0, [](const JsonValue& cost) { return cost.number("a cost", 0); });
  grid.tags = read_runs(root, "tags", grid, Tags{0}, read_tags);
  if (const std::optional<JsonValue> links = root.find({"links"})) read_links(*links, grid);
  return grid;
}

void write_json_grid(JsonWriter& json, const GridData& grid) {
  json.member("width", grid.width).member("height", grid.height).member("y_up", grid.frame.y_up);
  if (grid.frame.origin != Cell{}) json.key("origin").point(centre_of(grid.frame.origin), false);
  json.member("diagonal", diagonal_names[static_cast<std::size_t>(grid.rules.diagonal)]);
  json.member("diagonal_cost", grid.rules.diagonal_cost).open("rows", '[');
  std::string row(grid.width, '0');
  for (std::size_t y = 0; y < grid.height; ++y) {
    for (std::size_t x = 0; x < grid.width; ++x) row[x] = grid.blocked[y * grid.width + x] != 0 ? '1' : '0';
    json.line().value(row);
  }
  write_runs(json.close(']').key("costs"), grid.costs, grid.width, 1.0,
             [](JsonWriter& run, double cost) { run.value(cost); });
  write_runs(json.key("tags"), grid.tags, grid.width, Tags{0}, write_tags);
  if (!grid.links.empty()) write_links(json, grid);
}

} // namespace cairn
