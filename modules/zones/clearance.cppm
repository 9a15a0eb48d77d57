export module cairn.zones:clearance;

import cairn.core;
import cairn.graph;
import cairn.navigation;
import cairn.std;
import :surface;

export namespace cairn {

/// Where a zone has room for an agent of one radius: at least that far from every node at a wall, seen from
/// above and on the same storey. It measures only the nodes that it is asked about, so make one for each
/// query. It belongs to one thread, and is valid until the next edit.
class ZoneClearance {
public:
  static Result<> check(double radius);
  /// The radius has passed `check`, and the surface is priced.
  ZoneClearance(const ZoneSurface& surface, double radius);

  [[nodiscard]] bool has_room_at(NodeId node) const;
  /// Along an edge. A diagonal one needs room at all four corners of its square.
  [[nodiscard]] bool has_room_between(NodeId from, NodeId to) const;

  /// The cheapest path that has room, on the zone's navigator, which it only reads. An end that is a position
  /// moves on along edges to the nearest node with room. The request's own radius is ignored.
  Status find(const Navigator& navigator, Request request, Path& path) const;
  /// Whether the straight line between the nodes nearest to the points lies on the surface, and has room.
  [[nodiscard]] bool line_of_sight(const GraphWorld& graph, Vec3 from, Vec3 to) const;

private:
  friend class ZoneSurface;

  /// The neighbour that way, if there is room to go there.
  [[nodiscard]] inline NodeId beside(NodeId node, std::size_t way) const {
    const NodeId other = surface_.beside(node, way);
    return steps_ == 0 || (other != no_node && has_room_going(node, way)) ? other : no_node;
  }
  [[nodiscard]] bool has_room_going(NodeId node, std::size_t way) const;
  [[nodiscard]] bool is_far_from_walls(NodeId node) const;
  [[nodiscard]] double steps_along_row(NodeId node) const;
  Status place_end(const World& world, Request& request, End::Role role, const Deadline& deadline) const;

  enum class Room : std::uint8_t { unknown, enough, too_little };

  const ZoneSurface& surface_;
  /// The radius, in steps of the lattice.
  double steps_;
  mutable PagedArray<Room> rooms_;
  /// By node, the steps along x to the nearest wall, up to the radius; negative until they are counted.
  mutable PagedArray<float> row_steps_;
};

} // namespace cairn
