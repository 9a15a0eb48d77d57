import type { Area, Box, Floors, Link, Point, SceneContent, Shape } from "../server/types";
import { boundsOf, distanceToLine, isInside } from "./geometry";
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
    ? { line: shape.line.map(move) }
    : { polygon: shape.polygon.map((ring) => ring.map(move)) };
}

export const spellArea = ({ polygon, cost, tags }: Area) =>
  JSON.stringify({ polygon, cost, tags: spellTags(tags) });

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

  readonly hasStoreys: boolean;

  static ofFloors(floors: Floors): SceneModel {
    const bare = { outlines: [], obstacles: [], polygons: [], vertices: floors.polygons.flat() };
    return new SceneModel({ format: "cairn-scene", ...bare }, floors);
  }

  constructor(content: SceneContent, floors?: Floors) {
    this.hasStoreys = floors !== undefined;
    this.yUp = content.y_up ?? true;
    this.outlines = content.outlines.map(({ polygon }) => polygon);
    this.polygons = floors?.polygons ?? polygonsOf(content);
    this.walls =
      floors?.walls ??
      this.polygons.flatMap((corners, index) =>
        (content.polygons[index]?.walls ?? []).map((wall) => [...corners, ...corners].slice(wall, wall + 2)),
      );
    content.areas?.forEach(({ id, ...area }, index) => this.put(this.areas, id ?? index, area));
    for (const { id, ...link } of content.links ?? []) this.put(this.links, id, link);
    for (const { id, ...shape } of content.obstacles) this.put(this.obstacles, id, shape);
    this.bounds = boundsOf([...this.outlines.flat(2), ...content.vertices]);
  }

  /** Roughly that of the highest storey there. */
  heightAt(point: Point): number {
    const heights = this.polygons
      .filter((corners) => isInside([corners], point))
      .map((corners) => corners.reduce((sum, [, , z = 0]) => sum + z, 0) / corners.length);
    return heights.length > 0 ? Math.max(...heights) : 0;
  }

  obstacleAt(point: Point, reach: number): number | undefined {
    return [...this.obstacles].findLast(([, shape]) =>
      "line" in shape ? distanceToLine(shape.line, point) <= reach : isInside(shape.polygon, point),
    )?.[0];
  }

  areaAt(point: Point): number | undefined {
    return [...this.areas].findLast(([, { polygon }]) => isInside(polygon, point))?.[0];
  }

  linkAt(point: Point, reach: number): number | undefined {
    return [...this.links].findLast(([, { from, to }]) => distanceToLine([from, to], point) <= reach)?.[0];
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
