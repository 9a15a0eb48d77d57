module cairn.opened;

import cairn.agents;
import cairn.core;
import cairn.navigation;
import cairn.std;
import cairn.zones;

namespace cairn {
namespace {

/// For an option that is just a member of the request, or of the agent's options.
template <auto member, class Target>
void store_member(Target& target, double value) {
  const auto assign = [&]<class Value>(Value& field) { field = static_cast<Value>(value); };
  if constexpr (std::same_as<Target, Question>)
    assign(target.request.*member);
  else
    assign(target.*member);
}

void store_snap(Question& question, double value) {
  for (End* end : {&question.request.start, &question.request.goal})
    if (value != 0 && end->kind == End::Kind::at) end->kind = End::Kind::near;
}

void store_reach(Question& question, double value) {
  question.request.start.reach = question.request.goal.reach = value;
}

void store_budget(Question& question, double value) {
  question.request.budget = Budget(static_cast<std::uint64_t>(value));
}

void store_within(Question& question, double value) { question.request.within = value; }

void store_radius(Question& question, double value) { question.request.radius = value; }

void store_waypoint_spacing(Question& question, double value) {
  if (!question.waypoints) question.waypoints.emplace();
  question.waypoints->spacing = value;
}

void store_simplify(Question& question, double value) {
  if (!question.waypoints && value == 0) question.waypoints.emplace();
  if (question.waypoints) question.waypoints->simplify = value != 0;
}

constexpr CallSet calls_with_points = Calls::path | Calls::nearest | Calls::queued;
constexpr CallSet calls_with_start = calls_with_points | Calls::cost | Calls::range;
constexpr CallSet calls_with_ends = calls_with_start | Calls::flow | Calls::trace;
constexpr CallSet calls_with_goal =
    Calls::path | Calls::cost | Calls::queued | Calls::trace | Calls::zone_path | Calls::node_path;
constexpr CallSet calls_that_search = calls_with_ends | calls_with_goal;

constexpr double greatest_exact_count = 0x1p53;

constexpr CallOption<Question> request_option_table[] = {
    {{"snap", "Move a blocked end to the nearest free place", calls_with_ends}, store_snap},
    {{"reach", "How far an end may be moved; 5 on a zone", calls_with_ends | Calls::zone_path,
      OptionType::number},
     store_reach},
    {{"partial", "Lead as near as possible to an unreachable goal", calls_with_goal},
     store_member<&Request::partial>},
    {{"any_angle", "Pull a grid path taut around corners", calls_with_points | Calls::trace},
     store_member<&Request::any_angle>},
    {{"from_blocked", "On a grid, leave a blocked start", calls_with_start},
     store_member<&Request::from_blocked>},
    {{"size", "On a grid, the cells that the unit covers each way", calls_with_ends, OptionType::count, 1,
      Filter::max_size},
     store_member<&Request::size>},
    {{"within", "End at the cheapest place no further than this from the goal",
      calls_with_goal | Calls::nearest | Calls::flow, OptionType::number},
     store_within},
    {{"radius", "On a mesh or a zone, the clearance for this query alone", calls_with_ends | Calls::zone_path,
      OptionType::number},
     store_radius},
    {{"budget", "Nodes to expand at most; 100000 on a zone", calls_that_search, OptionType::count, 0,
      greatest_exact_count},
     store_budget},
    {{"time_limit", "Seconds to search at most; 5 on a zone", calls_that_search, OptionType::number},
     store_member<&Request::time_limit>},
    {{"max_path_length", "The most nodes that the path may have", calls_with_points, OptionType::count, 0,
      no_node},
     store_member<&Request::max_path_length>},
    {{"waypoint_spacing",
      "On a zone, the longest stretch between waypoints; 0.5 by default, 0 for corners only",
      Calls::zone_path, OptionType::number},
     store_waypoint_spacing},
    {{.name = "simplify",
      .description = "A zone's short cuts between its nodes",
      .taken_by = Calls::zone_path,
      .on_by_default = true},
     store_simplify},
    {{.name = "restart",
      .description = "Begin again when the world changes",
      .taken_by = Calls::queued,
      .on_by_default = true},
     store_member<&Request::restart>},
};

constexpr CallSet calls_with_agents = Calls::agent | Calls::mesh_agent | Calls::lone_agent;
constexpr double every_group = AgentOptions{}.avoids;

constexpr CallOption<AgentOptions> agent_option_table[] = {
    {{"speed", "Distance for each second; 1 by default", calls_with_agents, OptionType::number},
     store_member<&AgentOptions::speed>},
    {{"stop_distance", "Arrive when the way that is left is no longer than this", calls_with_agents,
      OptionType::number},
     store_member<&AgentOptions::stop_distance>},
    {{"any_angle", "Pull a grid path taut around corners", Calls::agent | Calls::lone_agent},
     store_member<&AgentOptions::any_angle>},
    {{"size", "On a grid, the cells that it covers each way", Calls::agent | Calls::lone_agent,
      OptionType::count, 1, Filter::max_size},
     store_member<&AgentOptions::size>},
    {{"radius", "Above 0, keep clear of walls and of others that have one", Calls::agent, OptionType::number},
     store_member<&AgentOptions::radius>},
    {{"acceleration", "The most by which it changes its velocity in a second", Calls::agent,
      OptionType::number},
     store_member<&AgentOptions::acceleration>},
    {{"priority", "Give way to those with a higher one", Calls::agent, OptionType::number, -infinity},
     store_member<&AgentOptions::priority>},
    {{"hold", "Unless it is walking, give way to nobody", Calls::agent}, store_member<&AgentOptions::hold>},
    {{"groups", "The avoidance groups that it is in", Calls::agent, OptionType::tags, 0, every_group},
     store_member<&AgentOptions::groups>},
    {{"avoids", "The avoidance groups that it avoids", Calls::agent, OptionType::tags, 0, every_group},
     store_member<&AgentOptions::avoids>},
};

} // namespace

Result<> CallOptionInfo::check(double value) const {
  if (value >= least && value <= most) return {};
  return invalid_argument(std::string(name) + " cannot be " + number_text(value) + "; it is " +
                          (value > most ? "at most " + number_text(most) : "at least " + number_text(least)));
}

std::span<const CallOption<Question>> request_options() { return request_option_table; }
std::span<const CallOption<AgentOptions>> agent_options() { return agent_option_table; }

} // namespace cairn
