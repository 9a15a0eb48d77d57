/// A whole kind of world, made outside the engine: cells along the x axis, and tunnels between some of them.
export module cairn.testing.track;

import cairn;
import cairn.std;

export namespace cairn::testing {

inline constexpr WorldKind track_kind = WorldKind::first_custom;

/// A step to the next cell costs 1, and so does a tunnel.
class Track final : public World {
public:
  Track(NodeId length, Memory memory) : World({.kind = track_kind}, memory), cells_(length, memory) {}

  void set_blocked(NodeId cell, bool blocked) {
    if (std::exchange(cells_[cell].blocked, blocked) == blocked) return;
    advance_version();
    record(Change::of_region({centre(cell), centre(cell)}, {.cheaper = !blocked, .dearer = blocked}));
  }

  /// It replaces any other that leaves the cell.
  LinkId dig_tunnel(NodeId from, NodeId to) {
    cells_[from].tunnel = to;
    advance_version();
    forget_changes();
    return tunnel_from(from);
  }

  static Vec3 centre(NodeId cell) { return {static_cast<double>(cell)}; }
  static LinkId tunnel_from(NodeId cell) { return LinkId{cell} + 1; }

  /// Breadth first. Each free cell that one step leads to is given `cell` as its parent, if it has none.
  void spread(NodeId cell, Vector<NodeId>& parents, Vector<NodeId>& reached) const {
    for (const NodeId next : {cell - 1, cell + 1, cells_[cell].tunnel}) {
      if (!is_free(next) || parents[next] != no_node) continue;
      parents[next] = cell;
      reached.push_back(next);
    }
  }

  Status locate_end(const Request& request, End::Role role, Anchor& anchor,
                    Vector<Arc>& /*scratch*/) const override {
    const End& end = request.end(role);
    const NodeId cell = end.is_position() ? cell_at(end.point) : end.id;
    anchor = {centre(cell), cell};
    return is_free(cell) ? Status::success : EndStatuses::of(role).outside;
  }

  [[nodiscard]] NodeId node_limit() const override { return static_cast<NodeId>(cells_.size()); }

  [[nodiscard]] bool is_clear(std::span<const Vec3> line, const Filter* /*filter*/) const override {
    Box box;
    for (const Vec3 point : line) box.include(point);
    NodeId cell = cell_at(box.low);
    while (is_free(cell) && cell != cell_at(box.high)) ++cell;
    return is_free(cell);
  }

  [[nodiscard]] Owned<WorldContext> make_context() const override { return make<Context>(memory(), *this); }

  std::size_t label_components() override {
    ComponentLabels labels(memory());
    for (NodeId cell = 0; cell < node_limit(); ++cell) labels.make();
    for (NodeId cell = 0; cell < node_limit(); ++cell)
      for (const NodeId next : {cell + 1, cells_[cell].tunnel})
        if (is_free(cell) && is_free(next)) labels.merge(cell, next);
    std::size_t parts = 0;
    for (NodeId cell = 0; cell < node_limit(); ++cell) parts += is_free(cell) && labels.root(cell) == cell;
    return parts;
  }

  bool still_shortest(Route& route, const Filter* /*filter*/, Vector<Arc>& /*scratch*/) const override {
    return changes().all_since(route.version, [&](const Change& change) {
      return !change.effect.cheaper &&
             std::none_of(route.points.begin(), route.points.end(),
                          [&](Vec3 point) { return cell_at(point) == cell_at(change.region.low); });
    });
  }

  [[nodiscard]] bool is_as_planned(const Walker& /*walker*/, double /*until*/) const override { return true; }

  void write(ByteWriter& writer) const override {
    writer.put<NodeId>(node_limit());
    for (const Place& cell : cells_) {
      writer.put<std::uint8_t>(cell.blocked ? 1 : 0);
      writer.put<NodeId>(cell.tunnel);
    }
  }

