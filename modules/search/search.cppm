/// The search interface: prepare, start, step, result.
module;
#include <cstdint>
#include <string_view>

export module cairn.search;

import cairn.core;
import cairn.registry;

export extern "C++" {
  namespace cairn {

  /// Watches a search at work. `cost` is that of the best way to the node known so far.
  class SearchTrace {
  public:
    virtual ~SearchTrace() = default;
    /// `parent` is `no_node` where the search begins.
    virtual void opened(NodeId node, NodeId parent, double cost) = 0;
    virtual void improved(NodeId node, NodeId parent, double cost) = 0;
    virtual void closed(NodeId node, double cost) = 0;
  };

  /// A question whose ends are located and valid.
  struct Query {
    Anchor start;
    Anchor goal;
    /// A promise that the shortest path costs no more than this, which a search may use to prune.
    double cost_bound = infinity;
    SearchTrace* trace = nullptr;
  };

  /// One thread's scratch memory for one search at a time. Once warm, it allocates nothing.
  /// The world does not change between `start` and `write_route`.
  class SearchContext {
  public:
    /// It may run after the `Search` is gone, so it must not touch that.
    virtual ~SearchContext() = default;

    virtual void start(const Query& query) = 0;
    /// Spends from the budget. Returns `in_progress`, `success` or `no_path`.
    virtual Status step(Budget& budget) = 0;
    /// After success, sets the cost and the nodes of an empty path.
    virtual void write_route(Path& path) = 0;
    /// Nodes expanded since `start`.
    [[nodiscard]] virtual std::uint64_t expanded() const = 0;
  };

  /// An algorithm bound to a world, with whatever it has precomputed. Contexts share it and only read it.
  class Search {
  public:
    static constexpr std::string_view interface_name = "search";
    /// All of it outlives the search.
    struct Setup {
      const World& world;
      const Registry& registry;
      Memory memory;
      Log* log = nullptr;
    };

    virtual ~Search() = default;

    /// The writer's call: advances preprocessing, and returns whether it is complete.
    /// Answers are exact whether it is or not.
    virtual bool prepare(Budget& /*budget*/) { return true; }
    [[nodiscard]] virtual Owned<SearchContext> make_context() const = 0;
    /// The name of the plugin that answers for this one at present; empty if it answers itself.
    [[nodiscard]] virtual std::string_view delegate() const { return {}; }
  };

  } // namespace cairn
}
