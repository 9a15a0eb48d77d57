import type { Box, GridContent, GridEdit, Point } from "../server/types";
import type { Change } from "./change";
import { grown } from "./geometry";

/** The page's copy of a grid. A cell's centre is at whole coordinates, and ids count row by row. */
export class GridModel {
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

  /** The runs of cells that an edit would change, as they are now. */
  changedBy(edit: GridEdit): GridEdit[] {
    const runs: GridEdit[] = [];
    for (let y = edit.y; y < edit.y + edit.height; ++y)
      for (let x = edit.x; x < edit.x + edit.width; ++x) {
        const blocked = this.blocked[this.nodeOf(x, y)] === 1;
        const cost = this.costs[this.nodeOf(x, y)] ?? 1;
        if (blocked === edit.blocked && cost === edit.cost) continue;
        const run = runs.at(-1);
        if (run?.y === y && run.x + run.width === x && run.blocked === blocked && run.cost === cost)
          ++run.width;
        else runs.push({ op: "set_cells", x, y, width: 1, height: 1, blocked, cost });
      }
    return runs;
  }

  apply(edit: GridEdit): Change {
    const inverse = this.changedBy(edit);
    this.fill(edit);
    return { inverse, revert: () => inverse.forEach((run) => this.fill(run)) };
  }

  private fill({ x, y, width, height, blocked, cost }: GridEdit): void {
    for (let first = this.nodeOf(x, y); first < this.nodeOf(x, y + height); first += this.width) {
      this.blocked.fill(blocked ? 1 : 0, first, first + width);
      this.costs.fill(cost, first, first + width);
    }
  }
}
