import type { Box, Point } from "../server/types";
import type { Tool, ToolContext } from "./tool";

const boxBetween = (a: Point, b: Point): Box => [
  Math.min(a[0], b[0]),
  Math.min(a[1], b[1]),
  Math.max(a[0], b[0]),
  Math.max(a[1], b[1]),
];

export function troopTool({ troop }: ToolContext): Tool {
  function finish(pressed: Point): void {
    const band = troop.band.value;
    troop.band.value = null;
    if (band !== null) {
      const [left, low, right, high] = band;
      troop.select(
        troop.agents.value.filter(({ position: [x, y] }) => x >= left && x <= right && y >= low && y <= high),
      );
    } else if (troop.selected.value.size > 0) troop.order(pressed);
    else troop.add(pressed);
  }

  return {
    name: "troops",
    label: "Troops",
    key: "u",
    hint: "Click to add agents, or to send the selected ones. Drag to select; Esc selects none.",
    grab: ({ point: pressed }) => ({
      move: ({ point }) => (troop.band.value = boxBetween(pressed, point)),
      end: () => finish(pressed),
    }),
    remove: () => troop.removeSelected(),
  };
}
