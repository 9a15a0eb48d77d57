import type { Box, Floor, Point, StoreysContent } from "../server/types";
import { boundsOf, flatDistance, grown, heightOf, nearestOn, rounded } from "./geometry";

const mostStepsToFollow = 64;

function groupsOf(size: number, points: Point[]): Point[][] {
  return Array.from({ length: points.length / size }, (_, at) => points.slice(at * size, (at + 1) * size));
}

/** Nothing if the triangle does not lie under or over the point. */
function heightIn(triangle: Point[], [x, y]: Point): number[] {
  const weights = triangle.map((_, corner) => {
    const [[ax, ay] = [0, 0], [bx, by] = [0, 0]] = [triangle[(corner + 1) % 3], triangle[(corner + 2) % 3]];
    return (ax - x) * (by - y) - (ay - y) * (bx - x);
  });
  const whole = weights.reduce((sum, weight) => sum + weight);
  if (whole <= 0 || weights.some((weight) => weight < 0)) return [];
  return [triangle.reduce((sum, corner, at) => sum + heightOf(corner) * (weights[at] ?? 0), 0) / whole];
}

/** The ground of a mesh with storeys, as it was built at one revision. */
export class Storeys {
  readonly floors: Floor[];
  readonly headroom: number;
  readonly polygons: Point[][];
  readonly walls: Point[][];
  private readonly boxes: Box[];

  constructor(
    { floors, headroom }: StoreysContent,
    readonly revision: number,
  ) {
    this.floors = floors;
    this.headroom = headroom;
    this.polygons = floors.map(({ corners }) => corners);
    this.walls = floors.flatMap(({ walls }) => groupsOf(2, walls));
    this.boxes = this.polygons.map(boundsOf);
  }

  /** Of the highest storey there. Off the mesh, of the nearest wall. */
  topHeightAt(point: Point): number {
    const heights = this.heightsAt(point);
    return this.tidied(
      heights.length > 0 ? Math.max(...heights) : (this.wallHeights(point, Infinity)[0] ?? 0),
    );
  }

  /** The height of the floor that a point is near. In an obstacle's hole or by a wall, the rim stands for that. */
  floorNear(point: Point): number | undefined {
    const isNear = (height: number) => Math.abs(height - heightOf(point)) <= this.headroom / 2;
    return this.heightsAt(point).find(isNear) ?? this.wallHeights(point, this.headroom).find(isNear);
  }

  /** Puts a point on that floor, if there is one. */
  settle(point: Point): Point {
    return [point[0], point[1], this.tidied(this.floorNear(point) ?? heightOf(point))];
  }

  /** Where one comes who goes straight from a place to over or under another, up and down with the ground. */
  follow(from: Point, to: Point): Point {
    const steps = Math.min(Math.ceil((3 * flatDistance(from, to)) / this.headroom), mostStepsToFollow);
    let height = heightOf(from);
    for (let step = 1; step < steps; ++step) {
      const along = (axis: 0 | 1) => from[axis] + ((to[axis] - from[axis]) * step) / steps;
      height = heightOf(this.settle([along(0), along(1), height]));
    }
    return this.settle([to[0], to[1], height]);
  }

  private tidied(height: number): number {
    return rounded(height, this.headroom / 1000);
  }

  private floorsNear([x, y]: Point, reach: number): Floor[] {
    return this.floors.filter((_, index) => {
      const [left, low, right, high] = grown(this.boxes[index] ?? [0, 0, 0, 0], reach);
      return x >= left && x <= right && y >= low && y <= high;
    });
  }

  private heightsAt(point: Point): number[] {
    return this.floorsNear(point, 0).flatMap(({ triangles }) =>
      groupsOf(3, triangles).flatMap((triangle) => heightIn(triangle, point)),
    );
  }

  /** The nearest wall's comes first. */
  private wallHeights(point: Point, reach: number): number[] {
    return this.floorsNear(point, reach)
      .flatMap(({ walls }) =>
        groupsOf(2, walls).map(([from = point, to = point]) => nearestOn(from, to, point)),
      )
      .sort((a, b) => flatDistance(a, point) - flatDistance(b, point))
      .map(heightOf);
  }
}
