module;
#include <algorithm>
#include <cstddef>
#include <thread>
#include <vector>

export module cairn.navigation:threads;

import cairn.core;

export extern "C++" {
  namespace cairn {

  /// Workers that start threads for each task. Where a platform has no threads, there is one worker.
  class Threads final : public Workers {
  public:
    static constexpr std::size_t max_count = 256;

    /// 0 means one for each core.
    explicit Threads([[maybe_unused]] std::size_t count = 0) {
#if !defined(__EMSCRIPTEN__) || defined(__EMSCRIPTEN_PTHREADS__)
      count_ = std::clamp<std::size_t>(count > 0 ? count : std::thread::hardware_concurrency(), 1, max_count);
#endif
    }

    [[nodiscard]] std::size_t count() const override { return count_; }

    void run(Task task, void* state) override {
      std::vector<std::thread> others;
      for (std::size_t worker = 1; worker < count_; ++worker) others.emplace_back(task, state, worker);
      task(state, 0);
      for (std::thread& other : others) other.join();
    }

  private:
    std::size_t count_ = 1;
  };

  } // namespace cairn
}
