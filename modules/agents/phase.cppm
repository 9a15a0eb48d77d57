export module cairn.agents:phase;

import cairn.std;
import :agent;

namespace cairn {

/// What an agent is doing. Its callers see the coarser `AgentState`.
enum class Phase : std::uint8_t {
  idle,
  /// It stands, and waits for a path.
  planning,
  walking,
  /// It waits for a new path, and meanwhile walks the old one as far as that is open.
  replanning,
  /// The same, once it has reported that a change cut the old one.
  blocked,
  /// It has reported that, and has since had to stop.
  blocked_standing,
  arrived,
  unreachable,
  /// It could not reach its goal, and waits to try again.
  retrying,
};

constexpr AgentState state_of(Phase phase) {
  switch (phase) {
  case Phase::idle: return AgentState::idle;
  case Phase::planning:
  case Phase::blocked_standing: return AgentState::planning;
  case Phase::arrived: return AgentState::arrived;
  case Phase::unreachable:
  case Phase::retrying: return AgentState::unreachable;
  default: return AgentState::walking;
  }
}

constexpr bool is_resting(Phase phase) { return phase == Phase::idle || phase == Phase::arrived; }
constexpr bool is_walking(Phase phase) { return state_of(phase) == AgentState::walking; }
constexpr bool is_blocked(Phase phase) { return phase == Phase::blocked || phase == Phase::blocked_standing; }
constexpr bool needs_path(Phase phase) {
  return !is_resting(phase) && phase != Phase::walking && phase != Phase::unreachable;
}

/// After its answer has gone out of date.
constexpr Phase outdated(Phase phase) {
  if (phase == Phase::walking) return Phase::replanning;
  return phase == Phase::unreachable ? Phase::retrying : phase;
}

/// After its path has become useless.
constexpr Phase halted(Phase phase) {
  if (phase == Phase::blocked) return Phase::blocked_standing;
  return is_walking(phase) ? Phase::planning : outdated(phase);
}

} // namespace cairn
