import type { Mesh } from "three";
import { keptFor } from "../flat/layer";
import { colourInTrace } from "../flat/raster";
import { blend, colours } from "../palette";
import type { SearchRun } from "../state/search-run";
import type { Workspace } from "../state/workspace";
import { longerSide } from "../world/geometry";
import type { SceneModel } from "../world/scene";
import { FloorsDrawing } from "./floors-drawing";
import { type Showing, SolidView } from "./solid-view";

const floorColour = blend(colours.wall, colours.node, 0.55);

/** A mesh with storeys over its level. */
export class FloorsView extends SolidView {
  private readonly floorsAt: (edition: object) => FloorsDrawing;
  private floors: FloorsDrawing | undefined;

  constructor(
    canvas: HTMLCanvasElement,
    workspace: Workspace,
    run: SearchRun,
    private readonly model: SceneModel,
  ) {
    super(canvas, workspace, run, model.polygons.flat());
    this.floorsAt = keptFor(() => {
      this.floors?.removeFromParent().dispose();
      this.scene.add((this.floors = new FloorsDrawing(model)));
      return this.floors;
    });
  }

  protected drawWorld({ trace, moment }: Showing): number {
    const floors = this.floorsAt(this.workspace.world.edition.value);
    const lift = longerSide(this.model.bounds) / 400;
    floors.position.z = lift;
    const isKept = this.newCulling(4 * lift, [floors]);
    if (isKept) this.workspace.drawnNodes.value = floors.cull(isKept);
    floors.tint((polygon) => (trace && colourInTrace(trace, polygon, moment)) ?? floorColour);
    return lift;
  }

  protected override surfaces(): Mesh[] {
    return this.floors ? [this.floors.faces] : [];
  }
}
