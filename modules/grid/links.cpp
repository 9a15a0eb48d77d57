module cairn.grid;

import cairn.core;
import cairn.std;

namespace cairn {
namespace {

constexpr unsigned stored_link = 1;
constexpr unsigned stored_two_way = 2;
constexpr unsigned stored_cost = 4;
constexpr unsigned stored_crossing_shift = 3;

} // namespace

const GridLink* GridLinks::find(LinkId id) const {
  const auto slot = static_cast<std::uint32_t>(id) - 1;
  return slot < slots_.size() && slots_[slot].used && id_of(slot) == id ? &slots_[slot].link : nullptr;
}

bool GridLinks::is_vacant(LinkId id) const {
  const auto slot = static_cast<std::uint32_t>(id) - 1;
  return id >> 32U < generations &&
         (slot < slots_.size() ? !slots_[slot].used
                               : slot < std::max<LinkId>(max_chosen_id, slots_.size() + 1));
}

LinkId GridLinks::add(const GridLink& link, LinkId id) {
  firsts_.grow(index_of({0, height_}));
  auto slot = spare_.empty() ? static_cast<std::uint32_t>(slots_.size()) : spare_.back();
  if (id != 0) slot = static_cast<std::uint32_t>(id) - 1;
  for (; slots_.size() <= slot; slots_.emplace_back())
    spare_.push_back(static_cast<std::uint32_t>(slots_.size()));
  *std::find(spare_.rbegin(), spare_.rend(), slot) = spare_.back();
  spare_.pop_back();
  if (id != 0) slots_[slot].generation = static_cast<std::uint32_t>(id >> 32U);
  slots_[slot].link = link;
  slots_[slot].used = true;
  for (std::uint32_t end = 0; end < 2; ++end)
    slots_[slot].next[end] =
        std::exchange(firsts_.edit(index_of(end == 0 ? link.from : link.to)), 2 * slot + end);
  return id_of(slot);
}

void GridLinks::remove(LinkId id) {
  const auto slot = static_cast<std::uint32_t>(id) - 1;
  Slot& gone = slots_[slot];
  for (std::uint32_t end = 0; end < 2; ++end) {
    std::uint32_t* chain = &firsts_.edit(index_of(end == 0 ? gone.link.from : gone.link.to));
    while (*chain != 2 * slot + end) chain = &slots_[*chain / 2].next[*chain % 2];
    *chain = gone.next[end];
  }
  gone = {.generation = (gone.generation + 1) % generations};
  spare_.push_back(slot);
}

bool GridLinks::have_crossings() const {
  return std::any_of(slots_.begin(), slots_.end(),
                     [](const Slot& slot) { return slot.link.crossing != Crossing::walk; });
}

void GridLinks::write(ByteWriter& writer) const {
  writer.put<std::uint32_t>(static_cast<std::uint32_t>(slots_.size()));
  for (const Slot& slot : slots_) {
    const GridLink& link = slot.link;
    writer.put<std::uint32_t>(slot.generation);
    const unsigned flags = stored_link | (link.two_way ? stored_two_way : 0) | (link.cost ? stored_cost : 0) |
                           static_cast<unsigned>(link.crossing) << stored_crossing_shift;
    writer.put<std::uint8_t>(static_cast<std::uint8_t>(slot.used ? flags : 0));
    if (!slot.used) continue;
    for (const int place : {link.from.x, link.from.y, link.to.x, link.to.y}) writer.put<std::int32_t>(place);
    writer.put<Tags>(link.tags);
    if (link.cost) writer.put<double>(*link.cost);
  }
}

std::optional<GridLink> GridLinks::read_link(ByteReader& reader) {
  const unsigned flags = reader.take<std::uint8_t>();
  if ((flags & stored_link) == 0) return std::nullopt;
  const auto cell = [&] { return Cell{reader.take<std::int32_t>(), reader.take<std::int32_t>()}; };
  GridLink link{
      .from = cell(), .to = cell(), .two_way = (flags & stored_two_way) != 0, .tags = reader.take<Tags>()};
  link.crossing = static_cast<Crossing>(flags >> stored_crossing_shift);
  if ((flags & stored_cost) != 0) link.cost = reader.take<double>();
  return link;
}

Result<LinkId> Grid::add_link(const GridLink& link, LinkId id) {
  if (id != 0 && !links_.is_vacant(id))
    return invalid_argument("a link cannot have the id " + std::to_string(id) +
                            ", which is in use or above " + std::to_string(GridLinks::max_chosen_id));
  for (const Cell end : {link.from, link.to})
    if (!contains(end))
      return invalid_argument("the link's end " + std::to_string(end.x) + "," + std::to_string(end.y) +
                              " is not inside the grid of " + std::to_string(width_) + " by " +
                              std::to_string(height_));
  if (link.from == link.to) return invalid_argument("a link must join two different cells");
  if (link.cost && !(*link.cost >= 0 && in_range(*link.cost)))
    return invalid_argument("a link's cost must be 0 or more, and finite, not " + number_text(*link.cost));
  if (link.crossing > Crossing::manual)
    return invalid_argument("a link's crossing must be walk, instant or manual");
  id = links_.add(link, id);
  note_tags(link.tags);
  for_each_layer([&](GridLayer& layer) { layer.labels.join(link); });
  finish_link_edit(link, {.cheaper = true});
  return id;
}

Result<> Grid::remove_link(LinkId id) {
  if (links_.find(id) == nullptr)
    return invalid_argument("the grid has no link with the id " + std::to_string(id));
  const GridLink link = *links_.find(id);
  links_.remove(id);
  for_each_layer([&](GridLayer& layer) { layer.labels.note_cut(); });
  finish_link_edit(link, {.dearer = true});
  return {};
}

void Grid::finish_link_edit(const GridLink& link, Change::Effect effect) {
  advance_version();
  if (effect.cheaper) cheapened_version_ = version();
  for (const Cell end : {link.from, link.to}) mark_cost_borders({end.x, end.y});
  record(Change::of_arc(node_of(link.from), node_of(link.to), link.plain_cost(), effect));
  if (link.two_way) record(Change::of_arc(node_of(link.to), node_of(link.from), link.plain_cost(), effect));
}

Grid::PricedLink Grid::cheapest_link(Cell from, Cell to, const Filter* filter) const {
  PricedLink best;
  links_.for_each_at(from, false, [&](LinkId id, const GridLink& link, Cell far_end) {
    if (far_end != to || !is_free(to, filter)) return;
    const double cost = price(filter, link.plain_cost(), link.tags);
    if (cost < best.cost || (cost == best.cost && id < best.link)) best = {id, cost};
  });
  return best;
}

LinkId Grid::link_between(NodeId from, NodeId to, const Filter* filter) const {
  if (!links_.any_at(cell_of(from))) return 0;
  const PricedLink cheapest = cheapest_link(cell_of(from), cell_of(to), filter);
  return cheapest.cost < move_cost(cell_of(from), cell_of(to), filter) ? cheapest.link : 0;
}

Crossing Grid::crossing_of(LinkId link) const {
  return links_.find(link) != nullptr ? links_.find(link)->crossing : Crossing::walk;
}

} // namespace cairn
