/// From the arguments to a world with its plugins.
module;
#include <algorithm>
#include <charconv>
#include <filesystem>
#include <format>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <variant>
#include <vector>

export module cairn.tool.opened_world;

import cairn;
import cairn.formats;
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

/// NAME or NAME:OPTION=VALUE,... It views the text that it was made from.
struct PluginArgument {
  explicit PluginArgument(std::string_view text) : name(text.substr(0, text.find(':'))) {
    if (name.size() == text.size()) return;
    for (const std::string_view setting : split(text.substr(name.size() + 1), ',')) {
      const std::vector<std::string_view> sides = split(setting, '=');
      if (sides.size() != 2 || sides[1].empty())
        throw BadInput{std::format("expected OPTION=VALUE, not {}", in_quotes(setting))};
      const std::optional<double> number = parse_number(sides[1]);
      settings.push_back(number ? Option(sides[0], *number) : Option(sides[0], sides[1]));
    }
  }

  [[nodiscard]] Options options() const { return {settings.data(), settings.size()}; }

  std::string_view name;
  std::vector<Option> settings;
};

class OpenedWorld {
public:
  /// `document` must outlive this.
  OpenedWorld(const Registry& registry, const Document& document, const Arguments& arguments,
              Memory memory = {})
      : document_(document), name_(arguments.world.string()) {
    WorldOptions options{.plugins = {.graph = PluginArgument(arguments.graph).name, .host = {memory}}};
    for (const WorldKind kind : {WorldKind::graph, WorldKind::grid, WorldKind::mesh})
      if (kind_name(kind) == arguments.kind) options.kind = kind;
    Result<Owned<Navigator>> built = build_world(registry, document, options);
    if (!built) fail(built.error().message);
    navigator_ = std::move(*built);

    if (!PluginArgument(arguments.graph).settings.empty() || graph() == nullptr)
      use(GraphStorage::interface_name, arguments.graph);
    use(SpatialIndex::interface_name, arguments.spatial);
    use(Search::interface_name, arguments.search);
    use(Cache::interface_name, arguments.cache);
  }

  [[nodiscard]] Navigator& navigator() const { return *navigator_; }
  [[nodiscard]] const Document& document() const { return document_; }

  /// Null for another kind of world.
  [[nodiscard]] WaypointGraph* graph() const {
    return navigator_->world().kind() == WorldKind::graph
               ? &static_cast<WaypointNavigator&>(*navigator_).graph()
               : nullptr;
  }

  [[nodiscard]] bool three_dimensional() const {
    const auto* data = std::get_if<GraphData>(&document_);
    return data != nullptr && data->three_dimensional;
  }

  [[nodiscard]] bool positioned() const {
    const auto* data = std::get_if<GraphData>(&document_);
    return data == nullptr || data->positioned;
  }

  void require_positions(std::string_view purpose) const {
    if (!positioned())
      fail(std::format("it has no coordinates, which {} needs; put a .co file beside it", purpose));
  }

  /// A row's end in a map means a cell, which must be free.
  [[nodiscard]] End end_for_row(const End& end) const {
    if (end.kind == End::Kind::node) return end;
    require_positions("a scenario of positions");
    return graph() != nullptr && std::holds_alternative<GridData>(document_) ? End::near_node(end.point, 0)
                                                                             : end;
  }

  [[noreturn]] void fail(std::string_view cause) const {
    throw BadInput{std::format("{}: {}", name_, cause)};
  }

private:
  void use(std::string_view interface_name, std::string_view text) const {
    const PluginArgument plugin(text);
    if (!text.empty()) require(navigator_->use(interface_name, plugin.name, plugin.options()));
  }

  const Document& document_;
  std::string name_;
  Owned<Navigator> navigator_;
};

} // namespace cairn::tool
