/// The former view of a world's changes, for programs that still use it. `World::changes` says more.
export module cairn.graph:shortcuts;

import cairn.core;
import cairn.std;

export namespace cairn {

/// An arc that may now cost as little as `cost`, a node if `from` equals `to`, or a grid's area by two
/// corners.
struct Shortcut {
  NodeId from = no_node;
  NodeId to = no_node;
  double cost = 0;

  static constexpr Shortcut new_node(NodeId node) { return {node, node, infinity}; }
  [[nodiscard]] constexpr bool is_new_node() const { return cost == infinity; }
};

/// The changes that made something cheaper.
class ShortcutJournal {
public:
  static constexpr std::size_t capacity = ChangeLog::capacity;

  ShortcutJournal(const ChangeLog& log, int grid_width) : log_(log), grid_width_(grid_width) {}

  template <class Test>
  [[nodiscard]] bool all_since(std::uint64_t version, Test test) const {
    const auto cell = [&](Vec3 centre) { return static_cast<NodeId>(centre.y * grid_width_ + centre.x); };
    return log_.all_cheaper_since(version, [&](const Change& change) {
      if (change.kind == Change::Kind::new_node) return test(Shortcut::new_node(change.from));
      return test(change.kind == Change::Kind::region
                      ? Shortcut{cell(change.region.low), cell(change.region.high)}
                      : Shortcut{change.from, change.to, change.cost});
    });
  }

  [[nodiscard]] bool none_since(std::uint64_t version) const { return !log_.any_cheaper_since(version); }

private:
  const ChangeLog& log_;
  int grid_width_;
};

} // namespace cairn
