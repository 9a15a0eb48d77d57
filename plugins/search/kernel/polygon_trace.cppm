/// How the searches of a mesh report to a trace.
export module cairn.kernel.polygon_trace;

import cairn.core;
import cairn.mesh.world;
import cairn.search;
import cairn.std;

export namespace cairn {

/// Names each search node by the `MeshPolygon::number` of the polygon that it enters. A polygon can be
/// entered in several ways, so it may be opened and closed more than once. Costs are given in steps.
class PolygonTrace {
public:
  explicit PolygonTrace(Memory memory) : first_numbers_(memory) {}

  void start(const MeshWorld& mesh, SearchTrace& trace) {
    trace_ = &trace;
    resolution_ = mesh.lattice().resolution;
    first_numbers_.clear();
    const Surface& surface = mesh.surface();
    for (std::uint32_t slot = 0, number = 0; slot < surface.slot_count(); ++slot) {
      first_numbers_.push_back(number);
      if (surface.built(slot)) number += meshing::count_of(surface.chunk(slot).polygons());
    }
  }

  void opened(MeshRef polygon, std::optional<MeshRef> parent, double cost) const {
    trace_->opened(number_of(polygon), parent ? number_of(*parent) : no_node, cost * resolution_);
  }

  void improved(MeshRef polygon, MeshRef parent, double cost) const {
    trace_->improved(number_of(polygon), number_of(parent), cost * resolution_);
  }

  void closed(MeshRef polygon, double cost) const { trace_->closed(number_of(polygon), cost * resolution_); }

private:
  [[nodiscard]] NodeId number_of(MeshRef polygon) const {
    return first_numbers_[polygon.slot] + polygon.index;
  }

  SearchTrace* trace_ = nullptr;
  double resolution_ = 1;
  /// By slot.
  Vector<NodeId> first_numbers_;
};

} // namespace cairn
