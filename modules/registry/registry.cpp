module cairn.registry;

import cairn.core;
import cairn.std;

namespace cairn {
namespace {

std::string plugin_title(std::string_view interface_name, std::string_view name) {
  return std::string(interface_name) + " plugin '" + std::string(name) + "'";
}

} // namespace

Result<> Plugin::suits(const World& world) const {
  const auto refuse = [&](std::string_view reason) {
    return Error{Status::unsuitable_plugin, "the " + plugin_title(interface_name_, name) +
                                                " cannot serve this " + std::string(kind_name(world.kind())) +
                                                ": " + std::string(reason)};
  };
  if (!includes(worlds, world.kind())) {
    std::string kinds;
    for (const WorldKind kind : {WorldKind::graph, WorldKind::grid, WorldKind::mesh})
      if (includes(worlds, kind)) kinds.append(kinds.empty() ? "" : " or a ").append(kind_name(kind));
    return refuse("it needs a " + (kinds.empty() ? std::string(kind_name(worlds)) : kinds));
  }
  const std::string_view reason = objection != nullptr ? objection(world) : std::string_view();
  if (!reason.empty()) return refuse(reason);
  return {};
}

Result<> Registry::add(const Plugin& plugin) {
  if (plugin.name.empty()) return invalid_argument("a plugin needs a name");
  if (find(plugin.interface_name(), plugin.name) != nullptr)
    return invalid_argument("there is already a " + plugin_title(plugin.interface_name(), plugin.name));
  if (plugin.options.size() > Settings::max_options)
    return invalid_argument("the " + plugin_title(plugin.interface_name(), plugin.name) + " has more than " +
                            std::to_string(Settings::max_options) + " options");
  plugins_.push_back(plugin);
  return {};
}

Result<Choice> Registry::choose(std::string_view interface_name, std::string_view name, Options options,
                                const World* world) const {
  const Plugin* plugin = find(interface_name, name);
  if (plugin == nullptr) return unknown(interface_name, name);
  if (world != nullptr)
    if (const Result<> suited = plugin->suits(*world); !suited) return suited.error();
  const Result<Settings> settings = Settings::resolve(plugin->options, options, plugin->data);
  if (!settings)
    return invalid_argument(plugin_title(interface_name, plugin->name) + ": " + settings.error().message);
  return Choice(*plugin, *settings);
}

const Plugin* Registry::find(std::string_view interface_name, std::string_view name) const {
  for (const Plugin& plugin : plugins_)
    if (plugin.interface_name() == interface_name && (name.empty() || plugin.name == name)) return &plugin;
  return nullptr;
}

Error Registry::unknown(std::string_view interface_name, std::string_view name) const {
  std::string names;
  for (const Plugin& plugin : plugins_)
    if (plugin.interface_name() == interface_name) add_to_list(names, plugin.name);
  if (names.empty())
    return {Status::unknown_plugin,
            "there are no plugins for the interface '" + std::string(interface_name) + "'"};
  return {Status::unknown_plugin,
          "there is no " + plugin_title(interface_name, name) + "; choose from " + names};
}

} // namespace cairn
