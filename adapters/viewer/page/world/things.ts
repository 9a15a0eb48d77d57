// To its editors a world is a set of things, each with a key and a value, whichever kind of world it is.

import type { Link } from "../server/types";

/**
 * `cell X Y`, `node ID`, `obstacle ID`, `area ID`, `grid-link ID`, `mesh-link ID`, or `link LOW HIGH` for every
 * edge between two nodes.
 */
export type Key = string;
/** All that there is to a thing, as JSON in one fixed spelling. Null if the world does not have it. */
export type Value = string | null;
export type Change = readonly [key: Key, value: Value];

/** A change for the server, which has the value `seen`. */
export interface Update {
  key: Key;
  seen: Value;
  now: Value;
}

export interface Things {
  /** No thing has had this id or a higher one. */
  nextId: number;
  /** Whether the world has a place for such a thing. */
  holds: (key: Key) => boolean;
  read: (key: Key) => Value;
  write: (key: Key, value: Value) => void;
  /** Those in the world that cannot be without this one. */
  dependentsOf: (key: Key) => Key[];
  /** The route follows the world's address. */
  requestFor: (updates: Update[]) => { route: string; body: object };
}

export const cellKey = (x: number, y: number): Key => `cell ${x} ${y}`;
export const nodeKey = (id: number): Key => `node ${id}`;
export const obstacleKey = (id: number): Key => `obstacle ${id}`;
export const gridLinkKey = (id: number): Key => `grid-link ${id}`;
export const areaKey = (id: number): Key => `area ${id}`;
export const meshLinkKey = (id: number): Key => `mesh-link ${id}`;
export const linkKey = (a: number, b: number): Key => `link ${Math.min(a, b)} ${Math.max(a, b)}`;

export const kindOf = (key: Key) => key.slice(0, key.indexOf(" "));

export function numbersIn(key: Key): [number, number] {
  const [, first, second = first] = key.split(" ");
  return [Number(first), Number(second)];
}

/** Its key is only a number that was free, which two editors may both have taken. */
export const isNumbered = (key: Key) =>
  ["node", "obstacle", "area", "grid-link", "mesh-link"].includes(kindOf(key));

/** The things that it cannot be without. */
export const supportsOf = (key: Key): Key[] => (kindOf(key) === "link" ? numbersIn(key).map(nodeKey) : []);

/** After each of them in this order, no link lacks a node. */
export function inSafeOrder<Item>(items: Iterable<Item>, changeOf: (item: Item) => Change): Item[] {
  const stages: [Item[], Item[], Item[]] = [[], [], []];
  for (const item of items) {
    const [key, value] = changeOf(item);
    stages[kindOf(key) !== "link" ? 1 : value === null ? 0 : 2].push(item);
  }
  return stages.flat();
}

/** Whether the world would still be whole after this one change. */
export function fits(world: Things, [key, value]: Change): boolean {
  if (!world.holds(key)) return false;
  if (value === null) return world.dependentsOf(key).length === 0;
  return supportsOf(key).every((support) => world.read(support) !== null);
}

/** The same changes in a safe order, with the removal of whatever hangs on a thing that is removed. */
export function withDependents(world: Things, changes: Iterable<Change>): Change[] {
  const all = new Map(changes);
  for (const [key, value] of [...all])
    if (value === null) for (const dependent of world.dependentsOf(key)) all.set(dependent, null);
  return inSafeOrder(all, (change) => change);
}

/** The edits that take a numbered thing away, and put it down anew. */
export function replacing(noun: string, { key, seen, now }: Update): object[] {
  const [id] = numbersIn(key);
  return [
    ...(seen === null ? [] : [{ op: `remove_${noun}`, id }]),
    ...(now === null ? [] : [{ op: `add_${noun}`, id, ...(JSON.parse(now) as object) }]),
  ];
}

/** As the server spells them, which leaves out an empty list. */
export const spellTags = (tags: readonly number[] = []) => (tags.length > 0 ? tags : undefined);

/** Of a link on a grid or a mesh. */
export const spellLink = ({ from, to, two_way = true, cost, tags, crossing }: Link) =>
  JSON.stringify({
    from,
    to,
    two_way,
    cost,
    tags: spellTags(tags),
    crossing: crossing === "walk" ? undefined : crossing,
  });

/** The edges of a link, as a waypoint graph's file has them. */
export interface EdgeRecord {
  from: number;
  to: number;
  two_way?: boolean;
  cost?: number;
  tags?: number[];
  name?: unknown;
}

export function linkValue(edges: readonly EdgeRecord[]): Value {
  const spelt = edges.map(({ from, to, two_way = true, cost, tags, name }) =>
    JSON.stringify({ from, to, two_way, cost, tags, name }),
  );
  return spelt.length === 0 ? null : `[${spelt.sort().join()}]`;
}

export const edgesIn = (value: Value) => JSON.parse(value ?? "[]") as EdgeRecord[];

/** Gives a change as it reads once a numbered thing has another id. */
export type Renumbering = (change: Change) => Change;

export function renumbering(former: Key, id: number): Renumbering {
  const moved = (other: number) => (other === numbersIn(former)[0] ? id : other);
  return ([key, value]) => {
    if (key === former) return [`${kindOf(key)} ${id}`, value];
    if (!supportsOf(key).includes(former)) return [key, value];
    const [a, b] = numbersIn(key);
    const edges = edgesIn(value).map((edge) => ({ ...edge, from: moved(edge.from), to: moved(edge.to) }));
    return [linkKey(moved(a), moved(b)), linkValue(edges)];
  };
}
