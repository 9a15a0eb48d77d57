// How a grid is laid out in the baked format. See docs/formats.md.
module cairn.grid;

import cairn.core;
import cairn.std;

namespace cairn {

std::uint32_t Grid::baked_version() const {
  if (links_.have_crossings()) return 3;
  return links_.were_ever_used() ? 2 : 1;
}

void Grid::write(ByteWriter& writer) const {
  writer.put<std::int32_t>(width());
  writer.put<std::int32_t>(height());
  writer.put<Diagonal>(rules().diagonal);
  writer.put<double>(rules().diagonal_cost);
  for (int y = 0; y < height(); ++y)
    for (int x = 0; x < width(); x += 8)
      writer.put<std::uint8_t>(static_cast<std::uint8_t>(rows().word(x, y)));
  writer.put<std::uint8_t>(has_costs() ? 1 : 0);
  for (NodeId node = 0; has_costs() && node < cell_count(); ++node) writer.put<double>(cost_of(node));
  for (NodeId node = 0; (tags_in_use() != 0 || links_.were_ever_used()) && node < cell_count(); ++node)
    writer.put<Tags>(tags_of(node));
  if (links_.were_ever_used()) links_.write(writer);
}

Result<Owned<Grid>> Grid::read(ByteReader& reader, Memory memory) {
  const auto width = reader.take<std::int32_t>();
  const auto height = reader.take<std::int32_t>();
  const GridRules rules{reader.take<Diagonal>(), reader.take<double>()};
  if (!check_size(width, height) ||
      !reader.holds(static_cast<unsigned>(height), static_cast<unsigned>(width + 7) / 8))
    return invalid_argument("it has fewer cells than it says");
  Owned<Grid> made = make<Grid>(memory, width, height, memory);
  Grid& grid = *made;

  Vector<std::uint8_t> blocked(grid.cell_count(), 0, memory);
  unsigned bits = 0;
  for (NodeId node = 0; node < blocked.size(); ++node) {
    bits = grid.cell_of(node).x % 8 == 0 ? reader.take<std::uint8_t>() : bits >> 1U;
    blocked[node] = (bits & 1U) == 0 ? 1 : 0;
  }
  Result<> verdict = grid.set_rules(rules);
  if (verdict) verdict = grid.set_cells({0, 0, width, height}, blocked);
  const bool has_costs = reader.take<std::uint8_t>() != 0 && reader.holds(grid.cell_count(), sizeof(double));
  for (NodeId node = 0; has_costs && verdict && node < grid.cell_count(); ++node)
    verdict = grid.set_cost({grid.cell_of(node).x, grid.cell_of(node).y}, reader.take<double>());
  const bool tagged = !reader.rest().empty() && reader.holds(grid.cell_count(), sizeof(Tags));
  for (NodeId node = 0; tagged && verdict && node < grid.cell_count(); ++node)
    verdict = grid.set_tags({grid.cell_of(node).x, grid.cell_of(node).y}, reader.take<Tags>());
  if (verdict && tagged && !reader.rest().empty())
    verdict = grid.links_.read(reader, [&](const GridLink& link) { return grid.add_link(link); });
  if (!verdict) return verdict.error();
  return {std::move(made)};
}

} // namespace cairn
