module cairn.server;

import cairn.core;
import cairn.formats;
import cairn.navigation;
import cairn.registry;
import cairn.std.hosted;

namespace cairn::server {
namespace {

/// A world that is asked for this often between changes is worth preprocessing.
constexpr std::size_t uses_before_preparing = 64;

Refusal unknown_world(const std::string& name) {
  return {404, "unknown_world", "there is no world " + in_quotes(name)};
}

/// Counted from the clock, so that a revision from before a restart matches none after it.
std::uint64_t first_revision() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return static_cast<std::uint64_t>(std::chrono::duration_cast<std::chrono::milliseconds>(now).count());
}

/// A client has no business with where the folder is.
std::string without_folder(std::string message, const std::filesystem::path& folder) {
  for (const std::filesystem::path& known : {folder, folder.parent_path()}) {
    const std::string prefix = (known / "").string();
    for (std::size_t at = 0; prefix.size() > 1 && (at = message.find(prefix, at)) != std::string::npos;)
      message.erase(at, prefix.size());
  }
  return message;
}

void check_that_it_opens(const Document& document, const SourceFile& file, const WorldOptions& options) {
  const SourceFile save = file.for_reader({}, options.max_world_memory);
  if (const auto* graph = std::get_if<GraphData>(&document);
      graph != nullptr && graph->nodes.size() > save.highest_node_id() + 1)
    throw Refusal{409, "cannot_save", "its ids are too high for so few nodes, so the save would not open"};
  if (memory_to_open(document, options) > save.memory_limit())
    throw Refusal{409, "cannot_save", "it takes more than --max-world-memory, so the save would not open"};
}

/// A mesh with storeys has no JSON form, so it is saved baked.
std::optional<Document> baked_storeys(const Snapshot& snapshot, const WorldOptions& options) {
  if (!snapshot.has_storeys() || snapshot.is_baked()) return std::nullopt;
  Vector<std::uint8_t> bytes;
  snapshot.world().bake(bytes);
  Document baked = BakedData{{bytes.begin(), bytes.end()}};
  check_that_it_opens(baked, SourceFile({}, std::string(bytes.begin(), bytes.end())), options);
  return baked;
}

} // namespace

WorldStore::WorldStore(const Registry& registry, const std::filesystem::path& folder,
                       const WorldOptions& options, std::size_t readers, std::size_t max_memory,
                       bool with_levels)
    : registry_(registry), options_(options), readers_(readers), max_memory_(max_memory),
      next_revision_(first_revision()), folder_(folder, registry, with_levels),
      preparer_([this] { prepare_worlds(); }) {}

WorldStore::~WorldStore() {
  std::unique_lock lock(mutex_);
  stopping_ = true;
  lock.unlock();
  wakes_preparer_.notify_all();
  preparer_.join();
}

WorldOptions WorldStore::options_for(const Document& document) const {
  WorldOptions options = options_;
  if (std::holds_alternative<BakedData>(document)) options.mesh = {};
  // A level's document has taken these already, and a baked mesh or an imported one keeps its own.
  options.level = {};
  return options;
}

Result<> WorldStore::link_ledges(Document& document, const LevelOptions& given) const {
  auto* scene = std::get_if<MeshData>(&document);
  if (scene == nullptr || !scene->level || !(given.max_drop || given.max_jump)) return {};
  WorldOptions options = options_for(document);
  options.level = {.max_drop = given.max_drop, .max_jump = given.max_jump};
  const Result<LoadedWorld> linked = LoadedWorld::open(registry_, document, options);
  if (!linked) return linked.error();
  for (const auto& [id, link] : scene_of_storeys(*linked->mesh()).links)
    scene->links.emplace(scene->links.size() + 1, link);
  return {};
}

void WorldStore::check_name(const std::string& name) {
  if (!Folder::is_fit_name(name))
    throw Refusal{400, "bad_name",
                  "a name has up to 200 bytes of printable UTF-8, without slashes or a dot in front; " +
                      in_quotes(name) + " does not"};
}

Listing WorldStore::describe(const std::string& name) const {
  Listing listing;
  listing.name = name;
  if (const FolderFile* file = folder_.world(name)) listing.file = file->name;
  if (const auto saves = folder_.listing().find(name); saves != folder_.listing().end())
    listing.saves = saves->second;
  if (const auto slot = slots_.find(name); slot != slots_.end() && slot->second->current) {
    listing.snapshot = slot->second->current;
    listing.file = slot->second->file;
    listing.unsaved = slot->second->unsaved;
  }
  return listing;
}

