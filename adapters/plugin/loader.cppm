/// Plugins from outside the tree. `cairn_add_plugin` builds them.
export module cairn.loader;

import cairn.core;
import cairn.registry;
import cairn.std;

export extern "C++" {
  namespace cairn {

  /// Adds the plugins in a shared library, or none of them. It refuses one that was built for another
  /// interface version or compiler. Loading runs the file's code, which then stays in memory until the
  /// program ends.
  Result<> load_plugin(Registry& registry, const std::string& file);

  /// Adds the plugins that `cairn_link_plugins` linked into this program, if any.
  Result<> add_linked_plugins(Registry& registry);

  } // namespace cairn
}
