import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { colours } from "../../../adapters/viewer/page/palette";
import type { GraphContent, GridContent, SceneContent } from "../../../adapters/viewer/page/server/types";
import { eventually, Viewer } from "./viewer";
import { hall, square, yard } from "./worlds";

async function rowOnServer(viewer: Viewer, y: number): Promise<string | undefined> {
  await viewer.settled();
  return (await viewer.server.ask<GridContent>("yard/content")).rows[y];
}

test("a stroke paints cells, is undone and redone whole, and is saved to a new file", async (t) => {
  const viewer = await (await Viewer.open(t, yard)).settled();
  await viewer.ask([1, 6], [10, 6]);
  assert.ok(await viewer.button("Save").isDisabled());
  await viewer.press("w");
  await viewer.drag([0, 3], [4, 3]);
  await viewer.reads("Result", "No path");
  assert.equal(await rowOnServer(viewer, 3), "111111000000");
  await viewer.press("Control+z");
  await viewer.reads("Result", "Found");
  assert.equal(await rowOnServer(viewer, 3), "000001000000");
  await viewer.press("Control+Shift+z", "e");
  await viewer.click([5, 6]);
  await viewer.reads("Cost", "9");

  await viewer.press("Control+s");
  await viewer.says(/Saved as yard_\d{14}\.json/);
  const saves = readdirSync(viewer.server.folder).filter((name) => name.endsWith(".json"));
  const { rows } = JSON.parse(readFileSync(join(viewer.server.folder, saves.join()), "utf8")) as GridContent;
  assert.deepEqual([rows[3], rows[6]], ["111111000000", "000000000000"]);
  assert.ok(await viewer.button("Save").isDisabled());
});

test("a tile map is drawn, searched and painted in its own coordinates", async (t) => {
  const cell = ([x, y]: number[]) => `cell { x: ${x} y: ${y} tile: 0 }`;
  const walls = [
    [-9, -4],
    [-5, -4],
    [-5, -3],
    [-2, -1],
  ]
    .map(cell)
    .join(" ");
  const viewer = await Viewer.open(t, {
    files: { "cave.tilemap": `layers { id: "walls" ${walls} }` },
    plan: { bounds: [-9.5, -4.5, -1.5, -0.5], yUp: true },
  });
  await viewer.reads("Result", "Found");
  await viewer.ask([-6, -4], [-4, -4]);
  await viewer.reads("Cost", "6");
  await viewer.press("w");
  await viewer.click([-5, -2]);
  await viewer.reads("Cost", "8");
  await viewer.shows([-5, -2], colours.wall);
});

test("terrain makes a path dearer, and a search that cannot take it says so", async (t) => {
  const viewer = await (await Viewer.open(t, yard)).settled();
  await viewer.ask([3, 0], [7, 0]);
  await viewer.field("Algorithm").selectOption("jps");
  await viewer.press("t");
  await viewer.click([5, 0]);
  await viewer.says("jumping needs every cell to cost the same");
  await viewer.field("Algorithm").selectOption("astar");
  await viewer.reads("Cost", "7");
  await viewer.press("Control+z");
  await viewer.reads("Cost", "4");
});

test("nodes and links are added, moved and removed, and undoing brings back names and costs", async (t) => {
  const viewer = await (await Viewer.open(t, square)).settled();
  const content = async () => (await viewer.settled()).server.ask<GraphContent>("square/content");
  const original = await content();
  await viewer.ask([0, 0], [100, 0]);
  await viewer.reads("Cost", "350");

  await viewer.press("l");
  await viewer.field("One way").check();
  await viewer.click([100, 0], [0, 0]);
  assert.deepEqual((await content()).edges.at(-1), { from: 3, to: 0, two_way: false });
  await viewer.reads("Cost", "350");
  await viewer.field("One way").uncheck();
  await viewer.click([0, 0], [100, 0], [0, 0], [100, 0]);
  await viewer.reads("Cost", "100");

  await viewer.press("n");
  await viewer.click([50, 50]);
  await viewer.drag([50, 50], [70, 30]);
  const added = (await content()).nodes[4];
  assert.ok(added && Math.hypot(added.x - 70, added.y - 30) < 0.5);
  await viewer.hover([0, 100]);
  await viewer.press("Delete");
  assert.deepEqual(
    (await content()).nodes.map(({ id }) => id),
    [0, 2, 3, 4],
  );

  for (let gesture = 0; gesture < 6; ++gesture) await viewer.button("Undo").click();
  assert.ok(await viewer.button("Undo").isDisabled());
  assert.deepEqual(await content(), original);
  await viewer.reads("Cost", "350");
});

