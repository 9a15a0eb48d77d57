import {
  DoubleSide,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshLambertMaterial,
  type Plane,
  ShapeUtils,
  Vector2,
  Vector3,
} from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";
import { colours, type Rgb } from "../palette";
import type { Area, Link, Point, Shape } from "../server/types";
import { closed, heightRange } from "../world/geometry";
import { pointsOf, type SceneModel } from "../world/scene";
import { liftOf } from "./floors-drawing";
import { geometryOf, Parts } from "./parts";
import { colourOf, vectorOf } from "./zone-drawing";

const stretchesOf = (line: Point[]) => line.slice(1).map((to, at): [Point, Point] => [line[at] ?? to, to]);
const sidesOf = (shape: Shape) =>
  ("line" in shape ? [shape.line] : shape.polygon.map(closed)).flatMap(stretchesOf);
const atHeight = ([x, y]: Point, z: number): Point => [x, y, z];

function capOf(polygon: Point[][]): Point[] {
  // Triangulating drops a ring's last point if that repeats its first, so the indexes are into what it leaves.
  const [outer = [], ...holes] = polygon.map((ring) => ring.map(([x, y]) => new Vector2(x, y)));
  const triangles = ShapeUtils.triangulateShape(outer, holes);
  const corners = [outer, ...holes].flat();
  return triangles.flat().map((index) => corners[index]?.toArray() ?? [0, 0]);
}

/** An obstacle as the prism that it is: three points for each triangle, and two for each edge. */
function prismOf(shape: Shape): { faces: Point[]; edges: Point[] } {
  const [bottom, top] = heightRange(pointsOf(shape), shape.height);
  const quads = sidesOf(shape).map(
    ([a, b]) => [atHeight(a, bottom), atHeight(b, bottom), atHeight(b, top), atHeight(a, top)] as const,
  );
  const cap = "line" in shape ? [] : capOf(shape.polygon).map((point) => atHeight(point, top));
  return {
    faces: [...quads.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]), ...cap],
    edges: quads.flatMap(([a, b, c, d]) => [a, b, b, c, c, d, d, a]),
  };
}

/** An arc, which clears the ledge that a drop's straight line would cut, with a head at each end that it leads to. */
function arrowOf({ from, to, two_way = true }: Link, headroom: number): Point[] {
  const stretches = 10;
  const [tail, head] = [vectorOf(from), vectorOf(to)];
  const rise = Math.abs(head.z - tail.z) / 3 + Math.min(tail.distanceTo(head), headroom) / 4;
  const along = (share: number) =>
    tail
      .clone()
      .lerp(head, share)
      .add(new Vector3(0, 0, 4 * rise * share * (1 - share)));
  const barbsAt = (tip: Vector3, before: Vector3) => {
    const back = before.sub(tip).setLength(headroom / 4);
    const isUpright = from[0] === to[0] && from[1] === to[1];
    const side = new Vector3(isUpright ? 1 : from[1] - to[1], to[0] - from[0], 0).setLength(headroom / 8);
    return [tip, tip.clone().add(back).add(side), tip, tip.clone().add(back).sub(side)];
  };
  const arc = Array.from({ length: stretches + 1 }, (_, at) => along(at / stretches).toArray());
  const barbs = [...barbsAt(head, along(0.9)), ...(two_way ? barbsAt(tail, along(0.1)) : [])];
  return [...stretchesOf(arc).flat(), ...barbs.map((point) => point.toArray())];
}

/** The obstacles, areas and links of a mesh with storeys, as they were when this was made. */
export class FeaturesDrawing extends Parts {
  readonly obstacles;

  constructor(
    scene: SceneModel,
    headroom: number,
    private readonly cut: Plane,
  ) {
    super();
    const clippingPlanes = [cut];
    const prisms = [...scene.obstacles.values()].map(prismOf);
    const solid = new MeshLambertMaterial({
      color: colourOf(colours.crate),
      side: DoubleSide,
      flatShading: true,
      clippingPlanes,
    });
    this.obstacles = this.own(new Mesh(geometryOf(prisms.flatMap(({ faces }) => faces)), solid));
    const edging = new LineBasicMaterial({ color: colourOf(colours.void), clippingPlanes });
    this.own(new LineSegments(geometryOf(prisms.flatMap(({ edges }) => edges)), edging));

    const outlinesOf = (isWanted: (area: Area) => boolean) =>
      [...scene.areas.values()].filter(isWanted).flatMap(sidesOf).flat();
    const arrows = [...scene.links.values()].flatMap((link) => arrowOf(link, headroom));
    this.addLines([...arrows, ...outlinesOf(({ tags }) => Boolean(tags?.length))], colours.tag, headroom);
    this.addLines(
      outlinesOf(({ tags }) => !tags?.length),
      colours.dear,
      headroom,
    );
  }

  private addLines(ends: Point[], colour: Rgb, headroom: number): void {
    if (ends.length === 0) return;
    const geometry = new LineSegmentsGeometry().setPositions(ends.flatMap((end) => vectorOf(end).toArray()));
    const material = new LineMaterial({
      color: colourOf(colour),
      linewidth: 2.5,
      clippingPlanes: [this.cut],
    });
    this.own(new LineSegments2(geometry, material)).position.z = 2 * liftOf(headroom);
  }
}
