// `cairn bake`.

import cairn;
import cairn.formats;
import cairn.std.hosted;
import cairn.tool;
import cairn.tool.opened_world;
import cairn.tool.picture;
import cairn.tool.progress;
import cairn.tool.runner;

namespace cairn::tool {

ExitStatus bake_world(const Registry& registry, const Arguments& arguments) {
  if (lower_case(arguments.output.extension().string()) != ".cairn")
    throw BadInput{arguments.output.string() + ": a baked world's name must end in .cairn"};
  const Document document = read_world(registry, arguments);
  const ToolWorld world(registry, document, arguments);
  const Stopwatch watch;
  prepare_world(world);
  Vector<std::uint8_t> bytes;
  world.bake(bytes);
  require(save_atomically(arguments.output, bytes));
  if (!arguments.svg.empty()) Picture(world).save(arguments.svg);

  const SearchState state = world.navigator().search_state();
  JsonWriter json;
  json.open('{').member("active_search", state.active).member("prepare_seconds", watch.seconds());
  if (arguments.json)
    std::cout << json.member("bytes", bytes.size()).close('}').take() << '\n';
  else
    std::cout << printable(formatted("{}: {} bytes, prepared for {} in {:.2f} s", arguments.output.string(),
                                     bytes.size(), state.active, watch.seconds()))
              << '\n';
  return exit_success;
}

} // namespace cairn::tool
