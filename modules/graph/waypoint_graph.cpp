module cairn.graph;

import cairn.core;
import cairn.std;

namespace cairn {

WaypointGraph::WaypointGraph(Owned<GraphStorage> storage, GraphLimits limits, Memory memory)
    : GraphWorld(memory), storage_(std::move(storage)), limits_(limits), free_ids_(memory), scratch_(memory),
      to_relabel_(memory), loose_ends_(memory) {
  graph_ = storage_.get();
}

void WaypointGraph::reserve(std::size_t nodes) {
  storage_->reserve(nodes);
  sources_.reserve(nodes);
  labels_.reserve(nodes);
  components_.reserve(nodes);
}

void WaypointGraph::make_room(std::size_t nodes) {
  constexpr std::size_t usual_room_for_sources = 12;
  const std::size_t more = std::min(nodes, std::min<std::size_t>(limits_.max_nodes, no_node) - node_count_);
  GraphWorld::make_room(more);
  reserve(expected_nodes());
  sources_.reserve_more(more, usual_room_for_sources * more);
  components_.reserve(components_.size() + more);
}

Result<NodeId> WaypointGraph::add_node(Vec3 position) {
  while (!free_ids_.empty() && contains(free_ids_.front())) {
    std::pop_heap(free_ids_.begin(), free_ids_.end(), std::greater<>());
    free_ids_.pop_back();
  }
  const NodeId node = free_ids_.empty() ? storage_->id_limit() : free_ids_.front();
  if (const Result<> added = add_node_with_id(node, position); !added) return added.error();
  return node;
}

Result<> WaypointGraph::add_node_with_id(NodeId node, Vec3 position) {
  if (Result<> verdict = check_position(position); !verdict) return verdict;
  if (node_count_ >= std::min<std::size_t>(limits_.max_nodes, no_node))
    return Error{Status::nodes_full,
                 "the graph is full: it may hold " + std::to_string(node_count_) + " nodes"};
  if (node == no_node) return invalid_argument("no node may have the id " + std::to_string(node));
  if (contains(node)) return invalid_argument("there is already a node " + std::to_string(node));

  for (NodeId id = storage_->id_limit(); id <= node; ++id) {
    sources_.add_list();
    labels_.emplace_back();
    if (id == node) break;
    storage_->place(id, {});
    storage_->vacate(id);
    free_ids_.push_back(id); // It is the highest, so the heap stays one.
  }
  if (!free_ids_.empty() && free_ids_.front() == node) {
    std::pop_heap(free_ids_.begin(), free_ids_.end(), std::greater<>());
    free_ids_.pop_back();
  } else if (free_ids_.size() > 2 * labels_.size()) {
    std::sort(free_ids_.begin(), free_ids_.end());
    free_ids_.erase(std::unique(free_ids_.begin(), free_ids_.end()), free_ids_.end());
  }
  advance_version();
  storage_->place(node, position);
  labels_[node] = components_.make();
  ++node_count_;
  if (parts_) ++*parts_;
  record(Change::of_new_node(node));
  announce(&GraphObserver::place, NodePair{node, node});
  finish_edit();
  return {};
}

/// Calls `visit(arc, length)` for every arc into or out of the node, once each.
template <class Visit>
void WaypointGraph::for_each_arc_at(NodeId node, std::span<const NodeId> neighbours, Visit visit) {
  for (Arc& arc : storage_->arcs(node)) visit(arc, span_between(node, arc.target));
  for (const NodeId neighbour : neighbours)
    for (Arc& arc : storage_->arcs(neighbour))
      if (arc.target == node) visit(arc, span_between(neighbour, node));
}

Result<> WaypointGraph::move_node(NodeId node, Vec3 position) {
  if (!contains(node)) return unknown_node(node);
  if (Result<> verdict = check_position(position); !verdict) return verdict;
  if (position == storage_->position(node)) return {};

  advance_version();
  const std::span<const NodeId> neighbours = neighbours_of(node);
  for (const NodeId neighbour : neighbours) {
    storage_->expect(neighbour);
    prefetch(storage_->positions() + neighbour);
  }
  const auto announce_all = [&](void (GraphObserver::*event)(NodePair)) {
    announce(event, NodePair{node, node});
    for (const NodeId neighbour : neighbours) announce(event, NodePair::between(node, neighbour));
  };

  announce_all(&GraphObserver::withdraw);
  for_each_arc_at(node, neighbours, [&](const Arc& arc, double length) { costs_.remove(arc, length); });
  storage_->place(node, position);
  Change::Effect effect;
  for_each_arc_at(node, neighbours, [&](Arc& arc, double length) {
    if (arc.follows_distance) effect.include(std::exchange(arc.cost, length), length);
    costs_.add(arc, length);
  });
  record(Change::of_node(node, effect));
  announce_all(&GraphObserver::place);
  finish_edit();
  return {};
}

Result<> WaypointGraph::remove_node(NodeId node) {
  if (!contains(node)) return unknown_node(node);
  advance_version();
  while (!arcs_from(node).empty()) detach(node, arcs_from(node).front().target);
  while (!sources_[node].empty()) detach(sources_[node].front(), node);
  record(Change::of_node(node, {.dearer = true}));
  announce(&GraphObserver::withdraw, NodePair{node, node});
  note_loose_end(node);
  storage_->vacate(node);
  --node_count_;
  free_ids_.push_back(node);
  std::push_heap(free_ids_.begin(), free_ids_.end(), std::greater<>());
  finish_edit();
  return {};
}

Result<> WaypointGraph::add_edge(const Edge& edge) {
  if (Result<> verdict = check_edge(edge); !verdict) return verdict;
  const auto overflows = [&](NodeId node) {
    const std::size_t added = edge.two_way && edge.from == edge.to ? 2 : 1;
    return arcs_from(node).size() + added > limits_.max_edges_per_node;
  };
  if (overflows(edge.from) || (edge.two_way && overflows(edge.to)))
    return Error{Status::edges_full, "node " + std::to_string(overflows(edge.from) ? edge.from : edge.to) +
                                         " is full: it may have " +
                                         std::to_string(limits_.max_edges_per_node) + " outgoing edges"};
  advance_version();
  attach(edge.from, arc_for(edge.from, edge.to, edge));
  if (edge.two_way) attach(edge.to, arc_for(edge.to, edge.from, edge));
  finish_edit();
  return {};
}

Result<std::size_t> WaypointGraph::remove_edge(NodeId from, NodeId to, bool two_way) {
  if (const Result<> verdict = check_edge({from, to}); !verdict) return verdict.error();
  const auto leads = [&](NodeId a, NodeId b) { return cheapest_cost(arcs_from(a), b) < infinity; };
  if (leads(from, to) || (two_way && leads(to, from))) advance_version();
  std::size_t removed = detach(from, to) ? 1 : 0;
  if (two_way && detach(to, from)) ++removed;
  finish_edit();
  return removed;
}

Result<std::size_t> WaypointGraph::set_edge_cost(const Edge& edge) {
  if (const Result<> verdict = check_edge(edge); !verdict) return verdict.error();
  std::size_t repriced = reprice(edge.from, arc_for(edge.from, edge.to, edge));
  if (edge.two_way && edge.from != edge.to) repriced += reprice(edge.to, arc_for(edge.to, edge.from, edge));
  return repriced;
}

Result<std::size_t> WaypointGraph::set_edge_tags(const Edge& edge) {
  if (const Result<> verdict = check_edge({edge.from, edge.to}); !verdict) return verdict.error();
  const std::size_t forth = retag(edge.from, edge.to, edge.tags);
  return forth + (edge.two_way && edge.from != edge.to ? retag(edge.to, edge.from, edge.tags) : 0);
}

Result<> WaypointGraph::list_edges(NodeId node, bool incoming, Vector<Edge>& edges) {
  edges.clear();
  if (!contains(node)) return unknown_node(node);
  const auto list = [&](NodeId from, const Arc& arc) {
    edges.push_back(
        {from, arc.target, cheapest_cost(arcs_from(arc.target), from) < infinity, arc.cost, arc.tags});
  };
  for (const Arc& arc : arcs_from(node)) list(node, arc);
  if (!incoming) return {};
  for (const NodeId neighbour : neighbours_of(node))
    for (const Arc& arc : arcs_from(neighbour))
      if (arc.target == node) list(neighbour, arc);
  return {};
}

void WaypointGraph::move_to(Owned<GraphStorage> storage) {
  const NodeId limit = storage_->id_limit();
  storage->reserve(labels_.capacity());
  for (NodeId node = 0; node < limit; ++node) {
    storage->place(node, position(node));
    if (!contains(node)) storage->vacate(node);
  }
  for (NodeId node = 0; node < limit; ++node)
    for (const Arc& arc : arcs_from(node)) storage->add_arc(node, arc);
  advance_version(); // A search in slices must let go of the old storage.
  storage_ = std::move(storage);
  graph_ = storage_.get();
}

Result<> WaypointGraph::check_edge(const Edge& edge) const {
  for (const NodeId node : {edge.from, edge.to})
    if (!contains(node)) return unknown_node(node);
  return edge.cost ? check_cost(*edge.cost) : Result<>();
}

Arc WaypointGraph::arc_for(NodeId from, NodeId to, const Edge& edge) const {
  return {to, !edge.cost, edge.cost ? *edge.cost : span_between(from, to), edge.tags};
}

double WaypointGraph::span_between(NodeId a, NodeId b) const { return distance(position(a), position(b)); }

bool WaypointGraph::joined(NodeId a, NodeId b) const {
  // Asking the node with fewer arcs keeps the edges of a hub cheap.
  const auto degree = [&](NodeId node) { return arcs_from(node).size() + sources_[node].size(); };
  if (degree(b) < degree(a)) std::swap(a, b);
  return cheapest_cost(arcs_from(a), b) < infinity ||
         std::find(sources_[a].begin(), sources_[a].end(), b) != sources_[a].end();
}

/// The other nodes that this one is joined to in either direction, once each.
std::span<const NodeId> WaypointGraph::neighbours_of(NodeId node) {
  scratch_.assign(sources_[node].begin(), sources_[node].end());
  for (const Arc& arc : arcs_from(node)) scratch_.push_back(arc.target);
  std::sort(scratch_.begin(), scratch_.end());
  scratch_.erase(std::remove(scratch_.begin(), std::unique(scratch_.begin(), scratch_.end()), node),
                 scratch_.end());
  return scratch_;
}

void WaypointGraph::attach(NodeId from, const Arc& arc) {
  const NodeId to = arc.target;
  if (from != to && !joined(from, to)) announce(&GraphObserver::place, NodePair::between(from, to));
  note_tags(arc.tags);
  storage_->add_arc(from, arc);
  sources_.push(to, from);
  costs_.add(arc, span_between(from, to));
  repair_.reset();
  if (parts_ && !may_connect(from, to)) --*parts_;
  labels_[from] = labels_[to] = components_.merge(labels_[from], labels_[to]);
  record_arc(from, to, arc.cost, {.cheaper = true});
}

bool WaypointGraph::detach(NodeId from, NodeId to) {
  const std::span<const Arc> arcs = arcs_from(from);
  const auto found = std::find_if(arcs.begin(), arcs.end(), [&](const Arc& arc) { return arc.target == to; });
  if (found == arcs.end()) return false;
  costs_.remove(*found, span_between(from, to));
  storage_->remove_arc(from, static_cast<std::size_t>(found - arcs.begin()));
  sources_.erase(to, from);
  record_arc(from, to, infinity, {.dearer = true});
  if (from != to && !joined(from, to)) {
    note_loose_end(from);
    note_loose_end(to);
    announce(&GraphObserver::withdraw, NodePair::between(from, to));
  }
  return true;
}

std::size_t WaypointGraph::reprice(NodeId from, const Arc& replacement) {
  const NodeId to = replacement.target;
  if (cheapest_cost(arcs_from(from), to) == infinity) return 0;
  advance_version();
  std::size_t repriced = 0;
  Change::Effect effect; // Under a filter, any of several parallel arcs may be the one that counts.
  for (Arc& arc : storage_->arcs(from)) {
    if (arc.target != to) continue;
    effect.include(arc.cost, replacement.cost);
    costs_.remove(arc, span_between(from, to));
    arc = {to, replacement.follows_distance, replacement.cost, arc.tags};
    costs_.add(arc, span_between(from, to));
    ++repriced;
  }
  record_arc(from, to, replacement.cost, effect);
  return repriced;
}

std::size_t WaypointGraph::retag(NodeId from, NodeId to, Tags tags) {
  std::size_t matched = 0;
  for (Arc& arc : storage_->arcs(from)) {
    if (arc.target != to) continue;
    ++matched;
    Change::Effect effect;
    effect.include_tags(std::exchange(arc.tags, tags), tags);
    if (!effect.any()) continue;
    advance_version();
    note_tags(tags);
    record_arc(from, to, arc.cost, effect);
  }
  return matched;
}

/// No path takes a self loop, so that is neither cheaper nor dearer.
void WaypointGraph::record_arc(NodeId from, NodeId to, double cost, Change::Effect effect) {
  record(Change::of_arc(from, to, cost, from != to ? effect : Change::Effect()));
}

void WaypointGraph::finish_edit() {
  // Each new node and each repair takes a label. Starting afresh now and then keeps their number bounded.
  constexpr std::size_t spare_labels = 1024;
  if (components_.size() > 2 * labels_.size() + spare_labels) label_afresh();
  announce(&GraphObserver::settle);
}

} // namespace cairn
