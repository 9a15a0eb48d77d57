export module cairn.navigation:threads;

import cairn.core;
import cairn.std;

export extern "C++" {
  namespace cairn {

  /// A pool of workers, which starts its threads at its first task and keeps them. It runs one task at a
  /// time. Where a platform has no threads, there is one worker.
  class Threads final : public Workers {
  public:
    static constexpr std::size_t max_count = 256;

    /// 0 means one for each core.
    explicit Threads([[maybe_unused]] std::size_t count = 0) {
#if !defined(__EMSCRIPTEN__) || defined(__EMSCRIPTEN_PTHREADS__)
      count_ = std::clamp<std::size_t>(count > 0 ? count : std::thread::hardware_concurrency(), 1, max_count);
#endif
    }

    ~Threads() override {
      announce(nullptr, nullptr);
      for (std::thread& other : others_) other.join();
    }

    [[nodiscard]] std::size_t count() const override { return count_; }

    void run(Task task, void* state) override {
      while (others_.size() + 1 < count_)
        others_.emplace_back([this, worker = others_.size() + 1] { serve(worker); });
      announce(task, state);
      task(state, 0);
      std::unique_lock<std::mutex> lock(mutex_);
      changed_.wait(lock, [&] { return busy_ == 0; });
    }

  private:
    /// No task ends the threads.
    void announce(Task task, void* state) {
      const std::lock_guard<std::mutex> lock(mutex_);
      task_ = task;
      state_ = state;
      busy_ = others_.size();
      ++round_;
      changed_.notify_all();
    }

    void serve(std::size_t worker) {
      std::unique_lock<std::mutex> lock(mutex_);
      for (std::uint64_t served = 0;; ++served) {
        changed_.wait(lock, [&] { return round_ > served; });
        if (task_ == nullptr) return;
        lock.unlock();
        task_(state_, worker);
        lock.lock();
        if (--busy_ == 0) changed_.notify_all();
      }
    }

    std::size_t count_ = 1;
    std::vector<std::thread> others_;
    std::mutex mutex_;
    std::condition_variable changed_;
    Task task_ = nullptr;
    void* state_ = nullptr;
    std::uint64_t round_ = 0;
    std::size_t busy_ = 0;
  };

  } // namespace cairn
}