Listing WorldStore::listing_of(const std::string& name) const {
  const std::lock_guard lock(mutex_);
  return describe(name);
}

std::vector<Listing> WorldStore::list() {
  const std::lock_guard lock(mutex_);
  folder_.refresh();
  std::vector<Listing> worlds;
  for (const auto& entry : folder_.listing()) worlds.push_back(describe(entry.first));
  for (const auto& [name, slot] : slots_)
    if (slot->unsaved && !folder_.listing().contains(name)) worlds.push_back(describe(name));
  std::ranges::sort(worlds, {}, &Listing::name);
  return worlds;
}

std::optional<std::filesystem::path> WorldStore::find_file(const std::string& name) const {
  const std::lock_guard lock(mutex_);
  const FolderFile* file = folder_.file(name);
  return file != nullptr ? std::optional(folder_.path() / file->name) : std::nullopt;
}

std::shared_ptr<WorldStore::Slot> WorldStore::slot_for(const std::string& name) {
  const std::lock_guard lock(mutex_);
  std::erase_if(slots_, [&](const auto& entry) {
    return entry.second.use_count() == 1 && !entry.second->unsaved && folder_.world(entry.first) == nullptr;
  });
  std::shared_ptr<Slot>& slot = slots_[name];
  if (!slot) slot = std::make_shared<Slot>();
  return slot;
}

SharedSnapshot WorldStore::get(const std::string& name) {
  SharedSnapshot former;
  {
    Dropped dropped;
    const std::lock_guard lock(mutex_);
    folder_.refresh();
    if (const auto found = slots_.find(name); found != slots_.end() && found->second->current) {
      Slot& slot = *found->second;
      const FolderFile* file = folder_.world(name);
      if (++slot.uses == uses_before_preparing) {
        to_prepare_.push_back(slot.current);
        wakes_preparer_.notify_one();
      }
      slot.last_use = ++uses_;
      make_room(slot, dropped);
      if (slot.unsaved || (file != nullptr && *file == slot.tried)) return slot.current;
      former = slot.current;
    }
  }
  const std::shared_ptr<Slot> slot = slot_for(name);
  std::unique_lock turn(slot->turn, std::try_to_lock);
  // While one request loads a newer file, the others go on with the world that there is.
  if (!turn && former) return former;
  if (!turn) turn.lock();
  return load(*slot, name, false);
}

/// The caller has the slot's turn.
SharedSnapshot WorldStore::load(Slot& slot, const std::string& name, bool regardless) {
  std::unique_lock lock(mutex_);
  if (slot.unsaved && !regardless) return slot.current;
  folder_.refresh(regardless || folder_.world(name) == nullptr);
  if (folder_.world(name) == nullptr) throw unknown_world(name);
  const FolderFile file = *folder_.world(name);
  const bool unchanged = file == slot.tried && !regardless;
  if (unchanged && slot.current) return slot.current;
  if (unchanged && slot.failure) throw Refusal(*slot.failure);
  const std::uint64_t revision =
      unchanged && slot.evicted_revision ? *slot.evicted_revision : next_revision_++;
  lock.unlock();
  try {
    NoticeList log;
    WorldOptions options = options_;
    options.plugins.host.log = &log;
    if (Folder::is_level(file.name)) options.kind = WorldKind::mesh;
    Result<Document> document = read_document(registry_, folder_.path() / file.name, options);
    if (!document) throw Refusal{422, "bad_world", without_folder(document.error().message, folder_.path())};
    if (const Result<> linked = link_ledges(*document, options.level); !linked)
      throw Refusal{422, "bad_world", name + ": " + linked.error().message};
    std::vector<std::string> notices;
    for (const std::string& line : log.lines()) notices.push_back(without_folder(line, folder_.path()));
    const SharedSnapshot snapshot =
        show(name, revision, make_copy(std::move(*document), std::move(notices)), 422);
    if (!unchanged)
      for (const std::string& line : snapshot->notices()) report(file.name + ": " + line);
    return publish(slot, snapshot, file, {});
  } catch (const Refusal& refusal) {
    report(refusal.message);
    lock.lock();
    slot.tried = file;
    slot.failure = refusal;
    // A file that is half copied or mistyped does not take a working world away.
    if (slot.current && !regardless) return slot.current;
    throw;
  }
}

std::shared_ptr<WorldCopy> WorldStore::make_copy(Document document, std::vector<std::string> notices) {
  WorldOptions options = options_for(document);
  return std::make_shared<WorldCopy>(registry_, std::move(document), std::move(options), std::move(notices),
                                     memory_);
}

