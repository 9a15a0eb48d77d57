module cairn.tiled;

import cairn.formats;
import cairn.std.hosted;

namespace cairn::tiled {

const std::string* Element::find(std::string_view key) const {
  for (const auto& [given, content] : attributes)
    if (given == key) return &content;
  return nullptr;
}

std::string_view Element::value(std::string_view key) const {
  const std::string* found = find(key);
  return found != nullptr ? *found : std::string_view();
}

double Element::number(std::string_view key, double preset) const {
  return find(key) != nullptr ? place().number(value(key), key, -max_pixels, max_pixels) : preset;
}

int Element::whole(std::string_view key, int least, int most, std::optional<int> preset) const {
  if (find(key) != nullptr) return static_cast<int>(place().whole(value(key), key, least, most));
  if (!preset) place().fail(formatted("the {} has no {}", name, key));
  return *preset;
}

const Element* Element::child(std::string_view child_name) const {
  const auto found = std::ranges::find(children, child_name, &Element::name);
  return found != children.end() ? &*found : nullptr;
}

Element read_tree(const SourceFile& file, std::string_view root_name) {
  const auto read_either = [&] {
    const std::string text = file.text();
    if (trimmed(text).empty()) file.fail(0, "it is empty");
    return trimmed(text).starts_with('<') ? read_xml_tree(file, text) : read_json_tree(file);
  };
  Element root = JsonDocument::is_parsed(file) ? read_json_tree(file) : read_either();
  if (root.name != root_name)
    root.place().fail(formatted("it holds {}, not a Tiled {}", in_quotes(root.name), root_name));
  return root;
}

} // namespace cairn::tiled
