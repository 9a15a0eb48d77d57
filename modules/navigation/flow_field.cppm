export module cairn.navigation:flow_field;

import cairn.core;
import cairn.flood;
import cairn.graph;
import cairn.std;
import :flow_repair;

namespace cairn {

/// What it takes to build or repair one field. A field keeps it only while that is paused.
struct FlowWork {
  enum class Stage : std::uint8_t { idle, flooding, repairing };

  FlowWork(const World& of, Owned<Flood> plugin, Memory memory)
      : world(&of), flood(std::move(plugin)), seeds(memory), next(memory), costs(memory),
        repair(of, *flood, memory) {}

  const World* world;
  Owned<Flood> flood;
  Stage stage = Stage::idle;
  /// Of the world, when the stage began.
  std::uint64_t version = 0;
  Filter filter;
  Vector<Gate> seeds;
  /// A field that is being built replaces the old one only when it is whole.
  bool flooded = false;
  Stages stages;
  std::size_t node_limit = 0;
  Vector<NodeId> next;
  Vector<double> costs;
  FlowRepair repair;
};

/// A copy of a field does not share its work, and does that again.
struct PausedFlowWork : Owned<FlowWork> {
  PausedFlowWork() = default;
  PausedFlowWork(const PausedFlowWork& /*other*/) : Owned<FlowWork>() {}
  PausedFlowWork(PausedFlowWork&&) = default;
  PausedFlowWork& operator=(PausedFlowWork other) noexcept {
    swap(other);
    return *this;
  }
  ~PausedFlowWork() = default;
};

} // namespace cairn

export namespace cairn {

class FloodFinder;

/// From each node, the way to the nearest of some goals, as the world was when it was found or last updated.
/// On a mesh its arrays are empty, and it holds memory of the world's.
class FlowField {
public:
  explicit FlowField(Memory memory = {})
      : next(memory), costs(memory), goals_(memory), seeds_(memory), cut_off_(memory) {}

  /// By node id. `no_node` at a goal, at the last node before one on an edge, and where there is no way.
  Vector<NodeId> next;
  /// By node id. Infinite where there is no way.
  Vector<double> costs;
  Filter filter;
  std::uint64_t version = 0;

  /// Whether it leads to its latest goals, through the world as it is.
  [[nodiscard]] bool is_current(const World& world) const {
    return state_ == State::whole && version == version_of(world);
  }

private:
  struct MeshFlood {
    /// If it is of another radius, that mesh, which the navigator may drop before the field.
    Shared<const void> ground;
    Owned<Flood> flood;
  };

  friend class FloodFinder;

  enum class State : std::uint8_t { empty, to_build, under_repair, whole };

  /// An edit may show only at another radius.
  [[nodiscard]] std::uint64_t version_of(const World& world) const;

  State state_ = State::empty;
  /// As it was last asked for.
  Request request_;
  Vector<End> goals_;
  double max_cost_ = infinity;
  /// Where its costs begin.
  Vector<Gate> seeds_;
  /// By node id: it has had a way, and lost it.
  Vector<bool> cut_off_;
  PausedFlowWork work_;
  /// On a mesh they stand for the arrays: the flood that has ended, and the one that is under way.
  Shared<MeshFlood> flood_;
  Shared<MeshFlood> next_flood_;
  std::uint64_t next_flood_version_ = 0;
};

} // namespace cairn
