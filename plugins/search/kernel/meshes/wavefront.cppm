/// A continuous Dijkstra search over ground of several prices. Windows of a wave travel from polygon to
/// polygon, and where the price changes they are refracted, in beams that are as narrow as the tolerance
/// calls for.
export module cairn.meshes.wavefront;

import cairn.core;
import cairn.kernel;
import cairn.kernel.polygon_trace;
import cairn.mesh.world;
import cairn.meshes.estimate;
import cairn.meshes.refraction;
import cairn.meshes.stops;
import cairn.std;

export namespace cairn::meshes {

/// All of it lasts until the search ends.
struct WaveQuery {
  std::span<const Spot> starts = {};
  std::span<const Disc> start_discs = {};
  std::span<const Spot> goals = {};
  std::span<const Disc> goal_discs = {};
  const Filter* filter = nullptr;
  /// Aimed at the goals, with this as its rate.
  const Estimate* estimate = nullptr;
  double least_price = 1;
  double cost_bound = infinity;
  /// Against the links.
  bool backward = false;
  /// For `lit`.
  bool keeps_cones = false;
  PolygonTrace* trace = nullptr;
};

/// The part of a polygon that lies between two rays from a source. Zero rays mean all of it.
struct LitCone {
  MeshRef polygon;
  std::uint32_t source;
  /// The edge that it comes through, if any.
  std::uint32_t entry;
  Vec2 right;
  Vec2 left;
};

class Wavefront {
public:
  /// Where a path reaches a goal.
  struct Arrival {
    double cost = infinity;
    Spot spot;
    std::uint32_t goal = no_index;
    std::uint32_t source = no_index;
  };

  Wavefront(double tolerance, Memory memory);

  void start(const Surface& surface, std::span<const Passage> passages, const WaveQuery& query);
  /// To copies of them.
  inline void move_to(const Surface& surface, std::span<const Passage> passages) {
    surface_ = &surface;
    passages_ = passages;
  }
  /// Returns whether it has ended.
  bool run(Budget& budget);

  [[nodiscard]] inline std::uint64_t expanded() const { return expanded_; }
  [[nodiscard]] inline const Arrival& arrival() const { return arrival_; }
  /// Returns the cost of that very line.
  double write_route(Vector<Waypoint>& route) const;
  /// Whether it meets priced ground, or a path that does may be cheaper.
  [[nodiscard]] bool is_approximate() const;

  [[nodiscard]] inline std::span<const LitCone> lit() const { return lit_; }
  /// Infinite if the cone misses the point, which lies in its polygon.
  [[nodiscard]] double cost_in(const LitCone& cone, Vec2 point) const;
  /// The cone's cheapest point.
  [[nodiscard]] Vec2 entry_of(const LitCone& cone) const;
  /// The next turn on the way back from a point that a source lights.
  [[nodiscard]] Waypoint step_back(std::uint32_t source, Vec2 point) const;

private:
  /// A point so near an edge lies on it.
  static constexpr double touching_steps = 1e-2;

  /// Where rays come from.
  struct Source {
    enum class Kind : std::uint8_t { point, vertex, link_exit, beam, rim };

    Kind kind;
    Vec2 apex;
    double cost;
    /// How far the costs that it gives may be from those of the best lines like its own.
    double error;
    std::uint32_t parent;
    /// Of the ground between it and its parent.
    double price_before;
    /// Of a vertex or a passage.
    std::uint32_t record = no_index;
    /// At a vertex: the edge that leaves it, in the polygon that it was reached through.
    MeshRef leaving = {};
    /// For a beam, the stretch of the border that it has crossed. For a rim, `from.x` is the radius.
    Vec2 from = {};
    Vec2 to = {};
    /// An earlier one of the same record.
    std::uint32_t rival = no_index;
  };

  /// What a source lights of an edge that its rays leave a polygon by.
  struct Window {
    Vec2 right;
    Vec2 left;
    MeshRef exit;
    std::uint32_t source;
    double price;
    /// Places on the edge.
    double low;
    double high;
    /// Of the edge's two ends: their records, and the costs below which a way by them beats all of this.
    std::array<std::uint32_t, 2> ends;
    std::array<double, 2> beaten_below;
    double cost;
  };

  /// Of a passage, or of the open polygons round a vertex.
  struct Record {
    /// Some path certainly costs no more.
    double sure_cost = infinity;
    /// No arrival that was refracted on the way is cheaper.
    double doubt = infinity;
    double rest = 0;
    /// The latest.
    std::uint32_t source = no_index;
    bool has_border = false;
    bool may_turn = true;
  };

