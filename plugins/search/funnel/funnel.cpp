// A* from opening to opening picks a corridor of polygons; the path is then pulled taut inside it.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

import cairn.core;
import cairn.kernel;
import cairn.mesh;
import cairn.registry;
import cairn.search;

namespace cairn {
namespace {

/// An opening of a corridor, and the cost of the ground before it.
struct Portal {
  Vec2 right;
  Vec2 left;
  double cost;
};

/// Finds the shortest line through a corridor, and what it costs.
class StringPuller {
public:
  explicit StringPuller(Memory memory) : corners_(memory), portal_of_(memory) {}

  /// The last portal is the end, as a single point.
  double pull(Vec2 start, std::span<const Portal> portals) {
    corners_.clear();
    portal_of_.clear();
    Vec2 apex = start;
    for (std::size_t first = 0; first < portals.size(); first = portal_of_.back() + 1) {
      next_corner(apex, portals, first);
      apex = corners_.back();
    }
    double cost = 0;
    Vec2 here = apex = start;
    for (std::size_t i = 0, corner = 0; i < portals.size(); ++i) {
      const bool bends = portal_of_[corner] == i;
      const Vec2 crossing = bends ? corners_[corner] : cross_portal(portals[i], here, apex, corners_[corner]);
      cost += distance(here, crossing) * portals[i].cost;
      here = crossing;
      if (bends) apex = corners_[corner++];
    }
    return cost;
  }

  /// Between the start and the end.
  [[nodiscard]] std::span<const Vec2> corners() const {
    return std::span(corners_).first(corners_.size() - 1);
  }

private:
  static Vec2 cross_portal(const Portal& portal, Vec2 here, Vec2 from, Vec2 to) {
    if (turn(to - from, portal.left - portal.right) == 0)
      return nearest_on_segment(portal.right, portal.left, here);
    return meet_line(portal.right, portal.left, from, to - from);
  }

  /// Narrows the funnel from the apex until one side crosses the other.
  void next_corner(Vec2 apex, std::span<const Portal> portals, std::size_t first) {
    const auto bend = [&](Vec2 corner, std::size_t portal) {
      corners_.push_back(corner);
      portal_of_.push_back(portal);
    };
    // A portal that the apex lies on does not narrow anything; one that it is in line with is entered at its
    // end.
    for (; first + 1 < portals.size() && side(apex, portals[first].right, portals[first].left) <= 0; ++first)
      if (const Portal& portal = portals[first]; dot(portal.right - apex, portal.left - apex) > 0)
        return bend(nearest_on_segment(portal.right, portal.left, apex), first);
    std::size_t right = first;
    std::size_t left = first;
    for (std::size_t i = first + 1; i < portals.size(); ++i) {
      if (side(apex, portals[right].right, portals[i].right) >= 0) {
        if (side(apex, portals[left].left, portals[i].right) > 0) return bend(portals[left].left, left);
        right = i;
      }
      if (side(apex, portals[left].left, portals[i].left) <= 0) {
        if (side(apex, portals[right].right, portals[i].left) < 0) return bend(portals[right].right, right);
        left = i;
      }
    }
    bend(portals.back().right, portals.size() - 1);
  }

  Vector<Vec2> corners_;
  Vector<std::size_t> portal_of_;
};

class FunnelContext final : public SearchContext {
public:
  FunnelContext(const Mesh& mesh, Memory memory)
      : mesh_(mesh), visits_(memory), open_(memory), records_(memory), ids_(memory), trail_(memory),
        portals_(memory), puller_(memory) {}

  void start(const Query& query) override {
    query_ = query;
    goal_ = mesh_.spot_of(query.goal);
    visits_.clear();
    open_.clear();
    ids_.clear(mesh_.surface().slot_count());
    id_count_ = first_passage_id + meshing::count_of(mesh_.passages());
    records_.clear(id_count_);
    expanded_ = 0;
    offer(start_id, {mesh_.spot_of(query.start), 0, no_node, Visit::Way::start, 0});
  }

  Status step(Budget& budget) override {
    while (!open_.empty() && !budget.spent()) {
      const OpenNode next = open_.top();
      if (next.node == goal_id) return Status::success;
      open_.pop();
      if (records_.state(next.node) == NodeState::closed) continue;
      records_.close(next.node);
      expand(records_[next.node].parent);
      budget.spend(1);
    }
    return open_.empty() ? Status::no_path : Status::in_progress;
  }

  void write_route(Path& path) override {
    trail_.clear();
    for (NodeId visit = records_[goal_id].parent; visit != no_node; visit = visits_[visit].parent)
      trail_.push_back(visit);
    const Surface& surface = mesh_.surface();
    const Lattice& lattice = mesh_.lattice();
    Vec2 start = visits_.front().spot.point;
    Vec3 written_start = query_.start.point;
    portals_.clear();
    for (auto at = trail_.rbegin() + 1; at != trail_.rend(); ++at) {
      const Visit& visit = visits_[*at];
      const double cost = surface.polygon(visits_[visit.parent].spot.polygon).cost;
      if (visit.way == Visit::Way::edge) {
        const Chunk& chunk = surface.chunk(visit.spot.polygon.slot);
        portals_.push_back({chunk.head(visit.index), chunk.edges()[visit.index].from, cost});
        continue;
      }
      const Passage* passage = visit.way == Visit::Way::passage ? &mesh_.passages()[visit.index] : nullptr;
      const Vec2 end = passage != nullptr ? passage->from.point : goal_.point;
      portals_.push_back({end, end, cost});
      path.cost +=
          (puller_.pull(start, portals_) + (passage != nullptr ? passage->cost : 0)) * lattice.resolution;
      mesh_.write_line(written_start, puller_.corners(),
                       passage != nullptr ? lattice.to_world(end) : query_.goal.point, path.points);
      portals_.clear();
      start = visit.spot.point;
      written_start = lattice.to_world(start);
    }
    path.approximate = true;
  }

