module cairn.formats.tiles;

import cairn.core;
import cairn.formats;
import cairn.std.hosted;

namespace cairn {
namespace {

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
  return property != nullptr && truth_of(property).value_or(!property->empty());
}

std::optional<bool> truth_of(const std::string* property) {
  const std::string value = property != nullptr ? lower_case(*property) : "";
  if (value == "true" || value == "yes" || value == "1") return true;
  if (value == "false" || value == "no" || value == "0") return false;
  return std::nullopt;
}

std::string full_name(const TileLayer& layer) {
  std::string name = layer.path.front();
  for (std::size_t part = 1; part < layer.path.size(); ++part) name += '/' + layer.path[part];
  return name;
}

std::vector<const TileLayer*> layers_named(const TileMap& map,
                                           const std::function<bool(std::string_view)>& fits) {
  std::vector<const TileLayer*> found;
  for (const TileLayer& layer : map.layers) {
    std::string path;
    const auto fits_so_far = [&](const std::string& name) {
      path += (&name != &layer.path.front() ? "/" : "") + name;
      return fits(name) || fits(path);
    };
    if (std::ranges::any_of(layer.path, fits_so_far) || std::ranges::any_of(layer.other_names, fits))
      found.push_back(&layer);
  }
  return found;
}

bool TileSelector::takes(const TileLayer& layer, const TileItem& item) const {
  if (tile_layers_only && layer.holds_objects) return false;
  if (!layers.empty()) return std::ranges::binary_search(layers, &layer);
  if (property.empty()) return item.number >= first_tile && item.number <= last_tile;
  const std::string* given = property_of(layer, item, property);
  if (truth) return truth_of(given) == truth;
  if (!value) return is_switched_on(given);
  return given != nullptr && (*value == "false" ? !is_switched_on(given) : lower_case(*given) == *value);
}

TileRoles::TileRoles(const TileMap& map, const SourceFile& file, const WorldOptions& options)
    : map_(map), file_(file) {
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
    guess_waypoints();
  if (!ground_is_given && !has_waypoints()) guess_walls();
  if (given.costs.empty() && !has_waypoints()) guess_costs();
  report_unknown_items(!ground_is_given && given.waypoints.empty());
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
          formatted("the property {} of {} in layer {}", in_quotes(rule.property),
                    layer.holds_objects ? "an object" : formatted("tile {}", item.number),
                    in_quotes(full_name(layer))),
          0);
  }
  return role;
}

bool TileRoles::any_item(const std::function<bool(const TileLayer&, const TileItem&)>& test) const {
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
      fail_listing_layers(formatted("{} is no layer, and the tiles' properties are unknown, since {}",
                                    in_quotes(entry), tile.problem));
  return selector;
}

TileSelector TileRoles::select(std::string_view entry) const {
  TileSelector selector = parse(entry);
  if (selector.layers.empty() && !takes_any(selector))
    fail_listing_layers(formatted("{} names no layer, nor any tile or object in use", in_quotes(entry)));
  return selector;
}

TileRoles::CostRule TileRoles::parse_cost(std::string_view entry) const {
  const std::size_t colon = entry.rfind(':');
  if (colon != std::string_view::npos && entry.find_first_of("0123456789.+-", colon) == colon + 1 &&
      layers_named(map_, [&](std::string_view name) { return name == entry; }).empty())
    return {select(entry.substr(0, colon)), Place{file_}.number(entry.substr(colon + 1), "a cost", 0), {}};

  CostRule rule{parse(entry), std::nullopt, std::string(cost_property)};
  // A cost of 0 is a cost too, though it switches nothing on.
  if (!rule.selector.property.empty() && !rule.selector.value)
    rule = {{.first_tile = 0, .last_tile = ~0U}, std::nullopt, rule.selector.property};
  if (!any_item([&](const TileLayer& layer, const TileItem& item) {
        return rule.selector.takes(layer, item) && property_of(layer, item, rule.property) != nullptr;
      }))
    fail_listing_layers(formatted("no cost is found for {}; name a property that holds one, or write {}:COST",
                                  in_quotes(entry), entry));
  return rule;
}

/// A missing file may have held a wall or a cost, so it does not pass in silence.
void TileRoles::report_unknown_items(bool guessed) const {
  std::set<std::string_view> problems;
  for (const TileItem& tile : map_.tiles) problems.insert(tile.problem);
  const auto by_property = [](const TileSelector& selector) { return selector.layers.empty(); };
  if (guessed || std::ranges::any_of(walls_, by_property) || std::ranges::any_of(walkable_, by_property) ||
      std::ranges::any_of(waypoints_, by_property) ||
      std::ranges::any_of(costs_, [](const CostRule& rule) { return !rule.selector.tile_layers_only; }))
    for (const TileLayer& layer : map_.layers)
      for (const TileObject& object : layer.objects) problems.insert(object.problem);
  for (const std::string_view problem : problems)
    if (!problem.empty())
      file_.notice(
          0, formatted("{}; the properties that it holds are left out; embed it in the map, or open the "
                       "map from a folder that has it",
                       problem));
}

void TileRoles::fail_listing_layers(std::string_view cause) const {
  constexpr std::size_t most_listed = 100;
  constexpr std::size_t longest_name = 200;
  std::string layers;
  for (std::size_t index = 0; index < std::min(map_.layers.size(), most_listed); ++index) {
    const TileLayer& layer = map_.layers[index];
    const std::size_t count = layer.tiles.size() + layer.objects.size();
    add_to_list(layers, formatted("'{}' ({} {}{})", full_name(layer).substr(0, longest_name), count,
                                  layer.holds_objects ? "object" : "tile", count == 1 ? "" : "s"));
  }
  std::set<std::string_view> names;
  (void)any_item([&](const TileLayer& /*layer*/, const TileItem& item) {
    for (const auto& property : item.properties) names.insert(property.first);
    return names.size() >= most_listed;
  });
  std::string properties;
  for (const std::string_view name : names) add_to_list(properties, in_quotes(name));
  std::string unread;
  for (const std::string& name : map_.unread_layers)
    if (unread.size() < most_listed * longest_name) add_to_list(unread, in_quotes(name));
  file_.fail(0,
             formatted("{}. {}{}{}", cause, layers.empty() ? "It has no layers" : "The layers are " + layers,
                       properties.empty() ? "" : "; the properties are " + properties,
                       unread.empty() ? "" : "; not read, for their type, are " + unread));
}

} // namespace cairn
