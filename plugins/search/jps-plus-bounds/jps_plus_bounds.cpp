import cairn.jumps;
import cairn.registry;

namespace cairn {

Plugin search_jps_plus_bounds_plugin() {
  return jump_plugin(JumpLevel::jps_plus_bounds, "JPS+ with a box of goals for each jump");
}

} // namespace cairn
