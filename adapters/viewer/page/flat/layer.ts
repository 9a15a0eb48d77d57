import { blend, colours, type Rgb } from "../palette";
import type { CrowdStep, Flow, MeshFeatures, Point } from "../server/types";
import type { Trace } from "../state/trace";
import type { Storeys } from "../world/storeys";
import type { Pen } from "./pen";
import type { Raster } from "./raster";

/** What a layer shows of a world's nodes in one frame. */
export interface Frame {
  /** Another object after each edit. */
  edition: object;
  trace: Trace | null;
  moment: number;
  flow: Flow | null;
  /** The mesh as it is built, the obstacles as an agent remembers them, and what a baked mesh holds. */
  mesh?: { built: Point[][] | null; remembered: CrowdStep["remembered"]; features: MeshFeatures | null };
  storeys?: Storeys | undefined;
}

/** Draws a world, with a search or a flow field on it. */
export interface Layer {
  draw: (pen: Pen, frame: Frame) => void;
}

/** Makes a value again only when its key is another object. */
export function keptFor<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  let kept: { key: Key; value: Value } | undefined;
  return (key) => (kept?.key === key ? kept : (kept = { key, value: make(key) })).value;
}

/** Sorts the nodes' shapes by colour, since each change of colour takes a fill of its own. */
export function groupedBy<Shape, Colour>(
  nodes: readonly (readonly [node: number, shape: Shape])[],
  colourOf: (node: number) => Colour,
): Map<Colour, Shape[]> {
  const groups = new Map<Colour, Shape[]>();
  for (const [node, shape] of nodes) {
    const colour = colourOf(node);
    const alike = groups.get(colour) ?? [];
    alike.push(shape);
    groups.set(colour, alike);
  }
  return groups;
}

/** Brighter towards the goal, in bands of equal cost. Null for a node that cannot reach it. */
export function flowColours(flow: Flow): (node: number) => Rgb | null {
  const bands = 24;
  const furthest = flow.costs.reduce((most, cost) => Math.max(most, cost), Number.MIN_VALUE);
  const shades = Array.from({ length: bands + 1 }, (_, band) =>
    blend(colours.ground, colours.flow, 0.08 + 0.66 * (1 - band / bands) ** 1.5 + (band % 2) * 0.05),
  );
  return (node) => {
    const cost = flow.costs[node] ?? -1;
    return cost < 0 ? null : (shades[Math.floor((cost / furthest) * bands)] ?? null);
  };
}

export function paintFlow(
  raster: Raster,
  flow: Flow,
  positionOf: (node: number) => Point | undefined,
): Raster {
  const colourOf = flowColours(flow);
  for (let node = 0; node < flow.costs.length; ++node) {
    const position = positionOf(node);
    if (position !== undefined) raster.paint(position, colourOf(node));
  }
  return raster;
}