SharedSnapshot WorldStore::show(const std::string& name, std::uint64_t revision,
                                std::shared_ptr<WorldCopy> copy, int refusal_status) const {
  if (const Result<> finished = copy->editable().finish(); !finished)
    throw Refusal{refusal_status, refusal_status == 400 ? "bad_request" : "bad_world",
                  name + ": " + finished.error().message};
  return std::make_shared<const Snapshot>(name, revision, std::move(copy), readers_);
}

/// Without a file, the world counts as unsaved.
SharedSnapshot WorldStore::publish(Slot& slot, SharedSnapshot snapshot, const std::optional<FolderFile>& file,
                                   Spare spare) {
  Dropped dropped;
  const std::lock_guard lock(mutex_);
  const auto is_unsaved = [](const auto& entry) { return entry.second->unsaved; };
  if (!file && !slot.unsaved &&
      std::cmp_greater_equal(std::ranges::count_if(slots_, is_unsaved), max_unsaved_worlds))
    throw Refusal{429, "too_many",
                  std::to_string(max_unsaved_worlds) + " worlds have unsaved changes; save or unload one"};
  // Saving must not undo the preprocessing that ended meanwhile.
  if (!slot.current || slot.current->revision() != snapshot->revision()) {
    const SharedSnapshot former = std::exchange(slot.current, snapshot);
    dropped.add(former);
    if (former && former->copy_ == spare.copy) dropped.memory = 0; // Its world lives on.
    slot.uses = 0;
  }
  dropped.add(std::exchange(slot.spare, std::move(spare)).copy);
  slot.unsaved = !file;
  if (file) {
    slot.tried = *file;
    slot.file = file->name;
    slot.failure.reset();
  }
  slot.evicted_revision.reset();
  slot.last_use = ++uses_;
  make_room(slot, dropped);
  return snapshot;
}

/// The caller has the mutex.
void WorldStore::make_room(const Slot& in_use, Dropped& dropped) {
  const auto has_room = [&] {
    return memory_ - std::min<std::size_t>(memory_, dropped.memory) <= max_memory_;
  };
  if (has_room()) return;
  std::vector<Slot*> idle;
  for (const auto& [name, slot] : slots_) {
    if (!has_room()) dropped.add(std::exchange(slot->spare, {}).copy);
    // Only a world that its file can bring back may go.
    if (slot.use_count() == 1 && slot.get() != &in_use && slot->current && !slot->unsaved && !slot->failure)
      idle.push_back(slot.get());
  }
  std::ranges::sort(idle, {}, &Slot::last_use);
  for (Slot* slot : idle) {
    if (has_room()) return;
    // A level that was saved baked comes back with other ids, which its editors must notice.
    if (slot->current->is_baked() || !slot->file.ends_with(".cairn"))
      slot->evicted_revision = slot->current->revision();
    dropped.add(std::move(slot->current));
    ++evictions_;
  }
}

FolderFile WorldStore::write_file(const Snapshot& snapshot) {
  check_name(snapshot.name());
  const std::optional<Document> storeys = baked_storeys(snapshot, options_);
  const Document& document = storeys ? *storeys : snapshot.document();
  const auto* baked = std::get_if<BakedData>(&document);
  const SourceFile json({}, baked == nullptr ? write_json_world(document) : "");
  if (baked == nullptr) check_that_it_opens(document, json, options_);
  const Result<std::filesystem::path> saved =
      baked != nullptr
          ? save_with_timestamp(folder_.path() / (snapshot.name() + ".cairn"), baked->bytes)
          : save_with_timestamp(folder_.path() / (snapshot.name() + ".json"), bytes_of(json.bytes()));
  if (!saved) throw Refusal{507, "cannot_save", without_folder(saved.error().message, folder_.path())};
  const std::lock_guard lock(mutex_);
  folder_.refresh(true);
  const FolderFile* file = folder_.file(saved->filename().string());
  return file != nullptr ? *file : FolderFile{saved->filename().string(), 0, {}};
}

/// The caller has the slot's turn.
std::shared_ptr<WorldCopy> WorldStore::copy_to_edit(Slot& slot, const Snapshot& current) {
  std::unique_lock lock(mutex_);
  const Spare spare = std::exchange(slot.spare, {});
  lock.unlock();
  if (!spare.copy || !spare.copy->await_readers())
    return make_copy(current.unbaked_document(), current.notices());
  if (spare.apply != nullptr) {
    spare.apply(spare.copy->editable(), spare.missed.json().root());
    spare.copy->count_request(spare.missed.body.size());
  }
  return spare.copy;
}

