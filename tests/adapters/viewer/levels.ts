import assert from "node:assert/strict";
import { test } from "node:test";
import { Box3, PerspectiveCamera, Vector3 } from "three";
import { troopColours } from "../../../adapters/viewer/page/flat/troop";
import { colours } from "../../../adapters/viewer/page/palette";
import type { Point, StoreysContent, Summary } from "../../../adapters/viewer/page/server/types";
import { aim, fieldOfView, orbitToFit } from "../../../adapters/viewer/page/solid/orbit";
import type { Pixel } from "../../../adapters/viewer/page/view";
import { boundsOf, heightRange } from "../../../adapters/viewer/page/world/geometry";
import { pointsOf } from "../../../adapters/viewer/page/world/scene";
import { eventually, Viewer } from "./viewer";
import { gallery, terrace } from "./worlds";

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

/** Where the camera, as it first stands, shows places of the terrace. */
async function terraceLens(viewer: Viewer): Promise<(...place: [number, number, number]) => Pixel> {
  const pane = await viewer.page.locator(".pane").boundingBox();
  assert.ok(pane);
  const size: Pixel = [pane.width, pane.height];
  const camera = new PerspectiveCamera(fieldOfView);
  aim(camera, orbitToFit(new Box3(new Vector3(), new Vector3(22, 12, 3)), size), size);
  return (...place) => {
    const { x, y } = new Vector3(...place).project(camera);
    return [pane.x + ((x + 1) / 2) * pane.width, pane.y + ((1 - y) / 2) * pane.height];
  };
}

/** The bottom and the top of each obstacle that the server has, to the nearest half. */
function hasObstacles(viewer: Viewer, world: string, ...wanted: Point[]): Promise<void> {
  return eventually(async () => {
    const { obstacles } = await viewer.server.ask<StoreysContent>(`${world}/floors`);
    const ranges = obstacles.map((shape) => heightRange(pointsOf(shape), shape.height));
    assert.deepEqual(
      ranges.map((range) => range.map((height) => Math.abs(Math.round(2 * height) / 2))),
      wanted,
    );
  });
}

const polygonsOf = async (viewer: Viewer) => (await viewer.server.ask<Summary>("terrace")).polygons;

test("obstacles are put on the storey that is clicked, slide up a ramp, and are removed", async (t) => {
  const viewer = await (await Viewer.open(t, terrace)).settled();
  await viewer.press("Space", "o");
  await viewer.type("Height", "1");
  const at = await terraceLens(viewer);
  await viewer.dragPixels(at(2, 2, 0), at(4, 4, 0));
  await viewer.dragPixels(at(2, 9, 3), at(4, 11, 3));
  await hasObstacles(viewer, "terrace", [0, 1], [3, 4]);
  await eventually(async () => assert.equal(await polygonsDrawn(viewer), await polygonsOf(viewer)));

  await viewer.dragPixels(at(3, 3, 1), at(18, 3, 1));
  await hasObstacles(viewer, "terrace", [3, 4], [3, 4]);
  await viewer.page.mouse.move(...at(3, 10, 4));
  await viewer.press("Delete");
  await hasObstacles(viewer, "terrace", [3, 4]);
  await viewer.press("Control+z", "Control+z");
  await hasObstacles(viewer, "terrace", [0, 1], [3, 4]);

  await viewer.press("Control+s");
  await viewer.says(/Saved as terrace_\d+\.cairn/);
  await viewer.server.ask("terrace/load", {});
  await viewer.page.reload();
  await (await viewer.settled()).press("o");
  await viewer.field("From above").check();
  viewer.plan = { bounds: [0, 0, 22, 12], yUp: true };
  await (await viewer.settled()).hover([3, 10]);
  await viewer.press("Delete");
  await hasObstacles(viewer, "terrace", [0, 1]);
});

test("a click goes past a lintel to the floor behind it", async (t) => {
  const viewer = await (await Viewer.open(t, terrace)).settled();
  await viewer.press("Space");
  const at = await terraceLens(viewer);
  await viewer.page.mouse.click(...at(3, 0, 2.5));
  await eventually(async () => assert.equal(await heightOf(viewer, "Start"), 0));
});

test("links are drawn between storeys, and made by two clicks", async (t) => {
  const viewer = await (await Viewer.open(t, terrace)).settled();
  await viewer.press("Space", "l");
  assert.equal(await (await viewer.settled()).countPixels(colours.tag), 0);
  const at = await terraceLens(viewer);
  for (const pixel of [at(4, 9, 3), at(4, 3, 0)]) await viewer.page.mouse.click(...pixel);
  await eventually(async () => assert.ok((await viewer.countPixels(colours.tag)) > 50));
  const { links } = await (await viewer.settled()).server.ask<StoreysContent>("terrace/floors");
  assert.deepEqual(
    links?.map(({ from, to }) => [from[2], to[2]]),
    [[3, 0]],
  );
});

test("a troop is added on one storey, sent to another, and selected there by a box", async (t) => {
  const viewer = await (await Viewer.open(t, terrace)).settled();
  await viewer.press("Space", "u");
  await viewer.type("Agents to add", "4");
  await viewer.type("Their radius", "0.4");
  const at = await terraceLens(viewer);
  await viewer.page.mouse.click(...at(4, 3, 0));
  await viewer.reads("Selected", "4");
  await viewer.field("Troops' pace").fill("4");
  await viewer.page.mouse.click(...at(4, 9.5, 3));
  await viewer.reads("Arrived", "4");
  await viewer.press("Escape");
  await eventually(async () => assert.ok((await viewer.countPixels(troopColours.Agent)) > 200));
  const [x, y] = at(4, 9.5, 3);
  await viewer.dragPixels([x - 55, y - 40], [x + 55, y + 40]);
  await viewer.reads("Selected", "4");

  await viewer.press("a", "b");
  await eventually(async () => assert.ok((await viewer.figure("Travelled")) > 0));
});

test("a mesh of Detour's is dropped, drawn with its links, and edited", async (t) => {
  const viewer = await Viewer.open(t, {});
  await viewer.says("This folder has no worlds");
  await viewer.dropFiles(gallery().files);
  await eventually(async () => assert.equal(await polygonsDrawn(viewer), 6));
  await eventually(async () => assert.ok((await viewer.countPixels(colours.tag)) > 50));
  await viewer.press("o");
  await viewer.field("From above").check();
  const { floors } = await viewer.server.ask<StoreysContent>("gallery/floors");
  viewer.plan = { bounds: boundsOf(floors.flatMap(({ corners }) => corners)), yUp: true };
  await viewer.type("Height", "1");
  await (await viewer.settled()).drag([9, -3], [10, -2]);
  await hasObstacles(viewer, "gallery", [3, 4]);
});
