export module cairn.opened:question;

import cairn.core;
import cairn.std;
import cairn.zones;

export namespace cairn {

/// What an `OpenedWorld` is asked. Its ends are in the file's coordinates.
struct Question {
  Request request;
  /// On a zone: the points become waypoints in this style, under the request's smoother.
  std::optional<WaypointStyle> waypoints = std::nullopt;
};

} // namespace cairn
