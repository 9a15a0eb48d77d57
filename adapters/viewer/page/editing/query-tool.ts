import type { Point } from "../server/types";
import type { Drag, Pointer, Tool, ToolContext } from "./tool";

/** An end goes onto the cell or node under the pointer, if there is one. */
function placeFor({ world: { model } }: ToolContext, { point, node }: Pointer): Point {
  return (model.kind === "mesh" || node === undefined ? undefined : model.positionOf(node)) ?? point;
}

export function dragEnd(context: ToolContext, end: "from" | "to"): Drag {
  return {
    move(pointer) {
      const place = placeFor(context, pointer);
      if (String(place) === String(context[end].value)) return;
      context.playback.seek(Infinity);
      context[end].value = place;
    },
  };
}

export function queryTool(context: ToolContext): Tool {
  return {
    name: "query",
    label: "Path",
    key: "q",
    hint: "Click a start, then a goal. Drag either marker.",
    click(pointer) {
      const place = placeFor(context, pointer);
      const start = context.from.value;
      if (start !== null && context.to.value === null) context.ask(start, place);
      else context.ask(place, null);
    },
  };
}
