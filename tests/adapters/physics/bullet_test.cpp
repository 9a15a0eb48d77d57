// The oracles are the shapes' known volumes, and Bullet's own rays.
#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <array>
#include <cairn_bullet.h>
#include <deque>
#include <memory>

#include "support.hpp"

namespace {

constexpr double pi = 3.14159265358979323846;

bool complain(const char* fault, cairn_vec3 point) {
  printf("%s %g, %g, %g\n", fault, point.x, point.y, point.z);
  return false;
}

/// It is laid out with Z up, and turned as a whole if Bullet is to have Y up.
struct Physics {
  explicit Physics(bool y_up) { options.y_up = y_up; }

  btCollisionObject& add(btCollisionShape* shape, const btVector3& position,
                         const btQuaternion& turn = btQuaternion::getIdentity()) {
    const btTransform axes(btQuaternion({1, 0, 0}, options.y_up ? -SIMD_HALF_PI : 0));
    shapes.emplace_back(shape);
    objects.emplace_back();
    objects.back().setCollisionShape(shape);
    objects.back().setWorldTransform(axes * btTransform(turn, position));
    world.addCollisionObject(&objects.back());
    return objects.back();
  }

  bool meets(cairn_vec3 from, cairn_vec3 to) const {
    btCollisionWorld::AllHitsRayResultCallback hits(options.to_bullet(from), options.to_bullet(to));
    world.rayTest(hits.m_rayFromWorld, hits.m_rayToWorld, hits);
    for (int at = 0; at < hits.m_collisionObjects.size(); ++at)
      if (hits.m_collisionObjects[at]->getCollisionFlags() == btCollisionObject::CF_STATIC_OBJECT)
        return true;
    return false;
  }

  /// There is ground under it all along, and nothing at the height of the chest.
  bool bears(const cairn_path& path) const {
    for (size_t at = 1; at < path.point_count; ++at) {
      const cairn_vec3 from = path.points[at - 1];
      const cairn_vec3 to = path.points[at];
      if (meets({from.x, from.y, from.z + 1}, {to.x, to.y, to.z + 1}))
        return complain("a wall follows", from);
      for (int pace = 0; pace <= 20; ++pace) {
        const auto mix = [&](double a, double b) { return a + (b - a) * pace / 20; };
        const cairn_vec3 point{mix(from.x, to.x), mix(from.y, to.y), mix(from.z, to.z)};
        if (!meets({point.x, point.y, point.z + 0.6}, {point.x, point.y, point.z - 0.8}))
          return complain("no ground is under", point);
      }
    }
    return path.point_count > 1;
  }

  cairn_bullet::Options options;
  std::deque<std::unique_ptr<btCollisionShape>> shapes;
  std::deque<btCollisionObject> objects;
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher{&configuration};
  btDbvtBroadphase broadphase;
  btCollisionWorld world{&dispatcher, &broadphase, &configuration};
};

/// A ramp leads from rolling ground, or from a plane, up to a deck. A trigger and a loose crate lie across
/// it.
struct Courtyard : Physics {
  explicit Courtyard(unsigned seed) : Physics(seed % 2 == 0) {
    std::mt19937 random(seed);
    options.plane_reach = 16;
    for (float& height : heights) height = between(random, -0.2F, 0.2F);
    if (seed / 2 % 2 == 0) {
      add(new btStaticPlaneShape({0, 0, 1}, 0), {0, 0, 0});
    } else {
      auto* terrain = new btHeightfieldTerrainShape(9, 9, heights.data(), -1.0F, 1.0F, 2, false);
      terrain->setLocalScaling({4, 4, 1});
      add(terrain, {0, 0, 0});
    }
    add(new btBoxShape({4.5F, 1.5F, 0.1F}), {0, 8, 1.3F}, btQuaternion({0, 1, 0}, -0.36F));
    // Its two triangles face opposite ways.
    deck.addTriangle({4, -4, 3}, {10, -4, 3}, {10, 10, 3});
    deck.addTriangle({4, -4, 3}, {4, 10, 3}, {10, 10, 3});
    add(new btBvhTriangleMeshShape(&deck, true), {0, 0, 0});
    const auto somewhere = [&] { return btVector3(between(random, -9, 2), between(random, -8, 3), 1); };
    add(new btCylinderShapeZ({1, 1, 2}), somewhere());
    add(new btSphereShape(1.5F), somewhere());
    add(new btBoxShape({3, 0.3F, 2}), somewhere(), btQuaternion({0, 0, 1}, between(random, 0, 3)));
    add(new btBoxShape({0.5F, 4, 4}), {0, 8, 2}).setCollisionFlags(btCollisionObject::CF_DYNAMIC_OBJECT);
    add(new btBoxShape({0.5F, 4, 4}), {2, 8, 2})
        .setCollisionFlags(btCollisionObject::CF_STATIC_OBJECT | btCollisionObject::CF_NO_CONTACT_RESPONSE);
  }

  std::array<float, 81> heights{};
  btTriangleMesh deck;
};

constexpr cairn_vec3 under_the_deck{8, -2, 0};
constexpr cairn_vec3 on_the_deck{8, -2, 3};
constexpr cairn_vec3 far_corner{-13, -12, 0};

/// Positive only if the faces are closed, and turned outwards.
double volume_of(const std::vector<cairn_vec3>& corners) {
  double sum = 0;
  for (size_t at = 0; at < corners.size(); at += 3) {
    const cairn_vec3 a = corners[at];
    const cairn_vec3 b = corners[at + 1];
    const cairn_vec3 c = corners[at + 2];
    sum += a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) + a.z * (b.x * c.y - b.y * c.x);
  }
  return sum / 6;
}

