export module cairn.navigation:other_radii;

import cairn.core;
import cairn.mesh;
import cairn.std;
import :finder;
import :navigator;

export namespace cairn {

/// A mesh's navigator for one other radius, and how far it has followed that.
struct RadiusCopy {
  double radius;
  Owned<Navigator> navigator;
  std::optional<std::uint64_t> revision = std::nullopt;
  std::uint64_t plugins = 0;
};

/// The copies that a mesh's navigator keeps for the radii that were last asked for. What is const is for any
/// thread.
class OtherRadii {
public:
  static constexpr std::size_t default_limit = 4;
  static constexpr std::size_t max_limit = 64;

  /// Its world is a `Mesh`.
  explicit OtherRadii(const Navigator& original) : original_(original), kept_(original.host().memory) {}

  Result<> set_limit(std::size_t count);
  [[nodiscard]] inline std::size_t limit() const { return limit_; }

  [[nodiscard]] Result<> check(double radius) const;
  [[nodiscard]] bool is_other(double radius) const;

  /// The radius has passed `check`. The copy is empty until it is updated, and null if the plugins
  /// refuse it.
  [[nodiscard]] Shared<RadiusCopy> make_copy(double radius) const;
  /// The same if none is kept for it, in place of the one that was used longest ago.
  Shared<RadiusCopy> keep(double radius);
  /// Null if none is kept.
  [[nodiscard]] Shared<RadiusCopy> find(double radius) const;

  [[nodiscard]] bool has_seen_all(const RadiusCopy& copy) const;
  [[nodiscard]] bool is_current(const RadiusCopy& copy) const;
  /// No other thread may be using the copy. Returns whether it is current. The models are as in
  /// `Mesh::rebuild_like`.
  bool update(RadiusCopy& copy, Budget& budget, std::span<const Mesh* const> models = {}) const;

private:
  [[nodiscard]] inline std::uint64_t plugins() const {
    return original_.search_generation() + original_.cache_generation();
  }

  const Navigator& original_;
  std::size_t limit_ = default_limit;
  /// The most recently used comes last.
  Vector<Shared<RadiusCopy>> kept_;
};

} // namespace cairn
