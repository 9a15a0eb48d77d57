// The walls of a tile map for which the user names none. docs/tile-maps.md lists the rules.
module cairn.formats.tiles;

import cairn.core;
import cairn.formats;
import cairn.std.hosted;

namespace cairn {
namespace {

constexpr std::string_view not_obvious = "it is not obvious what the walls are; name them with --walls";
constexpr std::array<std::string_view, 7> wall_words{"wall",     "collision", "collider", "collide",
                                                     "obstacle", "solid",     "blocked"};

/// `wall` for "Walls", "wall_tiles" and "Wall Layer 2".
std::string gist_of(std::string_view name) {
  std::string gist = lower_case(name);
  std::erase_if(
      gist, [](char letter) { return std::string_view(" _-0123456789").find(letter) != std::string::npos; });
  for (const std::string_view ending : {"layer", "tiles", "objects", "s"})
    if (gist.ends_with(ending)) gist.resize(gist.size() - ending.size());
  return gist;
}

} // namespace

/// One selector for each of the words that layers are called by.
std::vector<TileSelector> TileRoles::layers_called(std::span<const std::string_view> words) const {
  std::vector<TileSelector> found;
  for (const std::string_view word : words)
    if (TileSelector selector{
            layers_named(map_, [&](std::string_view name) { return gist_of(name) == word; })};
        !selector.layers.empty())
      found.push_back(std::move(selector));
  return found;
}

void TileRoles::guess_walls() {
  if (guess_by_layer_names() || guess_by_properties()) return;
  walkable_ = layers_called(std::array<std::string_view, 2>{"walkable", "navmesh"});
  if (limits_ground())
    return notice(
        formatted("only layer {} is taken to be walkable", in_quotes(full_name(*walkable_[0].layers[0]))));
  if (!guess_sole_layer()) fail_listing_layers(not_obvious);
}

bool TileRoles::guess_by_layer_names() {
  walls_ = layers_called(wall_words);
  if (walls_.size() > 1) fail_listing_layers(not_obvious);
  if (walls_.empty()) return false;
  const auto hints_at_walls = [](std::string_view name) {
    return std::ranges::any_of(wall_words, [gist = gist_of(name)](std::string_view word) {
      return gist.find(word) != std::string::npos;
    });
  };
  for (const TileLayer* other : layers_named(map_, hints_at_walls))
    if (!walls_[0].takes(*other, {})) {
      notice(formatted("the walls are taken to be layer {}, and not {}; --walls chooses otherwise",
                       in_quotes(full_name(*walls_[0].layers[0])), in_quotes(full_name(*other))));
      break;
    }
  return true;
}

bool TileRoles::guess_by_properties() {
  std::string taken;
  const auto offer = [&](std::vector<TileSelector>& role, std::string_view name,
                         std::optional<std::string> value) {
    const TileSelector selector{.property = std::string(name), .value = std::move(value)};
    if (!takes_any(selector)) return;
    role.push_back(selector);
    add_to_list(taken, selector.property + (selector.value ? "=" + *selector.value : ""));
  };
  for (const std::string_view word : wall_words) {
    offer(walls_, word, std::nullopt);
    offer(walls_, "class", std::string(word));
  }
  offer(walls_, "collides", std::nullopt);
  for (const char* word : {"walkable", "passable"}) offer(walls_, word, "false");
  if (walls_.empty())
    for (const char* word : {"walkable", "passable"}) offer(walkable_, word, std::nullopt);
  if (!taken.empty())
    notice(formatted("the {} taken to be whatever has the property {}",
                     walls_.empty() ? "only ground is" : "walls are", taken));
  return !taken.empty();
}

/// A layer that leaves gaps is walls, unless its name says otherwise, and one that covers every cell is
/// ground.
bool TileRoles::guess_sole_layer() {
  std::vector<const TileLayer*> of_tiles;
  std::vector<const TileLayer*> of_objects;
  for (const TileLayer& layer : map_.layers) {
    if (!layer.tiles.empty()) of_tiles.push_back(&layer);
    if (!layer.objects.empty()) of_objects.push_back(&layer);
  }
  const std::vector<const TileLayer*>& candidates = of_tiles.empty() ? of_objects : of_tiles;
  if (candidates.size() != 1) return candidates.empty();
  const std::string name = in_quotes(full_name(*candidates[0]));
  if (std::cmp_less(candidates[0]->tiles.size(), std::int64_t{map_.bounds.width} * map_.bounds.height)) {
    if (const std::string gist = gist_of(candidates[0]->path.back());
        gist == "floor" || gist == "ground" || gist == "waypoint")
      return false;
    walls_.push_back({candidates});
    notice(formatted("the walls are taken to be layer {}; --walls and --walkable choose otherwise", name));
  } else if (const TileSelector shaped{.property = std::string(shapes_property)}; takes_any(shaped)) {
    walls_.push_back(shaped);
    notice("the walls are taken to be the tiles that have collision shapes");
  } else {
    if (!of_objects.empty()) return false;
    notice(formatted("layer {} covers every cell, so it is taken to be ground; --walls names walls", name));
  }
  return true;
}

} // namespace cairn
