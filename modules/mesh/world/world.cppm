/// A navigation mesh as searches see it: convex polygons and the links between them, whoever built those.
export module cairn.mesh.world;

export import :chunk;
export import :disc;
export import :floor;
export import :ground;
export import :islands;
export import :open_reach;
export import :plane;
export import :surface;
import cairn.core;
import cairn.std;

export namespace cairn {

struct RayHit {
  /// How far one gets.
  Vec3 point;
  bool blocked = false;
  /// If blocked: of length 1, pointing away from the wall.
  Vec3 normal;
};

struct MeshPolygon {
  /// Counts the polygons chunk by chunk; imported ones keep their order. It lasts until the next rebuild.
  std::size_t number;
  Vec3 centre;
  double cost;
  Tags tags = 0;
};

/// Where an area may lie, in steps.
struct AreaBounds {
  Rect box;
  double cost;
  Tags tags;

  [[nodiscard]] constexpr auto key() const {
    return std::pair(std::array{box.low.x, box.low.y, box.high.x, box.high.y, cost}, tags);
  }
  constexpr bool operator==(const AreaBounds& other) const { return key() == other.key(); }
  constexpr bool operator<(const AreaBounds& other) const { return key() < other.key(); }
};

inline Tags closed_by(const Filter* filter) { return filter != nullptr ? filter->excluded() : Tags{0}; }

/// It only answers questions. A builder derives from it, and keeps the surface and the passages current.
class MeshWorld : public World {
public:
  // Questions, which any number of threads may ask. Every point that they return is on the mesh.

  [[nodiscard]] bool is_walkable(Vec3 point) const { return locate(point).has_value(); }
  [[nodiscard]] std::optional<MeshPolygon> polygon_at(Vec3 point) const;
  [[nodiscard]] std::optional<Vec3> nearest_point(Vec3 point, double reach = infinity) const;
  /// Nothing if `from` is off the mesh.
  [[nodiscard]] std::optional<RayHit> raycast(Vec3 from, Vec3 to) const;
  [[nodiscard]] bool is_clear(std::span<const Vec3> line) const { return is_clear(line, nullptr); }
  /// Uniform by area, and the same for the same seed. With `from`, among the points that it can reach.
  [[nodiscard]] std::optional<Vec3> random_point(std::uint64_t seed,
                                                 std::optional<Vec3> from = std::nullopt) const;
  [[nodiscard]] bool is_reachable(Vec3 from, Vec3 to) const;

  [[nodiscard]] std::size_t chunk_count() const;
  [[nodiscard]] std::size_t polygon_count() const;
  [[nodiscard]] double area() const;
  [[nodiscard]] std::size_t component_count() const { return islands()->component_count(); }

  /// It holds every polygon, and may be larger.
  [[nodiscard]] inline Box bounds() const {
    return {lattice_.to_world(surface().bounds().low), lattice_.to_world(surface().bounds().high)};
  }

  /// For drawing: calls `visit(from, to, is_wall)` once for each edge.
  template <class Visit>
  void for_each_edge(Visit&& visit) const {
    for (std::uint32_t slot = 0; slot < surface().slot_count(); ++slot)
      for (std::uint32_t at = 0; surface().built(slot) && at < surface().chunk(slot).edges().size(); ++at) {
        const Chunk::Edge& edge = surface().edge({slot, at});
        const Vec2 head = surface().chunk(slot).head(at);
        const bool is_wall = edge.beyond == Chunk::Beyond::wall;
        if (is_wall || edge.from < head)
          visit(corner_of({slot, at}, edge.from), corner_of({slot, at}, head), is_wall);
      }
  }

  /// Calls `visit` with a span of each polygon's corners, anticlockwise.
  template <class Visit>
  void for_each_polygon(Visit&& visit) const {
    Vector<Vec3> corners(memory());
    for (std::uint32_t slot = 0; slot < surface().slot_count(); ++slot)
      for (std::uint32_t at = 0; surface().built(slot) && at < surface().chunk(slot).edges().size(); ++at) {
        corners.push_back(corner_of({slot, at}, surface().edge({slot, at}).from));
        if (!surface().edge({slot, at}).last) continue;
        visit(std::span<const Vec3>(corners));
        corners.clear();
      }
  }

  // For searches.

