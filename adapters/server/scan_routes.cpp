// A scan whose rays are cast by a client: the server hands them out in batches and takes the hits.

import cairn;
import cairn.formats;
import cairn.server;
import cairn.std.hosted;

namespace cairn::server {
namespace {

constexpr std::size_t default_batch_rays = 1000;
constexpr std::size_t max_batch_rays = 2000;

struct RemoteScan {
  Owned<ZoneScan> scan;
  std::size_t batch_rays;
  /// The number of the batch that awaits its hits.
  std::size_t batch = 0;

  [[nodiscard]] std::span<const ScanRay> rays() const {
    return scan->rays().first(std::min(batch_rays, scan->rays().size()));
  }

  /// It leaves the object open.
  [[nodiscard]] JsonWriter describe() const {
    JsonWriter json;
    json.open('{').member("done", scan->finished()).member("progress", scan->progress());
    json.member("batch", batch).open("rays", '[');
    for (const ScanRay& ray : rays()) {
      json.open('[');
      for (const Vec3 end : {ray.from, ray.to}) json.value(end.x).value(end.y).value(end.z);
      json.close(']');
    }
    json.close(']');
    return json;
  }
};

ScanSettings read_settings(const JsonValue& request) {
  request.check_keys("a scan", {"origin", "width", "length", "height", "spacing", "max_slope", "max_step",
                                "headroom", "max_gap", "two_sided", "batch_rays"});
  ScanSettings settings{.origin = request.at({"origin"}).point("origin"),
                        .two_sided = request.find_flag("two_sided").value_or(false),
                        .max_nodes = max_sent_node_id + 1};
  for (const auto& [key, value] :
       {std::pair("width", &settings.width), std::pair("length", &settings.length),
        std::pair("height", &settings.height), std::pair("spacing", &settings.spacing),
        std::pair("max_slope", &settings.max_slope), std::pair("max_step", &settings.max_step),
        std::pair("headroom", &settings.headroom), std::pair("max_gap", &settings.max_gap)})
    *value = request.find_number(key).value_or(*value);
  return settings;
}

std::vector<ScanHit> read_hits(const JsonValue& list, std::size_t rays) {
  std::vector<ScanHit> hits(rays);
  for (const JsonValue& hit : list.items("hits")) {
    const std::vector<JsonValue> parts = hit.items("a hit");
    if (parts.size() != 7 || rays == 0)
      hit.fail("a hit must be [ray, x, y, z, normal x, normal y, normal z]");
    const auto vector_at = [&](std::size_t at) {
      return Vec3{parts[at].number("x"), parts[at + 1].number("y"), parts[at + 2].number("z")};
    };
    hits[parts[0].count("a hit's ray", 0, rays - 1)] = {true, vector_at(1), vector_at(4)};
  }
  return hits;
}

class Scans {
public:
  explicit Scans(WorldStore& store) : store_(store) {}

  Response start(Call& call) {
    WorldStore::check_name(call.parameter("name"));
    const JsonDocument body = call.json();
    const ScanSettings settings = read_settings(body.root());
    const std::optional<JsonValue> batch_rays = body.root().find({"batch_rays"});
    RemoteScan remote{accepted(ZoneScan::create(settings)),
                      batch_rays ? batch_rays->count("batch_rays", 1, max_batch_rays) : default_batch_rays};
    if (remote.scan->column_count() > settings.max_nodes)
      throw Refusal{413, "too_large", "a scan may have " + std::to_string(settings.max_nodes) + " columns"};
    JsonWriter json = remote.describe();
    return json_response(json.member("id", sessions_.open(call, std::move(remote))).close('}'), 201);
  }

  Response show(Call& call) {
    return sessions_.use(
        call, [](const RemoteScan& remote) { return json_response(remote.describe().close('}')); });
  }

  Response take_hits(Call& call) {
    const JsonDocument body = call.json();
    body.root().check_keys("a batch of hits", {"batch", "hits"});
    return sessions_.use(call, [&](RemoteScan& remote) {
      if (body.root().at({"batch"}).number("batch") != static_cast<double>(remote.batch))
        throw Refusal{409, "conflict", "the scan awaits the hits of batch " + std::to_string(remote.batch)};
      const Result<> taken = remote.scan->answer(read_hits(body.root().at({"hits"}), remote.rays().size()));
      if (taken.error().status == Status::nodes_full) sessions_.close(call);
      if (!taken) throw Refusal{400, "bad_request", taken.error().message};
      if (!remote.scan->finished()) ++remote.batch;
      JsonWriter json = remote.describe();
      if (remote.scan->finished()) finish(call, *remote.scan, json);
      return json_response(json.close('}'));
    });
  }

  Response cancel(Call& call) { return sessions_.cancel(call); }

private:
  void finish(const Call& call, const ZoneScan& scan, JsonWriter& json) {
    if (scan.nodes().empty()) {
      sessions_.close(call);
      throw Refusal{422, "bad_world", "the scan found no ground to walk on, so the world is as it was"};
    }
    const SharedSnapshot zone = store_.replace(call.parameter("name"), zone_of_scan(scan), false);
    sessions_.close(call);
    write_summary(json.open("world", '{'), store_, *zone);
    json.close('}');
  }

  WorldStore& store_;
  Sessions<RemoteScan> sessions_{"scan"};
};

} // namespace

void add_scan_routes(Router& router, WorldStore& store) {
  const auto scans = std::make_shared<Scans>(store);
  const std::string base = "/v1/worlds/{name}/scans";
  router.add({"POST", base, Access::write, std::bind_front(&Scans::start, scans)});
  router.add({"GET", base + "/{id}", Access::write, std::bind_front(&Scans::show, scans)});
  router.add({"POST", base + "/{id}/hits", Access::write, std::bind_front(&Scans::take_hits, scans)});
  router.add({"DELETE", base + "/{id}", Access::write, std::bind_front(&Scans::cancel, scans)});
}

} // namespace cairn::server
