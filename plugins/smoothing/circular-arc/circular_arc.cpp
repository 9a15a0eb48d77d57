import cairn.core;
import cairn.registry;
import cairn.smoothing;
import cairn.smoothing.curves;
import cairn.std;

namespace cairn {
namespace {

constexpr std::array<OptionSpec, 2> circular_arc_options{{
    samples_option,
    {"radius", "How far from its corner an arc starts; at a right angle, that is its radius", 60},
}};

class CircularArc final : public CornerCutter {
public:
  CircularArc(const Setup& /*setup*/, const Settings& settings)
      : CornerCutter(settings, 1), reach_(settings.number("radius")) {}

private:
  /// Neighbouring arcs take at most half of their segment each, so that the path never runs backwards.
  [[nodiscard]] Cut cut_for(const Corner& corner) const override {
    const double in = distance(corner.at, corner.before);
    const double out = distance(corner.at, corner.after);
    const double reach =
        std::min({reach_, corner.follows_corner ? in / 2 : in, corner.precedes_corner ? out / 2 : out});
    return {mix(corner.at, corner.before, reach / in), corner.at, mix(corner.at, corner.after, reach / out)};
  }

  void write_curve(const Cut& cut, Vector<Vec3>& curve) const override {
    const Vec3 ahead = unit(cut.corner - cut.start);
    const Vec3 onward = unit(cut.end - cut.corner);
    const double bend = length(onward - ahead);
    if (bend == 0) return sample(samples(), cut.end, curve, [&](double /*t*/) { return cut.end; });
    const Vec3 inward = unit(onward - ahead * dot(ahead, onward));
    const double radius = distance(cut.start, cut.corner) * length(onward + ahead) / bend;
    const double turn = angle_between(ahead, onward);
    sample(samples(), cut.end, curve, [&](double t) {
      const Vec3 heading = direction_at(turn * t);
      return cut.start + ahead * (radius * heading.y) + inward * (radius * (1 - heading.x));
    });
  }

  double reach_;
};

} // namespace

Plugin smoothing_circular_arc_plugin() {
  return Plugin::of<Smoother, CircularArc>({.name = "circular-arc",
                                            .description = "Cuts each corner with an arc of a circle",
                                            .options = circular_arc_options});
}

} // namespace cairn
