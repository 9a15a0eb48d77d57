import type { Point, Shape } from "../server/types";
import { boundsOf, boxCorners, heightOf, heightRange, rounded } from "../world/geometry";
import { mapShape, pointsOf } from "../world/scene";
import type { Key } from "../world/things";
import type { WorkingCopy } from "../world/working-copy";
import type { Drag, Pointer, ToolContext } from "./tool";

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

/** Moves a point as the pointer has moved at the height of its press, without the digits that rounding adds. */
function shift(start: Pointer, now: Pointer): (point: Point) => Point {
  const [from = start.point, to = now.point] = [start, now].map(({ screen, point, reach }): Point => {
    const place = screen?.unproject(screen.pixel, heightOf(start.point));
    return place ? [rounded(place[0], reach / 20), rounded(place[1], reach / 20)] : point;
  });
  const shifted = (at: Point, axis: 0 | 1) => Number((at[axis] + to[axis] - from[axis]).toPrecision(12));
  return (at) => [shifted(at, 0), shifted(at, 1)];
}

/** Where a drag has taken a shape. Among storeys, it slides over the ground, up and down ramps and stairs. */
export function sliding({ storeys }: ToolContext, shape: Shape, start: Pointer): (now: Pointer) => Shape {
  const [left, low, right, high] = boundsOf(pointsOf(shape));
  const [bottom, top] = heightRange(pointsOf(shape));
  const origin: Point = [(left + right) / 2, (low + high) / 2, (bottom + top) / 2];
  let centre: Point = origin;
  return (now) => {
    const [move, ground] = [shift(start, now), storeys.value];
    if (ground === undefined) return mapShape(shape, move);
    centre = ground.follow(centre, move(origin));
    return mapShape(shape, (point) => ground.follow(centre, move(point)));
  };
}

/** The sketch has the box's corners, or none while it is too thin. */
export function drawingBox({ sketch, storeys }: ToolContext, start: Pointer, end: () => void): Drag {
  const { point, reach } = start;
  return {
    move(now) {
      const opposite = shift(start, now)(point);
      const isThin = Math.min(Math.abs(opposite[0] - point[0]), Math.abs(opposite[1] - point[1])) < reach / 4;
      const corners = boxCorners(point, opposite).map(
        (corner) => storeys.value?.follow(point, corner) ?? corner,
      );
      sketch.value = isThin ? [] : corners;
    },
    end,
  };
}
