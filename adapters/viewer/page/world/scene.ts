import type { Area, Box, Point, SceneContent, Shape } from "../server/types";
import { boundsOf, distanceToLine, isInside } from "./geometry";
import { type Key, kindOf, numbersIn, replacing, type Things, type Update, type Value } from "./things";

export function polygonsOf({ polygons, vertices }: SceneContent): Point[][] {
  return polygons.map(({ corners }) => corners.map((corner) => vertices[corner] ?? [0, 0]));
}

export const pointsOf = (shape: Shape) => ("line" in shape ? shape.line : shape.polygon.flat());

export function mapShape(shape: Shape, move: (point: Point) => Point): Shape {
  return "line" in shape
    ? { line: shape.line.map(move) }
    : { polygon: shape.polygon.map((ring) => ring.map(move)) };
}

/** The page's copy of a mesh: the ground, and the obstacles on it. */
export class SceneModel implements Things {
  readonly kind = "mesh";
  readonly yUp: boolean;
  readonly bounds: Box;
  /** Each is an outer ring and its holes. */
  readonly outlines: Point[][][];
  /** Ground that came as finished polygons, and the edges of those that are walls. */
  readonly polygons: Point[][];
  readonly walls: Point[][];
  readonly areas: Area[];
  readonly obstacles = new Map<number, Shape>();
  /** Ids are not used again, since an agent may remember the obstacle that had one. */
  nextId = 0;

  constructor(content: SceneContent) {
    this.yUp = content.y_up ?? true;
    this.outlines = content.outlines.map(({ polygon }) => polygon);
    this.polygons = polygonsOf(content);
    this.walls = this.polygons.flatMap((corners, index) =>
      (content.polygons[index]?.walls ?? []).map((wall) => [...corners, ...corners].slice(wall, wall + 2)),
    );
    this.areas = content.areas ?? [];
    for (const { id, ...shape } of content.obstacles) this.put(id, shape);
    this.bounds = boundsOf([...this.outlines.flat(2), ...content.vertices]);
  }

  obstacleAt(point: Point, reach: number): number | undefined {
    return [...this.obstacles].findLast(([, shape]) =>
      "line" in shape ? distanceToLine(shape.line, point) <= reach : isInside(shape.polygon, point),
    )?.[0];
  }

  holds(key: Key): boolean {
    return kindOf(key) === "obstacle";
  }

  read(key: Key): Value {
    const shape = this.obstacles.get(numbersIn(key)[0]);
    return shape === undefined ? null : JSON.stringify(shape);
  }

  write(key: Key, value: Value): void {
    const [id] = numbersIn(key);
    if (value === null) this.obstacles.delete(id);
    else this.put(id, JSON.parse(value) as Shape);
  }

  dependentsOf(): Key[] {
    return [];
  }

  /** An obstacle is put down anew, since shifts that are added up and undone do not return it exactly. */
  requestFor(updates: Update[]) {
    const edits = updates.flatMap((update) => replacing("obstacle", update));
    return { route: "/edits", body: { edits } };
  }

  private put(id: number, shape: Shape): void {
    this.obstacles.set(id, shape);
    this.nextId = Math.max(this.nextId, id + 1);
  }
}
