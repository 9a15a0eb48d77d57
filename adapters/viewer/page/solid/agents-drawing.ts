import { BufferAttribute, Color, CylinderGeometry, InstancedMesh, Matrix4, MeshBasicMaterial } from "three";
import type { Rgb } from "../palette";
import type { Point } from "../server/types";
import { Parts } from "./parts";
import { colourOf, vectorOf } from "./zone-drawing";

export interface Figure {
  position: Point;
  radius: number;
  colour: Rgb;
}

/** Of radius and height 1, on the ground. Its side darkens downwards, so that those in a crowd stand apart. */
function upright(): CylinderGeometry {
  const geometry = new CylinderGeometry(1, 1, 1, 16).rotateX(Math.PI / 2).translate(0, 0, 0.5);
  const [positions, normals] = [geometry.getAttribute("position"), geometry.getAttribute("normal")];
  const shades = Float32Array.from({ length: 3 * positions.count }, (_, at) => {
    const corner = Math.floor(at / 3);
    return normals.getZ(corner) > 0.5 ? 1 : 0.08 + 0.4 * positions.getZ(corner);
  });
  return geometry.setAttribute("color", new BufferAttribute(shades, 3));
}

/** Agents as cylinders of their own radius. */
export class AgentsDrawing extends Parts {
  private readonly bodies;

  constructor(most: number) {
    super();
    this.bodies = this.own(new InstancedMesh(upright(), new MeshBasicMaterial({ vertexColors: true }), most));
    // Its bounds would be those of the first frame, and its shader would have no colours unless one is set.
    this.bodies.frustumCulled = false;
    this.bodies.setColorAt(0, new Color());
  }

  show(figures: readonly Figure[], headroom: number): void {
    const { bodies } = this;
    const [matrix, tint] = [new Matrix4(), new Color()];
    bodies.count = figures.length;
    figures.forEach(({ position, radius, colour }, index) => {
      matrix.makeScale(radius, radius, Math.min(4 * radius, 0.8 * headroom)).setPosition(vectorOf(position));
      bodies.setMatrixAt(index, matrix);
      bodies.setColorAt(index, colourOf(colour, tint));
    });
    bodies.instanceMatrix.needsUpdate = true;
    if (bodies.instanceColor) bodies.instanceColor.needsUpdate = true;
  }
}
