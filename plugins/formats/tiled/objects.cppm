/// The shapes and properties of Tiled's objects.
export module cairn.tiled:objects;

import cairn.core;
import cairn.formats.tiles;
import cairn.std.hosted;
import :element;

export namespace cairn::tiled {

/// The element's own, over any that are there already. Those that refer to objects go to `references` too.
void read_properties(const Element& owner, TileProperties& properties,
                     std::vector<std::size_t>* references = nullptr);

/// An object, which takes from its template whatever it does not say itself.
struct Instance {
  const Element& own;
  const Element* base = nullptr;

  [[nodiscard]] double number(std::string_view key, double preset = 0) const {
    return own.number(key, base != nullptr ? base->number(key, preset) : preset);
  }
  [[nodiscard]] Vec3 position() const { return {own.number("x"), own.number("y")}; }
  [[nodiscard]] Vec3 size() const {
    const Vec3 given{own.number("width"), own.number("height")};
    return base != nullptr && (given.x <= 0 || given.y <= 0) ? Instance{*base}.size() : given;
  }
  /// Objects turn on the screen, whatever the map's orientation.
  [[nodiscard]] Affine turning_to(Vec3 pixel) const {
    return Affine::turning(number("rotation")).then(Affine::moving(pixel));
  }
};

/// Sets the shapes and the route of an object that shows no tile. `projection` takes its coordinates to
/// pixels.
void trace_object(const Instance& instance, const Affine& projection, TileObject& object);

/// An area without a width becomes a line, and one without any size nothing.
void add_shape(std::vector<TileShape>& shapes, TileShape shape, const Affine& transform);
TileShape rectangle(Vec3 size);

} // namespace cairn::tiled
