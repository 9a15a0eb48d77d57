import { colours, type Rgb } from "../palette";
import type { Trooper } from "../server/types";
import type { Troop } from "../state/troop";
import type { Pen } from "./pen";

export const troopColours = {
  Agent: colours.open,
  Selected: colours.path,
  Stuck: colours.closed,
  "No way": colours.guide,
} as const satisfies Record<string, Rgb>;

/** In pixels: a smaller disc has no room to show its heading. */
const leastRadiusWithHeading = 5;

export function trooperColour({ id, stuck, state }: Trooper, selected: ReadonlySet<number>): Rgb {
  if (stuck) return troopColours.Stuck;
  if (state === "unreachable") return troopColours["No way"];
  return selected.has(id) ? troopColours.Selected : troopColours.Agent;
}

export function drawTroop(pen: Pen, troop: Troop): void {
  const [agents, selected] = [troop.agents.value, troop.selected.value];
  const { scale } = pen.view;
  for (const colour of Object.values(troopColours)) {
    pen.begin();
    for (const agent of agents)
      if (trooperColour(agent, selected) === colour)
        pen.disc(agent.position, Math.max(agent.radius * scale, 1));
    pen.fill(colour);
  }
  pen.begin();
  for (const { position, heading, radius } of agents) {
    const ahead = (share: number): [number, number] => [
      position[0] + heading[0] * radius * share,
      position[1] + heading[1] * radius * share,
    ];
    if (radius * scale >= leastRadiusWithHeading) pen.line([ahead(0.4), ahead(1)]);
  }
  pen.stroke(colours.void);
  if (troop.target.value) pen.begin().dot(troop.target.value, 5).casedStroke(colours.white, 1.5);
  if (troop.band.value) pen.begin().rings([troop.band.value]).fill(colours.white, 0.08).stroke(colours.white);
}
