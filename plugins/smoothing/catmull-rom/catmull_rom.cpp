import cairn.core;
import cairn.registry;
import cairn.smoothing;
import cairn.smoothing.curves;
import cairn.std;

namespace cairn {
namespace {

constexpr std::array<OptionSpec, 1> catmull_rom_options{samples_option};

class CatmullRom final : public SegmentBender {
public:
  CatmullRom(const Setup& /*setup*/, const Settings& settings) : SegmentBender(settings) {}

private:
  [[nodiscard]] Handles handles_for(const Stretch& stretch) const override {
    return {(stretch.to - stretch.before) / 6, (stretch.after - stretch.from) / 6};
  }
};

} // namespace

Plugin smoothing_catmull_rom_plugin() {
  return Plugin::of<Smoother, CatmullRom>({.name = "catmull-rom",
                                           .description = "A Catmull-Rom spline through every waypoint",
                                           .options = catmull_rom_options});
}

} // namespace cairn
