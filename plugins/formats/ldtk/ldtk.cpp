// The IntGrid layers of LDtk projects. Each of their values is a layer of the map. See docs/tile-maps.md.

import cairn.core;
import cairn.formats;
import cairn.formats.tiles;
import cairn.grid;
import cairn.ldtk;
import cairn.registry;
import cairn.std.hosted;

namespace cairn {
namespace ldtk {
namespace {

constexpr std::array ldtk_endings{".ldtk", ".ldtkl"};

struct IntGridLayer {
  /// For each value, the index of both its layer and its tile in the map.
  std::map<int, std::uint32_t> values;
  std::vector<IntGrid> parts;
};

std::string identifier_of(const JsonValue& definition) {
  const std::optional<JsonValue> name = definition.find({"identifier"});
  return name ? name->text("an identifier") : "";
}

/// Only its project knows the names of a level's values. That lies beside the folder that is named after it.
std::optional<SourceFile> project_of_level(const SourceFile& level) {
  std::error_code problem;
  const std::filesystem::path folder =
      std::filesystem::absolute(level.path(), problem).lexically_normal().parent_path();
  const std::string name = "../" + folder.filename().string() + ".ldtk";
  if (level.has_beside(name)) return level.open_beside(name);
  level.notice(0, "its project is not found beside its folder, so its values are known only by number");
  return std::nullopt;
}

/// Until the roles are known, the map's tiles are only counted and its cells are pixels.
class ProjectReader {
public:
  ProjectReader(const SourceFile& file, const std::vector<std::string>& chosen)
      : file_(file), cells_(Allowance::of_tiles(file)), details_(Allowance::of_details(file)) {
    const JsonDocument document(file);
    const std::vector<Level> levels = choose_levels(file, document.root(), chosen);
    std::optional<JsonDocument> project;
    if (document.root().find({"pxwid"}))
      if (const std::optional<SourceFile> source = project_of_level(file)) project.emplace(*source);
    if (const std::optional<JsonValue> definitions = (project ? *project : document).root().find({"defs"}))
      for (const JsonValue& layer : items_at(*definitions, "layers"))
        definitions_.emplace(identifier_of(layer), layer);
    for (const Level& level : levels) read_level(level);
    definitions_.clear();
    if (layers_.empty()) file.fail(0, "it has no IntGrid layer, and only those are read");
    map_.bounds = {0, 0, max_cell_coordinate, max_cell_coordinate};
  }

  Document make_world(WorldOptions options) {
    options.tiles.levels.clear();
    return world_of_tiles(map_, file_, options, [this](const std::vector<bool>& has_role) {
      lay_out(map_, chosen_parts(has_role), file_);
    });
  }

private:
  void read_level(const Level& level) {
    map_.levels.push_back(level.area);
    const std::optional<JsonValue> path = level.entry.find({"externalrelpath"});
    if (!path || level.entry.find({"layerinstances"})) return read_layers(level.entry, level);
    const std::string& name = path->text("externalRelPath");
    if (!file_.has_beside(name))
      path->fail(formatted("the level {} is saved separately, and {} is not beside the project",
                           in_quotes(level.name), in_quotes(name)));
    const SourceFile source = file_.open_beside(name);
    cells_.spend(source.bytes().size() / 16);
    read_layers(JsonDocument(source).root(), level);
  }

  /// The file lists them from the top down.
  void read_layers(const JsonValue& holder, const Level& level) {
    std::vector<JsonValue> instances = holder.at({"layerinstances"}).items("layerInstances");
    std::ranges::reverse(instances);
    for (const JsonValue& instance : instances) {
      const std::string& name = instance.at({"__identifier"}).text("a layer's identifier");
      if (lower_case(instance.at({"__type"}).text("a layer's type")) == "intgrid")
        read_int_grid(instance, name, level);
      else
        map_.unread_layers.insert(name);
    }
  }

