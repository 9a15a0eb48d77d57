// What is drawn over any kind of world: overlays, paths, and what the tool in hand is doing.
import { cellsUnderBrush } from "../editing/brushes";
import { colours, seriesColour, seriesDash } from "../palette";
import type { Path, Point, SpatialGrid } from "../server/types";
import type { Workspace } from "../state/workspace";
import { grown, clamp } from "../world/geometry";
import type { GraphModel } from "../world/graph";
import type { GridModel } from "../world/grid";
import { outlineShape } from "./obstacles";
import type { Pen } from "./pen";

function drawSpatialGrid(pen: Pen, { origin: [x, y], cell_size: size, columns, rows }: SpatialGrid): void {
  if (size * pen.view.scale < 3) {
    const middle: Point = [pen.view.lens.x, pen.view.visible[pen.view.yScale < 0 ? 1 : 3]];
    if (columns > 0) pen.label("Zoom in to see the spatial grid", middle, colours.guide, 14);
    return;
  }
  pen.begin();
  for (let column = 0; column <= columns; ++column)
    pen.line([
      [x + column * size, y],
      [x + column * size, y + rows * size],
    ]);
  for (let row = 0; row <= rows; ++row)
    pen.line([
      [x, y + row * size],
      [x + columns * size, y + row * size],
    ]);
  pen.stroke(colours.guide, 1, 0.5);
}

function drawGoalBoxes(pen: Pen, model: GridModel | GraphModel, { overlays }: Workspace): void {
  const answer = overlays.goalBoxes.answer.value;
  const here = answer && model.positionOf(answer.node);
  if (!answer || !here) return;
  answer.boxes.forEach(({ goals }, index) => {
    // Boxes often share a side, and would hide each other there.
    const margin = model.kind === "grid" ? 0.5 - (index % 4) * 0.1 : (8 + 3 * index) / pen.view.scale;
    pen.begin().box(grown(goals, margin)).fill(seriesColour(index), 0.13);
    pen.stroke(seriesColour(index), 2, 1, seriesDash(index));
  });
  answer.boxes.forEach(({ toward }, index) => {
    const there = model.positionOf(toward);
    if (there)
      pen.begin().line([here, there]).chevron(here, there, 1, 6).casedStroke(seriesColour(index), 2.5);
  });
}

export function drawOverlays(pen: Pen, workspace: Workspace): void {
  const {
    overlays,
    world: { model },
  } = workspace;
  const spatialGrid = overlays.spatialGrid.answer.value;
  if (spatialGrid) drawSpatialGrid(pen, spatialGrid);
  pen.begin();
  for (const chunk of overlays.chunks.answer.value?.chunks ?? []) pen.box(chunk);
  pen.stroke(colours.guide, 1.5, 0.8);
  if (model.kind === "mesh") return;

  const radius = model.kind === "grid" ? clamp(0.22 * pen.view.scale, 0.7, 6) : 8;
  pen.begin();
  for (const node of overlays.keyNodes.answer.value?.nodes ?? []) {
    const position = model.positionOf(node);
    if (position && pen.view.shows(position)) pen.dot(position, radius);
  }
  if (model.kind === "grid") pen.fill(colours.white, 0.9);
  else pen.casedStroke(colours.guide, 3);
  drawGoalBoxes(pen, model, workspace);
}

/** Where it takes a link, it is dashed. */
export function drawPath(pen: Pen, points: readonly Point[], links: Path["links"] = []): void {
  const firsts = [0, ...links.map(({ index }) => index + 1)];
  pen
    .begin()
    .lines(firsts.map((first, stretch) => points.slice(first, firsts[stretch + 1])))
    .casedStroke(colours.path, 3);
  pen
    .begin()
    .lines(links.map(({ index }) => points.slice(index, index + 2)))
    .casedStroke(colours.path, 3, [4, 6]);
}

/** How near to the goal will do, and the ground that a large unit covers. */
export function drawExtents(
  pen: Pen,
  { from, to, unitSize, within, radius }: Workspace,
  path: readonly Point[] | null,
): void {
  if (to.value && within.value)
    pen
      .begin()
      .dot(to.value, within.value * pen.view.scale)
      .fill(colours.white, 0.1)
      .stroke(colours.white, 1.5, 0.9, [5, 4]);
  if (from.value && radius.value)
    pen
      .begin()
      .dot(from.value, radius.value * pen.view.scale)
      .stroke(colours.path, 2);
  if (unitSize.value === 1) return;
  const cover = ([x, y]: Point) =>
    pen.box(grown([x, y, x + unitSize.value - 1, y + unitSize.value - 1], 0.5));
  pen.begin();
  for (const point of path ?? []) cover(point);
  pen.fill(colours.path, 0.22).begin();
  for (const end of [from.value, path?.at(-1)]) if (end) cover(end);
  pen.stroke(colours.path, 2);
}

export function drawSmoothed(pen: Pen, styles: Map<string, { points: Point[] }>): void {
  [...styles].forEach(([style, { points }], index) => {
    pen.begin().line(points);
    if (style === "none") {
      pen.stroke(colours.white, 1, 0.7, [4, 4]).begin();
      for (const corner of points.slice(0, 500)) pen.dot(corner, 2.5);
      pen.fill(colours.white);
    } else if (styles.size === 2) {
      pen.casedStroke(colours.path, 3);
    } else {
      pen.stroke(seriesColour(index - 1), 2, 1, seriesDash(index - 1));
    }
  });
}

export function drawTool(
  pen: Pen,
  { world: { model }, hover, tool, sketch, linkingFrom, brush }: Workspace,
): void {
  const pointer = hover.value;
  const { name } = tool.value;
  if (sketch.value.length > 0) {
    const corners =
      (name === "polygon" || name === "links") && pointer ? [...sketch.value, pointer.point] : sketch.value;
    pen.begin().rings([corners]).fill(colours.white, 0.15).stroke(colours.white, 1.5, 1, [5, 4]).begin();
    for (const corner of sketch.value) pen.dot(corner, 3.5);
    pen.fill(colours.white);
  }
  if (model.kind === "graph" || (model.kind === "grid" && name === "links")) {
    const chosen = linkingFrom.value === null ? undefined : model.positionOf(linkingFrom.value);
    const hovered = pointer?.node === undefined ? undefined : model.positionOf(pointer.node);
    if (chosen && pointer)
      pen
        .begin()
        .line([chosen, hovered ?? pointer.point])
        .stroke(colours.white, 2, 1, [5, 4]);
    for (const node of [chosen, hovered]) if (node) pen.begin().dot(node, 10).casedStroke(colours.white, 2);
  } else if (model.kind === "grid" && pointer?.node !== undefined) {
    const cells = cellsUnderBrush(model, pointer.point, name === "query" ? 1 : brush.size.value);
    pen.begin().box(grown(cells, 0.5)).stroke(colours.white, 1.5);
  } else if (model.kind === "mesh" && pointer && name === "obstacles") {
    const shape = model.obstacles.get(model.obstacleAt(pointer.point, pointer.reach) ?? -1);
    if (shape) outlineShape(pen, shape).stroke(colours.white, 2);
  } else if (model.kind === "mesh" && pointer && name === "areas") {
    const area = model.areas.get(model.areaAt(pointer.point) ?? -1);
    if (area) outlineShape(pen, area).stroke(colours.white, 2);
  }
}
