import assert from "node:assert/strict";
import { test } from "node:test";
import { colours } from "../../../adapters/viewer/page/palette";
import type { GridContent } from "../../../adapters/viewer/page/server/types";
import { eventually, Viewer } from "./viewer";
import { hall, yard } from "./worlds";

async function linksOnServer(viewer: Viewer): Promise<GridContent["links"]> {
  await viewer.settled();
  return (await viewer.server.ask<GridContent>("yard/content")).links;
}

test("links on a grid are added, drawn, taken, removed and brought back", async (t) => {
  const viewer = await (await Viewer.open(t, yard)).settled();
  await viewer.ask([1, 6], [10, 6]);
  await viewer.press("l");
  await viewer.type("Link cost", "1");
  await viewer.click([2, 6], [9, 6]);
  await viewer.reads("Cost", "3");
  await viewer.shows([1.4, 5.4], colours.open);
  await viewer.field("One way").check();
  await viewer.click([11, 2], [1, 2]);
  const links = [
    { id: 1, from: [2, 6], to: [9, 6], cost: 1 },
    { id: 2, from: [11, 2], to: [1, 2], two_way: false, cost: 1 },
  ];
  assert.deepEqual(await linksOnServer(viewer), links);
  await eventually(async () => assert.ok((await viewer.countPixels(colours.tag)) > 100));

  await viewer.hover([9, 6]);
  await viewer.press("Delete");
  assert.deepEqual(await linksOnServer(viewer), links.slice(1));
  await viewer.press("Control+z");
  assert.deepEqual(await linksOnServer(viewer), links);

  const other = await (await viewer.anotherTab()).settled();
  await other.press("l");
  await other.click([0, 0], [0, 7]);
  assert.deepEqual(
    (await linksOnServer(other))?.map(({ id }) => id),
    [1, 2, 3],
  );
});

test("a query on a grid has a size, and may end near a wall", async (t) => {
  const viewer = await (await Viewer.open(t, yard)).settled();
  await viewer.ask([1, 6], [9, 6]);
  await viewer.reads("Result", "Found");
  await viewer.type("Unit size", "2");
  await viewer.reads("Result", "No path");
  await viewer.type("Within", "1");
  await viewer.ask([1, 3], [5, 3]);
  await viewer.reads("Cost", "2");
  await viewer.type("Unit size", "1");
  await viewer.reads("Cost", "3");
});

test("a query on a mesh may end near an obstacle, and has no size", async (t) => {
  const viewer = await (await Viewer.open(t, hall)).settled();
  await viewer.type("Within", "5");
  await viewer.ask([10, 20], [30, 20]);
  await eventually(async () => assert.ok(Math.abs((await viewer.figure("Cost")) - 15) < 0.3));
  assert.equal(await viewer.field("Unit size").count(), 0);
});
