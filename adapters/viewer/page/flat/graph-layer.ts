import { colours, type Rgb } from "../palette";
import type { Flow, Point } from "../server/types";
import { boundsOf, clamp, longerSide } from "../world/geometry";
import type { GraphModel } from "../world/graph";
import { flowColours, type Frame, groupedBy, keptFor, type Layer, paintFlow } from "./layer";
import { Overview, padded, pixelsFor } from "./overview";
import type { Pen } from "./pen";
import { colourInTrace, Raster, TraceRaster } from "./raster";

/** With more nodes in view, pictures of the whole graph are shown instead of its parts. */
const mostDrawnNodes = 2500;
const heatPixels = 1024;

const paddedBounds = (graph: GraphModel) => padded(boundsOf(graph.positions));

function drawLinks(pen: Pen, graph: GraphModel, width: number, arrowheads: boolean): void {
  const linksPerStroke = 500;
  let count = 0;
  pen.begin();
  for (const link of graph.links) {
    const from = graph.positions[link.from];
    const to = graph.positions[link.to];
    if (from === undefined || to === undefined || !pen.view.shows(from, to)) continue;
    pen.line([from, to]);
    if (arrowheads && !link.twoWay) pen.chevron(from, to, 0.6, 6);
    if (++count % linksPerStroke === 0) pen.stroke(colours.line, width).begin();
  }
  pen.stroke(colours.line, width);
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
    this.overview = keptFor(
      () => new Overview(paddedBounds(graph), (pen) => drawLinks(pen, graph, 1, false)),
    );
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
    drawLinks(pen, this.graph, radius > 4 ? 1.5 : 1, radius > 2.5);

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
    for (const [node, position] of nodes) {
      const name = this.graph.names.get(node);
      if (name !== undefined) pen.label(name.slice(0, 40), position, colours.node, 14);
    }
  }
}
