// Health, metrics and the description of the routes.

import cairn.server;
import cairn.std.hosted;

namespace cairn::server {

void add_service_routes(Router& router, const Metrics& metrics, WorldStore& store) {
  const auto health = [](Call&) { return Response{.body = "{\"status\":\"ok\"}\n"}; };
  const auto measures = [&](Call&) {
    WorldTotals totals{.memory = store.memory(), .evictions = store.evictions()};
    for (const Listing& world : store.list()) {
      totals.loaded += world.snapshot ? 1U : 0U;
      totals.unsaved += world.unsaved ? 1U : 0U;
    }
    return Response{.body = metrics.text(router, totals),
                    .content_type = "text/plain; version=0.0.4; charset=utf-8"};
  };
  const auto description = [](Call&) {
    Response response;
    response.body =
#include "openapi.inc"
        ;
    return response;
  };
  router.add(
      {.method = "GET", .pattern = "/healthz", .access = Access::open, .handle = health, .instant = true});
  router.add(
      {.method = "GET", .pattern = "/metrics", .access = Access::read, .handle = measures, .instant = true});
  router.add({"GET", "/openapi.json", Access::open, description});
}

} // namespace cairn::server
