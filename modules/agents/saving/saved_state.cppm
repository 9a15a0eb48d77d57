export module cairn.agents:saved_state;

import cairn.core;
import cairn.std;
import :planner;
import :record;
import :roster;

namespace cairn::crowding {

/// What a saved crowd holds of its agents and their plans, but for what their options point to.
class SavedState {
public:
  SavedState(Roster& roster, Planner& planner) : roster_(roster), planner_(planner) {}

  /// The planner has settled.
  void write(ByteWriter& writer);
  /// Into an empty crowd. Returns whether it all makes sense. The options are yet to be checked and equipped.
  bool read(ByteReader& reader);
  /// Versions are stored by how far they lag behind their worlds'. This turns either form into the other.
  void flip_versions();

private:
  template <class Archive>
  void transfer(Archive& archive);
  [[nodiscard]] bool is_sound(const Course& course, bool has_nodes) const;
  [[nodiscard]] bool is_sound(const Goal& goal) const;
  [[nodiscard]] bool is_sound(const Agent& agent) const;
  [[nodiscard]] bool are_slots_sound() const;
  [[nodiscard]] bool is_lane_sound() const;
  bool seat_members();

  Roster& roster_;
  Planner& planner_;
  bool sound_ = true;
};

} // namespace cairn::crowding
