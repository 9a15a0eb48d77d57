module cairn.mesh;

import cairn.core;
import cairn.mesh.overlay;
import cairn.std;

namespace cairn::meshing {
namespace {

/// When a piece is copied or cut.
constexpr std::size_t segments_per_work = 2;

std::array<PieceInRange, 2> halves_of(const PieceInRange& whole, double chunk_size) {
  const bool wide = whole.high.x - whole.low.x >= whole.high.y - whole.low.y;
  const auto line = wide ? &ChunkKey::x : &ChunkKey::y;
  const auto axis = wide ? &Vec2::x : &Vec2::y;
  ChunkKey before = whole.high;
  ChunkKey after = whole.low;
  before.*line = whole.low.*line + (whole.high.*line - whole.low.*line) / 2;
  after.*line = before.*line + 1;
  return {{{cut(whole.piece, axis, after.*line * chunk_size, true), whole.low, before},
           {cut(whole.piece, axis, after.*line * chunk_size, false), after, whole.high}}};
}

/// Halves the range until it is one chunk, so that a long piece is not cut once for every chunk.
template <class Place>
void bisect(PieceInRange part, double chunk_size, Place& place) {
  if (part.piece.segments.empty()) return;
  if (part.low == part.high) return place(part.low, std::move(part.piece));
  for (PieceInRange& half : halves_of(part, chunk_size)) bisect(std::move(half), chunk_size, place);
}

bool is_permanent(const ChunkContents::Entry& entry) { return entry.owner == nullptr; }

/// A feature is cut into the same pieces wherever the margin and the chunk size are the same.
bool hold_the_same(const ChunkContents& own, const ChunkContents& built) {
  if (built.dirty || own.ground != built.ground || own.hidden != built.hidden ||
      own.entries.size() != built.entries.size())
    return false;
  const auto owners = [](const ChunkContents& contents) {
    Vector<const Feature*> all(contents.entries.get_allocator().memory());
    for (const ChunkContents::Entry& entry : contents.entries) all.push_back(entry.owner);
    std::sort(all.begin(), all.end(), std::greater<>());
    return all;
  };
  return owners(own) == owners(built);
}

} // namespace

/// An overlay with what it reads and writes, so that it can pause.
class Clipping {
public:
  explicit Clipping(Memory memory)
      : draft(memory), memory_(memory), overlay_(memory), pieces_(memory), merged_(memory, Role::ground) {}

  /// Writes the boundary of their union, and a box with room round that. Returns whether it has ended.
  bool unite(std::span<const Piece> outlines, Vector<Wall>& walls, Rect& bounds, Budget& budget) {
    stages_.resume(budget)
        .once([&] { walls.clear(), bounds = {}; })
        .sweep(outlines.size(), 4,
               [&](std::size_t at) {
                 pieces_.push_back(&outlines[at]);
                 bounds.include(outlines[at].bounds());
               })
        .once([&] {
          if (bounds.empty()) bounds.include(Vec2{}); // A grid with no free cell.
          bounds = bounds.grown(4 * tolerance_steps);
        });
    overlay_.run(stages_, pieces_,
                 {{std::floor(bounds.low.x), std::floor(bounds.low.y)},
                  {std::ceil(bounds.high.x), std::ceil(bounds.high.y)}});
    overlay_.write_walls(stages_, walls);
    return stages_.done();
  }

  void begin_chunk(Shared<const ChunkContents> chunk) {
    contents = std::move(chunk);
    ground = contents->ground;
    draft = Draft(memory_);
    stages_ = {};
    merges_ = std::any_of(contents->entries.begin(), contents->entries.end(), is_permanent);
  }

