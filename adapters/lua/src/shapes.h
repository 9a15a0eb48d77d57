// Shapes and lists of points, as scripts write them. What is read lives in values that are left on the stack.
#pragma once

#include "call.h"

namespace cairn_lua {

cairn_shape read_shape(const Call& call, int argument);
/// The list at a stack index holds points, which may be vectors, or else their coordinates in turn.
cairn_vec3* read_points(const Call& call, int list, std::size_t& count);

} // namespace cairn_lua