  [[nodiscard]] std::uint64_t expanded() const override { return expanded_; }

private:
  static constexpr NodeId start_id = 0;
  static constexpr NodeId goal_id = 1;
  static constexpr NodeId first_passage_id = 2;

  /// An arrival in a polygon.
  struct Visit {
    enum class Way : std::uint8_t { start, edge, passage, goal };

    Spot spot;
    double cost;
    NodeId parent;
    Way way;
    /// Of the edge or the passage that it came by.
    std::uint32_t index;
  };

  /// Only the chunks that the search enters get ids for their edges.
  NodeId id_of(MeshRef edge) {
    if (ids_.state(edge.slot) == NodeState::unseen) {
      ids_.open(edge.slot, id_count_, 0);
      id_count_ += meshing::count_of(mesh_.surface().chunk(edge.slot).edges());
      records_.grow(id_count_);
    }
    return ids_[edge.slot].parent + edge.index;
  }

  void offer(NodeId id, const Visit& visit) {
    if (!records_.improved_by(id, visit.cost)) return;
    records_.open(id, meshing::count_of(visits_), visit.cost);
    open_.push({visit.cost + distance(visit.spot.point, goal_.point) * mesh_.least_cost(), id,
                ~meshing::count_of(visits_)});
    visits_.push_back(visit);
  }

  void expand(NodeId index) {
    ++expanded_;
    const Visit visit = visits_[index];
    const Surface& surface = mesh_.surface();
    const MeshRef here = visit.spot.polygon;
    const Chunk& chunk = surface.chunk(here.slot);
    const Chunk::Polygon& polygon = chunk.polygons()[here.index];
    const auto cost_to = [&](Vec2 point) {
      return visit.cost + distance(visit.spot.point, point) * polygon.cost;
    };
    if (here == goal_.polygon) offer(goal_id, {goal_, cost_to(goal_.point), index, Visit::Way::goal, 0});

    for (std::uint32_t edge = polygon.first_edge; edge < polygon.edges_end; ++edge) {
      if (chunk.edges()[edge].beyond == Chunk::Beyond::wall ||
          (visit.way == Visit::Way::edge && edge == visit.index))
        continue;
      const MeshRef entry = surface.across(here.slot, chunk.edges()[edge]);
      const Spot spot{{entry.slot, surface.edge(entry).polygon},
                      crossing(chunk.edges()[edge].from, chunk.head(edge), visit.spot.point)};
      offer(id_of(entry), {spot, cost_to(spot.point), index, Visit::Way::edge, entry.index});
    }
    const std::span<const Passage> passages = mesh_.passages();
    for (auto passage = std::partition_point(passages.begin(), passages.end(),
                                             [&](const Passage& j) { return j.from.polygon < here; });
         passage != passages.end() && passage->from.polygon == here; ++passage) {
      const auto number = static_cast<std::uint32_t>(passage - passages.begin());
      offer(first_passage_id + number,
            {passage->to, cost_to(passage->from.point) + passage->cost, index, Visit::Way::passage, number});
    }
  }

  /// Where an edge is taken to be crossed: on the shortest way to the goal that touches it.
  [[nodiscard]] Vec2 crossing(Vec2 from, Vec2 to, Vec2 point) const {
    const Vec2 along = to - from;
    const double before = std::abs(cross(along, point - from));
    const double after = std::abs(cross(along, goal_.point - from));
    return nearest_on_segment(
        from, to, before == 0 ? point : point + (goal_.point - point) * (before / (before + after)));
  }

  const Mesh& mesh_;
  Query query_;
  Spot goal_;
  Vector<Visit> visits_;
  MinHeap<OpenNode> open_;
  /// A record's parent is its best visit.
  NodeArray records_;
  /// By slot; a record's parent is the id of the chunk's first edge.
  NodeArray ids_;
  NodeId id_count_ = 0;
  std::uint64_t expanded_ = 0;
  Vector<NodeId> trail_;
  Vector<Portal> portals_;
  StringPuller puller_;
};

class FunnelSearch final : public Search {
public:
  FunnelSearch(const Setup& setup, const Settings& /*settings*/)
      : mesh_(static_cast<const Mesh&>(setup.world)), memory_(setup.memory) {}

  [[nodiscard]] Owned<SearchContext> make_context() const override {
    return make<FunnelContext>(memory_, mesh_, memory_);
  }

private:
  const Mesh& mesh_;
  Memory memory_;
};

} // namespace

Plugin search_funnel_plugin() {
  return Plugin::of<Search, FunnelSearch>(
      {.name = "funnel",
       .description = "A* over a mesh's polygons, then string pulling; honours areas and links",
       .worlds = WorldKind::mesh,
       .approximate = true});
}

} // namespace cairn
