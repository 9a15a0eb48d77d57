module cairn.viewer;

import cairn;
import cairn.formats;
import cairn.server;
import cairn.std.hosted;

namespace cairn::viewer {

std::shared_ptr<Bench> Benches::find(const Snapshot& snapshot, const std::string& plugins) {
  const std::lock_guard lock(mutex_);
  entries_.remove_if([&](const Entry& entry) {
    return entry.world == snapshot.name() && entry.revision < snapshot.revision();
  });
  const auto found = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& entry) {
    return entry.revision == snapshot.revision() && entry.plugins == plugins;
  });
  if (found != entries_.end())
    entries_.splice(entries_.begin(), entries_, found);
  else
    entries_.push_front({snapshot.name(), snapshot.revision(), plugins, std::make_shared<Bench>()});
  if (entries_.size() > max_kept) entries_.pop_back();
  return entries_.front().bench;
}

Response Benches::use(const Call& call, const JsonValue& request,
                      const std::function<Response(Bench&)>& work) {
  const SharedSnapshot snapshot = store_.get(call.parameter("name"));
  const std::optional<JsonValue> plugins = request.find({"plugins"});
  const std::shared_ptr<Bench> bench = find(*snapshot, plugins ? plugins->spelling() : "");
  const std::lock_guard turn(bench->turn);
  if (!bench->world) {
    WorldOptions options = store_.options_for(snapshot->document());
    options.plugins.cache = "none"; // A search that is timed must not be answered from memory.
    LoadedWorld world = accepted(LoadedWorld::open(store_.registry(), snapshot->document(), options));
    if (plugins)
      for (const auto& [interface_name, given] : plugins->members("plugins")) {
        const PluginRequest plugin(given);
        if (const Result<> used = world.navigator().use(interface_name, plugin.name, plugin.options()); !used)
          given.fail(used.error().message);
      }
    bench->world = std::move(world);
  }
  Response response = work(*bench);
  response.headers.emplace_back("Cairn-Revision", std::to_string(snapshot->revision()));
  return response;
}

} // namespace cairn::viewer
