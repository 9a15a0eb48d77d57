export module cairn.core:workers;

import cairn.std;

export extern "C++" {
  namespace cairn {

  /// Threads for work that splits up. This class has only the caller's; derive from it to lend an engine's.
  class Workers {
  public:
    using Task = void (*)(void* state, std::size_t worker);

    virtual ~Workers() = default;

    [[nodiscard]] virtual std::size_t count() const { return 1; }
    /// Calls the task once for each worker below `count()`, and returns when all have finished.
    virtual void run(Task task, void* state) { task(state, 0); }

    template <class Work>
    void run_each(Work work) {
      run([](void* state, std::size_t worker) { (*static_cast<Work*>(state))(worker); }, &work);
    }
  };

  } // namespace cairn
}
