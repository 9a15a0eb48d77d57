module;
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <format>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

module cairn.formats.tiles;

import cairn.core;
import cairn.formats;

namespace cairn {
namespace {

constexpr std::string_view cost_property = "cost";

/// A group's name stands for all the layers in it. `same` compares two names.
template <class Same>
std::vector<const TileLayer*> layers_named(const TileMap& map, Same same) {
  std::vector<const TileLayer*> found;
  for (const TileLayer& layer : map.layers) {
    std::string path;
    for (const std::string& name : layer.path) {
      path += (&name != &layer.path.front() ? "/" : "") + name;
      if (!same(name) && !same(path)) continue;
      found.push_back(&layer);
      break;
    }
  }
  return found;
}

/// `wall` for "Walls", "wall_tiles" and "Wall Layer 2".
std::string gist_of(std::string_view name) {
  std::string gist = lower_case(name);
  std::erase_if(
      gist, [](char letter) { return std::string_view(" _-0123456789").find(letter) != std::string::npos; });
  for (const std::string_view ending : {"layer", "tiles", "s"})
    if (gist.ends_with(ending)) gist.resize(gist.size() - ending.size());
  return gist;
}

bool any_takes(const std::vector<TileSelector>& selectors, const TileLayer& layer, const TileItem& item) {
  return std::ranges::any_of(selectors,
                             [&](const TileSelector& selector) { return selector.takes(layer, item); });
}

} // namespace

const std::string* property_of(const TileLayer& layer, const TileItem& item, std::string_view name) {
  for (const TileProperties* properties : {&item.properties, &layer.properties})
    if (const auto found = properties->find(name); found != properties->end()) return &found->second;
  return nullptr;
}

bool is_switched_on(const std::string* property) {
  if (property == nullptr) return false;
  const std::string value = lower_case(*property);
  return !value.empty() && value != "false" && value != "0" && value != "no";
}

std::string full_name(const TileLayer& layer) {
  std::string name = layer.path.front();
  for (std::size_t part = 1; part < layer.path.size(); ++part) name += '/' + layer.path[part];
  return name;
}

bool TileSelector::takes(const TileLayer& layer, const TileItem& item) const {
  if (tile_layers_only && layer.holds_objects) return false;
  if (!layers.empty()) return std::ranges::binary_search(layers, &layer);
  if (property.empty()) return item.number >= first_tile && item.number <= last_tile;
  const std::string* given = property_of(layer, item, property);
  return value ? given != nullptr && lower_case(*given) == *value : is_switched_on(given);
}

TileRoles::TileRoles(const TileMap& map, const SourceFile& file, const WorldOptions& options)
    : map_(map), file_(file), host_(options.plugins.host) {
  std::vector<const TileLayer*> last_user(map.tiles.size());
  for (const TileLayer& layer : map.layers) {
    std::vector<std::uint32_t>& used = tiles_in_use_.emplace_back();
    for (const PlacedTile& placed : layer.tiles)
      if (std::exchange(last_user[placed.tile], &layer) != &layer) used.push_back(placed.tile);
  }

  const TileOptions& given = options.tiles;
  for (const auto& [entries, selectors] :
       {std::pair(&given.walls, &walls_), std::pair(&given.walkable, &walkable_),
        std::pair(&given.waypoints, &waypoints_)})
    for (const std::string& entry : *entries)
      if (!entry.empty()) selectors->push_back(select(entry));
  for (const std::string& entry : given.costs)
    if (!entry.empty()) costs_.push_back(parse_cost(entry));

  const bool ground_is_given = !given.walls.empty() || limits_ground();
  if (has_waypoints() && (ground_is_given || !given.costs.empty()))
    file.fail(0, "a graph of waypoints takes no walls, walkable areas or costs");
  if (!ground_is_given && given.costs.empty() && !has_waypoints() && options.kind == WorldKind::graph)
    waypoints_ = layers_called({"waypoint"});
  if (!ground_is_given && !has_waypoints()) guess_walls();
  // An object's cost is as likely to be its price in a shop.
  if (given.costs.empty())
    costs_.push_back(
        {{.last_tile = ~0U, .tile_layers_only = true}, std::nullopt, std::string(cost_property)});
  report_unknown_items();
}

TileRole TileRoles::of(const TileLayer& layer, const TileItem& item) const {
  if (has_waypoints()) return {.waypoint = any_takes(waypoints_, layer, item)};
  TileRole role{any_takes(walls_, layer, item), any_takes(walkable_, layer, item)};
  for (const CostRule& rule : costs_) {
    if (!rule.selector.takes(layer, item)) continue;
    if (rule.cost)
      role.cost = rule.cost;
    else if (const std::string* cost = property_of(layer, item, rule.property))
      role.cost = Place{file_, layer.line}.number(
          *cost,
          std::format("the property {} in layer {}", in_quotes(rule.property), in_quotes(full_name(layer))),
          0);
  }
  return role;
}

template <class Test>
bool TileRoles::any_item(Test test) const {
  for (std::size_t index = 0; index < map_.layers.size(); ++index) {
    const TileLayer& layer = map_.layers[index];
    if (std::ranges::any_of(tiles_in_use_[index],
                            [&](std::uint32_t tile) { return test(layer, map_.tiles[tile]); }) ||
        std::ranges::any_of(layer.objects, [&](const TileItem& object) { return test(layer, object); }))
      return true;
  }
  return false;
}

bool TileRoles::takes_any(const TileSelector& selector) const {
  return any_item([&](const TileLayer& layer, const TileItem& item) { return selector.takes(layer, item); });
}

TileSelector TileRoles::parse(std::string_view entry) const {
  const std::string lower = lower_case(entry);
  TileSelector selector{layers_named(map_, [&](std::string_view name) { return name == entry; })};
  if (selector.layers.empty())
    selector.layers = layers_named(map_, [&](std::string_view name) { return lower_case(name) == lower; });
  if (!selector.layers.empty()) return selector;

  const std::size_t equals = lower.find('=');
  if (lower.starts_with("tile=")) {
    const std::string_view range = std::string_view(lower).substr(equals + 1);
    const auto number = [&](std::string_view digits) {
      return static_cast<std::uint32_t>(Place{file_}.whole(digits, "a tile's number", 1, no_node));
    };
    return {.first_tile = number(range.substr(0, range.find('-'))),
            .last_tile = number(range.substr(range.find('-') + 1))};
  }
  selector.property = lower.substr(0, equals);
  if (equals != std::string::npos) selector.value = lower.substr(equals + 1);
  for (const TileItem& tile : map_.tiles)
    if (!tile.problem.empty())
      fail_listing_layers(std::format("{} is no layer, and the tiles' properties are unknown, since {}",
                                      in_quotes(entry), tile.problem));
  return selector;
}

TileSelector TileRoles::select(std::string_view entry) const {
  TileSelector selector = parse(entry);
  if (selector.layers.empty() && !takes_any(selector))
    fail_listing_layers(std::format("{} names no layer, nor any tile or object in use", in_quotes(entry)));
  return selector;
}

TileRoles::CostRule TileRoles::parse_cost(std::string_view entry) const {
  const std::size_t colon = entry.rfind(':');
  if (colon != std::string_view::npos && entry.find_first_of("0123456789.+-", colon) == colon + 1)
    return {select(entry.substr(0, colon)), Place{file_}.number(entry.substr(colon + 1), "a cost", 0), {}};

  CostRule rule{parse(entry), std::nullopt, std::string(cost_property)};
  // A cost of 0 is a cost too, though it switches nothing on.
  if (!rule.selector.property.empty() && !rule.selector.value)
    rule = {{.first_tile = 0, .last_tile = ~0U}, std::nullopt, rule.selector.property};
  if (!any_item([&](const TileLayer& layer, const TileItem& item) {
        return rule.selector.takes(layer, item) && property_of(layer, item, rule.property) != nullptr;
      }))
    fail_listing_layers(
        std::format("no cost is found for {}; name a property that holds one, or write {}:COST",
                    in_quotes(entry), entry));
  return rule;
}

/// One selector for each of the words that layers are called by.
std::vector<TileSelector> TileRoles::layers_called(JsonKeys words) const {
  std::vector<TileSelector> found;
  for (const std::string_view word : words)
    if (TileSelector selector{
            layers_named(map_, [&](std::string_view name) { return gist_of(name) == word; })};
        !selector.layers.empty())
      found.push_back(std::move(selector));
  return found;
}

void TileRoles::guess_walls() {
  const JsonKeys words{"wall", "collision", "collider", "collide", "obstacle", "solid", "blocked"};
  constexpr std::string_view not_obvious = "it is not obvious what the walls are; name them with --walls";
  walls_ = layers_called(words);
  if (walls_.size() > 1) fail_listing_layers(not_obvious);
  if (!walls_.empty()) return;

  std::string taken;
  const auto try_property = [&](std::string name, std::optional<std::string> value) {
    const TileSelector selector{.property = std::move(name), .value = std::move(value)};
    if (!takes_any(selector)) return;
    walls_.push_back(selector);
    add_to_list(taken, selector.property + (selector.value ? "=" + *selector.value : ""));
  };
  for (const std::string_view word : words) try_property(std::string(word), std::nullopt);
  try_property("collides", std::nullopt);
  for (const char* word : {"walkable", "passable"}) try_property(word, "false");
  if (!walls_.empty()) return notice("the walls are taken to be whatever has the property " + taken);

  walkable_ = layers_called({"walkable", "navmesh"});
  if (limits_ground())
    return notice(
        std::format("only layer {} is taken to be walkable", in_quotes(full_name(*walkable_[0].layers[0]))));
  if (!guess_sole_layer()) fail_listing_layers(not_obvious);
}

/// A layer that covers every cell is ground, and one that leaves gaps is walls.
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
    walls_.push_back({candidates});
    notice(std::format("the walls are taken to be layer {}; --walls and --walkable choose otherwise", name));
    return true;
  }
  if (of_objects.empty())
    notice(std::format("layer {} covers every cell, so it is taken to be ground; --walls names walls", name));
  return of_objects.empty();
}

