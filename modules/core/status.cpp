module cairn.core;

import cairn.std;

namespace cairn {
namespace {

constexpr auto status_table = std::to_array<StatusInfo>({
    {Status::success, "SUCCESS", "Success"},
    {Status::success_start_moved, "SUCCESS_START_FALLBACK", "Success, from the free point nearest the start"},
    {Status::success_goal_moved, "SUCCESS_GOAL_FALLBACK", "Success, to the free point nearest the goal"},
    {Status::in_progress, "IN_PROGRESS", "The search has not finished"},
    {Status::partial, "PARTIAL_PATH", "The goal cannot be reached; the path leads as near as it can"},
    {Status::no_path, "ERROR_NO_PATH", "No path leads from the start to the goal"},
    {Status::start_invalid, "ERROR_START_NODE_INVALID", "The start node does not exist"},
    {Status::goal_invalid, "ERROR_GOAL_NODE_INVALID", "The goal node does not exist"},
    {Status::nodes_full, "ERROR_NODE_FULL", "The graph holds as many nodes as it may"},
    {Status::edges_full, "ERROR_EDGE_FULL", "The node has as many edges as it may"},
    {Status::heap_full, "ERROR_HEAP_FULL", "The open list is full"},
    {Status::path_too_long, "ERROR_PATH_TOO_LONG", "The shortest path has more nodes than the limit"},
    {Status::world_changed, "ERROR_GRAPH_CHANGED", "The world changed, so the search began again"},
    {Status::no_projection, "ERROR_NO_PROJECTION", "There is nothing in reach to project the position onto"},
    {Status::virtual_node_failed, "ERROR_VIRTUAL_NODE_FAILED",
     "The position could not be joined to the graph"},
    {Status::world_changed_too_often, "ERROR_GRAPH_CHANGED_TOO_OFTEN",
     "The world kept changing under the search"},
    {Status::start_is_goal, "ERROR_START_GOAL_NODE_SAME", "The start and the goal are the same node"},
    {Status::start_outside, "ERROR_START_NOT_IN_CELL", "The start is blocked or outside the world"},
    {Status::goal_outside, "ERROR_GOAL_NOT_IN_CELL", "The goal is blocked or outside the world"},
    {Status::budget_spent, "ERROR_BUDGET_SPENT", "The search used up its budget"},
    {Status::time_spent, "ERROR_TIME_SPENT", "The search used up its time"},
    {Status::unknown_plugin, "ERROR_UNKNOWN_PLUGIN", "No plugin has that name"},
    {Status::unsuitable_plugin, "ERROR_UNSUITABLE_PLUGIN", "The plugin does not suit this world"},
    {Status::bad_file, "ERROR_BAD_FILE", "The file could not be read"},
    {Status::invalid_argument, "ERROR_INVALID_ARGUMENT", "An argument is not valid"},
});

} // namespace

std::span<const StatusInfo> all_statuses() { return status_table; }

const StatusInfo& describe(Status status) {
  for (const StatusInfo& info : status_table)
    if (info.status == status) return info;
  return status_table.back();
}

std::string number_text(double value) {
  std::array<char, 32> text{};
  const int size = std::snprintf(text.data(), text.size(), "%.12g", value);
  return {text.data(), static_cast<std::size_t>(size)};
}

} // namespace cairn
