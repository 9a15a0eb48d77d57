export module cairn.graph:journal;

import cairn.core;
import cairn.std;

export namespace cairn {

/// A step from one node to another that may now cost as little as `cost`.
/// With `from` equal to `to`, any arc into or out of that node may have become cheaper.
struct Shortcut {
  NodeId from = no_node;
  NodeId to = no_node;
  double cost = 0;

  /// A node without arcs shortens nothing, but tables by id must hear of it.
  static constexpr Shortcut new_node(NodeId node) { return {node, node, infinity}; }
  [[nodiscard]] constexpr bool is_new_node() const { return cost == infinity; }
};

/// The latest edits that could have shortened a path. Readers catch up when they need to,
/// so an edit costs the same however many paths are cached.
class ShortcutJournal {
public:
  static constexpr std::size_t capacity = 8192;

  explicit ShortcutJournal(Memory memory) : entries_(memory) {}

  void record(std::uint64_t version, Shortcut shortcut) {
    if (entries_.size() < capacity) {
      entries_.push_back({version, shortcut});
    } else {
      Entry& oldest = entries_[written_ % capacity];
      forgotten_ = oldest.version;
      oldest = {version, shortcut};
    }
    ++written_;
  }

  /// For an edit that could have changed anything.
  void forget_through(std::uint64_t version) {
    entries_.clear();
    written_ = 0;
    forgotten_ = version;
  }

  /// Whether `test` holds for every shortcut made after `version`. False if some are forgotten.
  template <class Test>
  [[nodiscard]] bool all_since(std::uint64_t version, Test test) const {
    if (version < forgotten_) return false;
    for (std::size_t back = 1; back <= entries_.size(); ++back) {
      const Entry& entry = entries_[(written_ - back) % capacity];
      if (entry.version <= version) break;
      if (!test(entry.shortcut)) return false;
    }
    return true;
  }

  [[nodiscard]] inline bool none_since(std::uint64_t version) const {
    return all_since(version, [](const Shortcut& /*shortcut*/) { return false; });
  }

private:
  struct Entry {
    std::uint64_t version;
    Shortcut shortcut;
  };

  Vector<Entry> entries_;
  std::size_t written_ = 0;
  std::uint64_t forgotten_ = 0;
};

} // namespace cairn
