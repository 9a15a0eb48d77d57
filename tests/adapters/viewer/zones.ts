import assert from "node:assert/strict";
import { test } from "node:test";
import { colours } from "../../../adapters/viewer/page/palette";
import type { Summary, ZoneContent } from "../../../adapters/viewer/page/server/types";
import { coordinates } from "../../../adapters/viewer/page/ui/format";
import { eventually, Viewer } from "./viewer";

const keep = { examples: ["keep.json", "keep.obj"] };

async function nodesDrawn(viewer: Viewer): Promise<number> {
  return Number((await viewer.page.getByText("nodes drawn").textContent())?.replace(/\D/g, ""));
}

test("a zone lies over its level, and the camera orbits and culls by distance", async (t) => {
  const viewer = await (await Viewer.open(t, keep)).settled();
  const { nodes = 0 } = await viewer.server.ask<Summary>("keep");
  await eventually(async () => assert.equal(await nodesDrawn(viewer), nodes));
  await viewer.field("Draw distance").fill("0.2");
  await eventually(async () => {
    const drawn = await nodesDrawn(viewer);
    assert.ok(drawn > 0 && drawn < nodes / 4, `${drawn} are drawn`);
  });
  // With so few nodes, only the level can cover this much.
  const pane = await viewer.page.locator(".pane").boundingBox();
  assert.ok(pane);
  await eventually(async () =>
    assert.ok((await viewer.countPixels(colours.void)) < 0.8 * pane.width * pane.height),
  );

  const [x] = await viewer.marker("Start");
  await viewer.dragPixels([pane.x + 30, pane.y + 80], [pane.x + 230, pane.y + 80]);
  await eventually(async () => assert.ok(Math.abs((await viewer.marker("Start"))[0] - x) > 20));
  await viewer.field("From above").check();
  await eventually(async () => assert.ok((await viewer.countPixels(colours.path)) > 200));
  assert.ok(
    await viewer.page
      .locator("canvas")
      .evaluate((canvas: HTMLCanvasElement) => canvas.getContext("2d") !== null),
  );
});

test("the node under the pointer is highlighted, and nodes and links are edited in 3D", async (t) => {
  const viewer = await (await Viewer.open(t, keep)).settled();
  const { mouse } = viewer.page;
  const content = async () => (await viewer.settled()).server.ask<ZoneContent>("keep/content");
  const original = await content();
  const [start, goal] = [await viewer.marker("Start"), await viewer.marker("Goal")];
  const idAt = async (end: string) => {
    const [place] = await viewer.facts(end);
    const node = original.nodes.find(({ Position: { X, Y, Z } }) => coordinates([X, Y, Z]) === place);
    assert.ok(node, `no node stands at ${String(place)}`);
    return node.Id;
  };
  const [from, to] = [await idAt("Start"), await idAt("Goal")];
  await viewer.press("Space", "l");
  const unlit = await viewer.countPixels(colours.white);
  await mouse.move(...start);
  await viewer.says(`Node ${from} ·`);
  await eventually(async () => assert.ok((await viewer.countPixels(colours.white)) > unlit + 40));

  await mouse.click(...start);
  await mouse.click(...goal);
  assert.ok((await content()).nodes[from]?.Connections.includes(to));
  await viewer.press("n", "Delete");
  assert.ok(!(await content()).nodes.some(({ Id }) => Id === to));

  // With no nodes drawn there, a click can only meet the level, which it does on the upper storey.
  await viewer.field("Draw distance").fill("0.02");
  await viewer.settled();
  await mouse.click(...start);
  const added = (await content()).nodes.at(-1);
  assert.equal(added?.Id, original.nodes.length);
  assert.ok(Math.abs(added.Position.Z - (original.nodes[from]?.Position.Z ?? NaN)) < 0.5);

  await viewer.press("Control+z", "Control+z", "Control+z");
  const inOrder = ({ nodes }: ZoneContent) =>
    nodes.map((node) => ({ ...node, Connections: node.Connections.toSorted() }));
  assert.deepEqual(inOrder(await content()), inOrder(original));
});
