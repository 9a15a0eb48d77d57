module cairn.formats.opening;

import cairn.core;
import cairn.formats;
import cairn.grid;
import cairn.registry;
import cairn.std.hosted;

namespace cairn {

std::optional<double> parse_number(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" +"), text.size()));
  const std::string digits(text.substr(0, text.find_last_not_of(' ') + 1));
  double value = 0;
  const std::from_chars_result read = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return read.ec == std::errc() && read.ptr == digits.data() + digits.size() ? std::optional(value)
                                                                             : std::nullopt;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

PluginArgument::PluginArgument(std::string_view text) : name(text.substr(0, text.find(':'))) {
  if (name.size() == text.size()) return;
  for (const std::string_view setting : split(text.substr(name.size() + 1), ',')) {
    const std::vector<std::string_view> sides = split(setting, '=');
    if (sides.size() != 2 || sides[1].empty())
      throw ReadError{formatted("expected OPTION=VALUE, not {}", in_quotes(setting))};
    const std::optional<double> number = parse_number(sides[1]);
    settings.push_back(number ? Option(sides[0], *number) : Option(sides[0], sides[1]));
  }
}

struct OpenOption::Given {
  const OpenOption& option;
  std::string_view text;

  [[nodiscard]] double number() const {
    const std::optional<double> value = parse_number(text);
    if (!value) refuse("a number");
    return *value;
  }

  [[nodiscard]] std::size_t mebibytes() const {
    constexpr int most = 1 << 24;
    const double value = number();
    if (!(value >= 1 && value <= most && value == std::floor(value)))
      refuse(formatted("a whole number from 1 to {}", most));
    return static_cast<std::size_t>(value) * mebibyte;
  }

  /// One of the words that the option's `value_name` lists.
  [[nodiscard]] std::string_view word() const {
    std::vector<std::string_view> words = split(option.value_name, '|');
    if (std::ranges::find(words, text) != words.end()) return text;
    std::string known;
    for (const std::string_view word : std::span(words).first(words.size() - 1)) add_to_list(known, word);
    refuse(formatted("{} or {}", known, words.back()));
  }

  [[noreturn]] void refuse(std::string_view expected) const {
    throw ReadError{formatted("{} must be {}, not {}", option.name, expected, in_quotes(text))};
  }
};

