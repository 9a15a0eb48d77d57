export module cairn.server:sessions;

import cairn.std.hosted;
import :routes;

export namespace cairn::server {

/// Work on a world that takes several requests, such as an upload. Their routes have `{name}` and `{id}`.
template <class State>
class Sessions {
public:
  static constexpr std::size_t max_open = 8;
  static constexpr std::chrono::minutes max_idle{5};

  /// `kind` names one in messages.
  explicit Sessions(std::string kind) : kind_(std::move(kind)) {}

  /// Returns its id.
  std::string open(const Call& call, State state) {
    const std::lock_guard lock(mutex_);
    drop_idle();
    if (sessions_.size() >= max_open)
      throw Refusal{429, "too_many",
                    std::to_string(max_open) + ' ' + kind_ + "s are open; end or cancel one"};
    std::string id;
    for (std::random_device random; id.size() < 24;) id += "0123456789abcdef"[random() % 16];
    const auto session = std::make_shared<Session>(std::move(state));
    session->used = Clock::now();
    sessions_[{call.parameter("name"), id}] = session;
    return id;
  }

  /// Calls `work(state)`. Requests for one session take turns.
  template <class Work>
  auto use(const Call& call, Work work) {
    const std::shared_ptr<Session> session = find(call);
    const std::lock_guard turn(session->turn);
    find(call); // The request that went before may have closed it.
    return work(session->state);
  }

  void close(const Call& call) {
    const std::lock_guard lock(mutex_);
    sessions_.erase(key_of(call));
  }

  Response cancel(const Call& call) {
    use(call, [&](State& /*state*/) { close(call); });
    return {.body = "{}\n"};
  }

private:
  using Clock = std::chrono::steady_clock;
  using Key = std::pair<std::string, std::string>;

  struct Session {
    explicit Session(State initial) : state(std::move(initial)) {}

    State state;
    std::mutex turn;
    Clock::time_point used;
  };

  static Key key_of(const Call& call) { return {call.parameter("name"), call.parameter("id")}; }

  void drop_idle() {
    std::erase_if(sessions_, [](const auto& entry) { return Clock::now() - entry.second->used > max_idle; });
  }

  std::shared_ptr<Session> find(const Call& call) {
    const std::lock_guard lock(mutex_);
    drop_idle();
    const auto found = sessions_.find(key_of(call));
    if (found == sessions_.end())
      throw Refusal{404, "unknown_session",
                    "there is no such " + kind_ + "; it has ended, or lay idle too long"};
    found->second->used = Clock::now();
    return found->second;
  }

  std::string kind_;
  std::mutex mutex_;
  std::map<Key, std::shared_ptr<Session>> sessions_;
};

} // namespace cairn::server
