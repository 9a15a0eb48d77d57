// `cairn bake`.
#include <cstdint>
#include <format>
#include <iostream>
#include <nlohmann/json.hpp>
#include <string>

import cairn;
import cairn.formats;
import cairn.tool;
import cairn.tool.opened_world;
import cairn.tool.picture;
import cairn.tool.progress;
import cairn.tool.runner;

namespace cairn::tool {

ExitStatus bake_world(const Registry& registry, const Arguments& arguments) {
  if (lower_case(arguments.output.extension().string()) != ".cairn")
    throw BadInput{arguments.output.string() + ": a baked world's name must end in .cairn"};
  const Document document = value_of(read_document(registry, arguments.world));
  const OpenedWorld world(registry, document, arguments);
  const Stopwatch watch;
  prepare_world(world);
  Vector<std::uint8_t> bytes;
  world.navigator().bake(bytes);
  require(save_atomically(arguments.output, bytes));
  if (!arguments.svg.empty()) Picture(world).save(arguments.svg);

  const SearchState state = world.navigator().search_state();
  if (arguments.json)
    std::cout << nlohmann::ordered_json{{"active_search", state.active},
                                        {"prepare_seconds", watch.seconds()},
                                        {"bytes", bytes.size()}}
              << '\n';
  else
    std::cout << printable(std::format("{}: {} bytes, prepared for {} in {:.2f} s", arguments.output.string(),
                                       bytes.size(), state.active, watch.seconds()))
              << '\n';
  return exit_success;
}

} // namespace cairn::tool
