// Requests and the options of agents: their C structs, and setting those by name.
#include "handles.hpp"

using namespace cairn;
using namespace cairn::c;

namespace {

/// Calls `pair` with each member that the C struct and the engine's have in common.
template <class Plain, class Own, class Pair>
void pair_request_members(Plain& plain, Own& own, Pair pair) {
  pair(plain.approach, own.approach);
  pair(plain.max_path_length, own.max_path_length);
  pair(plain.time_limit, own.time_limit);
  pair(plain.partial, own.partial);
  pair(plain.any_angle, own.any_angle);
  pair(plain.from_blocked, own.from_blocked);
  pair(plain.cost_only, own.cost_only);
  pair(plain.cached, own.cached);
  pair(plain.restart, own.restart);
  pair(plain.size, own.size);
}

template <class Plain, class Own, class Pair>
void pair_agent_members(Plain& plain, Own& own, Pair pair) {
  pair(plain.speed, own.speed);
  pair(plain.stop_distance, own.stop_distance);
  pair(plain.size, own.size);
  pair(plain.any_angle, own.any_angle);
  pair(plain.radius, own.radius);
  pair(plain.acceleration, own.acceleration);
  pair(plain.priority, own.priority);
  pair(plain.hold, own.hold);
  pair(plain.groups, own.groups);
  pair(plain.avoids, own.avoids);
}

constexpr auto member_from_c = [](const auto& plain, auto& own) { own = plain; };
constexpr auto member_to_c = [](auto& plain, const auto& own) { plain = own; };

/// A `cairn_end` cannot grow, as requests begin with two. So a rectangle has its sides where a node would be.
constexpr std::int32_t rectangle_end_kind = 16;
constexpr unsigned rectangle_side_bits = 16;
constexpr int longest_rectangle_side = (1 << rectangle_side_bits) - 1;

/// One that does not fit becomes 0, which is refused.
cairn_node packed_side(int cells) {
  return cells >= 1 && cells <= longest_rectangle_side ? static_cast<cairn_node>(cells) : 0;
}

cairn_end end_to_c(const End& end) {
  if (end.is_rectangle())
    return {rectangle_end_kind, packed_side(end.height) << rectangle_side_bits | packed_side(end.width),
            to_c(end.point), end.reach};
  return {static_cast<std::int32_t>(end.kind), end.id, to_c(end.point), end.reach};
}

End unchecked_end(const cairn_end& end) {
  if (end.kind == rectangle_end_kind)
    return End::rectangle(from_c(end.point), static_cast<int>(end.node & longest_rectangle_side),
                          static_cast<int>(end.node >> rectangle_side_bits));
  return {static_cast<End::Kind>(end.kind), end.node, from_c(end.point), end.reach};
}

/// But for the filter and the smoother.
void read_request(const cairn_request& plain, Request& own) {
  own.start = unchecked_end(plain.start);
  own.goal = unchecked_end(plain.goal);
  own.budget = Budget(plain.budget);
  own.within = within_from_c(plain.within);
  if (plain.has_radius) own.radius = plain.radius;
  pair_request_members(plain, own, member_from_c);
  if (plain.size != 0 || plain.within != 0) return;
  // An initialiser that was written before these two existed leaves both 0.
  own.size = 1;
  own.within.reset();
}

/// Likewise.
void read_agent_options(const cairn_agent_options& plain, AgentOptions& own) {
  pair_agent_members(plain, own, member_from_c);
  if (plain.size == 0) own.size = 1;
  if (plain.radius != 0 || plain.acceleration != 0 || plain.groups != 0 || plain.avoids != 0) return;
  // An initialiser that was written before these existed leaves them all 0.
  const AgentOptions usual;
  own.acceleration = usual.acceleration;
  own.groups = usual.groups;
  own.avoids = usual.avoids;
}

void write_request(cairn_request& plain, const Request& own) {
  plain.start = end_to_c(own.start);
  plain.goal = end_to_c(own.goal);
  plain.budget = own.budget.left();
  plain.within = own.within.value_or(CAIRN_NO_WITHIN);
  plain.has_radius = own.radius.has_value();
  plain.radius = own.radius.value_or(0);
  pair_request_members(plain, own, member_to_c);
}

static_assert(CAIRN_CALL_PATH == Calls::path && CAIRN_CALL_COST == Calls::cost &&
              CAIRN_CALL_NEAREST == Calls::nearest && CAIRN_CALL_RANGE == Calls::range &&
              CAIRN_CALL_FLOW == Calls::flow && CAIRN_CALL_QUEUED == Calls::queued &&
              CAIRN_CALL_ZONE_PATH == Calls::zone_path && CAIRN_CALL_NODE_PATH == Calls::node_path &&
              CAIRN_CALL_AGENT == Calls::agent);
static_assert(CAIRN_MAX_UNIT_SIZE == Filter::max_size);
static_assert(CAIRN_OPTION_COUNT == static_cast<int>(OptionType::count) &&
              CAIRN_OPTION_NUMBER == static_cast<int>(OptionType::number) &&
              CAIRN_OPTION_TAGS == static_cast<int>(OptionType::tags));

template <class Target>
bool describe_option(std::span<const CallOption<Target>> options, std::size_t index,
                     cairn_option_info* info) {
  if (info == nullptr || index >= options.size()) return false;
  const CallOptionInfo& option = options[index];
  *info = {to_c(option.name), to_c(option.description), option.taken_by,
           static_cast<std::int32_t>(option.type)};
  return true;
}

template <class Target>
bool store_option(std::span<const CallOption<Target>> options, const char* name, double value,
                  Target& target) {
  const CallOption<Target>* option = option_named(options, from_c(name));
  if (option == nullptr) return false;
  if (option->type == OptionType::tags && (!option->check(value) || value != std::floor(value))) return false;
  const bool is_count = option->type == OptionType::count;
  if (is_count && !(value >= 0 && (option->is_limit() || value == std::floor(value)))) return false;
  const double most = option->is_limit() ? option->most : std::numeric_limits<int>::max();
  option->store(target, is_count ? std::min(value, most) : value);
  return true;
}

} // namespace

