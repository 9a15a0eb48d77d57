import type { Content } from "../server/types";
import { longerSide } from "./geometry";
import { GraphModel } from "./graph";
import { GridModel } from "./grid";
import { SceneModel } from "./scene";

export type Model = GridModel | GraphModel | SceneModel;

export function modelOf(content: Content): Model {
  if (content.format === "cairn-grid") return new GridModel(content);
  return content.format === "cairn-scene" ? new SceneModel(content) : new GraphModel(content);
}

/** Whether the views and tools that were made for one will serve for the other. */
function isAlike(a: Model, b: Model): boolean {
  if (a.kind !== b.kind || a.yUp !== b.yUp) return false;
  if (a.kind === "graph" && b.kind === "graph" && a.isSolid !== b.isSolid) return false;
  if (a.kind === "mesh" && b.kind === "mesh" && a.storeys?.headroom !== b.storeys?.headroom) return false;
  // Edits change the bounds of a graph, and of floors, which come with the obstacles cut out.
  const hasLooseBounds = a.kind === "graph" || (a.kind === "mesh" && a.storeys !== undefined);
  const leeway = hasLooseBounds ? 4 * Math.min(longerSide(a.bounds), longerSide(b.bounds)) : 0;
  return a.bounds.every((side, index) => Math.abs(side - (b.bounds[index] ?? side)) <= leeway);
}

/** Makes the model the same as a newer one, so that nobody loses their place. False if they are too unlike. */
export function takeOver(model: Model, newer: Model): boolean {
  if (!isAlike(model, newer)) return false;
  Object.assign(model, newer, { bounds: model.bounds, nextId: Math.max(model.nextId, newer.nextId) });
  return true;
}
