import type { Signal } from "@preact/signals";
import type { Point } from "../server/types";
import type { Key } from "../world/things";
import type { WorkingCopy } from "../world/working-copy";
import type { Drag, Pointer } from "./tool";

/** Drags a thing. It lets go if someone else changes that, since the key may then be another thing's. */
export function carrying(world: WorkingCopy, key: Key, valueAt: (pointer: Pointer) => string): Drag {
  const gesture = Symbol();
  let held = world.model.read(key);
  return {
    move(pointer) {
      if (held !== null && world.model.read(key) === held)
        world.edit([[key, (held = valueAt(pointer))]], gesture);
    },
  };
}

/** Moves a point as the pointer has moved, without the digits that rounding would add. */
export function shift(start: Point, now: Point): (point: Point) => Point {
  const shifted = (at: Point, axis: 0 | 1) => Number((at[axis] + now[axis] - start[axis]).toPrecision(12));
  return (at) => [shifted(at, 0), shifted(at, 1)];
}

/** The sketch has the box's corners, or none while it is too thin. */
export function drawingBox(
  sketch: Signal<readonly Point[]>,
  { point: [x, y], reach }: Pointer,
  end: () => void,
): Drag {
  return {
    move({ point: [u, v] }) {
      const isThin = Math.min(Math.abs(u - x), Math.abs(v - y)) < reach / 4;
      const corners: Point[] = [
        [x, y],
        [u, y],
        [u, v],
        [x, v],
      ];
      sketch.value = isThin ? [] : corners;
    },
    end,
  };
}