  [[nodiscard]] inline const Lattice& lattice() const { return lattice_; }
  [[nodiscard]] inline const Surface& surface() const { return *surface_; }
  /// In the order of the polygons that they leave.
  [[nodiscard]] inline std::span<const Passage> passages() const { return ways_.passages; }
  /// Whether every path costs its length: there are no areas, and no links that are on the mesh.
  [[nodiscard]] inline bool is_uniform() const { return ways_.areas.empty() && ways_.passages.empty(); }
  [[nodiscard]] inline std::span<const AreaBounds> areas() const { return ways_.areas; }
  /// For a unit of distance on the ground; at most 1.
  [[nodiscard]] inline double least_area_cost() const { return ways_.least_area_cost; }
  [[nodiscard]] inline const GroundMark& ground_mark() const { return ways_.ground; }
  /// Whether the surface is its own bare ground.
  [[nodiscard]] virtual bool is_bare() const { return true; }
  /// Null if that cannot be told before the next rebuild, or at all.
  [[nodiscard]] virtual Owned<BareGround> begin_bare_ground() const { return nullptr; }
  /// No path costs less than this times the distance between its ends.
  [[nodiscard]] inline double least_cost() const { return ways_.least_cost; }
  [[nodiscard]] std::optional<Spot> locate(Vec3 point, Tags closed = 0) const;
  [[nodiscard]] std::optional<Spot> nearest_spot(Vec3 point, double reach) const;
  [[nodiscard]] Spot closest_reachable(const Spot& start, Vec3 target) const;
  /// Replaces `points` with the corners of a short way onto the mesh, from a point that is off it. The way
  /// crosses no outline, and no obstacle but those that hold the point. It is empty if the point is shut in.
  /// Returns its work.
  virtual std::uint64_t find_way_onto(Vec3 point, Vector<Vec3>& points) const = 0;
  [[nodiscard]] inline bool is_labelled() const { return static_cast<bool>(ways_.islands); }
  /// False only if there is no path.
  [[nodiscard]] bool may_connect(MeshRef from, MeshRef to) const;

  /// The anchor's point is on the mesh. It is located anew unless the anchor's polygon holds it.
  [[nodiscard]] Spot spot_of(const Anchor& anchor, Tags closed = 0) const;
  /// A point that `locate` leads back to the same place from.
  [[nodiscard]] Vec3 point_of(const Spot& spot) const {
    return place_of(surface(), {spot.polygon, surface().unambiguous(spot)});
  }
  /// With its height. The surface is this mesh's, or was.
  [[nodiscard]] inline Vec3 place_of(const Surface& surface, const Spot& spot) const {
    const Vec3 flat = lattice_.to_world(spot.point);
    return {flat.x, flat.y, has_storeys() ? surface.height_at(spot) : 0};
  }
  [[nodiscard]] inline bool has_storeys() const { return traits().has_heights; }
  /// Nothing on a flat mesh.
  [[nodiscard]] inline std::optional<Storey> storey_at(Vec3 point) const {
    return has_storeys() ? std::optional(Storey{point.z, headroom_}) : std::nullopt;
  }
  [[nodiscard]] Disc disc_round(Vec3 centre, double within) const;
  /// Appends a taut line through `corners` to the points, without the kinks that rounding has left. On a mesh
  /// with storeys it follows the ground.
  void write_line(Vec3 from, std::span<const Vec2> corners, Vec3 to, Vector<Vec3>& points) const;
  /// How many of a route's points, from the first, one can still pass: all, if it is open.
  [[nodiscard]] std::size_t count_open(std::span<const Vec3> points, std::span<const PathLink> links,
                                       const Filter* filter) const;

