// Cells and the options of a grid, as scripts write them.
#pragma once

#include "call.h"

namespace cairn_lua {

/// The cell that holds a coordinate. One that no grid has stays outside every grid.
int32_t to_cell(double coordinate);

struct Cells {
  cairn_cell_rect area;
  const uint8_t* blocked;
  std::size_t count;
};

/// Reads a list of strings, one for each row. The cells live in a value that is left on the stack.
Cells read_rows(const Call& call, int list);

/// Reads the rules and the plugins from the table at a stack index.
cairn_grid_options read_grid_options(const Call& call, int table, int32_t width, int32_t height);

} // namespace cairn_lua
