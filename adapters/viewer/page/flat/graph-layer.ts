import { colours, type Rgb } from "../palette";
import type { Flow, Point } from "../server/types";
import { boundsOf, clamp, flatDistance, longerSide } from "../world/geometry";
import type { GraphModel, Link } from "../world/graph";
import { flowColours, type Frame, groupedBy, keptFor, type Layer, paintFlow } from "./layer";
import { Overview, padded, pixelsFor } from "./overview";
import type { Pen } from "./pen";
import { colourInTrace, Raster, TraceRaster } from "./raster";

/** With more nodes in view, pictures of the whole graph are shown instead of its parts. */
const mostDrawnNodes = 2500;
const heatPixels = 1024;

const paddedBounds = (graph: GraphModel) => padded(boundsOf(graph.positions));

function drawLinks(pen: Pen, graph: GraphModel, width: number, arrowSize: number): void {
  const linksPerStroke = 500;
  const inView = new Map<Rgb, [Point, Point, Link][]>();
  for (const link of graph.links) {
    const [from, to] = [graph.positions[link.from], graph.positions[link.to]];
    if (from === undefined || to === undefined || !pen.view.shows(from, to)) continue;
    const colour = link.tags ? colours.tag : link.twoWay ? colours.line : colours.node;
    if (!inView.has(colour)) inView.set(colour, []);
    inView.get(colour)?.push([from, to, link]);
  }
  for (const [colour, links] of inView)
    for (let first = 0; first < links.length; first += linksPerStroke) {
      pen.begin();
      for (const [from, to, { twoWay }] of links.slice(first, first + linksPerStroke)) {
        pen.line([from, to]);
        if (arrowSize > 0 && !twoWay) pen.chevron(from, to, 0.6, arrowSize);
      }
      pen.stroke(colour, colour === colours.tag ? 2 * width : width);
    }
}

/** The costs and tags of the links that have their own, and room for them. */
function labelLinks(pen: Pen, graph: GraphModel): void {
  const leastPixels = 70;
  for (const { from: tail, to: head, cost, tags } of graph.links) {
    if (cost === undefined && tags === undefined) continue;
    const [from, to] = [graph.positions[tail], graph.positions[head]];
    if (!from || !to || !pen.view.shows(from, to) || flatDistance(from, to) * pen.view.scale < leastPixels)
      continue;
    const parts = [
      cost !== undefined && `cost ${Number(cost.toPrecision(4))}`,
      tags && `tags ${tags.join(", ")}`,
    ];
    // Off the middle, so that the labels of opposite edges stand apart.
    const place: Point = [0.6 * from[0] + 0.4 * to[0], 0.6 * from[1] + 0.4 * to[1]];
    pen.label(parts.filter(Boolean).join(" · "), place, tags ? colours.tag : colours.node, 10);
  }
}

export class GraphLayer implements Layer {
  private readonly overview: (edition: object) => Overview;
  private readonly traceHeat: (edition: object) => TraceRaster;
  private readonly flowHeat: (flow: Flow) => Raster;
  private readonly flowColours = keptFor(flowColours);

  constructor(private readonly graph: GraphModel) {
    const positionOf = (node: number) => graph.positions[node];
    const blank = () => {
      const box = paddedBounds(graph);
      const [width, height] = pixelsFor(box, heatPixels);
      const spacing = Math.sqrt((width * height) / graph.positions.length);
      return new Raster(box, width, height, clamp(Math.ceil(spacing), 1, 8));
    };
    this.overview = keptFor(() => new Overview(paddedBounds(graph), (pen) => drawLinks(pen, graph, 1, 0)));
    this.traceHeat = keptFor(() => new TraceRaster(blank(), positionOf));
    this.flowHeat = keptFor((flow) => paintFlow(blank(), flow, positionOf));
  }

  draw(pen: Pen, frame: Frame): void {
    const inView: [number, Point][] = [];
    const { positions } = this.graph;
    for (let node = 0; node < positions.length && inView.length <= mostDrawnNodes; ++node) {
      const position = positions[node];
      if (position !== undefined && pen.view.shows(position)) inView.push([node, position]);
    }
    if (inView.length > mostDrawnNodes) this.drawFromAfar(pen, frame);
    else this.drawParts(pen, frame, inView);
  }

  private drawFromAfar(pen: Pen, { edition, trace, moment, flow }: Frame): void {
    this.overview(edition).draw(pen);
    pen.context.globalAlpha = 0.85;
    if (flow) this.flowHeat(flow).draw(pen, true);
    if (trace) this.traceHeat(edition).draw(pen, trace, moment, true);
    pen.context.globalAlpha = 1;
  }

  private drawParts(pen: Pen, { trace, moment, flow }: Frame, nodes: [number, Point][]): void {
    const [width, height] = pen.view.size;
    const area = Math.min(width * height, (longerSide(this.graph.bounds) * pen.view.scale) ** 2);
    const radius = clamp(Math.sqrt(area / (nodes.length + 1)) / 11, 2, 6.5);
    drawLinks(pen, this.graph, radius > 4 ? 1.5 : 1, radius > 2.5 ? 7 : 3);

    const drawArcs = (arcs: (readonly [number, number])[], colour: Rgb, arrowheads: boolean) => {
      pen.begin();
      for (const [tail, head] of arcs) {
        const [from, to] = [this.graph.positions[tail], this.graph.positions[head]];
        if (from === undefined || to === undefined || !pen.view.shows(from, to)) continue;
        pen.line([from, to]);
        if (arrowheads) pen.chevron(from, to, 0.62, 1.2 * radius);
      }
      pen.stroke(colour, radius > 4 ? 2 : 1);
    };
    if (flow)
      drawArcs(
        nodes.map(([node]) => [node, flow.next[node] ?? -1]),
        colours.flow,
        true,
      );
    if (trace)
      drawArcs(
        trace.answer.parents.filter(([node]) => trace.stateOf(node, moment) === "closed"),
        colours.closed,
        false,
      );

    const colourOf = (node: number) =>
      (trace && colourInTrace(trace, node, moment)) ?? (flow && this.flowColours(flow)(node)) ?? colours.node;
    for (const [colour, points] of groupedBy(nodes, colourOf)) {
      pen.begin();
      for (const point of points) pen.dot(point, colour === colours.node ? 0.62 * radius : radius);
      pen.fill(colour);
    }
    if (radius < 5) return;
    labelLinks(pen, this.graph);
    for (const [node, position] of nodes) {
      const name = this.graph.nameOf(node);
      if (name !== undefined) pen.label(name.slice(0, 40), position, colours.node, 14);
    }
  }
}
