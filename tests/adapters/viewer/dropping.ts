import assert from "node:assert/strict";
import { test } from "node:test";
import { colours } from "../../../adapters/viewer/page/palette";
import type { Summary } from "../../../adapters/viewer/page/server/types";
import { fence, garden } from "./files";
import { Viewer } from "./viewer";
import { yard } from "./worlds";

test("a dropped map shows its readers' notices, and outlasts a restart and a reload with its edits", async (t) => {
  const viewer = await (
    await Viewer.open(t, { ...yard, plan: { bounds: [-0.5, -0.5, 6.5, 4.5], yUp: false } })
  ).settled();
  await viewer.dropFile("terrain.tsx", fence["terrain.tsx"]);
  await viewer.says("terrain.tsx was not opened: it is a tileset, so drop it together with its map.");
  await viewer.button("Dismiss").click();
  await viewer.dropFiles({ ...fence, "terrain.png": "" });
  await viewer.says("the walls are taken to be whatever has the property collides");
  await viewer.ask([0, 0], [6, 0]);
  await viewer.reads("Cost", "11.6569");
  await viewer.press("w");
  await viewer.click([3, 4]);
  await viewer.reads("Result", "No path");
  await viewer.stores("cell 3 4");
  await viewer.page.goto("about:blank");
  await viewer.server.kill();
  await viewer.server.start();
  await viewer.page.goto(`${viewer.server.url}/#world=fence`);
  await viewer.says("the property collides");
  assert.equal((await (await viewer.settled()).server.ask<Summary>("fence")).free_cells, 30);
});

test("where the walls are not obvious the layers are offered with a preview, and so are kind and radius", async (t) => {
  const viewer = await (
    await Viewer.open(t, { ...yard, plan: { bounds: [-0.5, -0.5, 3.5, 2.5], yUp: false } })
  ).settled();
  await viewer.dropFiles(garden);
  await viewer.says("It is not obvious what the walls are.");
  assert.ok(await viewer.button("Open").isDisabled());
  await viewer.field("<b>daisies").selectOption("Walls");
  await viewer.says("3 of them blocked");
  await viewer.field("<b>daisies").selectOption("Left out");
  await viewer.field("hedges").selectOption("Walls");
  await viewer.says("2 of them blocked");
  const middleOfPreview = await viewer.field("Preview").evaluate((canvas: HTMLCanvasElement) => [
    ...(canvas
      .getContext("2d")
      ?.getImageData(canvas.width * 0.6, canvas.height / 2, 1, 1)
      .data.slice(0, 3) ?? []),
  ]);
  assert.deepEqual(middleOfPreview, colours.wall);
  await viewer.button("Open").click();
  await viewer.says("Grid · 4 × 3");
  await viewer.shows([2, 0], colours.wall);

  await viewer.button("Open garden.tmj differently…").click();
  await viewer.field("Kind").selectOption("mesh");
  await viewer.field("Radius").pressSequentially("0.25");
  await viewer.press("Enter");
  await viewer.says("a radius of 0.25 is taken off the ground");
  await viewer.button("Open").click();
  await viewer.page.getByRole("heading", { name: "garden-2" }).waitFor();
  const { kind, area } = await viewer.server.ask<Summary & { area: number }>("garden-2");
  assert.equal(kind, "mesh");
  assert.ok(Math.abs(area - (3.5 * 2.5 - 1.5 * 2)) < 0.03);
});

test("a dropped level is scanned with the settings that are chosen", async (t) => {
  const viewer = await (await Viewer.open(t, yard)).settled();
  const floor = "v 0 0 0\nv 8 0 0\nv 8 4 0\nv 0 4 0\nf 1 2 3 4\n";
  await viewer.dropFile("floor.obj", floor);
  await viewer.says("the scan found no ground");
  await viewer.field("Upward axis").selectOption("z");
  await viewer.says("A graph of 32 nodes");
  await viewer.field("Spacing").pressSequentially("2");
  await viewer.press("Enter");
  await viewer.says("A graph of 8 nodes");
  await viewer.button("Open").click();
  await viewer.says("Zone · 8 nodes");
});
