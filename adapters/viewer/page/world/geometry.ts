import type { Box, Point } from "../server/types";

export const flatDistance = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const clamp = (value: number, least: number, most: number) => Math.min(Math.max(value, least), most);
export const longerSide = (box: Box) => Math.max(box[2] - box[0], box[3] - box[1]);

/** It has some size, even round one point or none. */
export function boundsOf(points: Iterable<Point | undefined>): Box {
  let [left, low, right, high] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const point of points) {
    if (point === undefined) continue;
    left = Math.min(left, point[0]);
    low = Math.min(low, point[1]);
    right = Math.max(right, point[0]);
    high = Math.max(high, point[1]);
  }
  if (left > right) return [0, 0, 100, 100];
  return left === right && low === high
    ? [left - 50, low - 50, left + 50, low + 50]
    : [left, low, right, high];
}

export function isInside(rings: Point[][], [x, y]: Point): boolean {
  let inside = false;
  for (const ring of rings)
    ring.forEach(([ax, ay], index) => {
      const [bx, by] = ring.at(index - 1) ?? [ax, ay];
      if (ay > y !== by > y && x < ax + ((y - ay) * (bx - ax)) / (by - ay)) inside = !inside;
    });
  return inside;
}

/** The place on a segment that is nearest as seen from above, with its height. */
export function nearestOn([ax, ay, az = 0]: Point, [bx, by, bz = 0]: Point, [x, y]: Point): Point {
  const along = (x - ax) * (bx - ax) + (y - ay) * (by - ay);
  const share = clamp(along / ((bx - ax) ** 2 + (by - ay) ** 2 || 1), 0, 1);
  return [ax + share * (bx - ax), ay + share * (by - ay), az + share * (bz - az)];
}

export function distanceToLine(line: Point[], point: Point): number {
  return line.reduce(
    (least, from, index) =>
      Math.min(least, flatDistance(point, nearestOn(from, line[index + 1] ?? from, point))),
    Infinity,
  );
}

export const heightOf = (point: Point) => point[2] ?? 0;

/** The bottom and the top of what stands on these points. */
export function heightRange(points: readonly Point[], height = 0): [number, number] {
  const heights = points.map(heightOf);
  return [heights.reduce((a, b) => Math.min(a, b)), heights.reduce((a, b) => Math.max(a, b)) + height];
}

/** With its first point at the end too. */
export const closed = (ring: readonly Point[]) => [...ring, ...ring.slice(0, 1)];

export const boxCorners = ([x, y]: Point, [u, v]: Point): [number, number][] => [
  [x, y],
  [u, y],
  [u, v],
  [x, v],
];

/** Drops the digits that are finer than `precision`, which a pointer cannot have meant. */
export function rounded(value: number, precision: number): number {
  return Number(value.toFixed(clamp(Math.ceil(-Math.log10(precision)), 0, 12)));
}

export const grown = (box: Box, by: number): Box => [box[0] - by, box[1] - by, box[2] + by, box[3] + by];
