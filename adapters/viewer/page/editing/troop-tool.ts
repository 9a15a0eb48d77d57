import type { Point } from "../server/types";
import { boundsOf, boxCorners, heightOf } from "../world/geometry";
import type { Pointer, Tool, ToolContext } from "./tool";

/** A box that is upright on the screen, however the camera is turned. */
function bandBetween(start: Pointer, now: Pointer): { corners: Point[]; holds: (point: Point) => boolean } {
  const { screen } = now;
  const corners = boxCorners(start.screen?.pixel ?? start.point, screen?.pixel ?? now.point);
  const [left, low, right, high] = boundsOf(corners);
  return {
    corners: screen
      ? corners
          .map((pixel) => screen.unproject(pixel, heightOf(start.point)))
          .filter((point) => point !== null)
      : corners,
    holds(point) {
      const at = screen ? screen.project(point) : point;
      return at !== null && at[0] >= left && at[0] <= right && at[1] >= low && at[1] <= high;
    },
  };
}

export function troopTool({ troop }: ToolContext): Tool {
  function finish(start: Pointer, last: Pointer | undefined): void {
    troop.band.value = null;
    if (last !== undefined) {
      const { holds } = bandBetween(start, last);
      troop.select(troop.agents.value.filter(({ position }) => holds(position)));
    } else if (troop.selected.value.size > 0) troop.order(start.point);
    else troop.add(start.point);
  }

  return {
    name: "troops",
    label: "Troops",
    key: "u",
    hint: "Click to add agents, or to send the selected ones. Drag to select; Esc selects none.",
    grab(start) {
      let last: Pointer | undefined;
      return {
        move: (now) => (troop.band.value = bandBetween(start, (last = now)).corners),
        end: () => finish(start, last),
      };
    },
    remove: () => troop.removeSelected(),
  };
}
