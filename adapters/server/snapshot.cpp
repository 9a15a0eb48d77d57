module cairn.server;

import cairn.core;
import cairn.formats;
import cairn.mesh;
import cairn.navigation;
import cairn.registry;
import cairn.std.hosted;

namespace cairn::server {

void NoticeList::write(std::string_view line) {
  if (!closed_ && std::ranges::find(lines_, line) == lines_.end()) lines_.emplace_back(line);
}

WorldCopy::WorldCopy(const Registry& registry, Document document, WorldOptions options,
                     std::vector<std::string> notices, std::atomic<std::size_t>& total_memory)
    : heap_(&total_memory), notices_(std::move(notices)), document_bytes_(memory_held_by(document)) {
  heap_.count(document_bytes_);
  options.plugins.host = {Memory(heap_), &notices_};
  editable_ = EditableWorld::of(registry, std::move(document), options);
}

void WorldCopy::count_request(std::size_t bytes) {
  heap_.count(bytes);
  request_bytes_ += bytes;
  // Only an update drops the edges that are gone. One in so many requests adds a constant to each.
  if (request_bytes_ > document_bytes_) updated_document();
}

const Document& WorldCopy::updated_document() {
  const std::lock_guard lock(document_mutex_);
  if (editable_->update_document() || request_bytes_ > 0) {
    heap_.discount(document_bytes_ + std::exchange(request_bytes_, 0));
    document_bytes_ = memory_held_by(editable_->document());
    heap_.count(document_bytes_);
  }
  return editable_->document();
}

bool WorldCopy::await_readers() {
  // Building takes some nanoseconds for each byte.
  constexpr double seconds_per_byte = 1e-9;
  std::unique_lock lock(shown_mutex_);
  const std::chrono::duration<double> limit(seconds_per_byte * static_cast<double>(bytes_before_searches_));
  return no_longer_shown_.wait_for(lock, limit, [&] { return !shown_; });
}

void WorldCopy::set_shown(bool shown) {
  const std::lock_guard lock(shown_mutex_);
  shown_ = shown;
  if (shown) bytes_before_searches_ = memory();
  no_longer_shown_.notify_one();
}

Snapshot::Snapshot(std::string name, std::uint64_t revision, std::shared_ptr<WorldCopy> copy,
                   std::size_t readers)
    : name_(std::move(name)), revision_(revision), copy_(std::move(copy)), facts_(world().measure()) {
  // Making one is the writer's call. A finder takes memory only once it is used.
  while (idle_finders_.size() < readers) idle_finders_.push_back(world().navigator().make_finder());
  copy_->close_notices();
  copy_->set_shown(true);
}

Snapshot::~Snapshot() {
  idle_finders_.clear();
  copy_->set_shown(false);
}

bool Snapshot::is_baked() const { return std::holds_alternative<BakedData>(copy_->editable_->document()); }

bool Snapshot::has_storeys() const { return world().mesh() != nullptr && world().mesh()->has_storeys(); }

Document Snapshot::unbaked_document() const {
  if (!is_baked()) return document();
  if (!has_storeys()) return document_of(world());
  MeshData scene = scene_of_storeys(*world().mesh());
  scene.frame = world().frame();
  return scene;
}

std::optional<LevelSource> Snapshot::level() const {
  if (const auto* scene = std::get_if<MeshData>(&copy_->editable_->document());
      scene != nullptr && scene->level)
    return scene->level->source;
  const auto* graph = std::get_if<GraphData>(&copy_->editable_->document());
  return graph != nullptr ? graph->level : std::nullopt;
}

Status Snapshot::find(const Question& question, Path& path) const {
  struct Loan {
    const Snapshot& lender;
    Owned<Finder> finder;

    ~Loan() {
      const std::lock_guard lock(lender.finders_mutex_);
      lender.idle_finders_.push_back(std::move(finder));
    }
  };
  std::unique_lock lock(finders_mutex_);
  if (idle_finders_.empty()) throw Refusal{503, "busy", "too many searches are running"};
  const Loan loan{*this, std::move(idle_finders_.back())};
  idle_finders_.pop_back();
  lock.unlock();
  if (!build_layers(question.request)) {
    path.clear();
    return Status::time_spent;
  }
  std::shared_lock<std::shared_mutex> reading;
  if (reads_layers(question.request)) reading = std::shared_lock(layers_mutex_);
  return accepted(world().answer(question, path, loan.finder.get()));
}

/// A size or closed tags make a query fast only once the grid has a layer for them, and another radius needs
/// a mesh of its own.
bool Snapshot::reads_layers(const Request& request) const {
  const Filter filter = request.unit_filter();
  return world().grid() != nullptr ? world().grid()->applying(filter) != nullptr
                                   : world().navigator().passes_on(request);
}

/// That is the writer's work, but only such queries read the layers, so one that finds no other under way can
/// do it. Returns false if its time has run out over a mesh, which the next query goes on with.
bool Snapshot::build_layers(const Request& request) const {
  if (!reads_layers(request)) return true;
  const std::unique_lock writing(layers_mutex_, std::try_to_lock);
  if (!writing) return true;
  Navigator& navigator = world().navigator();
  if (world().grid() != nullptr) {
    navigator.admit(request);
    return true;
  }
  Budget unlimited;
  return Limits(request).keep_time(unlimited, [&](Budget& part) {
    return navigator.admit(request, part) ? Status::success : Status::in_progress;
  }) == Status::success;
}

std::shared_ptr<const std::string> Snapshot::content() const {
  const std::lock_guard lock(content_mutex_);
  if (std::shared_ptr<const std::string> shared = content_.lock()) return shared;
  auto text = std::make_shared<const std::string>(is_baked() ? write_json_world(document_of(world()))
                                                             : write_json_world(document()));
  content_ = text;
  return text;
}

} // namespace cairn::server
