// Queries of every sort, which are checked against each other.
#include <algorithm>
#include <limits>
#include <string>

#include "session.hpp"

namespace cairn::fuzz {
namespace {

std::vector<cairn_end> goals(Session& s) {
  return s.list(s.below(4), [&] { return s.end(); });
}

/// Infinite for no path, and negative where the answer promises nothing.
double promised_cost(cairn_status status, const cairn_path& path) {
  if (status == CAIRN_ERROR_NO_PATH || status == CAIRN_PARTIAL_PATH) return unbounded;
  return cairn_has_path(status) && !path.approximate ? path.cost : -1;
}

void require_agreement(double cost, double other, std::string_view claim) {
  require(cost < 0 || other < 0 || same_cost(cost, other),
          std::string(claim) + ": " + std::to_string(cost) + " and " + std::to_string(other));
}

/// A flood shares neither the search nor the cache.
double flooded_cost(cairn_world* world, const cairn_request& request) {
  const cairn_reached* reached = nullptr;
  std::size_t count = 0;
  if (request.goal.kind != cairn_end_node(0).kind || request.any_angle || request.within != CAIRN_NO_WITHIN ||
      cairn_find_range(world, &request, 1e100, &reached, &count) < 0)
    return -1;
  for (const cairn_reached& place : std::span(reached, count))
    if (place.node == request.goal.node) return place.cost;
  return unbounded;
}

void find_and_check(Session& s) {
  cairn_world* const world = s.world();
  cairn_request request = s.request();
  // A few requests come again and again, so that the cache answers some.
  if (s.flag()) {
    const auto start = static_cast<cairn_node>(s.below(3));
    const bool has_nodes = s.subject < Role::mesh;
    request.start = has_nodes ? cairn_end_node(start) : cairn_end_near({1, 4.0 * start, 0});
    request.goal = has_nodes ? cairn_end_node(Choices::span - 1) : cairn_end_near({11, 10, 0});
  }
  cairn_path path{};
  const cairn_status status = cairn_find(world, s.or_null(&request), &path);
  check_path(status, path);
  const double cost = promised_cost(status, path);
  if (cost < 0) return;
  request.cached = false;
  const cairn_status fresh = cairn_find(world, &request, &path);
  require_agreement(cost, promised_cost(fresh, path), "a hit costs what a fresh search does");
  const double flooded = flooded_cost(world, request);
  if (cost < 1e100 || flooded < unbounded)
    require_agreement(cost, flooded, "a search costs what a flood does");
}

void look_along(Session& s) {
  const cairn_world* const world = s.world();
  const cairn_vec3 from = s.point();
  const cairn_vec3 to = s.point();
  const cairn_filter filter = s.filter();
  require(!cairn_line_of_sight(world, from, to, &filter) || cairn_line_of_sight(world, from, to, nullptr),
          "a filter opens no way");
}

void find_in_slices(Session& s) {
  WorldSlot& slot = s.any_slot();
  if (slot.finder == nullptr || s.one_in(16)) s.ok(cairn_finder_create(slot.world, slot.finder.renewed()));
  if (s.flag()) {
    const cairn_request request = s.request();
    s.ok(cairn_finder_start(slot.finder, s.or_null(&request)));
  }
  cairn_path path{};
  check_path(cairn_finder_step(slot.finder, s.budget(), &path), path);
}

void create_queue(Session& s) { s.ok(cairn_queue_create(s.world(), s.queue.renewed())); }

void submit(Session& s) {
  const cairn_request request = s.request();
  cairn_ticket ticket = 0;
  if (s.ok(cairn_queue_submit(s.queue, s.or_null(&request), s.whole<std::int32_t>(3), s.or_null(&ticket))))
    s.tickets.push_back(ticket);
}

void work_on_queue(Session& s) {
  std::size_t size = cairn_queue_size(s.queue);
  if (s.one_in(4) && cairn_queue_cancel(s.queue, s.id_from(s.tickets))) --size;
  s.ok(s.flag() ? cairn_queue_update(s.queue, s.budget())
                : cairn_queue_update_for(s.queue, s.flag() ? 1e6 : -1));
  for (cairn_answer answer; s.flag() && cairn_queue_poll(s.queue, s.or_null(&answer)); --size)
    check_path(answer.status, answer.path);
  require(cairn_queue_size(s.queue) == size, "a request leaves the queue once");
}

void find_batch(Session& s) {
  cairn_world* const world = s.world();
  const std::vector<cairn_request> requests = s.list(s.below(4), [&] { return s.request(); });
  cairn_workers workers = cairn_workers_defaults();
  workers.count = 1 + s.below(2);
  workers.user = &workers;
  if (!s.one_in(16))
    workers.run = [](void* user, void (*task)(void*, std::size_t), void* state) {
      for (std::size_t worker = static_cast<cairn_workers*>(user)->count; worker-- > 0;) task(state, worker);
    };
  if (!s.ok(cairn_find_batch(world, s.or_null(requests.data()), requests.size(), &workers))) return;
  for (std::size_t index = 0; index <= requests.size(); ++index) {
    cairn_path path{};
    const cairn_status status = cairn_batch_answer(world, index, &path);
    check_path(status, path);
    const double cost = promised_cost(status, path);
    if (cost < 0) continue;
    const cairn_status single = cairn_find(world, &requests.at(index), &path);
    require_agreement(cost, promised_cost(single, path), "a batch costs what single queries do");
  }
}

void find_nearest(Session& s) {
  const cairn_request request = s.request();
  const std::vector<cairn_end> ends = goals(s);
  cairn_path path{};
  std::size_t chosen = 0;
  const cairn_status status =
      cairn_find_nearest(s.world(), s.or_null(&request), s.or_null(ends.data()), ends.size(), &path, &chosen);
  check_path(status, path);
  require(!cairn_has_path(status) || chosen < ends.size(), "the nearest goal is one of those given");
}

void find_range(Session& s) {
  const cairn_request request = s.request();
  const double most = s.number();
  const cairn_reached* reached = nullptr;
  std::size_t count = 0;
  if (!s.ok(cairn_find_range(s.world(), s.or_null(&request), most, s.or_null(&reached), &count))) return;
  // A flood keeps what costs exactly the limit, however its sum rounds.
  const double with_slack = most * (1 + 1e-12) + std::numeric_limits<double>::min();
  require(std::ranges::is_sorted(std::span(reached, count), {}, &cairn_reached::cost) &&
              (count == 0 || reached[count - 1].cost <= with_slack),
          "a range is in order, and within its cost");
}

void use_flow_field(Session& s) {
  if (s.field == nullptr || s.one_in(16)) s.ok(cairn_flow_field_create(s.world(), s.field.renewed()));
  if (s.flag()) {
    const cairn_request request = s.request();
    const std::vector<cairn_end> ends = goals(s);
    if (s.ok(cairn_flow_field_find(s.field, s.or_null(&request), s.or_null(ends.data()), ends.size(),
                                   s.flag() ? unbounded : s.number())))
      require(cairn_flow_field_is_current(s.field), "a new field is current");
  }
  const cairn_status updated = s.flag() ? cairn_flow_field_update(s.field, s.budget())
                                        : cairn_flow_field_update_for(s.field, s.flag() ? 1e6 : -1);
  require(updated != CAIRN_SUCCESS || cairn_flow_field_is_current(s.field), "an updated field is current");
  if (cairn_flow_step step; s.ok(cairn_flow_field_read(s.field, s.end(), s.or_null(&step))))
    require(step.cost >= 0 && cairn_in_range(step.point), "a field's step is a number and a point");
  const cairn_node* next = nullptr;
  const double* costs = nullptr;
  const std::size_t size = cairn_flow_field_arrays(s.field, &next, &costs);
  for (std::size_t node = 0; updated == CAIRN_SUCCESS && node < size; ++node)
    require(next[node] == CAIRN_NO_NODE || (next[node] < size && costs[next[node]] <= costs[node]),
            "a field leads downhill");
}

constexpr Call queries[] = {create_queue,   submit,         submit,         work_on_queue, find_and_check,
                            find_and_check, find_and_check, find_and_check, look_along,    find_in_slices,
                            find_batch,     find_nearest,   find_range,     use_flow_field};

} // namespace

std::span<const Call> query_calls() { return queries; }

} // namespace cairn::fuzz
