import cairn.formats;
import cairn.registry;
import cairn.std.hosted;

namespace cairn {
namespace {

constexpr std::array json_endings{".json"};

} // namespace

Plugin formats_json_plugin() {
  return format_plugin<read_json_world, json_endings>("json",
                                                      "Waypoint graphs, zones, grids and scenes (.json)");
}

} // namespace cairn
