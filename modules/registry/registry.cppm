/// Plugins by interface and name. A registry is a plain value: copy it, and keep as many as you like.
export module cairn.registry;

export import :options;
import cairn.core;
import cairn.std;

export namespace cairn {

/// What a plugin says about itself. The texts, options and data must outlive every registry that lists it.
struct PluginInfo {
  std::string_view name;
  std::string_view description;
  std::span<const OptionSpec> options = {};
  WorldKind worlds = WorldKind::any;
  /// Why it cannot serve this world, which is of a kind in `worlds`; empty if it can.
  std::string_view (*objection)(const World&) = nullptr;
  /// It does its best only after `prepare`.
  bool preprocesses = false;
  /// Its paths may be longer than the shortest.
  bool approximate = false;
  /// For a plugin that is put together at run time. Its factory finds it in `Settings::plugin_data`.
  const void* data = nullptr;
};

/// An interface has a static `interface_name`, and a `Setup` with what its plugins are given.
template <class Interface>
using Factory = Owned<Interface> (*)(const typename Interface::Setup&, const Settings&);

class Plugin : public PluginInfo {
public:
  template <class Interface>
  static Plugin of(const PluginInfo& info, Factory<Interface> factory) {
    return Plugin(info, Interface::interface_name, reinterpret_cast<AnyFactory>(factory));
  }

  /// For an implementation that is constructed from the setup and the settings.
  template <class Interface, class Implementation>
  static Plugin of(const PluginInfo& info) {
    return of<Interface>(info, [](const typename Interface::Setup& setup, const Settings& settings) {
      return Owned<Interface>(make<Implementation>(setup.memory, setup, settings));
    });
  }

  [[nodiscard]] std::string_view interface_name() const { return interface_name_; }
  /// Fails with the reason if the plugin cannot serve this world.
  Result<> suits(const World& world) const;

private:
  friend class Choice;
  using AnyFactory = void (*)();

  Plugin(const PluginInfo& info, std::string_view interface_name, AnyFactory factory)
      : PluginInfo(info), interface_name_(interface_name), factory_(factory) {}

  std::string_view interface_name_;
  AnyFactory factory_;
};

/// A plugin with checked settings, ready to be created any number of times.
class Choice {
public:
  Choice(const Plugin& plugin, const Settings& settings) : plugin_(plugin), settings_(settings) {}

  [[nodiscard]] const Plugin& plugin() const { return plugin_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }

  /// `Interface` must be the one that the plugin was chosen for.
  template <class Interface>
  [[nodiscard]] Owned<Interface> create(const typename Interface::Setup& setup) const {
    Owned<Interface> made = reinterpret_cast<Factory<Interface>>(plugin_.factory_)(setup, settings_);
    if constexpr (requires { made->made_from; })
      if (made) made->made_from = *this;
    return made;
  }

private:
  Plugin plugin_;
  Settings settings_;
};

class Registry {
public:
  explicit Registry(Memory memory = {}) : plugins_(memory) {}

  /// Refuses a name that is taken. The first plugin of an interface is its default.
  Result<> add(const Plugin& plugin);

  /// In the order in which they were added.
  [[nodiscard]] std::span<const Plugin> plugins() const { return plugins_; }

  /// An empty name means the default. Given a world, it also checks that the plugin suits it.
  Result<Choice> choose(std::string_view interface_name, std::string_view name, Options options = {},
                        const World* world = nullptr) const;

  template <class Interface>
  Result<Owned<Interface>> create(std::string_view name, const typename Interface::Setup& setup,
                                  Options options = {}, const World* world = nullptr) const {
    const Result<Choice> choice = choose(Interface::interface_name, name, options, world);
    if (!choice) return choice.error();
    return choice->template create<Interface>(setup);
  }

private:
  [[nodiscard]] const Plugin* find(std::string_view interface_name, std::string_view name) const;
  [[nodiscard]] Error unknown(std::string_view interface_name, std::string_view name) const;

  Vector<Plugin> plugins_;
};

} // namespace cairn
