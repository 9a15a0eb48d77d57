/// A world that came from a file, and what the command line and the server both ask of it.
export module cairn.formats:loaded_world;

import cairn.core;
import cairn.navigation;
import cairn.opened;
import cairn.registry;
import cairn.search;
import cairn.smoothing;
import cairn.std.hosted;
import :documents;
import :json;
import :world_options;

export namespace cairn {

/// A node if one is given, and otherwise the point.
struct PathEnd {
  Vec3 point = {};
  std::optional<NodeId> node = std::nullopt;
};

/// The earlier form of a `Question`, which gains no more options.
/// What is left out takes a zone's defaults on a zone, and has no limit elsewhere.
struct PathQuestion {
  PathEnd from = {};
  PathEnd to = {};
  const Smoother* smoother = nullptr;
  bool snap = false;
  bool partial = false;
  bool any_angle = false;
  bool from_blocked = false;
  Filter filter = {};
  /// How far an end may be moved, where it is moved at all.
  std::optional<double> reach = std::nullopt;
  std::optional<std::uint64_t> budget = std::nullopt;
  std::optional<std::size_t> max_path_length = std::nullopt;
  std::optional<double> time_limit = std::nullopt;
  /// For a zone.
  std::optional<double> waypoint_spacing = std::nullopt;
  bool simplify = true;
  SearchTrace* trace = nullptr;
};

class LoadedWorld : public OpenedWorld {
public:
  using OpenedWorld::OpenedWorld;

  /// As `build_world`; a zone's edges are then priced by its walls. The document is not needed afterwards.
  static Result<LoadedWorld> open(const Registry& registry, const Document& document,
                                  const WorldOptions& options = {});

  /// For a point of the file.
  [[nodiscard]] End end_at(Vec3 point, bool snap = false, std::optional<double> reach = std::nullopt) const;

  using Facts = std::vector<std::pair<std::string_view, double>>;
  /// Its size and its number of components. It is the writer's call, as it makes the labels exact.
  [[nodiscard]] Facts measure() const;
  /// Its earlier name.
  [[nodiscard]] Facts survey() const { return measure(); }

  /// As `OpenedWorld::find`, but a node that does not exist is an error.
  Result<Status> answer(Question question, Path& path, Finder* finder = nullptr) const;
  Result<Status> find(const PathQuestion& given, Path& path, Finder* finder = nullptr) const;
  /// One object, which has `notices` if there are any.
  void write_path(JsonWriter& json, Status status, const Path& path,
                  std::span<const std::string> notices = {}) const;

  /// What its file calls a link. That differs from the world's own id only in a scene.
  [[nodiscard]] LinkId link_in_file(LinkId link) const;
  /// For whoever edits a scene's links. No id means that the link is gone.
  void name_link(LinkId link, std::optional<LinkId> in_file);

private:
  std::map<LinkId, LinkId> links_in_file_;
};

/// The graph or the grid that a world is at present. Of a mesh it gives only the polygons, and it throws a
/// `ReadError` if that has storeys.
Document document_of(const LoadedWorld& world);

} // namespace cairn
