import { colours } from "../palette";
import type { Flow, Point } from "../server/types";
import { nodeOfStep, type Trace } from "../state/trace";
import { clamp } from "../world/geometry";
import type { GridModel } from "../world/grid";
import { type Frame, keptFor, type Layer, paintFlow } from "./layer";
import type { Pen } from "./pen";
import { Raster, TraceRaster } from "./raster";
import { drawLinks, groundColour } from "./terrain";

/** A jump goes diagonally first, and then straight. */
function elbow([x, y]: Point, [u, v]: Point): Point {
  const diagonal = Math.min(Math.abs(u - x), Math.abs(v - y));
  return [x + diagonal * Math.sign(u - x), y + diagonal * Math.sign(v - y)];
}

/** A pixel for each cell. */
export class GridLayer implements Layer {
  private readonly cells: (edition: object) => Raster;
  private readonly tags: (tags: GridModel["tags"]) => Raster;
  private readonly flow: (flow: Flow) => Raster;
  private readonly jumps: (trace: Trace) => boolean;
  private readonly trace: TraceRaster;
  private hasCosts = false;

  constructor(private readonly grid: GridModel) {
    const blank = () => new Raster(grid.bounds, grid.width, grid.height);
    const positionOf = (node: number) => grid.positionOf(node);
    const cells = blank();
    this.cells = keptFor(() => {
      this.hasCosts = grid.costs.some((cost) => cost !== 1);
      for (let node = 0; node < grid.blocked.length; ++node)
        cells.set(node, grid.blocked[node] ? colours.wall : groundColour(grid.costs[node] ?? 1));
      return cells;
    });
    this.tags = keptFor((tags) => {
      // A spot in the middle of each cell leaves its colour to be seen, where there are pixels enough for that.
      const fineness = grid.blocked.length <= 512 * 512 ? 3 : 1;
      const spots = new Raster(grid.bounds, fineness * grid.width, fineness * grid.height);
      for (const node of tags.keys()) spots.paint(positionOf(node), colours.tag);
      return spots;
    });
    this.flow = keptFor((flow) => paintFlow(blank(), flow, positionOf));
    this.trace = new TraceRaster(blank(), positionOf);
    this.jumps = keptFor((trace) => {
      const areLinked = grid.linkTest();
      return trace.answer.parents.some(([node, parent]) => {
        const [a, b] = [positionOf(node), positionOf(parent)];
        return (Math.abs(a[0] - b[0]) > 1 || Math.abs(a[1] - b[1]) > 1) && !areLinked(node, parent);
      });
    });
  }

  draw(pen: Pen, { edition, trace, moment, flow }: Frame): void {
    this.cells(edition).draw(pen, true);
    if (flow) this.flow(flow).draw(pen, true);
    const jumps = trace !== null && this.jumps(trace);
    if (trace && !jumps) {
      pen.context.globalAlpha = this.hasCosts ? 0.6 : 1;
      this.trace.draw(pen, trace, moment, true);
      pen.context.globalAlpha = 1;
    }
    if (pen.view.scale >= 7) this.drawCellEdges(pen);
    if (this.grid.tags.size > 0) this.tags(this.grid.tags).draw(pen, true);
    if (trace && jumps) this.drawJumps(pen, trace, moment);
    if (flow) this.drawArrows(pen, flow);
    drawLinks(pen, [...this.grid.links.values()]);
  }

  private cellsInView({ view: { visible } }: Pen) {
    const column = (x: number) => clamp(Math.round(x), this.grid.cells[0], this.grid.cells[2]);
    const row = (y: number) => clamp(Math.round(y), this.grid.cells[1], this.grid.cells[3]);
    return {
      left: column(visible[0]),
      low: row(visible[1]),
      right: column(visible[2]),
      high: row(visible[3]),
    };
  }

  private drawCellEdges(pen: Pen): void {
    const { left, low, right, high } = this.cellsInView(pen);
    const { context, view } = pen;
    const [x, y] = [view.x(left - 0.5), view.y(low - 0.5)];
    context.fillStyle = "rgb(0 0 0 / 0.2)";
    for (let column = left; column <= right; ++column)
      context.fillRect(Math.round(view.x(column - 0.5)), y, 1, (high - low + 1) * view.yScale);
    for (let row = low; row <= high; ++row)
      context.fillRect(x, Math.round(view.y(row - 0.5)), (right - left + 1) * view.scale, 1);
  }

  /** A jump search touches so few cells that they are drawn as a tree, large enough to see. */
  private drawJumps(pen: Pen, trace: Trace, moment: number): void {
    const areLinked = this.grid.linkTest();
    pen.begin();
    for (const [node, parent] of trace.answer.parents) {
      const [from, to] = [this.grid.positionOf(parent), this.grid.positionOf(node)];
      if (trace.stateOf(node, moment) !== "unseen" && pen.view.shows(from, to))
        pen.line(areLinked(node, parent) ? [from, to] : [from, elbow(from, to), to]);
    }
    pen.stroke(colours.closed, 1, 0.85);
    const seen = new Set(trace.answer.steps.slice(0, trace.stepsBy(moment)).map(nodeOfStep));
    for (const state of ["closed", "open"] as const) {
      pen.begin();
      for (const node of seen) {
        const position = this.grid.positionOf(node);
        if (trace.stateOf(node, moment) === state && pen.view.shows(position))
          pen.dot(position, Math.max(0.42 * pen.view.scale, 1.6));
      }
      pen.fill(colours[state]);
    }
  }

  private drawArrows(pen: Pen, flow: Flow): void {
    const leastSpacing = 14;
    const stride = Math.ceil(leastSpacing / pen.view.scale);
    const { left, low, right, high } = this.cellsInView(pen);
    pen.begin();
    for (let y = low - ((low - this.grid.cells[1]) % stride); y <= high; y += stride)
      for (let x = left - ((left - this.grid.cells[0]) % stride); x <= right; x += stride) {
        const next = flow.next[this.grid.nodeOf(x, y)] ?? -1;
        if (next < 0) continue;
        const [u, v] = this.grid.positionOf(next);
        const half = (0.3 * stride) / (Math.hypot(u - x, v - y) || 1);
        const tail: Point = [x - (u - x) * half, y - (v - y) * half];
        const tip: Point = [x + (u - x) * half, y + (v - y) * half];
        pen.line([tail, tip]).chevron(tail, tip, 1, 0.2 * stride * pen.view.scale);
      }
    pen.stroke(colours.white, 1, 0.7);
  }
}
