// What a tile map means where the user does not say. Each guess is told; docs/tile-maps.md lists them.
module cairn.formats.tiles;

import cairn.core;
import cairn.formats;
import cairn.std.hosted;

namespace cairn {
namespace {

constexpr std::string_view not_obvious = "it is not obvious what the walls are; name them with --walls";
constexpr std::string_view how_to_choose = "--walls and --walkable choose otherwise";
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

/// As in "layers 'a', 'b'".
std::string layer_list(const std::vector<TileSelector>& selectors) {
  constexpr std::size_t most_listed = 8;
  std::string names;
  std::size_t count = 0;
  for (const TileSelector& selector : selectors)
    for (const TileLayer* layer : selector.layers)
      if (++count <= most_listed) add_to_list(names, in_quotes(full_name(*layer)));
  return formatted("layer{} {}{}", count > 1 ? "s" : "", names,
                   count > most_listed ? formatted(" and {} more", count - most_listed) : "");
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

void TileRoles::guess_waypoints() {
  waypoints_ = layers_called(std::array<std::string_view, 1>{"waypoint"});
  if (has_waypoints())
    file_.notice(0, formatted("the graph is taken to be the waypoints in {}; --waypoints chooses others, and "
                              "--walls makes a graph of the cells",
                              layer_list(waypoints_)));
}

/// An object's cost is as likely to be its price in a shop.
void TileRoles::guess_costs() {
  costs_.push_back({{.last_tile = ~0U, .tile_layers_only = true}, std::nullopt, std::string(cost_property)});
  const auto any_cost = [&](bool of_objects) {
    return any_item([&](const TileLayer& layer, const TileItem& item) {
      return layer.holds_objects == of_objects && property_of(layer, item, cost_property) != nullptr;
    });
  };
  if (any_cost(false))
    file_.notice(0, R"(tiles are taken to cost what their property 'cost' says; --costs "" turns that off)");
  if (any_cost(true))
    file_.notice(0, "the property 'cost' of objects is left out; --costs cost takes it too");
}

void TileRoles::guess_walls() {
  if (guess_by_layer_names() || guess_by_properties()) return;
  walkable_ = layers_called(std::array<std::string_view, 2>{"walkable", "navmesh"});
  if (limits_ground())
    return file_.notice(0,
                        formatted("only {} is taken to be walkable; if that marks the walls instead, name it "
                                  "with --walls, or other ground with --walkable",
                                  layer_list(walkable_)));
  if (!guess_sole_layer()) fail_listing_layers(not_obvious);
}

bool TileRoles::guess_by_layer_names() {
  walls_ = layers_called(wall_words);
  // Only LDtk has levels. There a layer called Collisions often has ladders and water beside its walls.
  if (!map_.levels.empty() && walls_.size() == 2) {
    if (walls_[0].layers.size() > walls_[1].layers.size()) std::swap(walls_[0], walls_[1]);
    if (std::ranges::includes(walls_[1].layers, walls_[0].layers)) walls_.pop_back();
  }
  if (walls_.size() > 1) fail_listing_layers(not_obvious);
  if (walls_.empty()) return false;
  TileSelector others{layers_named(map_, [](std::string_view name) {
    return std::ranges::any_of(wall_words, [gist = gist_of(name)](std::string_view word) {
      return gist.find(word) != std::string::npos;
    });
  })};
  std::erase_if(others.layers, [&](const TileLayer* layer) { return walls_[0].takes(*layer, {}); });
  file_.notice(0, formatted("the walls are taken to be {}{}; {}", layer_list(walls_),
                            others.layers.empty() ? "" : ", and not " + layer_list({others}), how_to_choose));
  return true;
}

bool TileRoles::guess_by_properties() {
  std::string taken;
  const auto offer = [&](std::vector<TileSelector>& role, const TileSelector& selector) {
    if (!takes_any(selector)) return;
    role.push_back(selector);
    add_to_list(taken, selector.property + (selector.value            ? "=" + *selector.value
                                            : selector.truth == false ? "=false"
                                                                      : ""));
  };
  const auto offer_flag = [&](std::string_view name, bool truth_of_walls) {
    offer(walls_, {.property = std::string(name), .truth = truth_of_walls});
    report_unclear_property(name);
  };
  for (const std::string_view word : wall_words) {
    offer_flag(word, true);
    offer(walls_, {.property = "class", .value = std::string(word)});
  }
  offer_flag("collides", true);
  for (const char* word : {"walkable", "passable"}) offer_flag(word, false);
  if (walls_.empty())
    for (const char* word : {"walkable", "passable"}) offer(walkable_, {.property = word, .truth = true});
  if (!taken.empty())
    file_.notice(0, formatted("the {} taken to be whatever has the property {}; {}",
                              walls_.empty() ? "only ground is" : "walls are", taken, how_to_choose));
  return !taken.empty();
}

void TileRoles::report_unclear_property(std::string_view name) const {
  const std::string* value = nullptr;
  if (any_item([&](const TileLayer& layer, const TileItem& item) {
        value = property_of(layer, item, name);
        return value != nullptr && !truth_of(value);
      }))
    file_.notice(0,
                 formatted("the property '{0}' is left out where it is neither true nor false, as with {1}; "
                           "--walls {0}=VALUE or --walkable {0}=VALUE takes it",
                           name, in_quotes(*value)));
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
    file_.notice(0, formatted("the walls are taken to be layer {}; {}", name, how_to_choose));
  } else if (const TileSelector shaped{.property = std::string(shapes_property)}; takes_any(shaped)) {
    walls_.push_back(shaped);
    file_.notice(
        0, formatted("the walls are taken to be the tiles that have collision shapes; {}", how_to_choose));
  } else {
    if (!of_objects.empty()) return false;
    file_.notice(
        0, formatted("layer {} covers every cell, so it is taken to be ground; --walls names walls", name));
  }
  return true;
}

} // namespace cairn
