// Pruned labelling, after Akiba, Iwata and Yoshida.
module cairn.meshes.labels;

import cairn.core;
import cairn.kernel;
import cairn.mesh.world;
import cairn.meshes.corner_graph;
import cairn.meshes.corners;
import cairn.meshes.hub_order;
import cairn.meshes.stops;
import cairn.std;

namespace cairn::meshes {

/// It goes in rounds. Each samples the paths that the labels do not yet cover, and adds hubs until most of
/// those are.
class HubLabels::Builder {
public:
  Builder(HubLabels& labels, Memory memory)
      : result_(labels), count_(labels.corners_.size()), graph_(labels.corners_, memory), sample_(memory),
        labels_(memory), is_hub_(memory), from_root_(memory), reached_(memory), tree_(memory), open_(memory) {
  }

  /// Returns whether it has ended.
  bool advance(Budget& budget) {
    stages_.resume(budget).until([&](Budget& slice) { return graph_.advance(slice); });
    if (graph_.is_too_large()) return true;
    stages_.fill(labels_, count_, Vector<Entry>(tree_.get_allocator().memory()))
        .fill(is_hub_, count_, std::uint8_t{0})
        .fill(from_root_, count_, far)
        .fill(reached_, count_, Reached{})
        .until([&](Budget& slice) { return run_rounds(slice); });
    if (entry_count_ > most_entries) return true;
    return stages_
        .once([&] {
          result_.unit_ = graph_.unit();
          result_.entries_.reserve(entry_count_);
          result_.first_entry_.assign(1, 0);
          result_.neighbours_.reserve(graph_.edge_count());
          result_.first_neighbour_.assign(1, 0);
        })
        .repeat([&] { return count_; },
                [&](std::size_t corner) { return hand_over(static_cast<CornerId>(corner)); })
        .done();
  }

private:
  static constexpr std::size_t most_entries = std::size_t{1} << 23U;
  static constexpr std::size_t sampled_nodes_per_corner = 48;
  static constexpr double share_left_by_round = 0.25;
  static constexpr std::uint64_t far = std::uint64_t{1} << 40U;

  enum class Task : std::uint8_t { begin_round, choose_root, sample, nominate, choose_hub, cover, label };

  struct Reached {
    std::uint64_t length = 0;
    std::uint32_t parent = 0;
    std::uint32_t search = 0;
  };

  bool run_rounds(Budget& budget) {
    while (hub_count_ < count_ && entry_count_ <= most_entries) {
      if (budget.spent()) return false;
      task_ = run_task(budget);
    }
    return true;
  }

  /// Returns the next, or the same if it has paused.
  Task run_task(Budget& budget) {
    switch (task_) {
    case Task::begin_round:
      budget.spend(sample_.clear(count_, sampled_nodes_per_corner * count_));
      roots_tried_ = nominated_ = 0;
      return Task::choose_root;
    case Task::choose_root: return choose_root(budget);
    case Task::sample:
      if (!grow_tree(false, budget)) return task_;
      budget.spend(sample_.add(tree_));
      return Task::choose_root;
    case Task::nominate:
      for (; nominated_ < count_ && !budget.spent(); budget.spend(nominated_ % 2))
        sample_.nominate(static_cast<CornerId>(nominated_++));
      return nominated_ < count_ ? task_ : Task::choose_hub;
    case Task::choose_hub: return choose_hub(budget);
    case Task::cover: return sample_.cover(root_, budget) ? Task::label : task_;
    default:
      if (!grow_tree(true, budget)) return task_;
      is_hub_[root_] = 1;
      ++hub_count_;
      return Task::choose_hub;
    }
  }

  /// A prime stride passes every corner once, and scatters them.
  Task choose_root(Budget& budget) {
    constexpr std::size_t stride = 1'000'003;
    budget.spend(1);
    if (roots_tried_ == count_ || sample_.size() >= sampled_nodes_per_corner * count_) return Task::nominate;
    ++roots_tried_;
    last_sampled_ = (last_sampled_ + stride) % count_;
    if (is_hub_[last_sampled_] != 0) return Task::choose_root;
    start_tree(static_cast<CornerId>(last_sampled_));
    return Task::sample;
  }

