// `cairn plugins` and `cairn info`.

import cairn;
import cairn.formats;
import cairn.std.hosted;
import cairn.tool;
import cairn.tool.opened_world;
import cairn.tool.picture;

namespace cairn::tool {
namespace {

using PluginsByInterface = std::vector<std::pair<std::string_view, std::vector<const Plugin*>>>;

/// In the registry's order.
PluginsByInterface group_plugins(const Registry& registry) {
  PluginsByInterface groups;
  for (const Plugin& plugin : registry.plugins()) {
    auto group = std::ranges::find(groups, plugin.interface_name(), &PluginsByInterface::value_type::first);
    if (group == groups.end()) group = groups.insert(group, {plugin.interface_name(), {}});
    group->second.push_back(&plugin);
  }
  return groups;
}

std::string preset_text(const OptionSpec& option) {
  return option.words.empty() ? number_text(option.preset)
                              : std::string(option.words[static_cast<std::size_t>(option.preset)]);
}

void write_plugin(JsonWriter& json, const Plugin& plugin) {
  json.open('{').member("name", plugin.name).member("description", plugin.description).open("worlds", '[');
  for (const WorldKind kind : {WorldKind::graph, WorldKind::grid, WorldKind::mesh})
    if (includes(plugin.worlds, kind)) json.value(kind_name(kind));
  json.close(']').member("preprocesses", plugin.preprocesses).member("approximate", plugin.approximate);
  json.open("options", '[');
  for (const OptionSpec& option : plugin.options) {
    json.open('{').member("name", option.name).member("description", option.description).key("default");
    (option.words.empty() ? json.value(option.preset) : json.value(preset_text(option))).close('}');
  }
  json.close(']').close('}');
}

void print_plugin(const Plugin& plugin) {
  std::cout << printable(formatted("  {:<18}{}", plugin.name, plugin.description)) << '\n';
  for (const OptionSpec& option : plugin.options)
    std::cout << printable(
                     formatted("{:20}{}={}: {}", "", option.name, preset_text(option), option.description))
              << '\n';
}

} // namespace

ExitStatus list_plugins(const Registry& registry, const Arguments& arguments) {
  JsonWriter json;
  json.open('{');
  for (const auto& [name, plugins] : group_plugins(registry)) {
    json.open(name, '[');
    if (!arguments.json) std::cout << printable(name) << '\n';
    for (const Plugin* plugin : plugins) arguments.json ? write_plugin(json, *plugin) : print_plugin(*plugin);
    json.close(']');
  }
  if (arguments.json) std::cout << json.close('}').take() << '\n';
  return exit_success;
}

ExitStatus show_info(const Registry& registry, const Arguments& arguments) {
  const Document document = read_world(registry, arguments);
  const ToolWorld world(registry, document, arguments);
  JsonWriter json;
  std::string lines;
  const auto add = [&](std::string_view name, const auto& value, std::string_view text) {
    json.member(name, value);
    lines += formatted("{:<15}{}\n", name, printable(text));
  };
  json.open('{');
  const std::string_view kind = kind_name(world.navigator().world().kind());
  add("kind", kind, kind);
  for (const auto& [name, value] : world.measure()) add(name, value, number_text(value));
  if (const std::string_view search = world.navigator().search_state().active;
      std::holds_alternative<BakedData>(document))
    add("active_search", search, search);
  if (!arguments.svg.empty()) Picture(world).save(arguments.svg);
  std::cout << (arguments.json ? json.close('}').take() + '\n' : lines);
  return exit_success;
}

} // namespace cairn::tool
