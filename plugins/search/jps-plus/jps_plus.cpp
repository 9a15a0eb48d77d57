import cairn.jumps;
import cairn.registry;

namespace cairn {

Plugin search_jps_plus_plugin() {
  return jump_plugin(JumpLevel::jps_plus, "Jump point search with precomputed jumps");
}

} // namespace cairn
