// Where things are on a mesh, and what can be reached from there.
module cairn.mesh.world;

import cairn.core;
import cairn.std;

namespace cairn {

NearestSpot::NearestSpot(const Surface& surface, Vec2 point, double reach)
    : surface_(surface), point_(point), reach_(reach), least_(reach * reach),
      ended_(surface.bounds().empty()) {
  if (ended_) return;
  radius_ = distance(surface.bounds().nearest(point), point) + length(surface.bounds().size()) / 1024;
  frame_circle();
}

/// From far away, the circle's own box would hold the whole surface.
void NearestSpot::frame_circle() {
  const Vec2 gap = surface_.bounds().nearest(point_) - point_;
  const double radius = std::min(radius_, reach_) * (1 + 1e-12);
  const auto half_chord = [&](double away) {
    return std::sqrt(std::max(radius * radius - away * away, 0.0));
  };
  const Vec2 half{half_chord(gap.y), half_chord(gap.x)};
  box_ = {surface_.bounds().nearest(point_ - half), surface_.bounds().nearest(point_ + half)};
  next_ = columns_ = 0;
  slots_ = surface_.slot_count();
  if (surface_.chunk_size() == 0) return;
  low_ = surface_.key_at(box_.grown(1).low);
  const ChunkKey high = surface_.key_at(box_.high);
  const double keys = (high.x + 1.0 - low_.x) * (high.y + 1.0 - low_.y);
  if (keys > 4.0 + slots_) return;
  columns_ = static_cast<std::uint32_t>(high.x + 1 - low_.x);
  slots_ = static_cast<std::uint32_t>(keys);
}

/// It doubles how far the circle reaches into the surface.
void NearestSpot::widen() {
  const double gap = distance(surface_.bounds().nearest(point_), point_);
  ended_ = least_ <= radius_ * radius_ || radius_ >= gap + length(surface_.bounds().size());
  if (ended_) return;
  radius_ = std::max(2 * radius_ - gap, radius_ * (1 + 1e-9));
  frame_circle();
}

std::uint32_t NearestSpot::slot_at(std::uint32_t index) const {
  if (columns_ == 0) return index;
  return surface_.layout().find({low_.x + static_cast<std::int32_t>(index % columns_),
                                 low_.y + static_cast<std::int32_t>(index / columns_)});
}

void NearestSpot::consider(MeshRef polygon) {
  const Vec2 closest = surface_.chunk(polygon.slot).nearest_in(polygon.index, point_);
  double squared = squared_distance(closest, point_);
  if (steps_per_unit_ > 0 && squared <= least_) {
    const double rise = (surface_.height_at({polygon, closest}) - height_) * steps_per_unit_;
    squared += rise * rise;
  }
  if (squared > least_ || (squared == least_ && best_ && !(closest < best_->point))) return;
  best_ = Spot{polygon, closest};
  least_ = squared;
}

class MeshWorld::Context final : public WorldContext {
public:
  explicit Context(const MeshWorld& mesh) : mesh_(mesh) {}

  void reset() override {
    nearest_.reset();
    islands_ = nullptr;
    reach_.reset();
    open_reach_.reset();
    reached_.reset();
  }

  Status locate_end(const Request& request, End::Role role, Anchor& anchor, Budget& budget) override {
    const End& end = request.end(role);
    const EndStatuses statuses = EndStatuses::of(role);
    if (!end.is_position()) return statuses.invalid;
    closed_ = request.filter.excluded();
    if (const std::optional<Spot> spot = nearest_ ? std::nullopt : mesh_.locate(end.point, closed_)) {
      anchor = {.point = mesh_.above(*spot, end.point), .polygon = spot->polygon};
      return Status::success;
    }
    if (end.kind == End::Kind::at || !end.is_valid()) return statuses.outside;
    if (!nearest_) nearest_.emplace(mesh_.search_around(snapped_ = end.point, end.reach));
    const auto is_open = [&](MeshRef polygon) { return !mesh_.surface().is_closed(polygon, closed_); };
    if (!nearest_->search(budget, is_open)) return Status::in_progress;
    const std::optional<Spot> spot = nearest_->spot();
    nearest_.reset();
    if (!spot) return statuses.outside;
    anchor = anchor_near(*spot);
    return statuses.moved;
  }

