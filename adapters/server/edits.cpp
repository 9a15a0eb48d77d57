module cairn.server;

import cairn.core;
import cairn.formats;
import cairn.registry;
import cairn.std.hosted;

namespace cairn::server {
namespace {

constexpr std::size_t max_edits = 10'000;

} // namespace

void refuse_operation(const JsonValue& edit, const std::string& known) {
  edit.fail("this world has no edit " + in_quotes(edit.at({"op"}).text("op")) + "; it has " + known +
            " and clear");
}

std::unique_ptr<EditableWorld> EditableWorld::of(const Registry& registry, Document document,
                                                 const WorldOptions& options) {
  if (std::holds_alternative<GridData>(document))
    return editable_grid(registry, std::move(document), options);
  if (std::holds_alternative<MeshData>(document))
    return editable_mesh(registry, std::move(document), options);
  if (std::holds_alternative<GraphData>(document))
    return std::make_unique<EditableGraph>(registry, std::move(document), options);
  return std::make_unique<EditableWorld>(registry, std::move(document), options);
}

EditableWorld::EditableWorld(const Registry& registry, Document document, WorldOptions options)
    : document_(std::move(document)), options_(std::move(options)), registry_(registry) {}

AddedIds EditableWorld::apply(const JsonValue& edits) {
  const std::vector<JsonValue> list = edits.items("edits");
  if (list.size() > max_edits)
    throw Refusal{413, "too_large", "a list may have " + std::to_string(max_edits) + " edits"};
  Progress progress;
  for (std::size_t index = 0; index < list.size(); ++index) try {
      apply_one(list[index].at({"op"}).text("op"), list[index], progress);
    } catch (ReadError& error) {
      error.message += " (edit " + std::to_string(index) + ')';
      throw;
    }
  return std::move(progress.ids);
}

void EditableWorld::apply_one(const std::string& /*operation*/, const JsonValue& edit,
                              Progress& /*progress*/) {
  edit.fail("this world cannot be edited");
}

void EditableWorld::require(const Result<>& verdict, const JsonValue& edit) {
  if (!verdict) edit.fail(verdict.error().message);
  note_change();
}

Result<> EditableWorld::open() {
  if (world_) return {};
  Result<LoadedWorld> built = LoadedWorld::open(registry_, document_, options_);
  if (!built) return built.error();
  world_ = std::move(*built);
  return {};
}

LoadedWorld& EditableWorld::opened() {
  if (const Result<> verdict = open(); !verdict) throw Refusal{400, "bad_request", verdict.error().message};
  return *world_;
}

Result<> EditableWorld::finish() {
  if (world_ && !refresh()) {
    update_document();
    close();
  }
  return open();
}

bool EditableWorld::update_document() {
  if (changes_in_document_ == changes_) return false;
  if (world_) copy_to_document();
  changes_in_document_ = changes_;
  return true;
}

} // namespace cairn::server
