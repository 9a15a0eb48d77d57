import type { Box, GridContent, Link, Point } from "../server/types";
import { grown } from "./geometry";
import {
  type Key,
  kindOf,
  numbersIn,
  replacing,
  spellLink,
  type Things,
  type Update,
  type Value,
} from "./things";

export const cellValue = (blocked: boolean, cost: number) => `[${blocked},${cost}]`;
const cellIn = (value: Value) => JSON.parse(value ?? cellValue(false, 1)) as [blocked: boolean, cost: number];

const isLink = (key: Key) => kindOf(key) === "grid-link";

/** The page's copy of a grid. A cell's centre is at whole coordinates, and ids count row by row. */
export class GridModel implements Things {
  static readonly maxCells = 4096 * 4096;

  readonly kind = "grid";
  readonly width: number;
  readonly height: number;
  readonly yUp: boolean;
  /** The first cell and the last. */
  readonly cells: Box;
  readonly bounds: Box;
  readonly blocked: Uint8Array;
  readonly costs: Float64Array;
  /** By node, for the cells that have any. */
  readonly tags = new Map<number, readonly number[]>();
  /** By id. */
  readonly links = new Map<number, Link>();
  nextId = 1;

  constructor(content: GridContent) {
    ({ width: this.width, height: this.height, y_up: this.yUp } = content);
    const [left, low] = content.origin ?? [0, 0];
    this.cells = [left, low, left + this.width - 1, low + this.height - 1];
    this.bounds = grown(this.cells, 0.5);
    this.blocked = new Uint8Array(this.width * this.height);
    this.costs = new Float64Array(this.blocked.length).fill(1);
    content.rows.forEach((row, y) => {
      for (let x = 0; x < this.width; ++x) this.blocked[y * this.width + x] = row[x] === "1" ? 1 : 0;
    });
    for (const [x, y, cells, cost] of content.costs)
      this.costs.fill(cost, y * this.width + x, y * this.width + x + cells);
    for (const [x, y, cells, tags] of content.tags)
      for (let cell = 0; cell < cells; ++cell) this.tags.set(y * this.width + x + cell, tags);
    const placed = ([x, y]: Point): Point => [left + x, low + y];
    for (const { id, from, to, ...rest } of content.links ?? [])
      this.putLink(id, { from: placed(from), to: placed(to), ...rest });
  }

  /** The ids of those that have an end in this cell. */
  linksAt(node: number): number[] {
    return [...this.links].flatMap(([id, { from, to }]) =>
      this.nodeAt(from) === node || this.nodeAt(to) === node ? [id] : [],
    );
  }

  positionOf(node: number): Point {
    return [this.cells[0] + (node % this.width), this.cells[1] + Math.floor(node / this.width)];
  }

  nodeOf(x: number, y: number): number {
    return (y - this.cells[1]) * this.width + x - this.cells[0];
  }

  nodeAt(point: Point): number | undefined {
    const [x, y] = [Math.round(point[0]), Math.round(point[1])];
    const [left, low, right, high] = this.cells;
    return x >= left && x <= right && y >= low && y <= high ? this.nodeOf(x, y) : undefined;
  }

  /** A test of whether a link joins two nodes, for the links as they are now. */
  linkTest(): (node: number, other: number) => boolean {
    const pairs = new Set(
      [...this.links.values()].map(({ from, to }) => `${this.nodeAt(from)} ${this.nodeAt(to)}`),
    );
    return (node, other) =>
      pairs.size > 0 && (pairs.has(`${node} ${other}`) || pairs.has(`${other} ${node}`));
  }

  holds(key: Key): boolean {
    return isLink(key) || (kindOf(key) === "cell" && this.nodeAt(numbersIn(key)) !== undefined);
  }

  read(key: Key): Value {
    if (isLink(key)) {
      const link = this.links.get(numbersIn(key)[0]);
      return link === undefined ? null : spellLink(link);
    }
    const node = this.nodeOf(...numbersIn(key));
    return cellValue(this.blocked[node] === 1, this.costs[node] ?? 1);
  }

  write(key: Key, value: Value): void {
    if (isLink(key)) {
      const [id] = numbersIn(key);
      if (value === null) this.links.delete(id);
      else this.putLink(id, JSON.parse(value) as Link);
      return;
    }
    const [node, [blocked, cost]] = [this.nodeOf(...numbersIn(key)), cellIn(value)];
    this.blocked[node] = blocked ? 1 : 0;
    this.costs[node] = cost;
  }

  dependentsOf(): Key[] {
    return [];
  }

  requestFor(updates: Update[]) {
    const edits: { op: string; x: number; y: number; width: number; blocked: boolean; cost: number }[] = [];
    for (const { key, now } of updates.filter(({ key }) => !isLink(key))) {
      const [[x, y], [blocked, cost]] = [numbersIn(key), cellIn(now)];
      const run = edits.at(-1);
      if (run?.y === y && run.x + run.width === x && run.blocked === blocked && run.cost === cost)
        ++run.width;
      else edits.push({ op: "set_cells", x, y, width: 1, blocked, cost });
    }
    const linkEdits = updates.filter(({ key }) => isLink(key)).flatMap((update) => replacing("link", update));
    return { route: "/edits", body: { edits: [...edits, ...linkEdits] } };
  }

  /** The upper bits of an id only count how often a grid has used the lower ones. */
  private putLink(id: number, link: Link): void {
    this.links.set(id, link);
    this.nextId = Math.max(this.nextId, (id % 2 ** 32) + 1);
  }
}
