import type { Box, Point } from "../server/types";
import { cellValue, type GridModel } from "../world/grid";
import { cellKey, type Key } from "../world/things";
import type { Drag, Pointer, Tool, ToolContext } from "./tool";

/** The first and last cells under a square brush. Off the grid, the last come before the first. */
export function cellsUnderBrush(grid: GridModel, [x, y]: Point, size: number): Box {
  const [left, low] = [Math.round(x - (size - 1) / 2), Math.round(y - (size - 1) / 2)];
  return [
    Math.max(left, grid.cells[0]),
    Math.max(low, grid.cells[1]),
    Math.min(left + size - 1, grid.cells[2]),
    Math.min(low + size - 1, grid.cells[3]),
  ];
}

export function brushTools({ world, brush }: ToolContext, grid: GridModel): Tool[] {
  function stroke(start: Pointer, blocked: boolean, cost: number): Drag {
    const gesture = Symbol();
    const painted = new Set<number>();
    let last = start.point;
    // Pointer events skip cells, and a wall with gaps is no wall.
    function move({ point }: Pointer) {
      const stamps = Math.ceil(2 * Math.max(Math.abs(point[0] - last[0]), Math.abs(point[1] - last[1]), 0.5));
      const changes = new Map<Key, string>();
      for (let stamp = 1; stamp <= stamps; ++stamp) {
        const along = (axis: 0 | 1) => last[axis] + ((point[axis] - last[axis]) * stamp) / stamps;
        const [left, low, right, high] = cellsUnderBrush(grid, [along(0), along(1)], brush.size.value);
        for (let y = low; y <= high; ++y)
          for (let x = left; x <= right; ++x) {
            const node = grid.nodeOf(x, y);
            if (painted.has(node)) continue;
            painted.add(node);
            changes.set(cellKey(x, y), cellValue(blocked, cost));
          }
      }
      world.edit(changes, gesture);
      last = point;
    }
    move(start);
    return { move };
  }

  const hint = (what: string) => `Drag to ${what}. The right button pans.`;
  return [
    { name: "wall", label: "Wall", key: "w", hint: hint("paint walls"), grab: (at) => stroke(at, true, 1) },
    {
      name: "floor",
      label: "Erase",
      key: "e",
      hint: hint("clear cells"),
      grab: (at) => stroke(at, false, 1),
    },
    {
      name: "cost",
      label: "Terrain",
      key: "t",
      hint: hint("paint cells that cost more or less"),
      grab: (at) => stroke(at, false, brush.cost.value),
    },
  ];
}
