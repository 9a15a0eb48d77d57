// Tiled's JSON, from version 1.0 on, as the elements that its XML would have.
module cairn.tiled;

import cairn.formats;
import cairn.std.hosted;

namespace cairn::tiled {
namespace {

std::string as_attribute(const JsonValue& value) {
  return value.is_text() ? value.text("") : value.spelling();
}

void convert(const JsonValue& object, Element& element);

Element& add_converted(Element& parent, std::string_view name, const JsonValue& object) {
  Element& child = parent.add(name, object.line());
  convert(object, child);
  return child;
}

/// A list of names with values, or an object: a class's members, and all properties before Tiled 1.2.
void add_properties(Element& owner, const JsonValue& properties) {
  Element& list = owner.add("properties", properties.line());
  if (properties.is_array())
    for (const JsonValue& property : properties.items("properties"))
      add_converted(list, "property", property);
  else
    for (const auto& [name, value] : properties.members("properties")) {
      Element& property = list.add("property", value.line());
      property.attributes.emplace_back("name", name);
      value.is_object() ? add_properties(property, value)
                        : (void)property.attributes.emplace_back("value", as_attribute(value));
    }
}

void add_layers(Element& parent, const JsonValue& layers) {
  for (const JsonValue& layer : layers.items("layers")) {
    const std::string type = lower_case(layer.at({"type"}).text("a layer's type"));
    add_converted(parent, type == "tilelayer" ? "layer" : type, layer);
  }
}

/// Before Tiled 1.2, tiles and their properties are two objects with the ids as keys.
void add_tiles(Element& tileset, const JsonValue& tiles, bool only_properties) {
  if (tiles.is_array()) {
    for (const JsonValue& tile : tiles.items("tiles")) add_converted(tileset, "tile", tile);
    return;
  }
  for (const auto& [id, content] : tiles.members("tiles")) {
    Element& tile = tileset.add("tile", content.line());
    tile.attributes.emplace_back("id", id);
    only_properties ? add_properties(tile, content) : convert(content, tile);
  }
}

/// A list of numbers is CSV but for its brackets.
void set_tile_data(Element& element, const JsonValue& data) {
  if (data.is_array()) {
    const std::string list = data.spelling();
    element.text = list.substr(1, list.size() - 2);
  } else {
    element.text = data.text("a layer's data");
  }
}

void add_tile_data(Element& layer, const JsonValue& object, const JsonValue& content, bool chunks) {
  Element& data = layer.add("data", content.line());
  for (const std::string_view key : {"encoding", "compression"})
    if (const std::optional<JsonValue> value = object.find({key}))
      data.attributes.emplace_back(key, value->text(key));
  if (data.find("encoding") == nullptr) data.attributes.emplace_back("encoding", "csv");
  if (!chunks) return set_tile_data(data, content);
  for (const JsonValue& chunk : content.items("chunks")) add_converted(data, "chunk", chunk);
}

void add_points(Element& object, std::string_view name, const JsonValue& list) {
  std::string points;
  for (const JsonValue& point : list.items(name))
    points += formatted("{},{} ", point.at({"x"}).number("x"), point.at({"y"}).number("y"));
  object.add(name, list.line()).attributes.emplace_back("points", points);
}

void convert_member(const JsonValue& object, const std::string& key, const JsonValue& value,
                    Element& element) {
  if (key == "properties" || (key == "value" && value.is_object())) {
    add_properties(element, value);
  } else if (key == "value" && value.is_array()) {
    for (const JsonValue& item : value.items("a list")) add_converted(element, "item", item);
  } else if (key == "layers") {
    add_layers(element, value);
  } else if (key == "tiles" || key == "tileproperties") {
    add_tiles(element, value, key == "tileproperties");
  } else if (key == "tilesets" || key == "objects") {
    for (const JsonValue& item : value.items(key))
      add_converted(element, key.substr(0, key.size() - 1), item);
  } else if (key == "data" && element.name == "chunk") {
    set_tile_data(element, value);
  } else if (key == "data" || key == "chunks") {
    add_tile_data(element, object, value, key == "chunks");
  } else if (key == "polygon" || key == "polyline") {
    add_points(element, key, value);
  } else if (key == "ellipse" || key == "capsule" || key == "point") {
    if (value.flag(key)) element.add(key, value.line());
  } else if (value.is_object()) {
    add_converted(element, key, value);
  } else if (!value.is_array()) {
    element.attributes.emplace_back(key, as_attribute(value));
  }
}

void convert(const JsonValue& object, Element& element) {
  for (const auto& [key, value] : object.members("a Tiled " + element.name))
    if (!value.is_null()) convert_member(object, lower_case(key), value, element);
}

} // namespace

Element read_json_tree(const SourceFile& file) {
  const JsonDocument document(file);
  const JsonValue object = document.root();
  Element root{&file, object.line(), "map"};
  if (object.find({"object"}))
    root.name = "template";
  else if (!object.find({"layers", "orientation"}) && object.find({"tilewidth"}))
    root.name = "tileset";
  convert(object, root);
  return root;
}

} // namespace cairn::tiled
