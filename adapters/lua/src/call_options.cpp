#include "call_options.h"

#include <cstring>

namespace cairn_lua {
namespace {

using OptionList = bool (*)(std::size_t, cairn_option_info*);

int checked_options(const Call& call, int argument, OptionList list, unsigned kind, const char* const* own) {
  if (!call.given(argument)) return 0;
  const std::size_t max_names = 64;
  const char* names[max_names + 1];
  std::size_t count = 0;
  for (; *own != nullptr; ++own) names[count++] = *own;
  cairn_option_info option;
  for (std::size_t index = 0; count < max_names && list(index, &option); ++index)
    if ((option.taken_by & kind) != 0) names[count++] = option.name;
  names[count] = nullptr;
  return call.options(argument, names);
}

double value_of(const Call& call, int table, const cairn_option_info& option) {
  if (option.type == CAIRN_OPTION_FLAG) return call.flag_field(table, option.name, false) ? 1 : 0;
  if (option.type == CAIRN_OPTION_TAGS) return tags_field(call, table, option.name);
  if (option.type == CAIRN_OPTION_COUNT) call.count_field(table, option.name);
  return call.number_field(table, option.name);
}

/// Calls `set(name, value)` for each that the table has. That fails only for a fraction that it cannot drop.
template <class Set>
void for_each_given(const Call& call, int table, OptionList list, unsigned kind, Set set) {
  cairn_option_info option;
  for (std::size_t index = 0; table != 0 && list(index, &option); ++index) {
    const char* const name = option.name;
    if ((option.taken_by & kind) == 0 || !call.has_field(table, name)) continue;
    // As in the original extension's searches, a negative length is no limit.
    if (std::strcmp(name, "max_path_length") == 0 && call.number_field(table, name) < 0) continue;
    if (!set(name, value_of(call, table, option)))
      call.raise(lua_pushfstring(call.lua, "the field '%s' must be a whole number", name));
  }
}

} // namespace

int request_options(const Call& call, int argument, unsigned kind, const char* const* own) {
  return checked_options(call, argument, cairn_request_option_at, kind, own);
}

int agent_options(const Call& call, int argument, const char* const* own) {
  return checked_options(call, argument, cairn_agent_option_at, CAIRN_CALL_AGENT, own);
}

void read_options(const Call& call, int table, unsigned kind, cairn_request& request,
                  cairn_waypoint_options* waypoints) {
  for_each_given(call, table, cairn_request_option_at, kind, [&](const char* name, double value) {
    return cairn_request_set(&request, waypoints, name, value);
  });
}

void read_options(const Call& call, int table, cairn_agent_options& options) {
  for_each_given(call, table, cairn_agent_option_at, CAIRN_CALL_AGENT, [&](const char* name, double value) {
    return cairn_agent_options_set(&options, name, value);
  });
}

} // namespace cairn_lua
