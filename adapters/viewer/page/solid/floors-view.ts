import type { Intersection, Mesh } from "three";
import type { Pointer } from "../editing/tool";
import { keptFor } from "../flat/layer";
import { trooperColour } from "../flat/troop";
import { colours, seriesColour } from "../palette";
import type { Point } from "../server/types";
import { mostRoamers } from "../state/crowd";
import type { SearchRun } from "../state/search-run";
import { mostTroopers } from "../state/troop";
import type { Workspace } from "../state/workspace";
import type { Pixel } from "../view";
import { closed, heightOf } from "../world/geometry";
import type { SceneModel } from "../world/scene";
import type { Storeys } from "../world/storeys";
import { AgentsDrawing } from "./agents-drawing";
import { FeaturesDrawing } from "./features-drawing";
import { FloorsDrawing, liftOf } from "./floors-drawing";
import { type Showing, SolidView } from "./solid-view";
import { Ribbon } from "./zone-drawing";

/** A mesh with storeys over its level. */
export class FloorsView extends SolidView {
  private readonly floorsOf: (storeys: Storeys) => FloorsDrawing;
  private readonly featuresAt: (edition: object) => FeaturesDrawing;
  private floors: FloorsDrawing | undefined;
  private features: FeaturesDrawing | undefined;
  private readonly agents = new AgentsDrawing(mostTroopers + mostRoamers);
  private readonly routes = Array.from(
    { length: mostRoamers },
    (_, index) => new Ribbon(seriesColour(index), 2),
  );
  private readonly sketch = new Ribbon(colours.white, 2);
  private readonly target = new Ribbon(colours.white, 3);
  private isKept: (point: Point) => boolean = () => true;

  constructor(
    canvas: HTMLCanvasElement,
    workspace: Workspace,
    run: SearchRun,
    model: SceneModel,
    private readonly first: Storeys,
  ) {
    super(canvas, workspace, run, first.polygons.flat());
    const lift = liftOf(first.headroom);
    for (const line of [...this.routes, this.sketch, this.target]) line.position.z = 2 * lift;
    this.scene.add(this.agents, ...this.routes, this.sketch, this.target);
    this.floorsOf = keptFor((storeys) => {
      this.floors?.removeFromParent().dispose();
      this.scene.add((this.floors = new FloorsDrawing(storeys, this.cut)));
      return this.floors;
    });
    this.featuresAt = keptFor(() => {
      this.features?.removeFromParent().dispose();
      this.scene.add((this.features = new FeaturesDrawing(model, first.headroom, this.cut)));
      return this.features;
    });
  }

  /** Floors are drawn above the ground, and a wall's foot means the floor beside it. */
  override locate(pixel: Pixel, carrying?: boolean): Pointer | null {
    const pointer = super.locate(pixel, carrying);
    return pointer && { ...pointer, point: this.storeys().settle(pointer.point) };
  }

  protected drawWorld({ trace, moment }: Showing): number {
    const { headroom } = this.first;
    const floors = this.floorsOf(this.storeys());
    this.featuresAt(this.workspace.world.edition.value);
    const isKept = this.newCulling(0.9 * headroom, [floors]);
    if (isKept) this.workspace.drawnNodes.value = floors.cull((this.isKept = isKept));
    floors.tint(trace, moment);
    this.drawAgents(headroom);
    this.drawTool(headroom);
    return liftOf(headroom);
  }

  /** An arch or a pillar in front of a floor does not. */
  protected override stopsPointer({ object, point }: Intersection): boolean {
    return object === this.features?.obstacles || this.storeys().floorNear(point.toArray()) !== undefined;
  }

  protected override surfaces(): Mesh[] {
    return this.floors && this.features ? [this.floors.faces, this.features.obstacles] : [];
  }

  private storeys(): Storeys {
    return this.workspace.storeys.value ?? this.first;
  }

  private drawAgents(headroom: number): void {
    const { crowd, troop } = this.workspace;
    const roamers = crowd.latest.value?.agents ?? [];
    const figures = [
      ...roamers.map(({ position }, index) => ({
        position,
        radius: headroom / 4,
        colour: seriesColour(index),
      })),
      ...troop.agents.value.map((agent) => ({
        ...agent,
        colour: trooperColour(agent, troop.selected.value),
      })),
    ];
    this.agents.show(
      figures.filter(({ position }) => this.isKept(position)),
      headroom,
    );
    this.routes.forEach((ribbon, index) => ribbon.follow(roamers[index]?.path ?? null));
  }

  private drawTool(headroom: number): void {
    const { sketch, tool, hover, troop } = this.workspace;
    const awaitsClick = sketch.value.length > 0 && ["polygon", "links"].includes(tool.value.name);
    const next = awaitsClick && hover.value ? [hover.value.point] : [];
    this.sketch.follow(closed(troop.band.value ?? [...sketch.value, ...next]));
    const target = troop.target.value;
    this.target.follow(target && [target, [target[0], target[1], heightOf(target) + 1.5 * headroom]]);
  }
}
