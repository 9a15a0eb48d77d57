export module cairn.meshes.options;

import cairn.registry;
import cairn.std;

export namespace cairn::meshes {

inline constexpr std::array<OptionSpec, 1> wavefront_options{
    {{"tolerance", "On a mesh, the share by which a path that area costs bear on may be too dear", 0.01, 1e-5,
      0.5}}};

} // namespace cairn::meshes
