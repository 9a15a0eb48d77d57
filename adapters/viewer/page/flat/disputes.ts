import { colours } from "../palette";
import type { Point } from "../server/types";
import { grown } from "../world/geometry";
import type { Model } from "../world/model";
import { type Key, kindOf, numbersIn } from "../world/things";
import { outlineShape } from "./obstacles";
import type { Pen } from "./pen";

/** Marks the server's version of each thing that waits for the user's answer. */
export function drawDisputes(pen: Pen, model: Model, keys: readonly Key[]): void {
  const mostMarks = 5000;
  for (const key of keys.slice(0, mostMarks).filter((key) => model.holds(key))) {
    const [first, second] = numbersIn(key);
    pen.begin();
    if (model.kind !== "graph" && kindOf(key).endsWith("-link")) {
      const link = model.links.get(first);
      if (link) pen.line([link.from, link.to]);
    } else if (model.kind === "grid") {
      pen.box(grown([first, second, first, second], 0.5));
    } else if (model.kind === "graph") {
      const ends = [first, second].flatMap((node): Point[] => {
        const position = model.positionOf(node);
        return position ? [position] : [];
      });
      for (const end of ends) pen.dot(end, 12);
      pen.line(ends);
    } else {
      const shape = (kindOf(key) === "area" ? model.areas : model.obstacles).get(first);
      if (shape) outlineShape(pen, shape);
    }
    pen.casedStroke(colours.outdated, 2);
  }
}