  std::optional<Anchor> nearest_reachable(const Anchor& start, Vec3 target, const Filter* filter,
                                          Budget& budget) override {
    if (reached_) return reached_;
    closed_ = closed_by(filter);
    const Spot from = mesh_.spot_of(start, closed_);
    if (!nearest_ && !find_reach(from.polygon, budget)) return std::nullopt;
    if (!nearest_) nearest_.emplace(mesh_.search_around(target, infinity));
    if (!(reach_ ? nearest_->search(budget, *reach_) : nearest_->search(budget, *open_reach_)))
      return std::nullopt;
    const Anchor found = anchor_near(nearest_->spot().value_or(from));
    reset();
    return reached_ = found;
  }

  bool outlasts_edits(std::uint64_t since) override {
    if (nearest_ && !reach_ && !open_reach_)
      return mesh_.changes().none_within(since, snapped_,
                                         (nearest_->distance_covered() + 2) * mesh_.lattice().resolution);
    return !nearest_ && !islands_ && !open_reach_ && !mesh_.changes().any_cheaper_since(since) &&
           (!reached_ || mesh_.is_walkable(reached_->point));
  }

private:
  /// Returns whether it has ended.
  bool find_reach(MeshRef start, Budget& budget) {
    if (closed_ != 0) {
      if (!open_reach_) open_reach_.emplace(mesh_.surface(), start, closed_, mesh_.memory());
      return open_reach_->advance(mesh_.passages(), budget);
    }
    // A reader may not label the mesh itself.
    if (!mesh_.is_labelled() && !islands_) islands_ = share<Islands>(mesh_.memory(), mesh_.memory());
    if (islands_ && !islands_->advance(mesh_.surface(), mesh_.passages(), budget)) return false;
    reach_.emplace(mesh_, islands_ ? islands_ : mesh_.ways_.islands, start);
    return true;
  }

  /// In the polygon that a query from its point would begin in.
  [[nodiscard]] Anchor anchor_near(const Spot& spot) const {
    const Vec3 point = mesh_.point_of(spot);
    return {.point = point, .polygon = mesh_.locate(point, closed_).value_or(spot).polygon};
  }

  const MeshWorld& mesh_;
  Tags closed_ = 0;
  Vec3 snapped_;
  std::optional<NearestSpot> nearest_;
  Shared<Islands> islands_;
  std::optional<Reach> reach_;
  std::optional<OpenReach> open_reach_;
  std::optional<Anchor> reached_;
};

Owned<WorldContext> MeshWorld::make_context() const { return make<Context>(memory(), *this); }

Status MeshWorld::locate_end(const Request& request, End::Role role, Anchor& anchor,
                             Vector<Arc>& /*scratch*/) const {
  Budget unlimited;
  return Context(*this).locate_end(request, role, anchor, unlimited);
}

NearestSpot MeshWorld::search_around(Vec3 point, double reach) const {
  NearestSpot nearest(surface(), lattice_.to_steps(point), reach / lattice_.resolution + tolerance_steps);
  if (has_storeys()) nearest.measure_from(point.z, 1 / lattice_.resolution);
  return nearest;
}

MeshWorld::Reach::Reach(const MeshWorld& mesh, Shared<const Islands> islands, MeshRef start)
    : surface_(mesh.surface()), islands_(std::move(islands)), own_(islands_->of(surface_, start)),
      linked_(mesh.memory()) {
  if (!mesh.passages().empty()) linked_.assign(islands_->limit(), 0);
  for (bool grew = true; grew;) {
    grew = false;
    for (const Passage& passage : mesh.passages()) {
      if (!(*this)(passage.from.polygon) || (*this)(passage.to.polygon)) continue;
      linked_[islands_->of(surface_, passage.to.polygon)] = 1;
      grew = true;
    }
  }
}

Shared<const Islands> MeshWorld::islands() const {
  if (ways_.islands) return ways_.islands;
  const Shared<Islands> islands = share<Islands>(memory(), memory());
  Budget unlimited;
  islands->advance(surface(), passages(), unlimited);
  return islands;
}

std::size_t MeshWorld::label_components() {
  ways_.islands = islands();
  return component_count();
}

void MeshWorld::begin_label_repair(const Anchor& /*start*/) {
  if (is_labelled() || (next_islands_ && next_islands_version_ == version())) return;
  next_islands_ = share<Islands>(memory(), memory());
  next_islands_version_ = version();
}

bool MeshWorld::repair_labels(Budget& budget) {
  if (next_islands_ && next_islands_version_ == version() && !is_labelled()) {
    if (!next_islands_->advance(surface(), passages(), budget)) return false;
    ways_.islands = next_islands_;
  }
  next_islands_ = nullptr;
  return true;
}

Budget MeshWorld::label_repair_work() const {
  constexpr std::uint64_t expansions_per_chunk = 16;
  return is_labelled() ? Budget() : Budget(expansions_per_chunk * surface().slot_count());
}

} // namespace cairn
