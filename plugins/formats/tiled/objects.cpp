module cairn.tiled;

import cairn.core;
import cairn.formats;
import cairn.formats.tiles;
import cairn.mesh;
import cairn.std.hosted;

namespace cairn::tiled {
namespace {

/// A box whose corners are quarters of an ellipse. Like a mesh's circles, the polygon encloses the curve.
TileShape rounded(Vec3 size, Vec3 radii) {
  const double half_side = pi / circle_sides;
  TileShape shape{{}, true};
  for (int corner = 0; corner < circle_sides; ++corner) {
    const Vec3 out = direction_at((2 * corner + 1) * half_side) / direction_at(half_side).x;
    const auto along = [](double length, double radius, double part) {
      // The sides that lie on the box must not stray from it.
      const double reach = std::abs(part) > 0.99 ? std::round(part) : part;
      return length / 2 + std::copysign(std::abs(length) / 2 - radius, part) + radius * reach;
    };
    shape.points.push_back({along(size.x, radii.x, out.x), along(size.y, radii.y, out.y)});
  }
  return shape;
}

std::vector<Vec3> read_points(const Element& shape) {
  std::vector<Vec3> points;
  for (std::string_view rest = trimmed(shape.value("points")); !rest.empty();) {
    const std::string_view pair = rest.substr(0, rest.find(' '));
    rest = trimmed(rest.substr(pair.size()));
    if (std::ranges::count(pair, ',') != 1)
      shape.place().fail(formatted("a point must be X,Y with decimal points, not {}", in_quotes(pair)));
    points.push_back(
        {shape.place().number(pair.substr(0, pair.find(',')), "a point's x", -max_pixels, max_pixels),
         shape.place().number(pair.substr(pair.find(',') + 1), "a point's y", -max_pixels, max_pixels)});
  }
  return points;
}

/// Null for a rectangle.
const Element* shape_element(const Instance& instance) {
  for (const Element* object : {&instance.own, instance.base})
    for (const std::string_view name : {"polygon", "polyline", "ellipse", "capsule", "point", "text"})
      if (object != nullptr && object->child(name) != nullptr) return object->child(name);
  return nullptr;
}

void read_references(const Element& value, std::vector<std::size_t>& references) {
  if (value.keyword("type") == "object")
    if (const int id = value.whole("value", 0, max_whole, 0); id != 0)
      references.push_back(static_cast<std::size_t>(id));
  for (const Element& item : value.children)
    if (item.name == "item") read_references(item, references);
}

/// The members of a property that is a class are called `property.member`.
void read_members(const Element& owner, const std::string& prefix, TileProperties& properties,
                  std::vector<std::size_t>* references) {
  constexpr std::size_t longest_prefix = 1024;
  const Element* list = owner.child("properties");
  if (list == nullptr) return;
  if (prefix.size() > longest_prefix)
    owner.place().fail(formatted("a property's name is longer than {} bytes", longest_prefix));
  for (const Element& property : list->children) {
    const std::string name = prefix + property.keyword("name");
    if (references != nullptr) read_references(property, *references);
    if (property.child("properties") != nullptr)
      read_members(property, name + '.', properties, references);
    else
      properties[name] = trimmed(property.find("value") != nullptr ? property.value("value") : property.text);
  }
}

} // namespace

void read_properties(const Element& owner, TileProperties& properties, std::vector<std::size_t>* references) {
  // In JSON, a layer's type is its kind.
  const std::string_view type = owner.name == "object" || owner.name == "tile" ? owner.value("type") : "";
  for (const std::string_view name : {type, owner.value("class")})
    if (!name.empty()) properties["class"] = name;
  read_members(owner, "", properties, references);
}

TileShape rectangle(Vec3 size) { return {{{}, {size.x, 0}, size, {0, size.y}}, true}; }

void add_shape(std::vector<TileShape>& shapes, TileShape shape, const Affine& transform) {
  std::vector<Vec3>& points = shape.points;
  const auto second = std::ranges::find_if(points, [&](Vec3 point) { return point != points.front(); });
  if (second == points.end()) return;
  shape.closed = shape.closed && std::ranges::any_of(points, [&](Vec3 point) {
                   return Affine{*second - points.front(), point - points.front()}.determinant() != 0;
                 });
  for (Vec3& point : points) point = transform(point);
  shapes.push_back(std::move(shape));
}

void trace_object(const Instance& instance, const Affine& projection, TileObject& object) {
  const Element* element = shape_element(instance);
  const std::string_view kind = element != nullptr ? element->name : std::string_view("rectangle");
  const Vec3 size = instance.size();
  const Vec3 radii = Vec3{std::abs(size.x), std::abs(size.y)} / 2;
  TileShape shape;
  if (kind == "text") return;
  if (kind == "rectangle") shape = rectangle(size);
  if (kind == "ellipse") shape = rounded(size, radii);
  if (kind == "capsule") shape = rounded(size, Vec3{1, 1} * std::min(radii.x, radii.y));
  object.route = {kind == "point" ? Vec3{} : size / 2};
  if (kind == "polygon" || kind == "polyline") {
    shape = {read_points(*element), kind == "polygon"};
    object.route = shape.points;
    if (shape.closed && shape.points.size() > 2) object.route.push_back(shape.points.front());
  }
  const Affine transform =
      Affine{projection.x_axis, projection.y_axis}.then(instance.turning_to(projection(instance.position())));
  add_shape(object.shapes, std::move(shape), transform);
  for (Vec3& point : object.route) point = transform(point);
}

} // namespace cairn::tiled