  static Result<Owned<Navigator>> read(const Registry& registry, ByteReader& reader,
                                       const GraphOptions& options) {
    const auto length = reader.take<NodeId>();
    if (!reader.holds(length, 5)) return damaged_bake("it has fewer cells than it says");
    Owned<Track> track = make<Track>(options.host.memory, length, options.host.memory);
    for (Place& cell : track->cells_) cell = {reader.take<std::uint8_t>() != 0, reader.take<NodeId>()};
    return Navigator::create(registry, std::move(track), {.cache = options.cache, .host = options.host});
  }

private:
  /// A track is short, so no stage pauses.
  struct Context final : WorldContext {
    explicit Context(const Track& world) : track(world) {}

    Status locate_end(const Request& request, End::Role role, Anchor& anchor, Budget& /*budget*/) override {
      Vector<Arc> scratch;
      return track.locate_end(request, role, anchor, scratch);
    }

    std::optional<Anchor> nearest_reachable(const Anchor& start, Vec3 target, const Filter* /*filter*/,
                                            Budget& /*budget*/) override {
      Vector<NodeId> parents(track.node_limit(), no_node, track.memory());
      Vector<NodeId> reached(1, start.node, track.memory());
      for (std::size_t at = 0; at < reached.size(); ++at) track.spread(reached[at], parents, reached);
      const NodeId nearest = *std::min_element(reached.begin(), reached.end(), [&](NodeId a, NodeId b) {
        return distance(centre(a), target) < distance(centre(b), target);
      });
      return Anchor{centre(nearest), nearest};
    }

    const Track& track;
  };

  struct Place {
    bool blocked = false;
    NodeId tunnel = no_node;
  };

  [[nodiscard]] bool is_free(NodeId cell) const { return cell < cells_.size() && !cells_[cell].blocked; }
  [[nodiscard]] NodeId cell_at(Vec3 point) const {
    return point.x >= -0.5 && point.x < node_limit() ? static_cast<NodeId>(std::floor(point.x + 0.5))
                                                     : no_node;
  }

  Vector<Place> cells_;
};

} // namespace cairn::testing

template <>
inline constexpr cairn::WorldKind cairn::kind_of<cairn::testing::Track> = cairn::testing::track_kind;

namespace cairn::testing {

class TrackContext final : public SearchContext {
public:
  explicit TrackContext(const Track& track)
      : track_(track), parents_(track.memory()), reached_(track.memory()) {}

  void start(const Query& query) override {
    goal_ = query.goal.node;
    parents_.assign(track_.node_limit(), no_node);
    parents_[query.start.node] = query.start.node;
    reached_.assign(1, query.start.node);
    expanded_ = 0;
  }

  Status step(Budget& budget) override {
    for (; parents_[goal_] == no_node; budget.spend(1)) {
      if (expanded_ == reached_.size()) return Status::no_path;
      if (budget.spent()) return Status::in_progress;
      track_.spread(reached_[expanded_++], parents_, reached_);
    }
    return Status::success;
  }

  void write_route(Path& path) override {
    path.nodes.assign(1, goal_);
    while (parents_[path.nodes.back()] != path.nodes.back())
      path.nodes.push_back(parents_[path.nodes.back()]);
    std::reverse(path.nodes.begin(), path.nodes.end());
    path.cost = static_cast<double>(path.nodes.size() - 1);
    for (std::size_t at = 0; at < path.nodes.size(); ++at) {
      path.points.push_back(Track::centre(path.nodes[at]));
      if (at > 0 && distance(path.points[at - 1], path.points[at]) > 1)
        path.links.push_back({at - 1, Track::tunnel_from(path.nodes[at - 1])});
    }
  }

  [[nodiscard]] std::uint64_t expanded() const override { return expanded_; }

private:
  const Track& track_;
  NodeId goal_ = no_node;
  Vector<NodeId> parents_;
  Vector<NodeId> reached_;
  std::size_t expanded_ = 0;
};

class TrackSearch final : public Search {
public:
  TrackSearch(const Setup& setup, const Settings& /*settings*/) : track_(*setup.world.as<Track>()) {}

  [[nodiscard]] Owned<SearchContext> make_context() const override {
    return make<TrackContext>(track_.memory(), track_);
  }

private:
  const Track& track_;
};

export Result<> register_track(Registry& registry) {
  return registry.add(Plugin::of<Search, TrackSearch>(
      {.name = "track", .description = "Breadth first along a track", .worlds = track_kind}));
}

} // namespace cairn::testing
