/// The avoidance interface: bodies say where they want to go, and a plugin says where they do.
export module cairn.avoidance;

export import :body;
export import :neighbours;
export import :point_index;
import cairn.core;
import cairn.registry;
import cairn.std;

export namespace cairn {

/// The velocities whose part along `normal`, which has length 1, is at most `limit`.
struct HalfPlane {
  Vec2 normal;
  double limit = 0;
};

} // namespace cairn

export extern "C++" {
  namespace cairn {

  class Walls {
  public:
    virtual ~Walls() = default;
    /// What keeps a body from the first wall that it would meet at this velocity. Standing still obeys it.
    virtual std::optional<HalfPlane> in_the_way(std::size_t body, Vec2 velocity) = 0;
  };

  /// It keeps nothing from one step to the next but what is in the bodies, so that a crowd can be saved.
  class Avoidance {
  public:
    static constexpr std::string_view interface_name = "avoidance";
    struct Setup {
      Memory memory;
    };

    virtual ~Avoidance() = default;

    /// Sets each body's velocity for a step of so many seconds, in which none goes more than
    /// `Body::longest_stride` of its radius. The crowd shortens a step that would end in a wall.
    virtual void steer(std::span<Body> bodies, const Neighbours& neighbours, Walls& walls,
                       double seconds) = 0;
    /// A promise that bodies which are apart stay apart, also if their steps are shortened. Without it,
    /// it is told of no neighbours.
    [[nodiscard]] virtual bool keeps_apart() const { return true; }

    /// By which a saved crowd makes it again. Nothing, unless a registry made it.
    std::optional<Choice> made_from;
  };

  } // namespace cairn
}
