import {
  Box3,
  type Intersection,
  type Mesh,
  PerspectiveCamera,
  Plane,
  Raycaster,
  Scene,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import type { Pointer, Screen } from "../editing/tool";
import { keptFor } from "../flat/layer";
import { colours, seriesColour } from "../palette";
import type { Point } from "../server/types";
import type { SearchRun } from "../state/search-run";
import type { Workspace } from "../state/workspace";
import { type Pixel, reachInPixels, type View } from "../view";
import { clamp, rounded } from "../world/geometry";
import { buildLevel, buildLights } from "./level";
import { aim, fieldOfView, type Orbit, orbitToFit, slid, turned, unitsPerPixel } from "./orbit";
import { colourOf, Ribbon, vectorOf } from "./zone-drawing";

export type Showing = ReturnType<Workspace["showing"]>;

/** A 3D world over its level. The constructor throws if the browser has no WebGL. */
export abstract class SolidView implements View {
  private readonly renderer;
  protected readonly scene = new Scene();
  protected readonly camera = new PerspectiveCamera(fieldOfView);
  private readonly bounds = new Box3();
  /** Whatever lies above it is left out, to open up the storeys below. */
  protected readonly cut = new Plane(new Vector3(0, 0, -1), 0);
  private readonly path = new Ribbon(colours.path, 4.5);
  private readonly styles: Ribbon[] = [];
  private readonly addLevel: (text: string) => void;
  private lift = 0;
  private solids: Mesh[] = [];
  private culledFor: unknown[] = [];
  protected size: Pixel = [1, 1];

  constructor(
    canvas: HTMLCanvasElement,
    protected readonly workspace: Workspace,
    private readonly run: SearchRun,
    places: readonly (Point | undefined)[],
    levelUp?: () => "y" | "z" | undefined,
  ) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true });
    this.renderer.localClippingEnabled = true;
    this.renderer.setClearColor(colourOf(colours.void));
    Object.assign(this.renderer.shadowMap, { enabled: true, autoUpdate: false, needsUpdate: true });
    for (const place of places) if (place) this.bounds.expandByPoint(vectorOf(place));
    if (this.bounds.isEmpty()) this.bounds.setFromCenterAndSize(new Vector3(), new Vector3(20, 20, 0));
    this.scene.add(buildLights(this.bounds), this.path);

    this.addLevel = keptFor((text) => {
      const { group, solids } = buildLevel(
        text,
        levelUp?.() ?? workspace.world.summary.peek().level?.up ?? "y",
        this.cut,
        // A scan takes faces from either side, and a mesh only from the front.
        workspace.model.kind === "graph",
      );
      this.scene.add(group);
      this.solids = solids;
      this.renderer.shadowMap.needsUpdate = true;
    });
  }

  draw(size: Pixel): void {
    const { workspace, renderer } = this;
    if (String(size) !== String(this.size)) renderer.setDrawingBufferSize(size[0], size[1], devicePixelRatio);
    this.size = size;
    aim(this.camera, this.orbit(), size);
    const level = workspace.level.answer.value;
    if (level !== null) this.addLevel(level);

    const showing = workspace.showing(this.run);
    const { path, smoothed } = showing;
    this.lift = this.drawWorld(showing);

    const curves = [...(smoothed ?? [])].filter(([style]) => style !== "none");
    while (this.styles.length < curves.length) {
      const ribbon = new Ribbon(seriesColour(this.styles.length), 3.5);
      this.styles.push(ribbon);
      this.scene.add(ribbon);
    }
    this.styles.forEach((ribbon, index) => ribbon.follow(curves[index]?.[1].points ?? null));
    this.path.follow(smoothed ? null : path);
    for (const ribbon of [this.path, ...this.styles]) ribbon.position.z = 2 * this.lift;
    renderer.render(this.scene, this.camera);
  }

  project(point: Point): Pixel | null {
    const { x, y, z } = vectorOf(point)
      .setZ((point[2] ?? 0) + this.lift)
      .project(this.camera);
    return Math.abs(z) > 1 ? null : [((x + 1) / 2) * this.size[0], ((1 - y) / 2) * this.size[1]];
  }

  locate(pixel: Pixel, carrying = false): Pointer | null {
    const hits = this.casterAt(pixel)
      .intersectObjects([...this.solids, ...this.surfaces()])
      .filter(({ point }) => this.cut.distanceToPoint(point) >= 0);
    const hit = hits.find((candidate) => this.stopsPointer?.(candidate)) ?? hits[0];
    const { node, point: nodePosition } =
      (carrying ? undefined : this.nodeAt?.(pixel, hit?.distance ?? Infinity)) ?? {};
    // Without a level under it, the pointer stays at the height at which it last was.
    const height = this.workspace.hover.value?.point[2] ?? this.orbit().focus.z;
    const place = nodePosition ? vectorOf(nodePosition) : (hit?.point ?? this.unproject(pixel, height));
    if (place === null) return null;
    const unit = unitsPerPixel(place.distanceTo(this.camera.position), this.size);
    const coordinate = (value: number) => rounded(value, unit / 2);
    const point: Point = nodePosition ?? [coordinate(place.x), coordinate(place.y), coordinate(place.z)];
    const screen: Screen = {
      pixel: [...pixel],
      project: (other) => this.project(other),
      unproject: (other, z) => this.unproject(other, z)?.toArray() ?? null,
    };
    return { point, node, reach: reachInPixels * unit, screen };
  }

  moveCamera(by: Pixel, mainButton: boolean): void {
    this.workspace.orbit.value = mainButton ? turned(this.orbit(), by) : slid(this.orbit(), by, this.size);
  }

  /** Coming nearer also brings the focus towards what is pointed at. */
  zoom(factor: number, at: Pixel): void {
    const orbit = this.orbit();
    const fitting = orbitToFit(this.bounds, this.size).distance;
    const distance = clamp(orbit.distance / factor, fitting / 500, fitting * 4);
    const target = factor > 1 ? this.locate(at)?.point : undefined;
    const focus = orbit.focus.clone();
    if (target)
      focus.lerp(this.bounds.clampPoint(vectorOf(target), new Vector3()), 1 - distance / orbit.distance);
    this.workspace.orbit.value = { ...orbit, distance, focus };
  }

  dispose(): void {
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }

  private casterAt([x, y]: Pixel): Raycaster {
    const caster = new Raycaster();
    caster.setFromCamera(new Vector2((2 * x) / this.size[0] - 1, 1 - (2 * y) / this.size[1]), this.camera);
    return caster;
  }

  private unproject(pixel: Pixel, height: number): Vector3 | null {
    return this.casterAt(pixel).ray.intersectPlane(new Plane(new Vector3(0, 0, -1), height), new Vector3());
  }

  private orbit(): Orbit {
    return this.workspace.orbit.value ?? orbitToFit(this.bounds, this.size);
  }

  /** Whether a place is within the draw distance and below the cut; null if that and `inputs` are as before. */
  protected newCulling(headroom: number, inputs: unknown[]): ((point: Point) => boolean) | null {
    const { drawDistance, shownHeight } = this.workspace;
    const { min, max } = this.bounds;
    const { focus } = this.orbit();
    const ceiling = shownHeight.value < 1 ? min.z + headroom + (max.z - min.z) * shownHeight.value : 1e30;
    this.renderer.shadowMap.needsUpdate ||= this.cut.constant !== ceiling;
    this.cut.constant = ceiling;
    const reach = drawDistance.value;
    const all = [...inputs, ceiling, reach, reach === Infinity ? null : String(focus.toArray())];
    if (all.every((input, index) => input === this.culledFor[index])) return null;
    this.culledFor = all;
    return ([x, y, z = 0]) => z <= ceiling && Math.hypot(x - focus.x, y - focus.y, z - focus.z) <= reach;
  }

  /** Returns how far above the ground it is drawn, so that the ground does not hide it. */
  protected abstract drawWorld(showing: Showing): number;

  /** The node at a pixel, unless the level, which is so far away there, hides it. */
  protected nodeAt?(pixel: Pixel, levelDistance: number): { node: number; point: Point } | undefined;

  /** The pointer goes past a hit that does not, if there is one behind it that does. */
  protected stopsPointer?(hit: Intersection): boolean;

  /** What can be pointed at besides the level. */
  protected surfaces(): Mesh[] {
    return [];
  }
}