  /// Merges what is permanent into `ground`, and writes `draft`. Returns whether it has ended.
  bool clip_chunk(const Rect& frame, Budget& budget) {
    if (merges_) {
      lay_over_ground(frame, budget);
      overlay_.write_merged(stages_, merged_);
      if (!stages_.done()) return false;
      ground = share<Piece>(memory_, std::exchange(merged_, {memory_, Role::ground}));
      merges_ = false;
      stages_ = {};
    }
    if (contents->hidden) return true;
    lay_over_ground(frame, budget);
    overlay_.write_draft(stages_, draft);
    return stages_.done();
  }

  /// As they were when it began; an edit since then has made the builder a copy. Null between chunks.
  Shared<const ChunkContents> contents;
  Shared<const Piece> ground;
  Draft draft;

private:
  /// The permanent pieces while it merges, and the others after that.
  void lay_over_ground(const Rect& frame, Budget& budget) {
    stages_.resume(budget)
        .once([&] { pieces_.assign(ground ? 1 : 0, ground.get()); })
        .sweep(contents->entries.size(), 16, [&](std::size_t at) {
          if (const ChunkContents::Entry& entry = contents->entries[at]; is_permanent(entry) == merges_)
            pieces_.push_back(&entry.piece);
        });
    overlay_.run(stages_, pieces_, frame);
  }

