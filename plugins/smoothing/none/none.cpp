import cairn.core;
import cairn.registry;
import cairn.smoothing;
import cairn.std;

namespace cairn {
namespace {

class NoSmoother final : public Smoother {
public:
  NoSmoother(const Setup& /*setup*/, const Settings& /*settings*/) {}

  void smooth(std::span<const Vec3> waypoints, Vector<Vec3>& curve) const override {
    curve.assign(waypoints.begin(), waypoints.end());
  }
};

} // namespace

Plugin smoothing_none_plugin() {
  return Plugin::of<Smoother, NoSmoother>(
      {.name = "none", .description = "Leaves the waypoints as they are"});
}

} // namespace cairn
