import {
  BackSide,
  type Box3,
  DirectionalLight,
  HemisphereLight,
  Sphere,
  Vector3,
  DoubleSide,
  EdgesGeometry,
  FrontSide,
  Group,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshLambertMaterial,
  type Plane,
} from "three";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";

/**
 * The geometry of an OBJ file with Z up, in plain grey. Nothing that the file names is fetched. Without
 * `backs`, a face shows only from its front, so that one sees into rooms through their ceilings.
 */
export function buildLevel(
  text: string,
  up: "y" | "z",
  cut: Plane,
  backs: boolean,
): { group: Group; solids: Mesh[] } {
  const faces = new MeshLambertMaterial({
    color: 0x4c5a70,
    side: backs ? DoubleSide : FrontSide,
    flatShading: true,
    clippingPlanes: [cut],
    clipShadows: true,
    shadowSide: BackSide,
    // Links lie on the ground, and must win over it.
    polygonOffset: true,
    polygonOffsetFactor: 2,
    polygonOffsetUnits: 2,
  });
  const creases = new LineBasicMaterial({ color: 0x141a23, clippingPlanes: [cut] });
  const group = new Group();
  const solids: Mesh[] = [];
  for (const part of new OBJLoader().parse(text).children) {
    if (!(part instanceof Mesh)) continue;
    const { geometry } = part as Mesh;
    if (up === "y") geometry.rotateX(Math.PI / 2);
    const solid = new Mesh(geometry, faces);
    solids.push(solid);
    group.add(solid);
    // A ceiling that is not shown would still cast its shadow, and leave its creases in the air.
    solid.castShadow = solid.receiveShadow = backs;
    if (backs) group.add(new LineSegments(new EdgesGeometry(geometry, 25), creases));
  }
  return { group, solids };
}

/** A sky, and a sun whose shadows show which storey lies over which. */
export function buildLights(bounds: Box3): Group {
  const { center, radius } = bounds.getBoundingSphere(new Sphere());
  const reach = 1.2 * radius + 1;
  const sky = new HemisphereLight(0xdde8ff, 0x9aa2b4, 1.25);
  sky.position.set(0, 0, 1);
  const sun = new DirectionalLight(0xfff1dd, 2);
  sun.position.copy(center).addScaledVector(new Vector3(-0.7, 0.12, 0.7), 2 * reach);
  sun.target.position.copy(center);
  sun.castShadow = true;
  sun.shadow.mapSize.set(2048, 2048);
  Object.assign(sun.shadow.camera, {
    left: -reach,
    right: reach,
    bottom: -reach,
    top: reach,
    far: 4 * reach,
  });
  return new Group().add(sky, sun, sun.target);
}
