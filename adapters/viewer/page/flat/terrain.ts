// The look of what bends a path without blocking it: costs, tags and links.
import { blend, colours, type Rgb } from "../palette";
import type { Area, Link } from "../server/types";
import { boundsOf, clamp } from "../world/geometry";
import type { Pen } from "./pen";

const linePixels = 13;

/** One phrase, or none. */
export const tagWords = (tags: readonly number[] = []) =>
  tags.length > 0 ? [`tag${tags.length > 1 ? "s" : ""} ${tags.join(", ")}`] : [];

/** What sets a link apart from one that anyone may walk. */
export const linkWords = ({ tags, crossing = "walk" }: Link) => [
  ...(crossing === "walk" ? [] : [crossing]),
  ...tagWords(tags),
];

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
  for (const { polygon, cost, tags = [] } of areas) {
    const colour = tags.length > 0 ? colours.tag : blend(groundColour(cost), colours.white, 0.6);
    pen.begin().rings(polygon).stroke(colour, 1.5, 1, [6, 3]);
    const [left, low, right, high] = boundsOf(polygon[0] ?? []);
    if (Math.min(right - left, 2 * (high - low)) * pen.view.scale <= leastLabelledPixels) continue;
    const lines = [
      ...(cost === 1 && tags.length > 0 ? [] : [`× ${Number(cost.toPrecision(3))}`]),
      ...tagWords(tags),
    ];
    lines.forEach((line, index) => {
      const lift = ((lines.length - 1) / 2 - index) * linePixels;
      pen.label(line, [(left + right) / 2, (low + high) / 2], colours.white, lift);
    });
  }
}

export function drawLinks(pen: Pen, links: readonly Link[]): void {
  const mostLabels = 200;
  pen.begin();
  for (const { from, to, two_way = true } of links) {
    pen.line([from, to]).chevron(from, to, 0.85, 9).dot(from, 3);
    if (two_way) pen.chevron(to, from, 0.85, 9).dot(to, 3);
  }
  pen.casedStroke(colours.tag, 2);
  const labelled = links.filter((link) => linkWords(link).length > 0 && pen.view.shows(link.from, link.to));
  for (const link of labelled.length <= mostLabels ? labelled : []) {
    const { from, to } = link;
    pen.label(
      linkWords(link).join(" · "),
      [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2],
      colours.white,
      -1.6 * linePixels,
    );
  }
}
