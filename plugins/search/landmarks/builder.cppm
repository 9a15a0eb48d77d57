export module cairn.landmarks:builder;

import cairn.core;
import cairn.graph;
import cairn.kernel;
import cairn.kernel.snapshot;
import cairn.std;
import :table;

export namespace cairn::landmarks {

/// Fills a table in slices. Each part of the graph gets landmarks of its own, all flooded together. The next
/// landmark is the node with the greatest product of distances to those before, which spreads them round
/// the rim.
class Builder {
public:
  Builder(const GraphWorld& world, Table& table, Memory memory)
      : table_(table), typical_cost_(world.costs().typical_cost()), graph_(world, memory), search_(memory),
        places_(memory), leaders_(memory), both_ways_(memory) {
    table.reserve(world.expected_nodes());
  }

  /// Returns whether the table is complete, for the graph as it was at some time since this was made.
  bool advance(Budget& budget) {
    const std::uint64_t before = budget.left();
    stages_.resume(budget)
        .until([&](Budget& slice) { return graph_.advance(slice); })
        .repeat([&] { return graph_.id_limit(); },
                [&](std::size_t /*id*/) { return table_.add_row(), work_per_row; })
        .fill(places_, graph_.size(), Place())
        .fill(leaders_, graph_.part_limit(), no_node)
        .sweep(graph_.size(), 2, [&](std::size_t node) { rate(static_cast<NodeId>(node)); })
        .once([&] { table_.two_way = 10 * one_sided_ <= graph_.size(); });
    flood(false).once([&] { choose_unit(); });
    stages_.sweep(graph_.arc_count(), 16, [&](std::size_t arc) {
      graph_.reprice(arc, [&](double cost) { return table_.weight_of(cost) * table_.unit; });
    });
    judge(lanes, true);
    for (std::size_t lane = 0; lane < (table_.two_way ? lanes : lanes / 2); ++lane) {
      flood(false);
      judge(lane, table_.two_way);
      if (table_.two_way) continue;
      flood(true);
      judge(lanes / 2 + lane, true);
    }
    work_done_ += before - budget.left();
    return stages_.done();
  }

  [[nodiscard]] std::uint64_t work_done() const { return work_done_; }
  static std::uint64_t work_for(const GraphWorld& world) {
    return (lanes * 5 / 4 + 8) * std::uint64_t{world.node_count()};
  }

  // As the kernel's space.

  inline std::span<const Arc> arcs_from(NodeId node, const NodeRecord& record) {
    eccentricity_ = record.cost;
    if (!table_.two_way || places_[node].balanced) return backward_ ? graph_.into(node) : graph_.out_of(node);
    both_ways_.assign(graph_.out_of(node).begin(), graph_.out_of(node).end());
    both_ways_.insert(both_ways_.end(), graph_.into(node).begin(), graph_.into(node).end());
    return both_ways_;
  }
  [[nodiscard]] inline double estimate(NodeId /*node*/) const { return 0; }
  [[nodiscard]] inline double finish_cost(NodeId /*node*/) const { return infinity; }
  [[nodiscard]] inline std::uint32_t tie(NodeId node) const { return node; }
  inline void prefetch_node(NodeId /*node*/) const {}
  inline void expect(NodeId node) const {
    prefetch((backward_ ? graph_.into(node) : graph_.out_of(node)).data());
  }

private:
  /// Memory that has never been touched is slow.
  static constexpr std::uint64_t work_per_row = 4;

  struct Place {
    /// How good a landmark it would be.
    double merit = 0;
    std::uint32_t part = 0;
    /// Each of its arcs has an equal one back.
    bool balanced = false;
  };

  /// The first flood begins at each part's best-joined node, which is likely to reach most of it.
  void rate(NodeId node) {
    constexpr std::size_t most_compared = 16;
    const std::span<const Arc> out = graph_.out_of(node);
    const std::span<const Arc> in = graph_.into(node);
    places_[node] = {static_cast<double>(std::min(out.size(), in.size())), graph_.part_of(node),
                     out.size() <= most_compared &&
                         std::is_permutation(out.begin(), out.end(), in.begin(), in.end())};
    one_sided_ += places_[node].balanced ? 0 : 1;
    nominate(node);
  }

  void nominate(NodeId node) {
    NodeId& leader = leaders_[places_[node].part];
    if (leader == no_node || places_[node].merit > places_[leader].merit) leader = node;
  }

  Stages& flood(bool backward) {
    return stages_
        .once([&] {
          backward_ = backward;
          search_.reset(graph_.size(), typical_cost_, infinity, nullptr);
        })
        .sweep(leaders_.size(), 4,
               [&](std::size_t part) {
                 if (leaders_[part] != no_node) search_.seed(*this, leaders_[part], 0);
               })
        .until([&](Budget& slice) { return search_.run(*this, slice); });
  }

  /// Writes the latest flood into a lane. With `elect`, it also picks where the next begins.
  void judge(std::size_t lane, bool elect) {
    if (elect) stages_.sweep(leaders_.size(), 64, [&](std::size_t part) { leaders_[part] = no_node; });
    stages_.sweep(graph_.size(), 4, [&](std::size_t index) {
      const auto node = static_cast<NodeId>(index);
      const bool reached = search_.records().state(node) != NodeState::unseen;
      const double units =
          reached ? std::min<double>(search_.records()[node].cost / table_.unit, farthest) : 0;
      if (reached && lane < lanes) table_[graph_.id_of(node)][lane] = static_cast<float>(units);
      places_[node].merit =
          lane == lanes ? units : (lane == 0 ? 1 : places_[node].merit) * (units / farthest);
      if (elect) nominate(node);
    });
  }

  /// The finest that spans the graph, but not so coarse that a few huge costs would erase the others.
  void choose_unit() {
    const double wanted = std::min(2 * eccentricity_ / farthest, typical_cost_ / 64);
    table_.unit = std::ldexp(2.0, std::ilogb(std::max({wanted, typical_cost_ / farthest, 1e-300})));
  }

  Table& table_;
  double typical_cost_;
  GraphSnapshot graph_;
  Stages stages_;
  BestFirst<NodeArray, BucketQueue> search_;
  Vector<Place> places_;
  /// By part.
  Vector<NodeId> leaders_;
  Vector<Arc> both_ways_;
  std::size_t one_sided_ = 0;
  bool backward_ = false;
  double eccentricity_ = 0;
  std::uint64_t work_done_ = 0;
};

} // namespace cairn::landmarks
