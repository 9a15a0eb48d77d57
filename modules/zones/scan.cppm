export module cairn.zones:scan;

import cairn.core;
import cairn.graph;
import cairn.std;
import :rays;

export namespace cairn {

/// Z is up. The defaults suit a person in a level that is measured in metres.
struct ScanSettings {
  /// The centre of the box to scan, and its size along x, y and z.
  Vec3 origin = {};
  double width = 50;
  double length = 50;
  double height = 20;
  double spacing = 1;
  /// In degrees.
  double max_slope = 45;
  double max_step = 0.5;
  double headroom = 1.8;
  /// A narrower gap in the ground is stepped over, and has nodes where columns fall in it.
  double max_gap = 0.5;
  /// Whether rays also meet the backs of faces. If not, each line of sight is cast both ways.
  bool two_sided = false;
  /// Finding ground in more places ends the scan with `nodes_full`.
  std::size_t max_nodes = 50'000'000;
};

struct ScannedNode {
  Vec3 position;
  std::uint32_t column = 0;
  std::uint32_t row = 0;
};

/// Finds where one can stand and walk, by rays alone. Either `step` it with a raycaster, or take its `rays`
/// and `answer` them later. The result does not depend on how the work is sliced.
class ZoneScan {
  struct Key {};

public:
  static constexpr std::size_t max_columns = std::size_t{1} << 24U;

  static Result<Owned<ZoneScan>> create(const ScanSettings& settings, Memory memory = {});
  ZoneScan(Key key, const ScanSettings& settings, Memory memory);

  /// Casts as many rays as the budget has units, and returns whether the scan has ended.
  Result<bool> step(Raycaster& raycaster, Budget budget = {});

  /// Those that await an answer, valid until then. There are none once the scan has ended.
  [[nodiscard]] std::span<const ScanRay> rays() const;
  /// Takes the hits of the first so many rays. Hits that are refused change nothing.
  Result<> answer(std::span<const ScanHit> hits);

  [[nodiscard]] bool finished() const { return stage_ == Stage::finished; }
  /// From 0 to 1; it never falls.
  [[nodiscard]] double progress() const;
  [[nodiscard]] std::uint64_t rays_cast() const { return rays_cast_; }
  [[nodiscard]] std::size_t column_count() const { return std::size_t{columns_} * rows_; }

  /// Empty until the scan has finished.
  [[nodiscard]] std::span<const ScannedNode> nodes() const { return nodes_; }
  /// Each is two-way, and names its nodes by their places in the list.
  [[nodiscard]] std::span<const NodePair> edges() const;
  /// Its earlier name.
  [[nodiscard]] std::span<const NodePair> links() const { return edges(); }
  /// Adds them all to a graph, or nothing if they do not fit.
  Result<> add_to(WaypointGraph& graph) const;

private:
  enum class Stage : std::uint8_t {
    ground,
    /// Ground between the columns, in case they all fall in gaps.
    samples,
    /// Where the ground ends, whether it begins again just beyond.
    ledges,
    gaps,
    headroom,
    edges,
    steps,
    /// Edges over a hole whose width the steps' probes left in doubt.
    holes,
    enclosure,
    /// How many solids enclose a region: from one of its nodes, and if that is any, from all round its
    /// border.
    first_crossings,
    crossings,
    finished,
    failed
  };

  struct Ground {
    Vec3 position;
    /// Of length 1, pointing up.
    Vec3 normal;
    std::uint32_t column;
    std::uint32_t row;
    /// The face is turned away from whoever stands here.
    bool on_back;
    bool usable = true;
    /// For a node over a gap, the way to the ground beside it; otherwise zero.
    std::array<float, 3> to_rim = {};

    [[nodiscard]] constexpr Vec3 rim() const { return position + Vec3{to_rim[0], to_rim[1], to_rim[2]}; }
    [[nodiscard]] constexpr bool is_over_gap() const { return to_rim[0] != 0 || to_rim[1] != 0; }
  };

  /// A column that lacks the ground which its neighbours lead one to expect.
  struct Gap {
    std::uint32_t column;
    std::uint32_t row;
    /// Of the ground that is expected, and how far it rises along `across` for each unit.
    double z;
    double slope = 0;
    /// Zero until ground has been found on both sides in some direction; then that, of length 1.
    Vec3 across = {};
    /// The one before it in the same column.
    std::uint32_t previous = no_node;
    /// It has a node, at `z`.
    bool has_node = false;
  };

  /// What is left of a level ray that goes on through every face that it meets.
  struct CrossingRay {
    std::uint32_t ground;
    Vec3 eye;
    ScanRay rest;
    /// The solids that it has left, less those that it has entered.
    std::int32_t depth = 0;
    std::uint32_t faces = 0;
    /// It is on its way back to the eye, to meet the faces that one-sided rays pass through.
    bool returning = false;
  };

  /// A connected part of the ground, and what is known of it. It is kept by the root of its label.
  struct Region {
    /// Some ray from its border met nothing.
    bool open = false;
    /// Some of it lies on the front of a face.
    bool on_front = false;
    /// The backs of faces that it sees from its border, less the fronts.
    std::int32_t backs = 0;
    /// Its nodes that are above the front of a floor, less the others.
    std::int32_t overhead = 0;
    /// Some node of its border is under the back of a face.
    bool under_back = false;
    /// It has nothing above it somewhere, or a ray from it leaves no more solids than it enters.
    bool outside_solids = false;
    bool crossings_counted = false;

