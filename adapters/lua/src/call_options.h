// The options of requests and agents, as the engine lists them.
#pragma once

#include "call.h"

namespace cairn_lua {

/// As `Call::options`, for the options that a kind of call takes, and its `own`.
int request_options(const Call& call, int argument, unsigned kind, const char* const* own);
int agent_options(const Call& call, int argument, const char* const* own);

/// These change the flags and numbers that the table at a stack index names. `waypoints` may be null.
void read_options(const Call& call, int table, unsigned kind, cairn_request& request,
                  cairn_waypoint_options* waypoints);
void read_options(const Call& call, int table, cairn_agent_options& options);

} // namespace cairn_lua
