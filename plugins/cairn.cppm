/// The whole engine library in one import.
export module cairn;

export import cairn.agents;
export import cairn.avoidance;
export import cairn.cache;
export import cairn.core;
export import cairn.detour;
export import cairn.flood;
export import cairn.graph;
export import cairn.grid;
export import cairn.mesh;
export import cairn.navigation;
export import cairn.opened;
export import cairn.registry;
export import cairn.search;
export import cairn.smoothing;
export import cairn.spatial;
export import cairn.zones;

export extern "C++" {
  namespace cairn {

  /// Every built-in plugin but the file formats.
  Registry builtin_registry(Memory memory = {});

  } // namespace cairn
}
