export module cairn.navigation:baked_world;

import cairn.core;
import cairn.registry;
import cairn.std;
import :graph_navigator;
import :navigator;

export namespace cairn {

/// How to open one kind of world, from what its `World::write` wrote.
struct WorldReader {
  WorldKind kind;
  Result<Owned<Navigator>> (*read)(const Registry& registry, ByteReader& reader, const GraphOptions& options);
};

std::span<const WorldReader> builtin_world_readers();

/// A checked view of what `Navigator::bake` wrote. The bytes must outlive it, but not what it loads.
class BakedWorld {
public:
  /// The newest. A world is baked in the oldest that holds it.
  static constexpr std::uint32_t format_version = 4;

  /// Refuses, with the reason, bytes that are cut short, damaged or of a newer format.
  static Result<BakedWorld> open(Bytes bytes);

  [[nodiscard]] WorldKind kind() const { return kind_; }
  /// The search that it was baked under.
  [[nodiscard]] std::string_view search() const { return search_; }
  /// The world's own block, whose layout is in docs/formats.md.
  [[nodiscard]] Bytes world() const { return world_; }
  [[nodiscard]] Bytes notes() const { return notes_; }
  [[nodiscard]] bool holds_world_of(const Navigator& navigator) const;

  /// By default under the search that it was baked with. Another one takes over the tables if it knows them.
  Result<Owned<Navigator>> load(const Registry& registry, GraphOptions options = {},
                                Options search_options = {},
                                std::span<const WorldReader> readers = builtin_world_readers()) const;
  /// Offers the tables to the search of a navigator for which `holds_world_of` is true.
  void restore_tables(Navigator& navigator) const;

private:
  WorldKind kind_ = WorldKind::graph;
  Bytes world_;
  std::string_view search_;
  Bytes tables_;
  Bytes notes_;
};

/// For a world's reader, when what passed the checksum makes no sense.
Error damaged_bake(std::string_view cause);

} // namespace cairn