/// A missing file may have held a wall or a cost, so it does not pass in silence.
void TileRoles::report_unknown_items() const {
  std::set<std::string_view> problems;
  for (const TileItem& tile : map_.tiles) problems.insert(tile.problem);
  const auto by_property = [](const TileSelector& selector) { return selector.layers.empty(); };
  if (std::ranges::any_of(walls_, by_property) || std::ranges::any_of(walkable_, by_property) ||
      std::ranges::any_of(waypoints_, by_property))
    for (const TileLayer& layer : map_.layers)
      for (const TileObject& object : layer.objects) problems.insert(object.problem);
  for (const std::string_view problem : problems)
    if (!problem.empty()) notice(std::format("{}; the properties that it holds are left out", problem));
}

void TileRoles::notice(std::string_view cause) const { host_.notice(printable(cause)); }

void TileRoles::fail_listing_layers(std::string_view cause) const {
  constexpr std::size_t most_listed = 100;
  std::string layers;
  for (std::size_t index = 0; index < std::min(map_.layers.size(), most_listed); ++index) {
    const TileLayer& layer = map_.layers[index];
    const std::size_t count = layer.tiles.size() + layer.objects.size();
    add_to_list(layers, std::format("'{}' ({} {}{})", full_name(layer), count,
                                    layer.holds_objects ? "object" : "tile", count == 1 ? "" : "s"));
  }
  std::set<std::string_view> names;
  (void)any_item([&](const TileLayer& /*layer*/, const TileItem& item) {
    for (const auto& property : item.properties) names.insert(property.first);
    return names.size() >= most_listed;
  });
  std::string properties;
  for (const std::string_view name : names) add_to_list(properties, in_quotes(name));
  file_.fail(0,
             std::format("{}. {}{}", cause, layers.empty() ? "It has no layers" : "The layers are " + layers,
                         properties.empty() ? "" : "; the properties are " + properties));
}

} // namespace cairn
