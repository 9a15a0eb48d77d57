#include <algorithm>
#include <boost/geometry/algorithms/covered_by.hpp>
#include <boost/geometry/algorithms/equals.hpp>
#include <boost/geometry/algorithms/intersects.hpp>
#include <boost/geometry/geometries/box.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>
#include <boost/iterator/function_output_iterator.hpp>
#include <cmath>
#include <cstdint>
#include <utility>

import cairn.core;
import cairn.graph;
import cairn.registry;
import cairn.spatial;

namespace cairn {
namespace {

class RTreeIndex final : public SpatialIndex {
public:
  RTreeIndex(const Setup& setup, const Settings& /*settings*/)
      : world_(setup.world), subject_(setup.subject), memory_(setup.memory),
        tree_(setup.in_slices ? Tree({}, {}, {}, Allocator<Entry>(memory_)) : packed()),
        filled_(setup.in_slices ? 0 : no_node), pairs_from_(world_, subject_, memory_), leaving_(memory_),
        coming_(memory_) {}

  /// Packing cannot pause, so in slices the pairs go in one by one.
  bool build(Budget& budget) override {
    constexpr std::uint64_t work_per_pair = 4;
    for (; filled_ < world_.graph().id_limit(); budget.spend(1)) {
      if (budget.spent()) return false;
      for (const NodePair pair : pairs_from_.list(filled_++)) {
        insert(pair);
        budget.spend(work_per_pair);
      }
    }
    filled_ = no_node;
    return true;
  }

  void insert(NodePair pair) override {
    if (pair.first >= filled_) return;
    if (leaving_.empty())
      tree_.insert(entry_for(pair));
    else
      coming_.push_back(entry_for(pair));
  }

  void erase(NodePair pair) override {
    if (pair.first < filled_) leaving_.push_back(entry_for(pair));
  }

  /// The boxes of a hub's pairs all overlap, so each removal may search them all. Packing anew then costs
  /// less.
  void settle() override {
    constexpr std::size_t few = 256;
    if (leaving_.size() > few && leaving_.size() / 16 > tree_.size() / leaving_.size()) {
      tree_ = packed();
      filled_ = no_node;
    } else {
      for (const Entry& entry : leaving_) tree_.remove(entry);
      for (const Entry& entry : coming_) tree_.insert(entry);
    }
    leaving_.clear();
    coming_.clear();
  }

  /// The tree's own nearest query allocates, so this asks for ever larger boxes instead.
  void find_nearest(Nearest& nearest, Vector<Arc>& /*scratch*/) const override {
    if (tree_.empty()) return;
    const Bounds all = tree_.bounds();
    const Box bounds{to_vector(all.min_corner()), to_vector(all.max_corner())};
    const Vec3 point = nearest.point();
    const double gap = distance(point, bounds.nearest(point));
    const double rounding = 1e-9 * (gap + length(point));
    const double spacing = distance(bounds.low, bounds.high) / std::sqrt(static_cast<double>(tree_.size()));
    for (double margin = std::max(spacing / 2, rounding);; margin *= 4) {
      const double needed = std::sqrt(nearest.squared_distance()) * (1 + 1e-9) + rounding;
      const double radius = nearest.found() ? needed : std::min(gap + margin, needed);
      const Box box{point - Vec3{radius, radius, radius}, point + Vec3{radius, radius, radius}};
      for_each_in(box, [&](NodePair pair) { nearest.consider(pair); });
      if (nearest.rules_out(radius * radius) || radius == needed ||
          (box.contains(bounds.low) && box.contains(bounds.high)))
        return;
    }
  }

  void find_candidates(const Box& box, Vector<NodePair>& pairs) const override {
    for_each_in(box, [&](NodePair pair) { pairs.push_back(pair); });
  }

  [[nodiscard]] SpatialStats stats() const override { return {tree_.size(), {}}; }

private:
  using Point = boost::geometry::model::point<double, 3, boost::geometry::cs::cartesian>;
  using Bounds = boost::geometry::model::box<Point>;
  using Entry = std::pair<Bounds, NodePair>;

  struct SameLink {
    bool operator()(const Entry& a, const Entry& b) const { return a.second == b.second; }
  };

  using Tree =
      boost::geometry::index::rtree<Entry, boost::geometry::index::linear<16>,
                                    boost::geometry::index::indexable<Entry>, SameLink, Allocator<Entry>>;

  static Vec3 to_vector(const Point& point) { return {point.get<0>(), point.get<1>(), point.get<2>()}; }
  static Bounds to_bounds(const Box& box) {
    return {{box.low.x, box.low.y, box.low.z}, {box.high.x, box.high.y, box.high.z}};
  }

  [[nodiscard]] Entry entry_for(NodePair pair) const {
    Box box = box_around(world_.graph().position(pair.first), world_.graph().position(pair.second));
    // The tree places entries by volume, and would do so blindly if a flat graph had none.
    box.high.z += 1;
    return {to_bounds(box), pair};
  }

  [[nodiscard]] Tree packed() const {
    Vector<Entry> entries(memory_);
    for (const NodePair pair : all_pairs(world_.graph(), subject_, memory_))
      entries.push_back(entry_for(pair));
    const Allocator<Entry> allocator(memory_);
    return {entries.begin(), entries.end(), {}, {}, {}, allocator, allocator};
  }

  template <class Visit>
  void for_each_in(const Box& box, Visit visit) const {
    tree_.query(boost::geometry::index::intersects(to_bounds(box)),
                boost::make_function_output_iterator([&](const Entry& entry) { visit(entry.second); }));
  }

  const GraphWorld& world_;
  Subject subject_;
  Memory memory_;
  Tree tree_;
  /// It holds the pairs whose first node is below this.
  NodeId filled_;
  PairsByNode pairs_from_;
  Vector<Entry> leaving_;
  Vector<Entry> coming_;
};

} // namespace

Plugin spatial_rtree_plugin() {
  return Plugin::of<SpatialIndex, RTreeIndex>(
      {.name = "rtree",
       .description = "Boost.Geometry's R-tree, for uneven or many-storeyed graphs",
       .worlds = WorldKind::graph});
}

} // namespace cairn
