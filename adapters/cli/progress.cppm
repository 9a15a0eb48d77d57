module;
#include <unistd.h>

export module cairn.tool.progress;

import cairn.std.hosted;

export namespace cairn::tool {

class Stopwatch {
public:
  [[nodiscard]] inline double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// A line on standard error that shows how far long work has come. Short work and pipes get none.
class Progress {
public:
  explicit Progress(std::string title) : title_(std::move(title)) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  ~Progress() {
    if (shown_) std::cerr << "\r\033[K";
  }

  /// `done` runs from 0 to 1.
  void show(double done) {
    if (!on_terminal_ || watch_.seconds() < next_) return;
    next_ = watch_.seconds() + interval;
    shown_ = true;
    std::cerr << formatted("\r\033[K{}: {:.0f}%", title_, 100 * done);
  }

private:
  static constexpr double interval = 0.2;

  std::string title_;
  Stopwatch watch_;
  double next_ = interval;
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  bool shown_ = false;
};

} // namespace cairn::tool