Result<End> cairn::c::from_c(const cairn_end& end) {
  if (!in_range(from_c(end.point))) return check_position(from_c(end.point)).error();
  const bool is_known = end.kind == rectangle_end_kind ||
                        (end.kind >= 0 && end.kind <= static_cast<std::int32_t>(End::Kind::near_node));
  if (!is_known || !(end.reach >= 0))
    return invalid_argument("an end has a negative reach, or is of an unknown kind");
  const End converted = unchecked_end(end);
  if (converted.width == 0 || converted.height == 0)
    return invalid_argument("a goal's width and height must be from 1 to " +
                            std::to_string(longest_rectangle_side));
  return converted;
}

Result<Filter> cairn::c::from_c(const cairn_filter& filter) {
  Filter converted;
  converted.exclude(filter.exclude);
  for (std::size_t tag = 0; tag < tag_count; ++tag) {
    if (filter.weigh[tag] == 1) continue;
    if (const Result<> weighed = converted.weigh(static_cast<Tags>(1U << tag), filter.weigh[tag]); !weighed)
      return weighed.error();
  }
  return converted;
}

Result<Request> cairn::c::from_c(const cairn_request& request) {
  for (const cairn_end* end : {&request.start, &request.goal})
    if (const Result<End> checked = from_c(*end); !checked) return checked.error();
  const Result<Filter> filter = from_c(request.filter);
  if (!filter) return filter.error();
  if (!(request.time_limit >= 0)) return invalid_argument("a time limit must not be negative");
  Request converted{.start = {},
                    .goal = {},
                    .smoother = request.smoother != nullptr ? request.smoother->smoother.get() : nullptr,
                    .filter = *filter};
  read_request(request, converted);
  return converted;
}

