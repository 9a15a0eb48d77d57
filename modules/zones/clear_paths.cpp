// Queries on the part of a zone that has room for a radius.
module cairn.zones;

import cairn.core;
import cairn.graph;
import cairn.navigation;
import cairn.std;

namespace cairn {
namespace {

/// A zone without the edges that lack room. It copies no node or edge, so any thread can have one.
class NarrowedZone final : public GraphWorld {
public:
  NarrowedZone(const GraphWorld& zone, const ZoneClearance& clearance)
      : GraphWorld(zone.memory()), view_(zone.graph(), clearance, zone.memory()) {
    graph_ = &view_;
    node_count_ = zone.node_count();
    costs_ = zone.costs();
    labels_.assign(view_.id_limit(), components_.make());
    note_tags(std::numeric_limits<Tags>::max());
  }

private:
  class View final : public Graph {
  public:
    View(const Graph& whole, const ZoneClearance& clearance, Memory memory)
        : whole_(whole), clearance_(clearance), all_arcs_(memory) {}

    [[nodiscard]] NodeId id_limit() const override { return whole_.id_limit(); }
    [[nodiscard]] bool contains(NodeId node) const override { return whole_.contains(node); }
    [[nodiscard]] Vec3 position(NodeId node) const override { return whole_.position(node); }
    [[nodiscard]] const Vec3* positions() const override { return whole_.positions(); }
    [[nodiscard]] std::span<const Arc> arcs_from(NodeId node, Vector<Arc>& scratch) const override {
      scratch.clear();
      for (const Arc& arc : whole_.arcs_from(node, all_arcs_))
        if (clearance_.has_room_between(node, arc.target)) scratch.push_back(arc);
      return scratch;
    }

  private:
    const Graph& whole_;
    const ZoneClearance& clearance_;
    mutable Vector<Arc> all_arcs_;
  };

  View view_;
};

} // namespace

/// Makes the end a node with room. Going by edges, it never comes out behind a wall or on another storey.
Status ZoneClearance::place_end(const World& world, Request& request, End::Role role,
                                const Deadline& deadline) const {
  End& end = role == End::Role::start ? request.start : request.goal;
  if (!end.is_position()) return Status::success;
  if (!end.is_valid()) return Status::invalid_argument;
  Anchor nearest;
  Vector<Arc> scratch(surface_.memory_);
  if (const Status located = world.locate_end(request, role, nearest, scratch); !has_path(located))
    return located;

  PagedArray<std::uint8_t> seen(surface_.memory_);
  seen.grow(surface_.sites_.size());
  Vector<std::pair<double, NodeId>> open(surface_.memory_);
  const auto reach = [&](NodeId node) {
    if (node >= surface_.sites_.size() || std::exchange(seen.edit(node), 1) != 0) return;
    open.emplace_back(distance(end.point, surface_.sites_[node].position), node);
    std::push_heap(open.begin(), open.end(), std::greater<>());
  };
  for (reach(nearest.node); !open.empty() && open.front().first <= end.reach;) {
    if (deadline.passed()) return Status::time_spent;
    std::pop_heap(open.begin(), open.end(), std::greater<>());
    const NodeId node = open.back().second;
    open.pop_back();
    if (has_room_at(node)) {
      end = End::node(node);
      return Status::success;
    }
    for (const NodeId other : surface_.sites_[node].neighbours) reach(other);
  }
  return Status::no_projection;
}

Status ZoneClearance::find(const Navigator& navigator, Request request, Path& path) const {
  path.clear();
  request.radius.reset();
  const auto* zone = navigator.world().as<GraphWorld>();
  if (zone == nullptr || !(request.time_limit >= 0)) return Status::invalid_argument;
  const Deadline deadline({request.time_limit * 1e3});
  Status placed = place_end(*zone, request, End::Role::start, deadline);
  if (placed == Status::success && !request.within)
    placed = place_end(*zone, request, End::Role::goal, deadline);
  if (placed != Status::success) return placed;

  // The zone's tables and cache hold for all its edges, so they are of no use here.
  const Result<Owned<Navigator>> narrowed = Navigator::create(
      navigator.registry(), make<NarrowedZone>(surface_.memory_, *zone, *this), {.host = navigator.host()});
  if (!narrowed) return narrowed.error().status;
  request.cached = false;
  return Finder(**narrowed).find(request, path);
}

bool ZoneClearance::line_of_sight(const GraphWorld& graph, Vec3 from, Vec3 to) const {
  Vector<Arc> scratch(surface_.memory_);
  const auto node_under = [&](Vec3 point) {
    Anchor anchor;
    if (!in_range(point) ||
        !has_path(graph.locate_end(surface_.request(point, point), End::Role::start, anchor, scratch)))
      return no_node;
    const Vec3 way = anchor.point - point;
    return length(Vec3{way.x, way.y}) <= surface_.spacing_ && anchor.node < surface_.sites_.size()
               ? anchor.node
               : no_node;
  };
  const NodeId start = node_under(from);
  const NodeId goal = node_under(to);
  return start != no_node && goal != no_node && has_room_at(start) && surface_.in_sight(start, goal, *this);
}

} // namespace cairn
