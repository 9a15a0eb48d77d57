import { colours, css, seriesColour } from "../palette";
import type { Agent } from "../server/types";
import type { Workspace } from "../state/workspace";
import type { Pen } from "./pen";

/** As far as its scanner reaches. Walls may hide some of that. */
function drawSight({ context, view }: Pen, agent: Agent, range: number, degrees: number, fill: string): void {
  const [x, y] = [view.x(agent.position[0]), view.y(agent.position[1])];
  const ahead = Math.atan2(agent.heading[1] * view.yScale, agent.heading[0] * view.scale);
  const half = (degrees * Math.PI) / 360;
  const fading = context.createRadialGradient(x, y, 0, x, y, range * view.scale);
  fading.addColorStop(0, fill);
  fading.addColorStop(1, css(colours.white, 0.03));
  context.beginPath();
  context.moveTo(x, y);
  context.arc(x, y, range * view.scale, ahead - half, ahead + half);
  context.fillStyle = fading;
  context.fill();
}

export function drawAgents(pen: Pen, workspace: Workspace): void {
  const { latest, watched, scanner, hasBeliefs } = workspace.crowd;
  const specs = workspace.pluginsFor("scanner").find(({ name }) => name === scanner.value.name)?.options;
  const setting = (name: string) =>
    scanner.value.options[name] ?? specs?.find((spec) => spec.name === name)?.default;
  const range = hasBeliefs ? setting("range") : undefined;
  latest.value?.agents.forEach((agent, index) => {
    const colour = seriesColour(index);
    const isWatched = watched.value === index;
    pen.context.globalAlpha = watched.value === null || isWatched ? 1 : 0.3;
    if (range !== undefined && (watched.value === null || isWatched))
      drawSight(pen, agent, Number(range), Number(setting("angle") ?? 360), css(colour, 0.3));
    pen
      .begin()
      .line(agent.path)
      .stroke(colour, isWatched ? 3 : 1.5, 0.9);
    pen.begin().dot(agent.goal, 4).stroke(colour, 1.5);
    pen.begin().dot(agent.position, 9).fill(colour).stroke(colours.void, 2);
    pen.label(String(index + 1), agent.position, colours.void, -0.5);
  });
  pen.context.globalAlpha = 1;
}
