/// Polyanya's search: cones of sight that travel from polygon to polygon, and bend only round corners.
module;
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>

export module cairn.polyanya:sweep;

import cairn.core;
import cairn.kernel;
import cairn.mesh;

export namespace cairn::polyanya {

using meshing::count_of;
using meshing::no_index;

/// A place where a path begins or bends.
struct Root {
  Vec2 point;
  double cost;
  /// No path through it costs less.
  double bound;
  std::uint32_t parent;
  /// The first edge of its fan.
  MeshRef leaving;
  /// Its entry among the vertex records.
  std::uint32_t record;
  /// The directions, anticlockwise, in which a taut path can go on. Zero means all.
  Vec2 right;
  Vec2 left;
};

/// A cone's sides always run from its root through vertices, so every decision is an exact `turn`: no
/// intersection is ever rounded but for an estimate. A `Guide` says what the search is for:
///  - `bound(cone ends)` and `bound(vertex)` estimate the cost that remains,
///  - `holds_goal(polygon)` and `goal()` say where it ends,
///  - `sees_all` asks for every vertex to be reported to `seen`, and not only the corners.
template <class Guide>
class Sweep {
public:
  explicit Sweep(Memory memory)
      : roots_(memory), cones_(memory), ready_(memory), open_(memory), records_(memory), bases_(memory) {}

  void start(const Surface& surface, const Spot& from, Guide& guide, double cost_bound) {
    surface_ = &surface;
    guide_ = &guide;
    if (stamp_ == std::numeric_limits<std::uint32_t>::max()) {
      records_.clear();
      bases_.clear();
      stamp_ = 0;
    }
    ++stamp_;
    records_used_ = 0;
    if (bases_.size() < surface.slot_count()) bases_.resize(surface.slot_count());
    cones_.clear();
    ready_.clear();
    open_.clear();
    roots_.assign(1, {from.point, 0, 0, no_index, {}, 0, {}, {}});
    best_cost_ = cost_bound;
    last_root_ = no_index;
    level_ = 0;
    expanded_ = 1;
    surface.for_each_polygon_at(from, [&](MeshRef polygon) { look_around(0, polygon); });
  }

  /// Returns whether the search has ended.
  bool run(Budget& budget) {
    const std::uint64_t before = expanded_;
    bool ended = false;
    while (!ended && expanded_ - before < budget.left()) {
      if (!ready_.empty()) {
        const Cone cone = ready_.back();
        ready_.pop_back();
        expand(cone);
      } else if (open_.empty() || open_.top().priority >= best_cost_) {
        ended = true;
      } else {
        const OpenNode next = open_.top();
        open_.pop();
        level_ = next.priority;
        if (next.node % 2 == 0)
          expand(Cone(cones_[next.node / 2]));
        else
          bend(next.node / 2);
      }
    }
    budget.spend(expanded_ - before);
    return ended;
  }

  [[nodiscard]] inline std::uint64_t expanded() const { return expanded_; }
  /// From which the goal is seen; `no_index` if it is from none.
  [[nodiscard]] inline std::uint32_t last_root() const { return last_root_; }
  [[nodiscard]] inline const Root& root(std::uint32_t index) const { return roots_[index]; }

private:
  /// Costs that differ by less may be equal but for rounding.
  static constexpr double tie = 1 + 1e-13;

  /// What a root sees through an edge, which belongs to the polygon beyond.
  struct Cone {
    Vec2 right;
    Vec2 left;
    MeshRef entry;
    std::uint32_t root;
  };

  struct Record {
    double cost = 0;
    std::uint32_t stamp = 0;
    /// The latest root made there.
    std::uint32_t root = no_index;
  };

  /// Where a chunk's records begin. Only chunks that the search enters get any.
  struct Base {
    std::uint32_t stamp = 0;
    std::uint32_t first = 0;
  };

  inline std::uint32_t record_of(std::uint32_t slot, std::uint32_t vertex) {
    Base& base = bases_[slot];
    if (base.stamp != stamp_) {
      base = {stamp_, records_used_};
      records_used_ += count_of(surface_->chunk(slot).vertices());
      if (records_.size() < records_used_) records_.resize(records_used_);
    }
    return base.first + vertex;
  }

  [[nodiscard]] inline bool superseded(std::uint32_t root) const {
    return root != 0 && roots_[root].cost > records_[roots_[root].record].cost * tie;
  }

  inline void reach_goal(std::uint32_t root) {
    const double cost = roots_[root].cost + distance(roots_[root].point, guide_->goal());
    if (cost >= best_cost_) return;
    best_cost_ = cost;
    last_root_ = root;
  }

