// Box2D's own distances and rays are the oracle.
#include <algorithm>
#include <array>
#include <box2d/b2_distance.h>
#include <cairn_box2d.h>

#include "support.hpp"

using cairn_box2d::Role;

namespace {

constexpr float side = 30;

struct Yard : Stage {
  explicit Yard(double radius, const cairn_box2d::Options& options = {})
      : obstacles(context, make_mesh(radius, options.units_per_metre), options) {}

  cairn_world* make_mesh(double radius, double scale) {
    cairn_mesh_options options = cairn_mesh_defaults();
    options.radius = radius * scale;
    CHECK(cairn_mesh_create(context, &options, &world) == CAIRN_SUCCESS);
    CHECK(cairn_mesh_add_outline(world, cairn_shape_box({0, 0, 0}, {side * scale, side * scale, 0})) == 0);
    return world;
  }

  b2Body* add(b2BodyType type, b2Vec2 position, const b2Shape& shape, float angle = 0) {
    b2BodyDef definition;
    definition.type = type;
    definition.position = position;
    definition.angle = angle;
    definition.linearDamping = definition.angularDamping = 2;
    b2Body* body = physics.CreateBody(&definition);
    body->CreateFixture(&shape, 1);
    return body;
  }

  /// Returns whether the mesh was edited.
  bool step() {
    physics.Step(1.0F / 30, 8, 3);
    CHECK(obstacles.follow(physics));
    const bool was_edited = info().needs_rebuild;
    CHECK(cairn_mesh_rebuild(world, CAIRN_UNLIMITED) == CAIRN_SUCCESS);
    return was_edited;
  }

  cairn_mesh_info info() const {
    cairn_mesh_info result;
    CHECK(cairn_mesh_get_info(world, &result) == CAIRN_SUCCESS);
    return result;
  }

  /// From a line, in metres, to the nearest fixture.
  float clearance(b2Vec2 from, b2Vec2 to) const {
    const std::array<b2Vec2, 2> line{{from, to}};
    float least = side;
    for (const b2Body* body = physics.GetBodyList(); body != nullptr; body = body->GetNext()) {
      const b2Shape* shape = body->GetFixtureList()->GetShape();
      for (int32 child = 0; child < shape->GetChildCount(); ++child) {
        b2DistanceInput input;
        input.proxyA.Set(shape, child);
        input.transformA = body->GetTransform();
        input.proxyB.Set(line.data(), 2, 0);
        input.transformB.SetIdentity();
        input.useRadii = shape->GetType() == b2Shape::e_circle;
        b2SimplexCache cache{};
        b2DistanceOutput output;
        b2Distance(&output, &cache, &input);
        least = std::min(least, output.distance);
      }
    }
    return least;
  }

