/// The worlds in memory. What readers see is never changed: edits go to a spare copy, and the two change
/// places.
export module cairn.server:store;

import cairn.core;
import cairn.formats;
import cairn.registry;
import cairn.std.hosted;
import :edits;
import :folder;
import :routes;
import :snapshot;

export namespace cairn::server {

struct Listing {
  std::string name;
  /// What the world was loaded from or saved to, or will be loaded from. Empty for a new one.
  std::string file;
  std::vector<std::string> saves;
  /// Null until it is loaded.
  SharedSnapshot snapshot;
  bool unsaved = false;
};

/// Every call may come from any thread, and throws a `Refusal` that leaves the world as it was.
class WorldStore {
public:
  static constexpr std::size_t max_unsaved_worlds = 64;

  /// `readers` is how many threads may search at once. While the worlds take more than `max_memory` bytes,
  /// the saved ones that were used longest ago are unloaded. `with_levels` serves OBJ files too, as meshes.
  WorldStore(const Registry& registry, const std::filesystem::path& folder, const WorldOptions& options,
             std::size_t readers, std::size_t max_memory = std::numeric_limits<std::size_t>::max(),
             bool with_levels = false);
  WorldStore(const WorldStore&) = delete;
  WorldStore& operator=(const WorldStore&) = delete;
  ~WorldStore();

  [[nodiscard]] const Registry& registry() const { return registry_; }
  /// Those that the document is opened with.
  [[nodiscard]] WorldOptions options_for(const Document& document) const;

  /// Those that the folder's OBJ files are read with.
  [[nodiscard]] const LevelOptions& level_options() const { return options_.level; }
  /// Gives a level the links that `max_drop` and `max_jump` ask for, and leaves any other document as it is.
  /// They become part of the document, so that edits can name them and every copy has the same.
  [[nodiscard]] Result<> link_ledges(Document& document, const LevelOptions& given) const;

  [[nodiscard]] std::size_t max_world_memory() const { return options_.max_world_memory; }
  [[nodiscard]] std::size_t memory() const { return memory_; }
  /// How many worlds were unloaded to make room.
  [[nodiscard]] std::uint64_t evictions() const { return evictions_; }

  [[nodiscard]] std::vector<Listing> list();
  [[nodiscard]] Listing listing_of(const std::string& name) const;
  /// Loads it on first use, and again when its file changes, unless it has unsaved changes.
  SharedSnapshot get(const std::string& name);
  /// One of the folder's own files.
  [[nodiscard]] std::optional<std::filesystem::path> find_file(const std::string& name) const;

  /// It is run on each copy of the world, at different times, and must do the same to both.
  using ApplyEdits = AddedIds (*)(EditableWorld& world, const JsonValue& request);
  struct Edited {
    SharedSnapshot snapshot;
    AddedIds ids;
  };
  /// Edits the world that the call names, unless the request has a `revision` that is no longer that
  /// world's. The request is the call's body. Changes to one world take turns.
  Edited edit(const Call& call, const JsonValue& request, ApplyEdits apply);
  /// With `save`, it is on disk before anyone sees it.
  SharedSnapshot replace(const std::string& name, Document document, bool save,
                         std::vector<std::string> notices = {});
  /// To a new file with a timestamp; no file is ever overwritten.
  SharedSnapshot save(const std::string& name);
  /// Drops any unsaved changes, and loads the latest save.
  SharedSnapshot reload(const std::string& name);
  /// Frees its memory, and drops any unsaved changes. Its files stay.
  void unload(const std::string& name);

  static void check_name(const std::string& name);

private:
  /// The copy that was shown before the latest edit. Catching up costs it only what that edit touched.
  struct Spare {
    std::shared_ptr<WorldCopy> copy;
    /// Null if it has caught up.
    ApplyEdits apply = nullptr;
    Call missed = {};
  };

  /// What is to be freed once the mutex has been let go.
  struct Dropped {
    std::vector<std::shared_ptr<const void>> things;
    std::size_t memory = 0;

    /// A snapshot, a copy or null.
    template <class Thing>
    void add(std::shared_ptr<Thing> thing) {
      if (thing) memory += thing->memory();
      things.push_back(std::move(thing));
    }
  };

  struct Slot {
    /// Held while the world is loaded, changed or saved. The store's own mutex guards the rest.
    std::mutex turn;
    SharedSnapshot current;
    /// It goes at a save, and before any world when memory is short.
    Spare spare;
    std::string file;
    bool unsaved = false;
    /// The file that was last read, and why that failed.
    FolderFile tried;
    std::optional<Refusal> failure;
    std::size_t uses = 0;
    std::uint64_t last_use = 0;
    /// Of a world that was unloaded to make room. Its clients need not notice that, so it gets this back.
    std::optional<std::uint64_t> evicted_revision;
  };

  std::shared_ptr<Slot> slot_for(const std::string& name);
  SharedSnapshot load(Slot& slot, const std::string& name, bool regardless);
  [[nodiscard]] std::shared_ptr<WorldCopy> make_copy(Document document, std::vector<std::string> notices);
  [[nodiscard]] std::shared_ptr<WorldCopy> copy_to_edit(Slot& slot, const Snapshot& current);
  [[nodiscard]] SharedSnapshot show(const std::string& name, std::uint64_t revision,
                                    std::shared_ptr<WorldCopy> copy, int refusal_status) const;
  void make_room(const Slot& in_use, Dropped& dropped);
  FolderFile write_file(const Snapshot& snapshot);
  SharedSnapshot publish(Slot& slot, SharedSnapshot snapshot, const std::optional<FolderFile>& file,
                         Spare spare);
  [[nodiscard]] Listing describe(const std::string& name) const;
  void prepare_worlds();
  void prepare(const SharedSnapshot& plain);

  const Registry& registry_;
  WorldOptions options_;
  std::size_t readers_;
  std::size_t max_memory_;
  std::atomic<std::uint64_t> next_revision_;
  std::atomic<std::size_t> memory_ = 0;
  std::atomic<std::uint64_t> evictions_ = 0;

  mutable std::mutex mutex_;
  Folder folder_;
  std::map<std::string, std::shared_ptr<Slot>> slots_;
  std::uint64_t uses_ = 0;
  std::deque<std::weak_ptr<const Snapshot>> to_prepare_;
  std::condition_variable wakes_preparer_;
  bool stopping_ = false;
  std::thread preparer_;
};

} // namespace cairn::server
