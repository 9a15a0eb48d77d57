module cairn.navigation;

import cairn.core;
import cairn.std;

namespace cairn {
namespace {

constexpr std::uint64_t ticket_numbers = (std::uint64_t{1} << 33U) - 1;

} // namespace

RequestQueue::RequestQueue(Navigator& navigator, std::uint32_t serial)
    : navigator_(navigator), entries_(navigator.host().memory), free_slots_(navigator.host().memory),
      waiting_(navigator.host().memory), answered_(navigator.host().memory),
      submitted_(first_number_for(serial, ticket_numbers)) {}

RequestQueue::Entry* RequestQueue::find(Ticket ticket) {
  const auto slot = static_cast<std::size_t>(ticket % max_requests);
  return ticket != 0 && slot < entries_.size() && entries_[slot].ticket == ticket ? &entries_[slot] : nullptr;
}

Result<Ticket> RequestQueue::submit(const Request& request, int priority) {
  if (size() == max_requests)
    return invalid_argument("the queue already holds " + std::to_string(max_requests) + " requests");
  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<std::uint32_t>(entries_.size()));
    entries_.push_back({0, {}, Status::in_progress, 0, Path(navigator_.host().memory)});
  }
  Entry& entry = entries_[free_slots_.back()];
  entry.ticket = (submitted_ % ticket_numbers + 1) * max_requests + free_slots_.back();
  entry.request = request;
  free_slots_.pop_back();
  waiting_.push_back({priority, submitted_++, entry.ticket});
  std::push_heap(waiting_.begin(), waiting_.end());
  return entry.ticket;
}

bool RequestQueue::cancel(Ticket ticket) {
  Entry* entry = find(ticket);
  if (entry == nullptr) return false;
  entry->ticket = 0;
  free_slots_.push_back(static_cast<std::uint32_t>(ticket % max_requests));
  if (waiting_.size() > 2 * size() + 64) {
    std::erase_if(waiting_, [&](const Turn& turn) { return find(turn.ticket) == nullptr; });
    std::make_heap(waiting_.begin(), waiting_.end());
  }
  return true;
}

/// The lane of the most urgent request, which is started if it is not under way. Null if there is none.
RequestQueue::Lane* RequestQueue::choose_lane() {
  const auto busy = [&](const Lane& lane) { return find(lane.turn.ticket) != nullptr; };
  for (; !waiting_.empty() && find(waiting_.front().ticket) == nullptr; waiting_.pop_back())
    std::pop_heap(waiting_.begin(), waiting_.end());
  Lane* urgent = nullptr;
  for (Lane& lane : lanes_)
    if (busy(lane) && (urgent == nullptr || urgent->turn < lane.turn)) urgent = &lane;
  if (waiting_.empty() || (urgent != nullptr && waiting_.front() < urgent->turn)) return urgent;

  // With both lanes busy, the more urgent search began later, and so has less to lose.
  const auto idle = std::find_if_not(lanes_.begin(), lanes_.end(), busy);
  Lane& lane = idle != lanes_.end() ? *idle : *urgent;
  std::pop_heap(waiting_.begin(), waiting_.end());
  std::swap(lane.turn, waiting_.back());
  if (idle == lanes_.end())
    std::push_heap(waiting_.begin(), waiting_.end());
  else
    waiting_.pop_back();
  if (!lane.finder) lane.finder = make<Finder>(navigator_.host().memory, navigator_);
  lane.finder->start(find(lane.turn.ticket)->request);
  return &lane;
}

void RequestQueue::run(Budget& budget) {
  constexpr std::uint64_t work_to_locate = 8;
  constexpr std::uint64_t points_per_work = 16;
  while (!budget.spent()) {
    Lane* lane = choose_lane();
    if (lane == nullptr) return;
    Entry& entry = *find(lane->turn.ticket);
    entry.status = navigator_.step(*lane->finder, budget, entry.path);
    if (entry.status == Status::in_progress) return;
    entry.version = navigator_.world().version();
    answered_.push(std::exchange(lane->turn.ticket, 0));
    budget.spend(work_to_locate + entry.path.points.size() / points_per_work);
  }
}

std::optional<RequestQueue::Answer> RequestQueue::poll(Path& path) {
  while (!answered_.empty()) {
    const Entry* entry = find(answered_.pop());
    if (entry == nullptr) continue;
    path = entry->path;
    const Answer answer{entry->ticket, entry->status, entry->version != navigator_.world().version(),
                        entry->request.smoother != nullptr};
    cancel(answer.ticket);
    return answer;
  }
  return std::nullopt;
}

} // namespace cairn