  /// A root sees the vertex that an edge leaves.
  [[gnu::always_inline]] inline void see(std::uint32_t root, const Chunk& chunk, MeshRef edge) {
    if (Guide::sees_all || chunk.edges()[edge.index].bend != Chunk::Bend::never)
      consider_bend(root, chunk, edge);
  }

  void consider_bend(std::uint32_t parent, const Chunk& chunk, MeshRef edge) {
    const Chunk::Edge& seen = chunk.edges()[edge.index];
    const Chunk::Vertex ends = chunk.vertices()[seen.vertex];
    const bool on_seam = seen.bend == Chunk::Bend::on_seam;
    const Fan fan =
        on_seam ? surface_->fan(edge) : Fan{{edge.slot, ends.leaving}, {edge.slot, ends.arriving}, false};
    const Chunk& home = on_seam ? surface_->chunk(fan.first.slot) : chunk;
    const std::uint32_t vertex = on_seam ? home.edges()[fan.first.index].vertex : seen.vertex;
    const Vec2 heading = seen.from - roots_[parent].point;
    const double cost = roots_[parent].cost + length(heading);
    if constexpr (Guide::sees_all) guide_->seen(fan.first.slot, vertex, cost);
    if (fan.closed || seen.bend == Chunk::Bend::never || heading == Vec2{}) return;

    const std::uint32_t index = record_of(fan.first.slot, vertex);
    Record& record = records_[index];
    if (record.stamp != stamp_ || cost * tie < record.cost) {
      record = {cost, stamp_, no_index};
    } else if (cost > record.cost * tie) {
      return;
    } else if (record.root != no_index &&
               turn(heading, seen.from - roots_[roots_[record.root].parent].point) == 0) {
      return;
    }

    const Vec2 first_wall = home.head(fan.first.index) - seen.from;
    const Vec2 last_wall =
        (on_seam ? surface_->edge(fan.last) : chunk.edges()[fan.last.index]).from - seen.from;
    const double shadow_on_right = turn(first_wall, heading);
    const double shadow_on_left = turn(heading, last_wall);
    Root root{seen.from, cost, 0, parent, fan.first, index, {}, {}};
    if (shadow_on_right > 0 && shadow_on_left <= 0) {
      root.right = first_wall;
      root.left = heading;
    } else if (shadow_on_left > 0 && shadow_on_right <= 0) {
      root.right = heading;
      root.left = last_wall;
    } else if (shadow_on_right != 0 || shadow_on_left != 0 || dot(first_wall, heading) > 0 ||
               dot(last_wall, heading) > 0) {
      return; // Otherwise it has come along a wall of no thickness, and may go round its end.
    }
    root.bound = std::max(level_, cost + guide_->bound(fan.first.slot, vertex, seen.from));
    if (root.bound >= best_cost_) return;
    record.root = count_of(roots_);
    open_.push({root.bound, 2 * record.root + 1, ~record.root});
    roots_.push_back(root);
  }

  void bend(std::uint32_t root) {
    if (superseded(root)) return;
    ++expanded_;
    surface_->for_each_in_fan(roots_[root].leaving, [&](MeshRef leaving) {
      look_around(root, {leaving.slot, surface_->edge(leaving).polygon});
    });
  }

  /// Starts cones in a polygon that contains their root.
  void look_around(std::uint32_t root, MeshRef polygon) {
    if (guide_->holds_goal(polygon)) reach_goal(root);
    const Vec2 origin = roots_[root].point;
    const Vec2 right = roots_[root].right;
    const Vec2 left = roots_[root].left;
    const bool all = right == Vec2{};
    const auto within = [&](Vec2 ray) { return all || (turn(right, ray) >= 0 && turn(left, ray) <= 0); };
    const Chunk& chunk = surface_->chunk(polygon.slot);
    const Chunk::Polygon& outline = chunk.polygons()[polygon.index];
    std::uint32_t before = outline.edges_end - 1;
    Vec2 from = chunk.edges()[before].from - origin;
    bool from_within = within(from);
    for (std::uint32_t at = outline.first_edge; at < outline.edges_end; before = at++) {
      const Vec2 to = chunk.edges()[at].from - origin;
      const bool to_within = within(to);
      if (to_within && (Guide::sees_all || to != Vec2{})) see(root, chunk, {polygon.slot, at});
      if (leads_on(chunk, polygon.slot, before) && turn(from, to) > 0 &&
          (from_within || (turn(from, right) > 0 && turn(right, to) > 0))) {
        const Cone cone{from_within ? from : right, to_within ? to : left, {}, root};
        if (turn(cone.right, cone.left) > 0) enqueue(cone, polygon.slot, chunk.edges()[before], from, to);
      }
      from = to;
      from_within = to_within;
    }
  }

