import cairn.agents;
import cairn.core;
import cairn.mesh;
import cairn.registry;
import cairn.std;

namespace cairn {
namespace {

constexpr std::array<OptionSpec, 3> cone_options{{
    {"range", "How far it sees", 10},
    {"angle", "The whole width of the cone, in degrees", 120, 0, 360},
    {"step", "The most degrees between two rays; a narrower gap may go unnoticed", 2, 0.01, 90},
}};

/// Looks at a contour's corners and nearest points, and along a fan of rays. All is in the mesh's steps.
class ConeScanner final : public Scanner {
public:
  ConeScanner(const Setup& setup, const Settings& settings)
      : range_(settings.number("range")), fan_(setup.memory) {
    const double half = radians(settings.number("angle") / 2);
    least_cosine_ = direction_at(half).x - 1e-9;
    const int each_side = std::max(static_cast<int>(std::ceil(half / radians(settings.number("step")))), 1);
    for (int ray = -each_side; ray <= each_side; ++ray) fan_.push_back(direction_at(half * ray / each_side));
  }

  [[nodiscard]] Box region(Scene& scene, const Eye& eye) const override {
    return scene.around(eye.position, range_);
  }

  [[nodiscard]] bool is_visible(Scene& scene, const Eye& eye, const Contour& contour) const override {
    const double gap = contour.distance_to(eye.position);
    if (gap == 0 || gap > range_) return gap == 0;
    const Lattice& lattice = scene.mesh().lattice();
    const Vec3 ahead = unit({eye.heading.x, eye.heading.y / lattice.y_scale});
    const View view{scene,
                    lattice.to_steps(eye.position),
                    {ahead.x, ahead.y},
                    scene.obstacles_within(eye.position, range_)};
    bool visible = false;
    contour.for_each_edge([&](Vec2 from, Vec2 to) {
      visible = visible || sees(view, from) || sees(view, nearest_on_segment(from, to, view.eye));
      for (std::size_t at = 0; at < fan_.size() && !visible; ++at) {
        const Vec2 ray = view.ahead * fan_[at].x + Vec2{-view.ahead.y, view.ahead.x} * fan_[at].y;
        if (cross(ray, from - view.eye) * cross(ray, to - view.eye) < 0)
          visible = sees(view, meet_line(from, to, view.eye, ray));
      }
    });
    return visible;
  }

private:
  struct View {
    Scene& scene;
    Vec2 eye;
    Vec2 ahead;
    std::span<const Contour> occluders;
  };

  [[nodiscard]] bool sees(const View& view, Vec2 point) const {
    const Lattice& lattice = view.scene.mesh().lattice();
    const double away = distance(point, view.eye);
    if (away * lattice.resolution > range_ || dot(point - view.eye, view.ahead) < least_cosine_ * away)
      return false;
    // The ray stops short, so that neither the contour nor a wall flush with it is in its own way.
    constexpr double shortfall = 2 * tolerance_steps;
    if (away <= shortfall) return true;
    const Vec2 end = point + (view.eye - point) * (shortfall / away);
    bool hidden = false;
    for (std::size_t at = 0; at < view.occluders.size() && !hidden; ++at)
      view.occluders[at].for_each_edge([&](Vec2 from, Vec2 to) {
        // A ray through a corner is stopped by the edge on its left, or it would slip into the obstacle.
        hidden = hidden || (side(from, to, view.eye) * side(from, to, end) < 0 &&
                            (side(view.eye, end, from) > 0) != (side(view.eye, end, to) > 0));
      });
    return !hidden && view.scene.ground_allows_sight(lattice.to_world(view.eye), lattice.to_world(end));
  }

  double range_;
  double least_cosine_ = 0;
  /// For a heading along x.
  Vector<Vec3> fan_;
};

} // namespace

Plugin scanner_cone_plugin() {
  return Plugin::of<Scanner, ConeScanner>({.name = "cone",
                                           .description = "Sees what lies ahead, with nothing in between",
                                           .options = cone_options,
                                           .worlds = WorldKind::mesh});
}

} // namespace cairn