  void read_int_grid(const JsonValue& instance, const std::string& name, const Level& level) {
    // Before version 0.5, only a level's own part of a layer had an offset.
    const auto offset = [&](std::string_view total, std::string_view own) {
      return instance.find({total}) ? whole_at(instance, total)
             : instance.find({own}) ? whole_at(instance, own)
                                    : 0;
    };
    IntGrid part{map_.levels.size() - 1,
                 {level.area.x + offset("__pxtotaloffsetx", "pxoffsetx"),
                  level.area.y + offset("__pxtotaloffsety", "pxoffsety")},
                 whole_at(instance, "__gridsize", 1),
                 {whole_at(instance, "__cwid", 1), whole_at(instance, "__chei", 1)}};
    const auto width = static_cast<std::size_t>(part.size.x);
    const std::size_t count = width * static_cast<std::size_t>(part.size.y);
    cells_.spend(count);
    if (!layers_.contains(name)) define_values(name);
    IntGridLayer& layer = layers_[name];
    const auto place = [&](std::size_t index, int value) {
      if (value <= 0) return;
      if (!layer.values.contains(value)) add_value(name, value, "", "");
      const PlacedTile tile{{static_cast<int>(index % width), static_cast<int>(index / width)},
                            layer.values[value]};
      part.tiles.push_back(tile);
      map_.layers[tile.tile].tiles.push_back(tile);
    };
    if (instance.find({"intgridcsv"}) || !instance.find({"intgrid"})) {
      const JsonValue list = instance.at({"intgridcsv"});
      const std::vector<JsonValue> values = list.items("intGridCsv");
      if (values.size() != count)
        list.fail(formatted("layer {} is {} by {} cells, but has {} values", in_quotes(name), part.size.x,
                            part.size.y, values.size()));
      for (std::size_t index = 0; index < count; ++index)
        place(index, static_cast<int>(values[index].whole("an IntGrid value", 0, max_cell_coordinate)));
    } else {
      // Before version 0.8, only painted cells were listed, and values counted from 0.
      for (const JsonValue& cell : items_at(instance, "intgrid"))
        place(cell.at({"coordid"}).count("coordId", 0, count - 1), whole_at(cell, "v", -1) + 1);
    }
    // Levels in files of their own are not bounded by the project's size.
    painted_ += part.tiles.size();
    file_.require_memory(static_cast<double>(2 * painted_ * sizeof(PlacedTile)), "its painted cells");
    layer.parts.push_back(std::move(part));
  }

  /// Also those that these levels do not use, so that the same options serve every level.
  void define_values(const std::string& layer) {
    const auto definition = definitions_.find(layer);
    if (definition == definitions_.end()) return;
    std::map<int, std::string> groups;
    for (const JsonValue& group : items_at(definition->second, "intgridvaluesgroups"))
      groups[whole_at(group, "uid")] = identifier_of(group);
    int position = 0;
    for (const JsonValue& value : items_at(definition->second, "intgridvalues")) {
      ++position;
      add_value(layer, value.find({"value"}) ? whole_at(value, "value", 1) : position, identifier_of(value),
                value.find({"groupuid"}) ? groups[whole_at(value, "groupuid")] : "");
    }
  }

  void add_value(const std::string& layer, int value, const std::string& name, const std::string& group) {
    details_.spend(64 + (layer.size() + name.size() + group.size()) / 4);
    const std::string number = std::to_string(value);
    TileLayer added{{layer, name.empty() ? number : name}};
    added.other_names = {number, layer + '/' + number};
    if (!group.empty()) added.other_names.insert(added.other_names.end(), {group, layer + '/' + group});
    layers_[layer].values[value] = static_cast<std::uint32_t>(map_.layers.size());
    map_.layers.push_back(std::move(added));
    map_.tiles.push_back({static_cast<std::uint32_t>(value)});
  }

  /// Those of the layers that have a role, so that a finer or shifted layer of scenery changes nothing.
  [[nodiscard]] std::vector<const IntGrid*> chosen_parts(const std::vector<bool>& has_role) const {
    std::vector<const IntGrid*> parts;
    for (const auto& [name, layer] : layers_)
      if (std::ranges::any_of(layer.values, [&](const auto& value) { return has_role[value.second]; }))
        for (const IntGrid& part : layer.parts) parts.push_back(&part);
    if (parts.empty())
      for (const IntGrid& part : layers_.begin()->second.parts) parts.push_back(&part);
    return parts;
  }

  const SourceFile& file_;
  Allowance cells_;
  Allowance details_;
  std::size_t painted_ = 0;
  /// Views into the project, while it is being read.
  std::map<std::string, JsonValue> definitions_;
  std::map<std::string, IntGridLayer> layers_;
  TileMap map_;
};

Document read_ldtk(const SourceFile& file, const WorldOptions& options) {
  return ProjectReader(file, options.tiles.levels).make_world(options);
}

/// Projects were saved as `.json` before version 0.5, and still may be.
bool is_ldtk_json(const SourceFile& file) {
  return file.ending() == ".json" && file.bytes().find("\"layerInstances\"") != std::string::npos &&
         JsonDocument(file).root().find({"jsonversion", "layerinstances"});
}

} // namespace
} // namespace ldtk

Plugin formats_ldtk_plugin() {
  return format_plugin<ldtk::read_ldtk, ldtk::ldtk_endings, ldtk::is_ldtk_json>(
      "ldtk", "LDtk projects and levels (.ldtk, .ldtkl, .json)");
}

} // namespace cairn
