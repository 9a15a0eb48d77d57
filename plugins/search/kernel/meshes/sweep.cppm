/// Polyanya's search: cones of sight that travel from polygon to polygon, and bend only round corners.
export module cairn.meshes.sweep;

import cairn.core;
import cairn.kernel;
import cairn.mesh.world;
import cairn.meshes.stops;
import cairn.std;

export namespace cairn::meshes {

enum class Purpose : std::uint8_t {
  /// The shortest path to a goal.
  path,
  /// The distance to every vertex.
  flood,
  /// What can be seen from the start, without bending.
  look,
};

/// A place where a path begins or bends.
struct Root {
  Vec2 point;
  double cost;
  /// No path through it that takes another link costs less.
  double by_link;
  std::uint32_t parent;
  /// The first edge of its fan.
  MeshRef leaving;
  /// Its entry among the vertex records.
  std::uint32_t record;
  /// An earlier root at the same vertex, of the same cost.
  std::uint32_t rival;
  /// The directions, anticlockwise, in which a taut path can go on. Zero means all.
  Vec2 right;
  Vec2 left;
  /// The one whose exit it is, if it is no vertex.
  std::uint32_t passage = no_index;
};

/// A cone's sides always run from its root through vertices, so every decision is an exact `turn`: no
/// intersection is ever rounded but for an estimate. A `Guide` has a `purpose`, and:
///  - `leads_to_goal(edge)` says whether the dead end that begins there must be entered all the same,
///  - `traced` asks for every cone and root to be reported to `trace()`, at its root's cost;
///  - for a path, `bound(cone ends)` and `rest(place)` estimate the cost that remains, `for_each_end` and
///    `for_each_entrance` give the goals and the links that a cone lights, and `passages` lists the links;
///  - a flood reports each vertex to `seen`, and has the first `bound`;
///  - a look reports each corner to `seen`, and each cone to `pass`.
template <class Guide>
class Sweep {
public:
  explicit Sweep(Memory memory)
      : roots_(memory), cones_(memory), spare_cones_(memory), ready_(memory), open_(memory), records_(memory),
        bases_(memory) {}

  void start(const Surface& surface, const Spot& from, Guide& guide, double cost_bound) {
    reset(surface, from, guide, cost_bound);
    surface.for_each_polygon_at(from, [&](MeshRef polygon) { look_around(0, polygon); });
  }

  /// From the corner that a wall leaves, and only between two directions.
  void start(const Surface& surface, MeshRef wall, Vec2 right, Vec2 left, Guide& guide) {
    reset(surface, {surface.owner(wall), surface.edge(wall).from}, guide, infinity);
    roots_[0].leaving = wall;
    roots_[0].right = right;
    roots_[0].left = left;
    bend(0);
  }

  /// For a flood, whose lists would stall a slice if they grew by doubling.
  void reserve(std::size_t vertices) {
    roots_.reserve(vertices);
    records_.reserve(vertices);
  }

  /// To a copy of the surface.
  inline void move_to(const Surface& surface) { surface_ = &surface; }

  /// Returns whether the search has ended.
  bool run(Budget& budget) {
    constexpr std::uint64_t work_per_cone = purpose == Purpose::flood ? 4 : purpose == Purpose::path ? 2 : 1;
    const std::uint64_t before = expanded_;
    bool ended = false;
    while (!ended && work_per_cone * (expanded_ - before) < budget.left()) {
      if (!ready_.empty()) {
        const Cone cone = ready_.back();
        ready_.pop_back();
        expand(cone);
      } else if (const OpenNode* top = open_.top(); top == nullptr || top->priority >= best_cost_) {
        ended = true;
      } else {
        const OpenNode next = *top;
        open_.pop();
        level_ = next.priority;
        if (next.node % 2 == 0) {
          spare_cones_.push_back(next.node / 2);
          expand(Cone(cones_[next.node / 2]));
        } else {
          bend(next.node / 2);
        }
      }
    }
    budget.spend(work_per_cone * (expanded_ - before));
    return ended;
  }

