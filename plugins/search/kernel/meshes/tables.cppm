/// What the searches of a mesh have prepared, and when they prepare more.
export module cairn.meshes.tables;

import cairn.core;
import cairn.mesh.world;
import cairn.meshes.labels;
import cairn.meshes.landmarks;
import cairn.std;

export namespace cairn::meshes {

/// The tables of one ground. They hold for every surface that lies within it.
struct GroundTables {
  /// Nothing until they have been begun.
  std::optional<Surface> ground = {};
  /// Empty unless the ground is bare.
  GroundMark mark = {};
  /// Of the mesh, if the ground is its surface as it then was.
  std::optional<std::uint64_t> version = {};
  // Each is null until it is ready.
  Shared<const Landmarks> landmarks = {};
  Shared<const HubLabels> labels = {};
  bool is_too_large_for_labels = false;

  // What is under way.
  Owned<BareGround> next_ground = {};
  Shared<Landmarks> next_landmarks = {};
  Shared<HubLabels> next_labels = {};
};

/// Tables of the bare ground outlast every obstacle; those of the mesh as it is are stronger while it stays
/// so.
class MeshTables {
public:
  static constexpr std::string_view name = "mesh tables 1";

  MeshTables(const MeshWorld& mesh, bool with_labels, Memory memory)
      : mesh_(mesh), with_labels_(with_labels), memory_(memory) {}

  /// The strongest that hold for the mesh now; null if none do.
  [[nodiscard]] const Shared<const Landmarks>& landmarks() const;
  /// Those with the labels that are likeliest to give a path that is open; null if none hold.
  [[nodiscard]] const GroundTables* labelled() const;

  /// As `Search` has them.
  bool prepare(Budget& budget);
  void maintain(std::uint64_t query_work, Budget& spare);
  void borrow(const MeshTables& lender);
  void save(ByteWriter& tables) const;
  void restore(ByteReader& tables);

  [[nodiscard]] std::size_t bytes() const;
  /// The total is an estimate.
  [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> work_done_and_in_all() const;

private:
  enum class Depth : std::uint8_t { nothing, landmarks, labels };

  [[nodiscard]] bool hold(const GroundTables& tables) const;
  [[nodiscard]] bool is_of_own_ground(const GroundTables& tables) const;
  [[nodiscard]] bool has(const GroundTables& tables, Depth depth) const;
  [[nodiscard]] bool needs_present() const;
  [[nodiscard]] Depth deepest() const { return with_labels_ ? Depth::labels : Depth::landmarks; }
  [[nodiscard]] Depth depth_worth(std::uint64_t query_work, bool is_idle) const;
  void drop_outdated();
  void begin_bare();
  void begin_present();
  bool advance(Depth bare, Depth present, Budget& budget);
  bool advance(GroundTables& tables, Depth depth, Budget& budget);
  void restore(GroundTables& tables, Depth depth, ByteReader& saved);

  const MeshWorld& mesh_;
  bool with_labels_;
  Memory memory_;
  GroundTables present_;
  GroundTables bare_;
  /// Of a smaller radius, or with fewer permanent obstacles.
  GroundTables wider_;
  Shared<const Landmarks> no_landmarks_;

  /// The polygons that the mesh had, about when its ground last changed.
  std::uint64_t size_ = 0;
  std::uint32_t slots_sized_ = 0;
  std::uint64_t work_done_ = 0;
  /// Landmarks alone were once all that there was to prepare, and a mesh that was baked so stays prepared.
  std::optional<std::uint64_t> restored_whole_at_;
  // What the policy goes by.
  std::optional<std::uint64_t> version_seen_;
  std::uint64_t work_on_ground_ = 0;
  std::uint64_t work_since_edit_ = 0;
  std::uint64_t frames_since_edit_ = 0;
};

} // namespace cairn::meshes
