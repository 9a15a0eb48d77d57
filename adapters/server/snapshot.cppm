/// A world as readers see it.
export module cairn.server:snapshot;

import cairn.core;
import cairn.formats;
import cairn.navigation;
import cairn.registry;
import cairn.std.hosted;
import :edits;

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

/// A world with its memory and its log. At any time it is either one writer's, or shown by one snapshot.
class WorldCopy {
public:
  WorldCopy(const Registry& registry, Document document, WorldOptions options,
            std::vector<std::string> notices, std::atomic<std::size_t>& total_memory);

  /// For the writer.
  [[nodiscard]] EditableWorld& editable() { return *editable_; }
  void close_notices() { notices_.close(); }
  /// Counts what a request of so many bytes may have added to the document.
  void count_request(std::size_t bytes);
  /// Waits for its snapshot to end, but for much less than a new copy would take. Returns whether it has.
  bool await_readers();
  /// In bytes. It grows as searches take room.
  [[nodiscard]] std::size_t memory() const { return heap_.in_use(); }

private:
  friend class Snapshot;

  const Document& updated_document();
  void set_shown(bool shown);

  MeasuringHeap heap_;
  NoticeList notices_;
  std::unique_ptr<EditableWorld> editable_;

  std::mutex document_mutex_;
  std::size_t document_bytes_ = 0;
  /// Since the document was last updated.
  std::size_t request_bytes_ = 0;

  std::mutex shown_mutex_;
  std::condition_variable no_longer_shown_;
  bool shown_ = false;
  std::size_t bytes_before_searches_ = 0;
};

/// A world as it was at one revision. Any number of threads may read it, and none may call what is the
/// writer's. For a navigator of your own, with other plugins or to edit, `LoadedWorld::open` its `document`.
/// Nothing that comes from its world or its document may outlive it.
class Snapshot {
public:
  /// The copy's edits are finished.
  Snapshot(std::string name, std::uint64_t revision, std::shared_ptr<WorldCopy> copy, std::size_t readers);
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot();

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::uint64_t revision() const { return revision_; }
  /// After an edit, the first call takes time in proportion to the world.
  [[nodiscard]] const Document& document() const { return copy_->updated_document(); }
  [[nodiscard]] const LoadedWorld& world() const { return copy_->editable_->world(); }
  [[nodiscard]] const LoadedWorld::Facts& facts() const { return facts_; }
  /// What its reader had to guess or leave out.
  [[nodiscard]] const std::vector<std::string>& notices() const { return copy_->notices_.lines(); }
  [[nodiscard]] std::size_t memory() const { return copy_->memory(); }
  [[nodiscard]] bool is_baked() const;
  [[nodiscard]] bool is_editable() const { return !is_baked() || world().mesh() == nullptr || has_storeys(); }
  /// What edits start from: its document, or what a baked world holds.
  [[nodiscard]] Document unbaked_document() const;
  [[nodiscard]] bool has_storeys() const;
  /// What a zone says it was scanned from, or what a mesh was built from.
  [[nodiscard]] std::optional<LevelSource> level() const;

  /// Throws a `Refusal` if the question does not suit the world.
  Status find(const Question& question, Path& path) const;
  /// In its JSON format.
  [[nodiscard]] std::shared_ptr<const std::string> content() const;

private:
  friend class WorldStore;

  [[nodiscard]] bool reads_layers(const Request& request) const;
  [[nodiscard]] bool build_layers(const Request& request) const;

  std::string name_;
  std::uint64_t revision_;
  std::shared_ptr<WorldCopy> copy_;
  LoadedWorld::Facts facts_;

  mutable std::mutex finders_mutex_;
  mutable std::vector<Owned<Finder>> idle_finders_;
  mutable std::shared_mutex layers_mutex_;
  mutable std::mutex content_mutex_;
  mutable std::weak_ptr<const std::string> content_;
};

using SharedSnapshot = std::shared_ptr<const Snapshot>;

} // namespace cairn::server
