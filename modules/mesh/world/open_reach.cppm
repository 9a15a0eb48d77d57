/// What can be reached on a mesh when a filter closes some of it.
export module cairn.mesh.world:open_reach;

import cairn.core;
import cairn.std;
import :chunk;
import :islands;
import :plane;
import :surface;

export namespace cairn {

/// The islands know nothing of tags, so this goes polygon by polygon. The surface must not change meanwhile.
class OpenReach {
public:
  OpenReach(const Surface& surface, MeshRef start, Tags closed, Memory memory)
      : surface_(surface), closed_(closed), first_marks_(surface.slot_count(), meshing::no_index, memory),
        marks_(memory), waiting_(memory) {
    enter(start);
  }

  /// Returns whether it has ended.
  bool advance(std::span<const Passage> passages, Budget& budget) {
    for (; !waiting_.empty() && !budget.spent(); budget.spend(1)) {
      const MeshRef here = waiting_.back();
      waiting_.pop_back();
      const Chunk::Polygon& polygon = surface_.polygon(here);
      for (MeshRef edge{here.slot, polygon.first_edge}; edge.index < polygon.edges_end; ++edge.index)
        if (surface_.edge(edge).beyond != Chunk::Beyond::wall)
          enter(surface_.owner(surface_.across(here.slot, surface_.edge(edge))));
      for (const Passage& passage : passages_from(passages, here))
        if ((passage.tags & closed_) == 0) enter(passage.to.polygon);
    }
    return waiting_.empty();
  }

  bool operator()(MeshRef polygon) const {
    const std::uint32_t first = first_marks_[polygon.slot];
    return first != meshing::no_index && marks_[first + polygon.index] != 0;
  }

private:
  void enter(MeshRef polygon) {
    if (surface_.is_closed(polygon, closed_) || (*this)(polygon)) return;
    std::uint32_t& first = first_marks_[polygon.slot];
    if (first == meshing::no_index) {
      first = meshing::count_of(marks_);
      marks_.resize(marks_.size() + surface_.chunk(polygon.slot).polygons().size());
    }
    marks_[first + polygon.index] = 1;
    waiting_.push_back(polygon);
  }

  const Surface& surface_;
  Tags closed_;
  /// By slot. Only the chunks that it enters get marks.
  Vector<std::uint32_t> first_marks_;
  Vector<std::uint8_t> marks_;
  Vector<MeshRef> waiting_;
};

} // namespace cairn
