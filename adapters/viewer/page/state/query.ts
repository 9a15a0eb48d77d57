import { computed, signal, untracked } from "@preact/signals";
import type { Ends, Filter, Point } from "../server/types";
import type { WorkingCopy } from "../world/working-copy";
import type { Scope } from "./scope";

/** One end of the query. Once it is put on a graph's node, it goes where that node goes. */
export function queryEnd(scope: Scope, world: WorkingCopy) {
  const { model } = world;
  const point = signal<Point | null>(null);
  const node = computed(() => {
    const at = point.value;
    if (model.kind !== "graph" || at === null) return undefined;
    const found = model.positions.findIndex(
      (position) => position?.[0] === at[0] && position[1] === at[1] && position[2] === at[2],
    );
    return found < 0 ? undefined : found;
  });
  scope.effect(() => {
    const [id] = [node.value, world.edition.value];
    const place = id === undefined || model.kind !== "graph" ? undefined : model.positionOf(id);
    if (place && String(place) !== String(point.peek())) untracked(() => (point.value = place));
  });
  /** Among a map's cells a point means the node in its cell, so a node that lies elsewhere must be named. */
  const namedNode = computed(() => {
    const [id] = [node.value, world.edition.value];
    return model.kind === "graph" && model.isOfCells && model.positionOf(id ?? -1) ? id : undefined;
  });
  return { point, namedNode };
}

export type QueryEnd = ReturnType<typeof queryEnd>;

/** As the server takes them; null while one is missing. */
export function endsOf(start: QueryEnd, goal: QueryEnd): Ends | null {
  const [from, to] = [start.point.value, goal.point.value];
  const [from_node, to_node] = [start.namedNode.value, goal.namedNode.value];
  if (from === null || to === null) return null;
  return {
    ...(from_node === undefined ? { from } : { from_node }),
    ...(to_node === undefined ? { to } : { to_node }),
  };
}

/** Which tags are closed to the query and the agents, and which cost more. */
export class FilterChoice {
  readonly closed = signal<readonly number[]>([]);
  readonly dearer = signal<readonly number[]>([]);
  readonly factor = signal(3);
  /** Undefined while it names no tag. */
  readonly chosen = computed<Filter | undefined>(() => {
    const [exclude, dearer] = [this.closed.value, this.dearer.value];
    if (exclude.length + dearer.length === 0) return undefined;
    return { exclude, weigh: Object.fromEntries(dearer.map((tag) => [tag, this.factor.value])) };
  });
}