  [[nodiscard]] inline bool leads_on(const Chunk& chunk, std::uint32_t slot, std::uint32_t edge) const {
    const Chunk::Edge& exit = chunk.edges()[edge];
    if (exit.beyond != Chunk::Beyond::dead_end) return exit.beyond != Chunk::Beyond::wall;
    return Guide::sees_all || guide_->holds_goal({slot, chunk.edges()[exit.twin].polygon});
  }

  /// `from` and `to` are the ends of the edge that the cone leaves by, as seen from its root.
  inline void enqueue(Cone cone, std::uint32_t slot, const Chunk::Edge& exit, Vec2 from, Vec2 to) {
    const Root& root = roots_[cone.root];
    const double bound = root.cost + guide_->bound(root.point, cone.right, cone.left, from, to);
    if (bound >= best_cost_) return;
    cone.entry = surface_->across(slot, exit);
    if (bound <= level_ * tie) {
      ready_.push_back(cone);
    } else {
      open_.push({bound, 2 * count_of(cones_), ~count_of(cones_)});
      cones_.push_back(cone);
    }
  }

  /// Carries a cone through its polygon, from the right end of its entry round to the left.
  void expand(Cone cone) {
    if (superseded(cone.root)) return;
    const Vec2 origin = roots_[cone.root].point;
    while (true) {
      ++expanded_;
      const std::uint32_t slot = cone.entry.slot;
      const Chunk& chunk = surface_->chunk(slot);
      const Chunk::Edge* edges = chunk.edges().data();
      if (guide_->holds_goal({slot, edges[cone.entry.index].polygon}) &&
          turn(cone.right, guide_->goal() - origin) >= 0 && turn(cone.left, guide_->goal() - origin) <= 0)
        reach_goal(cone.root);

      std::uint32_t at = chunk.next(cone.entry.index);
      Vec2 from = edges[at].from - origin;
      bool from_within = false;
      // A cone that does not split is carried on at once; any other waits for its turn.
      int exits = 0;
      Cone pending{};
      std::uint32_t pending_exit = 0;
      for (bool passed = false; at != cone.entry.index;) {
        const std::uint32_t next = chunk.next(at);
        const Vec2 to = edges[next].from - origin;
        const double past_right = turn(cone.right, to);
        const double past_left = past_right > 0 ? turn(cone.left, to) : -1;
        if (past_right >= 0 && past_left <= 0 && next != cone.entry.index)
          see(cone.root, chunk, {slot, next});
        if (past_right > 0 && !passed && leads_on(chunk, slot, at)) {
          if (exits++ > 0) enqueue_exit(pending, chunk, slot, pending_exit);
          pending = {from_within ? from : cone.right, past_left < 0 ? to : cone.left, {}, cone.root};
          pending_exit = at;
        }
        if (past_left > 0) break;
        passed = past_left == 0;
        from_within = past_right > 0;
        from = to;
        at = next;
      }
      if (exits == 0) return;
      if (exits > 1 || expanded_ % max_run == 0) return enqueue_exit(pending, chunk, slot, pending_exit);
      cone = pending;
      cone.entry = surface_->across(slot, edges[pending_exit]);
    }
  }

  inline void enqueue_exit(const Cone& cone, const Chunk& chunk, std::uint32_t slot, std::uint32_t exit) {
    const Vec2 origin = roots_[cone.root].point;
    enqueue(cone, slot, chunk.edges()[exit], chunk.edges()[exit].from - origin, chunk.head(exit) - origin);
  }

  /// How many polygons a cone is carried through at most, before its estimate and the budget are checked.
  static constexpr std::uint64_t max_run = 16;

  const Surface* surface_ = nullptr;
  Guide* guide_ = nullptr;
  Vector<Root> roots_;
  Vector<Cone> cones_;
  /// Cones that are no dearer than the last one taken from `open_`.
  Vector<Cone> ready_;
  /// An even node is a cone, and an odd one a root.
  MinHeap<OpenNode> open_;
  Vector<Record> records_;
  Vector<Base> bases_;
  std::uint32_t records_used_ = 0;
  std::uint32_t stamp_ = 0;
  double level_ = 0;
  double best_cost_ = infinity;
  std::uint32_t last_root_ = no_index;
  std::uint64_t expanded_ = 0;
};

} // namespace cairn::polyanya
