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

  /// Empty until the scan has finished. A link is two-way, and names its nodes by their places in the list.
  [[nodiscard]] std::span<const ScannedNode> nodes() const { return nodes_; }
  [[nodiscard]] std::span<const Link> links() const;
  /// Adds them all to a graph, or nothing if they do not fit.
  Result<> add_to(WaypointGraph& graph) const;

private:
  enum class Stage : std::uint8_t {
    ground,
    /// Ground between the columns, in case they all fall in gaps.
    samples,
    /// Where the ground ends, whether it begins again just beyond.
    brinks,
    gaps,
    headroom,
    links,
    steps,
    /// Links over a hole whose width the steps' probes left in doubt.
    holes,
    enclosure,
    /// How many solids enclose a part: from one of its nodes, and if that is any, from all round its edge.
    first_depths,
    depths,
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
    std::array<float, 3> to_bank = {};

    [[nodiscard]] constexpr Vec3 bank() const { return position + Vec3{to_bank[0], to_bank[1], to_bank[2]}; }
    [[nodiscard]] constexpr bool is_over_gap() const { return to_bank[0] != 0 || to_bank[1] != 0; }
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
    bool bridged = false;
  };

  /// What is left of a level ray that goes on through every face that it meets.
  struct Piercing {
    std::uint32_t ground;
    Vec3 eye;
    ScanRay rest;
    /// The solids that it has left, less those that it has entered.
    std::int32_t depth = 0;
    std::uint32_t faces = 0;
    /// It is on its way back to the eye, to meet the faces that one-sided rays pass through.
    bool returning = false;
  };

  /// What is known of a connected part of the ground. It is kept by the part's root.
  struct Evidence {
    /// Some ray from its edge met nothing.
    bool open = false;
    /// Some of it lies on the front of a face.
    bool on_front = false;
    /// The backs of faces that it sees from its edge, less the fronts.
    std::int32_t backs = 0;
    /// Its nodes that are above the front of a floor, less the others.
    std::int32_t overhead = 0;
    /// Some node of its edge is under the back of a face.
    bool under_back = false;
    /// It has nothing above it somewhere, or a ray from it leaves no more solids than it enters.
    bool outside_solids = false;
    bool pierced = false;

    /// Where solids overlap, the faces that it sees may be the fronts of others.
    [[nodiscard]] constexpr bool may_be_buried() const { return under_back && !outside_solids; }
    [[nodiscard]] constexpr bool is_shut_in_by_backs() const { return !open && backs > 0; }
    [[nodiscard]] constexpr bool is_ceiling() const { return !on_front && overhead > 0; }
  };

  /// What a run of a batch's rays is cast for: a column and a row, or one or two grounds.
  struct Errand {
    std::uint32_t first;
    std::uint32_t second;
    std::uint32_t ray_count;
  };

  static constexpr std::array<Vec3, 4> sides{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};
  /// Gaps are measured to this part of `max_gap`.
  static constexpr int probes_per_gap = 32;

  struct Descent {
    std::uint32_t column;
    std::uint32_t row;
    double top;
  };

  Result<> accept(std::size_t count);
  void plan_batch();
  [[nodiscard]] std::size_t item_count() const;
  void plan_item(std::size_t item);
  void judge(const Errand& errand, std::span<const ScanRay> rays, std::span<const ScanHit> hits);
  void end_stage();
  void close_errand(std::uint32_t first, std::uint32_t second);
  [[nodiscard]] Error too_many_nodes() const;

  [[nodiscard]] std::size_t slot_of(std::uint32_t column, std::uint32_t row) const;
  [[nodiscard]] bool is_footing(const ScanHit& hit) const;
  /// Only a gap between two such has the benefit of the doubt, or the back of a ceiling would join the floor.
  static constexpr bool face_alike(const ScanHit& a, const ScanHit& b) {
    return (a.normal.z > 0) == (b.normal.z > 0);
  }
  void plan_descent(const Descent& descent);
  void judge_descent(const Errand& errand, const ScanRay& ray, const ScanHit& hit);
  void sort_grounds();
  [[nodiscard]] Vec3 column_at(std::uint32_t column, std::uint32_t row, double z) const;

  [[nodiscard]] double gap_reach() const;
  [[nodiscard]] bool is_in_box(double z) const;
  [[nodiscard]] bool has_ground_near(std::size_t slot, double z) const;
  void suspect_gap(std::uint32_t column, std::uint32_t row, double z);
  [[nodiscard]] std::optional<Gap> gap_beside(const Ground& ground, std::uint32_t side) const;
  void plan_probe(const Gap& gap, Vec3 offset);
  void plan_brinks(std::uint32_t ground);
  void judge_brink(const Errand& errand, std::span<const ScanHit> hits);
  void plan_gap(std::uint32_t gap);
  void judge_sides(std::uint32_t gap, std::span<const ScanHit> hits);
  void judge_banks(std::uint32_t gap, std::span<const ScanHit> hits);

  [[nodiscard]] bool is_even(const Ground& from, const Ground& to) const;
  void plan_links(std::uint32_t ground);
  void plan_footings(Link link, double interval);
  void judge_link(Link link, std::span<const ScanHit> hits);
  [[nodiscard]] std::pair<Vec3, Vec3> ends_to_probe(Link link) const;
  [[nodiscard]] double probe_interval() const;
  void judge_steps(Link link, std::span<const ScanHit> footings);
  [[nodiscard]] bool can_climb(Link link, std::span<const ScanHit> footings, bool leniently);

  void group_grounds();
  void plan_enclosure(std::uint32_t ground);
  void judge_enclosure(std::uint32_t ground, std::span<const ScanRay> rays, std::span<const ScanHit> hits);
  void plan_depths(std::size_t item);
  void judge_piercing(std::uint32_t index, const ScanHit& hit);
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
  Vector<Errand> errands_;
  Vector<ScanRay> rays_;
  Vector<ScanHit> hits_;
  std::size_t planned_ = 0;
  std::size_t answered_ = 0;

  Vector<Descent> descents_;
  Vector<Ground> grounds_;
  /// By slot, where its grounds begin.
  Vector<std::uint32_t> first_ground_;
  Vector<Gap> gaps_;
  /// By slot, the latest of its gaps.
  Vector<std::uint32_t> last_gap_;
  /// The nodes over gaps, until they are sorted among the others.
  Vector<Ground> bridges_;
  Vector<Link> links_;
  /// Clear lines of sight over ground that needs a closer look.
  Vector<Link> uneven_;
  Vector<Link> doubtful_;
  /// By probe of a link, the footing if it can be reached.
  Vector<ScanHit> reached_;
  Vector<Piercing> piercings_;
  ComponentLabels parts_;
  /// By ground, a bit for each of the four straight links that it has.
  Vector<std::uint8_t> sides_;
  Vector<Evidence> evidence_;
  Vector<ScannedNode> nodes_;
};

} // namespace cairn
