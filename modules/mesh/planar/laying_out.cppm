/// Choosing a mesh's chunks, and dealing its shapes out to them.
export module cairn.mesh:laying_out;

import cairn.core;
import cairn.mesh.world;
import cairn.std;
import :chunk_builder;
import :figure;
import :level;
import :scene;
import :shape_set;

export namespace cairn::meshing {

/// It works in slices on the shapes as they were when it began, and catches up with edits at the end.
class LayingOut {
public:
  /// Obstacles grow by this much less than the radius, so that a gap of the agent's width survives rounding.
  static constexpr double shortfall_steps = 3;

  /// Lengths are in steps, and a chunk size of 0 is chosen to suit the shapes.
  LayingOut(ShapeSet shapes, double radius, double chunk_size, const std::optional<LevelRules>& level,
            Memory memory)
      : shapes_(std::move(shapes)), level_(level), radius_(radius), chunk_size_(chunk_size), memory_(memory),
        chunks_(memory, 0, 0), ground_(memory) {}

  [[nodiscard]] inline bool has_ground_of(const ShapeSet& shapes) const {
    return &shapes.plan() == &shapes_.plan();
  }

  /// Returns whether it has ended.
  bool advance(Budget& budget) {
    const GroundPlan& plan = shapes_.plan();
    choose_chunk_size(budget)
        .once([&] {
          chunks_ = ChunkBuilder(memory_, chunk_size_, std::max(0.0, radius_ - shortfall_steps), level_);
        })
        .until([&](Budget& slice) {
          return plan.outlines.empty() || chunks_.lay_ground(plan.outlines, ground_, slice);
        })
        .repeat([&] { return plan.regions.size(); },
                [&](std::size_t at) { return chunks_.add_region(plan.regions[at]), work_per_shape; })
        .repeat([&] { return shapes_.slot_count(); },
                [&](std::size_t slot) {
                  if (const Feature* feature = solid_in(shapes_, slot)) chunks_.add(*feature);
                  return work_per_shape;
                });
    return stages_.done();
  }

  /// Without laying anything out.
  [[nodiscard]] double chunk_size() {
    Budget unlimited;
    choose_chunk_size(unlimited);
    return chunk_size_;
  }

  /// After it has ended: the chunks for the shapes as they are now.
  ChunkBuilder take_chunks(const ShapeSet& shapes) {
    for (std::uint32_t slot = 0; slot < shapes.slot_count(); ++slot) {
      if (shapes_.in_slot(slot) == shapes.in_slot(slot)) continue;
      if (const Feature* gone = solid_in(shapes_, slot)) chunks_.remove(*gone);
      if (const Feature* added = solid_in(shapes, slot)) chunks_.add(*added);
    }
    return std::move(chunks_);
  }

private:
  /// Smaller chunks rebuild sooner, and larger ones are searched sooner.
  static constexpr double corners_per_chunk = 24;

  static const Feature* solid_in(const ShapeSet& shapes, std::size_t slot) {
    const Feature* feature = shapes.in_slot(slot);
    return feature != nullptr && !feature->is_link() ? feature : nullptr;
  }

  Stages& choose_chunk_size(Budget& budget) {
    const Vector<Piece>& outlines = shapes_.plan().outlines;
    return stages_.resume(budget)
        .sweep(outlines.size(), 4,
               [&](std::size_t at) {
                 extent_.include(outlines[at].bounds());
                 corners_ += static_cast<double>(outlines[at].segments.size());
               })
        .once([&] { measure_regions(); })
        .sweep(chunk_size_ > 0 ? 0 : shapes_.slot_count(), 1,
               [&](std::size_t slot) {
                 if (const Feature* feature = solid_in(shapes_, slot)) measure(*feature);
               })
        .once([&] { chunk_size_ = chunk_size_ > 0 ? chunk_size_ : suitable_chunk_size(); });
  }

  void measure_regions() {
    const GroundPlan& plan = shapes_.plan();
    for (std::size_t i = 0; plan.outlines.empty() && i < plan.regions.size(); ++i)
      extent_.include(plan.regions[i]);
    all_ = extent_;
  }

  /// Where every chunk is walkable, a far shape must not make them all huge; but each shape must fit.
  void measure(const Feature& feature) {
    const Rect box = feature.figure.bounds().grown(radius_);
    all_.include(box);
    corners_ += static_cast<double>(feature.figure.points.size());
    if (!shapes_.plan().outlines.empty())
      covered_ += std::min(ring_area(feature.figure.ring(0)) / 2, extent_.size().x * extent_.size().y);
    else if (length(box.size()) > length(largest_.size()))
      largest_ = box;
  }

  /// A power of two, so that seams fall on round coordinates.
  [[nodiscard]] double suitable_chunk_size() const {
    const bool extent_is_known = length(extent_.size()) > 0;
    const Vec2 size = extent_is_known ? extent_.size() : all_.size();
    // Shapes in a pile count as if they lay side by side. Smaller chunks would only cut each into more
    // pieces.
    const double wanted =
        std::min(std::max(size.x, size.y) / 4,
                 std::sqrt(std::max(size.x * size.y, covered_) * corners_per_chunk / corners_));
    double chunk_size = extent_is_known ? 1U << 10U : 1U << 17U;
    while (chunk_size * std::sqrt(2.0) < wanted || chunks_under(extent_, chunk_size) > max_chunks / 4 ||
           chunks_under(largest_, chunk_size) > max_chunks / 4)
      chunk_size *= 2;
    return chunk_size;
  }

  ShapeSet shapes_;
  std::optional<LevelRules> level_;
  double radius_;
  double chunk_size_;
  Memory memory_;
  Stages stages_;
  ChunkBuilder chunks_;
  GroundToLay ground_;
  // Of the ground; of that and the shapes; of the largest shape.
  Rect extent_;
  Rect all_;
  Rect largest_;
  double corners_ = 1;
  double covered_ = 0;
};

} // namespace cairn::meshing
