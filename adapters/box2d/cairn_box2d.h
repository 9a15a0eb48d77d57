// The fixtures of a Box2D 2.4 world as the obstacles of a mesh. It needs only C++11 and Cairn's C library.
#ifndef CAIRN_BOX2D_H
#define CAIRN_BOX2D_H

#include <algorithm>
#include <box2d/box2d.h>
#include <cairn.h>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace cairn_box2d {

enum class Role { ignored, movable, permanent };

inline Role default_role(const b2Fixture& fixture) {
  if (fixture.IsSensor() || !fixture.GetBody()->IsEnabled()) return Role::ignored;
  return fixture.GetBody()->GetType() == b2_staticBody ? Role::permanent : Role::movable;
}

struct Options {
  double units_per_metre = 1;
  /// In metres. An obstacle stays where it is until some point of it has moved further.
  double tolerance = b2_linearSlop;
  std::function<Role(const b2Fixture&)> role = default_role;
};

/// A fixture's shape where its body stands, in the mesh's units.
struct Outline {
  b2Shape::Type type = b2Shape::e_circle;
  std::vector<cairn_vec3> points;
  double radius = 0;

  void trace(const b2Fixture& fixture, double scale) {
    const b2Shape& shape = *fixture.GetShape();
    type = shape.GetType();
    radius = scale * static_cast<double>(shape.m_radius);
    points.clear();
    const auto add = [&](const b2Vec2* corners, int32 count) {
      for (int32 at = 0; at < count; ++at) {
        const b2Vec2 point = fixture.GetBody()->GetWorldPoint(corners[at]);
        points.push_back({scale * static_cast<double>(point.x), scale * static_cast<double>(point.y), 0});
      }
    };
    if (type == b2Shape::e_circle) {
      add(&static_cast<const b2CircleShape&>(shape).m_p, 1);
    } else if (type == b2Shape::e_polygon) {
      const auto& polygon = static_cast<const b2PolygonShape&>(shape);
      add(polygon.m_vertices, polygon.m_count);
    } else if (type == b2Shape::e_edge) {
      add(&static_cast<const b2EdgeShape&>(shape).m_vertex1, 1);
      add(&static_cast<const b2EdgeShape&>(shape).m_vertex2, 1);
    } else {
      const auto& chain = static_cast<const b2ChainShape&>(shape);
      add(chain.m_vertices, chain.m_count);
    }
  }

  bool is_near(const Outline& other, double tolerance) const {
    return type == other.type && points.size() == other.points.size() &&
           std::abs(radius - other.radius) <= tolerance &&
           std::equal(points.begin(), points.end(), other.points.begin(), [&](cairn_vec3 a, cairn_vec3 b) {
             return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) <= tolerance * tolerance;
           });
  }

  /// Each edge of a chain is a wall of its own.
  std::size_t part_count() const { return type == b2Shape::e_chain ? points.size() - 1 : 1; }
  cairn_shape part(std::size_t index) const {
    if (type == b2Shape::e_circle) return cairn_shape_circle(points[0], radius);
    if (type == b2Shape::e_polygon) return cairn_shape_polygon(points.data(), points.size());
    return cairn_shape_wall(points[index], points[index + 1], 0);
  }
};

class Obstacles {
public:
  /// The mesh was made in that context.
  Obstacles(const cairn_context* context, cairn_world* mesh, Options options = Options())
      : context_(context), mesh_(mesh), options_(std::move(options)) {}

  /// Call it after each step, and then rebuild the mesh. It finds what was created, moved or destroyed.
  /// If a fixture is refused it goes on with the others, and returns false.
  bool follow(const b2World& world) {
    ++round_;
    error_.clear();
    std::size_t met = 0;
    for (const b2Body* body = world.GetBodyList(); body != nullptr; body = body->GetNext())
      for (const b2Fixture* fixture = body->GetFixtureList(); fixture != nullptr;
           fixture = fixture->GetNext()) {
        const Role role = options_.role(*fixture);
        if (role == Role::ignored) continue;
        follow(*fixture, role, known_[fixture]);
        ++met;
      }
    if (met < known_.size()) drop_the_missing();
    return error_.empty();
  }

  /// The first cause of the latest `follow`'s failure.
  const std::string& error() const { return error_; }

private:
  /// A fixture is known by its address alone, which is never followed once the world has ceased to list it.
  struct Known {
    Role role = Role::ignored;
    Outline outline;
    std::vector<cairn_shape_id> parts;
    b2Vec2 position = b2Vec2(0, 0);
    float angle = 0;
    std::uint64_t added_in = 0;
    std::uint64_t met_in = 0;
  };

  void follow(const b2Fixture& fixture, Role role, Known& known) {
    const b2Body& body = *fixture.GetBody();
    known.met_in = round_;
    // SetTransform moves a body without waking it.
    if (role == known.role && !body.IsAwake() && body.GetPosition() == known.position &&
        body.GetAngle() == known.angle)
      return;
    known.position = body.GetPosition();
    known.angle = body.GetAngle();
    outline_.trace(fixture, options_.units_per_metre);
    if (role == known.role && outline_.is_near(known.outline, options_.tolerance * options_.units_per_metre))
      return;
    std::swap(known.outline, outline_);
    if (role == Role::movable && known.parts.size() == known.outline.part_count()) {
      for (std::size_t at = 0; at < known.parts.size(); ++at)
        check(cairn_mesh_reshape(mesh_, known.parts[at], known.outline.part(at)));
      return;
    }
    remove(known);
    add(known, role);
  }

  void add(Known& known, Role role) {
    known.role = role;
    known.added_in = ++additions_;
    for (std::size_t at = 0; at < known.outline.part_count(); ++at) {
      cairn_shape_id id = 0;
      check(role == Role::permanent ? cairn_mesh_add_permanent_obstacle(mesh_, known.outline.part(at))
                                    : cairn_mesh_add_obstacle(mesh_, known.outline.part(at), &id));
      if (id != 0) known.parts.push_back(id);
    }
  }

  void remove(Known& known) {
    if (known.role == Role::permanent && error_.empty())
      error_ = "a permanent fixture has moved or gone, but stays on the mesh; give it the role `movable`";
    for (const cairn_shape_id id : known.parts) check(cairn_mesh_remove(mesh_, id));
    known.parts.clear();
  }

  /// In the order of their adding, so that later ids do not depend on addresses.
  void drop_the_missing() {
    std::vector<std::pair<std::uint64_t, const b2Fixture*>> missing;
    for (const auto& entry : known_)
      if (entry.second.met_in != round_) missing.emplace_back(entry.second.added_in, entry.first);
    std::sort(missing.begin(), missing.end());
    for (const auto& entry : missing) {
      remove(known_[entry.second]);
      known_.erase(entry.second);
    }
  }

  void check(cairn_status status) {
    if (status < 0 && error_.empty()) error_ = cairn_last_error(context_);
  }

  const cairn_context* context_;
  cairn_world* mesh_;
  Options options_;
  std::unordered_map<const b2Fixture*, Known> known_;
  Outline outline_;
  std::uint64_t round_ = 0;
  std::uint64_t additions_ = 0;
  std::string error_;
};

} // namespace cairn_box2d

#endif
