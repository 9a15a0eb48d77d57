import type { Area, Box, Link, Point, SceneContent, Shape, StoreysContent } from "../server/types";
import { boundsOf, closed, distanceToLine, heightRange, isInside } from "./geometry";
import { Storeys } from "./storeys";
import {
  type Key,
  kindOf,
  numbersIn,
  replacing,
  spellLink,
  spellTags,
  type Things,
  type Update,
  type Value,
} from "./things";

export function polygonsOf({ polygons, vertices }: SceneContent): Point[][] {
  return polygons.map(({ corners }) => corners.map((corner) => vertices[corner] ?? [0, 0]));
}

export const pointsOf = (shape: Shape) => ("line" in shape ? shape.line : shape.polygon.flat());

export function mapShape(shape: Shape, move: (point: Point) => Point): Shape {
  return "line" in shape
    ? { ...shape, line: shape.line.map(move) }
    : { ...shape, polygon: shape.polygon.map((ring) => ring.map(move)) };
}

export const spellArea = ({ polygon, height, cost, tags }: Area) =>
  JSON.stringify({ polygon, height, cost, tags: spellTags(tags) });

/** The lowest that lies above all others. A scene's areas need a newer format only if their ids have gaps. */
export const idAfter = (things: Map<number, unknown>, first: number) =>
  [...things.keys()].reduce((next, id) => Math.max(next, id + 1), first);

/** What the server's edits call each kind of thing. */
const nouns: Record<string, string> = { obstacle: "obstacle", area: "area", "mesh-link": "link" };
/** A link may have a higher id, but an obstacle may not. */
const highestCountedId = 2 ** 20;

/** The page's copy of a mesh: the ground, and the obstacles, areas and links on it. */
export class SceneModel implements Things {
  readonly kind = "mesh";
  readonly yUp: boolean;
  readonly bounds: Box;
  /** Each is an outer ring and its holes. */
  readonly outlines: Point[][][];
  /** Ground that came as finished polygons, and the edges of those that are walls. */
  readonly polygons: Point[][];
  readonly walls: Point[][];
  readonly areas = new Map<number, Area>();
  readonly links = new Map<number, Link>();
  readonly obstacles = new Map<number, Shape>();
  /** Ids are not used again, since an agent may remember the obstacle that had one. */
  nextId = 0;

  static ofStoreys(content: StoreysContent, revision: number): SceneModel {
    const vertices = content.floors.flatMap(({ corners }) => corners);
    const scene = { ...content, format: "cairn-scene" as const, outlines: [], polygons: [], vertices };
    return new SceneModel(scene, new Storeys(content, revision));
  }

  constructor(
    content: SceneContent,
    /** In place of outlines and polygons. The page's own edits do not change it. */
    readonly storeys?: Storeys,
  ) {
    this.yUp = content.y_up ?? true;
    this.outlines = content.outlines.map(({ polygon }) => polygon);
    this.polygons = polygonsOf(content);
    this.walls = this.polygons.flatMap((corners, index) =>
      (content.polygons[index]?.walls ?? []).map((wall) => [...corners, ...corners].slice(wall, wall + 2)),
    );
    content.areas?.forEach(({ id, ...area }, index) => this.put(this.areas, id ?? index, area));
    for (const { id, ...link } of content.links ?? []) this.put(this.links, id, link);
    for (const { id, ...shape } of content.obstacles) this.put(this.obstacles, id, shape);
    this.bounds = boundsOf([...this.outlines.flat(2), ...content.vertices]);
  }

  /** Whether what stands on the points is on the storey of another. One without a height is on them all. */
  sharesStorey(points: readonly Point[], [, , z]: Point, height = 0): boolean {
    if (this.storeys === undefined || z === undefined) return true;
    const [bottom, top] = heightRange(points, height);
    return z >= bottom - this.storeys.headroom / 2 && z <= top + this.storeys.headroom / 4;
  }

  obstacleAt(point: Point, reach: number): number | undefined {
    // In 3D an obstacle's sides can be pointed at too.
    const isOnSide = (ring: Point[]) => this.storeys && distanceToLine(closed(ring), point) <= reach / 2;
    const isHit = (shape: Shape) =>
      "line" in shape
        ? distanceToLine(shape.line, point) <= reach
        : isInside(shape.polygon, point) || shape.polygon.some(isOnSide);
    return [...this.obstacles].findLast(
      ([, shape]) => isHit(shape) && this.sharesStorey(pointsOf(shape), point, shape.height),
    )?.[0];
  }

  areaAt(point: Point): number | undefined {
    return [...this.areas].findLast(
      ([, { polygon, height }]) =>
        isInside(polygon, point) && this.sharesStorey(polygon.flat(), point, height),
    )?.[0];
  }

  linkAt(point: Point, reach: number): number | undefined {
    return [...this.links].findLast(
      ([, { from, to }]) =>
        distanceToLine([from, to], point) <= reach && this.sharesStorey([from, to], point),
    )?.[0];
  }

  holds(key: Key): boolean {
    return Object.hasOwn(nouns, kindOf(key));
  }

  read(key: Key): Value {
    const [id] = numbersIn(key);
    const spelt = <Thing>(things: Map<number, Thing>, spell: (thing: Thing) => string) => {
      const thing = things.get(id);
      return thing === undefined ? null : spell(thing);
    };
    if (kindOf(key) === "area") return spelt(this.areas, spellArea);
    return kindOf(key) === "obstacle" ? spelt(this.obstacles, JSON.stringify) : spelt(this.links, spellLink);
  }

  write(key: Key, value: Value): void {
    const [id] = numbersIn(key);
    const kind = kindOf(key);
    const things: Map<number, unknown> =
      kind === "obstacle" ? this.obstacles : kind === "area" ? this.areas : this.links;
    if (value === null) things.delete(id);
    else this.put(things, id, JSON.parse(value));
  }

  dependentsOf(): Key[] {
    return [];
  }

  /** A thing is put down anew, since shifts that are added up and undone do not return it exactly. */
  requestFor(updates: Update[]) {
    const edits = updates.flatMap((update) => replacing(nouns[kindOf(update.key)] ?? "", update));
    return { route: "/edits", body: { edits } };
  }

  private put<Thing>(things: Map<number, Thing>, id: number, thing: Thing): void {
    things.set(id, thing);
    if (things !== this.links || id < highestCountedId) this.nextId = Math.max(this.nextId, id + 1);
  }
}
