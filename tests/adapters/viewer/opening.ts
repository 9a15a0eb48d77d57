import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { colours } from "../../../adapters/viewer/page/palette";
import { setting } from "./server";
import { eventually, Viewer } from "./viewer";
import { square, yard, yardMap } from "./worlds";

test("it opens with the worlds listed and the first one drawn, and every example shows a path", async (t) => {
  const viewer = await Viewer.open(t, {
    examples: readdirSync(setting("CAIRN_EXAMPLES")).filter((name) => !/_\d+\./.test(name)),
  });
  const examples = {
    abbey: "Grid · 64 × 48",
    caverns: "Grid · 256 × 192",
    continent: "Grid · 1,024 × 1,024",
    harbour: "Mesh",
    keep: "Zone",
    marsh: "Grid · 96 × 72",
    metropolis: "Graph · 100,000 nodes",
    town: "Graph",
  };
  await viewer.settled();
  assert.deepEqual(await viewer.page.locator("nav li span").allTextContents(), Object.keys(examples));
  for (const [name, size] of Object.entries(examples)) {
    if (name !== "abbey") await viewer.pick(name);
    await viewer.page.getByRole("heading", { name }).waitFor();
    await viewer.says(size);
    await viewer.settled();
    await eventually(async () => assert.ok((await viewer.countPixels(colours.path)) > 200, name));
  }
});

test("Esc goes back to the list, where the arrows choose, and the address keeps the world", async (t) => {
  const viewer = await (await Viewer.open(t, { files: { ...square.files, ...yard.files } })).settled();
  await viewer.button("Worlds (Esc)").click();
  await viewer.page.locator("nav").waitFor({ state: "detached" });
  await viewer.press("Escape");
  await viewer.page.locator("nav button:focus", { hasText: "square" }).waitFor();
  await viewer.press("ArrowDown");
  await viewer.says("Grid · 12 × 8");
  await viewer.page.reload();
  await viewer.says("Grid · 12 × 8");
});

test("a dropped file opens under a name of its own, and a refused one says why and loses nothing", async (t) => {
  const viewer = await (await Viewer.open(t, yard)).settled();
  await viewer.dropFile("yard.map", yardMap.replace("............", "@@@@@@@@@@@@"));
  await viewer.page.getByRole("heading", { name: "yard-2" }).waitFor();
  await viewer.shows([2, 0], colours.wall);
  await viewer.press("w");
  await viewer.click([2, 4]);

  await viewer.dropFile("torn.map", yardMap.replace("width 12", "width twelve"));
  await viewer.says(/torn\.map was not opened: torn\.map:3: .*twelve/);
  await viewer.dropFile("photo.png", "not a world");
  await viewer.says(/photo\.png was not opened: .*\bmap\b/);
  await viewer.shows([2, 4], colours.wall);
  assert.deepEqual(await viewer.page.locator("nav li span").allTextContents(), ["yard", "yard-2"]);
  assert.equal((await viewer.server.ask<{ free_cells: number }>("yard")).free_cells, 89);

  viewer.page.once("dialog", (dialog) => void dialog.accept());
  await viewer.button("Discard").click();
  await eventually(async () =>
    assert.deepEqual(await viewer.page.locator("nav li span").allTextContents(), ["yard"]),
  );
});

test("a dropped tile map opens as a grid", async (t) => {
  const viewer = await (await Viewer.open(t, yard)).settled();
  const layer = { type: "tilelayer", name: "walls", width: 3, height: 2, data: [0, 1, 0, 0, 0, 0] };
  const tilesets = [{ firstgid: 1, name: "stone", tilewidth: 16, tileheight: 16, tilecount: 1 }];
  const map = { type: "map", orientation: "orthogonal", width: 3, height: 2, tilewidth: 16, tileheight: 16 };
  await viewer.dropFile("cellar.tmj", JSON.stringify({ ...map, tilesets, layers: [layer] }));
  await viewer.says("Grid · 3 × 2");
  assert.equal((await viewer.server.ask<{ free_cells: number }>("cellar")).free_cells, 5);
});

test("a broken world in the folder says why, and the others still open", async (t) => {
  const files = {
    "a-torn.map": "type octile\nheight x\n",
    "b-roads.gr": "p sp 2 1\na 1 2 5\n",
    ...yard.files,
  };
  const viewer = await Viewer.open(t, { files });
  await viewer.says(/a-torn\.map:2: /);
  await viewer.pick("b-roads");
  await viewer.says("It has no coordinates to draw");
  await viewer.pick("yard");
  await viewer.reads("Result", "Found");
});

test("an empty folder asks for a file", async (t) => {
  const viewer = await Viewer.open(t, {});
  await viewer.says("This folder has no worlds");
  await viewer.page
    .locator("input[type=file]")
    .setInputFiles({ name: "yard.map", mimeType: "text/plain", buffer: Buffer.from(yardMap) });
  await viewer.reads("Result", "Found");
});

test("names from files stay text", async (t) => {
  const name = "<b onmouseover=alert(1)>bold & 100% #1?";
  const viewer = await Viewer.open(t, {
    files: { [`${name}.json`]: square.files["square.json"] },
    plan: square.plan,
  });
  await viewer.settled();
  assert.equal(await viewer.page.locator("h1").textContent(), name);
  await viewer.hover([0, 100]);
  await viewer.says("Node 1 · <img src=x onerror=alert(1)> · 0, 100");
  await viewer.dropFile("<i>x.map", "<script>alert(1)</script>");
  await viewer.says("<i>x.map was not opened");
  assert.equal(await viewer.page.locator("body :is(b, script, img[src=x]), .notice i").count(), 0);
});

test("a server with a token asks for it", async (t) => {
  const token = "sixteen-letters-or-more";
  const viewer = await Viewer.open(t, { ...yard, token });
  await viewer.field("Token").fill("the-wrong-token-entirely");
  await viewer.press("Enter");
  await viewer.says("The server refused that token.");
  await viewer.field("Token").fill(token);
  await viewer.press("Enter");
  await viewer.reads("Result", "Found");
});

test("a read-only server shows searches, and offers no edits", async (t) => {
  const viewer = await Viewer.open(t, { ...yard, options: ["--read-only"] });
  await viewer.reads("Result", "Found");
  await viewer.says("Read-only");
  assert.equal(await viewer.button("Wall").or(viewer.button("Save")).count(), 0);
  await viewer.dropFile("other.map", yardMap);
  await viewer.says("other.map was not opened: this server is read-only");
});