Result<AgentOptions> cairn::c::from_c(const cairn_agent_options& options) {
  const Result<Filter> filter = from_c(options.filter);
  if (!filter) return filter.error();
  if (options.belief != nullptr && options.belief->belief() == nullptr)
    return invalid_argument("that world is no belief");
  AgentOptions converted{.smoother = options.smoother != nullptr ? options.smoother->smoother.get() : nullptr,
                         .filter = *filter,
                         .belief = options.belief != nullptr ? options.belief->belief() : nullptr,
                         .scanner = options.scanner != nullptr ? options.scanner->scanner.get() : nullptr};
  read_agent_options(options, converted);
  return converted;
}

cairn_agent_options cairn::c::to_c(const AgentOptions& options) {
  cairn_agent_options plain{};
  pair_agent_members(plain, options, member_to_c);
  plain.filter.exclude = options.filter.excluded();
  for (std::size_t tag = 0; tag < tag_count; ++tag)
    plain.filter.weigh[tag] = options.filter.factor_of(static_cast<Tags>(1U << tag));
  return plain;
}

Result<End> cairn::c::to_world(const cairn_world& world, const cairn_end& end) {
  const Result<End> converted = from_c(end);
  return converted ? world.opened.to_world(*converted) : converted;
}

Result<Request> cairn::c::to_world(const cairn_world& world, const cairn_request& request) {
  Result<Request> converted = from_c(request);
  if (converted)
    if (const Result<> placed = world.opened.to_world(*converted); !placed) return placed.error();
  return converted;
}

cairn_end cairn_end_node(cairn_node node) { return end_to_c(End::node(node)); }
cairn_end cairn_end_at(cairn_vec3 point) { return end_to_c(End::at(from_c(point))); }
cairn_end cairn_end_near(cairn_vec3 point) { return end_to_c(End::near(from_c(point))); }
cairn_end cairn_end_near_node(cairn_vec3 point) { return end_to_c(End::near_node(from_c(point))); }

cairn_end cairn_end_rectangle(cairn_vec3 lowest, int32_t width, int32_t height) {
  return end_to_c(End::rectangle(from_c(lowest), width, height));
}

cairn_filter cairn_filter_defaults() {
  cairn_filter filter{};
  for (double& factor : filter.weigh) factor = 1;
  return filter;
}

cairn_request cairn_request_defaults(cairn_end start, cairn_end goal) {
  cairn_request request{};
  write_request(request, {});
  request.start = start;
  request.goal = goal;
  request.filter = cairn_filter_defaults();
  return request;
}

cairn_agent_options cairn_agent_defaults() { return to_c(AgentOptions{}); }

bool cairn_request_option_at(size_t index, cairn_option_info* info) {
  return describe_option(request_options(), index, info);
}

bool cairn_agent_option_at(size_t index, cairn_option_info* info) {
  return describe_option(agent_options(), index, info);
}

bool cairn_request_set(cairn_request* request, cairn_waypoint_options* waypoints, const char* name,
                       double value) {
  if (request == nullptr) return false;
  Question question;
  read_request(*request, question.request);
  if (waypoints != nullptr) question.waypoints = {waypoints->spacing, waypoints->simplify};
  if (!store_option(request_options(), name, value, question) || (question.waypoints && waypoints == nullptr))
    return false;
  write_request(*request, question.request);
  if (waypoints != nullptr) *waypoints = {question.waypoints->spacing, question.waypoints->simplify};
  return true;
}

bool cairn_agent_options_set(cairn_agent_options* options, const char* name, double value) {
  if (options == nullptr) return false;
  AgentOptions own;
  read_agent_options(*options, own);
  if (!store_option(agent_options(), name, value, own) || own.size == 0) return false;
  pair_agent_members(*options, own, member_to_c);
  return true;
}
