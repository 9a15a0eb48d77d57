import {
  Box3,
  Mesh,
  MeshBasicMaterial,
  PerspectiveCamera,
  Plane,
  Raycaster,
  Scene,
  SphereGeometry,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import type { Pointer } from "../editing/tool";
import { flowColours, keptFor } from "../flat/layer";
import { colourInTrace } from "../flat/raster";
import { blend, colours, type Rgb, seriesColour } from "../palette";
import type { Point } from "../server/types";
import type { SearchRun } from "../state/search-run";
import type { Workspace } from "../state/workspace";
import { type Pixel, reachInPixels, type View } from "../view";
import { clamp, rounded } from "../world/geometry";
import type { GraphModel } from "../world/graph";
import { buildLevel, buildLights } from "./level";
import { aim, fieldOfView, type Orbit, orbitToFit, slid, turned, unitsPerPixel } from "./orbit";
import { colourOf, Ribbon, vectorOf, ZoneDrawing } from "./zone-drawing";

const unseen = blend(colours.wall, colours.node, 0.55);

function ball(colour: Rgb): Mesh {
  return new Mesh(new SphereGeometry(1, 20, 12), new MeshBasicMaterial({ color: colourOf(colour) }));
}

/** A 3D graph over its level. The constructor throws if the browser has no WebGL. */
export class SolidView implements View {
  private readonly renderer;
  private readonly scene = new Scene();
  private readonly camera = new PerspectiveCamera(fieldOfView);
  private readonly bounds = new Box3();
  /** Whatever lies above it is left out, to open up the storeys below. */
  private readonly cut = new Plane(new Vector3(0, 0, -1), 0);
  private readonly path = new Ribbon(colours.path, 4.5);
  private readonly newLink = new Ribbon(colours.white, 2);
  private readonly styles: Ribbon[] = [];
  private readonly hovered = ball(colours.white);
  private readonly chosen = ball(colours.path);
  private readonly flowColours = keptFor(flowColours);
  private readonly zoneAt: (edition: object) => ZoneDrawing;
  private readonly addLevel: (text: string) => void;
  private zone: ZoneDrawing | undefined;
  private solids: Mesh[] = [];
  private culledFor: unknown[] = [];
  private size: Pixel = [1, 1];

  constructor(
    canvas: HTMLCanvasElement,
    private readonly workspace: Workspace,
    private readonly run: SearchRun,
    private readonly graph: GraphModel,
  ) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true });
    this.renderer.localClippingEnabled = true;
    this.renderer.setClearColor(colourOf(colours.void));
    Object.assign(this.renderer.shadowMap, { enabled: true, autoUpdate: false, needsUpdate: true });
    for (const position of graph.positions) if (position) this.bounds.expandByPoint(vectorOf(position));
    if (this.bounds.isEmpty()) this.bounds.setFromCenterAndSize(new Vector3(), new Vector3(20, 20, 0));
    this.scene.add(buildLights(this.bounds), this.path, this.newLink, this.hovered, this.chosen);

    this.zoneAt = keptFor(() => {
      this.zone?.removeFromParent().dispose();
      this.scene.add((this.zone = new ZoneDrawing(graph)));
      return this.zone;
    });
    this.addLevel = keptFor((text) => {
      const { group, solids } = buildLevel(
        text,
        graph.levelUp ?? workspace.world.summary.peek().level?.up ?? "y",
        this.cut,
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

    const { trace, moment, flow, path, smoothed } = workspace.showing(this.run);
    const zone = this.zoneAt(workspace.world.edition.value);
    // Nodes lie on the ground, which would hide half of each.
    const lift = 0.2 * zone.spacing;
    for (const part of [zone, this.path, this.newLink, ...this.styles])
      part.position.z = part === zone ? lift : 2 * lift;
    this.cull(zone, flow);
    zone.tint(
      (node) =>
        (trace && colourInTrace(trace, node, moment)) ?? (flow && this.flowColours(flow)(node)) ?? unseen,
    );

    const curves = [...(smoothed ?? [])].filter(([style]) => style !== "none");
    while (this.styles.length < curves.length) {
      const ribbon = new Ribbon(seriesColour(this.styles.length), 3.5);
      ribbon.position.z = 2 * lift;
      this.styles.push(ribbon);
      this.scene.add(ribbon);
    }
    this.styles.forEach((ribbon, index) => ribbon.follow(curves[index]?.[1].points ?? null));
    this.path.follow(smoothed ? null : path);
    this.drawTool(lift);
    renderer.render(this.scene, this.camera);
  }

  project(point: Point): Pixel | null {
    const { x, y, z } = vectorOf(point)
      .setZ((point[2] ?? 0) + (this.zone?.position.z ?? 0))
      .project(this.camera);
    return Math.abs(z) > 1 ? null : [((x + 1) / 2) * this.size[0], ((1 - y) / 2) * this.size[1]];
  }

  locate(pixel: Pixel, carrying = false): Pointer | null {
    const caster = new Raycaster();
    caster.setFromCamera(
      new Vector2((2 * pixel[0]) / this.size[0] - 1, 1 - (2 * pixel[1]) / this.size[1]),
      this.camera,
    );
    const hit = caster
      .intersectObjects(this.solids)
      .find(({ point }) => this.cut.distanceToPoint(point) >= 0);
    const node = carrying ? undefined : this.nodeAt(pixel, hit?.distance ?? Infinity);
    const nodePosition = node === undefined ? undefined : this.graph.positionOf(node);
    // Without a level under it, the pointer stays at the height at which it last was.
    const height = this.workspace.hover.value?.point[2] ?? this.orbit().focus.z;
    const place = nodePosition
      ? vectorOf(nodePosition)
      : (hit?.point ?? caster.ray.intersectPlane(new Plane(new Vector3(0, 0, -1), height), new Vector3()));
    if (place === null) return null;
    const unit = unitsPerPixel(place.distanceTo(this.camera.position), this.size);
    const coordinate = (value: number) => rounded(value, unit / 2);
    const point: Point = nodePosition ?? [coordinate(place.x), coordinate(place.y), coordinate(place.z)];
    return { point, node, reach: reachInPixels * unit };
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

  private orbit(): Orbit {
    return this.workspace.orbit.value ?? orbitToFit(this.bounds, this.size);
  }

  private cull(zone: ZoneDrawing, flow: Parameters<ZoneDrawing["cull"]>[1]): void {
    const { drawDistance, shownHeight, drawnNodes } = this.workspace;
    const { min, max } = this.bounds;
    const { focus } = this.orbit();
    const headroom = zone.spacing;
    const ceiling = shownHeight.value < 1 ? min.z + headroom + (max.z - min.z) * shownHeight.value : 1e30;
    this.renderer.shadowMap.needsUpdate ||= this.cut.constant !== ceiling;
    this.cut.constant = ceiling;
    const reach = drawDistance.value;
    const inputs = [zone, flow, ceiling, reach, reach === Infinity ? null : String(focus.toArray())];
    if (inputs.every((input, index) => input === this.culledFor[index])) return;
    this.culledFor = inputs;
    zone.cull(
      ([x, y, z = 0]) => z <= ceiling && Math.hypot(x - focus.x, y - focus.y, z - focus.z) <= reach,
      flow,
    );
    drawnNodes.value = zone.drawn.length;
  }

  /** The drawn node that is nearest on the screen, unless the level hides it. */
  private nodeAt(pixel: Pixel, levelDistance: number): number | undefined {
    const allowance = 1.5 * (this.zone?.spacing ?? 0);
    let best: number | undefined;
    let least = 0.7 * reachInPixels;
    for (const node of this.zone?.drawn ?? []) {
      const position = this.graph.positionOf(node);
      const at = position && this.project(position);
      if (!position || !at) continue;
      const gap = Math.hypot(at[0] - pixel[0], at[1] - pixel[1]);
      if (gap < least && vectorOf(position).distanceTo(this.camera.position) <= levelDistance + allowance)
        [best, least] = [node, gap];
    }
    return best;
  }

  private drawTool(lift: number): void {
    const { hover, linkingFrom } = this.workspace;
    const mark = (marker: Mesh, node: number | null | undefined) => {
      const position = this.graph.positionOf(node ?? -1);
      marker.visible = position !== undefined;
      if (position === undefined) return undefined;
      marker.position.copy(vectorOf(position)).z += lift;
      marker.scale.setScalar(
        Math.max(1.6 * lift, 6 * unitsPerPixel(marker.position.distanceTo(this.camera.position), this.size)),
      );
      return position;
    };
    mark(this.hovered, hover.value?.node);
    const from = mark(this.chosen, linkingFrom.value);
    this.newLink.follow(from && hover.value ? [from, hover.value.point] : null);
  }
}
