// The stored form of the labels. See docs/formats.md.
module cairn.meshes.labels;

import cairn.core;
import cairn.mesh.world;
import cairn.meshes.corners;
import cairn.meshes.stops;
import cairn.std;

namespace cairn::meshes {
namespace {

template <class Item, class Put>
void put_lists(ByteWriter& tables, const Vector<std::uint32_t>& firsts, const Vector<Item>& items, Put put) {
  for (std::size_t list = 1; list < firsts.size(); ++list)
    tables.put<std::uint16_t>(static_cast<std::uint16_t>(firsts[list] - firsts[list - 1]));
  for (const Item& item : items) put(item);
}

/// `take` returns whether the item makes sense.
template <class Item, class Take>
bool take_lists(ByteReader& tables, std::size_t count, Vector<std::uint32_t>& firsts, Vector<Item>& items,
                Take take) {
  firsts.assign(1, 0);
  while (firsts.size() <= count) firsts.push_back(firsts.back() + tables.take<std::uint16_t>());
  if (!tables.holds(firsts.back(), sizeof(Item))) return false;
  items.resize(firsts.back());
  return std::all_of(items.begin(), items.end(), take);
}

} // namespace

void HubLabels::save(ByteWriter& tables) const {
  tables.put<double>(unit_);
  put_lists(tables, first_neighbour_, neighbours_, [&](CornerId corner) { tables.put<CornerId>(corner); });
  put_lists(tables, first_entry_, entries_, [&](const Entry& entry) {
    tables.put<std::uint16_t>(entry.hub);
    tables.put<CornerId>(entry.next);
    tables.put<std::uint32_t>(entry.length);
  });
  put_lists(tables, first_bound_, bounds_, [&](const Bound& bound) {
    tables.put<std::uint16_t>(bound.hub);
    tables.put<std::uint16_t>(bound.length);
  });
}

bool HubLabels::restore(ByteReader& tables) {
  Budget unlimited;
  corners_.advance(unlimited);
  const std::size_t count = corners_.size();
  unit_ = tables.take<double>();
  const double least_unit = std::max(length(corners_.ground().bounds().size()), 1.0) / 4.1e9;
  return !corners_.are_too_many() && unit_ >= least_unit && in_range(unit_) &&
         take_lists(tables, count, first_neighbour_, neighbours_,
                    [&](CornerId& corner) { return (corner = tables.take<CornerId>()) < count; }) &&
         take_lists(tables, count, first_entry_, entries_,
                    [&](Entry& entry) {
                      entry = {tables.take<std::uint16_t>(), tables.take<CornerId>(),
                               tables.take<std::uint32_t>()};
                      return entry.hub < count && (entry.next < count || entry.next == no_corner);
                    }) &&
         take_lists(tables, count, first_bound_, bounds_,
                    [&](Bound& bound) {
                      bound = {tables.take<std::uint16_t>(), tables.take<std::uint16_t>()};
                      return bound.hub < count;
                    }) &&
         sights_.advance(corners_, unlimited);
}

} // namespace cairn::meshes
