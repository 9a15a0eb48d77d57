module;
#define JSON_DIAGNOSTIC_POSITIONS 1 // NOLINT(cppcoreguidelines-macro-usage): values then know their place.
#include <nlohmann/json.hpp>

module cairn.formats;

import cairn.core;
import cairn.std.hosted;

namespace cairn {
namespace {

using JsonTree = nlohmann::json;

const JsonTree& tree_at(const void* value) { return *static_cast<const JsonTree*>(value); }

bool is_among(std::string_view key, std::span<const std::string_view> names) {
  const auto same_letter = [](char given, char lower) {
    return given == lower || (given >= 'A' && given <= 'Z' && given - 'A' == lower - 'a');
  };
  return std::ranges::any_of(
      names, [&](std::string_view name) { return std::ranges::equal(key, name, same_letter); });
}

} // namespace

JsonDocument::JsonDocument(const SourceFile& file) : name_(file.path().string()) {
  if (is_parsed(file)) {
    line_ends_ = std::move(file.parsed_->line_ends_);
    tree_ = std::move(file.parsed_->tree_);
    return;
  }
  const std::string text = file.text();
  for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1))
    line_ends_.push_back(at);
  check_depth(text);
  try {
    tree_ = std::make_shared<JsonTree>(JsonTree::parse(text, nullptr, true, true));
  } catch (const JsonTree::parse_error& error) {
    const std::string_view message = error.what();
    fail_at(error.byte - 1, message.substr(message.find(": ") + 2, 200));
  } catch (const JsonTree::exception& error) {
    const std::string_view message = error.what();
    const std::string_view number = message.substr(message.find('\'') + 1);
    fail_at(text.find(number.substr(0, number.size() - 1)), "a number is too large");
  }
}

bool JsonDocument::has_key(const SourceFile& file, JsonKeys names) try {
  if (!is_parsed(file)) file.parsed_ = std::make_shared<JsonDocument>(file);
  return file.parsed_->root().find(names).has_value();
} catch (const ReadError&) {
  return false; // Its reader will say why.
}

void JsonDocument::check_depth(const std::string& text) const {
  int depth = 0;
  const auto skip_to = [&](std::string_view end, std::size_t from) {
    return std::min(text.find(end, from), text.size()) + end.size() - 1;
  };
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"')
      for (++at; at < text.size() && text[at] != '"';) at += text[at] == '\\' ? 2U : 1U;
    if (letter == '/') at = skip_to(text[at + 1] == '*' ? "*/" : "\n", at + 2);
    if (letter == ']' || letter == '}') --depth;
    if ((letter == '[' || letter == '{') && std::cmp_greater(++depth, max_file_nesting))
      fail_at(at, formatted("it is nested more than {} deep", max_file_nesting));
  }
}

std::size_t JsonDocument::line_at(std::size_t offset) const {
  return 1 + static_cast<std::size_t>(std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin());
}

void JsonDocument::fail_at(std::size_t offset, std::string_view cause) const {
  SourceFile(name_, {}).fail(line_at(offset), cause);
}

bool JsonValue::is_object() const { return tree_at(value_).is_object(); }
bool JsonValue::is_array() const { return tree_at(value_).is_array(); }
bool JsonValue::is_null() const { return tree_at(value_).is_null(); }
std::size_t JsonValue::line() const { return document_->line_at(tree_at(value_).start_pos()); }
bool JsonValue::is_text() const { return tree_at(value_).is_string(); }
std::string JsonValue::spelling() const { return tree_at(value_).dump(); }
void JsonValue::fail(std::string_view cause) const { document_->fail_at(tree_at(value_).start_pos(), cause); }

std::vector<std::pair<std::string_view, JsonValue>> JsonValue::members(std::string_view what) const {
  if (!is_object()) fail(formatted("{} must be an object, not {}", what, tree_at(value_).type_name()));
  std::vector<std::pair<std::string_view, JsonValue>> all;
  all.reserve(tree_at(value_).size());
  for (const auto& [key, value] : tree_at(value_).get_ref<const JsonTree::object_t&>())
    all.emplace_back(key, JsonValue(*document_, &value));
  return all;
}

