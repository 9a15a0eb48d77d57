// Files that are dropped on the page: a look at what they would become, and the world that they do become.
module cairn.viewer;

import cairn;
import cairn.formats;
import cairn.server;
import cairn.std.hosted;

namespace cairn::viewer {
namespace {

/// Files that make no world are no error here, since their layers are what the user needs to go on.
Response preview_drop(WorldStore& store, const Call& call) {
  Drop drop;
  JsonWriter json;
  json.open('{');
  try {
    drop.read(store, call.body);
    if (std::holds_alternative<BakedData>(*drop.world))
      drop.world = document_of(accepted(LoadedWorld::open(store.registry(), *drop.world)));
    json.key("content").spelt(trimmed(write_json_world(*drop.world))).key("problem").spelt("null");
  } catch (const Refusal& refusal) {
    json.key("content").spelt("null").member("problem", refusal.message);
  }
  json.open("layers", '[');
  for (const TileLayerFacts& layer : drop.layers)
    json.open('{')
        .member("name", layer.name)
        .member("tiles", layer.tiles)
        .member("objects", layer.objects)
        .close('}');
  json.close(']').open("notices", '[');
  for (const std::string& notice : drop.notices.lines()) json.value(notice);
  return json_response(json.close(']').close('}'));
}

} // namespace

SharedSnapshot DroppedWorlds::open(const std::string& name, Drop drop) {
  const std::lock_guard lock(mutex_);
  std::set<std::string> taken;
  for (const server::Listing& listing : store_.list()) taken.insert(listing.name);
  if (taken.contains(name) || !store_.listing_of(name).file.empty())
    throw Refusal{409, "conflict", "there is already a world " + in_quotes(name)};
  std::erase_if(queries_, [&](const auto& entry) { return !taken.contains(entry.first); });
  SharedSnapshot snapshot = store_.replace(name, std::move(*drop.world), false, drop.notices.lines());
  queries_[name] = std::move(drop.queries);
  return snapshot;
}

std::vector<ScenarioRow> DroppedWorlds::queries_of(const std::string& name) const {
  const server::Listing listing = store_.listing_of(name);
  const bool has_file_of_its_own = !listing.file.empty() && listing.saves.empty();
  const std::lock_guard lock(mutex_);
  const auto found = queries_.find(name);
  return found == queries_.end() || has_file_of_its_own ? std::vector<ScenarioRow>() : found->second;
}

void add_drop_routes(Router& router, WorldStore& store, const std::shared_ptr<DroppedWorlds>& dropped) {
  router.add({"POST", "/v1/preview", Access::write,
              [&store](Call& call) { return preview_drop(store, call); }, server::max_file_body_bytes});
  router.add({"POST", "/v1/worlds/{name}/drop", Access::write,
              [&store, dropped](Call& call) {
                WorldStore::check_name(call.parameter("name"));
                Drop drop;
                drop.read(store, call.body);
                return server::summary_of(store, *dropped->open(call.parameter("name"), std::move(drop)));
              },
              server::max_file_body_bytes});
}

} // namespace cairn::viewer
