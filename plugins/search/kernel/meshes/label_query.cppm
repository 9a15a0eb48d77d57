/// The shortest path on a ground, read from its hub labels. It may take links.
export module cairn.meshes.label_query;

import cairn.core;
import cairn.mesh.world;
import cairn.meshes.corners;
import cairn.meshes.labels;
import cairn.meshes.stops;
import cairn.std;

export namespace cairn::meshes {

class LabelQuery {
public:
  /// With more, measuring between all their ends would take longer than a search.
  static constexpr std::size_t most_passages = 128;

  explicit LabelQuery(Memory memory)
      : lookout_(memory), start_(memory), goal_(memory), other_end_(memory), hubs_(memory),
        link_ends_(memory), link_stops_(memory), between_(memory), steps_(memory) {}

  /// The spots and the passages are on a surface that lies within the ground. False if it cannot answer.
  bool start(const Shared<const HubLabels>& labels, const Surface& surface, const Spot& from, const Spot& to,
             std::span<const Passage> passages, const Filter* filter);
  /// Returns whether it has ended. Unless its answer is final, it makes `sees_goal` ready.
  bool run(Budget& budget, bool is_final);
  [[nodiscard]] inline std::uint64_t expanded() const { return expanded_; }
  /// Infinite if there is no path.
  [[nodiscard]] inline double cost() const { return cost_; }
  /// False if the labels are damaged.
  bool write_route(Vector<Waypoint>& route) const;

  [[nodiscard]] inline const HubLabels& labels() const { return *labels_; }
  /// After `run`, it makes `walk_from` ready. Returns its work.
  std::uint64_t spread_goal();
  /// No walk over the ground from that corner to the goal is shorter, if a shortest path could pass there.
  [[nodiscard]] double walk_from(CornerId corner) const;
  [[nodiscard]] inline bool sees_goal(CornerId corner) const { return lookout_.has_seen(corner); }

private:
  /// A point, and what is seen from it.
  struct View {
    explicit View(Memory memory) : corners(memory), label(memory) {}

    Spot spot;
    Vector<CornerId> corners;
    /// Only for the end of a link: the least length to each hub.
    Vector<HubLabels::Entry> label;
  };

  /// The shortest way between two views.
  struct Walk {
    double length = infinity;
    /// `no_corner` if it is straight.
    std::uint16_t hub = no_corner;
  };

  /// A passage, as a step of the route.
  struct Step {
    std::uint32_t entrance;
    std::uint32_t exit;
    double toll;
    /// To its exit.
    double cost = infinity;
    std::uint32_t previous = no_index;
    /// From the previous exit, or from the start.
    Walk approach = {};
    bool is_settled = false;
  };

  [[nodiscard]] std::optional<Spot> on_ground(const Surface& surface, const Spot& spot) const;
  bool list_link_ends(const Surface& surface, std::span<const Passage> passages, const Filter* filter);
  bool read_sights(Budget& budget);
  bool look(View& view, const Stops& other_end, bool everywhere, Budget& budget);
  bool measure_link_ends(Budget& budget);
  std::uint64_t spread(const View& view);
  [[nodiscard]] std::uint64_t meet(std::span<const HubLabels::Entry> label) const;
  [[nodiscard]] Walk walk_of(std::uint64_t meeting) const;
  [[nodiscard]] Walk walk_to_link_end(const View& from, std::uint32_t end) const;
  std::uint64_t go_on_foot(bool sees_goal);
  std::uint64_t go_by_links();
  bool append_to_hub(const View& view, std::uint16_t hub, Vector<Waypoint>& route) const;
  bool append_backward(const View& from, const View& to, Walk walk, Vector<Waypoint>& route) const;

  Shared<const HubLabels> labels_;
  Stages stages_;
  Lookout lookout_;
  bool is_looking_ = false;
  bool has_read_sights_ = false;
  View start_;
  View goal_;
  Stops other_end_;
  std::uint64_t expanded_ = 0;

  /// By hub, what `spread` has left: from high bits to low, an age, the length and the hub.
  Vector<std::uint64_t> hubs_;
  std::uint64_t age_ = 0;
  bool is_goal_spread_ = false;

  /// They are kept from query to query, as far as they have been measured.
  Vector<View> link_ends_;
  Stops link_stops_;
  std::size_t ends_measured_ = 0;
  /// From each end to every earlier one and to itself.
  Vector<Walk> between_;
  Vector<Step> steps_;

  double cost_ = infinity;
  std::uint32_t last_step_ = no_index;
  Walk last_walk_;
};

} // namespace cairn::meshes