test("obstacles are drawn, dragged and removed, and a refused one alone is taken back", async (t) => {
  const viewer = await (await Viewer.open(t, hall)).settled();
  const content = async () => (await viewer.settled()).server.ask<SceneContent>("hall/content");
  const original = await content();
  await viewer.ask([5, 5], [55, 5]);
  const straight = await viewer.figure("Cost");
  await viewer.press("o");
  await viewer.drag([10, 2], [14, 9]);
  await eventually(async () => assert.ok((await viewer.figure("Cost")) > straight + 0.5));
  await viewer.drag([12, 5], [12, 25]);
  await viewer.shows([12, 25], colours.wall);
  await eventually(async () => assert.equal(await viewer.figure("Cost"), straight));

  await viewer.press("g");
  await viewer.click([40, 15], [50, 25], [50, 15], [40, 25]);
  await viewer.press("Enter");
  await viewer.says("The edit was refused");
  await viewer.click([40, 15], [50, 15], [45, 25], [40, 15]);
  await viewer.shows([45, 18], colours.wall);
  await viewer.press("o");
  await viewer.hover([30, 20]);
  await viewer.press("Delete");
  assert.deepEqual(
    (await content()).obstacles.map(({ id }) => id),
    [1, 2, 4],
  );
  await viewer.press("Control+z", "Control+z", "Control+z", "Control+z");
  assert.deepEqual(await content(), original);
});

test("unsaved edits outlast a server that is killed, and edits made without one", async (t) => {
  const viewer = await (
    await Viewer.open(t, { ...yard, files: { ...yard.files, "zoo.json": square.files["square.json"] } })
  ).settled();
  await viewer.press("w");
  await viewer.click([0, 3]);
  assert.equal(await rowOnServer(viewer, 3), "100001000000");
  await viewer.pick("zoo");
  await viewer.says("Graph · 4 nodes");
  await viewer.pick("yard");
  await viewer.says("Grid · 12 × 8");

  await viewer.ask([1, 3], [10, 3]);
  await viewer.server.kill();
  await viewer.says("The server does not answer.");
  await viewer.press("w");
  await viewer.click([2, 3]);
  await viewer.shows([2, 3], colours.wall);
  await viewer.press("Control+s");
  await viewer.says("Not saved");
  await viewer.server.start();
  assert.equal(await rowOnServer(viewer, 3), "101001000000");
  assert.equal(await viewer.page.locator(".banner").count(), 0);
  await viewer.press("Control+z", "Control+z");
  assert.equal(await rowOnServer(viewer, 3), "000001000000");
});

test("another editor's change is shown, and overwrites no unsaved edit without asking", async (t) => {
  const viewer = await (await Viewer.open(t, yard)).settled();
  const block = (x: number) =>
    viewer.server.ask("yard/edits", { edits: [{ op: "set_cells", x, y: 3, blocked: true }] });
  await block(0);
  await viewer.shows([0, 3], colours.wall);

  await viewer.press("w");
  await viewer.click([2, 3]);
  await viewer.settled();
  for (const [choice, row] of [
    ["Keep mine", "101101000000"],
    ["Take theirs", "101101000001"],
  ] as const) {
    await block(11);
    await viewer.click([choice === "Keep mine" ? 3 : 4, 3]);
    await viewer.says("Someone else has changed yard.");
    await viewer.button(choice).click();
    assert.equal(await rowOnServer(viewer, 3), row);
  }
  await viewer.shows([11, 3], colours.wall);
});
