import {
  BufferAttribute,
  BufferGeometry,
  CanvasTexture,
  Color,
  Group,
  LineBasicMaterial,
  LineSegments,
  Points,
  PointsMaterial,
  SRGBColorSpace,
  Vector3,
} from "three";
import { Line2 } from "three/addons/lines/Line2.js";
import { LineGeometry } from "three/addons/lines/LineGeometry.js";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { blankCanvas } from "../flat/pen";
import { colours, type Rgb } from "../palette";
import type { Flow, Point } from "../server/types";
import { longerSide } from "../world/geometry";
import type { GraphModel, Link } from "../world/graph";

export const vectorOf = ([x, y, z = 0]: Point) => new Vector3(x, y, z);
export const colourOf = ([red, green, blue]: Rgb, into = new Color()) =>
  into.setRGB(red / 255, green / 255, blue / 255, SRGBColorSpace);

function disc(): CanvasTexture {
  const context = blankCanvas(64, 64);
  context.fillStyle = "white";
  context.arc(32, 32, 30, 0, 2 * Math.PI);
  context.fill();
  return new CanvasTexture(context.canvas);
}

/** A line that is wider than one pixel, and shows faintly through whatever hides it. */
export class Ribbon extends Group {
  private readonly lines: Line2[];
  private points: readonly Point[] | null = null;

  constructor(colour: Rgb, linewidth: number) {
    super();
    const color = colourOf(colour);
    this.lines = [{ opacity: 0.3, depthTest: false }, {}].map(
      (style) =>
        new Line2(new LineGeometry(), new LineMaterial({ color, linewidth, transparent: true, ...style })),
    );
    this.add(...this.lines);
  }

  follow(points: readonly Point[] | null): void {
    this.visible = points !== null && points.length > 1;
    if (points === null || points === this.points || !this.visible) return;
    this.points = points;
    const geometry = new LineGeometry().setFromPoints(points.map(vectorOf));
    for (const line of this.lines) {
      line.geometry.dispose();
      line.geometry = geometry;
    }
  }
}

/** A graph's nodes and links, as they were when this was made. */
export class ZoneDrawing extends Group {
  /** The typical length of a link. */
  readonly spacing: number;
  /** The nodes that the last `cull` kept. */
  drawn: number[] = [];
  private readonly nodes;
  private readonly links;
  private readonly marks;
  private readonly tints;

  constructor(private readonly graph: GraphModel) {
    super();
    const coordinates = new Float32Array(3 * graph.positions.length);
    graph.positions.forEach(
      (position, node) => position && vectorOf(position).toArray(coordinates, 3 * node),
    );
    const places = new BufferAttribute(coordinates, 3);
    const lengths = graph.links
      .slice(0, 1000)
      .map(({ from, to }) =>
        new Vector3()
          .fromArray(coordinates, 3 * from)
          .distanceTo(new Vector3().fromArray(coordinates, 3 * to)),
      )
      .sort((a, b) => a - b);
    // Nodes are sized by it, and would cover a graph that has only a few.
    this.spacing = Math.min(lengths[Math.floor(lengths.length / 4)] || 1, longerSide(graph.bounds) / 12);

    const geometry = (indexes: number) =>
      new BufferGeometry()
        .setAttribute("position", places)
        .setIndex(new BufferAttribute(new Uint32Array(indexes), 1));
    this.tints = new BufferAttribute(new Float32Array(coordinates.length), 3);
    this.nodes = new Points(
      geometry(graph.positions.length).setAttribute("color", this.tints),
      new PointsMaterial({ size: 1.2 * this.spacing, map: disc(), alphaTest: 0.5, vertexColors: true }),
    );
    this.links = new LineSegments(
      geometry(2 * graph.links.length),
      new LineBasicMaterial({ color: colourOf(colours.node), transparent: true, opacity: 0.22 }),
    );
    this.marks = new LineSegments(new BufferGeometry(), new LineBasicMaterial({ vertexColors: true }));
    this.add(this.links, this.marks, this.nodes);
  }

  /** With a flow field, a node's only link is the one that leads to the goal. */
  cull(isKept: (position: Point) => boolean, flow: Flow | null): void {
    const kept = this.graph.positions.map((position) => position !== undefined && isKept(position));
    this.drawn = kept.flatMap((isDrawn, node) => (isDrawn ? [node] : []));
    const ends: number[] = [];
    for (const { from, to } of this.graph.links)
      if (kept[from] && kept[to] && (!flow || flow.next[from] === to || flow.next[to] === from))
        ends.push(from, to);
    this.mark(
      this.graph.links.filter(({ from, to, twoWay, tags }) => (tags ?? !twoWay) && kept[from] && kept[to]),
    );
    this.links.material.opacity = flow ? 0.8 : 0.22;
    for (const [{ geometry }, indexes] of [
      [this.nodes, this.drawn],
      [this.links, ends],
    ] as const) {
      if (geometry.index === null) continue;
      geometry.index.set(indexes).needsUpdate = true;
      geometry.setDrawRange(0, indexes.length);
    }
  }

  /** Tagged links get their colour, and one-way links an arrowhead. */
  private mark(links: Link[]): void {
    const points: Vector3[] = [];
    const tints: number[] = [];
    for (const { from, to, twoWay, tags } of links) {
      const placeOf = (node: number) => vectorOf(this.graph.positions[node] ?? [0, 0]);
      const [tail, head] = [placeOf(from), placeOf(to)];
      const tip = tail.clone().lerp(head, 0.7);
      const back = tail
        .clone()
        .sub(head)
        .setLength(0.3 * this.spacing);
      const side = new Vector3(-back.y, back.x, 0).multiplyScalar(0.6);
      const barbs = twoWay
        ? []
        : [tip, tip.clone().add(back).add(side), tip, tip.clone().add(back).sub(side)];
      for (const point of [tail, head, ...barbs]) {
        points.push(point);
        tints.push(...colourOf(tags ? colours.tag : colours.white));
      }
    }
    this.marks.geometry.dispose();
    this.marks.geometry = new BufferGeometry()
      .setFromPoints(points)
      .setAttribute("color", new BufferAttribute(new Float32Array(tints), 3));
  }

  tint(tintOf: (node: number) => Rgb): void {
    const converted = new Map<Rgb, Color>();
    for (const node of this.drawn) {
      const tint = tintOf(node);
      const colour = converted.get(tint) ?? colourOf(tint);
      converted.set(tint, colour);
      this.tints.setXYZ(node, colour.r, colour.g, colour.b);
    }
    this.tints.needsUpdate = true;
  }

  override dispose(): void {
    super.dispose();
    this.nodes.material.map?.dispose();
    for (const { geometry, material } of [this.nodes, this.links, this.marks]) {
      geometry.dispose();
      material.dispose();
    }
  }
}
