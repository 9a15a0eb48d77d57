module cairn.formats.tiles;

import cairn.core;
import cairn.std.hosted;

namespace cairn {

Affine Affine::turning(double degrees) {
  Vec3 axis = direction_at(radians(std::fmod(degrees, 360)));
  if (std::fmod(degrees, 90) == 0) axis = {std::round(axis.x), std::round(axis.y)};
  return {axis, {-axis.y, axis.x}};
}

} // namespace cairn
