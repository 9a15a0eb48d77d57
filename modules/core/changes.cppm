export module cairn.core:changes;

import cairn.std;
import :filter;
import :geometry;
import :memory;
import :path;

export namespace cairn {

/// What an edit did in one place. Opening counts as cheaper, and closing as dearer, also under a filter.
struct Change {
  enum class Kind : std::uint8_t {
    /// The arcs from `from` to `to`. None that became cheaper costs less than `cost`.
    arc,
    /// The node `from` was moved or removed, or any arc into or out of it has changed.
    node,
    /// The node `from` was added, and has no arcs yet.
    new_node,
    /// Any step that touches `region`, which is in the coordinates of paths.
    region,
  };

  /// It may be both or, for a move that alters no cost, neither.
  struct Effect {
    bool cheaper = false;
    bool dearer = false;

    [[nodiscard]] constexpr bool any() const { return cheaper || dearer; }
    constexpr void include(double cost_before, double cost_after) {
      cheaper = cheaper || cost_after < cost_before;
      dearer = dearer || cost_after > cost_before;
    }
    constexpr void include_tags(Tags before, Tags after) {
      cheaper = cheaper || (before & ~after) != 0;
      dearer = dearer || (after & ~before) != 0;
    }
  };

  Kind kind = Kind::arc;
  Effect effect = {};
  NodeId from = no_node;
  NodeId to = no_node;
  double cost = 0;
  Box region = {};
  /// The first version of the world that shows it.
  std::uint64_t version = 0;

  /// A unit that covers several cells feels it from further off.
  [[nodiscard]] inline Change felt_under(const Filter* filter) const {
    Change felt = *this;
    const double beyond = size_under(filter) - 1;
    felt.region.low = region.low - Vec3{beyond, beyond};
    return felt;
  }

  static constexpr Change of_arc(NodeId from, NodeId to, double cost, Effect effect) {
    return {Kind::arc, effect, from, to, cost};
  }
  static constexpr Change of_node(NodeId node, Effect effect) { return {Kind::node, effect, node, node}; }
  static constexpr Change of_new_node(NodeId node) { return {Kind::new_node, {.cheaper = true}, node, node}; }
  static constexpr Change of_region(const Box& region, Effect effect) {
    return {.kind = Kind::region, .effect = effect, .region = region};
  }
};

/// A world's latest changes. A reader keeps the version that it has seen and catches up when it needs to, so
/// an edit costs the same however many follow it.
class ChangeLog {
public:
  static constexpr std::size_t capacity = 8192;

  explicit ChangeLog(Memory memory) : entries_(memory), regions_(memory) {}

  /// Whether `test` holds for every change after `version`, the oldest first. False if some are forgotten.
  template <class Test>
  [[nodiscard]] bool all_since(std::uint64_t version, Test test) const {
    return version >= forgotten_ && all_kept_since(version, false, test);
  }

  /// The same for the changes that made something cheaper, however many others are forgotten.
  template <class Test>
  [[nodiscard]] bool all_cheaper_since(std::uint64_t version, Test test) const {
    return !any_cheaper_since(version) ||
           (version >= forgotten_cheaper_ && all_kept_since(version, true, test));
  }

  /// True only if no ground has changed within reach of the point, seen from above. An arc is no ground.
  [[nodiscard]] bool none_within(std::uint64_t version, Vec3 point, double reach,
                                 const Filter* filter = nullptr) const {
    return all_since(version, [&](const Change& change) {
      if (change.kind != Change::Kind::region) return change.kind == Change::Kind::arc;
      const Vec3 gap = change.felt_under(filter).region.nearest(point) - point;
      return length(Vec3{gap.x, gap.y}) > reach;
    });
  }

  /// False only if nothing has become cheaper.
  [[nodiscard]] inline bool any_cheaper_since(std::uint64_t version) const {
    return latest_cheaper_ > version;
  }
  /// The earliest version from which `all_since` can follow.
  [[nodiscard]] inline std::uint64_t kept_since() const { return forgotten_; }

  inline void record(const Change& change) {
    const Entry entry{change.version, change.cost, change.from, change.to, change.kind, change.effect};
    const std::size_t slot = written_++ % capacity;
    if (slot == entries_.size()) {
      entries_.push_back(entry);
    } else {
      const Entry oldest = std::exchange(entries_[slot], entry);
      forgotten_ = oldest.version;
      if (oldest.effect.cheaper) forgotten_cheaper_ = oldest.version;
    }
    if (change.effect.cheaper) latest_cheaper_ = change.version;
    if (change.kind != Change::Kind::region) return;
    regions_.resize(entries_.size());
    regions_[slot] = change.region;
  }

  /// For an edit that could have changed anything.
  void forget_through(std::uint64_t version) {
    entries_.clear();
    written_ = 0;
    forgotten_ = forgotten_cheaper_ = latest_cheaper_ = version;
  }

private:
  struct Entry {
    std::uint64_t version;
    double cost;
    NodeId from;
    NodeId to;
    Change::Kind kind;
    Change::Effect effect;
  };

  template <class Test>
  [[nodiscard]] bool all_kept_since(std::uint64_t version, bool only_cheaper, Test& test) const {
    // The ring is two sorted runs, of which the one behind the next slot is the older.
    const Entry* const first = entries_.data();
    const Entry* const seam = first + written_ % capacity;
    for (const std::span<const Entry> run :
         {std::span(seam, first + entries_.size()), std::span(first, seam)})
      for (auto entry = std::partition_point(run.begin(), run.end(),
                                             [&](const Entry& seen) { return seen.version <= version; });
           entry != run.end(); ++entry)
        if ((entry->effect.cheaper || !only_cheaper) && !test(change_at(*entry))) return false;
    return true;
  }

  [[nodiscard]] inline Change change_at(const Entry& entry) const {
    const auto slot = static_cast<std::size_t>(&entry - entries_.data());
    const Box region = entry.kind == Change::Kind::region ? regions_[slot] : Box();
    return {entry.kind, entry.effect, entry.from, entry.to, entry.cost, region, entry.version};
  }

  Vector<Entry> entries_;
  /// Apart from the entries, since a graph has no use for them.
  Vector<Box> regions_;
  std::size_t written_ = 0;
  std::uint64_t forgotten_ = 0;
  std::uint64_t forgotten_cheaper_ = 0;
  std::uint64_t latest_cheaper_ = 0;
};

} // namespace cairn
