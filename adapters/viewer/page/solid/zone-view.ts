import { Mesh, MeshBasicMaterial, SphereGeometry } from "three";
import { flowColours, keptFor } from "../flat/layer";
import { colourInTrace } from "../flat/raster";
import { blend, colours, type Rgb } from "../palette";
import type { Point } from "../server/types";
import type { SearchRun } from "../state/search-run";
import type { Workspace } from "../state/workspace";
import { type Pixel, reachInPixels } from "../view";
import type { GraphModel } from "../world/graph";
import { unitsPerPixel } from "./orbit";
import { type Showing, SolidView } from "./solid-view";
import { colourOf, Ribbon, vectorOf, ZoneDrawing } from "./zone-drawing";

const unseen = blend(colours.wall, colours.node, 0.55);

function ball(colour: Rgb): Mesh {
  return new Mesh(new SphereGeometry(1, 20, 12), new MeshBasicMaterial({ color: colourOf(colour) }));
}

/** A 3D graph over its level. */
export class ZoneView extends SolidView {
  private readonly newLink = new Ribbon(colours.white, 2);
  private readonly hovered = ball(colours.white);
  private readonly chosen = ball(colours.path);
  private readonly flowColours = keptFor(flowColours);
  private readonly zoneAt: (edition: object) => ZoneDrawing;
  private zone: ZoneDrawing | undefined;

  constructor(
    canvas: HTMLCanvasElement,
    workspace: Workspace,
    run: SearchRun,
    private readonly graph: GraphModel,
  ) {
    super(canvas, workspace, run, graph.positions, () => graph.levelUp);
    this.scene.add(this.newLink, this.hovered, this.chosen);
    this.zoneAt = keptFor(() => {
      this.zone?.removeFromParent().dispose();
      this.scene.add((this.zone = new ZoneDrawing(graph)));
      return this.zone;
    });
  }

  protected drawWorld({ trace, moment, flow }: Showing): number {
    const zone = this.zoneAt(this.workspace.world.edition.value);
    // Nodes lie on the ground, which would hide half of each.
    const lift = 0.2 * zone.spacing;
    zone.position.z = lift;
    this.newLink.position.z = 2 * lift;
    const isKept = this.newCulling(zone.spacing, [zone, flow]);
    if (isKept) {
      zone.cull(isKept, flow);
      this.workspace.drawnNodes.value = zone.drawn.length;
    }
    zone.tint(
      (node) =>
        (trace && colourInTrace(trace, node, moment)) ?? (flow && this.flowColours(flow)(node)) ?? unseen,
    );
    this.drawTool(lift);
    return lift;
  }

  /** The drawn node that is nearest on the screen, unless the level hides it. */
  protected override nodeAt(pixel: Pixel, levelDistance: number) {
    const allowance = 1.5 * (this.zone?.spacing ?? 0);
    let best: { node: number; point: Point } | undefined;
    let least = 0.7 * reachInPixels;
    for (const node of this.zone?.drawn ?? []) {
      const position = this.graph.positionOf(node);
      const at = position && this.project(position);
      if (!position || !at) continue;
      const gap = Math.hypot(at[0] - pixel[0], at[1] - pixel[1]);
      if (gap < least && vectorOf(position).distanceTo(this.camera.position) <= levelDistance + allowance)
        [best, least] = [{ node, point: position }, gap];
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
