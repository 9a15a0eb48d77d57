module;
#include "page_files.hpp"

module cairn.viewer;

import cairn;
import cairn.formats;
import cairn.server;
import cairn.std.hosted;

namespace cairn::viewer {
namespace {

/// The browser itself then refuses anything from the network, and any markup that a name smuggles in.
constexpr const char* page_policy = "default-src 'none'; script-src 'self'; style-src 'self'; "
                                    "connect-src 'self'; img-src 'self'; base-uri 'none'; "
                                    "form-action 'none'; frame-ancestors 'none'";

constexpr const char* page_without_viewer = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Cairn</title>
<h1>This cairn was built without its viewer</h1>
<p>The viewer is built with Node.js 20.19 or later and npm. Run <code>./dev build</code> in Cairn's source
folder, which supplies them, and start the server again.</p>
<p>The server itself works: see <a href="v1/worlds">its worlds</a> and <a href="openapi.json">its routes</a>.</p>
</html>
)";

Route page_route(std::string address, std::string_view content_type, std::string_view content) {
  const Response response{.shared_body = std::make_shared<const std::string>(content),
                          .content_type = std::string(content_type),
                          .headers = {{"Content-Security-Policy", page_policy}}};
  return {.method = "GET",
          .pattern = std::move(address),
          .access = Access::open,
          .handle = [response](Call& /*call*/) { return Response(response); },
          .instant = true};
}

void add_page_routes(Router& router) {
  if (page_files().empty()) router.add(page_route("/", "text/html; charset=utf-8", page_without_viewer));
  for (const PageFile& file : page_files())
    router.add(page_route(std::string(file.address), file.content_type, file.content));
  router.add(page_route("/viewer/openapi.json", "application/json",
#include "viewer_openapi.inc"
                        ));
}

void add_server_route(Router& router, ServerFacts facts) {
  router.add({"GET", "/v1/server", Access::read, [=](Call& /*call*/) {
                JsonWriter json;
                json.open('{').member("read_only", facts.read_only).member("started", facts.started);
                return json_response(json.close('}'));
              }});
}

} // namespace

void add_routes(Router& router, WorldStore& store, Comparer compare, bool read_only) {
  const auto benches = std::make_shared<Benches>(store);
  const auto dropped = std::make_shared<DroppedWorlds>(store);
  const std::chrono::duration<double> started = std::chrono::system_clock::now().time_since_epoch();
  const ServerFacts facts{read_only, started.count()};
  add_page_routes(router);
  add_server_route(router, facts);
  add_drop_routes(router, store, dropped);
  add_editing_routes(router, store, facts);
  add_search_routes(router, store, benches);
  add_overlay_routes(router, store, benches);
  add_query_routes(router, store, dropped, std::move(compare));
  add_floor_routes(router, store);
  add_crowd_routes(router, store);
  add_troop_routes(router, store);
}

PluginRequest::PluginRequest(const JsonValue& plugin) {
  plugin.check_keys("a plugin", {"name", "options"});
  name = plugin.at({"name"}).text("a plugin's name");
  if (const std::optional<JsonValue> given = plugin.find({"options"}))
    for (const auto& [key, value] : given->members("options"))
      settings.push_back(value.is_text() ? Option(key, value.text(key)) : Option(key, value.number(key)));
}

void write_points(JsonWriter& json, std::span<const Vec3> points, bool with_heights) {
  json.open('[');
  for (const Vec3 point : points) json.point(point, with_heights);
  json.close(']');
}

void write_flat_box(JsonWriter& json, const Box& box) {
  json.open('[').value(box.low.x).value(box.low.y).value(box.high.x).value(box.high.y).close(']');
}

} // namespace cairn::viewer
