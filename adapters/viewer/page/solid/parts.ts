import { BufferGeometry, Group, type Material, type Object3D } from "three";
import type { Point } from "../server/types";
import { vectorOf } from "./zone-drawing";

export const geometryOf = (points: readonly Point[]) =>
  new BufferGeometry().setFromPoints(points.map(vectorOf));

type Part = Object3D & { geometry: BufferGeometry; material: Material };

/** A group that frees its parts' geometries and materials with itself. */
export class Parts extends Group {
  private readonly parts: Part[] = [];

  protected own<Kind extends Part>(part: Kind): Kind {
    this.parts.push(part);
    this.add(part);
    return part;
  }

  override dispose(): void {
    super.dispose();
    for (const { geometry, material } of this.parts) {
      geometry.dispose();
      material.dispose();
    }
  }
}
