/// The text form of Protocol Buffers, in which Defold saves its resources.
export module cairn.text_proto;

import cairn.formats;
import cairn.std.hosted;

export namespace cairn {

/// Walks the fields in order. After each name, the caller takes its value, enters it or skips it.
class TextProtoReader {
public:
  explicit TextProtoReader(const SourceFile& file) : file_(file), text_(file.text()), rest_(text_) {}
  TextProtoReader(const TextProtoReader&) = delete;
  TextProtoReader& operator=(const TextProtoReader&) = delete;

  /// In lower case; empty at the end of the message or of the file.
  std::string next_field() {
    (void)(accept(',') || accept(';'));
    if (depth_ > 0 && accept('}')) {
      --depth_;
      return {};
    }
    skip_blanks();
    if (rest_.empty() && depth_ == 0) return {};
    std::string name = lower_case(word("a field's name"));
    if (!accept(':') && !rest_.starts_with('{'))
      place().fail(formatted("expected ':' or '{{' after {}", in_quotes(name)));
    return name;
  }

  void enter() {
    if (!accept('{')) place().fail("expected '{'");
    if (++depth_ > max_file_nesting)
      place().fail(formatted("it is nested more than {} deep", max_file_nesting));
  }

  double number(std::string_view what) {
    const std::string_view digits = word(what);
    return place().number(digits, what);
  }

  std::int64_t whole(std::string_view what, std::int64_t least, std::int64_t most) {
    const std::string_view digits = word(what);
    return place().whole(digits, what, least, most);
  }

  /// Strings that follow one another are one.
  std::string text(std::string_view what) {
    if (!at_quote()) place().fail(formatted("{} must be in quotes", what));
    std::string joined;
    while (at_quote()) {
      const char quote = take_letter();
      for (char letter = take_letter(); letter != quote; letter = take_letter())
        joined += letter == '\\' ? take_escaped() : letter;
    }
    return joined;
  }

  void skip() {
    if (at_quote()) return (void)text("a value");
    if (!rest_.starts_with('{')) return (void)word("a value");
    for (enter(); !next_field().empty();) skip();
  }

  [[nodiscard]] Place place() const { return {file_, line_}; }

private:
  void skip_blanks() {
    while (!rest_.empty() && (rest_[0] == '#' || trimmed(rest_.substr(0, 1)).empty())) {
      if (rest_[0] == '\n') ++line_;
      rest_.remove_prefix(rest_[0] == '#' ? std::min(rest_.find('\n'), rest_.size()) : 1);
    }
  }

  bool accept(char mark) {
    skip_blanks();
    if (!rest_.starts_with(mark)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool at_quote() {
    skip_blanks();
    return rest_.starts_with('"') || rest_.starts_with('\'');
  }

  /// A comma between digits belongs to the number, so that a decimal comma is never read as two fields.
  std::string_view word(std::string_view what) {
    skip_blanks();
    constexpr std::string_view ends = " \t\n:;,{}\"'#";
    std::size_t size = std::min(rest_.find_first_of(ends), rest_.size());
    if (size > 0 && size + 1 < rest_.size() && rest_[size] == ',' && is_digit(rest_[size + 1], '9'))
      size = std::min(rest_.find_first_of(ends, size + 1), rest_.size());
    if (rest_.empty()) place().fail(formatted("the file ends before {}", what));
    if (size == 0) place().fail(formatted("expected {}, not {}", what, in_quotes(rest_.substr(0, 1))));
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  char take_letter() {
    if (rest_.empty() || rest_[0] == '\n') place().fail("a quote is not closed");
    const char letter = rest_[0];
    rest_.remove_prefix(1);
    return letter;
  }

  /// The editor writes each byte of an accented letter in octal.
  char take_escaped() {
    const char first = take_letter();
    if (!is_digit(first, '7')) {
      const std::size_t named = std::string_view("nrt").find(first);
      return named != std::string_view::npos ? "\n\r\t"[named] : first;
    }
    int code = first - '0';
    for (int more = 0; more < 2 && !rest_.empty() && is_digit(rest_[0], '7'); ++more)
      code = code * 8 + (take_letter() - '0');
    return static_cast<char>(code);
  }

  static bool is_digit(char letter, char highest) { return letter >= '0' && letter <= highest; }

  const SourceFile& file_;
  std::string text_;
  std::string_view rest_;
  std::size_t line_ = 1;
  std::size_t depth_ = 0;
};

} // namespace cairn
