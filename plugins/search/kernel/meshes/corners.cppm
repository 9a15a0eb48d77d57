/// The corners of a ground, and which of them can be seen from a point.
export module cairn.meshes.corners;

import cairn.core;
import cairn.mesh.world;
import cairn.meshes.landmarks;
import cairn.meshes.stops;
import cairn.meshes.sweep;
import cairn.std;

export namespace cairn::meshes {

using CornerId = std::uint16_t;
inline constexpr CornerId no_corner = std::numeric_limits<CornerId>::max();

/// A vertex at which a shortest path can turn.
struct Corner {
  Spot spot;
  Vec2 first_wall;
  Vec2 last_wall;

  /// Whether a line in this direction passes it without entering the wall.
  [[nodiscard]] constexpr bool is_tangent(Vec2 direction) const {
    const double first = turn(direction, first_wall);
    const double last = turn(direction, last_wall);
    return (first >= 0 && last >= 0) || (first <= 0 && last <= 0);
  }
};

/// The one at the vertex that an edge leaves, if it is one.
inline std::optional<Corner> corner_at(const Surface& surface, MeshRef leaving) {
  const Chunk::Edge& edge = surface.edge(leaving);
  if (edge.bend == Chunk::Bend::never) return std::nullopt;
  const Fan fan = surface.fan(leaving);
  const Corner corner{{surface.owner(leaving), edge.from},
                      surface.chunk(fan.first.slot).head(fan.first.index) - edge.from,
                      surface.edge(fan.last).from - edge.from};
  return !fan.closed && is_reflex(corner.first_wall, corner.last_wall) ? std::optional(corner) : std::nullopt;
}

class Corners {
public:
  Corners(Surface ground, Memory memory)
      : ground_(std::move(ground)), first_vertex_(memory), ids_(memory), corners_(memory) {}

  /// Returns whether it has ended.
  bool advance(Budget& budget) {
    stages_.resume(budget).sweep(ground_.slot_count(), 4, [&](std::size_t index) {
      const auto slot = static_cast<std::uint32_t>(index);
      first_vertex_.push_back(vertex_count_);
      if (ground_.built(slot)) vertex_count_ += count_of(ground_.chunk(slot).vertices());
    });
    return stages_.fill(ids_, vertex_count_, no_corner)
        .repeat([&] { return are_too_many() ? 0 : vertex_count_; },
                [&](std::size_t number) {
                  return add_if_corner(vertex_numbered(first_vertex_, number)), std::uint64_t{1};
                })
        .once([&] { corners_.shrink_to_fit(); })
        .done();
  }

  [[nodiscard]] inline bool are_too_many() const { return corners_.size() >= no_corner; }
  [[nodiscard]] inline const Surface& ground() const { return ground_; }
  [[nodiscard]] inline std::size_t size() const { return corners_.size(); }
  inline const Corner& operator[](std::size_t id) const { return corners_[id]; }
  [[nodiscard]] inline CornerId at(std::uint32_t slot, std::uint32_t vertex) const {
    return ids_[first_vertex_[slot] + vertex];
  }
  /// By a number that counts the vertices of all chunks.
  [[nodiscard]] inline CornerId at(std::uint32_t vertex) const { return ids_[vertex]; }
  [[nodiscard]] inline std::size_t bytes() const {
    return corners_.size() * sizeof(Corner) + ids_.size() * sizeof(CornerId);
  }

private:
  void add_if_corner(MeshRef vertex) {
    const Chunk& chunk = ground_.chunk(vertex.slot);
    const MeshRef leaving{vertex.slot, chunk.vertices()[vertex.index].leaving};
    const bool is_first = ground_.edge(leaving).beyond == Chunk::Beyond::wall;
    const std::optional<Corner> corner = is_first ? corner_at(ground_, leaving) : std::nullopt;
    if (!corner) return;
    ground_.for_each_in_fan(leaving, [&](MeshRef own) {
      ids_[first_vertex_[own.slot] + ground_.edge(own).vertex] = static_cast<CornerId>(corners_.size());
    });
    corners_.push_back(*corner);
  }

  Surface ground_;
  Stages stages_;
  Vector<std::uint32_t> first_vertex_;
  std::uint32_t vertex_count_ = 0;
  Vector<CornerId> ids_;
  Vector<Corner> corners_;
};

/// Looks round from a point. It is the guide of its own sweep.
class Lookout {
public:
  static constexpr Purpose purpose = Purpose::look;
  static constexpr bool traced = false;

  explicit Lookout(Memory memory)
      : sweep_(memory), marks_(memory), corners_seen_(memory), stops_seen_(memory) {}

  /// It looks out for the stops too. With `everywhere`, it also enters the dead ends that hold none.
  void start(const Corners& corners, const Spot& from, const std::array<const Stops*, 2>& stops,
             bool everywhere) {
    if (++stamp_ == 0) marks_.clear(), stamp_ = 1;
    if (marks_.size() < corners.size()) marks_.resize(corners.size());
    corners_seen_.clear();
    stops_seen_.clear();
    corners_ = &corners;
    origin_ = from.point;
    stops_ = stops;
    everywhere_ = everywhere;
    sweep_.start(corners.ground(), from, *this, infinity);
  }

  /// Returns whether it has ended.
  bool run(Budget& budget) { return sweep_.run(budget); }
  [[nodiscard]] inline std::uint64_t expanded() const { return sweep_.expanded(); }
  /// Those that a path from here could turn at.
  [[nodiscard]] inline std::span<const CornerId> corners_seen() const { return corners_seen_; }
  /// Any corner.
  [[nodiscard]] inline bool has_seen(CornerId corner) const { return marks_[corner] == stamp_; }
  [[nodiscard]] inline bool has_seen(std::size_t list, std::uint32_t stop) const {
    return std::find(stops_seen_.begin(), stops_seen_.end(), 2 * std::size_t{stop} + list) !=
           stops_seen_.end();
  }

  [[nodiscard]] inline bool leads_to_goal(MeshRef edge) const {
    return everywhere_ || stops_[0]->may_lie_beyond(edge) || stops_[1]->may_lie_beyond(edge);
  }

  inline void seen(std::uint32_t slot, std::uint32_t vertex) {
    const CornerId id = corners_->at(slot, vertex);
    if (id == no_corner || std::exchange(marks_[id], stamp_) == stamp_) return;
    const Corner& corner = (*corners_)[id];
    if (corner.is_tangent(corner.spot.point - origin_)) corners_seen_.push_back(id);
  }

  inline void pass(MeshRef polygon, Vec2 right, Vec2 left) {
    for (std::size_t list = 0; list < stops_.size(); ++list)
      stops_[list]->for_each_in(polygon, [&](const Stops::Stop& stop) {
        if (is_between(right, left, stop.point - origin_))
          stops_seen_.push_back(2 * std::size_t{stop.id} + list);
      });
  }

private:
  Sweep<Lookout> sweep_;
  const Corners* corners_ = nullptr;
  Vec2 origin_;
  std::array<const Stops*, 2> stops_{};
  bool everywhere_ = false;
  Vector<std::uint16_t> marks_;
  std::uint16_t stamp_ = 0;
  Vector<CornerId> corners_seen_;
  Vector<std::size_t> stops_seen_;
};

} // namespace cairn::meshes
