module;
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

module cairn.tiled;

import cairn.core;
import cairn.formats;
import cairn.std.hosted;

namespace cairn::tiled {
namespace {

using ByteList = std::vector<std::uint8_t>;
using Window = std::array<std::uint8_t, 16384>;

ByteList from_base64(const Element& holder) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  ByteList bytes;
  std::uint32_t bits = 0;
  unsigned waiting = 0;
  for (const char& letter :
       std::string_view(holder.text).substr(0, holder.text.find_last_not_of("= \t\n\r") + 1)) {
    const std::size_t digit = digits.find(letter);
    if (digit == std::string_view::npos) {
      if (trimmed({&letter, 1}).empty()) continue;
      holder.place().fail(formatted("{} is no digit of base64", in_quotes({&letter, 1})));
    }
    bits = (bits & 0xFFU) << 6U | static_cast<std::uint32_t>(digit);
    waiting += 6;
    if (waiting < 8) continue;
    waiting -= 8;
    bytes.push_back(static_cast<std::uint8_t>(bits >> waiting));
  }
  return bytes;
}

/// Here and below, unpacking stops soon after `most` bytes.
ByteList from_deflate(const ByteList& packed, std::size_t most, const Place& place) {
  constexpr int gzip_or_zlib = MAX_WBITS + 32;
  z_stream stream{};
  if (inflateInit2(&stream, gzip_or_zlib) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> guard(&stream, inflateEnd);
  stream.next_in = packed.data();
  stream.avail_in = static_cast<uInt>(packed.size());
  ByteList bytes;
  Window window{};
  for (int state = Z_OK; state != Z_STREAM_END && bytes.size() <= most;) {
    stream.next_out = window.data();
    stream.avail_out = window.size();
    state = inflate(&stream, Z_NO_FLUSH);
    if (state != Z_OK && state != Z_STREAM_END)
      place.fail(formatted("the compressed tiles are damaged: {}",
                           stream.msg != nullptr ? stream.msg : "they are cut short"));
    bytes.insert(bytes.end(), window.data(), stream.next_out);
  }
  return bytes;
}

ByteList from_zstd(const ByteList& packed, std::size_t most, const Place& place) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_inBuffer input{packed.data(), packed.size(), 0};
  ByteList bytes;
  Window window{};
  for (std::size_t state = 1; state != 0 && bytes.size() <= most;) {
    ZSTD_outBuffer output{window.data(), window.size(), 0};
    state = ZSTD_decompressStream(context.get(), &output, &input);
    if (ZSTD_isError(state) != 0)
      place.fail(formatted("the compressed tiles are damaged: {}", ZSTD_getErrorName(state)));
    if (state != 0 && input.pos == input.size && output.pos < output.size)
      place.fail("the compressed tiles are damaged: they are cut short");
    bytes.insert(bytes.end(), window.data(), window.data() + output.pos);
  }
  return bytes;
}

std::vector<GlobalId> read_binary_tiles(const Element& data, const Element& holder, std::size_t count) {
  const std::string compression = data.keyword("compression");
  ByteList bytes = from_base64(holder);
  const std::size_t most = count * sizeof(std::uint32_t);
  if (compression == "gzip" || compression == "zlib")
    bytes = from_deflate(bytes, most, holder.place());
  else if (compression == "zstd")
    bytes = from_zstd(bytes, most, holder.place());
  else if (!compression.empty())
    data.place().fail(
        formatted("the compression must be gzip, zlib or zstd, not {}", in_quotes(compression)));
  if (bytes.size() % sizeof(std::uint32_t) != 0 && bytes.size() < most + sizeof(std::uint32_t))
    holder.place().fail("the data ends in the middle of a tile");
  std::vector<GlobalId> tiles(bytes.size() / sizeof(std::uint32_t));
  ByteReader reader(bytes);
  for (GlobalId& tile : tiles) tile.bits = reader.take<std::uint32_t>();
  return tiles;
}

std::vector<GlobalId> read_csv_tiles(const Element& holder) {
  constexpr std::string_view separators = ", \t\n";
  std::vector<GlobalId> tiles;
  std::size_t line = holder.line;
  for (std::string_view rest = holder.text; !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find_first_of(separators));
    if (!word.empty()) tiles.push_back(GlobalId::read(word, {*holder.file, line}));
    if (rest.starts_with('\n')) ++line;
    rest.remove_prefix(std::max<std::size_t>(word.size(), 1));
  }
  return tiles;
}

} // namespace

GlobalId GlobalId::read(std::string_view digits, const Place& place) {
  GlobalId id;
  if (const auto plain = std::from_chars(digits.data(), digits.data() + digits.size(), id.bits);
      plain.ec == std::errc() && plain.ptr == digits.data() + digits.size())
    return id;
  return {static_cast<std::uint32_t>(place.whole(digits, "a tile", std::numeric_limits<std::int32_t>::min(),
                                                 std::numeric_limits<std::uint32_t>::max()))};
}

std::vector<GlobalId> read_tile_data(const Element& data, const Element& holder, std::size_t count) {
  const std::string encoding = data.keyword("encoding");
  std::vector<GlobalId> tiles;
  if (encoding == "csv") {
    tiles = read_csv_tiles(holder);
  } else if (encoding == "base64") {
    tiles = read_binary_tiles(data, holder, count);
  } else if (encoding.empty()) {
    for (const Element& tile : holder.children)
      if (tile.name == "tile")
        tiles.push_back(tile.find("gid") != nullptr ? GlobalId::read(tile.value("gid"), tile.place())
                                                    : GlobalId{});
  } else {
    data.place().fail(formatted("the encoding must be csv or base64, not {}", in_quotes(encoding)));
  }
  if (tiles.size() > count) holder.place().fail(formatted("the data has more than its {} tiles", count));
  if (tiles.size() < count)
    holder.place().fail(formatted("the data ends after {} of its {} tiles", tiles.size(), count));
  return tiles;
}

} // namespace cairn::tiled
