export module cairn.jumps:search;

import cairn.core;
import cairn.registry;
import cairn.search;
import cairn.std;

export namespace cairn {

/// Each builds on the one before, and is answered by it while its own tables are missing or stale. The
/// first stands for any fallback.
enum class JumpLevel : std::uint8_t { astar, jps, jps_plus, jps_plus_bounds };

Plugin jump_plugin(JumpLevel level, std::string_view description);

} // namespace cairn
