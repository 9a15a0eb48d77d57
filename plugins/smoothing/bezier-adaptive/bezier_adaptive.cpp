import cairn.core;
import cairn.registry;
import cairn.smoothing;
import cairn.smoothing.curves;
import cairn.std;

namespace cairn {
namespace {

constexpr std::array<OptionSpec, 4> bezier_adaptive_options{{
    samples_option,
    {"tightness", "How much a sharp turn shortens the handles", 0.5, 0, 1},
    {"roundness", "The length of a handle, as a share of its segment", 0.5, 0, 1},
    {"max_corner_distance", "The longest handle", 50},
}};

class BezierAdaptive final : public SegmentBender {
public:
  BezierAdaptive(const Setup& /*setup*/, const Settings& settings)
      : SegmentBender(settings), tightness_(settings.number("tightness")),
        roundness_(settings.number("roundness")), longest_handle_(settings.number("max_corner_distance")) {}

private:
  /// The cosine of about ten degrees.
  static constexpr double nearly_straight = 0.984;

  [[nodiscard]] Handles handles_for(const Stretch& stretch) const override {
    const double span = distance(stretch.from, stretch.to);
    const double alignment = dot(unit(stretch.from - stretch.before), unit(stretch.after - stretch.from));
    if (stretch.first || stretch.last || alignment > nearly_straight)
      return handles_of_length(stretch, span / 4);
    const double sharpness = alignment < 0 ? 0.8 : 0.5;
    return handles_of_length(stretch,
                             std::min(longest_handle_, span * roundness_ * (1 - sharpness * tightness_)));
  }

  double tightness_;
  double roundness_;
  double longest_handle_;
};

} // namespace

Plugin smoothing_bezier_adaptive_plugin() {
  return Plugin::of<Smoother, BezierAdaptive>(
      {.name = "bezier-adaptive",
       .description = "Cubic curves through every waypoint, tighter at sharp turns",
       .options = bezier_adaptive_options});
}

} // namespace cairn
