import cairn.core;
import cairn.registry;
import cairn.smoothing;
import cairn.smoothing.curves;
import cairn.std;

namespace cairn {
namespace {

constexpr std::array<OptionSpec, 2> bezier_cubic_options{{
    samples_option,
    {"offset", "The length of a handle, as a share of its segment", 0.4, -1000, 1000},
}};

class BezierCubic final : public SegmentBender {
public:
  BezierCubic(const Setup& /*setup*/, const Settings& settings)
      : SegmentBender(settings), offset_(settings.number("offset")) {}

private:
  [[nodiscard]] Handles handles_for(const Stretch& stretch) const override {
    return handles_of_length(stretch, distance(stretch.from, stretch.to) * offset_);
  }

  double offset_;
};

} // namespace

Plugin smoothing_bezier_cubic_plugin() {
  return Plugin::of<Smoother, BezierCubic>({.name = "bezier-cubic",
                                            .description = "Wide cubic curves through every waypoint",
                                            .options = bezier_cubic_options});
}

} // namespace cairn
