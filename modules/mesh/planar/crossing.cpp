// What agents need to know of a mesh's links.
module cairn.mesh;

import cairn.core;
import cairn.std;

namespace cairn {

Crossing Mesh::crossing_of(LinkId link) const {
  const Shared<const meshing::Feature>& feature = (built_shapes_ ? *built_shapes_ : shapes_).find(link);
  return feature ? feature->crossing : Crossing::walk;
}

/// A link's length does not bound its cost, so any opening may beat a course that has one ahead.
WayAhead Mesh::way_ahead(const Course& course) const {
  WayAhead ahead = MeshWorld::way_ahead(course);
  for (std::size_t bend = course.next; bend < course.line.size(); ++bend)
    if (course.line[bend].leg.kind == Leg::Kind::link) ahead.cost = infinity;
  return ahead;
}

} // namespace cairn
