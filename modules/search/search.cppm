/// The search interface: prepare, start, step, result.
export module cairn.search;

import cairn.core;
import cairn.registry;
import cairn.std;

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
    /// Given only to a search that `takes_filters`.
    const Filter* filter = nullptr;
    /// The route's nodes and points may be left out.
    bool cost_only = false;
    /// Edits keep restarting it, so a slower search that outlasts them is the better choice.
    bool under_edits = false;
    /// The route ends at the cheapest place in this, and `goal` is only a point. The start lies outside it.
    /// Given only to a search that `takes_areas`.
    std::optional<GoalArea> area = std::nullopt;
    /// An edit has restarted it at least once.
    bool restarted = false;

    [[nodiscard]] constexpr PathEnds ends() const { return {start, goal, area, filter}; }
  };

  /// One thread's scratch memory for one search at a time. Once warm, it allocates nothing.
  /// The world does not change between `start` and `write_route`, unless it `outlasts_edits`.
  class SearchContext {
  public:
    /// It may run after the `Search` is gone, so it must not touch that.
    virtual ~SearchContext() = default;

    virtual void start(const Query& query) = 0;
    /// Spends from the budget. Returns `in_progress`, `success` or `no_path`.
    virtual Status step(Budget& budget) = 0;
    /// After success, sets the cost and the nodes of an empty path, and whether it is approximate.
    /// Where the nodes do not settle the way, as on a mesh, it sets the points and the links too.
    virtual void write_route(Path& path) = 0;
    /// After `write_route`, for a query with an area: where the route ends.
    [[nodiscard]] virtual Anchor exit() const { return {}; }
    /// Nodes expanded since `start`.
    [[nodiscard]] virtual std::uint64_t expanded() const = 0;
    /// Comes between two steps if the world was edited since that version, and the ends still stand. If it
    /// goes on, and the edits turn out to bear on its answer, it ends with `world_changed`. `write_route`
    /// then gives as much of its route as is still open, which may be nothing.
    virtual bool outlasts_edits(std::uint64_t /*since*/) { return false; }
    /// Comes instead, or after that has said no, if a route that may be out of date is better than a restart.
    /// The ends may be gone. If it goes on, it ends with `world_changed`.
    virtual bool presses_on(std::uint64_t /*since*/) { return false; }
  };

  struct SearchState {
    /// The plugin that answers at present. A search leaves it empty while it answers itself.
    std::string_view active = {};
    /// Why no faster one does; empty if there is none.
    std::string_view reason = {};
    /// Preprocessing for the world as it is now. The total is an estimate, and may grow from stage to stage.
    std::uint64_t work_done = 0;
    std::uint64_t work_in_all = 0;
    /// Held by precomputed tables.
    std::size_t table_bytes = 0;
  };

  /// For pictures: shortest paths that go on to `toward` lead only to goals in this box.
  struct GoalBox {
    NodeId toward = no_node;
    Box goals;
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
      /// For a search that needs tables: the one that should answer when they cannot. By default, A*.
      const Search* fallback = nullptr;
    };

    virtual ~Search() = default;

    /// The writer's call: advances preprocessing, and returns whether it has ended. Answers are exact whether
    /// it has or not. It may overrun the budget by one indivisible step for each worker.
    virtual bool prepare(Budget& /*budget*/, Workers& /*workers*/) { return true; }
    /// The writer's call for preprocessing that nobody asked for. It comes before each of the writer's
    /// queries with nothing to `spare`, and once a frame with that frame's budget. `query_work` is what those
    /// queries have expanded since the last call, of which a search may spend a bounded share besides.
    virtual void maintain(std::uint64_t query_work, Budget& spare) { tend(query_work, spare); }
    /// Its former name, which a search may override instead.
    virtual void tend(std::uint64_t /*query_work*/, Budget& spare) {
      Workers this_thread;
      if (!spare.spent()) prepare(spare, this_thread);
    }
    /// Otherwise a query whose filter makes a difference gives `unsuitable_plugin`.
    [[nodiscard]] virtual bool takes_filters() const { return false; }
    /// Likewise for a query with `within` or a rectangle, and for any query on a grid that has links.
    [[nodiscard]] virtual bool takes_areas() const { return false; }
    [[nodiscard]] virtual bool takes_links() const { return false; }
    [[nodiscard]] virtual SearchState state() const { return {}; }
    /// For the queries under a filter, which is null if it makes no difference.
    [[nodiscard]] virtual SearchState state_under(const Filter* /*filter*/) const { return state(); }
    [[nodiscard]] virtual Owned<SearchContext> make_context() const = 0;

    /// For pictures: appends the nodes that its tables single out, such as jump points or landmarks.
    virtual void list_key_nodes(Vector<NodeId>& /*nodes*/) const {}
    virtual void list_goal_boxes(NodeId /*node*/, Vector<GoalBox>& /*boxes*/) const {}

    /// Writes what it has precomputed, beginning with a name and a version for those tables.
    virtual void save(ByteWriter& /*tables*/) const {}
    /// Takes over tables that some search saved for this very world. It ignores those that it does not know.
    virtual void restore(ByteReader& /*tables*/) {}

    /// Shares those finished tables of another world's search that hold for its own world too.
    virtual void borrow_tables(const Search& /*lender*/) {}
    /// For that: its tables of this name, whose type the name stands for. Null if it has none.
    [[nodiscard]] virtual const void* tables_named(std::string_view /*name*/) const { return nullptr; }
  };

  } // namespace cairn
}