  [[nodiscard]] inline std::uint64_t expanded() const { return expanded_; }
  [[nodiscard]] inline bool has_arrived() const { return last_root_ != no_index; }
  /// Where it has arrived, and at what cost.
  [[nodiscard]] inline const Spot& end() const { return end_; }
  [[nodiscard]] inline double cost() const { return best_cost_; }

  void write_route(Vector<Waypoint>& route) const {
    route.assign(1, {end_.point});
    for (std::uint32_t at = last_root_; at != 0; at = roots_[at].parent) {
      route.push_back({roots_[at].point, roots_[at].passage});
      if (roots_[at].passage != no_index)
        route.push_back({guide_->passages()[roots_[at].passage].from.point});
    }
    std::reverse(route.begin(), route.end());
  }

private:
  static constexpr Purpose purpose = Guide::purpose;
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

  void reset(const Surface& surface, const Spot& from, Guide& guide, double cost_bound) {
    surface_ = &surface;
    guide_ = &guide;
    if (stamp_ == std::numeric_limits<std::uint32_t>::max()) {
      records_.clear();
      bases_.clear();
      stamp_ = 0;
    }
    ++stamp_;
    records_used_ = 0;
    if constexpr (purpose == Purpose::path) records_used_ = count_of(guide.passages());
    if (records_.size() < records_used_) records_.resize(records_used_);
    if (bases_.size() < surface.slot_count()) bases_.resize(surface.slot_count());
    cones_.clear();
    spare_cones_.clear();
    cones_queued_ = 0;
    ready_.clear();
    const Chunk& first = surface.chunk(from.polygon.slot);
    open_.clear(8 * std::sqrt(first.area() / count_of(first.polygons())));
    roots_.assign(1, {from.point, 0, infinity, no_index, {}, 0, no_index, {}, {}});
    if constexpr (purpose == Purpose::path) roots_[0].by_link = guide.rest(from.point).by_link;
    best_cost_ = cost_bound;
    last_root_ = no_index;
    level_ = 0;
    expanded_ = 1;
    if constexpr (Guide::traced) {
      guide.trace().opened(from.polygon, std::nullopt, 0);
      guide.trace().closed(from.polygon, 0);
    }
  }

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

  /// A cone or a root is traced as the polygon that holds its edge.
  inline void trace_opening(MeshRef edge, MeshRef from, double cost) const {
    if constexpr (Guide::traced) guide_->trace().opened(surface_->owner(edge), surface_->owner(from), cost);
  }

  inline void trace_closing(MeshRef edge, std::uint32_t root) const {
    if constexpr (Guide::traced) guide_->trace().closed(surface_->owner(edge), roots_[root].cost);
  }

  /// Moves a cone from the edge that it leaves by to the same edge in the polygon beyond.
  [[gnu::always_inline]] inline void step_across(Cone& cone, const Chunk::Edge& exit) const {
    const MeshRef entry = surface_->across(cone.entry.slot, exit);
    trace_opening(entry, cone.entry, roots_[cone.root].cost);
    cone.entry = entry;
  }

  /// The root sees the polygon between two directions, or without them all of it.
  [[gnu::always_inline]] inline void look_for_goal(std::uint32_t root, MeshRef polygon, Vec2 right = {},
                                                   Vec2 left = {}) {
    if constexpr (purpose == Purpose::look) guide_->pass(polygon, right, left);
    if constexpr (purpose == Purpose::path) {
      guide_->for_each_end(*surface_, polygon, roots_[root].point, right, left,
                           [&](Vec2 end) { reach_goal(root, {polygon, end}); });
      guide_->for_each_entrance(
          polygon, [&](std::uint32_t passage) { take_passage(root, passage, polygon, right, left); });
    }
  }