  Task choose_hub(Budget& budget) {
    const bool is_complete = roots_tried_ == count_;
    if (sample_.share_uncovered() > (is_complete ? 0 : share_left_by_round)) {
      const std::optional<CornerId> best = sample_.take_best(budget);
      if (best) start_tree(*best);
      return best ? Task::cover : Task::choose_hub;
    }
    if (!is_complete) return Task::begin_round;
    while (is_hub_[first_left_] != 0) ++first_left_;
    start_tree(first_left_);
    return Task::label;
  }

  void start_tree(CornerId root) {
    for (const Entry& entry : labels_[root_]) from_root_[entry.hub] = far;
    root_ = root;
    for (const Entry& entry : labels_[root_]) from_root_[entry.hub] = entry.length;
    tree_.clear();
    reached_[root] = {0, no_index, ++search_};
    open_.push(root);
  }

  /// Dijkstra's search, which stops wherever the labels already know a way that is as short.
  bool grow_tree(bool is_hub, Budget& budget) {
    while (!open_.empty()) {
      if (budget.spent()) return false;
      const auto corner = static_cast<CornerId>(open_.top());
      const std::uint64_t length = open_.top() >> 16U;
      open_.pop();
      budget.spend(1);
      if (length > reached_[corner].length) continue;
      Vector<Entry>& label = labels_[corner];
      const auto known = std::find_if(label.begin(), label.end(), [&](const Entry& entry) {
        return from_root_[entry.hub] + entry.length <= length;
      });
      budget.spend(static_cast<std::uint64_t>(known - label.begin()) / 64);
      if (known != label.end() || length > std::numeric_limits<std::uint32_t>::max()) continue;
      const std::uint32_t parent = reached_[corner].parent;
      if (is_hub) {
        label.push_back({static_cast<std::uint16_t>(hub_count_),
                         parent != no_index ? tree_[parent].corner : no_corner,
                         static_cast<std::uint32_t>(length)});
        ++entry_count_;
      }
      budget.spend(1 + graph_.edges_of(corner).size() / 24);
      for (const CornerGraph::Edge& edge : graph_.edges_of(corner)) {
        Reached& next = reached_[edge.to];
        if (next.search == search_ && next.length <= length + edge.length) continue;
        next = {length + edge.length, count_of(tree_), search_};
        if (is_hub_[edge.to] == 0) open_.push(next.length << 16U | edge.to);
      }
      tree_.push_back({corner, parent});
    }
    return true;
  }

  std::uint64_t hand_over(CornerId corner) {
    for (const CornerGraph::Edge& edge : graph_.edges_of(corner)) result_.neighbours_.push_back(edge.to);
    result_.first_neighbour_.push_back(count_of(result_.neighbours_));
    const Vector<Entry> taken = std::move(labels_[corner]);
    result_.entries_.insert(result_.entries_.end(), taken.begin(), taken.end());
    result_.first_entry_.push_back(count_of(result_.entries_));
    return 2 + (taken.size() + graph_.edges_of(corner).size()) / 16;
  }

  HubLabels& result_;
  std::size_t count_;
  Stages stages_;
  CornerGraph graph_;
  PathSample sample_;
  Task task_ = Task::begin_round;
  std::size_t roots_tried_ = 0;
  std::size_t last_sampled_ = 0;
  std::size_t nominated_ = 0;
  CornerId first_left_ = 0;

  Vector<Vector<Entry>> labels_;
  Vector<std::uint8_t> is_hub_;
  std::size_t hub_count_ = 0;
  std::size_t entry_count_ = 0;

  CornerId root_ = 0;
  /// The root's label, by hub.
  Vector<std::uint64_t> from_root_;
  Vector<Reached> reached_;
  std::uint32_t search_ = 0;
  Vector<TreeNode> tree_;
  /// Each is a length, with the corner in its low 16 bits.
  MinHeap<std::uint64_t> open_;
};

bool HubLabels::advance_labels(Budget& budget) {
  if (!corners_.advance(budget)) return false;
  if (corners_.are_too_many()) return true;
  const Memory memory = entries_.get_allocator().memory();
  if (!builder_) builder_ = share<Builder>(memory, *this, memory);
  if (!builder_->advance(budget)) return false;
  builder_ = nullptr;
  return true;
}

} // namespace cairn::meshes
