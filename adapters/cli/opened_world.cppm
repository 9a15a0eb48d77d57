/// From the arguments to a world with its plugins.
export module cairn.tool.opened_world;

import cairn;
import cairn.formats;
import cairn.std.hosted;
import cairn.tool;

export namespace cairn::tool {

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

Vec3 parse_point(std::string_view text, std::string_view option) {
  std::vector<double> coordinates;
  for (const std::string_view part : split(text, ','))
    coordinates.push_back(parse_number(part).value_or(infinity));
  const bool shaped = coordinates.size() == 2 || coordinates.size() == 3;
  coordinates.resize(3);
  const Vec3 point{coordinates[0], coordinates[1], coordinates[2]};
  if (!shaped || !in_range(point))
    throw BadInput{formatted("--{} must be X,Y or X,Y,Z in finite numbers, not {}", option, in_quotes(text))};
  return point;
}

/// NAME or NAME:OPTION=VALUE,... It views the text that it was made from.
struct PluginArgument {
  explicit PluginArgument(std::string_view text) : name(text.substr(0, text.find(':'))) {
    if (name.size() == text.size()) return;
    for (const std::string_view setting : split(text.substr(name.size() + 1), ',')) {
      const std::vector<std::string_view> sides = split(setting, '=');
      if (sides.size() != 2 || sides[1].empty())
        throw BadInput{formatted("expected OPTION=VALUE, not {}", in_quotes(setting))};
      const std::optional<double> number = parse_number(sides[1]);
      settings.push_back(number ? Option(sides[0], *number) : Option(sides[0], sides[1]));
    }
  }

  [[nodiscard]] Options options() const { return {settings.data(), settings.size()}; }

  std::string_view name;
  std::vector<Option> settings;
};

/// What the arguments say of a world, but for its plugins.
WorldOptions world_options(const Arguments& arguments) {
  WorldOptions options{.diagonal_cost = arguments.diagonal_cost,
                       .mesh = arguments.mesh,
                       .wall_avoidance = arguments.wall_avoidance,
                       .tiles = arguments.tiles,
                       .max_world_memory = arguments.max_world_memory_mib * mebibyte};
  for (const WorldKind kind : {WorldKind::graph, WorldKind::grid, WorldKind::mesh})
    if (kind_name(kind) == arguments.kind) options.kind = kind;
  for (std::size_t rule = 0; rule < diagonal_names.size(); ++rule)
    if (diagonal_names[rule] == arguments.diagonal) options.diagonal = static_cast<Diagonal>(rule);
  return options;
}

/// Notices about a file go to standard error.
class FileLog : public Log {
public:
  explicit FileLog(std::string name) : name_(std::move(name)) {}

  [[nodiscard]] const std::string& name() const { return name_; }

  void write(std::string_view line) override {
    std::cerr << printable(formatted("cairn: {}: {}", name_, line)) << '\n';
  }

private:
  std::string name_;
};

Document read_file(const Registry& registry, const std::filesystem::path& file, const Arguments& arguments) {
  FileLog log(file.string());
  WorldOptions options = world_options(arguments);
  options.plugins.host.log = &log;
  return value_of(read_document(registry, file, options));
}

Document read_world(const Registry& registry, const Arguments& arguments) {
  Document document = read_file(registry, arguments.world, arguments);
  if (arguments.tiles != TileOptions{} &&
      !value_of(format_of(registry, SourceFile(arguments.world)))->holds_layers())
    throw BadInput{arguments.world.string() +
                   ": --walls, --walkable, --costs, --waypoints and --units apply only to tile maps"};
  return document;
}

class OpenedWorld final : public FileLog, public LoadedWorld {
public:
  /// `document` must outlive this.
  OpenedWorld(const Registry& registry, const Document& document, const Arguments& arguments,
              Memory memory = {})
      : FileLog(arguments.world.string()), document_(document), threads_(arguments.threads) {
    const PluginArgument search = search_for(registry, arguments);
    WorldOptions options = world_options(arguments);
    options.plugins = {
        .graph = PluginArgument(arguments.graph).name, .search = search.name, .host = {memory, this}};
    options.search_options = search.options();
    Result<LoadedWorld> built = open(registry, document, options);
    if (!built && built.error().message.starts_with("line "))
      throw BadInput{name() + ':' + built.error().message.substr(5)};
    if (!built) fail(built.error().message);
    LoadedWorld::operator=(std::move(*built));
    if (mesh() == nullptr && arguments.mesh != MeshSettings{})
      fail("--radius, --chunk-size, --y-scale and --resolution apply only to meshes; a map becomes one with "
           "--as mesh");
    if (grid() == nullptr && std::holds_alternative<BakedData>(document) &&
        (options.diagonal || options.diagonal_cost))
      fail("--diagonal and --diagonal-cost cannot change a baked graph or mesh");
    if (zone() == nullptr && arguments.wall_avoidance != WallAvoidance{})
      fail("--wall-penalty and --wall-distance apply only to zones");

    if (!PluginArgument(arguments.graph).settings.empty() || graph() == nullptr)
      use(GraphStorage::interface_name, arguments.graph);
    use(SpatialIndex::interface_name, arguments.spatial);
    use(Cache::interface_name, arguments.cache);
  }

  OpenedWorld(const OpenedWorld&) = delete;
  OpenedWorld& operator=(const OpenedWorld&) = delete;

  [[nodiscard]] std::size_t threads() const { return threads_; }
  [[nodiscard]] const Document& document() const { return document_; }

  /// As an argument gives it.
  [[nodiscard]] std::string point_text(Vec3 point) const {
    return number_text(point.x) + ',' + number_text(point.y) +
           (three_dimensional() ? ',' + number_text(point.z) : "");
  }

  void require_positions(std::string_view purpose) const {
    if (!positioned())
      fail(formatted("it has no coordinates, which {} needs; put a .co file beside it", purpose));
  }

  /// A row's end in a map means a cell, which must be free.
  [[nodiscard]] End end_for_row(const End& end) const {
    if (end.kind == End::Kind::node) return end;
    require_positions("a scenario of positions");
    if (mesh() != nullptr && frame().of_cells) return end_at(end.point + Vec3{0.5, 0.5});
    return graph() != nullptr && std::holds_alternative<GridData>(document_)
               ? End::near_node(frame().to_world(end.point), 0)
               : end_at(end.point);
  }

  [[noreturn]] void fail(std::string_view cause) const { throw BadInput{formatted("{}: {}", name(), cause)}; }

private:
  /// The general options go to those searches that have them.
  static PluginArgument search_for(const Registry& registry, const Arguments& arguments) {
    PluginArgument search(arguments.search);
    const Choice choice = value_of(registry.choose(Search::interface_name, search.name));
    for (const OptionSpec& spec : choice.plugin().options) {
      if (spec.name == "heuristic" && !arguments.heuristic.empty())
        search.settings.emplace_back(spec.name, arguments.heuristic);
      if (spec.name == "ties" && !arguments.ties.empty())
        search.settings.emplace_back(spec.name, arguments.ties);
    }
    return search;
  }

  void use(std::string_view interface_name, std::string_view text) const {
    const PluginArgument plugin(text);
    if (!text.empty()) require(navigator().use(interface_name, plugin.name, plugin.options()));
  }

  const Document& document_;
  std::size_t threads_;
};

} // namespace cairn::tool
