import assert from "node:assert/strict";
import { test } from "node:test";
import { colours } from "../../../adapters/viewer/page/palette";
import type { Summary } from "../../../adapters/viewer/page/server/types";
import { eventually, Viewer } from "./viewer";

const keep = { examples: ["keep.obj"], options: ["--as", "mesh", "--up", "z", "--radius", "0.4"] };

async function polygonsDrawn(viewer: Viewer): Promise<number> {
  return Number((await viewer.page.getByText("polygons drawn").textContent())?.replace(/\D/g, ""));
}

async function heightOf(viewer: Viewer, end: string): Promise<number> {
  return Number((await viewer.facts(end))[0]?.split(", ")[2]);
}

test("a level's mesh is drawn in 3D, and two clicks give a path between storeys", async (t) => {
  const viewer = await (await Viewer.open(t, keep)).settled();
  const { polygons = 0 } = await viewer.server.ask<Summary>("keep");
  await eventually(async () => assert.equal(await polygonsDrawn(viewer), polygons));

  const pane = await viewer.page.locator(".pane").boundingBox();
  assert.ok(pane);
  await viewer.page.mouse.click(pane.x + 0.36 * pane.width, pane.y + 0.42 * pane.height);
  await eventually(async () => assert.equal(await viewer.countPixels(colours.path), 0));
  await viewer.page.mouse.click(pane.x + 0.4 * pane.width, pane.y + 0.78 * pane.height);
  await eventually(async () => assert.ok((await viewer.countPixels(colours.path)) > 100));
  assert.ok(Math.abs((await heightOf(viewer, "Start")) - (await heightOf(viewer, "Goal"))) > 2);

  await viewer.field("Cut at height").fill("0");
  await eventually(async () => assert.ok((await polygonsDrawn(viewer)) < polygons));
  await viewer.field("Mesh polygons").check();
  assert.ok(await viewer.field("From above").isChecked());
  await eventually(async () => assert.ok((await viewer.countPixels(colours.path)) > 100));
});
