export module cairn.graph:waypoint_graph;

import cairn.core;
import cairn.std;
import :storage;
import :world;

export namespace cairn {

struct Edge {
  NodeId from = no_node;
  NodeId to = no_node;
  bool two_way = true;
  /// Without one, the cost is the distance, and follows the nodes when they move.
  std::optional<double> cost = std::nullopt;
  Tags tags = 0;
};

struct GraphLimits {
  std::size_t max_nodes = no_node;
  /// Outgoing arcs.
  std::size_t max_edges_per_node = no_node;
};

/// A graph that can be edited at any time. An edit costs about the degree of the nodes that it
/// touches, and one that is refused changes nothing.
class WaypointGraph final : public GraphWorld {
public:
  /// `storage` is empty.
  WaypointGraph(Owned<GraphStorage> storage, GraphLimits limits, Memory memory);

  void reserve(std::size_t nodes);

  /// The new node takes the lowest free id.
  Result<NodeId> add_node(Vec3 position);
  /// The id must be free. The graph takes memory for every id below it.
  Result<> add_node_with_id(NodeId node, Vec3 position);
  Result<> move_node(NodeId node, Vec3 position);
  /// Removes its edges too.
  Result<> remove_node(NodeId node);

  /// Parallel edges and self loops are kept; a search takes the cheapest.
  Result<> add_edge(const Edge& edge);
  /// Removes the first arc from `from` to `to`, and with `two_way` the first one back. Returns how many went.
  Result<std::size_t> remove_edge(NodeId from, NodeId to, bool two_way = true);
  /// Reprices every arc from `edge.from` to `edge.to`, and with `two_way` those back. Returns how many.
  Result<std::size_t> set_edge_cost(const Edge& edge);
  /// The same for their tags.
  Result<std::size_t> set_edge_tags(const Edge& edge);

  /// The node must exist. Spans are valid until the next edit.
  [[nodiscard]] inline Vec3 position(NodeId node) const { return storage_->position(node); }
  [[nodiscard]] inline std::span<const Arc> arcs_from(NodeId node) const { return storage_->arcs(node); }

  /// Replaces `edges` with the node's outgoing arcs in order and, if asked, the incoming ones by source.
  /// Each has its present cost, and is marked two-way if any arc leads back.
  Result<> list_edges(NodeId node, bool incoming, Vector<Edge>& edges);

  /// Copies the graph into an empty storage and continues there. Ids and the order of arcs stay.
  void move_to(Owned<GraphStorage> storage);

  /// Gives the part around `node` a label of its own, if a removal may have cut it off.
  void repair_component(NodeId node);
  void begin_label_repair(const Anchor& start) override;
  bool repair_labels(Budget& budget) override;
  /// After the first call, it looks only around what has been removed since the last.
  std::size_t label_components() override;
  void make_room(std::size_t nodes) override;
  /// Into an empty graph, from what `write` wrote.
  Result<> read(ByteReader& reader);

private:
  using Label = ComponentLabels::Label;

  struct LabelRepair {
    Label label;
    bool cut_meanwhile = false;
  };

  /// A node that has lost a neighbour or was removed, and its label then.
  struct LooseEnd {
    Label label;
    NodeId node;
  };

  Result<> check_edge(const Edge& edge) const;
  [[nodiscard]] Arc arc_for(NodeId from, NodeId to, const Edge& edge) const;
  [[nodiscard]] double span_between(NodeId a, NodeId b) const;
  [[nodiscard]] bool joined(NodeId a, NodeId b) const;
  std::span<const NodeId> neighbours_of(NodeId node);
  template <class Visit>
  void for_each_arc_at(NodeId node, std::span<const NodeId> neighbours, Visit visit);

  void attach(NodeId from, const Arc& arc);
  bool detach(NodeId from, NodeId to);
  std::size_t reprice(NodeId from, const Arc& replacement);
  std::size_t retag(NodeId from, NodeId to, Tags tags);
  void record_arc(NodeId from, NodeId to, double cost, Change::Effect effect);
  void finish_edit();

  void note_loose_end(NodeId node);
  std::size_t label_afresh();
  bool follow_loose_ends();
  std::optional<NodeId> split_smaller_side(NodeId a, NodeId b, Budget& budget);
  template <class Visit>
  void for_each_neighbour(NodeId node, Visit visit) const;

  Owned<GraphStorage> storage_;
  GraphLimits limits_;
  Vector<NodeId> free_ids_; ///< A heap with the lowest on top. Some may have been taken since.
  Vector<NodeId> scratch_;

  std::optional<LabelRepair> repair_;
  Fifo<NodeId> to_relabel_;
  /// How many there would be if the loose ends had cut nothing off. Unknown until they are counted.
  std::optional<std::size_t> parts_;
  Vector<LooseEnd> loose_ends_;
};

} // namespace cairn