std::vector<JsonValue> JsonValue::items(std::string_view what) const {
  if (!is_array()) fail(formatted("{} must be an array, not {}", what, tree_at(value_).type_name()));
  std::vector<JsonValue> all;
  all.reserve(tree_at(value_).size());
  for (const JsonTree& value : tree_at(value_)) all.push_back({*document_, &value});
  return all;
}

void JsonValue::check_keys(std::string_view what, JsonKeys keys,
                           std::span<const std::string_view> more) const {
  for (const auto& [key, value] : members(what)) {
    if (is_among(key, keys) || is_among(key, more)) continue;
    std::string known;
    for (const std::string_view name : keys) add_to_list(known, name);
    for (const std::string_view name : more) add_to_list(known, name);
    value.fail(formatted("{} has no key {}; it has {}", what, in_quotes(key), known));
  }
}

std::optional<JsonValue> JsonValue::find(JsonKeys names) const {
  if (!is_object()) return std::nullopt;
  for (const auto& [key, value] : tree_at(value_).get_ref<const JsonTree::object_t&>())
    if (!value.is_null() && is_among(key, names)) return JsonValue(*document_, &value);
  return std::nullopt;
}

JsonValue JsonValue::at(JsonKeys names) const {
  const std::optional<JsonValue> value = find(names);
  if (value) return *value;
  if (is_object()) fail(formatted("the key '{}' is missing", *names.begin()));
  fail(formatted("expected an object with the key '{}', not {}", *names.begin(), in_quotes(spelling())));
}

double JsonValue::number(std::string_view what, double least, double most) const {
  const JsonTree& value = tree_at(value_);
  if (value.is_number() && value.get<double>() >= least && value.get<double>() <= most)
    return value.get<double>();
  fail(formatted("{} must be a number {}, not {}", what,
                 least == -most ? formatted("within {} of zero", most)
                                : formatted("from {} to {}", number_text(least), number_text(most)),
                 in_quotes(spelling())));
}

std::int64_t JsonValue::whole(std::string_view what, std::int64_t least, std::int64_t most) const {
  const double value = tree_at(value_).is_number() ? tree_at(value_).get<double>() : infinity;
  if (value < static_cast<double>(least) || value > static_cast<double>(most) || std::floor(value) != value)
    fail(formatted("{} must be a whole number from {} to {}, not {}", what, least, most,
                   value == infinity ? in_quotes(spelling()) : spelling()));
  return static_cast<std::int64_t>(value);
}

std::size_t JsonValue::count(std::string_view what, std::size_t least, std::size_t most) const {
  return static_cast<std::size_t>(
      whole(what, static_cast<std::int64_t>(least), static_cast<std::int64_t>(most)));
}

bool JsonValue::flag(std::string_view what) const {
  if (!tree_at(value_).is_boolean()) fail(formatted("{} must be true or false", what));
  return tree_at(value_).get<bool>();
}

const std::string& JsonValue::text(std::string_view what) const {
  if (!is_text()) fail(formatted("{} must be text, not {}", what, in_quotes(spelling())));
  return tree_at(value_).get_ref<const std::string&>();
}

Vec3 JsonValue::point(std::string_view what) const {
  const JsonTree& value = tree_at(value_);
  const auto is_coordinate = [](const JsonTree& item) {
    return item.is_number() && in_range(item.get<double>());
  };
  if (!is_array() || value.size() < 2 || value.size() > 3 ||
      !std::all_of(value.begin(), value.end(), is_coordinate))
    fail(formatted("{} must be [x, y] or [x, y, z] in finite numbers, not {}", what, in_quotes(spelling())));
  return {value[0].get<double>(), value[1].get<double>(), value.size() == 3 ? value[2].get<double>() : 0};
}

std::optional<double> JsonValue::find_number(std::string_view name) const {
  const std::optional<JsonValue> value = find({name});
  return value ? std::optional(value->number(name)) : std::nullopt;
}

std::optional<bool> JsonValue::find_flag(std::string_view name) const {
  const std::optional<JsonValue> value = find({name});
  return value ? std::optional(value->flag(name)) : std::nullopt;
}

} // namespace cairn