namespace {

using GivenOption = const OpenOption::Given&;

constexpr OpenOption open_option_table[] = {
    {"as", "graph|grid|mesh", "The kind of world to make of the file",
     [](OpenOptions& to, GivenOption given) {
       for (const WorldKind kind : {WorldKind::graph, WorldKind::grid, WorldKind::mesh})
         if (kind_name(kind) == given.word()) to.world.kind = kind;
     }},
    {"search", "PLUGIN", "The search plugin",
     [](OpenOptions& to, GivenOption given) { to.search = given.text; }},
    {"graph", "PLUGIN", "How a graph is stored",
     [](OpenOptions& to, GivenOption given) { to.graph = given.text; }},
    {"spatial", "PLUGIN", "How points are located on a graph",
     [](OpenOptions& to, GivenOption given) { to.spatial = given.text; }},
    {"cache", "PLUGIN", "How paths are kept",
     [](OpenOptions& to, GivenOption given) { to.cache = given.text; }},
    {"heuristic", "auto|octile|euclidean|none", "The estimate of the A* searches",
     [](OpenOptions& to, GivenOption given) { to.heuristic = given.word(); }},
    {"ties", "auto|recent|id", "Which of equal open nodes they take",
     [](OpenOptions& to, GivenOption given) { to.ties = given.word(); }},
    {"diagonal", "both-free|one-free|always|never", "Which of the cells beside a diagonal move must be free",
     [](OpenOptions& to, GivenOption given) {
       to.world.diagonal =
           static_cast<Diagonal>(std::ranges::find(diagonal_names, given.word()) - diagonal_names.begin());
     }},
    {"diagonal_cost", "NUMBER", "The cost of a diagonal move; the square root of 2 by default",
     [](OpenOptions& to, GivenOption given) { to.world.diagonal_cost = given.number(); }},
    {"radius", "NUMBER", "On a mesh, how far the agent keeps from walls",
     [](OpenOptions& to, GivenOption given) { to.world.mesh.radius = given.number(); }},
    {"chunk_size", "NUMBER", "Of a mesh; by default one that suits the scene",
     [](OpenOptions& to, GivenOption given) { to.world.mesh.chunk_size = given.number(); }},
    {"y_scale", "NUMBER", "On an isometric mesh, how long a unit of ground is along y",
     [](OpenOptions& to, GivenOption given) { to.world.mesh.y_scale = given.number(); }},
    {"resolution", "NUMBER", "What a mesh's corners are rounded to; 1/4096 by default",
     [](OpenOptions& to, GivenOption given) { to.world.mesh.resolution = given.number(); }},
    {"headroom", "NUMBER", "On the mesh of a level, the free height that the agent needs; 1.8 by default",
     [](OpenOptions& to, GivenOption given) { to.world.level.headroom = given.number(); }},
    {"max_step", "NUMBER", "The highest step there; 0.5 by default",
     [](OpenOptions& to, GivenOption given) { to.world.level.max_step = given.number(); }},
    {"max_slope", "DEGREES", "The steepest ground there; 45 by default",
     [](OpenOptions& to, GivenOption given) { to.world.level.max_slope = given.number(); }},
    {"cell_size", "NUMBER", "How exactly its walls are found; by default as suits the radius",
     [](OpenOptions& to, GivenOption given) { to.world.level.cell_size = given.number(); }},
    {"max_drop", "NUMBER", "Link its ledges to floors that are no further below",
     [](OpenOptions& to, GivenOption given) { to.world.level.max_drop = given.number(); }},
    {"max_jump", "NUMBER", "Link its floors across gaps that are no wider",
     [](OpenOptions& to, GivenOption given) { to.world.level.max_jump = given.number(); }},
    {"up", "y|z", "An OBJ level's upward axis; y by default",
     [](OpenOptions& to, GivenOption given) {
       const std::string axis = lower_case(given.text);
       to.world.level.z_up = OpenOption::Given{given.option, axis}.word() == "z";
     }},
    {"wall_penalty", "NUMBER", "On a zone, the cost of a unit near a wall; 2 by default",
     [](OpenOptions& to, GivenOption given) { to.world.wall_avoidance.penalty = given.number(); }},
    {"wall_distance", "NUMBER", "How far from a wall that holds; 2 by default",
     [](OpenOptions& to, GivenOption given) { to.world.wall_avoidance.distance = given.number(); }},
    {"walls", "LAYER", "A tile map's walls: a layer, a property, PROPERTY=VALUE or tile=N[-M]",
     [](OpenOptions& to, GivenOption given) { to.world.tiles.walls.emplace_back(given.text); }, true},
    {"walkable", "LAYER", "Its only ground, named in the same way",
     [](OpenOptions& to, GivenOption given) { to.world.tiles.walkable.emplace_back(given.text); }, true},
    {"costs", "LAYER:COST", "Its dear ground, or the property that holds costs",
     [](OpenOptions& to, GivenOption given) { to.world.tiles.costs.emplace_back(given.text); }, true},
    {"waypoints", "LAYER", "Its objects that become a graph",
     [](OpenOptions& to, GivenOption given) { to.world.tiles.waypoints.emplace_back(given.text); }, true},
    {"levels", "LEVEL", "Of an LDtk project: a level, a world or depth=N",
     [](OpenOptions& to, GivenOption given) { to.world.tiles.levels.emplace_back(given.text); }, true},
    {"units", "cells|pixels", "What its mesh or graph is measured in; cells by default",
     [](OpenOptions& to, GivenOption given) { to.world.tiles.pixels = given.word() == "pixels"; }},
    {"max_world_memory", "MIB", "Refuse a small file whose world would take more; 1024 by default",
     [](OpenOptions& to, GivenOption given) { to.world.max_world_memory = given.mebibytes(); }},
};

} // namespace

std::span<const OpenOption> open_options() { return open_option_table; }

void OpenOptions::set(std::string_view name, std::string_view value) {
  std::string known;
  for (const OpenOption& option : open_option_table) {
    if (option.name == name) return option.store(*this, {option, value});
    add_to_list(known, option.name);
  }
  throw ReadError{formatted("there is no option {}; there are {}", in_quotes(name), known)};
}

} // namespace cairn
