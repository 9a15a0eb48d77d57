/// The browser viewer: its page, and the routes that show how a search or an agent goes about its work.
export module cairn.viewer;

import cairn.core;
import cairn.formats;
import cairn.registry;
import cairn.server;
import cairn.std.hosted;

export namespace cairn::viewer {

/// Gives the JSON of `cairn compare`, allowing each plugin so many seconds. It may throw a `Refusal`.
using Comparer = std::function<std::string(const Document& world, const Scenario& queries,
                                           const std::string& vary, double seconds)>;

void add_routes(server::Router& router, server::WorldStore& store, Comparer compare, bool read_only);

} // namespace cairn::viewer

namespace cairn::viewer {

using server::accepted;
using server::Access;
using server::Call;
using server::json_response;
using server::Refusal;
using server::Response;
using server::Route;
using server::Router;
using server::SharedSnapshot;
using server::Snapshot;
using server::WorldStore;

/// A copy of a world under the plugins that a page has chosen. The store's own serves other clients, so its
/// plugins are not for a page to swap.
struct Bench {
  /// Held by whoever uses the rest.
  std::mutex turn;
  std::optional<LoadedWorld> world;
  bool prepared = false;
};

/// Keeps the latest few, so that their preprocessing outlasts a request.
class Benches {
public:
  static constexpr std::size_t max_kept = 6;

  explicit Benches(WorldStore& store) : store_(store) {}

  /// Calls `work` with the bench for the world in the address and the `plugins` in the request. The
  /// answer says which revision it is of.
  Response use(const Call& call, const JsonValue& request, const std::function<Response(Bench&)>& work);

private:
  struct Entry {
    std::string world;
    std::uint64_t revision;
    std::string plugins;
    std::shared_ptr<Bench> bench;
  };

  std::shared_ptr<Bench> find(const Snapshot& snapshot, const std::string& plugins);

  WorldStore& store_;
  std::mutex mutex_;
  /// The most recently used comes first.
  std::list<Entry> entries_;
};

/// Files that were dropped together, as far as they could be read.
struct Drop {
  /// The body is a line of JSON, and then the bytes of the files that it lists. Throws a `Refusal` if they
  /// make no world, and a `ReadError` if the body is malformed.
  void read(const WorldStore& store, std::string_view body);

  std::optional<Document> world;
  std::vector<TileLayerFacts> layers;
  server::NoticeList notices;
  std::vector<ScenarioRow> queries;
};

/// Keeps the queries that came with each, which have no place in its document.
class DroppedWorlds {
public:
  explicit DroppedWorlds(WorldStore& store) : store_(store) {}

  /// Refuses a name that is taken.
  SharedSnapshot open(const std::string& name, Drop drop);
  /// Empty for a world that was not dropped.
  [[nodiscard]] std::vector<ScenarioRow> queries_of(const std::string& name) const;

private:
  WorldStore& store_;
  mutable std::mutex mutex_;
  std::map<std::string, std::vector<ScenarioRow>> queries_;
};

struct ServerFacts {
  bool read_only;
  /// In seconds since 1970.
  double started;
};

/// `{"name": ..., "options": {...}}`. It views the request.
struct PluginRequest {
  explicit PluginRequest(const JsonValue& plugin);

  [[nodiscard]] Options options() const { return {settings.data(), settings.size()}; }

  std::string_view name;
  std::vector<Option> settings;
};

inline void insist(const Result<>& result) {
  if (!result) throw Refusal{400, "bad_request", result.error().message};
}

inline Response opened_session(const std::string& id) {
  JsonWriter json;
  return json_response(json.open('{').member("id", id).close('}'), 201);
}

/// The most time that a request may let pass for agents.
inline constexpr double max_step_seconds = 1;

/// As a list of `[x, y]`, or of `[x, y, z]`.
void write_points(JsonWriter& json, std::span<const Vec3> points, bool with_heights = false);
/// As the low x and y, and the high x and y.
void write_flat_box(JsonWriter& json, const Box& box);

/// As many as a world has samples, spread evenly. Their costs are left out, since edits may outdate them.
std::vector<ScenarioRow> spread_rows(const std::vector<ScenarioRow>& rows);

void add_search_routes(Router& router, WorldStore& store, const std::shared_ptr<Benches>& benches);
void add_overlay_routes(Router& router, WorldStore& store, const std::shared_ptr<Benches>& benches);
void add_query_routes(Router& router, WorldStore& store, const std::shared_ptr<DroppedWorlds>& dropped,
                      Comparer compare);
void add_drop_routes(Router& router, WorldStore& store, const std::shared_ptr<DroppedWorlds>& dropped);
void add_editing_routes(Router& router, WorldStore& store, ServerFacts facts);
void add_floor_routes(Router& router, WorldStore& store);
void add_crowd_routes(Router& router, WorldStore& store);
void add_troop_routes(Router& router, WorldStore& store);

} // namespace cairn::viewer
