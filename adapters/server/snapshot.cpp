module cairn.server;

import cairn.core;
import cairn.formats;
import cairn.navigation;
import cairn.std.hosted;

namespace cairn::server {

void NoticeList::write(std::string_view line) {
  if (!closed_ && std::ranges::find(lines_, line) == lines_.end()) lines_.emplace_back(line);
}

Snapshot::Snapshot(std::string name, std::uint64_t revision, std::shared_ptr<const Document> document,
                   std::unique_ptr<SnapshotHost> host, LoadedWorld world, std::size_t readers)
    : name_(std::move(name)), revision_(revision), document_(std::move(document)), host_(std::move(host)),
      world_(std::move(world)), facts_(world_.survey()) {
  // Making one is the writer's call. A finder takes memory only once it is used.
  while (idle_finders_.size() < readers) idle_finders_.push_back(world_.navigator().make_finder());
  host_->heap.count(memory_held_by(*document_));
  host_->notices.close();
}

Status Snapshot::find(const PathQuestion& question, Path& path) const {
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
  return accepted(world_.find(question, path, loan.finder.get()));
}

std::shared_ptr<const std::string> Snapshot::content() const {
  const std::lock_guard lock(content_mutex_);
  if (std::shared_ptr<const std::string> shared = content_.lock()) return shared;
  auto text = std::make_shared<const std::string>(std::holds_alternative<BakedData>(*document_)
                                                      ? write_json_world(document_of(world_))
                                                      : write_json_world(*document_));
  content_ = text;
  return text;
}

} // namespace cairn::server
