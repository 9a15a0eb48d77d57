/// Chooses each next hub as the corner that lies on most of a sample of the paths that have none yet.
export module cairn.meshes.hub_order;

import cairn.core;
import cairn.kernel;
import cairn.meshes.corners;
import cairn.meshes.stops;
import cairn.std;

export namespace cairn::meshes {

/// A node of a tree of shortest paths. Each comes after its parent, and the root first.
struct TreeNode {
  CornerId corner;
  /// Its index in the tree.
  std::uint32_t parent;
};

class PathSample {
public:
  explicit PathSample(Memory memory)
      : nodes_(memory), sizes_(memory), places_(memory), scores_(memory), latest_(memory), best_(memory) {}

  /// Returns its work, as do the calls below.
  std::uint64_t clear(std::size_t corners, std::size_t expected_nodes) {
    nodes_.clear();
    nodes_.reserve(expected_nodes + corners);
    scores_.assign(corners, 0);
    latest_.assign(corners, no_index);
    best_.clear();
    paths_ = uncovered_ = 0;
    return corners / 32;
  }

  /// It stores the tree depth first, so that each subtree is a run.
  std::uint64_t add(std::span<const TreeNode> tree) {
    if (tree.size() < 2) return 1;
    sizes_.assign(tree.size(), 1);
    for (std::size_t at = tree.size() - 1; at > 0; --at) sizes_[tree[at].parent] += sizes_[at];
    const std::uint32_t root = count_of(nodes_);
    nodes_.resize(nodes_.size() + tree.size());
    nodes_[root] = {tree[0].corner, no_index, 0, sizes_[0], no_index};
    places_.assign(tree.size(), root);
    sizes_[0] = root + 1; // From here on, where a node's next child goes.
    for (std::size_t at = 1; at < tree.size(); ++at) {
      const auto [corner, parent] = tree[at];
      const std::uint32_t size = sizes_[at];
      const std::uint32_t place = places_[at] = std::exchange(sizes_[parent], sizes_[parent] + size);
      sizes_[at] = place + 1;
      nodes_[place] = {corner, places_[parent], place + size, size, std::exchange(latest_[corner], place)};
      scores_[corner] += size;
    }
    uncovered_ = paths_ += tree.size() - 1;
    return 1 + tree.size() / 6;
  }

  [[nodiscard]] inline std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] inline double share_uncovered() const {
    return paths_ > 0 ? static_cast<double>(uncovered_) / static_cast<double>(paths_) : 0;
  }

  /// After the last tree, for each corner.
  void nominate(CornerId corner) {
    if (scores_[corner] > 0) best_.push({-static_cast<double>(scores_[corner]), corner, corner});
  }

  /// Some path is uncovered. Returns nothing if it has paused.
  std::optional<CornerId> take_best(Budget& budget) {
    for (; !budget.spent(); budget.spend(1)) {
      const OpenNode top = best_.top();
      const auto corner = static_cast<CornerId>(top.node);
      best_.pop();
      if (top.priority == -static_cast<double>(scores_[corner])) return corner;
      nominate(corner);
    }
    return std::nullopt;
  }

  /// Drops the paths through the corner. Returns whether it has ended.
  bool cover(CornerId corner, Budget& budget) {
    for (std::uint32_t& at = latest_[corner]; at != no_index; at = nodes_[at].earlier) {
      if (budget.spent()) return false;
      budget.spend(cut_off(at));
    }
    return true;
  }

private:
  struct Node {
    CornerId corner;
    std::uint32_t parent;
    std::uint32_t subtree_end;
    /// The uncovered paths that end in its subtree.
    std::uint32_t paths;
    /// The same corner in an earlier tree.
    std::uint32_t earlier;
  };

  std::uint64_t cut_off(std::uint32_t top) {
    const std::uint32_t paths = nodes_[top].paths;
    uncovered_ -= paths;
    std::uint64_t steps = 0;
    for (std::uint32_t at = nodes_[top].parent; paths > 0 && nodes_[at].parent != no_index;
         at = nodes_[at].parent, ++steps) {
      nodes_[at].paths -= paths;
      scores_[nodes_[at].corner] -= paths;
    }
    for (std::uint32_t at = top; at < nodes_[top].subtree_end; ++steps) {
      Node& node = nodes_[at];
      scores_[node.corner] -= node.paths;
      at = std::exchange(node.paths, 0) > 0 ? at + 1 : node.subtree_end;
    }
    return 1 + steps / 12;
  }

  Vector<Node> nodes_;
  Vector<std::uint32_t> sizes_;
  Vector<std::uint32_t> places_;
  // By corner.
  Vector<std::uint64_t> scores_;
  Vector<std::uint32_t> latest_;
  /// Scores only fall, so an entry is checked when it comes to the top.
  MinHeap<OpenNode> best_;
  std::uint64_t paths_ = 0;
  std::uint64_t uncovered_ = 0;
};

} // namespace cairn::meshes