  [[nodiscard]] Owned<WorldContext> make_context() const final;
  Status locate_end(const Request& request, End::Role role, Anchor& anchor, Vector<Arc>& scratch) const final;
  [[nodiscard]] std::optional<GoalArea> goal_area(const Request& request) const final {
    std::optional<GoalArea> area = World::goal_area(request);
    if (area) area->y_scale = lattice_.y_scale;
    if (area && has_storeys()) area->rise = rise_within(area->within);
    return area;
  }
  [[nodiscard]] double ground_distance(Vec3 a, Vec3 b) const final { return lattice_.ground_distance(a, b); }
  [[nodiscard]] double headroom() const final { return headroom_; }
  [[nodiscard]] Vec3 on_floor(Vec3 point) const final;
  /// Turns count: obstacles that touch at a turn seal it.
  [[nodiscard]] bool is_clear(std::span<const Vec3> line, const Filter* filter) const final;
  [[nodiscard]] Cast cast(const Stance& from, Vec3 to) const final;
  [[nodiscard]] bool may_reach(const Anchor& start, const Anchor& goal) const final;
  /// Until the next rebuild, questions of reachability then take constant time.
  std::size_t label_components() final;
  void begin_label_repair(const Anchor& start) final;
  bool repair_labels(Budget& budget) final;
  [[nodiscard]] Budget label_repair_work() const final;
  bool still_shortest(Route& route, const Filter* filter, Vector<Arc>& scratch) const final;
  [[nodiscard]] double least_cost_rate() const final { return least_cost(); }
  /// A change of areas or links may have made anything cheaper, and so beats every course.
  [[nodiscard]] bool is_as_planned(const Walker& walker, double /*until*/) const final {
    return !walker.course.approximate;
  }
  void depart(const Walker& walker, Request& request) const final;
  void lay_course(const Walker& walker, const Request& request, const RouteKey& ends, const Path& path,
                  Vec3 target) const final;

protected:
  /// What is known of getting about on the surface.
  struct Ways {
    explicit Ways(Memory memory) : passages(memory), areas(memory) {}

    Vector<Passage> passages;
    Vector<AreaBounds> areas;
    double least_area_cost = 1;
    double least_cost = 1;
    GroundMark ground;
    /// Null until it is labelled.
    Shared<const Islands> islands;
  };

  /// The surface keeps `radius` from every wall. With a finite headroom it has storeys.
  MeshWorld(const Lattice& lattice, double radius, Memory memory, double headroom = infinity)
      : World({.kind = WorldKind::mesh, .has_heights = headroom < infinity, .has_tags = true}, memory),
        ways_(memory), lattice_(lattice), radius_(radius), headroom_(headroom) {}

  [[nodiscard]] NearestSpot search_around(Vec3 point, double reach) const;

  const Surface* surface_ = nullptr;
  Ways ways_;

private:
  class Context;

  /// The polygons that can be reached from one, with links followed only the way they lead.
  class Reach {
  public:
    Reach(const MeshWorld& mesh, Shared<const Islands> islands, MeshRef start);

    bool operator()(MeshRef polygon) const {
      const std::uint32_t island = islands_->of(surface_, polygon);
      return island == own_ || (!linked_.empty() && linked_[island] != 0);
    }

  private:
    const Surface& surface_;
    Shared<const Islands> islands_;
    std::uint32_t own_;
    Vector<std::uint8_t> linked_;
  };

  [[nodiscard]] Shared<const Islands> islands() const;

  [[nodiscard]] inline Vec3 corner_of(MeshRef edge, Vec2 point) const {
    return place_of(surface(), {surface().owner(edge), point});
  }
  /// The same place, at the spot's height.
  [[nodiscard]] inline Vec3 above(const Spot& spot, Vec3 point) const {
    return {point.x, point.y, place_of(surface(), spot).z};
  }
  /// Enough for a slope of 45 degrees.
  [[nodiscard]] inline double rise_within(double within) const { return std::max(within, headroom_ / 2); }
  /// Where a polygon holds the point, if it still does and is on the point's storey.
  [[nodiscard]] std::optional<Spot> spot_in(MeshRef polygon, Vec3 point, Tags closed) const;

  /// Appends the straight way from the spot, which is the last point, and moves the spot to its end. Its
  /// polygon may then be any of the right floor.
  void drape(Spot& spot, Vec2 to, Vector<Vec3>& points) const;
  [[nodiscard]] std::size_t count_open_on_storeys(std::span<const Vec3> points,
                                                  std::span<const PathLink> links, Tags closed) const;

  Lattice lattice_;
  double radius_;
  double headroom_;
  /// While the labels are being repaired.
  Shared<Islands> next_islands_;
  std::uint64_t next_islands_version_ = 0;
};

} // namespace cairn

template <>
inline constexpr cairn::WorldKind cairn::kind_of<cairn::MeshWorld> = cairn::WorldKind::mesh;