    /// Where solids overlap, the faces that it sees may be the fronts of others.
    [[nodiscard]] constexpr bool may_be_buried() const { return under_back && !outside_solids; }
    [[nodiscard]] constexpr bool is_shut_in_by_backs() const { return !open && backs > 0; }
    [[nodiscard]] constexpr bool is_ceiling() const { return !on_front && overhead > 0; }
  };

  /// What a run of a batch's rays is cast for: a column and a row, or one or two grounds.
  struct RayGroup {
    std::uint32_t first;
    std::uint32_t second;
    std::uint32_t ray_count;
  };

  static constexpr std::array<Vec3, 4> sides{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};
  /// Gaps are measured to this part of `max_gap`.
  static constexpr int probes_per_gap = 32;

  struct DownRay {
    std::uint32_t column;
    std::uint32_t row;
    double top;
  };

  Result<> accept(std::size_t count);
  void queue_batch();
  [[nodiscard]] std::size_t item_count() const;
  void queue_item(std::size_t item);
  void process(const RayGroup& group, std::span<const ScanRay> rays, std::span<const ScanHit> hits);
  void end_stage();
  void end_ray_group(std::uint32_t first, std::uint32_t second);
  [[nodiscard]] Error too_many_nodes() const;

  [[nodiscard]] std::size_t cell_index(std::uint32_t column, std::uint32_t row) const;
  [[nodiscard]] bool is_walkable(const ScanHit& hit) const;
  /// Only a gap between two such has the benefit of the doubt, or the back of a ceiling would join the floor.
  static constexpr bool face_alike(const ScanHit& a, const ScanHit& b) {
    return (a.normal.z > 0) == (b.normal.z > 0);
  }
  void queue_down_ray(const DownRay& down);
  void process_down_ray(const RayGroup& group, const ScanRay& ray, const ScanHit& hit);
  void sort_grounds();
  [[nodiscard]] Vec3 column_at(std::uint32_t column, std::uint32_t row, double z) const;

  [[nodiscard]] double gap_reach() const;
  [[nodiscard]] bool is_in_box(double z) const;
  [[nodiscard]] bool has_ground_near(std::size_t cell, double z) const;
  void add_gap_candidate(std::uint32_t column, std::uint32_t row, double z);
  [[nodiscard]] std::optional<Gap> gap_beside(const Ground& ground, std::uint32_t side) const;
  void queue_probe(const Gap& gap, Vec3 offset);
  void queue_ledge_probes(std::uint32_t ground);
  void process_ledge(const RayGroup& group, std::span<const ScanHit> hits);
  void queue_gap_probes(std::uint32_t gap);
  void process_sides(std::uint32_t gap, std::span<const ScanHit> hits);
  void process_rims(std::uint32_t gap, std::span<const ScanHit> hits);

  [[nodiscard]] bool is_even(const Ground& from, const Ground& to) const;
  void queue_edge_rays(std::uint32_t ground);
  void queue_floor_probes(NodePair edge, double interval);
  void process_edge(NodePair edge, std::span<const ScanHit> hits);
  [[nodiscard]] std::pair<Vec3, Vec3> ends_to_probe(NodePair edge) const;
  [[nodiscard]] double probe_interval() const;
  void process_steps(NodePair edge, std::span<const ScanHit> floor_hits);
  [[nodiscard]] bool can_climb(NodePair edge, std::span<const ScanHit> floor_hits, bool leniently);

  void build_regions();
  void queue_enclosure_rays(std::uint32_t ground);
  void process_enclosure(std::uint32_t ground, std::span<const ScanRay> rays, std::span<const ScanHit> hits);
  void queue_crossing_rays(std::size_t item);
  void process_crossing(std::uint32_t index, const ScanHit& hit);
  void collect_nodes();

  ScanSettings settings_;
  Memory memory_;
  std::uint32_t columns_;
  std::uint32_t rows_;
  /// Rays keep this far from the surface that they leave.
  double skin_;
  double least_normal_z_;
  double rise_per_run_;
  Vector<double> sight_heights_;

  Stage stage_ = Stage::ground;
  std::size_t next_item_ = 0;
  std::uint64_t rays_cast_ = 0;
  Vector<RayGroup> ray_groups_;
  Vector<ScanRay> rays_;
  Vector<ScanHit> hits_;
  std::size_t grouped_ = 0;
  std::size_t answered_ = 0;

  Vector<DownRay> down_rays_;
  Vector<Ground> grounds_;
  /// By cell, where its grounds begin.
  Vector<std::uint32_t> first_ground_;
  Vector<Gap> gaps_;
  /// By cell, the latest of its gaps.
  Vector<std::uint32_t> last_gap_;
  /// The nodes over gaps, until they are sorted among the others.
  Vector<Ground> gap_nodes_;
  Vector<NodePair> edges_;
  /// Clear lines of sight over ground that needs a closer look.
  Vector<NodePair> uneven_;
  Vector<NodePair> doubtful_;
  /// By probe of an edge, the floor if it can be reached.
  Vector<ScanHit> reached_;
  Vector<CrossingRay> crossing_rays_;
  ComponentLabels region_labels_;
  /// By ground, a bit for each of the four straight edges that it has.
  Vector<std::uint8_t> sides_;
  Vector<Region> regions_;
  Vector<ScannedNode> nodes_;
};

} // namespace cairn
