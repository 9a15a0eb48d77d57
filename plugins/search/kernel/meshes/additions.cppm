/// What a surface has that the graph of its ground lacks: its obstacles' corners and walls, and its links'
/// entrances.
export module cairn.meshes.additions;

import cairn.core;
import cairn.mesh.world;
import cairn.meshes.corners;
import cairn.meshes.labels;
import cairn.meshes.landmarks;
import cairn.meshes.stops;
import cairn.std;

export namespace cairn::meshes {

/// What each sees of the ground depends on no obstacle, so an edit costs only the corners that it makes.
class Additions {
public:
  struct Addition {
    Vec2 point;
    /// A corner's.
    std::uint32_t slot;
    /// `no_index` for a corner.
    std::uint32_t passage;
    Vec2 first_wall = {};
    Vec2 last_wall = {};
    /// Nothing if it cannot be told where on the ground it lies.
    std::optional<Spot> on_ground = std::nullopt;
    /// Of its run of sights; `no_index` until it has looked.
    std::uint32_t first_sight = no_index;
    std::uint32_t sight_count = 0;
    bool is_gone = false;
  };

  explicit Additions(Memory memory)
      : lookout_(memory), no_stops_(memory), chunks_(memory), points_(memory), obstructions_(memory),
        sights_(memory), kept_(memory), latest_sight_(memory) {}

  /// The two tables are of one ground. `version` stands for the surface.
  void start(const Shared<const HubLabels>& labels, const Shared<const Landmarks>& landmarks,
             std::uint64_t version) {
    if (labels_ != labels) {
      chunks_.clear();
      points_.clear();
      obstructions_.clear();
      sights_.clear();
      latest_sight_.clear();
      is_indexed_ = false;
    }
    if (labels_ != labels || version_ != version) stages_ = {}, is_looking_ = false;
    labels_ = labels;
    landmarks_ = landmarks;
    version_ = version;
  }

  /// Returns whether it has caught up with the surface, or given up.
  bool follow(const Surface& surface, std::span<const Passage> passages, Budget& budget) {
    stages_.resume(budget)
        .once([&] { unindex(), chunks_.resize(surface.slot_count()), looked_ = 0, is_cut_short_ = false; })
        .sweep(surface.slot_count(), 16,
               [&](std::size_t slot) { follow_chunk(surface, static_cast<std::uint32_t>(slot)); })
        .once([&] { list_entrances(passages); });
    if (stages_.done() && must_give_up()) return true;
    return stages_.until([&](Budget& slice) { return look_from_new(slice); }).once([&] { index(); }).done();
  }

  [[nodiscard]] inline bool are_whole() const { return is_indexed_; }
  [[nodiscard]] inline std::span<const Addition> all() const { return points_; }

  /// False only if a line that is open on the ground is open on the surface too, with its ends as they were.
  [[nodiscard]] inline bool may_obstruct(Vec2 from, Vec2 to) const {
    const Vec2 low{std::min(from.x, to.x), std::min(from.y, to.y)};
    const Vec2 high{std::max(from.x, to.x), std::max(from.y, to.y)};
    const auto first =
        std::partition_point(obstructions_.begin(), obstructions_.end(),
                             [&](const Obstruction& at) { return at.box.low.x < low.x - widest_; });
    for (auto at = first; at != obstructions_.end() && at->box.low.x <= high.x; ++at)
      if (at->box.overlaps({low, high}) && at->box.touches(from, to)) return true;
    return false;
  }

  /// The ground's corner at a vertex of the surface, if there is one.
  [[nodiscard]] inline CornerId ground_corner(const Chunk& chunk, MeshRef vertex, Vec2 point) const {
    const std::uint32_t number = landmarks_->number_of(chunk, vertex, point);
    return number != no_index ? labels_->corners().at(number) : no_corner;
  }
  /// The added one at a point, or `no_index`.
  [[nodiscard]] inline std::uint32_t added_corner(Vec2 point) const {
    const auto found = std::partition_point(points_.begin(), points_.end(),
                                            [&](const Addition& at) { return at.point < point; });
    return found != points_.end() && found->point == point && found->passage == no_index
               ? static_cast<std::uint32_t>(found - points_.begin())
               : no_index;
  }

