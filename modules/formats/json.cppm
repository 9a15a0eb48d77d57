/// JSON for readers, writers and the server. Only one source file pays for the parser's headers.
export module cairn.formats:json;

import cairn.core;
import cairn.std.hosted;
import :text;

export namespace cairn {

/// In lower case; a file may use any.
using JsonKeys = std::initializer_list<std::string_view>;

/// A view into a document. Whatever finds the wrong thing throws a `ReadError`, in which `what` names it.
class JsonValue {
public:
  [[nodiscard]] bool is_object() const;
  [[nodiscard]] bool is_array() const;
  [[nodiscard]] bool is_text() const;
  [[nodiscard]] bool is_null() const;
  [[nodiscard]] std::size_t line() const;

  /// An unknown key is most likely a misspelt one, whose value would otherwise be lost without a word.
  void check_keys(std::string_view what, JsonKeys keys, std::span<const std::string_view> more = {}) const;
  /// The member with any of these names. Null counts as absent.
  [[nodiscard]] std::optional<JsonValue> find(JsonKeys names) const;
  [[nodiscard]] JsonValue at(JsonKeys names) const;
  [[nodiscard]] std::vector<std::pair<std::string_view, JsonValue>> members(std::string_view what) const;
  [[nodiscard]] std::vector<JsonValue> items(std::string_view what) const;

  [[nodiscard]] double number(std::string_view what, double least = -max_magnitude,
                              double most = max_magnitude) const;
  [[nodiscard]] std::int64_t whole(std::string_view what, std::int64_t least, std::int64_t most) const;
  [[nodiscard]] std::size_t count(std::string_view what, std::size_t least, std::size_t most) const;
  [[nodiscard]] bool flag(std::string_view what) const;
  [[nodiscard]] const std::string& text(std::string_view what) const;
  /// `[x, y]` or `[x, y, z]`.
  [[nodiscard]] Vec3 point(std::string_view what) const;

  [[nodiscard]] std::optional<double> find_number(std::string_view name) const;
  [[nodiscard]] std::optional<bool> find_flag(std::string_view name) const;

  /// As JSON.
  [[nodiscard]] std::string spelling() const;
  [[noreturn]] void fail(std::string_view cause) const;

private:
  friend class JsonDocument;
  JsonValue(const JsonDocument& document, const void* value) : document_(&document), value_(value) {}

  const JsonDocument* document_;
  const void* value_;
};

class JsonDocument {
public:
  /// Throws a `ReadError`. Comments are allowed.
  explicit JsonDocument(const SourceFile& file);
  JsonDocument(const JsonDocument&) = delete;
  JsonDocument& operator=(const JsonDocument&) = delete;

  /// For a format that tells its files by a key. The file keeps the result, and the next document that is
  /// made of it takes that over, so no other thread may use the file meanwhile. False unless it is JSON.
  static bool has_key(const SourceFile& file, JsonKeys names);
  /// Whether `has_key` has found it to be JSON.
  static bool is_parsed(const SourceFile& file) { return file.parsed_ && file.parsed_->tree_; }

  [[nodiscard]] JsonValue root() const { return {*this, tree_.get()}; }

private:
  friend class JsonValue;
  void check_depth(const std::string& text) const;
  [[nodiscard]] std::size_t line_at(std::size_t offset) const;
  [[noreturn]] void fail_at(std::size_t offset, std::string_view cause) const;

  std::string name_;
  std::vector<std::size_t> line_ends_;
  std::shared_ptr<const void> tree_;
};

/// Builds JSON in order, and puts the commas in.
class JsonWriter {
public:
  /// Each takes the bracket. With a name, it opens that member.
  JsonWriter& open(char bracket);
  JsonWriter& open(std::string_view name, char bracket) { return key(name).open(bracket); }
  JsonWriter& close(char bracket);
  /// The next value starts a line.
  JsonWriter& line();
  JsonWriter& key(std::string_view name);
  /// A value or members that are JSON already; nothing, if it is empty.
  JsonWriter& spelt(std::string_view json);
  JsonWriter& point(Vec3 point, bool with_z);

  /// A number that is not finite becomes null, and text is made `printable`.
  template <class Value>
  JsonWriter& value(const Value& value) {
    if constexpr (std::is_same_v<Value, bool>)
      return spelt(value ? "true" : "false");
    else if constexpr (std::is_arithmetic_v<Value>)
      return number(static_cast<double>(value));
    else
      return quoted(value);
  }

  template <class Value>
  JsonWriter& member(std::string_view name, const Value& content) {
    return key(name).value(content);
  }

  [[nodiscard]] std::size_t size() const { return text_.size(); }
  [[nodiscard]] std::string take() { return std::move(text_); }

private:
  JsonWriter& number(double value);
  JsonWriter& quoted(std::string_view text);
  void separate();

  std::string text_;
};

} // namespace cairn