  b2World physics{{0, 0}};
  cairn_box2d::Obstacles obstacles;
};

b2PolygonShape box(float half_width, float half_height) {
  b2PolygonShape shape;
  shape.SetAsBox(half_width, half_height);
  return shape;
}

b2Body* add_at_random(Yard& yard, std::mt19937& random, b2BodyType type) {
  const b2Vec2 place{between(random, 4, side - 4), between(random, 4, side - 4)};
  const float angle = between(random, 0, 6);
  const float size = between(random, 0.5F, 2);
  const std::array<b2Vec2, 3> corners{{{-size, 0}, {size, 0}, {size, 1}}};
  b2CircleShape circle;
  circle.m_p = corners[2];
  circle.m_radius = size / 2;
  b2EdgeShape edge;
  edge.SetTwoSided(corners[0], corners[2]);
  b2ChainShape chain;
  const b2PolygonShape polygon = box(size, 0.4F);
  if (random() % 2 == 0)
    chain.CreateChain(corners.data(), 3, corners[2], corners[0]);
  else
    chain.CreateLoop(corners.data(), 3);
  const std::array<const b2Shape*, 4> shapes{{&polygon, &circle, &edge, &chain}};
  b2Body* body = yard.add(type, place, *shapes[random() % 4], angle);
  body->SetLinearVelocity({between(random, -5, 5), between(random, -5, 5)});
  body->SetAngularVelocity(between(random, -3, 3));
  return body;
}

void the_mesh_follows_bodies_that_move_come_and_go(unsigned seed) {
  constexpr float radius = 0.3F;
  constexpr float slack = 0.01F;
  std::mt19937 random(seed);
  cairn_box2d::Options options;
  options.units_per_metre = seed % 2 == 0 ? 1 : 32;
  const double scale = options.units_per_metre;
  const auto in_units = [&](b2Vec2 point) { return cairn_vec3{scale * point.x, scale * point.y, 0}; };
  const auto in_metres = [&](cairn_vec3 point) {
    return b2Vec2(float(point.x / scale), float(point.y / scale));
  };
  Yard yard(radius, options);
  for (int left = 8; left > 0; --left) add_at_random(yard, random, b2_staticBody);
  std::array<b2Body*, 12> moving{};
  for (b2Body*& body : moving)
    body = add_at_random(yard, random, random() % 4 == 0 ? b2_kinematicBody : b2_dynamicBody);
  int paths = 0;
  for (int frame = 0; frame < 60; ++frame) {
    // The new one is given the old one's address.
    b2Body*& replaced = moving[random() % moving.size()];
    yard.physics.DestroyBody(replaced);
    replaced = add_at_random(yard, random, b2_dynamicBody);
    yard.step();
    std::array<b2Vec2, 20> places{};
    for (b2Vec2& place : places) {
      place = {between(random, 1, side - 1), between(random, 1, side - 1)};
      const float clearance = yard.clearance(place, place);
      // A square cut at a sharp corner lies up to 2.3 radii from it.
      CHECK(cairn_mesh_is_walkable(yard.world, in_units(place)) ? clearance > radius - slack
                                                                : clearance < 2.3F * radius);
    }
    const cairn_path path = yard.path(in_units(places[0]), in_units(places[1]));
    paths += path.point_count > 2 ? 1 : 0;
    for (size_t at = 1; at < path.point_count; ++at)
      CHECK(yard.clearance(in_metres(path.points[at - 1]), in_metres(path.points[at])) > radius - slack);
  }
  CHECK(paths > 10);
}

void a_sleeping_body_edits_nothing_until_it_is_moved() {
  Yard yard(0);
  b2Body* crate = yard.add(b2_dynamicBody, {10, 15}, box(1, 1));
  crate->SetLinearVelocity({4, 0});
  CHECK(yard.step() && yard.step());
  while (crate->IsAwake()) yard.step();
  CHECK(!yard.step());
  crate->SetAwake(true);
  CHECK(!yard.step());
  crate->SetAwake(false);
  crate->SetTransform({20, 15}, 0);
  CHECK(yard.step());
  CHECK(is_near(yard.path({16, 15, 0}, {24, 15, 0}).cost, 2 + 2 * std::sqrt(10.0), 1e-3));
}

void sensors_and_disabled_bodies_do_not_block() {
  Yard yard(0);
  b2Body* gate = yard.add(b2_kinematicBody, {15, 15}, box(1, 20));
  const auto is_open = [&] { return yard.step(), yard.path({5, 15, 0}, {25, 15, 0}).point_count > 0; };
  CHECK(!is_open());
  gate->GetFixtureList()->SetSensor(true);
  CHECK(is_open());
  gate->GetFixtureList()->SetSensor(false);
  CHECK(!is_open());
  gate->SetEnabled(false);
  CHECK(is_open() && yard.info().obstacles == 0);
}

void a_static_body_is_permanent_unless_its_role_says_otherwise() {
  Yard fixed(0);
  b2Body* wall = fixed.add(b2_staticBody, {15, 15}, box(1, 5));
  fixed.step();
  fixed.physics.DestroyBody(wall);
  CHECK(!fixed.obstacles.follow(fixed.physics) &&
        fixed.obstacles.error().find("permanent") != std::string::npos);
  CHECK(!fixed.step() && is_near(fixed.info().area, side * side - 20, 1e-6));

  cairn_box2d::Options options;
  options.role = [](const b2Fixture& /*fixture*/) { return Role::movable; };
  Yard breakable(0, options);
  wall = breakable.add(b2_staticBody, {15, 15}, box(1, 5));
  breakable.step();
  breakable.physics.DestroyBody(wall);
  CHECK(breakable.step() && is_near(breakable.info().area, side * side, 1e-6));
}

void a_refused_fixture_is_named_and_the_others_are_kept() {
  Yard yard(0);
  yard.add(b2_dynamicBody, {15, 15}, box(1, 1));
  b2Body* lost = yard.add(b2_dynamicBody, {1e6F, 0}, box(1, 1));
  CHECK(!yard.obstacles.follow(yard.physics) && blames(yard.context, yard.obstacles.error().c_str()));
  CHECK(yard.info().obstacles == 1);
  lost->SetTransform({5, 5}, 0);
  CHECK(yard.step() && is_near(yard.info().area, side * side - 8, 1e-6));
}

} // namespace

int main() {
  for (unsigned seed = 0; seed < 8; ++seed) the_mesh_follows_bodies_that_move_come_and_go(seed);
  a_sleeping_body_edits_nothing_until_it_is_moved();
  sensors_and_disabled_bodies_do_not_block();
  a_static_body_is_permanent_unless_its_role_says_otherwise();
  a_refused_fixture_is_named_and_the_others_are_kept();
  return failures == 0 ? 0 : 1;
}