  /// Visits the ground's corners that it sees along their tangents.
  template <class Visit>
  inline void for_each_seen_by(const Addition& addition, Visit visit) const {
    for (const Sight& sight : std::span(sights_).subspan(addition.first_sight, addition.sight_count))
      visit(sight.corner);
  }
  /// The other way round; it visits their indexes.
  template <class Visit>
  inline void for_each_that_sees(CornerId corner, Visit visit) const {
    for (std::uint32_t at = latest_sight_[corner]; at != no_index; at = sights_[at].earlier)
      visit(sights_[at].addition);
  }

private:
  struct Sight {
    CornerId corner;
    std::uint16_t addition = 0;
    /// Of the same corner.
    std::uint32_t earlier = no_index;
  };

  /// Holds the walls of a chunk that the ground's lacks.
  struct Obstruction {
    Rect box;
    std::uint32_t slot;
  };

  /// With too many, the ground's graph says too little of the surface.
  bool must_give_up() {
    constexpr std::size_t fewest = 64;
    constexpr std::size_t most = 2048;
    const std::size_t limit = std::clamp(labels_->corners().size() / 4, fewest, most);
    return is_cut_short_ = is_cut_short_ || std::max(points_.size(), obstructions_.size()) > limit;
  }

  /// Whether a vertex on a seam is a corner depends on the chunks beside it, also on those round the corner.
  void follow_chunk(const Surface& surface, std::uint32_t slot) {
    if (chunks_[slot] == surface.built(slot) || (!chunks_[slot] && must_give_up())) return;
    const bool is_first = !std::exchange(chunks_[slot], surface.built(slot));
    list_walls(surface, slot);
    if (is_first) return list_corners(surface, slot);
    const ChunkKey key = surface.layout().key(slot);
    for (std::int32_t y = key.y - 1; y <= key.y + 1; ++y)
      for (std::int32_t x = key.x - 1; x <= key.x + 1; ++x)
        if (const std::uint32_t near = surface.layout().find({x, y}); near != no_index && chunks_[near])
          list_corners(surface, near);
  }

  void list_walls(const Surface& surface, std::uint32_t slot) {
    std::erase_if(obstructions_, [&](const Obstruction& old) { return old.slot == slot; });
    const Surface& ground = labels_->corners().ground();
    const std::uint32_t its_slot = ground.layout().find(surface.layout().key(slot));
    const Chunk* bare = its_slot != no_index ? ground.built(its_slot).get() : nullptr;
    const Chunk& chunk = surface.chunk(slot);
    Rect box;
    for (std::uint32_t at = 0; bare != &chunk && at < chunk.edges().size(); ++at) {
      const Vec2 from = chunk.edges()[at].from;
      const Vec2 to = chunk.head(at);
      if (chunk.edges()[at].beyond != Chunk::Beyond::wall ||
          (bare != nullptr && has_wall_along(*bare, from, to)))
        continue;
      box.include(from);
      box.include(to);
    }
    if (!box.empty()) obstructions_.push_back({box.grown(tolerance_steps), slot});
    stages_.spend(bare != &chunk ? chunk.edges().size() / 2 : 0);
  }

  static bool has_wall_along(const Chunk& chunk, Vec2 from, Vec2 to) {
    return chunk.find_polygon({from, from}, [&](std::uint32_t polygon) {
      for (std::uint32_t at = chunk.polygons()[polygon].first_edge; at < chunk.polygons()[polygon].edges_end;
           ++at) {
        if (chunk.edges()[at].beyond != Chunk::Beyond::wall) continue;
        const Vec2 start = chunk.edges()[at].from;
        const Vec2 wall = chunk.head(at) - start;
        if (cross(wall, from - start) == 0 && cross(wall, to - start) == 0 && dot(wall, from - start) >= 0 &&
            dot(wall, to - from) > 0 && dot(wall, to - start) <= dot(wall, wall))
          return true;
      }
      return false;
    });
  }

  void list_corners(const Surface& surface, std::uint32_t slot) {
    const Chunk& chunk = surface.chunk(slot);
    relist(slot, [&] {
      for (std::uint32_t vertex = 0; vertex < chunk.vertices().size(); ++vertex) {
        const MeshRef leaving{slot, chunk.vertices()[vertex].leaving};
        const Chunk::Edge& edge = chunk.edges()[leaving.index];
        if (edge.bend == Chunk::Bend::never || edge.beyond != Chunk::Beyond::wall ||
            ground_corner(chunk, {slot, vertex}, edge.from) != no_corner)
          continue;
        if (const std::optional<Corner> corner = corner_at(surface, leaving))
          keep({edge.from, slot, no_index, corner->first_wall, corner->last_wall});
      }
    });
    stages_.spend(chunk.vertices().size() / 8);
  }

