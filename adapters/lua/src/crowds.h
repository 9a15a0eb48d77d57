// What the files of a crowd's calls share.
#pragma once

#include "objects.h"

namespace cairn_lua {

const ObjectType& crowd_type();
/// That of the method's `self`.
cairn_crowd* crowd_of(const Call& call);

/// Pops a value, and keeps it in the crowd at a stack index as an agent's "belief" or "scanner".
void keep_companion(const Call& call, int crowd, cairn_agent agent, const char* role);

int save_crowd(Call& call);
/// These two make a crowd in the call's world, and keep `self` from being collected.
int new_crowd(Call& call);
int load_crowd(Call& call);

} // namespace cairn_lua
