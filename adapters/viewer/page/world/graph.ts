import type { Box, GraphContent, Point, ZoneContent } from "../server/types";
import { boundsOf } from "./geometry";
import {
  type EdgeRecord,
  edgesIn,
  type Key,
  kindOf,
  linkKey,
  linkValue,
  numbersIn,
  type Things,
  type Update,
  type Value,
} from "./things";

/** An edge as it is drawn. */
export interface Link {
  readonly from: number;
  readonly to: number;
  readonly twoWay: boolean;
  readonly cost: number | undefined;
  readonly tags: readonly number[] | undefined;
}

/** The rest of a node's record, such as its name. */
type Notes = Record<string, unknown>;

const idLimit = 2 ** 26;
const pairOf = (a: number, b: number) => Math.min(a, b) * idLimit + Math.max(a, b);
const nodeIn = (value: string) => JSON.parse(value) as [position: [number, number, number], notes: Notes];

/** Zones and road maps list a two-way link as two opposite ones. */
function linksOf(edges: readonly EdgeRecord[]): Link[] {
  const links = edges.map(({ from, to, two_way = true, cost, tags }) => ({
    from,
    to,
    twoWay: two_way,
    cost,
    tags,
  }));
  const [first, second] = links;
  if (links.length !== 2 || !first || !second || first.from !== second.to) return links;
  const isSame = first.cost === second.cost && String(first.tags) === String(second.tags);
  return isSame ? [{ ...first, twoWay: true }] : links;
}

/** The page's copy of a waypoint graph or a zone. */
export class GraphModel implements Things {
  readonly kind = "graph";
  readonly yUp: boolean;
  readonly bounds: Box;
  readonly isSolid: boolean;
  /** The server takes a point for the node in its cell, wherever a node has been moved to. */
  readonly isOfCells: boolean;
  /** Of the level that a zone was scanned from. */
  readonly levelUp: "y" | "z" | undefined;
  /** By id, with gaps. */
  readonly positions: (Point | undefined)[] = [];
  nextId: number;
  private readonly isZone: boolean;
  private readonly notes: (Notes | undefined)[] = [];
  private readonly edgesByPair = new Map<number, EdgeRecord[]>();
  private drawnLinks: readonly Link[] | null = null;

  constructor(content: GraphContent | ZoneContent) {
    this.isZone = content.format === "cairn-zone";
    this.yUp = content.format === "cairn-zone" || (content.y_up ?? true);
    this.isOfCells = content.format === "cairn-graph" && content.cells === true;
    this.levelUp = content.format === "cairn-zone" ? content.level?.up : undefined;
    if (content.format === "cairn-zone") this.readZone(content);
    else this.readWaypoints(content);
    this.isSolid = this.isZone || this.positions.some((position) => position?.[2] !== undefined);
    this.bounds = boundsOf(this.positions);
    this.nextId = this.positions.length;
  }

  get links(): readonly Link[] {
    return (this.drawnLinks ??= [...this.edgesByPair.values()].flatMap(linksOf));
  }

  positionOf(node: number): Point | undefined {
    return this.positions[node];
  }

  nameOf(node: number): string | undefined {
    const name = this.isZone ? undefined : this.notes[node]?.name;
    return name === undefined || typeof name === "string" ? name : JSON.stringify(name);
  }

  nodeAt([x, y]: Point, reach: number): number | undefined {
    let best: number | undefined;
    let least = reach * reach;
    for (let node = 0; node < this.positions.length; ++node) {
      const at = this.positions[node];
      const squared = at === undefined ? Infinity : (at[0] - x) ** 2 + (at[1] - y) ** 2;
      if (squared < least) [best, least] = [node, squared];
    }
    return best;
  }

  /** The value of that node, were it at this place. */
  placed(node: number, [x, y, z = 0]: Point): string {
    return JSON.stringify([[x, y, z], this.notes[node] ?? {}]);
  }

  /** The value of a plain link. A zone has only one-way edges. */
  linked(from: number, to: number, twoWay: boolean): Value {
    const back = this.isZone && twoWay ? [{ from: to, to: from, two_way: false }] : [];
    return linkValue([{ from, to, two_way: twoWay && !this.isZone }, ...back]);
  }

  holds(key: Key): boolean {
    return kindOf(key) === "node" || kindOf(key) === "link";
  }

  read(key: Key): Value {
    const [id, other] = numbersIn(key);
    if (kindOf(key) === "link") return linkValue(this.edgesByPair.get(pairOf(id, other)) ?? []);
    const position = this.positions[id];
    return position === undefined ? null : this.placed(id, position);
  }

  write(key: Key, value: Value): void {
    const [id, other] = numbersIn(key);
    if (kindOf(key) === "link") {
      if (value === null) this.edgesByPair.delete(pairOf(id, other));
      else this.edgesByPair.set(pairOf(id, other), edgesIn(value));
      this.drawnLinks = null;
      return;
    }
    const [position, notes] = value === null ? [] : nodeIn(value);
    this.positions[id] =
      position && !this.isSolid && position[2] === 0 ? [position[0], position[1]] : position;
    this.notes[id] = notes;
    this.nextId = Math.max(this.nextId, id + 1);
  }

  dependentsOf(key: Key): Key[] {
    const [node] = numbersIn(key);
    const keys: Key[] = [];
    if (kindOf(key) === "node")
      for (const [edge] of this.edgesByPair.values())
        if (edge?.from === node || edge?.to === node) keys.push(linkKey(edge.from, edge.to));
    return keys;
  }

  requestFor(updates: Update[]) {
    const body = { edits: [] as object[], nodes: [] as object[], edges: [] as object[] };
    for (const { key, seen, now } of updates) {
      const [id, other] = numbersIn(key);
      if (kindOf(key) === "link") {
        if (seen !== null) body.edits.push({ op: "remove_edge", from: id, to: other });
        body.edges.push(...edgesIn(now));
      } else if (now === null) {
        body.edits.push({ op: "remove_node", id });
      } else {
        const [position, notes] = nodeIn(now);
        body.edits.push({ op: seen === null ? "add_node" : "move_node", id, position });
        body.nodes.push({ ...notes, id });
      }
    }
    return { route: "/records", body };
  }

  private addEdge(edge: EdgeRecord): void {
    const pair = pairOf(edge.from, edge.to);
    const others = this.edgesByPair.get(pair);
    if (others) others.push(edge);
    else this.edgesByPair.set(pair, [edge]);
  }

  private readWaypoints({ nodes, edges }: GraphContent): void {
    for (const { id, x, y, z, name } of nodes) {
      this.positions[id] = z === undefined ? [x, y] : [x, y, z];
      if (name !== undefined) this.notes[id] = { name };
    }
    for (const edge of edges) this.addEdge(edge);
  }

  private readZone({ nodes }: ZoneContent): void {
    for (const { Id, Position, Connections, ...notes } of nodes) {
      this.positions[Id] = [Position.X, Position.Y, Position.Z];
      this.notes[Id] = notes;
      for (const to of Connections) this.addEdge({ from: Id, to, two_way: false });
    }
  }
}