WorldStore::Edited WorldStore::edit(const Call& call, const JsonValue& request, ApplyEdits apply) {
  const std::string& name = call.parameter("name");
  const std::optional<double> revision = request.find_number("revision");
  const std::shared_ptr<Slot> slot = slot_for(name);
  const std::lock_guard turn(slot->turn);
  const SharedSnapshot former = load(*slot, name, false);
  if (revision && *revision != static_cast<double>(former->revision()))
    throw Refusal{409, "conflict", "the world has changed since that revision"};
  if (!former->is_editable())
    throw Refusal{409, "conflict", "a baked mesh cannot be edited here; serve the scene that it was made of"};

  const std::shared_ptr<WorldCopy> copy = copy_to_edit(*slot, *former);
  const std::uint64_t changes = copy->editable().changes();
  AddedIds ids;
  try {
    ids = apply(copy->editable(), request);
  } catch (const ReadError&) {
    // Nothing can be undone, so a copy that has part of the list is dropped.
    const std::lock_guard lock(mutex_);
    if (copy->editable().changes() == changes) slot->spare = {copy};
    throw;
  }
  copy->count_request(call.body.size());
  return {publish(*slot, show(name, next_revision_++, copy, 400), std::nullopt,
                  former->is_baked() ? Spare{} : Spare{former->copy_, apply, call}),
          std::move(ids)};
}

SharedSnapshot WorldStore::replace(const std::string& name, Document document, bool save,
                                   std::vector<std::string> notices) {
  check_name(name);
  const SharedSnapshot snapshot =
      show(name, next_revision_++, make_copy(std::move(document), std::move(notices)), 400);
  const std::shared_ptr<Slot> slot = slot_for(name);
  const std::lock_guard turn(slot->turn);
  return publish(*slot, snapshot, save ? std::optional(write_file(*snapshot)) : std::nullopt, {});
}

SharedSnapshot WorldStore::save(const std::string& name) {
  const std::shared_ptr<Slot> slot = slot_for(name);
  const std::lock_guard turn(slot->turn);
  const SharedSnapshot snapshot = load(*slot, name, false);
  return publish(*slot, snapshot, write_file(*snapshot), {});
}

SharedSnapshot WorldStore::reload(const std::string& name) {
  const std::shared_ptr<Slot> slot = slot_for(name);
  const std::lock_guard turn(slot->turn);
  return load(*slot, name, true);
}

void WorldStore::unload(const std::string& name) {
  const std::shared_ptr<Slot> slot = slot_for(name);
  const std::lock_guard turn(slot->turn);
  Dropped dropped;
  const std::lock_guard lock(mutex_);
  if (!slot->current && folder_.world(name) == nullptr) throw unknown_world(name);
  dropped.add(std::move(slot->current));
  dropped.add(std::exchange(slot->spare, {}).copy);
  slot->unsaved = false;
  slot->tried = {};
  slot->evicted_revision.reset();
}

void WorldStore::prepare_worlds() {
  for (;;) {
    std::unique_lock lock(mutex_);
    wakes_preparer_.wait(lock, [&] { return stopping_ || !to_prepare_.empty(); });
    if (stopping_) return;
    const SharedSnapshot plain = to_prepare_.front().lock();
    to_prepare_.pop_front();
    lock.unlock();
    try {
      if (plain) prepare(plain);
    } catch (const std::exception& error) {
      report(plain->name() + ": it stays without preprocessing: " + error.what());
    }
  }
}

/// Preprocessing is the writer's work, so it is done on a copy, which then takes the world's place.
void WorldStore::prepare(const SharedSnapshot& plain) {
  const auto slot_that_has_it = [&] {
    const auto slot = slots_.find(plain->name());
    return !stopping_ && slot != slots_.end() && slot->second->current == plain ? slot->second.get()
                                                                                : nullptr;
  };
  const std::shared_ptr<WorldCopy> copy = make_copy(plain->document(), plain->notices());
  if (!copy->editable().finish()) return;
  copy->close_notices();
  while (!copy->editable().world().navigator().prepare(Budget(200'000))) {
    const std::lock_guard lock(mutex_);
    if (slot_that_has_it() == nullptr) return;
  }
  const SharedSnapshot prepared =
      std::make_shared<const Snapshot>(plain->name(), plain->revision(), copy, readers_);
  const std::lock_guard lock(mutex_);
  if (Slot* slot = slot_that_has_it()) slot->current = prepared;
}

} // namespace cairn::server
