#include "handles.hpp"

using namespace cairn;
using namespace cairn::c;

struct cairn_queue {
  cairn_context& context;
  Hold<cairn_world> world;
  /// Of the requests since it was last empty.
  Vector<Hold<cairn_smoother>> smoothers{context.host.memory};
  RequestQueue queue{world->navigator(), context.queues_made++};
  Path path{context.host.memory};
};

namespace {

class CallbackWorkers final : public Workers {
public:
  explicit CallbackWorkers(const cairn_workers& host) : host_(host) {}

  [[nodiscard]] std::size_t count() const override { return host_.count; }
  void run(Task task, void* state) override { host_.run(host_.user, task, state); }

private:
  cairn_workers host_;
};

Workers& own_pool(cairn_world& world, std::size_t count) {
  if (!world.bulk.pool || world.bulk.pool->count() != Threads(count).count())
    world.bulk.pool = make<Threads>(world.context.host.memory, count);
  return *world.bulk.pool;
}

Result<cairn_workers> checked_workers(const cairn_workers* workers) {
  const cairn_workers given = workers != nullptr ? *workers : cairn_workers_defaults();
  if (given.run != nullptr && (given.count == 0 || given.count > Threads::max_count))
    return invalid_argument("there must be from 1 to " + std::to_string(Threads::max_count) + " workers");
  return given;
}

} // namespace

cairn_status cairn_queue_create(cairn_world* world, cairn_queue** queue) {
  if (world == nullptr || queue == nullptr) return refuse_null(world);
  *queue = new_handle<cairn_queue>(world->context, world);
  return CAIRN_SUCCESS;
}

void cairn_queue_destroy(cairn_queue* queue) { delete_handle(queue); }

cairn_status cairn_queue_submit(cairn_queue* queue, const cairn_request* request, int32_t priority,
                                cairn_ticket* ticket) {
  if (queue == nullptr || request == nullptr || ticket == nullptr) return refuse_null(queue);
  *ticket = 0;
  if (const Result<> alive = check_alive(*queue->world); !alive) return queue->context.report(alive);
  if (queue->queue.size() == 0) queue->smoothers.clear();
  const Result<Request> converted = to_world(*queue->world, *request);
  const Result<Ticket> submitted = converted ? queue->queue.submit(*converted, priority) : converted.error();
  if (!submitted) return queue->context.report(submitted);
  *ticket = *submitted;
  if (std::none_of(queue->smoothers.begin(), queue->smoothers.end(),
                   [&](const Hold<cairn_smoother>& held) { return held.get() == request->smoother; }))
    queue->smoothers.emplace_back(const_cast<cairn_smoother*>(request->smoother));
  return CAIRN_SUCCESS;
}

bool cairn_queue_cancel(cairn_queue* queue, cairn_ticket ticket) {
  return queue != nullptr && queue->queue.cancel(ticket);
}

cairn_status cairn_queue_update(cairn_queue* queue, uint64_t budget) {
  if (queue == nullptr) return CAIRN_ERROR_INVALID_ARGUMENT;
  const Result<> alive = check_alive(*queue->world);
  if (alive) queue->queue.update(Budget(budget));
  return queue->context.report(alive);
}

cairn_status cairn_queue_update_for(cairn_queue* queue, double milliseconds) {
  if (queue == nullptr) return CAIRN_ERROR_INVALID_ARGUMENT;
  if (const Result<> alive = check_alive(*queue->world); !alive) return queue->context.report(alive);
  const Result<Deadline> deadline = deadline_in(milliseconds);
  if (deadline) queue->queue.update_until(*deadline);
  return queue->context.report(deadline);
}

size_t cairn_queue_size(const cairn_queue* queue) { return queue != nullptr ? queue->queue.size() : 0; }

bool cairn_queue_poll(cairn_queue* queue, cairn_answer* answer) {
  const std::optional<RequestQueue::Answer> polled =
      queue != nullptr && answer != nullptr ? queue->queue.poll(queue->path) : std::nullopt;
  if (polled)
    *answer = {polled->ticket, static_cast<cairn_status>(polled->status), polled->stale,
               queue->world->opened.graph_navigator() != nullptr && !polled->smoothed,
               to_file(*queue->world, queue->path)};
  return polled.has_value();
}

cairn_workers cairn_workers_defaults() { return {}; }

cairn_status cairn_find_batch(cairn_world* world, const cairn_request* requests, size_t count,
                              const cairn_workers* workers) {
  if (world == nullptr || (requests == nullptr && count > 0)) return refuse_null(world);
  const Result<cairn_workers> given = checked_workers(workers);
  if (!given) return world->context.report(given);
  world->bulk.requests.clear();
  for (const cairn_request& request : std::span(requests, count)) {
    const Result<Request> converted = to_world(*world, request);
    if (!converted)
      return world->context.refuse("request " + std::to_string(world->bulk.requests.size()) + ": " +
                                   converted.error().message);
    world->bulk.requests.push_back(*converted);
  }
  if (!world->bulk.batch) world->bulk.batch = make<Batch>(world->context.host.memory, world->navigator());
  CallbackWorkers lent(*given);
  world->bulk.batch->find_all(world->bulk.requests,
                              given->run != nullptr ? lent : own_pool(*world, given->count));
  world->bulk.moved_paths.clear();
  if (world->opened.frame().origin != Cell{})
    for (const Batch::Answer& answer : world->bulk.batch->answers())
      world->opened.to_file(world->bulk.moved_paths.emplace_back(answer.path));
  return CAIRN_SUCCESS;
}

cairn_status cairn_mesh_rebuild_with_workers(cairn_world* world, uint64_t budget,
                                             const cairn_workers* workers) {
  if (!cairn_level_get_options(world, nullptr)) return cairn_mesh_rebuild(world, budget);
  const Result<cairn_workers> given = checked_workers(workers);
  if (!given) return world->context.report(given);
  CallbackWorkers lent(*given);
  Workers& chosen = given->run != nullptr ? lent : own_pool(*world, given->count);
  return world->opened.mesh()->rebuild(Budget(budget), chosen) ? CAIRN_SUCCESS : CAIRN_IN_PROGRESS;
}

cairn_status cairn_batch_answer(cairn_world* world, size_t index, cairn_path* path) {
  if (path != nullptr) *path = {};
  if (world == nullptr || path == nullptr) return refuse_null(world);
  if (!world->bulk.batch || index >= world->bulk.batch->answers().size())
    return world->context.refuse("the latest batch has no request " + std::to_string(index));
  const Batch::Answer& answer = world->bulk.batch->answers()[index];
  const Vector<Path>& moved = world->bulk.moved_paths;
  *path = view_of(*world, moved.empty() ? answer.path : moved[index]);
  return report_query(world->context, answer.status);
}
