// What the layers of a Defold tilemap component mean for a grid, and the reading of their tiles.
#pragma once

#include "call.h"

namespace cairn_lua {

/// Pushes a function of the global `tilemap`, or raises an error.
void push_tilemap_function(const Call& call, const char* name);

/// Pushes the rules that the options `walls`, `walkable` and `costs` state. They share nothing with the
/// options.
void push_layer_rules(const Call& call, int options);

struct TileRow {
  /// Stack indexes.
  int url;
  int rules;
  /// Of the leftmost tile.
  int32_t x;
  int32_t y;
  int32_t length;
};

struct CellGround {
  bool blocked;
  double cost;
};

/// Writes what the layers say of each tile in the row, and returns whether any of them is about costs.
bool read_ground(const Call& call, const TileRow& row, CellGround* ground);

} // namespace cairn_lua
