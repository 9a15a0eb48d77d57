import type { Box, Point, SceneContent, SceneEdit, Shape } from "../server/types";
import type { Change } from "./change";
import { boundsOf, distanceToLine, isInside } from "./geometry";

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
export class SceneModel {
  readonly kind = "mesh";
  readonly yUp: boolean;
  readonly bounds: Box;
  /** Each is an outer ring and its holes. */
  readonly outlines: Point[][][];
  /** Ground that came as finished polygons, and the edges of those that are walls. */
  readonly polygons: Point[][];
  readonly walls: Point[][];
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
    for (const obstacle of content.obstacles) this.apply({ op: "add_obstacle", ...obstacle });
    this.bounds = boundsOf([...this.outlines.flat(2), ...content.vertices]);
  }

  obstacleAt(point: Point, reach: number): number | undefined {
    return [...this.obstacles].findLast(([, shape]) =>
      "line" in shape ? distanceToLine(shape.line, point) <= reach : isInside(shape.polygon, point),
    )?.[0];
  }

  apply(edit: SceneEdit): Change {
    const { id } = edit;
    const former = this.obstacles.get(id);
    const inverse: SceneEdit = former ? { op: "add_obstacle", id, ...former } : { op: "remove_obstacle", id };
    if (edit.op === "remove_obstacle") this.obstacles.delete(id);
    else this.obstacles.set(id, "line" in edit ? { line: edit.line } : { polygon: edit.polygon });
    this.nextId = Math.max(this.nextId, id + 1);
    return { inverse: [inverse], revert: () => void this.apply(inverse) };
  }
}