  void reach_goal(std::uint32_t root, const Spot& end) {
    const double cost = roots_[root].cost + distance(roots_[root].point, end.point);
    if (cost >= best_cost_) return;
    best_cost_ = cost;
    last_root_ = root;
    end_ = end;
  }

  /// Its exit becomes a root, if the cone lights its entrance.
  void take_passage(std::uint32_t parent, std::uint32_t number, MeshRef polygon, Vec2 right, Vec2 left) {
    const Passage& passage = guide_->passages()[number];
    const Vec2 way = passage.from.point - roots_[parent].point;
    const double cost = roots_[parent].cost + length(way) + guide_->price_of(passage);
    Record& record = records_[number];
    if (!is_between(right, left, way) || (record.stamp == stamp_ && cost * tie >= record.cost)) return;
    record = {cost, stamp_, no_index};
    const MeshRef edge{passage.to.polygon.slot, surface_->polygon(passage.to.polygon).first_edge};
    enqueue_root({passage.to.point, cost, 0, parent, edge, number, no_index, {}, {}, number},
                 guide_->rest(passage.to.point), {polygon.slot, surface_->polygon(polygon).first_edge});
  }

  template <class Rest>
  inline void enqueue_root(Root root, Rest rest, MeshRef seen_from) {
    const double bound = std::max(level_, root.cost + rest.least());
    if (bound >= best_cost_) return;
    root.by_link = root.cost + rest.by_link;
    const std::uint32_t index = records_[root.record].root = count_of(roots_);
    open_.push({bound, 2 * index + 1, ~index});
    roots_.push_back(root);
    trace_opening(root.leaving, seen_from, root.cost);
  }

  /// A root sees the vertex that an edge leaves.
  [[gnu::always_inline]] inline void see(std::uint32_t root, const Chunk& chunk, MeshRef edge) {
    if (purpose != Purpose::flood && chunk.edges()[edge.index].bend == Chunk::Bend::never) return;
    if constexpr (purpose == Purpose::look)
      guide_->seen(edge.slot, chunk.edges()[edge.index].vertex);
    else
      consider_bend(root, chunk, edge);
  }

  /// Equal ways to a vertex get a root each, but only one for each direction. So the roots are finite in
  /// number, even round an obstacle so small that a lap costs less than rounding.
  [[nodiscard]] inline bool comes_as_before(const Record& record, Vec2 heading) const {
    for (std::uint32_t at = record.root; at != no_index; at = roots_[at].rival) {
      const Vec2 earlier = roots_[at].point - roots_[roots_[at].parent].point;
      if (quick_turn(heading, earlier) == 0 && dot(heading, earlier) > 0) return true;
    }
    return false;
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
    if constexpr (purpose == Purpose::flood) guide_->seen(fan.first.slot, vertex, cost);
    if (fan.closed || seen.bend == Chunk::Bend::never || heading == Vec2{}) return;

    const std::uint32_t index = record_of(fan.first.slot, vertex);
    Record& record = records_[index];
    if (record.stamp != stamp_ || cost * tie < record.cost) {
      record = {cost, stamp_, no_index};
    } else if (cost > record.cost * tie || comes_as_before(record, heading)) {
      return;
    }

    const Vec2 first_wall = home.head(fan.first.index) - seen.from;
    const Vec2 last_wall =
        (on_seam ? surface_->edge(fan.last) : chunk.edges()[fan.last.index]).from - seen.from;
    const double shadow_on_right = quick_turn(first_wall, heading);
    const double shadow_on_left = quick_turn(heading, last_wall);
    Root root{seen.from, cost, 0, parent, fan.first, index, record.root, {}, {}};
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
    enqueue_root(root, guide_->rest(home, {fan.first.slot, vertex}, seen.from), edge);
  }

