#define JSON_DIAGNOSTIC_POSITIONS 1 // NOLINT(cppcoreguidelines-macro-usage): values then know their place.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <format>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

import cairn.core;
import cairn.formats;
import cairn.graph;
import cairn.registry;

namespace cairn {
namespace {

using Json = nlohmann::json;
using Keys = std::initializer_list<std::string_view>;

constexpr std::array json_endings{".json"};
constexpr int waypoint_format_version = 1;
constexpr int max_json_depth = 64;

class WaypointReader {
public:
  explicit WaypointReader(const SourceFile& file) : file_(file), text_(file.text()) {}

  GraphData read() {
    const Json root = parse();
    if (const Json* version = root.is_object() ? member(root, {"version"}) : nullptr;
        version != nullptr && *version != waypoint_format_version)
      fail(*version, std::format("this is version {}, and only version {} can be read",
                                 in_quotes(version->dump()), waypoint_format_version));
    check_object(root, "a waypoint graph", {"format", "version", "name", "nodes", "edges"});
    if (const Json* format = member(root, {"format"}); format != nullptr && *format != "cairn-graph")
      fail(*format, "the format must be \"cairn-graph\"");
    std::size_t index = 0;
    for (const Json& node : list(required(root, {"nodes"}), "nodes")) read_node(node, index++);
    if (const Json* edges = member(root, {"edges"}))
      for (const Json& edge : list(*edges, "edges")) read_edge(edge);
    return std::move(graph_);
  }

private:
  [[nodiscard]] Json parse() const {
    check_depth();
    try {
      return Json::parse(text_, nullptr, true, true);
    } catch (const Json::parse_error& error) {
      const std::string_view message = error.what();
      fail_at(error.byte - 1, message.substr(message.find(": ") + 2, 200));
    } catch (const Json::exception& error) {
      const std::string_view message = error.what();
      const std::string_view number = message.substr(message.find('\'') + 1);
      fail_at(text_.find(number.substr(0, number.size() - 1)), "a number is too large");
    }
  }

  void check_depth() const {
    int depth = 0;
    bool in_string = false;
    for (std::size_t at = 0; at < text_.size(); ++at) {
      const char letter = text_[at];
      if (letter == '"') in_string = !in_string;
      if (in_string && letter == '\\') ++at;
      if (in_string) continue;
      if (letter == ']' || letter == '}') --depth;
      if ((letter == '[' || letter == '{') && ++depth > max_json_depth)
        fail_at(at, std::format("it is nested more than {} deep", max_json_depth));
    }
  }

  void read_node(const Json& node, std::size_t index) {
    check_object(node, "a node", {"id", "name", "x", "y", "z"});
    const Json* given = member(node, {"id"});
    const std::size_t id = given != nullptr ? node_id(*given) : index;
    if (id >= graph_.nodes.size()) graph_.nodes.resize(id + 1);
    if (graph_.nodes[id]) fail(node, std::format("there is already a node {}", id));
    const Json* z = member(node, {"z"});
    graph_.three_dimensional = graph_.three_dimensional || z != nullptr;
    graph_.nodes[id] = {number(required(node, {"x"}), "x"), number(required(node, {"y"}), "y"),
                        z != nullptr ? number(*z, "z") : 0};
  }

  void read_edge(const Json& edge) {
    check_object(edge, "an edge",
                 {"from", "to", "two_way", "cost", "name", "from_node_id", "to_node_id", "bidirectional"});
    Edge read{known_node(required(edge, {"from", "from_node_id"})),
              known_node(required(edge, {"to", "to_node_id"}))};
    if (const Json* two_way = member(edge, {"two_way", "bidirectional"})) {
      if (!two_way->is_boolean()) fail(*two_way, "two_way must be true or false");
      read.two_way = two_way->get<bool>();
    }
    if (const Json* cost = member(edge, {"cost"})) {
      const double value = number(*cost, "a cost");
      if (const Result<> verdict = check_cost(value); !verdict) fail(*cost, verdict.error().message);
      read.cost = value;
    }
    graph_.edges.push_back(read);
  }

  /// An unknown key is most likely a misspelt one, whose value would otherwise be lost without a word.
  void check_object(const Json& value, std::string_view what, Keys keys) const {
    if (!value.is_object()) fail(value, std::format("{} must be an object, not {}", what, value.type_name()));
    for (const auto& item : value.items()) {
      if (std::ranges::find(keys, lower_case(item.key())) != keys.end()) continue;
      std::string known;
      for (const std::string_view key : keys) add_to_list(known, key);
      fail(item.value(), std::format("{} has no key {}; it has {}", what, in_quotes(item.key()), known));
    }
  }

  static const Json* member(const Json& object, Keys names) {
    for (auto item = object.begin(); item != object.end(); ++item)
      if (!item->is_null() && std::ranges::find(names, lower_case(item.key())) != names.end()) return &*item;
    return nullptr;
  }

  [[nodiscard]] const Json& required(const Json& object, Keys names) const {
    const Json* value = member(object, names);
    if (value == nullptr) fail(object, std::format("the key '{}' is missing", *names.begin()));
    return *value;
  }

  [[nodiscard]] const Json::array_t& list(const Json& value, std::string_view what) const {
    if (!value.is_array()) fail(value, std::format("{} must be an array, not {}", what, value.type_name()));
    return value.get_ref<const Json::array_t&>();
  }

  [[nodiscard]] double number(const Json& value, std::string_view what) const {
    if (!value.is_number() || !in_range(value.get<double>()))
      fail(value, std::format("{} must be a number within {} of zero, not {}", what, max_magnitude,
                              in_quotes(value.dump())));
    return value.get<double>();
  }

  [[nodiscard]] std::size_t node_id(const Json& value) const {
    const double id = number(value, "a node id");
    if (id < 0 || id > max_file_node_id || std::floor(id) != id)
      fail(value, std::format("a node id must be a whole number from 0 to {}, not {}", max_file_node_id, id));
    return static_cast<std::size_t>(id);
  }

  [[nodiscard]] NodeId known_node(const Json& value) const {
    const std::size_t id = node_id(value);
    if (id >= graph_.nodes.size() || !graph_.nodes[id]) fail(value, std::format("there is no node {}", id));
    return static_cast<NodeId>(id);
  }

  [[noreturn]] void fail(const Json& value, std::string_view cause) const {
    fail_at(value.start_pos(), cause);
  }

  [[noreturn]] void fail_at(std::size_t offset, std::string_view cause) const {
    file_.fail(
        1 + static_cast<std::size_t>(std::ranges::count(std::string_view(text_).substr(0, offset), '\n')),
        cause);
  }

  const SourceFile& file_;
  std::string text_;
  GraphData graph_;
};

Document read_json(const SourceFile& file) { return WaypointReader(file).read(); }

} // namespace

Plugin formats_json_plugin() {
  return format_plugin<read_json, json_endings>("json", "Waypoint graphs (.json)");
}

} // namespace cairn
