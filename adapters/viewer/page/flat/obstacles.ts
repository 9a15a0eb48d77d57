import { colours } from "../palette";
import type { CrowdStep, Shape } from "../server/types";
import type { SceneModel } from "../world/scene";
import type { Pen } from "./pen";

export function outlineShape(pen: Pen, shape: Shape): Pen {
  return "line" in shape ? pen.begin().line(shape.line) : pen.begin().rings(shape.polygon);
}

export function drawSolid(pen: Pen, shape: Shape): void {
  if ("line" in shape) outlineShape(pen, shape).stroke(colours.obstacle, 3);
  else outlineShape(pen, shape).fill(colours.wall, 1, "evenodd").stroke(colours.obstacle, 1.5);
}

/** What it knows is solid, what it wrongly remembers is dashed, and what it has not seen is a dotted ghost. */
export function drawBelief(
  pen: Pen,
  scene: SceneModel,
  remembered: NonNullable<CrowdStep["remembered"]>,
): void {
  const outdated = new Set(remembered.filter(({ current }) => !current).map(({ obstacle }) => obstacle));
  for (const shape of scene.obstacles.values())
    outlineShape(pen, shape).stroke(colours.node, 1, 0.55, [2, 4]);
  for (const { obstacle, outline } of remembered) {
    const truth = scene.obstacles.get(obstacle);
    if (outdated.has(obstacle) || truth === undefined)
      pen.begin().rings([outline]).fill(colours.outdated, 0.3).stroke(colours.outdated, 2, 1, [7, 4]);
    else drawSolid(pen, "line" in truth ? { line: outline } : truth);
  }
}
