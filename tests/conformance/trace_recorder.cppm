module;
#include <algorithm>
#include <cstdint>
#include <set>

export module cairn.testing.traces;

import cairn;

export namespace cairn::testing {

struct TraceRecorder final : SearchTrace {
  void opened(NodeId node, NodeId parent, double /*cost*/) override {
    if (parent == no_node) seeds.insert(node);
    seen.insert(node);
  }

  void improved(NodeId node, NodeId /*parent*/, double /*cost*/) override { in_order &= seen.contains(node); }

  void closed(NodeId node, double cost) override {
    in_order &= seen.contains(node);
    dearest = std::max(dearest, cost);
    ++closings;
  }

  std::set<NodeId> seeds;
  std::set<NodeId> seen;
  std::uint64_t closings = 0;
  /// The highest cost at which a node was closed.
  double dearest = 0;
  /// Whether every node was opened before anything else was said of it.
  bool in_order = true;
};

} // namespace cairn::testing