  void bend(std::uint32_t root) {
    if (superseded(root)) return;
    ++expanded_;
    trace_closing(roots_[root].leaving, root);
    if constexpr (purpose == Purpose::path)
      if (const std::uint32_t passage = roots_[root].passage; passage != no_index)
        return surface_->for_each_polygon_at(guide_->passages()[passage].to,
                                             [&](MeshRef polygon) { look_around(root, polygon); });
    const Vec2 origin = roots_[root].point;
    const Cone shadow{roots_[root].right, roots_[root].left, {}, root};
    surface_->for_each_in_fan(roots_[root].leaving, [&](MeshRef leaving) {
      const Chunk& chunk = surface_->chunk(leaving.slot);
      const MeshRef polygon{leaving.slot, chunk.edges()[leaving.index].polygon};
      if (shadow.right == Vec2{}) return look_around(root, polygon);
      look_for_goal(root, polygon);
      // The polygon spans at most half a turn from `first` to `last`, and the shadow less.
      const std::uint32_t at = following(chunk, leaving.index);
      const Vec2 first = chunk.edges()[at].from - origin;
      if (quick_turn(shadow.right, first) >= 0 && quick_turn(shadow.left, first) <= 0) {
        see(root, chunk, {leaving.slot, at});
        if (quick_turn(shadow.left, first) < 0)
          enqueue_exit(cross_polygon({first, shadow.left, leaving, root}, at));
      } else if (quick_turn(first, shadow.right) > 0 &&
                 quick_turn(shadow.right, chunk.edges()[chunk.previous(leaving.index)].from - origin) >= 0) {
        enqueue_exit(cross_polygon({shadow.right, shadow.left, leaving, root}, at));
      }
    });
  }

  /// Starts cones in all directions, from a root in or on the polygon.
  void look_around(std::uint32_t root, MeshRef polygon) {
    look_for_goal(root, polygon);
    const Vec2 origin = roots_[root].point;
    const Chunk& chunk = surface_->chunk(polygon.slot);
    const Chunk::Polygon& outline = chunk.polygons()[polygon.index];
    for (std::uint32_t at = outline.first_edge; at < outline.edges_end; ++at) {
      const Cone cone{chunk.edges()[at].from - origin, chunk.head(at) - origin, {polygon.slot, at}, root};
      see(root, chunk, cone.entry);
      if (leads_on(chunk, polygon.slot, at) && turn(cone.right, cone.left) > 0) enqueue_exit(cone);
    }
  }

  /// As `turn`, but quick too for the many directions that lie along an axis or are the same.
  [[gnu::always_inline]] static inline double quick_turn(Vec2 a, Vec2 b) {
    const double rounded = cross(a, b);
    return rounded != 0 || a.x * b.y == 0 || a == b ? rounded : turn(a, b);
  }

  /// As `Chunk::next`, from memory that is already at hand.
  [[gnu::always_inline]] static inline std::uint32_t following(const Chunk& chunk, std::uint32_t edge) {
    const Chunk::Edge* edges = chunk.edges().data();
    if (!edges[edge].last) return edge + 1;
    for (edge -= 2; edge > 0 && !edges[edge - 1].last;) --edge;
    return edge;
  }

  [[nodiscard]] inline bool leads_on(const Chunk& chunk, std::uint32_t slot, std::uint32_t edge) const {
    const Chunk::Edge& exit = chunk.edges()[edge];
    if (exit.beyond != Chunk::Beyond::dead_end) return exit.beyond != Chunk::Beyond::wall;
    return guide_->leads_to_goal({slot, exit.twin});
  }

  /// For a cone whose `entry` is still the edge that it leaves by, if it has any.
  inline void enqueue_exit(Cone cone) {
    if (cone.entry.index == no_index) return;
    const Root& root = roots_[cone.root];
    const Chunk& chunk = surface_->chunk(cone.entry.slot);
    const Chunk::Edge& exit = chunk.edges()[cone.entry.index];
    double bound = 0;
    if constexpr (purpose != Purpose::look) {
      const Vec2 to = chunk.edges()[following(chunk, cone.entry.index)].from;
      bound = std::min(root.by_link, root.cost + guide_->bound(root.point, cone.right, cone.left,
                                                               exit.from - root.point, to - root.point));
      if (bound >= best_cost_) return;
    }
    step_across(cone, exit);
    if (bound <= level_ * tie) {
      prefetch(&surface_->edge(cone.entry));
      ready_.push_back(cone);
    } else {
      if (spare_cones_.empty()) {
        spare_cones_.push_back(count_of(cones_));
        cones_.emplace_back();
      }
      cones_[spare_cones_.back()] = cone;
      open_.push({bound, 2 * spare_cones_.back(), ~cones_queued_++});
      spare_cones_.pop_back();
    }
  }

