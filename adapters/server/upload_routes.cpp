// A zone that arrives in chunks, and is seen only once it is whole and saved.

import cairn;
import cairn.formats;
import cairn.server;
import cairn.std.hosted;

namespace cairn::server {
namespace {

constexpr std::size_t chunk_nodes = 500;
constexpr std::size_t max_upload_bytes = std::size_t{128} << 20U;

struct Upload {
  std::size_t nodes;
  /// As they were sent; empty until then.
  std::vector<std::string> chunks;
  std::size_t bytes = 0;

  void read_chunk(std::size_t index, const std::string& text, ZoneRecords& zone) const {
    const JsonDocument chunk(SourceFile("chunk " + std::to_string(index), text));
    const std::vector<JsonValue> records = chunk.root().items("a chunk");
    if (const std::size_t due = std::min(chunk_nodes, nodes - index * chunk_nodes); records.size() != due)
      chunk.root().fail("it must have " + std::to_string(due) + " nodes, not " +
                        std::to_string(records.size()));
    for (const JsonValue& record : records) zone.add(record);
  }
};

class Uploads {
public:
  explicit Uploads(WorldStore& store) : store_(store) {}

  Response start(Call& call) {
    WorldStore::check_name(call.parameter("name"));
    const JsonDocument body = call.json();
    body.root().check_keys("the start of an upload", {"nodes"});
    const std::size_t nodes = body.root().at({"nodes"}).count("nodes", 0, max_sent_node_id + 1);
    const std::size_t chunks = (nodes + chunk_nodes - 1) / chunk_nodes;
    JsonWriter json;
    json.open('{').member("id", sessions_.open(call, {nodes, std::vector<std::string>(chunks)}));
    return json_response(json.member("chunks", chunks).member("chunk_nodes", chunk_nodes).close('}'), 201);
  }

  Response take_chunk(Call& call) {
    return sessions_.use(call, [&](Upload& upload) {
      const std::string& digits = call.parameter("index");
      std::size_t index = 0;
      const std::from_chars_result read =
          std::from_chars(digits.data(), digits.data() + digits.size(), index);
      if (read.ec != std::errc() || read.ptr != digits.data() + digits.size() ||
          index >= upload.chunks.size())
        throw Refusal{400, "bad_request",
                      "this upload has " + std::to_string(upload.chunks.size()) +
                          " chunks, counted from 0, and no chunk " + in_quotes(digits)};
      const std::size_t bytes = upload.bytes - upload.chunks[index].size() + call.body.size();
      if (bytes > max_upload_bytes)
        throw Refusal{413, "too_large", "an upload may have " + std::to_string(max_upload_bytes) + " bytes"};
      ZoneRecords trial(max_sent_node_id);
      upload.read_chunk(index, call.body, trial);
      upload.chunks[index] = std::move(call.body);
      upload.bytes = bytes;
      JsonWriter json;
      json.open('{').member("missing", std::ranges::count(upload.chunks, std::string()));
      return json_response(json.close('}'));
    });
  }

  /// After a refusal the upload stays open, so that a chunk can be sent again.
  Response end(Call& call) {
    return sessions_.use(call, [&](const Upload& upload) {
      ZoneRecords zone(max_sent_node_id);
      for (std::size_t index = 0; index < upload.chunks.size(); ++index) {
        if (upload.chunks[index].empty())
          throw Refusal{409, "conflict", "chunk " + std::to_string(index) + " has not arrived"};
        upload.read_chunk(index, upload.chunks[index], zone);
      }
      const SharedSnapshot saved = store_.replace(call.parameter("name"), accepted(zone.finish()), true);
      sessions_.close(call);
      return summary_of(store_, *saved);
    });
  }

  Response cancel(Call& call) { return sessions_.cancel(call); }

private:
  WorldStore& store_;
  Sessions<Upload> sessions_{"upload"};
};

} // namespace

void add_upload_routes(Router& router, WorldStore& store) {
  const auto uploads = std::make_shared<Uploads>(store);
  const std::string base = "/v1/worlds/{name}/uploads";
  router.add({"POST", base, Access::write, std::bind_front(&Uploads::start, uploads)});
  router.add(
      {"PUT", base + "/{id}/chunks/{index}", Access::write, std::bind_front(&Uploads::take_chunk, uploads)});
  router.add({"POST", base + "/{id}/end", Access::write, std::bind_front(&Uploads::end, uploads)});
  router.add({"DELETE", base + "/{id}", Access::write, std::bind_front(&Uploads::cancel, uploads)});
}

} // namespace cairn::server
