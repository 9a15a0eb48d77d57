import type { Box, GraphContent, GraphEdit, Point, ZoneContent } from "../server/types";
import type { Change } from "./change";
import { boundsOf } from "./geometry";

export interface Link {
  readonly from: number;
  readonly to: number;
  readonly twoWay: boolean;
  readonly cost?: number | undefined;
  readonly named?: boolean;
}

const joins = (link: Link, a: number, b: number) =>
  (link.from === a && link.to === b) || (link.from === b && link.to === a);

/** An `add_edge` replaces what is between its nodes, and carries no name. */
function relinking(links: Link[]): GraphEdit[] | null {
  const isPlain = (link: Link) =>
    !link.named &&
    link.from !== link.to &&
    links.every((other) => other === link || !joins(other, link.from, link.to));
  if (!links.every(isPlain)) return null;
  return links.map(({ from, to, twoWay, cost }) => ({ op: "add_edge", from, to, two_way: twoWay, cost }));
}

/** The page's copy of a waypoint graph or a zone. */
export class GraphModel {
  readonly kind = "graph";
  readonly yUp: boolean;
  readonly bounds: Box;
  /** By id, with gaps. */
  readonly positions: (Point | undefined)[] = [];
  readonly names = new Map<number, string>();
  links: readonly Link[];
  /** A zone's nodes hold more than an `add_node` can say. */
  private readonly isZone: boolean;

  constructor(content: GraphContent | ZoneContent) {
    this.yUp = content.format === "cairn-zone" || (content.y_up ?? true);
    this.isZone = content.format === "cairn-zone";
    this.links = content.format === "cairn-zone" ? this.readZone(content) : this.readWaypoints(content);
    this.bounds = boundsOf(this.positions);
  }

  positionOf(node: number): Point | undefined {
    return this.positions[node];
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

  linksBetween(a: number, b: number): Link[] {
    return this.links.filter((link) => joins(link, a, b));
  }

  /** The page adds a link only where there is none, and removes one only in both directions. */
  apply(edit: GraphEdit): Change {
    const links = this.links;
    const node = "id" in edit ? edit.id : edit.from;
    const position = this.positions[node];
    const revert = () => {
      this.links = links;
      this.positions[node] = position;
    };
    switch (edit.op) {
      case "add_node":
      case "move_node":
        this.positions[node] = edit.position;
        return {
          revert,
          inverse: [position ? { op: "move_node", id: node, position } : { op: "remove_node", id: node }],
        };
      case "remove_node": {
        const again = relinking(this.unlink((link) => link.from === node || link.to === node));
        this.positions[node] = undefined;
        const isPlain = again && position && !this.isZone && !this.names.has(node);
        return { revert, inverse: isPlain ? [{ op: "add_node", id: node, position }, ...again] : null };
      }
      case "add_edge":
        this.links = [...links, { from: node, to: edit.to, twoWay: edit.two_way }];
        return { revert, inverse: [{ op: "remove_edge", from: node, to: edit.to, two_way: true }] };
      case "remove_edge":
        return { revert, inverse: relinking(this.unlink((link) => joins(link, node, edit.to))) };
    }
  }

  private unlink(isMeant: (link: Link) => boolean): Link[] {
    const removed = this.links.filter(isMeant);
    this.links = this.links.filter((link) => !isMeant(link));
    return removed;
  }

  private readWaypoints({ nodes, edges }: GraphContent): Link[] {
    for (const { id, x, y, z, name } of nodes) {
      this.positions[id] = z === undefined ? [x, y] : [x, y, z];
      if (name !== undefined) this.names.set(id, typeof name === "string" ? name : JSON.stringify(name));
    }
    return pairUp(
      edges.map(({ from, to, two_way, cost, name }) => ({
        from,
        to,
        twoWay: two_way ?? true,
        cost,
        named: name !== undefined,
      })),
    );
  }

  private readZone({ nodes }: ZoneContent): Link[] {
    for (const { Id, Position } of nodes) this.positions[Id] = [Position.X, Position.Y, Position.Z];
    return pairUp(
      nodes.flatMap(({ Id, Connections }) => Connections.map((to) => ({ from: Id, to, twoWay: false }))),
    );
  }
}

/** Zones and road maps list a two-way link as two opposite ones. */
function pairUp(links: Link[]): Link[] {
  const idLimit = 2 ** 26;
  const paired: Link[] = [];
  const unpaired = new Map<number, number>();
  for (const link of links) {
    const mayPair = !link.twoWay && !link.named;
    const opposite = mayPair ? unpaired.get(link.to * idLimit + link.from) : undefined;
    if (opposite !== undefined && paired[opposite]?.cost === link.cost) {
      paired[opposite] = { ...link, twoWay: true };
      unpaired.delete(link.to * idLimit + link.from);
    } else {
      if (mayPair) unpaired.set(link.from * idLimit + link.to, paired.length);
      paired.push(link);
    }
  }
  return paired;
}
