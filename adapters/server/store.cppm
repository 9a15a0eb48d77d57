/// The worlds in memory. A world is never changed: an edit makes a new one, which takes its place.
export module cairn.server:store;

import cairn.core;
import cairn.formats;
import cairn.navigation;
import cairn.registry;
import cairn.std.hosted;
import :folder;
import :routes;

export namespace cairn::server {

/// Keeps each line once, for whoever asks about the world.
class NoticeList final : public Log {
public:
  explicit NoticeList(std::vector<std::string> lines = {}) : lines_(std::move(lines)) {}

  void write(std::string_view line) override;
  /// Searches write from many threads, and of single queries. From now on, that is dropped.
  void close() { closed_ = true; }
  [[nodiscard]] const std::vector<std::string>& lines() const { return lines_; }

private:
  std::vector<std::string> lines_;
  bool closed_ = false;
};

/// What a snapshot lends to its world.
struct SnapshotHost {
  SnapshotHost(std::atomic<std::size_t>& total_memory, std::vector<std::string> lines)
      : heap(&total_memory), notices(std::move(lines)) {}

  MeasuringHeap heap;
  NoticeList notices;
};

/// A world as it was at one revision. Any number of threads may read it, and none may call what is the
/// writer's. For a navigator of your own, with other plugins or to edit, `LoadedWorld::open` its `document`.
/// Nothing that shares its world's memory may outlive it.
class Snapshot {
public:
  Snapshot(std::string name, std::uint64_t revision, std::shared_ptr<const Document> document,
           std::unique_ptr<SnapshotHost> host, LoadedWorld world, std::size_t readers);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::uint64_t revision() const { return revision_; }
  [[nodiscard]] const Document& document() const { return *document_; }
  [[nodiscard]] const LoadedWorld& world() const { return world_; }
  [[nodiscard]] const LoadedWorld::Facts& facts() const { return facts_; }
  /// What its reader had to guess or leave out.
  [[nodiscard]] const std::vector<std::string>& notices() const { return host_->notices.lines(); }
  /// In bytes. It grows as searches take room.
  [[nodiscard]] std::size_t memory() const { return host_->heap.in_use(); }

  /// Throws a `Refusal` if the question does not suit the world.
  Status find(const PathQuestion& question, Path& path) const;
  /// In its JSON format.
  [[nodiscard]] std::shared_ptr<const std::string> content() const;

private:
  friend class WorldStore;

  std::string name_;
  std::uint64_t revision_;
  std::shared_ptr<const Document> document_;
  std::unique_ptr<SnapshotHost> host_;
  LoadedWorld world_;
  LoadedWorld::Facts facts_;

  mutable std::mutex finders_mutex_;
  mutable std::vector<Owned<Finder>> idle_finders_;
  mutable std::mutex content_mutex_;
  mutable std::weak_ptr<const std::string> content_;
};

using SharedSnapshot = std::shared_ptr<const Snapshot>;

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
  /// the saved ones that were used longest ago are unloaded.
  WorldStore(const Registry& registry, const std::filesystem::path& folder, const WorldOptions& options,
             std::size_t readers, std::size_t max_memory = std::numeric_limits<std::size_t>::max());
  WorldStore(const WorldStore&) = delete;
  WorldStore& operator=(const WorldStore&) = delete;
  ~WorldStore();

  [[nodiscard]] const Registry& registry() const { return registry_; }
  /// Those that the document is opened with.
  [[nodiscard]] WorldOptions options_for(const Document& document) const;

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

  /// Changes to one world take turns.
  SharedSnapshot change(const std::string& name, const std::function<Document(const Snapshot&)>& changed);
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
  struct Slot {
    /// Held while the world is loaded, changed or saved. The store's own mutex guards the rest.
    std::mutex turn;
    SharedSnapshot current;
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
  [[nodiscard]] Result<LoadedWorld> open(const Document& document, SnapshotHost& host) const;
  [[nodiscard]] SharedSnapshot build(const std::string& name, std::uint64_t revision, Document document,
                                     std::vector<std::string> notices, int refusal_status);
  void make_room(const Slot& in_use, std::vector<SharedSnapshot>& evicted);
  FolderFile write_file(const Snapshot& snapshot);
  SharedSnapshot publish(Slot& slot, SharedSnapshot snapshot, const std::optional<FolderFile>& file);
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
