/// When `auto` builds which accelerator for a graph. All is counted in work, so runs repeat exactly.
export module cairn.automatic.graph_policy;

import cairn.core;
import cairn.graph;
import cairn.kernel;
import cairn.std;

export namespace cairn {

class GraphPolicy {
public:
  /// Below this, A* is about as fast.
  static constexpr std::size_t least_nodes = 512;

  explicit GraphPolicy(const GraphWorld& world) : world_(world) {}

  [[nodiscard]] bool is_small() const { return world_.node_count() < least_nodes; }

  /// `served` says whether an accelerator has been answering.
  void observe(std::uint64_t query_work, bool is_frame, bool served) {
    const std::uint64_t before = std::exchange(version_, world_.version());
    work_since_cheaper_ += query_work;
    work_since_edit_ += query_work;
    served_ += served ? query_work : 0;
    frames_since_cheaper_ += is_frame ? 1 : 0;
    if (before == version_) return;
    work_since_edit_ = 0;
    if (!world_.changes().any_cheaper_since(before)) return;
    // If the landmarks were undone before their work was repaid, the next attempt waits longer.
    if (wants_landmarks())
      backoff_ = served_ * repaid_share < invested_ ? 4 * work_since_cheaper_ : backoff_ / 2;
    work_since_cheaper_ = served_ = invested_ = frames_since_cheaper_ = 0;
  }

  /// What may be spent on landmarks beside queries that took this much: as much again, once stable.
  std::uint64_t for_landmarks(std::uint64_t query_work) {
    const std::uint64_t work = wants_landmarks() ? std::min(query_work, longest_slice) : 0;
    invested_ += work;
    return work;
  }

  /// A hierarchy takes far longer, and any edit undermines it.
  [[nodiscard]] std::uint64_t for_hierarchy(std::uint64_t query_work) const {
    return wants_hierarchy() ? std::min(query_work / 2, longest_slice) : 0;
  }

  [[nodiscard]] bool wants_hierarchy() const {
    return work_since_edit_ > hierarchy_wait_per_node * world_.node_count();
  }
  [[nodiscard]] bool may_use_frames() const { return frames_since_cheaper_ > frames_to_wait; }

  /// Why the landmarks are not answering.
  [[nodiscard]] std::string_view reason_for_astar() const {
    if (is_small()) return "the graph is too small to gain from preprocessing";
    return wants_landmarks() || may_use_frames()
               ? reasons::unfinished
               : "there have been too few queries since an edit made something cheaper";
  }

private:
  static constexpr std::uint64_t landmark_wait_per_node = 4;
  static constexpr std::uint64_t hierarchy_wait_per_node = 32;
  static constexpr std::uint64_t frames_to_wait = 30;
  /// Landmarks save a few times what their own queries take.
  static constexpr std::uint64_t repaid_share = 4;
  /// About a millisecond.
  static constexpr std::uint64_t longest_slice = 16'000;

  [[nodiscard]] bool wants_landmarks() const {
    return work_since_cheaper_ >
           std::max<std::uint64_t>(backoff_, landmark_wait_per_node * world_.node_count());
  }

  const GraphWorld& world_;
  std::uint64_t version_ = 0;
  /// The queries' work since something last became cheaper, and since any edit.
  std::uint64_t work_since_cheaper_ = 0;
  std::uint64_t work_since_edit_ = 0;
  /// Since something last became cheaper: the accelerated queries' work, and that spent on landmarks.
  std::uint64_t served_ = 0;
  std::uint64_t invested_ = 0;
  std::uint64_t frames_since_cheaper_ = 0;
  /// The work since something became cheaper that the next attempt waits for.
  std::uint64_t backoff_ = 0;
};

} // namespace cairn
