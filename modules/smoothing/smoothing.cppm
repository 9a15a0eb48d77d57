/// The smoothing interface: polyline in, polyline out.
export module cairn.smoothing;

import cairn.core;
import cairn.registry;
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
    /// The same in slices. `next` is 0 at first, and keeps its place. Returns whether it has ended, which by
    /// default it does at once.
    virtual bool smooth_in_slices(std::span<const Vec3> waypoints, Vector<Vec3>& curve, std::size_t& /*next*/,
                                  Budget& budget) const {
      smooth(waypoints, curve);
      budget.spend(curve.size() / points_per_work);
      return true;
    }
    /// Whether its curves pass inside the corners, which then have to move away from any wall that they
    /// touch.
    [[nodiscard]] virtual bool cuts_corners() const { return false; }

    /// By which a saved crowd makes it again. Nothing, unless a registry made it.
    std::optional<Choice> made_from;

  protected:
    static constexpr std::size_t points_per_work = 4;
  };

  } // namespace cairn
}
