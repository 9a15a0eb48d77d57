import cairn.agents;
import cairn.core;
import cairn.registry;
import cairn.std;

namespace cairn {
namespace {

constexpr std::array<OptionSpec, 1> radius_scanner_options{{{"range", "How far it sees", 10}}};

class RadiusScanner final : public Scanner {
public:
  RadiusScanner(const Setup& /*setup*/, const Settings& settings) : range_(settings.number("range")) {}

  [[nodiscard]] Box region(Scene& scene, const Eye& eye) const override {
    return scene.around(eye.position, range_);
  }
  [[nodiscard]] bool is_visible(Scene& /*scene*/, const Eye& eye, const Contour& contour) const override {
    return contour.distance_to(eye.position) <= range_;
  }

private:
  double range_;
};

} // namespace

Plugin scanner_radius_plugin() {
  return Plugin::of<Scanner, RadiusScanner>(
      {.name = "radius",
       .description = "Sees whatever comes within its range, through walls",
       .options = radius_scanner_options,
       .worlds = WorldKind::mesh});
}

} // namespace cairn
