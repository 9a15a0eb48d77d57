export module cairn.core:world;

import cairn.std;
import :filter;

export namespace cairn {

/// Each kind is one bit, so that a plugin can name several.
enum class WorldKind : std::uint8_t { graph = 1, grid = 2, mesh = 4, any = 7 };

constexpr WorldKind operator|(WorldKind a, WorldKind b) {
  return static_cast<WorldKind>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

constexpr bool includes(WorldKind kinds, WorldKind kind) { return (kinds | kind) == kinds; }

constexpr std::string_view kind_name(WorldKind kind) {
  if (kind == WorldKind::graph) return "graph";
  return kind == WorldKind::grid ? "grid" : "mesh";
}

/// What all worlds share. One thread edits; between edits any number may read.
class World {
public:
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  [[nodiscard]] constexpr WorldKind kind() const { return kind_; }
  /// Grows with every edit.
  [[nodiscard]] constexpr std::uint64_t version() const { return version_; }
  /// Every tag that it has ever had.
  [[nodiscard]] constexpr Tags tags_in_use() const { return tags_; }
  /// Null if the filter makes no difference here.
  [[nodiscard]] inline const Filter* applying(const Filter& filter) const {
    return (filter.tags() & tags_) != 0 ? &filter : nullptr;
  }

protected:
  constexpr explicit World(WorldKind kind) : kind_(kind) {}
  ~World() = default;

  constexpr void advance_version() { ++version_; }
  constexpr void note_tags(Tags tags) { tags_ |= tags; }

private:
  WorldKind kind_;
  Tags tags_ = 0;
  std::uint64_t version_ = 0;
};

} // namespace cairn
