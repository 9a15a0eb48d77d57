#include <boost/container/small_vector.hpp>
#include <boost/graph/adjacency_list.hpp>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

import cairn.core;
import cairn.graph;
import cairn.registry;

namespace cairn {
namespace {

/// Boost.Graph's container selectors: arcs lie in their vertex while they are few.
struct SmallArcListS {};
struct HostedVertexListS {};
constexpr std::size_t arcs_in_vertex = 4;

} // namespace
} // namespace cairn

namespace boost {

template <class Edge>
struct container_gen<cairn::SmallArcListS, Edge> {
  using type = container::small_vector<Edge, cairn::arcs_in_vertex, cairn::Allocator<Edge>>;
};

template <>
struct parallel_edge_traits<cairn::SmallArcListS> {
  using type = allow_parallel_edge_tag;
};

template <class Vertex>
struct container_gen<cairn::HostedVertexListS, Vertex> {
  using type = cairn::Vector<Vertex>;
};

namespace container {

/// Found by argument-dependent look-up, it tells Boost.Graph to append with `push_back`.
template <class Edge>
graph_detail::vector_tag
container_category(const small_vector<Edge, cairn::arcs_in_vertex, cairn::Allocator<Edge>>& /*edges*/) {
  return {};
}

} // namespace container

namespace detail {

template <>
struct is_random_access<cairn::HostedVertexListS> : is_random_access<vecS> {};

/// Boost would keep each edge's property on the heap. This holds it in place, so a vertex's edges are its
/// arcs.
template <>
class stored_edge_property<std::size_t, cairn::Arc> {
public:
  using property_type = cairn::Arc;

  stored_edge_property() = default;
  stored_edge_property(std::size_t /*target*/, const cairn::Arc& arc) : arc_(arc) {}

  [[nodiscard]] std::size_t get_target() const { return arc_.target; }
  cairn::Arc& get_property() { return arc_; }
  [[nodiscard]] const cairn::Arc& get_property() const { return arc_; }

private:
  cairn::Arc arc_;
};

} // namespace detail
} // namespace boost

namespace cairn {
namespace {

class AdjacencyStorage final : public GraphStorage {
public:
  AdjacencyStorage(const Setup& setup, const Settings& /*settings*/)
      : GraphStorage(setup.memory), memory_(setup.memory) {
    graph_.m_vertices = decltype(graph_.m_vertices)(memory_);
  }

  std::span<const Arc> arcs_from(NodeId node, Vector<Arc>& /*scratch*/) const override {
    const ArcList& edges = graph_.out_edge_list(node);
    return {reinterpret_cast<const Arc*>(edges.data()), edges.size()};
  }

  void expect(NodeId node) const override {
    const ArcList* edges = &graph_.out_edge_list(node);
    prefetch(edges);
    prefetch(reinterpret_cast<const char*>(edges + 1) - 1);
  }

  std::span<Arc> arcs(NodeId node) override {
    ArcList& edges = graph_.out_edge_list(node);
    return {reinterpret_cast<Arc*>(edges.data()), edges.size()};
  }

  void add_arc(NodeId from, const Arc& arc) override { boost::add_edge(from, arc.target, arc, graph_); }

  void remove_arc(NodeId from, std::size_t index) override {
    ArcList& edges = graph_.out_edge_list(from);
    edges[index] = edges.back();
    edges.pop_back();
  }

private:
  using BoostGraph = boost::adjacency_list<SmallArcListS, HostedVertexListS, boost::directedS,
                                           boost::no_property, Arc, boost::no_property, boost::vecS>;
  using ArcList = decltype(BoostGraph::stored_vertex::m_out_edges);
  static_assert(sizeof(ArcList::value_type) == sizeof(Arc) && std::is_standard_layout_v<ArcList::value_type>);

  void reserve_arc_lists(std::size_t nodes) override { graph_.m_vertices.reserve(nodes); }

  void add_arc_list() override {
    // Boost.Graph cannot pass an allocator on, so the new list is made again with the host's.
    ArcList* edges = &graph_.out_edge_list(boost::add_vertex(graph_));
    std::destroy_at(edges);
    new (edges) ArcList(ArcList::allocator_type(Allocator<void>(memory_)));
  }

  Memory memory_;
  BoostGraph graph_;
};

} // namespace

Plugin graph_adjacency_plugin() {
  return Plugin::of<GraphStorage, AdjacencyStorage>(
      {.name = "adjacency",
       .description = "Boost.Graph's adjacency list, with each node's arcs in a small vector",
       .worlds = WorldKind::graph});
}

} // namespace cairn
