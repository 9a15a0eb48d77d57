/// The interface of a kind of world.
export module cairn.core:world;

import cairn.std;
import :budget;
import :bytes;
import :changes;
import :course;
import :filter;
import :geometry;
import :memory;
import :path;
import :request;
import :status;

export namespace cairn {

/// Each kind is one bit, so that a plugin can name several. Bits from `first_custom` up are for a program's
/// own.
enum class WorldKind : std::uint8_t { graph = 1, grid = 2, mesh = 4, first_custom = 32, any = 255 };

constexpr WorldKind operator|(WorldKind a, WorldKind b) {
  return static_cast<WorldKind>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

constexpr bool includes(WorldKind kinds, WorldKind kind) { return (kinds | kind) == kinds; }

constexpr std::string_view kind_name(WorldKind kind) {
  if (kind == WorldKind::graph) return "graph";
  if (kind == WorldKind::grid) return "grid";
  return kind == WorldKind::mesh ? "mesh" : "custom world";
}

/// Specialised for the class that every world of a kind is, which `World::as` then gives.
template <class Kind>
inline constexpr WorldKind kind_of = {};

/// What is the same for every world of a kind.
struct WorldTraits {
  WorldKind kind;
  /// Otherwise paths keep to edges, an end is projected onto those, and sight is never blocked.
  bool has_walls = true;
  /// Otherwise z is ignored.
  bool has_heights = false;
  /// A path lists cells, so `any_angle` and `from_blocked` apply.
  bool has_cells = false;
  /// A filter applies.
  bool has_tags = false;
};

/// `count` nodes, in rows of `width` consecutive ids that begin `stride` apart.
struct NodeBlock {
  NodeId first = no_node;
  std::uint32_t count = 1;
  std::uint32_t width = 1;
  std::uint32_t stride = 0;
};

} // namespace cairn

export extern "C++" {
  namespace cairn {

  /// One thread's memory for the stages of a query that are a world's own. A stage spends from the budget,
  /// and one that has not ended is called again with the same arguments.
  class WorldContext {
  public:
    virtual ~WorldContext() = default;

    /// Abandons whatever is under way.
    virtual void reset() {}
    /// As `World::locate_end`, or `in_progress`.
    virtual Status locate_end(const Request& request, End::Role role, Anchor& anchor, Budget& budget) = 0;
    /// For a partial path: of all that can be reached from `start`, the place nearest to `target`. It is
    /// asked again after the edits that it outlasts, and may then name a place that they have cut off.
    virtual std::optional<Anchor> nearest_reachable(const Anchor& start, Vec3 target, const Filter* filter,
                                                    Budget& budget) = 0;
    /// Sets the points from entry to exit, unless the search has. Returns whether it has ended.
    virtual bool write_points(const Request& /*request*/, const RouteKey& /*ends*/, Path& /*path*/,
                              Budget& /*budget*/) {
      return true;
    }
    /// Whether a paused `locate_end`, or `nearest_reachable`, can go on after the edits since that version.
    virtual bool outlasts_edits(std::uint64_t /*since*/) { return false; }
  };

  /// All that navigators, caches, floods and crowds know of a world; only its searches know more. One thread
  /// edits it and makes the calls that are not const. Between those, any number may make the others.
  class World {
  public:
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    virtual ~World() = default;

    [[nodiscard]] WorldKind kind() const { return traits_.kind; }
    [[nodiscard]] const WorldTraits& traits() const { return traits_; }
    [[nodiscard]] Memory memory() const { return memory_; }

    /// Null for a world of another kind.
    template <class Kind>
    [[nodiscard]] const Kind* as() const {
      static_assert(kind_of<Kind> != WorldKind{}, "not every world of a kind is of this class");
      return kind() == kind_of<Kind> ? static_cast<const Kind*>(this) : nullptr;
    }

    /// Grows with every edit.
    [[nodiscard]] std::uint64_t version() const { return version_; }
    [[nodiscard]] const ChangeLog& changes() const { return changes_; }
    /// Every tag that it has ever had.
    [[nodiscard]] Tags tags_in_use() const { return tags_; }
    /// Null if the filter makes no difference here.
    [[nodiscard]] const Filter* applying(const Filter& filter) const {
      return (filter.tags() & tags_) != 0 || filter.size() > 1 ? &filter : nullptr;
    }

    [[nodiscard]] virtual Owned<WorldContext> make_context() const = 0;
    /// Appends the nodes whose outgoing arcs the change may have altered. False if it cannot tell.
    virtual bool list_nodes(const Change& /*change*/, Vector<NodeBlock>& /*nodes*/) const { return false; }
    /// Takes the memory that adding so many nodes would.
    virtual void make_room(std::size_t /*nodes*/) {}

    // Locating

    /// Names what is wrong with a request's size, radius, `within` or rectangle in this world.
    [[nodiscard]] Result<> check_extents(const Request& request) const {
      if (request.size < 1 || request.size > Filter::max_size)
        return invalid_argument("size must be from 1 to " + std::to_string(Filter::max_size) + ", not " +
                                std::to_string(request.size));
      if (request.within && !(*request.within >= 0 && in_range(*request.within)))
        return invalid_argument("within must be 0 or more, and finite, not " + number_text(*request.within));
      if (request.radius && !(*request.radius >= 0 && in_range(*request.radius)))
        return invalid_argument("radius must be 0 or more, and finite, not " + number_text(*request.radius));
      if (request.radius && kind() != WorldKind::mesh)
        return invalid_argument("radius does not apply to this " + std::string(kind_name(kind())));
      if (request.start.is_rectangle()) return invalid_argument("a start cannot be a rectangle");
      if (request.goal.width < 1 || request.goal.height < 1)
        return invalid_argument("a goal's width and height must be at least 1");
      if (traits_.has_cells ||
          (request.size == 1 && request.filter.size() == 1 && !request.goal.is_rectangle()))
        return {};
      return invalid_argument(std::string(request.goal.is_rectangle() ? "a rectangle as the goal" : "size") +
                              " needs a grid, and this is a " + std::string(kind_name(kind())));
    }
    /// Where a request that `has_goal_area` may end. Nothing if its goal names no place.
    [[nodiscard]] virtual std::optional<GoalArea> goal_area(const Request& request) const {
      const End& goal = request.goal;
      std::optional<Vec3> point = goal.is_position() ? goal.point : position_of(goal.id);
      if (goal.kind == End::Kind::on_edge) {
        const std::optional<Vec3> other = position_of(goal.other);
        point = point && other ? std::optional(mix(*point, *other, goal.fraction)) : std::nullopt;
      }
      if (!point) return std::nullopt;
      if (!traits_.has_heights) point->z = 0;
      return GoalArea{{*point, *point}, request.within.value_or(0)};
    }
    /// For floods: appends the nodes in an area, and the places where edges enter it. `next` is 0 at first.
    /// Returns whether it has ended.
    virtual bool list_places(const GoalArea& /*area*/, const Filter* /*filter*/, std::size_t& /*next*/,
                             Vector<Anchor>& /*places*/, Budget& /*budget*/) const {
      return true;
    }
    /// Builds what makes queries under the filter fast. Returns false if they had better wait for more of it.
    virtual bool prepare_for_filter(const Filter& /*filter*/, Budget& /*budget*/) { return true; }
    /// Returns a failure, or the status that the query will have if it succeeds. The end is valid.
    virtual Status locate_end(const Request& request, End::Role role, Anchor& anchor,
                              Vector<Arc>& scratch) const = 0;
    /// True only if the end would be located just as it was at that version, where it may have been `moved`.
    [[nodiscard]] virtual bool still_located(const Request& request, End::Role role, const Anchor& anchor,
                                             bool moved, std::uint64_t since, Vector<Arc>& scratch) const {
      const Vec3 point = request.end(role).point;
      if (moved)
        return changes().none_within(
            since, point, length(Vec3{anchor.point.x - point.x, anchor.point.y - point.y}), &request.filter);
      Request in_place = request;
      in_place.start.reach = in_place.goal.reach = 0;
      Anchor again;
      return locate_end(in_place, role, again, scratch) == Status::success && again == anchor;
    }
    /// Builds any index that locating such an end would gain by, and returns whether that has ended.
    virtual bool prepare_to_locate(End::Kind /*kind*/, Budget& /*budget*/) { return true; }
    /// Every node's id is below this.
    [[nodiscard]] virtual NodeId node_limit() const { return 0; }
    /// Nothing if there is no such node.
    [[nodiscard]] virtual std::optional<Vec3> position_of(NodeId /*node*/) const { return std::nullopt; }
    /// Of the cheapest edge that an anchor may lie on; infinite if there is none that way.
    [[nodiscard]] virtual double edge_cost(NodeId /*from*/, NodeId /*to*/, const Filter* /*filter*/,
                                           Vector<Arc>& /*scratch*/) const {
      return infinity;
    }
    /// What an agent's speed is measured in.
    [[nodiscard]] virtual double ground_distance(Vec3 a, Vec3 b) const { return distance(a, b); }

    /// A ladder has a length, though none as seen from above.
    [[nodiscard]] double length_of_leg(Vec3 from, const Course::Bend& to) const {
      return to.leg.kind == Leg::Kind::link && traits_.has_heights ? distance(from, to.point)
                                                                   : ground_distance(from, to.point);
    }
    /// Places whose heights differ by this much are on different storeys. Infinite if it cannot tell.
    [[nodiscard]] virtual double headroom() const { return infinity; }
    /// A point of a curve, which may have left the floor, put back on it.
    [[nodiscard]] virtual Vec3 on_floor(Vec3 point) const { return point; }

    // Sight

    /// Whether one can follow the line without meeting a wall.
    [[nodiscard]] virtual bool is_clear(std::span<const Vec3> /*line*/, const Filter* /*filter*/) const {
      return true;
    }
    [[nodiscard]] bool line_of_sight(Vec3 from, Vec3 to, const Filter* filter = nullptr) const {
      return is_clear(std::array{from, to}, filter);
    }

    /// Moves a body until it meets a wall. With no way to go, it tells whether the body can stand there.
    [[nodiscard]] virtual Cast cast(const Stance& from, Vec3 to) const {
      if (!line_of_sight(from.point, to, from.filter)) return {from, true, 0};
      return {{to, from.filter, from.radius}};
    }
    /// As `line_of_sight`, for a body of that radius if it is above 0.
    [[nodiscard]] bool has_room(Vec3 from, Vec3 to, const Filter* filter, double radius) const {
      return radius > 0 && traits_.has_cells ? !cast({from, filter, radius}, to).blocked
                                             : line_of_sight(from, to, filter);
    }

    // Connectivity

    /// False only if there is no path.
    [[nodiscard]] virtual bool may_reach(const Anchor& /*start*/, const Anchor& /*goal*/) const {
      return true;
    }
    /// The same, for a query that has a filter or an area too.
    [[nodiscard]] virtual bool may_join(const PathEnds& ends) const {
      return ends.area || may_reach(ends.start, ends.goal);
    }
    /// Makes `may_reach` exact but for direction, and returns the number of connected parts.
    virtual std::size_t label_components() = 0;
    /// Sets about that for one start, if edits have left it inexact there and no repair is under way.
    virtual void begin_label_repair(const Anchor& /*start*/) {}
    /// Goes on with it, and returns whether none is under way any more. An edit may cancel one.
    virtual bool repair_labels(Budget& /*budget*/) { return true; }
    /// What a repair would take. A search that has expanded as many nodes begins one.
    [[nodiscard]] virtual Budget label_repair_work() const { return {}; }

    // Routes

    /// True only if a route from an earlier version is still the shortest. It may correct the cost.
    virtual bool still_shortest(Route& /*route*/, const Filter* /*filter*/, Vector<Arc>& /*scratch*/) const {
      return false;
    }

    /// No path without links costs less than this for each unit of the way between its ends.
    [[nodiscard]] virtual double least_cost_rate() const { return 0; }
    /// No path between these ends that passes the change costs less.
    [[nodiscard]] virtual double least_cost_by_way_of(const Change& change, const PathEnds& ends) const {
      const auto from_region = [&](const Box& end) { return ground_distance({}, change.region.gap_to(end)); };
      return least_cost_rate() *
             (from_region({ends.start.point, ends.start.point}) + from_region(ends.goal_bounds()));
    }
    /// True only if nothing that has become cheaper since that version gives a path below this cost.
    [[nodiscard]] bool is_unbeaten(const PathEnds& ends, double cost, std::uint64_t since) const {
      return changes().all_cheaper_since(
          since, [&](const Change& change) { return least_cost_by_way_of(change, ends) >= cost; });
    }
    /// Whether some of its nodes are joined by links, which a search must know to look for.
    [[nodiscard]] virtual bool has_node_links() const { return false; }
    /// The link by which a route goes from one node to the next; 0 if it takes none.
    [[nodiscard]] virtual LinkId link_between(NodeId /*from*/, NodeId /*to*/,
                                              const Filter* /*filter*/) const {
      return 0;
    }

    // Following. The defaults suit a world in which a path is its points.

    /// How agents take a link; `walk` if there is none with this id.
    [[nodiscard]] virtual Crossing crossing_of(LinkId /*link*/) const { return Crossing::walk; }
    /// Sets the request's start.
    virtual void depart(const Walker& walker, Request& request) const {
      request.start = End::near(walker.position);
    }
    /// Fills an empty course from the path that was found for that request, leading to `target` if it can.
    virtual void lay_course(const Walker& walker, const Request& /*request*/, const RouteKey& /*ends*/,
                            const Path& path, Vec3 /*target*/) const {
      if (walker.position != path.points.front()) walker.course.line.push_back({walker.position});
      walker.course.append(path);
    }
    /// The last step in laying the course of a walker that has a radius: mends the legs that it cannot take.
    virtual void fit_course(const Walker& /*walker*/) const {}
    /// Whether the legs that are walked are open, from where the walker is up to a distance.
    [[nodiscard]] virtual bool is_open(const Walker& walker, double until) const {
      const Course& course = walker.course;
      course.write_stretch(until, walker.points);
      const std::span<const Vec3> points = walker.points;
      std::size_t first = 0;
      for (std::size_t at = 1; at <= points.size(); ++at) {
        if (at < points.size() && course.line[course.next + at - 1].leg.kind == Leg::Kind::walk) continue;
        if (at - first > 1 && !is_clear(points.subspan(first, at - first), walker.filter)) return false;
        first = at;
      }
      return true;
    }
    /// True only if that stretch, which is open, lies where it did and costs what it did when it was planned.
    [[nodiscard]] virtual bool is_as_planned(const Walker& /*walker*/, double /*until*/) const {
      return false;
    }
    /// What is left of a course that is as planned.
    [[nodiscard]] virtual WayAhead way_ahead(const Course& course) const {
      return {{course.here().point}, course.left()};
    }

    // Storing

    /// For a baked world, and the `WorldReader` of its kind.
    virtual void write(ByteWriter& writer) const = 0;
    /// The oldest version of the baked format that holds it.
    [[nodiscard]] virtual std::uint32_t baked_version() const { return 1; }

  protected:
    World(const WorldTraits& traits, Memory memory) : traits_(traits), memory_(memory), changes_(memory) {}

    /// An edit calls this, and then records what it changes.
    void advance_version() { ++version_; }
    void record(Change change) {
      change.version = version_;
      changes_.record(change);
    }
    /// Instead, if anything may have changed.
    void forget_changes() { changes_.forget_through(version_); }
    void note_tags(Tags tags) { tags_ |= tags; }

  private:
    WorldTraits traits_;
    Tags tags_ = 0;
    std::uint64_t version_ = 0;
    Memory memory_;
    ChangeLog changes_;
  };

  } // namespace cairn
}
