export module cairn.agents:holder;

import cairn.core;
import cairn.mesh;
import cairn.std;

export extern "C++" {
  namespace cairn {

  class RebuildListener {
  public:
    virtual ~RebuildListener() = default;
    /// Edits made here are part of the rebuild.
    virtual void before_rebuild() {}
    /// Only if a chunk changed. The mesh's `changed_chunks` says which.
    virtual void rebuilt() {}
  };

  } // namespace cairn
}

export namespace cairn {

inline Result<> check_seconds(double seconds) {
  if (seconds >= 0 && seconds < infinity) return {};
  return invalid_argument("a time must be a finite number of seconds that is not negative, not " +
                          number_text(seconds));
}

/// Rebuilds a mesh periodically, and says when.
class MeshHolder {
public:
  /// What a chunk counts as in a budget of expanded nodes, when it is built and when it is only shared.
  static constexpr std::uint64_t work_to_build = 600;
  static constexpr std::uint64_t work_to_share = 60;

  /// The mesh outlives the holder.
  explicit MeshHolder(Mesh& mesh) : mesh_(mesh) {}

  /// In seconds. At first it is 0, which rebuilds in every update.
  Result<> set_period(double seconds) {
    if (Result<> verdict = check_seconds(seconds); !verdict) return verdict;
    period_ = seconds;
    return {};
  }

  /// Borrowed; null for none.
  void listen(RebuildListener* listener) { listener_ = listener; }

  /// Lets time pass, and rebuilds if that is due.
  Result<> update(double seconds) {
    if (Result<> verdict = check_seconds(seconds); !verdict) return verdict;
    pass(seconds);
    Budget unlimited;
    if (is_due()) rebuild(unlimited);
    return {};
  }

  inline void pass(double seconds) { waited_ = std::min(waited_ + seconds, period_); }
  [[nodiscard]] inline double period() const { return period_; }
  [[nodiscard]] inline double waited() const { return waited_; }
  [[nodiscard]] inline bool is_due() const { return waited_ >= period_; }

  /// Redoes at least one chunk. It stays due until none is left.
  void rebuild(Budget& budget, std::span<const Mesh* const> models = {}) {
    if (reporting_) return; // A listener's own call, which the rebuild under way takes care of.
    reporting_ = true;
    if (listener_ != nullptr) listener_->before_rebuild();
    const std::uint64_t built =
        mesh_.rebuild_like(models, Budget(std::max<std::uint64_t>(budget.left() / work_to_build, 1)));
    budget.spend(built * work_to_build + mesh_.changed_chunks().size() * work_to_share);
    if (!mesh_.needs_rebuild()) waited_ = 0;
    if (listener_ != nullptr && !mesh_.changed_chunks().empty()) listener_->rebuilt();
    reporting_ = false;
  }

private:
  Mesh& mesh_;
  RebuildListener* listener_ = nullptr;
  double period_ = 0;
  double waited_ = 0;
  bool reporting_ = false;
};

} // namespace cairn
