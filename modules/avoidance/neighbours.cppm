export module cairn.avoidance:neighbours;

import cairn.core;
import cairn.std;
import :body;
import :point_index;

export namespace cairn {

struct Neighbour {
  /// Towards it, of length 1 even if the two coincide.
  Vec2 direction;
  /// Between their rims; negative if they overlap.
  double gap = 0;
  std::uint32_t body = 0;
};

/// For each body, those that it `meets` and is near to. Each is the other's neighbour.
class Neighbours {
public:
  /// The greatest gap, in the sum of the two radii.
  static constexpr double range = 1.5;
  /// A body that overlaps more is in a pile, and knows only about so many of the others there.
  static constexpr std::uint32_t most_overlaps = 12;

  explicit Neighbours(Memory memory)
      : index_(memory), pairs_(memory), overlaps_(memory), ends_(memory), lists_(memory) {}

  void find(std::span<const Body> bodies);
  /// Leaves each of so many bodies with none.
  void clear(std::size_t bodies) { ends_.assign(bodies + 1, 0); }

  /// The nearest first.
  [[nodiscard]] inline std::span<const Neighbour> of(std::size_t body) const {
    return {lists_.data() + ends_[body], ends_[body + 1] - ends_[body]};
  }

private:
  struct Pair {
    std::uint32_t body;
    std::uint32_t other;
  };

  template <class Visit>
  void for_each_pair(std::span<const Body> bodies, const PointIndex::Entry& own, Visit visit) const;
  bool list_pairs(std::span<const Body> bodies);
  void list_pairs_among_piles(std::span<const Body> bodies);
  void write_lists(std::span<const Body> bodies);

  PointIndex index_;
  Vector<Pair> pairs_;
  Vector<std::uint32_t> overlaps_;
  Vector<std::uint32_t> ends_;
  Vector<Neighbour> lists_;
};

} // namespace cairn
