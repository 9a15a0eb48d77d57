// Shapes and lists of points, as scripts write them. What is read lives in values that are left on the stack.
#pragma once

#include "call.h"

namespace cairn_lua {

/// Arguments in turn, of which a position is an x and a y, or else a table or a vector.
class PlaceArguments {
public:
  explicit PlaceArguments(const Call& call, int first = 1) : call_(call), next_(first) {}

  /// Only a world with heights heeds a z.
  cairn_vec3 take();
  /// The number of the argument that follows, or of one so many later.
  int next(int later = 0) const { return next_ + later; }

private:
  const Call& call_;
  int next_;
};

cairn_shape read_shape(const Call& call, int argument);
/// The list at a stack index holds points, which may be vectors, or else their coordinates in turn.
cairn_vec3* read_points(const Call& call, int list, std::size_t& count);
/// The same with heights, of which the list may be a buffer of the host's too.
cairn_vec3* read_vertices(const Call& call, int list, std::size_t& count);

} // namespace cairn_lua
