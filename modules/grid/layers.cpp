// The grid as it is for larger units, and for those to which tags are closed.
module cairn.grid;

import cairn.core;
import cairn.std;

namespace cairn {

GridLayer* Grid::find_layer(int size, Tags closed) const {
  for (const Owned<GridLayer>& layer : layers_)
    if (layer->size == size && layer->closed == closed) return layer.get();
  return nullptr;
}

/// Without a layer.
bool Grid::fits(Cell cell, const Filter& filter) const {
  const int size = filter.size();
  if (!contains(cell) || !contains(cell + Cell{size - 1, size - 1})) return false;
  const bool closes_any = closed_by(filter) != 0 && !tags_.empty();
  for (int y = cell.y; y < cell.y + size; ++y) {
    if (std::countr_zero(~rows().word(cell.x, y)) < size) return false;
    for (int x = cell.x; closes_any && x < cell.x + size; ++x)
      if (filter.excludes(tags_[node_of({x, y})])) return false;
  }
  return true;
}

unsigned Grid::filtered_moves(Cell cell, const Filter& filter) const {
  if (const GridLayer* layer = layer_for(&filter)) return moves_on(*layer, cell);
  unsigned around = 0;
  for (int place = 0; place < 9; ++place)
    if (fits(cell + Cell{place % 3 - 1, place / 3 - 1}, filter)) around |= 1U << static_cast<unsigned>(place);
  return moves_[around];
}

/// A query on a huge grid does not wait for all of it.
bool Grid::prepare_for_filter(const Filter& filter, Budget& budget) {
  constexpr std::size_t most_cells_to_wait_for = std::size_t{1} << 22U;
  if (layer_for(&filter) != nullptr) return true;
  const GridLayer* source = &ground_;
  for (const int size : {1, filter.size()}) {
    if (size == 1 && closed_by(filter) == 0) continue;
    GridLayer* layer = find_layer(size, closed_by(filter));
    if (layer == nullptr) {
      if (layers_.size() == max_layers) return true;
      layer = layers_.emplace_back(make<GridLayer>(memory(), width_, height_, links_, memory())).get();
      layer->size = size;
      layer->closed = closed_by(filter);
      layer->source = source;
    }
    if (!build(*layer, budget)) return cell_count() > most_cells_to_wait_for;
    source = layer;
  }
  return true;
}

bool Grid::build(GridLayer& layer, Budget& budget) {
  constexpr int cells_per_work = 24;
  if (layer.is_built()) return true;
  layer.rows.take_memory(layer.building.resume(budget));
  layer.columns.take_memory(layer.building);
  layer.building
      .repeat([&] { return static_cast<std::size_t>(height_); },
              [&](std::size_t /*row*/) {
                const int y = layer.rows_built++;
                derive(layer, {0, y, width_, 1});
                return static_cast<unsigned>(1 + width_ / cells_per_work) + layer.labels.row(y).size();
              })
      .once([&] { layer.rows_built = GridLayer::all_rows; });
  return layer.is_built();
}

void Grid::derive(GridLayer& layer, CellRect area) {
  area.height = std::min(area.y + area.height, layer.rows_built) - area.y;
  if (area.height <= 0) return;
  const BitPlane& source = layer.source->rows;
  layer.overwrite(area, rules_.diagonal == Diagonal::always, [&](Cell first) {
    std::uint64_t free = source.word(first.x, first.y);
    if (layer.size == 1) {
      const int count = std::min(GridLayer::span, area.x + area.width - first.x);
      for (int at = 0; at < count; ++at)
        if ((tags_of(node_of(first + Cell{at, 0})) & layer.closed) != 0) free &= ~(std::uint64_t{1} << at);
      return free;
    }
    for (int up = 1; up < layer.size && free != 0; ++up) free &= source.word(first.x, first.y + up);
    for (int along = 1; along < layer.size; ++along) free &= free >> 1U;
    return free;
  });
}

/// A layer comes after its source.
void Grid::update_layers(CellRect area) {
  for (const Owned<GridLayer>& layer : layers_)
    derive(*layer, cells_in({centre_of({area.x - layer->size + 1, area.y - layer->size + 1}),
                             centre_of({area.x + area.width - 1, area.y + area.height - 1})}));
}

void Grid::begin_label_repair(const Anchor& /*start*/) {
  for_each_layer([](GridLayer& layer) {
    if (layer.is_built() && !layer.labels.exact()) layer.labels.begin_repair();
  });
}

bool Grid::repair_labels(Budget& budget) {
  bool ended = true;
  for_each_layer([&](GridLayer& layer) { ended = ended && layer.labels.repair(budget); });
  return ended;
}

/// Relabelling takes a few times less for a run than a search does for a node.
Budget Grid::label_repair_work() const {
  bool exact = labels().exact();
  std::size_t runs = exact ? 0 : labels().run_count();
  for (const Owned<GridLayer>& layer : layers_) {
    if (!layer->is_built() || layer->labels.exact()) continue;
    exact = false;
    runs += layer->labels.run_count();
  }
  return exact ? Budget() : Budget(runs);
}

} // namespace cairn
