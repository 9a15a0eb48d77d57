// A Bullet collision world as the rays of a zone's scan, and as the triangles of a mesh with storeys. It
// needs only C++11 and Cairn's C library.
#ifndef CAIRN_BULLET_H
#define CAIRN_BULLET_H

#include <LinearMath/btConvexHullComputer.h>
#include <algorithm>
#include <btBulletCollisionCommon.h>
#include <cairn.h>
#include <cstddef>
#include <cstdlib>
#include <functional>
#include <utility>
#include <vector>

namespace cairn_bullet {

inline bool is_scenery(const btCollisionObject& object) {
  return object.isStaticObject() && object.hasContactResponse();
}

struct Options {
  /// Cairn has Z up, so Bullet's (x, y, z) then becomes (x, -z, y).
  bool y_up = true;
  /// Which objects are ground and walls.
  std::function<bool(const btCollisionObject&)> counts = is_scenery;
  /// As triangles, an endless plane reaches so far each way from its object's origin.
  btScalar plane_reach = 50;

  cairn_vec3 to_cairn(const btVector3& point) const {
    return y_up ? cairn_vec3{point.x(), -point.z(), point.y()} : cairn_vec3{point.x(), point.y(), point.z()};
  }
  btVector3 to_bullet(cairn_vec3 point) const {
    const btVector3 same(btScalar(point.x), btScalar(point.y), btScalar(point.z));
    return y_up ? btVector3(same.x(), same.z(), -same.y()) : same;
  }
};

/// Give `Rays::cast` and the address of one of these to cairn_scan_create.
class Rays {
public:
  explicit Rays(const btCollisionWorld& world, Options options = Options())
      : world_(world), options_(std::move(options)) {}

  static void cast(void* user, const cairn_scan_ray* rays, cairn_scan_hit* hits, std::size_t count) {
    for (std::size_t at = 0; at < count; ++at) hits[at] = static_cast<const Rays*>(user)->first_hit(rays[at]);
  }

private:
  struct NearestHit : btCollisionWorld::ClosestRayResultCallback {
    NearestHit(cairn_scan_ray ray, const Options& chosen)
        : ClosestRayResultCallback(chosen.to_bullet(ray.from), chosen.to_bullet(ray.to)), options(chosen) {}
    bool needsCollision(btBroadphaseProxy* proxy) const override {
      return options.counts(*static_cast<const btCollisionObject*>(proxy->m_clientObject));
    }
    const Options& options;
  };

  cairn_scan_hit first_hit(cairn_scan_ray ray) const {
    NearestHit hit(ray, options_);
    world_.rayTest(hit.m_rayFromWorld, hit.m_rayToWorld, hit);
    if (!hit.hasHit()) return cairn_scan_hit();
    return {true, options_.to_cairn(hit.m_hitPointWorld), options_.to_cairn(hit.m_hitNormalWorld)};
  }

  const btCollisionWorld& world_;
  Options options_;
};

/// Gathers three corners for each triangle, as cairn_level_add_geometry takes them.
class Triangles : private btTriangleCallback {
public:
  explicit Triangles(Options options = Options()) : options_(std::move(options)) {}

  /// The objects that count.
  void add(const btCollisionWorld& world) {
    for (int at = 0; at < world.getNumCollisionObjects(); ++at) {
      const btCollisionObject& object = *world.getCollisionObjectArray()[at];
      if (options_.counts(object)) add(object);
    }
  }
  void add(const btCollisionObject& object) { add(*object.getCollisionShape(), object.getWorldTransform()); }

  const std::vector<cairn_vec3>& corners() const { return corners_; }
  /// `id` may be null.
  cairn_status add_to(cairn_world* level, cairn_shape_id* id = nullptr) const {
    return cairn_level_add_geometry(level, corners_.data(), corners_.size(), nullptr, 0, id);
  }

private:
  void add(const btCollisionShape& shape, const btTransform& place) {
    place_ = place;
    if (shape.isCompound()) {
      const auto& compound = static_cast<const btCompoundShape&>(shape);
      for (int at = 0; at < compound.getNumChildShapes(); ++at)
        add(*compound.getChildShape(at), place * compound.getChildTransform(at));
    } else if (shape.isConvex()) {
      add_hull(points_of(static_cast<const btConvexShape&>(shape)));
    } else if (shape.isConcave()) {
      const btVector3 reach = shape.getShapeType() == STATIC_PLANE_PROXYTYPE
                                  ? btVector3(options_.plane_reach, 0, 0)
                                  : btVector3(BT_LARGE_FLOAT, BT_LARGE_FLOAT, BT_LARGE_FLOAT);
      static_cast<const btConcaveShape&>(shape).processAllTriangles(this, -reach, reach);
    }
  }

  /// Of a round shape, its furthest points towards those of a lattice on a cube.
  static std::vector<btVector3> points_of(const btConvexShape& shape) {
    std::vector<btVector3> points;
    if (shape.isPolyhedral()) {
      const auto& polyhedron = static_cast<const btPolyhedralConvexShape&>(shape);
      points.resize(static_cast<std::size_t>(polyhedron.getNumVertices()));
      for (std::size_t at = 0; at < points.size(); ++at)
        polyhedron.getVertex(static_cast<int>(at), points[at]);
      return points;
    }
    const int half = 3;
    for (int x = -half; x <= half; ++x)
      for (int y = -half; y <= half; ++y)
        for (int z = -half; z <= half; ++z)
          if (std::max({std::abs(x), std::abs(y), std::abs(z)}) == half)
            points.push_back(
                shape.localGetSupportingVertex(btVector3(btScalar(x), btScalar(y), btScalar(z))));
    return points;
  }

  void add_hull(const std::vector<btVector3>& points) {
    if (points.empty()) return;
    btConvexHullComputer hull;
    hull.compute(points[0].m_floats, sizeof(btVector3), static_cast<int>(points.size()), 0, 0);
    // The hull's own vertices are rounded.
    const auto corner = [&](int vertex) {
      return options_.to_cairn(place_ * points[static_cast<std::size_t>(hull.original_vertex_index[vertex])]);
    };
    for (int face = 0; face < hull.faces.size(); ++face) {
      const btConvexHullComputer::Edge* edge = &hull.edges[hull.faces[face]];
      const int first = edge->getSourceVertex();
      for (edge = edge->getNextEdgeOfFace(); edge->getTargetVertex() != first;
           edge = edge->getNextEdgeOfFace())
        corners_.insert(corners_.end(),
                        {corner(first), corner(edge->getSourceVertex()), corner(edge->getTargetVertex())});
    }
  }

  /// In Bullet one can stand on either side of a triangle, so each is turned to face up.
  void processTriangle(btVector3* triangle, int /*part*/, int /*index*/) override {
    const cairn_vec3 a = options_.to_cairn(place_ * triangle[0]);
    const cairn_vec3 b = options_.to_cairn(place_ * triangle[1]);
    const cairn_vec3 c = options_.to_cairn(place_ * triangle[2]);
    const bool faces_down = (b.x - a.x) * (c.y - a.y) < (b.y - a.y) * (c.x - a.x);
    corners_.insert(corners_.end(), {a, faces_down ? c : b, faces_down ? b : c});
  }

  Options options_;
  btTransform place_ = btTransform::getIdentity();
  std::vector<cairn_vec3> corners_;
};

} // namespace cairn_bullet

#endif
