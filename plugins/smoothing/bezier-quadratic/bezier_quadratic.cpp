import cairn.core;
import cairn.registry;
import cairn.smoothing;
import cairn.smoothing.curves;
import cairn.std;

namespace cairn {
namespace {

constexpr std::array<OptionSpec, 2> bezier_quadratic_options{{
    samples_option,
    {"radius", "From tight curves at every turn (0) to wide ones at clear turns only (1)", 0.8, 0, 1},
}};

class BezierQuadratic final : public CornerCutter {
public:
  BezierQuadratic(const Setup& /*setup*/, const Settings& settings)
      : CornerCutter(settings, 1 + 15 * settings.number("radius")),
        share_(0.1 + 0.4 * settings.number("radius")) {}

private:
  [[nodiscard]] Cut cut_for(const Corner& corner) const override {
    return {mix(corner.at, corner.before, share_), corner.at, mix(corner.at, corner.after, share_)};
  }

  void write_curve(const Cut& cut, Vector<Vec3>& curve) const override {
    sample(samples(), cut.end, curve,
           [&](double t) { return mix(mix(cut.start, cut.corner, t), mix(cut.corner, cut.end, t), t); });
  }

  double share_;
};

} // namespace

Plugin smoothing_bezier_quadratic_plugin() {
  return Plugin::of<Smoother, BezierQuadratic>({.name = "bezier-quadratic",
                                                .description = "Cuts each corner with a quadratic curve",
                                                .options = bezier_quadratic_options});
}

} // namespace cairn
