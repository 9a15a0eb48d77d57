// Seeds for the baked format, and the repair of its frame. See docs/formats.md.
module;
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "../frame.hpp"
#include "../target.hpp"

module cairn.fuzz.files;

import cairn;
import cairn.formats;

namespace cairn::fuzz {
namespace {

constexpr std::size_t world_at = content_at + 1 + length_size;
/// Larger seeds would take most of the time, and reach nothing new.
constexpr std::size_t largest_seed = 8192;

} // namespace

std::string with_sound_frame(std::string_view baked) {
  std::string bytes(baked);
  if (bytes.size() < world_at) return bytes;
  // The search's name stands between the world and the tables, and so shows where they end and begin.
  for (const Plugin& plugin : file_registry().plugins()) {
    if (plugin.interface_name() != Search::interface_name) continue;
    std::string name = std::string(length_size, '\0').append(plugin.name);
    close_block(name, length_size, name.size());
    const std::size_t name_at = bytes.find(name, world_at);
    if (name_at == std::string::npos || name_at + name.size() + length_size > bytes.size()) continue;
    close_block(bytes, world_at, name_at);
    ByteReader tables_and_notes(bytes_of(bytes).subspan(name_at + name.size()));
    tables_and_notes.take_block();
    tables_and_notes.take_block();
    if (!tables_and_notes.intact()) close_block(bytes, name_at + name.size() + length_size, bytes.size());
    break;
  }
  mend_frame(bytes);
  return bytes;
}

std::vector<std::string> bakes_of(const Document& document) {
  std::vector<std::string> bakes;
  const Result<LoadedWorld> world = LoadedWorld::open(file_registry(), document);
  if (!world) return bakes;
  Navigator& navigator = world->navigator();
  const auto bake = [&] {
    Vector<std::uint8_t> bytes;
    world->bake(bytes);
    const std::string baked(bytes.begin(), bytes.end());
    require(with_sound_frame(baked) == baked, "the repair leaves a sound file as it is");
    if (baked.size() <= largest_seed) bakes.push_back(baked);
  };
  bake();
  for (const Plugin& search : searches_for(navigator.world())) {
    if (!navigator.use(Search::interface_name, search.name)) continue;
    navigator.prepare();
    if (navigator.search_state().table_bytes > 0) bake();
  }
  if (Mesh* mesh = world->mesh()) {
    // No text format has these.
    const Vec3 from = mesh->random_point(1).value_or(Vec3{});
    const Vec3 to = mesh->random_point(2).value_or(Vec3{});
    require(mesh->add_link({from, to}) && mesh->add_area(Shape::wall(from, to, 1), 3) &&
                navigator.use(Search::interface_name, {}),
            "a sample takes a link and an area");
    bake();
    mesh->clear_outlines();
    mesh->rebuild();
    bake();
  }
  return bakes;
}

} // namespace cairn::fuzz
