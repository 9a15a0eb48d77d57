import type { Pointer } from "../editing/tool";
import { colours, css } from "../palette";
import type { Point } from "../server/types";
import type { SearchRun } from "../state/search-run";
import type { Workspace } from "../state/workspace";
import { type Pixel, reachInPixels, type View } from "../view";
import { clamp, heightRange, rounded } from "../world/geometry";
import { pointsOf, type SceneModel } from "../world/scene";
import { drawAgents } from "./agents";
import { drawDisputes } from "./disputes";
import type { Layer } from "./layer";
import { lensToFit, Projection } from "./lens";
import { drawExtents, drawOverlays, drawPath, drawSmoothed, drawTool } from "./marks";
import { contextOf, Pen } from "./pen";
import { layerOf } from "./portrait";
import { drawTroop } from "./troop";

/** The world from above. */
export class FlatView implements View {
  private readonly context;
  private readonly layer: Layer;
  private size: Pixel = [1, 1];

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly workspace: Workspace,
    private readonly run: SearchRun,
  ) {
    this.context = contextOf(canvas);
    this.layer = layerOf(workspace.model);
  }

  draw(size: Pixel): void {
    const { workspace, canvas, context } = this;
    this.size = size;
    const [width, height] = [Math.round(size[0] * devicePixelRatio), Math.round(size[1] * devicePixelRatio)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.fillStyle = css(colours.void);
    context.fillRect(0, 0, size[0] + 1, size[1] + 1);

    const pen = new Pen(context, this.projection());
    const showing = workspace.showing(this.run);
    const { world, overlays, crowd } = workspace;
    const step = crowd.latest.value;
    const built = overlays.has("polygons") ? (step?.polygons ?? overlays.polygons.answer.value) : null;
    const mesh = { built, remembered: step?.remembered, features: overlays.features.answer.value };
    this.layer.draw(pen, {
      edition: world.edition.value,
      ...showing,
      mesh,
      storeys: workspace.storeys.value,
    });
    drawDisputes(pen, workspace.model, world.disputed.value);
    if (this.run === workspace.runs[0]) drawOverlays(pen, workspace);
    drawExtents(pen, workspace, showing.path);
    if (showing.smoothed) drawSmoothed(pen, showing.smoothed);
    else if (showing.path) drawPath(pen, showing.path, this.run.trace.answer.value?.answer.path.links);
    drawAgents(pen, workspace);
    drawTroop(pen, workspace.troop);
    drawTool(pen, workspace);
  }

  project([x, y]: Point): Pixel {
    const view = this.projection();
    return [view.x(x), view.y(y)];
  }

  locate(pixel: Pixel, carrying = false): Pointer {
    const { model, summary } = this.workspace.world;
    const view = this.projection();
    const exact = view.toWorld(pixel);
    const point: Point = [rounded(exact[0], 0.5 / view.scale), rounded(exact[1], 0.5 / view.scale)];
    const reach = reachInPixels / view.scale;
    if (model.kind === "mesh")
      return { point: this.onTopStorey(model, point, reach), reach, node: undefined };
    const node = carrying && model.kind === "graph" ? undefined : model.nodeAt(point, reach);
    if (summary.value.dimensions === 2) return { point, reach, node };
    // From above, a point has no height but that of the nearest node.
    const height = model.positionOf(model.nodeAt(point, Infinity) ?? 0)?.[2] ?? 0;
    return { point: [point[0], point[1], height], reach, node };
  }

  moveCamera([dx, dy]: Pixel): void {
    const { lens, scale, yScale } = this.projection();
    this.workspace.lens.value = { x: lens.x - dx / scale, y: lens.y - dy / yScale, scale };
  }

  zoom(factor: number, at: Pixel): void {
    const view = this.projection();
    const fitting = lensToFit(this.workspace.world.model.bounds, this.size).scale;
    const scale = clamp(view.scale * factor, fitting / 4, fitting * 2000);
    const [x, y] = view.toWorld(at);
    const kept = view.scale / scale;
    this.workspace.lens.value = { x: x + (view.lens.x - x) * kept, y: y + (view.lens.y - y) * kept, scale };
  }

  /** An obstacle leaves a hole in its floor, through which a lower one would be taken. */
  private onTopStorey(scene: SceneModel, point: Point, reach: number): Point {
    const floor = this.workspace.storeys.value?.topHeightAt(point);
    if (floor === undefined) return point;
    const obstacle = scene.obstacles.get(scene.obstacleAt(point, reach) ?? -1);
    return [point[0], point[1], Math.max(floor, obstacle ? heightRange(pointsOf(obstacle))[0] : floor)];
  }

  private projection(): Projection {
    const { bounds, yUp } = this.workspace.world.model;
    return new Projection(this.workspace.lens.value ?? lensToFit(bounds, this.size), this.size, yUp);
  }
}
