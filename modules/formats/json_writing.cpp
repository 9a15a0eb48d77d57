module cairn.formats;

import cairn.core;
import cairn.std.hosted;

namespace cairn {

void JsonWriter::separate() {
  const char last = text_.empty() ? '[' : text_.back();
  if (last != '[' && last != '{' && last != ':' && last != '\n') text_ += ',';
}

JsonWriter& JsonWriter::open(char bracket) { return spelt({&bracket, 1}); }

JsonWriter& JsonWriter::close(char bracket) {
  text_ += bracket;
  return *this;
}

JsonWriter& JsonWriter::line() { return spelt("\n"); }

JsonWriter& JsonWriter::key(std::string_view name) { return quoted(name).close(':'); }

JsonWriter& JsonWriter::spelt(std::string_view json) {
  if (!json.empty()) separate();
  text_ += json;
  return *this;
}

JsonWriter& JsonWriter::point(Vec3 point, bool with_z) {
  open('[').number(point.x).number(point.y);
  return (with_z ? number(point.z) : *this).close(']');
}

JsonWriter& JsonWriter::number(double value) {
  if (!std::isfinite(value)) return spelt("null");
  std::array<char, 32> digits{};
  char* const last = digits.data() + digits.size();
  // An id must not come out as 1e+05.
  const bool whole =
      std::abs(value) <= 0x1p53 && static_cast<double>(static_cast<std::int64_t>(value)) == value;
  return spelt({digits.data(), whole
                                   ? std::to_chars(digits.data(), last, static_cast<std::int64_t>(value)).ptr
                                   : std::to_chars(digits.data(), last, value).ptr});
}

JsonWriter& JsonWriter::quoted(std::string_view text) {
  open('"');
  const auto is_plain = [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
  };
  if (std::ranges::all_of(text, is_plain))
    text_ += text;
  else
    for (const char letter : printable(text))
      text_.append(letter == '"' || letter == '\\' ? 1 : 0, '\\') += letter;
  return close('"');
}

} // namespace cairn
