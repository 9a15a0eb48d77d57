import cairn.core;
import cairn.flood;
import cairn.mesh.world;
import cairn.meshes.estimate;
import cairn.meshes.search;
import cairn.meshes.stops;
import cairn.meshes.wavefront;
import cairn.registry;
import cairn.std;

namespace cairn {
namespace {

using meshes::LitCone;
using meshing::count_of;
using meshing::no_index;

class WavefrontFlood final : public Flood {
public:
  WavefrontFlood(const Setup& setup, const Settings& settings)
      : mesh_(*setup.world.as<MeshWorld>()), lattice_(mesh_.lattice()), memory_(setup.memory),
        surface_(memory_, 0), wavefront_(settings.number("tolerance"), memory_) {}

  void start(const FloodQuery& query) override {
    surface_ = mesh_.surface();
    passages_.assign(mesh_.passages().begin(), mesh_.passages().end());
    filter_ = query.filter != nullptr ? *query.filter : Filter();
    max_cost_ = query.max_cost / lattice_.resolution;
    backward_ = query.backward;
    has_exits_ = !query.exit_places.empty();
    first_seed_ = query.seed_places.front().point;
    exit_points_.clear();
    for (const Anchor& exit : query.exit_places) exit_points_.push_back(exit.point);
    seeds_.assign(*this, query.seed_places, backward_ ? query.within : std::nullopt);
    exits_.assign(*this, query.exit_places, query.within);
    if (has_exits_) aim_at_exits();
    wavefront_.start(surface_, passages_,
                     {seeds_.spots, seeds_.discs, exits_.spots, exits_.discs, &filter_,
                      has_exits_ ? &estimate_ : nullptr, mesh_.least_area_cost(), max_cost_, backward_,
                      !has_exits_});
    stages_ = {};
    reached_.clear();
  }

  Status step(Budget& budget) override {
    stages_.resume(budget).until([&](Budget& slice) { return wavefront_.run(slice); });
    if (!has_exits_) index_cones();
    if (!has_exits_ && !backward_) list_polygons();
    if (!stages_.done()) return Status::in_progress;
    return !has_exits_ || wavefront_.arrival().cost < infinity ? Status::success : Status::no_path;
  }

  [[nodiscard]] std::optional<std::uint64_t> expanded() const override { return wavefront_.expanded(); }
  [[nodiscard]] std::span<const Reached> reached() const override { return reached_; }
  [[nodiscard]] std::size_t exit_taken() const override { return wavefront_.arrival().goal; }

  void write_route(Path& path) const override {
    const Spot& end = wavefront_.arrival().spot;
    path.cost = wavefront_.write_route(route_) * lattice_.resolution;
    path.approximate = wavefront_.is_approximate();
    const Vec3 exit = exits_.discs.empty() ? exit_points_[exit_taken()]
                                           : mesh_.point_of({end.polygon, quantised(end.point)});
    meshes::write_waypoints(mesh_, passages_, first_seed_, route_, exit, corners_, path);
  }

  [[nodiscard]] Vec3 entry_of(NodeId node) const override {
    const LitCone& cone = wavefront_.lit()[cheapest_cone_in(node)];
    const Vec2 entry = wavefront_.entry_of(cone);
    return mesh_.place_of(surface_,
                          {cone.polygon, surface_.unambiguous(surface_.inside(cone.polygon, entry))});
  }

  [[nodiscard]] std::optional<FlowStep> step_from(Vec3 place) const override {
    const std::optional<Spot> spot =
        surface_.locate(lattice_.to_steps(place), filter_.excluded(), mesh_.storey_at(place));
    if (!spot) return std::nullopt;
    for (const Disc& disc : seeds_.discs)
      if (distance(disc.centre, spot->point) <= disc.radius + tolerance_steps &&
          disc.reaches_floor(surface_.chunk(spot->polygon.slot), spot->polygon.index, spot->point))
        return FlowStep{no_node, {place.x, place.y, surface_.height_at(*spot)}, 0};
    double least = infinity;
    std::uint32_t source = no_index;
    surface_.for_each_polygon_at(
        *spot,
        [&](MeshRef polygon) {
          for (std::uint32_t at = latest_cone_[number_of(polygon)]; at != no_index; at = earlier_cone_[at])
            if (const double cost = wavefront_.cost_in(wavefront_.lit()[at], spot->point); cost < least)
              least = cost, source = wavefront_.lit()[at].source;
        },
        filter_.excluded());
    if (source == no_index || least > max_cost_) return std::nullopt;
    const meshes::Waypoint next = wavefront_.step_back(source, spot->point);
    Vec3 point = lattice_.to_world(next.point);
    if (mesh_.has_storeys())
      point.z = next.passage != no_index
                    ? passages_[next.passage].heights[1]
                    : surface_.height_at(surface_.walk(*spot, quantised(next.point)).end);
    return FlowStep{no_node, point, least * lattice_.resolution,
                    next.passage != no_index ? passages_[next.passage].link : 0};
  }

private:
  struct Places {
    explicit Places(Memory memory) : spots(memory), discs(memory) {}