void solids_keep_their_volume(bool y_up) {
  Physics physics(y_up);
  const auto share_of = [&](double volume, btCollisionShape* shape) {
    cairn_bullet::Triangles triangles(physics.options);
    triangles.add(physics.add(shape, {3, -4, 5}, btQuaternion({1, 2, 3}, 1)));
    return volume_of(triangles.corners()) / volume;
  };
  CHECK(is_near(share_of(48, new btBoxShape({1, 2, 3})), 1, 1e-5));
  const std::array<btVector3, 5> corners{{{0, 0, 0}, {3, 0, 0}, {0, 2, 0}, {0.1F, 0.1F, 0.1F}, {0, 0, 4}}};
  CHECK(is_near(share_of(4, new btConvexHullShape(corners[0].m_floats, 5)), 1, 1e-5));
  CHECK(is_near(share_of(pi * 32 / 3, new btSphereShape(2)), 0.975, 0.025));
  CHECK(is_near(share_of(pi * 6, new btCylinderShapeX({3, 1, 1})), 0.975, 0.025));
  CHECK(is_near(share_of(pi * 10 / 3, new btCapsuleShape(1, 2)), 0.975, 0.025));
  btBoxShape cube({1, 1, 1});
  btCompoundShape inner;
  inner.addChildShape(btTransform(btQuaternion::getIdentity(), {5, 0, 0}), &cube);
  auto* outer = new btCompoundShape;
  outer->addChildShape(btTransform(btQuaternion({0, 0, 1}, SIMD_HALF_PI)), &inner);
  outer->addChildShape(btTransform::getIdentity(), &cube);
  cairn_bullet::Triangles both(physics.options);
  both.add(physics.add(outer, {0, 0, 7}));
  CHECK(is_near(volume_of(both.corners()), 16, 1e-4));
  for (const cairn_vec3 corner : both.corners())
    CHECK(is_near(std::abs(corner.z - 7), 1, 1e-5) && is_near(corner.y, 2.5, 3.5001) &&
          is_near(corner.x, 0, 1.001));
}

/// Returns the cost of the way up.
double a_mesh_of_the_triangles_leads_up_the_ramp(const Courtyard& yard) {
  Stage stage;
  cairn_mesh_options options = cairn_mesh_defaults();
  options.radius = 0.3;
  CHECK(cairn_level_create(stage.context, &options, nullptr, &stage.world) == CAIRN_SUCCESS);
  cairn_bullet::Triangles triangles(yard.options);
  triangles.add(yard.world);
  CHECK(triangles.add_to(stage.world) == CAIRN_SUCCESS);
  CHECK(cairn_mesh_rebuild(stage.world, CAIRN_UNLIMITED) == CAIRN_SUCCESS);
  CHECK(yard.bears(stage.path(far_corner, under_the_deck)));
  const cairn_path climb = stage.path(under_the_deck, on_the_deck);
  CHECK(yard.bears(climb) && climb.cost > 25);
  return climb.cost;
}

double a_zone_of_the_rays_leads_up_the_ramp(const Courtyard& yard) {
  Stage stage;
  cairn_scan_options options = cairn_scan_defaults();
  options.width = options.length = 30;
  options.spacing = 0.5;
  cairn_bullet::Rays rays(yard.world, yard.options);
  cairn_scan* scan = nullptr;
  CHECK(cairn_scan_create(stage.context, &options, cairn_bullet::Rays::cast, &rays, &scan) == CAIRN_SUCCESS);
  while (cairn_scan_step(scan, 5000) == CAIRN_IN_PROGRESS) {
  }
  CHECK(cairn_graph_create(stage.context, nullptr, &stage.world) == CAIRN_SUCCESS);
  CHECK(cairn_scan_add_to(scan, stage.world, nullptr) == CAIRN_SUCCESS);
  cairn_scan_destroy(scan);
  cairn_zone* zone = nullptr;
  CHECK(cairn_zone_create(stage.world, nullptr, &zone) == CAIRN_SUCCESS);
  cairn_path path;
  double length = 0;
  for (const cairn_vec3 goal : {far_corner, on_the_deck}) {
    const cairn_request request = cairn_zone_request(zone, under_the_deck, goal);
    CHECK(cairn_zone_find(zone, &request, nullptr, &path, &length) == CAIRN_SUCCESS && yard.bears(path));
  }
  cairn_zone_destroy(zone);
  return length;
}

void an_empty_world_is_refused_by_name() {
  Stage stage;
  CHECK(cairn_level_create(stage.context, nullptr, nullptr, &stage.world) == CAIRN_SUCCESS);
  CHECK(cairn_bullet::Triangles().add_to(stage.world) < 0 && blames(stage.context, "triangle"));
}

} // namespace

int main() {
  solids_keep_their_volume(true);
  solids_keep_their_volume(false);
  for (unsigned seed = 0; seed < 8; ++seed) {
    const Courtyard yard(seed);
    const double on_mesh = a_mesh_of_the_triangles_leads_up_the_ramp(yard);
    // A zone keeps away from walls, and counts the climb.
    CHECK(is_near(a_zone_of_the_rays_leads_up_the_ramp(yard) / on_mesh, 1.1, 0.15));
  }
  an_empty_world_is_refused_by_name();
  return failures == 0 ? 0 : 1;
}
