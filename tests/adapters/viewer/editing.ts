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
  const inOrder = ({ nodes, edges }: GraphContent) => ({
    nodes,
    edges: edges.toSorted((a, b) => a.from - b.from),
  });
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
  assert.deepEqual(inOrder(await content()), inOrder(original));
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

test("edits outlast a reload and a closed tab, even when the server has lost them too", async (t) => {
  const viewer = await (await Viewer.open(t, yard)).settled();
  const prompts: string[] = [];
  viewer.page.on("dialog", (dialog) => void (prompts.push(dialog.type()), dialog.accept()));
  await viewer.press("w");
  await viewer.click([0, 3]);
  await viewer.settled();
  await viewer.server.kill();
  await viewer.click([1, 3]);
  await viewer.stores("cell 1 3");
  await viewer.page.goto("about:blank");
  assert.deepEqual(prompts, ["beforeunload"]);
  await viewer.server.start();
  await viewer.page.goto(viewer.server.url);
  assert.equal(await rowOnServer(viewer, 3), "110001000000");

  await viewer.page.close();
  await viewer.server.kill();
  await viewer.server.start();
  const later = await viewer.anotherTab();
  assert.equal(await rowOnServer(later, 3), "110001000000");
  await later.button("Save").dblclick();
  await later.says("Saved as");
  await eventually(async () => assert.equal(await later.storedDrafts(), "[]"));
  assert.equal(readdirSync(viewer.server.folder).length, 2);
});

test("two tabs keep each other's edits, and ask only where they collide", async (t) => {
  const first = await (
    await Viewer.open(t, { ...yard, files: { ...yard.files, "zoo.json": square.files["square.json"] } })
  ).settled();
  await first.press("w");
  await first.click([0, 3], [1, 3], [2, 3]);
  await first.stores("cell 2 3");
  const second = await first.anotherTab();
  await second.press("Space", "w");
  await second.click([11, 3]);
  await second.settled();
  second.page.once("dialog", (dialog) => void dialog.accept());
  await second.button("Discard").click();
  await second.shows([11, 3], colours.ground);
  await first.page.bringToFront();
  await eventually(async () => assert.equal(await rowOnServer(first, 3), "111001000000"));

  const erase = (x: number) =>
    first.server.ask("yard/edits", {
      edits: [x, 5].map((x) => ({ op: "set_cells", x, y: 3, blocked: false })),
    });
  await erase(0);
  await first.click([3, 3]);
  await first.says("Your version of 1 cell is held back");
  assert.equal(await rowOnServer(first, 3), "011100000000");
  await first.button("Keep mine").click();
  assert.equal(await rowOnServer(first, 3), "111100000000");

  await first.pick("zoo");
  await first.says("Graph · 4 nodes");
  await erase(1);
  await first.says("yard has changed under your edits.");
  await first.button("Take theirs").click();
  await first.page.locator(".banner").waitFor({ state: "detached" });
  assert.equal(await rowOnServer(first, 3), "101100000000");
});

test("another editor's change leaves the agents, the tool and a half-drawn polygon alone", async (t) => {
  const viewer = await (await Viewer.open(t, hall)).settled();
  await viewer.field("Mesh polygons").uncheck();
  await viewer.press("a", "g");
  await viewer.button("Hold still").click();
  await viewer.click([40, 15], [50, 15]);
  const polygon = [
    [
      [2, 30],
      [10, 30],
      [10, 38],
      [2, 38],
    ],
  ];
  await viewer.server.ask("hall/edits", { edits: [{ op: "add_obstacle", polygon }] });
  await eventually(async () => assert.ok((await viewer.colourAt([3, 37]))[0] >= colours.wall[0]));
  await viewer.click([45, 25], [40, 15]);
  await viewer.button("Stop agents").click();
  assert.equal((await (await viewer.settled()).server.ask<SceneContent>("hall/content")).obstacles.length, 4);
});

test("on a map's cells, a path begins at a node wherever that was dragged or added", async (t) => {
  const nodes = [0, 1, 2, 3].map((x) => ({ x, y: x % 2 }));
  const graph = { cells: true, nodes, edges: [1, 2, 3].map((to) => ({ from: to - 1, to })) };
  const viewer = await Viewer.open(t, {
    files: { "hexes.json": JSON.stringify(graph) },
    plan: { bounds: [0, 0, 3, 1], yUp: true },
  });
  await (await viewer.settled()).ask([0, 0], [1, 1]);
  const costs = (wanted: number) =>
    eventually(async () => assert.ok(Math.abs((await viewer.figure("Cost")) - wanted) < 0.02));
  await viewer.press("n");
  await viewer.drag([0, 0], [0.4, 0.2]);
  await costs(1);
  await viewer.click([1.7, 0.3]);
  await viewer.press("l");
  await viewer.click([1.7, 0.3], [1, 1]);
  await viewer.ask([1.7, 0.3], [3, 1]);
  await costs(Math.hypot(0.7, 0.7) + 2 * Math.SQRT2);
});
