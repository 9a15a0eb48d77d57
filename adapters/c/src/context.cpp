#include "handles.hpp"

using namespace cairn;
using namespace cairn::c;

Vector<Option> cairn::c::from_c(const cairn_option* options, std::size_t count, Memory memory) {
  Vector<Option> converted(memory);
  for (const cairn_option& option : std::span(options, count))
    converted.push_back(option.word != nullptr ? Option(from_c(option.name), from_c(option.word))
                                               : Option(from_c(option.name), option.number));
  return converted;
}

const char* cairn_status_name(cairn_status status) {
  for (const StatusInfo& info : all_statuses())
    if (static_cast<cairn_status>(info.status) == status) return info.name;
  return nullptr;
}

const char* cairn_status_text(cairn_status status) {
  return cairn_status_name(status) != nullptr ? describe(static_cast<Status>(status)).text : "Unknown status";
}

bool cairn_has_path(cairn_status status) {
  return cairn_status_name(status) != nullptr && has_path(static_cast<Status>(status));
}

bool cairn_in_range(cairn_vec3 position) { return in_range(from_c(position)); }

cairn_context_options cairn_context_defaults() { return {}; }

cairn_context* cairn_context_create(const cairn_context_options* options) {
  const cairn_context_options given = options != nullptr ? *options : cairn_context_defaults();
  if ((given.allocate == nullptr) != (given.release == nullptr)) return nullptr;
  CallbackHost callbacks(given);
  return new (callbacks.host().memory.allocate(sizeof(cairn_context))) cairn_context(callbacks);
}

void cairn_context_destroy(cairn_context* context) {
  if (context == nullptr) return;
  CallbackHost callbacks = context->callbacks;
  Release{callbacks.host().memory, context, sizeof(cairn_context)}(context);
}

const char* cairn_last_error(const cairn_context* context) {
  return context != nullptr ? context->last_error : "there is no context";
}

bool cairn_plugin_at(const cairn_context* context, size_t index, cairn_plugin_info* info) {
  if (context == nullptr || info == nullptr || index >= context->registry.plugins().size()) return false;
  const Plugin& plugin = context->registry.plugins()[index];
  *info = {to_c(plugin.interface_name()), to_c(plugin.name),
           plugin.description.empty() ? "" : to_c(plugin.description)};
  return true;
}

cairn_status cairn_smoother_create(cairn_context* context, const char* name, const cairn_option* options,
                                   size_t option_count, cairn_smoother** smoother) {
  return create_plugin<Smoother>(context, name, options, option_count, smoother);
}

void cairn_smoother_destroy(cairn_smoother* smoother) { delete_handle(smoother); }

cairn_status cairn_smooth(cairn_smoother* smoother, const cairn_vec3* waypoints, size_t waypoint_count,
                          const cairn_vec3** curve, size_t* curve_count) {
  if (smoother == nullptr || curve == nullptr || curve_count == nullptr ||
      (waypoints == nullptr && waypoint_count > 0))
    return refuse_null(smoother);
  smoother->waypoints.clear();
  for (const cairn_vec3 waypoint : std::span(waypoints, waypoint_count)) {
    if (const Result<> verdict = check_position(from_c(waypoint)); !verdict)
      return smoother->context.report(verdict);
    smoother->waypoints.push_back(from_c(waypoint));
  }
  smoother->smoother->smooth(smoother->waypoints, smoother->curve);
  *curve = to_c(smoother->curve);
  *curve_count = smoother->curve.size();
  return CAIRN_SUCCESS;
}
