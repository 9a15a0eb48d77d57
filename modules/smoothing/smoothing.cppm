/// The smoothing interface: polyline in, polyline out.
export module cairn.smoothing;

import cairn.core;
import cairn.std;

export extern "C++" {
  namespace cairn {

  /// It holds only settings, so any number of threads may share one.
  class Smoother {
  public:
    static constexpr std::string_view interface_name = "smoothing";
    struct Setup {
      Memory memory;
    };

    virtual ~Smoother() = default;

    /// Replaces `curve` with a line that starts and ends where `waypoints` does. The two must not overlap.
    virtual void smooth(std::span<const Vec3> waypoints, Vector<Vec3>& curve) const = 0;
  };

  } // namespace cairn
}