  struct ChunkBase {
    std::uint32_t stamp = 0;
    std::uint32_t first = 0;
    /// Of its polygons.
    double least_price = infinity;
    double greatest_price = 0;
  };

  [[nodiscard]] inline double price_of(MeshRef polygon) const {
    const Chunk::Polygon& ground = surface_->polygon(polygon);
    return price(query_.filter, ground.cost, ground.tags);
  }
  /// Infinite beyond a wall.
  [[nodiscard]] double price_beyond(MeshRef edge) const;
  [[nodiscard]] Wavefall fall_on(MeshRef edge, std::uint32_t source, double price) const;
  [[nodiscard]] inline const Spot& entrance_of(std::size_t passage) const {
    return query_.backward ? passages_[passage].to : passages_[passage].from;
  }
  [[nodiscard]] inline const Spot& exit_of(std::size_t passage) const {
    return query_.backward ? passages_[passage].from : passages_[passage].to;
  }
  [[nodiscard]] inline double limit() const { return std::min(arrival_.cost, query_.cost_bound); }

  [[nodiscard]] inline Vec2 heading_of(const Source& source) const {
    return unit(source.apex - sources_[source.parent].apex);
  }
  [[nodiscard]] bool is_superseded(const Source& source) const;
  [[nodiscard]] static bool is_behind(const Source& source, Vec2 point);
  [[nodiscard]] bool lights(const LitCone& cone, Vec2 point) const;
  std::uint32_t add(const Source& source);
  void enter_chunk(std::uint32_t slot);
  inline std::uint32_t& record_at(MeshRef leaving) {
    if (bases_[leaving.slot].stamp != stamp_) enter_chunk(leaving.slot);
    return edge_records_[bases_[leaving.slot].first + leaving.index];
  }
  inline std::uint32_t record_of(MeshRef leaving) {
    const std::uint32_t known = record_at(leaving);
    return known != no_index ? known : find_record(leaving);
  }
  std::uint32_t find_record(MeshRef leaving);
  Record survey_fan(MeshRef leaving);
  [[nodiscard]] bool leads_on(MeshRef exit, double price) const;
  void trace_opening(MeshRef polygon, MeshRef parent, double cost) const;

  // Spreading.
  void start_from(const Disc& disc);
  void start_from_rim(const Disc& disc, MeshRef polygon);
  void radiate(std::uint32_t source, const Spot& spot);
  void shine(const LitCone& cone, double price);
  void look_for_stops(const LitCone& cone, double price);
  void see_vertex(std::uint32_t source, double price, MeshRef leaving, std::uint32_t record);
  void offer(Source arrival, MeshRef polygon, MeshRef parent);
  void enqueue(Window window, const Wavefall& fall);
  [[nodiscard]] bool is_beaten(const Window& window, const Wavefall& fall, double low, double high,
                               double price) const;
  void expand(const Window& window);
  void expand(std::uint32_t source);

  // Where the price changes.
  void cross_border(const Window& window, MeshRef entry, double next_price);
  void send_beams(const Window& window, const Wavefall& fall, MeshRef entry, double next_price, double low,
                  double high);
  void glide(std::uint32_t source, MeshRef edge, bool forward);
  void turn_at_vertex(std::uint32_t source);
  void shine_between(std::uint32_t source, const Bearing& first, const Bearing& last);
  [[nodiscard]] Vec2 origin_of(const Source& source, Vec2 point) const;

  double tolerance_;
  const Surface* surface_ = nullptr;
  std::span<const Passage> passages_;
  WaveQuery query_;
  Tags closed_ = 0;
  Stops goals_;
  Stops entrances_;
  std::size_t starts_done_ = 0;

  Vector<Source> sources_;
  Vector<Window> windows_;
  Vector<std::uint32_t> spare_windows_;
  /// An even node is a window, and an odd one a source.
  BucketQueue open_;
  std::uint32_t queued_ = 0;
  double level_ = 0;
  Vector<Record> records_;
  /// By edge, in the chunks that it has entered.
  Vector<std::uint32_t> edge_records_;
  Vector<ChunkBase> bases_;
  std::uint32_t stamp_ = 0;
  Vector<Sector> sectors_;
  Vector<MeshRef> nearby_;
  Vector<Vec2> rim_;
  Vector<LitCone> lit_;

  Arrival arrival_;
  double doubt_at_goal_ = infinity;
  double widest_error_ = 0;
  std::uint64_t expanded_ = 0;
  std::uint64_t work_ = 0;
};

} // namespace cairn::meshes
