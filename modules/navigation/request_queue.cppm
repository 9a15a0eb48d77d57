export module cairn.navigation:request_queue;

import cairn.core;
import cairn.std;
import :finder;
import :navigator;

export namespace cairn {

/// It is never 0, is not soon reused, and fits a double exactly.
using Ticket = std::uint64_t;

/// Queries that are spread over frames, on a world of any kind. Its calls are the writer's.
class RequestQueue {
public:
  static constexpr std::size_t max_requests = std::size_t{1} << 20U;

  struct Answer {
    Ticket ticket;
    Status status;
    /// The world has changed between the search and this poll.
    bool stale;
    bool smoothed;
  };

  /// The navigator outlives the queue.
  /// Queues with different serial numbers do not know each other's tickets.
  explicit RequestQueue(Navigator& navigator, std::uint32_t serial = 0);

  /// A higher priority goes first, and sets aside a lower one that is under way. Equal ones go in turn.
  Result<Ticket> submit(const Request& request, int priority = 0);
  /// It will not be polled. False if it has been, or was cancelled before.
  bool cancel(Ticket ticket);
  /// Searches until the budget is spent. An edit since the last call restarts a search only if it bears on
  /// it.
  void update(Budget budget) { run(budget); }
  void update_until(const Deadline& deadline) {
    deadline.spend([&](Budget& budget) { run(budget); });
  }
  /// The oldest answer, whose path replaces `path`.
  std::optional<Answer> poll(Path& path);

  /// Submitted, and neither polled nor cancelled.
  [[nodiscard]] inline std::size_t size() const { return entries_.size() - free_slots_.size(); }

private:
  struct Entry {
    Ticket ticket = 0;
    Request request;
    Status status = Status::in_progress;
    std::uint64_t version = 0;
    Path path;
  };

  struct Turn {
    int priority = 0;
    std::uint64_t order = 0;
    Ticket ticket = 0;

    /// Whether it comes later.
    constexpr bool operator<(const Turn& other) const {
      return priority != other.priority ? priority < other.priority : order > other.order;
    }
  };

  struct Lane {
    Owned<Finder> finder;
    Turn turn;
  };

  Entry* find(Ticket ticket);
  Lane* choose_lane();
  void run(Budget& budget);

  Navigator& navigator_;
  Vector<Entry> entries_;
  Vector<std::uint32_t> free_slots_;
  /// A heap, in which cancelled requests linger.
  Vector<Turn> waiting_;
  Fifo<Ticket> answered_;
  /// Two, so that urgent requests in every frame cannot keep undoing a long search.
  std::array<Lane, 2> lanes_;
  std::uint64_t submitted_;
};

} // namespace cairn
