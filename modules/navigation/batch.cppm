export module cairn.navigation:batch;

import cairn.core;
import cairn.std;
import :finder;
import :navigator;

export namespace cairn {

/// Many queries at once, on several threads. Its calls are the writer's.
class Batch {
public:
  struct Answer {
    Status status;
    Path path;
  };

  /// The navigator outlives the batch.
  explicit Batch(Navigator& navigator)
      : navigator_(navigator), threads_(navigator.host().memory), answers_(navigator.host().memory) {}

  /// An answer for each request, valid until the next call. No cache is used, so that they are the same to
  /// the bit however many workers there are.
  std::span<const Answer> find_all(std::span<const Request> requests, Workers& workers) {
    const Memory memory = navigator_.host().memory;
    while (answers_.size() < requests.size()) answers_.push_back({Status::in_progress, Path(memory)});
    while (threads_.size() < workers.count()) threads_.push_back(make<ThreadState>(memory, navigator_));
    for (const Request& request : requests) navigator_.admit(request);
    Budget nothing(0);
    navigator_.update(nothing);

    std::atomic<std::size_t> taken{0};
    workers.run_each([&](std::size_t worker) {
      ThreadState& own = *threads_[worker];
      for (std::size_t index = taken++; index < requests.size(); index = taken++) {
        Request request = requests[index];
        request.cached = false;
        // Neighbouring answers share cache lines, so each is written only once it is whole.
        answers_[index].status = own.finder.find(request, own.path);
        answers_[index].path = own.path;
      }
    });
    answered_ = requests.size();
    for (const Answer& answer : answers()) navigator_.note_work(answer.path.expanded);
    return answers();
  }

  [[nodiscard]] std::span<const Answer> answers() const { return {answers_.data(), answered_}; }

private:
  struct ThreadState {
    explicit ThreadState(const Navigator& navigator) : finder(navigator), path(navigator.host().memory) {}

    Finder finder;
    Path path;
  };

  Navigator& navigator_;
  Vector<Owned<ThreadState>> threads_;
  Vector<Answer> answers_;
  std::size_t answered_ = 0;
};

} // namespace cairn
