// Encodings. Only this file pays for Boost's headers.
module;
#include <boost/endian/conversion.hpp>
#include <boost/nowide/utf/convert.hpp>

module cairn.formats;

import cairn.std.hosted;

namespace cairn {
namespace {

namespace utf = boost::nowide::utf;

/// Neither a control character, nor one that turns the direction of the text after it.
bool is_safe_to_show(utf::code_point code) {
  return utf::is_valid_codepoint(code) && code >= 0x20 && (code < 0x7F || code >= 0xA0) &&
         (code < 0x202A || code > 0x202E) && (code < 0x2066 || code > 0x2069);
}

} // namespace

std::string from_utf16(std::string_view bytes, bool big_endian) {
  using boost::endian::order;
  std::vector<char16_t> units(bytes.size() / 2);
  std::memcpy(units.data(), bytes.data(), 2 * units.size());
  for (char16_t& unit : units)
    boost::endian::conditional_reverse_inplace(unit, big_endian ? order::big : order::little, order::native);
  return utf::convert_string<char>(units.data(), units.data() + units.size());
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const char* end = text.data();
    const bool safe = is_safe_to_show(utf::utf_traits<char>::decode(end, text.data() + text.size()));
    const std::string_view taken = text.substr(0, safe ? static_cast<std::size_t>(end - text.data()) : 1);
    shown += safe ? std::string(taken) : formatted("\\x{:02x}", static_cast<unsigned char>(taken[0]));
    text.remove_prefix(taken.size());
  }
  return shown;
}

} // namespace cairn
