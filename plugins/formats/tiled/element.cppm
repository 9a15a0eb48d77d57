/// A Tiled file as a tree. JSON is given the shape of the XML, so that one reader serves both.
export module cairn.tiled:element;

import cairn.formats;
import cairn.std.hosted;

export namespace cairn::tiled {

/// No size or position may be larger, so that products of them stay finite.
inline constexpr double max_pixels = 1e9;
inline constexpr int max_whole = std::numeric_limits<int>::max();

/// Names are in lower case. Whatever finds the wrong thing throws a `ReadError`.
struct Element {
  const SourceFile* file = nullptr;
  std::size_t line = 0;
  std::string name = {};
  std::vector<std::pair<std::string, std::string>> attributes = {};
  std::vector<Element> children = {};
  std::string text = {};

  [[nodiscard]] const std::string* find(std::string_view key) const;
  /// Empty if it is absent.
  [[nodiscard]] std::string_view value(std::string_view key) const;
  [[nodiscard]] std::string keyword(std::string_view key) const { return lower_case(trimmed(value(key))); }
  [[nodiscard]] double number(std::string_view key, double preset = 0) const;
  /// Without a preset, it must be there.
  [[nodiscard]] int whole(std::string_view key, int least, int most,
                          std::optional<int> preset = std::nullopt) const;
  /// The first of that name, or null.
  [[nodiscard]] const Element* child(std::string_view child_name) const;

  Element& add(std::string_view child_name, std::size_t child_line) {
    return children.emplace_back(Element{file, child_line, std::string(child_name)});
  }
  [[nodiscard]] Place place() const { return {*file, line}; }
};

/// XML or JSON, whichever it holds. The root must have this name, and the file must outlive the tree.
Element read_tree(const SourceFile& file, std::string_view root_name);

} // namespace cairn::tiled

namespace cairn::tiled {

Element read_xml_tree(const SourceFile& file, std::string_view text);
Element read_json_tree(const SourceFile& file);

} // namespace cairn::tiled
