module cairn.navigation;

import cairn.core;
import cairn.flood;
import cairn.graph;
import cairn.std;

namespace cairn {
namespace {

/// Equal ways differ by less, when their steps are summed in another order.
constexpr double flow_rounding = 1 + 1e-12;
constexpr std::uint64_t work_to_repair_node = 2;

double seed_cost(const FlowRepair::Field& field, NodeId node) {
  const auto seed = std::partition_point(field.seeds.begin(), field.seeds.end(),
                                         [&](Gate gate) { return gate.node < node; });
  return seed != field.seeds.end() && seed->node == node ? seed->cost : infinity;
}

double cost_by(const FlowRepair::Field& field, const Arc& arc) {
  return arc.target < field.costs.size() ? arc.cost + field.costs[arc.target] : infinity;
}

bool improves(const FlowRepair::Field& field, NodeId node, double cost) {
  return node < field.costs.size() && cost * flow_rounding < field.costs[node] &&
         cost <= field.max_cost * flow_rounding;
}

} // namespace

bool FlowRepair::start(std::uint64_t since, std::span<const Gate> old_seeds, std::span<const Gate> new_seeds,
                       const Filter* filter) {
  stages_ = {};
  changed_.clear();
  queue_.clear();
  to_refill_.clear();
  if (!std::equal(old_seeds.begin(), old_seeds.end(), new_seeds.begin(), new_seeds.end()))
    for (const std::span<const Gate> seeds : {old_seeds, new_seeds})
      for (const Gate& seed : seeds) changed_.add(seed.node);
  return changed_.add_all(world_, since, filter);
}

bool FlowRepair::step(const Field& field, Budget& budget) {
  const auto in_turn = [&](void (FlowRepair::*visit)(const Field&, const Entry&)) {
    return [&, visit](Budget& slice) {
      for (; !queue_.empty() && !slice.spent(); slice.spend(work_to_repair_node)) {
        std::pop_heap(queue_.begin(), queue_.end());
        const Entry entry = queue_.back();
        queue_.pop_back();
        (this->*visit)(field, entry);
      }
      return queue_.empty();
    };
  };
  stages_.resume(budget)
      .until([&](Budget& slice) {
        return changed_.drain(slice, [&](NodeId node) {
          suspect(field, node);
          return std::uint64_t{1};
        });
      })
      .until(in_turn(&FlowRepair::clear_if_dearer))
      .repeat([&] { return to_refill_.size(); },
              [&](std::size_t index) {
                refill(field, to_refill_[index]);
                return std::uint64_t{1};
              })
      .until(in_turn(&FlowRepair::spread));
  return stages_.done();
}

void FlowRepair::push(const Entry& entry) {
  queue_.push_back(entry);
  std::push_heap(queue_.begin(), queue_.end());
}

/// A blocked cell has arcs for leaving it, but no way leads through it.
std::span<const Arc> FlowRepair::arcs_at(const Field& field, NodeId node, bool backward) {
  return flood_.is_open(node, field.filter) ? flood_.arcs_at(node, backward, field.filter)
                                            : std::span<const Arc>();
}

void FlowRepair::suspect(const Field& field, NodeId node) {
  if (node >= field.costs.size()) return;
  if (field.costs[node] < infinity) push({field.costs[node], node});
  to_refill_.push_back(node);
}

/// Any cheaper neighbour that gives the same cost saves it, and all that lies behind it.
void FlowRepair::clear_if_dearer(const Field& field, const Entry& entry) {
  const NodeId node = entry.node;
  const double cost = field.costs[node];
  if (cost == infinity) return;
  NodeId next = no_node;
  for (const Arc& arc : arcs_at(field, node, false))
    if (cost_by(field, arc) <= cost * flow_rounding && field.costs[arc.target] < cost &&
        (next == no_node || arc.target == field.next[node]))
      next = arc.target;
  field.next[node] = next;
  if (next != no_node || seed_cost(field, node) <= cost) return;
  field.costs[node] = infinity;
  field.cut_off[node] = true;
  to_refill_.push_back(node);
  for (const Arc& arc : flood_.arcs_at(node, true, field.filter))
    if (arc.target < field.next.size() && field.next[arc.target] == node)
      push({field.costs[arc.target], arc.target});
}

/// It only offers a way. If it took that, the next refill would build on it, and so would all the rest.
void FlowRepair::refill(const Field& field, NodeId node) {
  Entry best{seed_cost(field, node), node};
  for (const Arc& arc : arcs_at(field, node, false))
    if (cost_by(field, arc) < best.cost) best = {cost_by(field, arc), node, arc.target};
  if (improves(field, node, best.cost)) push(best);
}

void FlowRepair::spread(const Field& field, const Entry& entry) {
  const auto take = [&](const Entry& way) {
    if (!improves(field, way.node, way.cost)) return false;
    field.costs[way.node] = way.cost;
    field.next[way.node] = way.next;
    return true;
  };
  if (!take(entry) && entry.cost != field.costs[entry.node]) return;
  for (const Arc& arc : arcs_at(field, entry.node, true))
    if (const Entry way{entry.cost + arc.cost, arc.target, entry.node}; take(way)) push(way);
}

} // namespace cairn
