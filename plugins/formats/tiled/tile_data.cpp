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

/// Passes tiles on, and holds them to their count.
class TileStream {
public:
  TileStream(const Element& holder, std::size_t count, const std::function<void(GlobalId)>& visit)
      : holder_(holder), count_(count), visit_(visit) {}

  void take(GlobalId tile) {
    if (++taken_ > count_) holder_.place().fail(formatted("the data has more than its {} tiles", count_));
    visit_(tile);
  }

  /// A tile may begin in one call and end in the next.
  void take_bytes(std::span<const std::uint8_t> bytes) {
    for (const std::uint8_t byte : bytes) {
      bits_ = bits_ >> 8U | std::uint32_t{byte} << 24U;
      if (++bytes_ % sizeof bits_ == 0) take({bits_});
    }
  }

  void finish() const {
    if (bytes_ % sizeof bits_ != 0) holder_.place().fail("the data ends in the middle of a tile");
    if (taken_ < count_)
      holder_.place().fail(formatted("the data ends after {} of its {} tiles", taken_, count_));
  }

private:
  const Element& holder_;
  std::size_t count_;
  const std::function<void(GlobalId)>& visit_;
  std::size_t taken_ = 0;
  std::size_t bytes_ = 0;
  std::uint32_t bits_ = 0;
};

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

void read_deflate(const ByteList& packed, const Place& place, TileStream& tiles) {
  constexpr int gzip_or_zlib = MAX_WBITS + 32;
  z_stream stream{};
  if (inflateInit2(&stream, gzip_or_zlib) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> guard(&stream, inflateEnd);
  stream.next_in = packed.data();
  stream.avail_in = static_cast<uInt>(packed.size());
  Window window{};
  for (int state = Z_OK; state != Z_STREAM_END;) {
    stream.next_out = window.data();
    stream.avail_out = window.size();
    state = inflate(&stream, Z_NO_FLUSH);
    if (state != Z_OK && state != Z_STREAM_END)
      place.fail(formatted("the compressed tiles are damaged: {}",
                           stream.msg != nullptr ? stream.msg : "they are cut short"));
    tiles.take_bytes({window.data(), stream.next_out});
  }
}

void read_zstd(const ByteList& packed, const Place& place, TileStream& tiles) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_inBuffer input{packed.data(), packed.size(), 0};
  Window window{};
  for (std::size_t state = 1; state != 0;) {
    ZSTD_outBuffer output{window.data(), window.size(), 0};
    state = ZSTD_decompressStream(context.get(), &output, &input);
    if (ZSTD_isError(state) != 0)
      place.fail(formatted("the compressed tiles are damaged: {}", ZSTD_getErrorName(state)));
    if (state != 0 && input.pos == input.size && output.pos < output.size)
      place.fail("the compressed tiles are damaged: they are cut short");
    tiles.take_bytes({window.data(), output.pos});
  }
}

void read_binary_tiles(const Element& data, const Element& holder, TileStream& tiles) {
  const std::string compression = data.keyword("compression");
  const ByteList bytes = from_base64(holder);
  if (compression.empty()) return tiles.take_bytes(bytes);
  if (compression == "gzip" || compression == "zlib") return read_deflate(bytes, holder.place(), tiles);
  if (compression == "zstd") return read_zstd(bytes, holder.place(), tiles);
  data.place().fail(formatted("the compression must be gzip, zlib or zstd, not {}", in_quotes(compression)));
}

void read_csv_tiles(const Element& holder, TileStream& tiles) {
  constexpr std::string_view separators = ", \t\n";
  std::size_t line = holder.line;
  for (std::string_view rest = holder.text; !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find_first_of(separators));
    if (!word.empty()) tiles.take(GlobalId::read(word, {*holder.file, line}));
    if (rest.starts_with('\n')) ++line;
    rest.remove_prefix(std::max<std::size_t>(word.size(), 1));
  }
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

void for_each_tile(const Element& data, const Element& holder, std::size_t count,
                   const std::function<void(GlobalId)>& visit) {
  const std::string encoding = data.keyword("encoding");
  TileStream tiles(holder, count, visit);
  if (encoding == "csv") {
    read_csv_tiles(holder, tiles);
  } else if (encoding == "base64") {
    read_binary_tiles(data, holder, tiles);
  } else if (encoding.empty()) {
    for (const Element& tile : holder.children)
      if (tile.name == "tile")
        tiles.take(tile.find("gid") != nullptr ? GlobalId::read(tile.value("gid"), tile.place())
                                               : GlobalId{});
  } else {
    data.place().fail(formatted("the encoding must be csv or base64, not {}", in_quotes(encoding)));
  }
  tiles.finish();
}

} // namespace cairn::tiled
