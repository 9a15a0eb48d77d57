/// `cairn serve`. To add routes, write a function like `add_world_routes` and call it before `listen`.
export module cairn.server;

export import :edits;
export import :folder;
export import :gate;
export import :metrics;
export import :options;
export import :routes;
export import :sessions;
export import :snapshot;
export import :store;

import cairn.formats;
import cairn.navigation;

export extern "C++" {
  namespace cairn::server {

  /// Health, metrics and the description of the routes.
  void add_service_routes(Router& router, const Metrics& metrics, WorldStore& store);
  /// Listing, download, edits and saves.
  void add_world_routes(Router& router, WorldStore& store);
  void add_path_routes(Router& router, WorldStore& store);
  void add_upload_routes(Router& router, WorldStore& store);
  void add_scan_routes(Router& router, WorldStore& store);

  /// What most routes about a world answer: its name, kind, size and revision, and whether it is saved.
  /// It writes members, into an object that is open.
  void write_summary(JsonWriter& json, const WorldStore& store, const Snapshot& snapshot);
  Response summary_of(const WorldStore& store, const Snapshot& snapshot);

  /// From `from` or `from_node`, or the same for `to`.
  End read_end(const JsonValue& request, const std::string& key);
  Filter read_filter(const JsonValue& given);
  /// The ends, the filter, and the options that those calls take, within the server's limits. It refuses any
  /// other key that is not one of the route's `own`.
  Question read_question(const JsonValue& request, const LoadedWorld& world, CallSet calls, JsonKeys own);

  /// Answers until SIGTERM or SIGINT, and then finishes the requests that it has begun. Throws a
  /// `std::runtime_error` if it cannot listen.
  void listen(const ServerSettings& settings, const Router& router, Metrics& metrics, Announce announce);

  } // namespace cairn::server
}
