// What a page needs in order to keep its edits: the state of a world and its file, and edits that lose
// nothing.
module cairn.viewer;

import cairn;
import cairn.formats;
import cairn.server;
import cairn.std.hosted;

namespace cairn::viewer {
namespace {

std::string stamp_of_file(const WorldStore& store, const std::string& name) {
  const std::optional<std::filesystem::path> file = store.find_file(name);
  if (!file) return "";
  std::error_code problem;
  const auto written = std::filesystem::last_write_time(*file, problem).time_since_epoch();
  return formatted("{}-{}", std::filesystem::file_size(*file, problem),
                   static_cast<std::int64_t>(written.count()));
}

/// A world's epoch changes whenever all its unsaved changes go at once: at a restart, and at a page's
/// Discard. A page tells by that whether its edits were lost, or were changed on purpose.
class Epochs {
public:
  explicit Epochs(double started) : started_(started) {}

  Response revert(WorldStore& store, const std::string& name) {
    const std::lock_guard lock(mutex_);
    const SharedSnapshot snapshot = store.reload(name);
    reverted_at_[name] = snapshot->revision();
    return server::summary_of(store, *snapshot);
  }

  [[nodiscard]] double of(const std::string& name) const {
    const std::lock_guard lock(mutex_);
    const auto found = reverted_at_.find(name);
    return found != reverted_at_.end() ? static_cast<double>(found->second) : started_;
  }

private:
  double started_;
  mutable std::mutex mutex_;
  std::map<std::string, std::uint64_t> reverted_at_;
};

Response show_standing(WorldStore& store, const Epochs& epochs, bool read_only, const std::string& name) {
  for (;;) {
    const SharedSnapshot snapshot = store.get(name);
    JsonWriter json;
    server::write_summary(json.open('{').open("world", '{'), store, *snapshot);
    const double epoch = epochs.of(name);
    const server::Listing listing = store.listing_of(name);
    // Whether it is saved must be said of this revision, and of no later one.
    if (listing.snapshot == nullptr || listing.snapshot->revision() != snapshot->revision()) continue;
    json.close('}').member("epoch", epoch).member("editable", !read_only && snapshot->is_editable());
    json.member("file_stamp", stamp_of_file(store, listing.file));
    return json_response(json.close('}'));
  }
}

/// The readers decide what a record may hold, so that the world can still be saved and opened.
GraphData read_lone_record(bool of_zone, const std::string& lists) {
  const std::string text = formatted(R"({{"format":"cairn-{}",{}}})", of_zone ? "zone" : "graph", lists);
  return std::get<GraphData>(read_json_world(SourceFile::received("record", text, 0)));
}

/// Its members, but for `left_out`, with a comma before each.
std::string members_except(const JsonValue& record, JsonKeys left_out) {
  JsonWriter json;
  for (const auto& [key, value] : record.members("a record"))
    if (std::ranges::find(left_out, key) == left_out.end()) json.key(key).spelt(value.spelling());
  return json.size() > 0 ? ',' + json.take() : "";
}

void annotate_node(server::EditableGraph& graph, const JsonValue& record) {
  const NodeId node = graph.node_named(record.at({"id"}), "a node id");
  const std::string bare =
      graph.is_zone() ? R"("Id":0,"Position":[0,0,0],"Connections":[])" : R"("x":0,"y":0)";
  const GraphData read =
      read_lone_record(graph.is_zone(), "\"nodes\":[{" + bare + members_except(record, {"id"}) + "}]");
  graph.annotate(node, note_for(read.node_notes, 0), graph.is_zone() ? read.grid_positions[0] : std::nullopt);
}

void append_edge(server::EditableGraph& graph, const JsonValue& record) {
  Edge edge{.two_way = record.find_flag("two_way").value_or(true)};
  std::string note;
  if (graph.is_zone()) {
    record.check_keys("a zone's edge", {"from", "to", "two_way"});
  } else {
    const GraphData read = read_lone_record(false, R"("nodes":[{"x":0,"y":0}],"edges":[{"from":0,"to":0)" +
                                                       members_except(record, {"from", "to"}) + "}]");
    edge = read.edges[0];
    note = note_for(read.edge_notes, 0);
  }
  edge.from = graph.node_named(record.at({"from"}), "a node id");
  edge.to = graph.node_named(record.at({"to"}), "a node id");
  graph.add_parallel_edge(edge, note, record);
}

server::AddedIds apply_records(server::EditableWorld& world, const JsonValue& request) {
  if (!std::holds_alternative<GraphData>(world.document())) request.fail("only a graph has records");
  auto& graph = static_cast<server::EditableGraph&>(world);
  server::AddedIds ids = graph.apply(request.at({"edits"}));
  for (const JsonValue& node : request.at({"nodes"}).items("nodes")) annotate_node(graph, node);
  for (const JsonValue& edge : request.at({"edges"}).items("edges")) append_edge(graph, edge);
  return ids;
}

Response edit_with_records(WorldStore& store, const Call& call) {
  const JsonDocument body = call.json();
  body.root().check_keys("a request to edit", {"revision", "edits", "nodes", "edges"});
  (void)body.root().at({"revision"});
  return server::summary_of(store, *store.edit(call, body.root(), apply_records).snapshot);
}

} // namespace

void add_editing_routes(Router& router, WorldStore& store, ServerFacts facts) {
  const auto epochs = std::make_shared<Epochs>(facts.started);
  router.add({"GET", "/v1/worlds/{name}/standing", Access::read, [&store, epochs, facts](Call& call) {
                return show_standing(store, *epochs, facts.read_only, call.parameter("name"));
              }});
  router.add({"POST", "/v1/worlds/{name}/revert", Access::write,
              [&store, epochs](Call& call) { return epochs->revert(store, call.parameter("name")); }});
  router.add({"POST", "/v1/worlds/{name}/records", Access::write,
              [&store](Call& call) { return edit_with_records(store, call); }});
}

} // namespace cairn::viewer
