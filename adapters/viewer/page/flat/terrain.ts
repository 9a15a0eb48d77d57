// The look of what bends a path without blocking it: costs, tags and links.
import { blend, colours, type Rgb } from "../palette";
import type { Area, Query } from "../server/types";
import { boundsOf, clamp } from "../world/geometry";
import type { Pen } from "./pen";

export function groundColour(cost: number): Rgb {
  if (cost === 1) return colours.ground;
  const strength = clamp(0.25 + Math.abs(Math.log2(cost)) / 4, 0, 1);
  return blend(colours.ground, cost > 1 ? colours.dear : colours.cheap, strength);
}

/** Where areas overlap the dearest counts, so that one comes last. */
export function fillAreas(pen: Pen, areas: readonly Area[]): void {
  for (const { polygon, cost } of areas.toSorted((a, b) => a.cost - b.cost))
    pen.begin().rings(polygon).fill(groundColour(cost), 1, "evenodd");
}

/** These go over a search's polygons, which hide the fill. */
export function outlineAreas(pen: Pen, areas: readonly Area[]): void {
  const leastLabelledPixels = 36;
  for (const { polygon, cost } of areas) {
    const colour = blend(groundColour(cost), colours.white, 0.6);
    pen.begin().rings(polygon).stroke(colour, 1.5, 1, [6, 3]);
    const [left, low, right, high] = boundsOf(polygon[0] ?? []);
    if (Math.min(right - left, 2 * (high - low)) * pen.view.scale > leastLabelledPixels)
      pen.label(`× ${Number(cost.toPrecision(3))}`, [(left + right) / 2, (low + high) / 2], colours.white);
  }
}

export function drawLinks(pen: Pen, links: readonly Query[]): void {
  pen.begin();
  for (const { from, to } of links) pen.line([from, to]).chevron(from, to, 0.85, 9).dot(from, 3);
  pen.casedStroke(colours.tag, 2);
}