    void assign(const WavefrontFlood& flood, std::span<const Anchor> anchors, std::optional<double> within) {
      spots.clear();
      discs.clear();
      for (const Anchor& anchor : anchors)
        within ? discs.push_back(flood.mesh_.disc_round(anchor.point, *within))
               : spots.push_back(flood.mesh_.spot_of(anchor, flood.filter_.excluded()));
    }

    Vector<Spot> spots;
    Vector<Disc> discs;
  };

  void aim_at_exits() {
    Rect box;
    for (const Spot& spot : exits_.spots) box.include(spot.point);
    for (const Disc& disc : exits_.discs) box.include(Rect{disc.centre, disc.centre}.grown(disc.radius));
    estimate_.follow(mesh_, nullptr);
    estimate_.aim({(box.low + box.high) * 0.5, length(box.size()) / 2}, mesh_.least_area_cost(), passages_,
                  &filter_);
  }

  [[nodiscard]] NodeId number_of(MeshRef polygon) const {
    return first_number_[polygon.slot] + polygon.index;
  }

  void index_cones() {
    const std::span<const LitCone> cones = wavefront_.lit();
    stages_.once([&] { first_number_.assign(1, 0); }).sweep(surface_.slot_count(), 8, [&](std::size_t index) {
      const auto slot = static_cast<std::uint32_t>(index);
      first_number_.push_back(first_number_.back() +
                              (surface_.built(slot) ? count_of(surface_.chunk(slot).polygons()) : 0));
    });
    stages_.fill(latest_cone_, first_number_.empty() ? 0 : first_number_.back(), no_index)
        .fill(earlier_cone_, cones.size(), no_index)
        .sweep(cones.size(), 8, [&](std::size_t at) {
          earlier_cone_[at] =
              std::exchange(latest_cone_[number_of(cones[at].polygon)], static_cast<std::uint32_t>(at));
        });
  }

  [[nodiscard]] double entry_cost(std::uint32_t at) const {
    LitCone cone = wavefront_.lit()[at];
    const Vec2 entry = wavefront_.entry_of(cone);
    cone.right = cone.left = {};
    return wavefront_.cost_in(cone, entry);
  }

  [[nodiscard]] std::uint32_t cheapest_cone_in(NodeId polygon) const {
    std::uint32_t best = no_index;
    double least = infinity;
    for (std::uint32_t at = latest_cone_[polygon]; at != no_index; at = earlier_cone_[at])
      if (const double cost = entry_cost(at); cost <= least) least = cost, best = at;
    return best;
  }

  /// Each once, by way of its latest cone.
  void list_polygons() {
    const std::span<const LitCone> cones = wavefront_.lit();
    stages_
        .sweep(cones.size(), 1,
               [&](std::size_t at) {
                 const NodeId polygon = number_of(cones[at].polygon);
                 if (latest_cone_[polygon] != at) return;
                 const std::uint32_t best = cheapest_cone_in(polygon);
                 if (const double cost = entry_cost(best); cost <= max_cost_)
                   reached_.push_back({polygon, neighbour_before(cones[best]), cost * lattice_.resolution});
               })
        .sort(reached_, [](const Reached& a, const Reached& b) {
          return a.cost != b.cost ? a.cost < b.cost : a.node < b.node;
        });
  }

  [[nodiscard]] NodeId neighbour_before(const LitCone& cone) const {
    if (cone.entry == no_index) return no_node;
    return number_of(
        surface_.owner(surface_.across(cone.polygon.slot, surface_.edge({cone.polygon.slot, cone.entry}))));
  }

  const MeshWorld& mesh_;
  Lattice lattice_;
  Memory memory_;
  Surface surface_;
  Vector<Passage> passages_{memory_};
  Filter filter_;
  double max_cost_ = infinity;
  bool backward_ = false;
  bool has_exits_ = false;
  Vec3 first_seed_;
  Vector<Vec3> exit_points_{memory_};
  Places seeds_{memory_};
  Places exits_{memory_};
  meshes::Estimate estimate_{memory_};
  meshes::Wavefront wavefront_;
  Stages stages_;

  /// By slot, as `MeshPolygon::number` counts.
  Vector<NodeId> first_number_{memory_};
  /// A list for each polygon.
  Vector<std::uint32_t> latest_cone_{memory_};
  Vector<std::uint32_t> earlier_cone_{memory_};
  Vector<Reached> reached_{memory_};
  mutable Vector<meshes::Waypoint> route_{memory_};
  mutable Vector<Vec2> corners_{memory_};
};

} // namespace

Plugin flood_refraction_plugin() {
  return Plugin::of<Flood, WavefrontFlood>(
      {.name = "refraction",
       .description = "Ranges, flow fields and the nearest of many goals on a mesh",
       .options = meshes::wavefront_options,
       .worlds = WorldKind::mesh});
}

} // namespace cairn