  /// Goes round the polygon of a cone's entry, from the edge `at` on its right to its left. Returns the cone
  /// that leaves by the only exit, if there is just one; several are put in the queue.
  Cone cross_polygon(const Cone cone, std::uint32_t at) {
    const std::uint32_t slot = cone.entry.slot;
    const Chunk& chunk = surface_->chunk(slot);
    const Chunk::Edge* edges = chunk.edges().data();
    const Vec2 origin = roots_[cone.root].point;
    const Cone none{{}, {}, {slot, no_index}, cone.root};
    Cone leaving = none;
    bool split = false;
    bool passed = false;
    for (Vec2 right = cone.right; at != cone.entry.index;) {
      const std::uint32_t next = following(chunk, at);
      const Vec2 to = edges[next].from - origin;
      double past_right = quick_turn(cone.right, to);
      // A root on a straight side of the polygon has a vertex right behind it, which is past both rays.
      if (past_right == 0 && dot(cone.right, to) < 0) past_right = 1;
      const double past_left = past_right > 0 ? quick_turn(cone.left, to) : -1;
      if (past_right >= 0 && past_left <= 0 && next != cone.entry.index) see(cone.root, chunk, {slot, next});
      if (past_right > 0 && !passed && leads_on(chunk, slot, at) &&
          (past_left > 0 || quick_turn(right, to) > 0)) {
        split = leaving.entry.index != no_index;
        enqueue_exit(leaving);
        leaving = {right, past_left < 0 ? to : cone.left, {slot, at}, cone.root};
      }
      if (past_left > 0) break;
      passed = past_left == 0;
      if (past_right > 0) right = to;
      at = next;
    }
    if (!split) return leaving;
    enqueue_exit(leaving);
    return none;
  }

  /// A cone that does not split is carried on at once.
  void expand(Cone cone) {
    if (superseded(cone.root)) return;
    while (true) {
      trace_closing(cone.entry, cone.root);
      const Chunk& chunk = surface_->chunk(cone.entry.slot);
      look_for_goal(cone.root, {cone.entry.slot, chunk.edges()[cone.entry.index].polygon}, cone.right,
                    cone.left);
      cone = cross_polygon(cone, following(chunk, cone.entry.index));
      if (++expanded_ % max_run == 0 || cone.entry.index == no_index) return enqueue_exit(cone);
      step_across(cone, chunk.edges()[cone.entry.index]);
    }
  }

  /// How many polygons a cone is carried through at most, before its estimate and the budget are checked.
  static constexpr std::uint64_t max_run = 16;

  const Surface* surface_ = nullptr;
  Guide* guide_ = nullptr;
  Vector<Root> roots_;
  Vector<Cone> cones_;
  Vector<std::uint32_t> spare_cones_;
  std::uint32_t cones_queued_ = 0;
  /// Cones that are no dearer than the last one taken from `open_`.
  Vector<Cone> ready_;
  /// An even node is a cone, and an odd one a root.
  BucketQueue open_;
  Vector<Record> records_;
  Vector<Base> bases_;
  std::uint32_t records_used_ = 0;
  std::uint32_t stamp_ = 0;
  double level_ = 0;
  double best_cost_ = infinity;
  std::uint32_t last_root_ = no_index;
  Spot end_;
  std::uint64_t expanded_ = 0;
};

} // namespace cairn::meshes
