import type { Point } from "../server/types";
import { flatDistance } from "../world/geometry";
import type { SceneModel } from "../world/scene";
import { obstacleKey } from "../world/things";
import { carrying, drawingBox, sliding } from "./carrying";
import type { Drag, Pointer, Tool, ToolContext } from "./tool";

export function obstacleTools(context: ToolContext, scene: SceneModel): Tool[] {
  const { world, sketch, obstacleHeight } = context;

  function finishSketch(): void {
    const ring = [...sketch.value];
    const shape = {
      ...(ring.length === 2 ? { line: ring } : { polygon: [ring] }),
      height: obstacleHeight.value,
    };
    sketch.value = [];
    if (ring.length > 1) world.edit([[obstacleKey(scene.nextId), JSON.stringify(shape)]]);
  }

  function carry(id: number, start: Pointer): Drag | undefined {
    const shape = scene.obstacles.get(id);
    if (shape === undefined) return undefined;
    const slide = sliding(context, shape, start);
    return carrying(world, obstacleKey(id), (now) => JSON.stringify(slide(now)));
  }

  const obstacles: Tool = {
    name: "obstacles",
    label: "Obstacles",
    key: "o",
    hint: "Drag on the ground to draw a box, or drag an obstacle. Delete or Shift-click removes it.",
    grab(pointer) {
      const id = scene.obstacleAt(pointer.point, pointer.reach);
      return id === undefined ? drawingBox(context, pointer, finishSketch) : carry(id, pointer);
    },
    remove({ point, reach }) {
      const id = scene.obstacleAt(point, reach);
      if (id !== undefined) world.edit([[obstacleKey(id), null]]);
    },
  };

  const polygon: Tool = {
    name: "polygon",
    label: "Polygon",
    key: "g",
    hint: "Click each corner, then the first again or Enter. Two corners make a wall.",
    click({ point, reach }) {
      const hits = (corner: Point | undefined) => corner !== undefined && flatDistance(corner, point) < reach;
      if (hits(sketch.value[0]) || hits(sketch.value.at(-1))) finishSketch();
      else sketch.value = [...sketch.value, point];
    },
    confirm: finishSketch,
  };
  return [obstacles, polygon];
}
