/// Which tiles and objects are walls, walkable, dear or waypoints.
export module cairn.formats.tiles:roles;

import cairn.core;
import cairn.formats;
import cairn.std.hosted;
import :map;

namespace cairn {

inline constexpr std::string_view cost_property = "cost";

/// An item's own property, or else its layer's. Null if neither has it.
const std::string* property_of(const TileLayer& layer, const TileItem& item, std::string_view name);
bool is_switched_on(const std::string* property);
/// Nothing, unless it is one of true, yes and 1, or of false, no and 0.
std::optional<bool> truth_of(const std::string* property);
/// With its groups in front, as in `indoors/walls`.
std::string full_name(const TileLayer& layer);

/// A group's name stands for all the layers in it.
std::vector<const TileLayer*> layers_named(const TileMap& map,
                                           const std::function<bool(std::string_view)>& fits);

/// One entry of `TileOptions`: whole layers, or else the items with some property or tile number.
struct TileSelector {
  std::vector<const TileLayer*> layers = {};
  std::string property = {};
  /// In lower case. Without it, the property must be switched on; `false` fits any way of switching it off.
  std::optional<std::string> value = std::nullopt;
  /// For a guess, in place of `value`: the property must plainly say this, as any other text may mean
  /// anything.
  std::optional<bool> truth = std::nullopt;
  std::uint32_t first_tile = 1;
  std::uint32_t last_tile = 0;
  bool tile_layers_only = false;

  [[nodiscard]] bool takes(const TileLayer& layer, const TileItem& item) const;
};

/// What a tile or an object means in its layer.
struct TileRole {
  bool wall = false;
  bool walkable = false;
  bool waypoint = false;
  std::optional<double> cost = std::nullopt;

  [[nodiscard]] bool matters() const { return wall || walkable || waypoint || cost; }
};

/// The choices of a user, or the obvious ones, applied to a map. Throws where they name nothing in it.
class TileRoles {
public:
  TileRoles(const TileMap& map, const SourceFile& file, const WorldOptions& options);

  /// Whether only what is marked walkable is.
  [[nodiscard]] bool limits_ground() const { return !walkable_.empty(); }
  [[nodiscard]] bool has_waypoints() const { return !waypoints_.empty(); }
  [[nodiscard]] TileRole of(const TileLayer& layer, const TileItem& item) const;

  /// Layer by layer from the bottom, visits what has a role: `tile(layer, cell, item, role)` and
  /// `object(layer, object, role)`.
  template <class VisitTile, class VisitObject>
  void for_each(VisitTile tile, VisitObject object) const {
    std::vector<TileRole> by_tile(map_.tiles.size());
    for (std::size_t index = 0; index < map_.layers.size(); ++index) {
      const TileLayer& layer = map_.layers[index];
      for (const std::uint32_t used : tiles_in_use_[index]) by_tile[used] = of(layer, map_.tiles[used]);
      for (const PlacedTile& placed : layer.tiles)
        if (by_tile[placed.tile].matters())
          tile(layer, placed.cell, map_.tiles[placed.tile], by_tile[placed.tile]);
      for (const TileObject& item : layer.objects) {
        const TileRole role = of(layer, item);
        if (!role.matters()) continue;
        if (!item.problem.empty()) file_.fail(item.line, item.problem);
        object(layer, item, role);
      }
    }
  }

private:
  struct CostRule {
    TileSelector selector;
    /// Without one, `property` holds it.
    std::optional<double> cost;
    std::string property;
  };

  [[nodiscard]] bool any_item(const std::function<bool(const TileLayer&, const TileItem&)>& test) const;
  [[nodiscard]] bool takes_any(const TileSelector& selector) const;
  [[nodiscard]] TileSelector parse(std::string_view entry) const;
  [[nodiscard]] TileSelector select(std::string_view entry) const;
  [[nodiscard]] CostRule parse_cost(std::string_view entry) const;
  [[nodiscard]] std::vector<TileSelector> layers_called(std::span<const std::string_view> words) const;
  void guess_waypoints();
  void guess_costs();
  void guess_walls();
  [[nodiscard]] bool guess_by_layer_names();
  [[nodiscard]] bool guess_by_properties();
  [[nodiscard]] bool guess_sole_layer();
  void report_unclear_property(std::string_view name) const;
  void report_unknown_items(bool guessed) const;
  [[noreturn]] void fail_listing_layers(std::string_view cause) const;

  const TileMap& map_;
  const SourceFile& file_;
  /// For each layer, its different tiles.
  std::vector<std::vector<std::uint32_t>> tiles_in_use_;
  std::vector<TileSelector> walls_;
  std::vector<TileSelector> walkable_;
  std::vector<TileSelector> waypoints_;
  std::vector<CostRule> costs_;
};

} // namespace cairn
