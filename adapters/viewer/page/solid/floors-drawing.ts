import {
  BufferAttribute,
  BufferGeometry,
  Color,
  DoubleSide,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  type Plane,
} from "three";
import { keptFor } from "../flat/layer";
import { colourInTrace } from "../flat/raster";
import { groundColour } from "../flat/terrain";
import { blend, colours } from "../palette";
import type { Floor, Point } from "../server/types";
import type { Trace } from "../state/trace";
import type { Storeys } from "../world/storeys";
import { geometryOf, Parts } from "./parts";
import { colourOf } from "./zone-drawing";

/** How far above the level floors are drawn. That is more than their triangles stray from the ground. */
export const liftOf = (headroom: number) => headroom / 12;

export const floorColour = blend(colours.wall, colours.node, 0.55);

/** A search has a mesh of its own, whose polygons may have other numbers, so they are known by their corners. */
const nodesByCorners = (trace: Trace) =>
  new Map(trace.answer.polygons.map(([node, corners]) => [String(corners), node]));

/** The polygons of a mesh with storeys, on their ground. */
export class FloorsDrawing extends Parts {
  readonly faces;
  /** The same a little lower. It shows in the hairline cracks between coarse triangles and finer ones. */
  private readonly underlay;
  private readonly portals;
  private readonly walls;
  private readonly nodesOf = keptFor(nodesByCorners);
  private drawn: { floor: Floor; key: string }[] = [];
  private tintedFor: [Trace | null, number] | undefined;

  constructor(
    private readonly storeys: Storeys,
    cut: Plane,
  ) {
    super();
    const clippingPlanes = [cut];
    const offset = { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 };
    const lines = (style: ConstructorParameters<typeof LineBasicMaterial>[0]) =>
      this.own(new LineSegments(new BufferGeometry(), new LineBasicMaterial({ ...style, clippingPlanes })));
    this.faces = this.own(
      new Mesh(
        new BufferGeometry(),
        new MeshBasicMaterial({ vertexColors: true, side: DoubleSide, clippingPlanes, ...offset }),
      ),
    );
    this.underlay = this.own(this.faces.clone());
    this.underlay.position.z = -liftOf(storeys.headroom) / 2;
    this.position.z = liftOf(storeys.headroom);
    this.portals = lines({ color: colourOf(colours.void), transparent: true, opacity: 0.2 });
    this.walls = lines({ color: colourOf(colours.white) });
  }

  /** Draws the polygons that have a corner which is kept, and returns their number. */
  cull(isKept: (corner: Point) => boolean): number {
    const kept = this.storeys.floors.filter(({ corners }) => corners.some(isKept));
    for (const [part, list] of [
      [this.faces, "triangles"],
      [this.portals, "portals"],
      [this.walls, "walls"],
    ] as const) {
      part.geometry.dispose();
      part.geometry = geometryOf(kept.flatMap((floor) => floor[list]));
    }
    const corners = kept.reduce((sum, { triangles }) => sum + triangles.length, 0);
    this.faces.geometry.setAttribute("color", new BufferAttribute(new Float32Array(3 * corners), 3));
    this.underlay.geometry = this.faces.geometry;
    this.drawn = kept.map((floor) => ({ floor, key: String(floor.corners) }));
    this.tintedFor = undefined;
    return kept.length;
  }

  /** By a search as far as it has come, and else by cost. */
  tint(trace: Trace | null, moment: number): void {
    if (this.tintedFor?.[0] === trace && this.tintedFor[1] === moment) return;
    this.tintedFor = [trace, moment];
    const tints = this.faces.geometry.getAttribute("color");
    const colour = new Color();
    let corner = 0;
    for (const { floor, key } of this.drawn) {
      const node = trace ? this.nodesOf(trace).get(key) : undefined;
      const traced = trace && node !== undefined ? colourInTrace(trace, node, moment) : null;
      colourOf(
        traced ?? (floor.cost ? blend(floorColour, groundColour(floor.cost), 0.7) : floorColour),
        colour,
      );
      for (const end = corner + floor.triangles.length; corner < end; ++corner)
        tints.setXYZ(corner, colour.r, colour.g, colour.b);
    }
    tints.needsUpdate = true;
  }
}
