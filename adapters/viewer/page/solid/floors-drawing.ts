import {
  BufferAttribute,
  BufferGeometry,
  Color,
  DoubleSide,
  Group,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
} from "three";
import { colours, type Rgb } from "../palette";
import type { Floors, Point } from "../server/types";
import { colourOf, vectorOf } from "./zone-drawing";

const geometryOf = (points: readonly Point[]) => new BufferGeometry().setFromPoints(points.map(vectorOf));
const sidesOf = (corners: Point[]) =>
  corners.flatMap((corner, index) => [corners.at(index - 1) ?? corner, corner]);

/** Three corners for each triangle of a convex polygon. */
function fanOf([first, ...rest]: Point[]): Point[] {
  return first ? rest.slice(1).flatMap((corner, index) => [first, rest[index] ?? corner, corner]) : [];
}

/** The polygons of a mesh with storeys, each at the heights of its corners. */
export class FloorsDrawing extends Group {
  readonly faces = new Mesh(
    new BufferGeometry(),
    new MeshBasicMaterial({
      vertexColors: true,
      side: DoubleSide,
      transparent: true,
      opacity: 0.8,
      polygonOffset: true,
      polygonOffsetFactor: 1,
      polygonOffsetUnits: 1,
    }),
  );
  private readonly sides = new LineSegments(
    new BufferGeometry(),
    new LineBasicMaterial({ color: colourOf(colours.void), transparent: true, opacity: 0.3 }),
  );
  private readonly walls = new LineSegments(
    new BufferGeometry(),
    new LineBasicMaterial({ color: colourOf(colours.white) }),
  );
  private tints = new BufferAttribute(new Float32Array(), 3);
  /** The number of the polygon that each drawn corner belongs to. */
  private owners: number[] = [];

  constructor(private readonly floors: Floors) {
    super();
    this.add(this.faces, this.sides, this.walls);
  }

  /** Draws the polygons that have a corner which is kept, and returns their number. */
  cull(isKept: (corner: Point) => boolean): number {
    const kept = [...this.floors.polygons.entries()].filter(([, corners]) => corners.some(isKept));
    this.owners = kept.flatMap(([polygon, corners]) => fanOf(corners).map(() => polygon));
    this.tints = new BufferAttribute(new Float32Array(3 * this.owners.length), 3);
    for (const { geometry } of [this.faces, this.sides, this.walls]) geometry.dispose();
    this.faces.geometry = geometryOf(kept.flatMap(([, corners]) => fanOf(corners))).setAttribute(
      "color",
      this.tints,
    );
    this.sides.geometry = geometryOf(kept.flatMap(([, corners]) => sidesOf(corners)));
    this.walls.geometry = geometryOf(this.floors.walls.filter((ends) => ends.some(isKept)).flat());
    return kept.length;
  }

  tint(tintOf: (polygon: number) => Rgb): void {
    const colour = new Color();
    this.owners.forEach((polygon, corner) => {
      if (polygon !== this.owners[corner - 1]) colourOf(tintOf(polygon), colour);
      this.tints.setXYZ(corner, colour.r, colour.g, colour.b);
    });
    this.tints.needsUpdate = true;
  }

  override dispose(): void {
    super.dispose();
    for (const { geometry, material } of [this.faces, this.sides, this.walls]) {
      geometry.dispose();
      material.dispose();
    }
  }
}
