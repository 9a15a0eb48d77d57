/// The scanner interface: what an agent sees of a scene.
export module cairn.agents:scanner;

import cairn.core;
import cairn.mesh;
import cairn.registry;
import cairn.std;
import :contour;
import :scene;

export namespace cairn {

struct Eye {
  Vec3 position;
  /// Of any length but 0.
  Vec3 heading{1, 0};
};

} // namespace cairn

export extern "C++" {
  namespace cairn {

  /// It holds only settings, so any number of agents may share one.
  class Scanner {
  public:
    static constexpr std::string_view interface_name = "scanner";
    struct Setup {
      Memory memory;
    };

    virtual ~Scanner() = default;

    /// A box round all that can be seen. Its chunks become known ground.
    [[nodiscard]] virtual Box region(Scene& scene, const Eye& eye) const = 0;
    /// It is also asked about remembered contours, where the scene may have nothing.
    [[nodiscard]] virtual bool is_visible(Scene& scene, const Eye& eye, const Contour& contour) const = 0;

    /// Appends the ids of the obstacles that are seen. Only the `news` matter: those in the region that the
    /// agent does not know as they are now.
    virtual void find_seen(Scene& scene, const Eye& eye, std::span<const Contour> news,
                           Vector<ShapeId>& seen) const {
      for (const Contour& contour : news)
        if (is_visible(scene, eye, contour)) seen.push_back(contour.id());
    }

    /// By which a saved crowd makes it again. Nothing, unless a registry made it.
    std::optional<Choice> made_from;
  };

  } // namespace cairn
}
