import cairn.jumps;
import cairn.registry;

namespace cairn {

Plugin search_jps_plugin() { return jump_plugin(JumpLevel::jps, "Jump point search, with no preprocessing"); }

} // namespace cairn
