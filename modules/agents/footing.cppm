export module cairn.agents:footing;

import cairn.cache;
import cairn.core;
import cairn.graph;
import cairn.navigation;
import cairn.smoothing;
import cairn.std;
import :course;

export namespace cairn {

/// All that following a path needs to know about one kind of world.
class Footing {
public:
  static Owned<Footing> make_for(WorldKind kind, Memory memory);

  explicit Footing(Memory memory)
      : points_(memory), arcs_(memory), route_(memory), corners_(memory), bends_(memory) {}
  virtual ~Footing() = default;

  /// An agent, as the world sees it.
  struct Walker {
    const Navigator& navigator;
    const Filter* filter;
    Vec3 position;
    Course& course;
  };

  [[nodiscard]] virtual double ground_distance(const World& /*world*/, Vec3 a, Vec3 b) const {
    return distance(a, b);
  }
  [[nodiscard]] virtual std::optional<Vec3> position_of(const World& /*world*/, NodeId /*node*/) const {
    return std::nullopt;
  }

  /// Sets the request's start.
  virtual void depart(const Walker& walker, Request& request) = 0;
  /// Replaces the course with the path that `finder` found for that request, leading to `target` if it can.
  void adopt(const Walker& walker, const Request& request, Finder& finder, const Path& path, Vec3 target,
             const Smoother* smoother);

  /// Whether the course can be walked from here up to a distance.
  virtual bool is_open(const Walker& walker, double until);
  /// Whether what is left of the course, which was the shortest at that version, still is.
  virtual bool still_shortest(const Walker& walker, std::uint64_t version) = 0;

protected:
  /// Sets the course's nodes, and a line along them without distances.
  virtual void lay(const Walker& walker, const Request& request, const RouteKey& ends, const Path& path,
                   Vec3 target) = 0;
  /// How many of the first legs could be off the ground.
  [[nodiscard]] virtual std::size_t doubtful_legs(const Walker& /*walker*/) const { return 0; }
  [[nodiscard]] virtual bool is_clear(const Walker& walker, std::span<const Vec3> line) const;
  /// For `route_`, once its ends and nodes are set.
  bool costs_as_planned(const Walker& walker, double from_mark, std::uint64_t version);

  Vector<Vec3> points_;
  Vector<Arc> arcs_;
  Route route_;

private:
  void smooth(Finisher& finisher, const Smoother& smoother, const Filter* filter, bool under_way);
  void reshape(Course& course);

  Vector<Vec3> corners_;
  Vector<Course::Bend> bends_;
};

} // namespace cairn
