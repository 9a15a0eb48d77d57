/// A layer's tiles, in any of Tiled's encodings.
export module cairn.tiled:tile_data;

import cairn.formats;
import cairn.std.hosted;
import :element;

export namespace cairn::tiled {

/// A tile's number in its map, below four bits that flip it.
struct GlobalId {
  std::uint32_t bits = 0;

  /// Some exporters write it as a signed number.
  static GlobalId read(std::string_view digits, const Place& place);

  [[nodiscard]] std::uint32_t number() const { return bits & 0x0FFFFFFFU; }
  [[nodiscard]] bool flips_x() const { return (bits >> 31U & 1U) != 0; }
  [[nodiscard]] bool flips_y() const { return (bits >> 30U & 1U) != 0; }
  [[nodiscard]] bool swaps_axes() const { return (bits >> 29U & 1U) != 0; }
};

/// Row by row, as they are unpacked. `holder` is `data` itself or one of its chunks, and must have exactly
/// `count` tiles.
void for_each_tile(const Element& data, const Element& holder, std::size_t count,
                   const std::function<void(GlobalId)>& visit);

} // namespace cairn::tiled