  Memory memory_;
  Stages stages_;
  Overlay overlay_;
  Vector<const Piece*> pieces_;
  bool merges_ = false;
  Piece merged_;
};

Clipping& ChunkBuilder::clipping() {
  if (!clipping_.job) clipping_.job = share<Clipping>(memory_, memory_);
  return *clipping_.job;
}

/// Returns whether none of the piece lies beyond the outlines' chunks.
template <class Place>
bool ChunkBuilder::distribute(const Piece& piece, Place&& place) {
  Piece part = piece;
  Rect box = piece.bounds();
  const Vec2 whole = box.size();
  if (!ground_bounds_.empty()) {
    // Beyond the outlines a piece is of no use, and may be huge.
    const Rect keep{surface_.frame(surface_.key_at(ground_bounds_.low)).low,
                    surface_.frame(surface_.key_at(ground_bounds_.high)).high};
    part = clip(std::move(part), keep);
    box = part.bounds();
  }
  bisect({std::move(part), surface_.key_at(box.low), surface_.key_at(box.high)}, surface_.chunk_size(),
         place);
  return !box.empty() && box.size() == whole;
}

std::uint32_t ChunkBuilder::slot_for(ChunkKey key) {
  std::uint32_t slot = surface_.layout().find(key);
  if (slot != no_index) return slot;
  slot = surface_.add_slot(key);
  contents_.push_back(share<ChunkContents>(memory_, memory_));
  touch(slot, true).hidden = hides_new_;
  return slot;
}

ChunkContents& ChunkBuilder::touch(std::uint32_t slot, bool opens) {
  ChunkContents& contents = unshare(memory_, contents_.edit(slot));
  if (!std::exchange(contents.dirty, true)) dirty_.push_back(slot);
  contents.opened = contents.opened || opens;
  return contents;
}

/// Returns whether all of the piece lies in chunks.
bool ChunkBuilder::place(const Piece& piece, const Feature* owner, bool opens) {
  bool lost_any = false;
  const bool uncut = distribute(piece, [&](ChunkKey key, Piece part) {
    const std::uint32_t slot = ground_bounds_.empty() ? slot_for(key) : surface_.layout().find(key);
    lost_any = lost_any || slot == no_index;
    if (slot != no_index) touch(slot, opens).entries.push_back({std::move(part), owner});
  });
  return uncut && !lost_any;
}

void ChunkBuilder::hold_imported(Shared<const Chunk> chunk) {
  surface_.set_chunk(surface_.add_slot({}), std::move(chunk));
  contents_.push_back(share<ChunkContents>(memory_, memory_));
}

/// Outlines are united first, since agents keep their distance only from the boundary of the whole.
bool ChunkBuilder::unite(std::span<const Piece> outlines, GroundToLay& ground, Budget& budget) {
  if (!clipping().unite(outlines, ground.walls, ground_bounds_, budget)) return false;
  clipping_ = {};
  Piece whole(memory_, Role::ground);
  whole.segments.reserve(ground.walls.size());
  for (const Wall& wall : ground.walls) whole.segments.push_back({wall.from, wall.to});
  budget.spend(ground.walls.size() / segments_per_work);
  const Rect box = whole.bounds();
  ground.parts.push_back({std::move(whole), surface_.key_at(box.low), surface_.key_at(box.high)});
  return true;
}

bool ChunkBuilder::lay_ground(std::span<const Piece> outlines, GroundToLay& ground, Budget& budget) {
  ground.united = ground.united || unite(outlines, ground, budget);
  if (!ground.united) return false;
  while (!ground.parts.empty() && !budget.spent()) {
    PieceInRange part = std::move(ground.parts.back());
    ground.parts.pop_back();
    const Vector<Segment>& segments = part.piece.segments;
    budget.spend(work_per_shape + segments.size() / segments_per_work);
    if (segments.empty()) continue;
    if (part.low != part.high) {
      std::array<PieceInRange, 2> halves = halves_of(part, surface_.chunk_size());
      ground.parts.push_back(std::move(halves[1]));
      ground.parts.push_back(std::move(halves[0]));
    } else if (std::any_of(segments.begin(), segments.end(),
                           [](const Segment& segment) { return segment.bounds; })) {
      touch(slot_for(part.low), true).ground = share<Piece>(memory_, std::move(part.piece));
    }
  }
  Vector<Piece> margins(memory_);
  for (; ground.walls_done < ground.walls.size() && margin_ > 0; ++ground.walls_done) {
    if (budget.spent()) return false;
    margins.clear();
    add_margin(ground.walls[ground.walls_done], margin_, margins);
    place(margins.front(), nullptr, false);
    budget.spend(work_per_shape);
  }
  return ground.parts.empty();
}

void ChunkBuilder::add_region(const Rect& region) {
  if (!ground_bounds_.empty()) return;
  const ChunkKey low = surface_.key_at(region.low);
  const ChunkKey high = surface_.key_at(region.high - Vec2{1, 1});
  for (std::int32_t y = low.y; y <= std::max(low.y, high.y); ++y)
    for (std::int32_t x = low.x; x <= std::max(low.x, high.x); ++x) slot_for({x, y});
}

Vector<Rect> ChunkBuilder::regions() const {
  const Rect range{{-max_steps, -max_steps}, {max_steps, max_steps}};
  Vector<Rect> all(memory_);
  if (surface_.chunk_size() == 0) return all;
  for (std::uint32_t slot = 0; slot < contents_.size(); ++slot) {
    if (contents_[slot]->hidden) continue;
    const Rect frame = surface_.frame(surface_.layout().key(slot));
    all.push_back({range.nearest(frame.low), range.nearest(frame.high)});
  }
  return all;
}

void ChunkBuilder::add(const Feature& feature) {
  if (feature.geometry) return add_geometry(feature);
  Vector<Piece> pieces(memory_);
  add_grown(feature.figure, feature.blocks() ? Role::obstacle : Role::area, feature.cost,
            feature.blocks() ? margin_ : 0, pieces);
  const Feature* owner = feature.kind == Feature::Kind::permanent && !level_ ? nullptr : &feature;
  bool whole = true;
  for (Piece& piece : pieces) {
    piece.tags = feature.tags;
    piece.heights = feature.figure.heights;
    whole = place(piece, owner, !feature.blocks()) && whole;
  }
  if (!whole && owner != nullptr) strays_.push_back(owner);
}

void ChunkBuilder::remove(const Feature& feature) {
  if (feature.geometry) remove_geometry(feature);
  const auto owned = [&](const ChunkContents::Entry& entry) { return entry.owner == &feature; };
  surface_.find_slot(feature.figure.bounds().grown(margin_ * mitre_limit + 1), [&](std::uint32_t slot) {
    if (std::any_of(contents_[slot]->entries.begin(), contents_[slot]->entries.end(), owned))
      std::erase_if(touch(slot, true).entries, owned);
    return false;
  });
  std::erase(strays_, &feature);
}

void ChunkBuilder::hide_all() {
  hides_new_ = true;
  for (std::uint32_t slot = 0; slot < contents_.size(); ++slot) touch(slot, false).hidden = true;
}

void ChunkBuilder::reveal(const Rect& box) {
  surface_.find_slot(box, [&](std::uint32_t slot) {
    if (contents_[slot]->hidden && surface_.frame(surface_.layout().key(slot)).overlaps(box))
      touch(slot, true).hidden = false;
    return false;
  });
}

void ChunkBuilder::find_features(const Rect& box, const ChunkBuilder* except,
                                 Vector<const Feature*>& found) const {
  surface_.find_slot(box, [&](std::uint32_t slot) {
    const std::uint32_t theirs = except != nullptr ? slot_in(*except, slot) : no_index;
    if (theirs != no_index && except->contents_[theirs] == contents_[slot]) return false;
    for (const ChunkContents::Entry& entry : contents_[slot]->entries)
      if (entry.owner != nullptr) found.push_back(entry.owner);
    return false;
  });
  found.insert(found.end(), strays_.begin(), strays_.end());
}

/// The other's slot for the same square; `no_index` if it has none, or cuts its pieces differently.
std::uint32_t ChunkBuilder::slot_in(const ChunkBuilder& other, std::uint32_t slot) const {
  if (level_ || other.margin_ != margin_ || other.surface_.chunk_size() != surface_.chunk_size())
    return no_index;
  const ChunkLayout& layout = other.surface_.layout();
  return &layout == &surface_.layout() ? slot : layout.find(surface_.layout().key(slot));
}

/// Returns that model's chunk, or null if no model holds the same.
const Chunk* ChunkBuilder::take_contents_from(Models models, std::uint32_t slot) {
  for (const ChunkBuilder* model : models) {
    const std::uint32_t theirs = slot_in(*model, slot);
    if (theirs == no_index || !hold_the_same(*contents_[slot], *model->contents_[theirs])) continue;
    contents_.edit(slot) = model->contents_[theirs];
    return &model->surface_.chunk(theirs);
  }
  return nullptr;
}

/// Nothing, if it has paused. A chunk that was edited meanwhile is drafted as it was, and stays dirty;
/// beginning again could go on for ever.
std::optional<Draft> ChunkBuilder::draft_of(std::uint32_t slot, Budget& budget) {
  if (level_) return draft_of_level(slot, budget);
  Clipping& job = clipping();
  if (!job.contents) job.begin_chunk(contents_[slot]);
  if (!job.clip_chunk(surface_.frame(surface_.layout().key(slot)), budget)) return std::nullopt;
  if (const bool edited = std::exchange(job.contents, nullptr).get() != contents_[slot].get(); edited) {
    dirty_.push_back(slot);
    return std::move(job.draft);
  }
  ChunkContents& contents = unshare(memory_, contents_.edit(slot));
  contents.dirty = contents.opened = false;
  contents.ground = std::move(job.ground);
  if (std::erase_if(contents.entries, is_permanent) > 0) contents.entries.shrink_to_fit();
  return std::move(job.draft);
}

std::size_t ChunkBuilder::build(std::uint64_t most, Models models, Vector<Rebuilt>& changed) {
  // Neighbours that are drafted together need joining only once; more at a time would only take memory.
  constexpr std::size_t batch = 256;
  Budget budget = work_for_chunks(most);
  const std::uint64_t allowed = budget.left();
  const std::uint64_t count = std::min<std::uint64_t>(most, dirty_.size());
  if (budget.unlimited()) clipping_ = {}; // It may be out of date, and none is to be left.
  std::size_t done = 0;
  std::size_t built = 0;
  Vector<Draft> drafts(memory_);
  const auto join_drafts = [&] {
    join(std::span(changed).last(drafts.size()), drafts, models);
    drafts.clear();
  };
  for (; done < count && !budget.spent(); ++done) {
    const std::uint32_t slot = dirty_[done];
    const bool opened = contents_[slot]->opened;
    const Chunk* ready = take_contents_from(models, slot);
    if (ready != nullptr && done == 0) clipping_ = {};
    std::optional<Draft> draft = ready != nullptr ? ready->draft(memory_) : draft_of(slot, budget);
    if (!draft) break;
    built += ready == nullptr ? 1 : 0;
    budget.spend(draft->edges.size());
    if (surface_.built(slot) && surface_.chunk(slot).made_from(*draft)) continue;
    draft->list_openings();
    drafts.push_back(std::move(*draft));
    changed.push_back({slot, opened});
    if (drafts.size() == batch) join_drafts();
  }
  join_drafts();
  if (clipping_.job && !clipping_.job->contents) clipping_ = {};
  dirty_.erase(dirty_.begin(), dirty_.begin() + static_cast<std::ptrdiff_t>(done));
  if (dirty_.empty() && dirty_.capacity() > batch) dirty_.shrink_to_fit();
  if (budget.unlimited()) return built;
  return std::max(built, static_cast<std::size_t>((allowed - budget.left()) / work_per_chunk));
}

void ChunkBuilder::set_chunk(std::uint32_t slot, const Draft& draft, const SideSpans& neighbours,
                             Models models) {
  for (const ChunkBuilder* model : models) {
    const std::uint32_t theirs = slot_in(*model, slot);
    if (theirs == no_index || !model->surface_.built(theirs)) continue;
    const Shared<const Chunk>& chunk = model->surface_.built(theirs);
    bool fits = chunk->made_from(draft);
    for (std::uint32_t side = 0; fits && side < chunk_sides; ++side)
      fits = chunk->fits(side, neighbours[side]);
    if (fits) return surface_.set_chunk(slot, chunk);
  }
  surface_.set_chunk(slot, share<Chunk>(memory_, draft, neighbours, memory_));
}

SideSpans ChunkBuilder::neighbours_of(std::uint32_t slot) const {
  SideSpans spans{};
  for (std::uint32_t side = 0; side < chunk_sides; ++side) {
    const std::uint32_t beyond = surface_.layout().neighbour(slot, side);
    if (beyond != no_index && surface_.built(beyond))
      spans[side] = surface_.chunk(beyond).openings_on(side ^ 2U);
  }
  return spans;
}

void ChunkBuilder::join(std::span<const Rebuilt> slots, std::span<const Draft> drafts, Models models) {
  const ChunkLayout& layout = surface_.layout();
  for (std::size_t i = 0; i < slots.size(); ++i) {
    SideSpans spans = neighbours_of(slots[i].slot);
    for (std::size_t later = i + 1; later < slots.size(); ++later)
      for (std::uint32_t side = 0; side < chunk_sides; ++side)
        if (layout.neighbour(slots[i].slot, side) == slots[later].slot)
          spans[side] = drafts[later].openings_on(side ^ 2U);
    set_chunk(slots[i].slot, drafts[i], spans, models);
  }
  for (const Rebuilt& rebuilt : slots)
    for (std::uint32_t side = 0; side < chunk_sides; ++side) {
      const std::uint32_t beyond = layout.neighbour(rebuilt.slot, side);
      if (beyond == no_index || !surface_.built(beyond) ||
          surface_.chunk(beyond).fits(side ^ 2U, surface_.chunk(rebuilt.slot).openings_on(side)))
        continue;
      set_chunk(beyond, surface_.chunk(beyond).draft(memory_), neighbours_of(beyond), models);
    }
}

} // namespace cairn::meshing