  void list_entrances(std::span<const Passage> passages) {
    relist(no_index, [&] {
      for (std::uint32_t at = 0; at < passages.size() && !must_give_up(); ++at)
        keep({passages[at].from.point, no_index, at});
    });
  }

  /// Drops those of a slot that `list` does not `keep`.
  template <class List>
  void relist(std::uint32_t slot, List list) {
    for (Addition& addition : points_) addition.is_gone = addition.slot == slot;
    list();
    std::erase_if(points_, [](const Addition& addition) { return addition.is_gone; });
    stages_.spend(points_.size() / 32);
  }

  void keep(Addition addition) {
    const auto known = std::find_if(points_.begin(), points_.end(), [&](const Addition& old) {
      return old.is_gone && old.point == addition.point;
    });
    stages_.spend(points_.size() / 64);
    if (known == points_.end()) return points_.push_back(addition);
    addition.on_ground = known->on_ground;
    addition.first_sight = known->first_sight;
    addition.sight_count = known->sight_count;
    *known = addition;
  }

  bool look_from_new(Budget& budget) {
    const Corners& corners = labels_->corners();
    for (; looked_ < points_.size(); ++looked_) {
      Addition& addition = points_[looked_];
      if (addition.first_sight != no_index) continue;
      if (!is_looking_) {
        addition.on_ground = corners.ground().locate(addition.point);
        if (!addition.on_ground ||
            corners.ground().unambiguous(*addition.on_ground) != addition.on_ground->point)
          return true;
        lookout_.start(corners, *addition.on_ground, {&no_stops_, &no_stops_}, true);
        budget.spend(8);
      }
      is_looking_ = !lookout_.run(budget);
      if (is_looking_) return false;
      addition.first_sight = count_of(sights_);
      addition.sight_count = count_of(lookout_.corners_seen());
      for (const CornerId corner : lookout_.corners_seen()) sights_.push_back({corner});
    }
    return true;
  }

  void unindex() {
    for (std::size_t at = 0; is_indexed_ && at < sights_.size(); ++at)
      latest_sight_[sights_[at].corner] = no_index;
    is_indexed_ = false;
  }

  void index() {
    if (looked_ < points_.size()) return;
    std::sort(points_.begin(), points_.end(), [](const Addition& a, const Addition& b) {
      return a.point != b.point ? a.point < b.point : a.passage > b.passage;
    });
    std::sort(obstructions_.begin(), obstructions_.end(),
              [](const Obstruction& a, const Obstruction& b) { return a.box.low.x < b.box.low.x; });
    widest_ = 0;
    for (const Obstruction& obstruction : obstructions_)
      widest_ = std::max(widest_, obstruction.box.size().x);
    latest_sight_.resize(labels_->corners().size(), no_index);
    kept_.clear();
    for (std::size_t at = 0; at < points_.size(); ++at) {
      const std::uint32_t first = count_of(kept_);
      for_each_seen_by(points_[at], [&](CornerId corner) {
        kept_.push_back(
            {corner, static_cast<std::uint16_t>(at), std::exchange(latest_sight_[corner], count_of(kept_))});
      });
      points_[at].first_sight = first;
    }
    sights_.swap(kept_);
    stages_.spend(points_.size() / 2 + sights_.size() / 16);
    is_indexed_ = true;
  }

  Shared<const HubLabels> labels_;
  Shared<const Landmarks> landmarks_;
  std::uint64_t version_ = 0;
  Stages stages_;
  Lookout lookout_;
  Stops no_stops_;
  std::size_t looked_ = 0;
  bool is_looking_ = false;
  /// By slot: as they were when their corners were listed.
  Vector<Shared<const Chunk>> chunks_;
  Vector<Addition> points_;
  /// From left to right.
  Vector<Obstruction> obstructions_;
  double widest_ = 0;
  Vector<Sight> sights_;
  Vector<Sight> kept_;
  /// By corner.
  Vector<std::uint32_t> latest_sight_;
  /// Some have been left out, in this version.
  bool is_cut_short_ = false;
  bool is_indexed_ = false;
};

} // namespace cairn::meshes
