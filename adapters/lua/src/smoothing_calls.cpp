// Smoothing configurations. They need no graph, and outlive `shutdown`.
#include <algorithm>
#include <cmath>

#include "call.h"

namespace cairn_lua {
namespace {

/// A field of a configuration, the plugin option that it sets, and the range that it is clamped to.
struct StyleField {
  const char* field;
  const char* option;
  double least;
  double most;
};

struct Style {
  const char* constant;
  const char* plugin;
  StyleField fields[3];
};

const double max_samples = 1024;
const Style styles[] = {
    {"NONE", "none", {}},
    {"CATMULL_ROM", "catmull-rom", {}},
    {"BEZIER_CUBIC", "bezier-cubic", {{"bezier_control_point_offset", "offset", -1000, 1000}}},
    {"BEZIER_QUADRATIC", "bezier-quadratic", {{"bezier_curve_radius", "radius", 0, 1}}},
    {"BEZIER_ADAPTIVE",
     "bezier-adaptive",
     {{"bezier_adaptive_tightness", "tightness", 0, 1},
      {"bezier_adaptive_roundness", "roundness", 0, 1},
      {"bezier_adaptive_max_corner_distance", "max_corner_distance", 0, 1e100}}},
    {"CIRCULAR_ARC", "circular-arc", {{"bezier_arc_radius", "radius", 0, 1e100}}},
};
const int style_count = sizeof styles / sizeof styles[0];

cairn_smoother* create_smoother(const Call& call, int argument) {
  const int table = call.table(argument);
  const double number = call.number_field(table, "style");
  if (!(number >= 0 && number < style_count))
    call.raise("the style must be one of pathfinder.PathSmoothStyle");
  const Style& style = styles[static_cast<int>(number)];

  cairn_option options[4];
  std::size_t count = 0;
  const double samples = std::trunc(call.number_field(table, "bezier_sample_segment", 0));
  if (samples != 0 && &style != styles)
    options[count++] = cairn_option{"samples", std::min(samples, max_samples), nullptr};
  for (const StyleField& field : style.fields)
    if (field.field != nullptr && call.has_field(table, field.field))
      options[count++] = cairn_option{
          field.option, std::min(std::max(call.number_field(table, field.field), field.least), field.most),
          nullptr};

  cairn_smoother* smoother = nullptr;
  call.require_of_context(
      cairn_smoother_create(call.session.context, style.plugin, options, count, &smoother));
  return smoother;
}

/// Logs, and gives null, if there is no such configuration.
cairn_smoother** smoother_slot(const Call& call, double id) {
  if (id >= 1 && id < call.session.smoother_count + 1)
    return &call.session.smoothers[static_cast<int>(id) - 1];
  call.log(lua_pushfstring(call.lua, "there is no smoothing configuration %s", Spelling(id).text));
  lua_pop(call.lua, 1);
  return nullptr;
}

int add_path_smoothing(Call& call) {
  cairn_smoother* smoother = create_smoother(call, 1);
  Session& session = call.session;
  const bool fits = session.smoother_count < Session::max_smoothers;
  if (fits) {
    session.smoothers[session.smoother_count++] = smoother;
  } else {
    cairn_smoother_destroy(smoother);
    call.log("there are already 64 configurations; change one with update_path_smoothing");
  }
  lua_pushinteger(call.lua, fits ? session.smoother_count : 0);
  return 1;
}

int update_path_smoothing(Call& call) {
  call.table(2);
  if (cairn_smoother** slot = smoother_slot(call, call.number(1))) {
    cairn_smoother* replacement = create_smoother(call, 2);
    std::swap(*slot, replacement);
    cairn_smoother_destroy(replacement);
  }
  return 0;
}

int smooth_path(Call& call) {
  std::size_t count = 0;
  const cairn_vec3* waypoints = call.point_list(2, count);
  cairn_smoother* const* slot = smoother_slot(call, call.number(1));
  const cairn_vec3* view = nullptr;
  std::size_t size = 0;
  if (slot != nullptr) call.require_of_context(cairn_smooth(*slot, waypoints, count, &view, &size));
  const cairn_vec3* curve = call.copy_of(view, size);
  push_whole(call.lua, size);
  call.push_points(curve, size);
  return 2;
}

} // namespace

cairn_smoother* smoother_with_id(const Call& call, double id) {
  cairn_smoother* const* slot = id != 0 ? smoother_slot(call, id) : nullptr;
  return slot != nullptr ? *slot : nullptr;
}

void push_smoothing_styles(lua_State* lua) {
  lua_createtable(lua, 0, style_count);
  for (int style = 0; style < style_count; ++style) {
    lua_pushinteger(lua, style);
    lua_setfield(lua, -2, styles[style].constant);
  }
}

const Function* smoothing_functions() {
  static const Function functions[] = {{"add_path_smoothing", add_path_smoothing},
                                       {"update_path_smoothing", update_path_smoothing},
                                       {"smooth_path", smooth_path},
                                       {nullptr, nullptr}};
  return functions;
}

} // namespace cairn_lua
