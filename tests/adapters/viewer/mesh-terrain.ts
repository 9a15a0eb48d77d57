import assert from "node:assert/strict";
import { test } from "node:test";
import { colours } from "../../../adapters/viewer/page/palette";
import type { CrowdStep, SceneContent } from "../../../adapters/viewer/page/server/types";
import { serve } from "./server";
import { eventually, Viewer } from "./viewer";

const box = (left: number, low: number, right: number, high: number) => [
  [
    [left, low],
    [right, low],
    [right, high],
    [left, high],
  ],
];

/** Two rooms, and a gate 4 wide in the wall between them. */
const gate = {
  files: {
    "gate.json": JSON.stringify({
      format: "cairn-scene",
      outlines: [{ polygon: box(0, 0, 60, 40) }],
      obstacles: [{ polygon: box(28, 0, 32, 18) }, { polygon: box(28, 22, 32, 40) }],
    }),
  },
  plan: { bounds: [0, 0, 60, 40], yUp: true } as const,
};

async function onServer(viewer: Viewer): Promise<SceneContent> {
  await viewer.settled();
  return viewer.server.ask<SceneContent>("gate/content");
}

const costs = (viewer: Viewer, expected: number) =>
  eventually(async () => {
    const cost = Number((await viewer.facts("Cost"))[0]?.replace("≈ ", ""));
    assert.ok(Math.abs(cost - expected) < 0.5, `${cost} is not ${expected}`);
  });

test("an area on a mesh is drawn, tagged, weighed, closed, moved and removed", async (t) => {
  const viewer = await (await Viewer.open(t, gate)).settled();
  await viewer.ask([10, 20], [50, 20]);
  await viewer.press("t");
  await viewer.type("Area cost", "2");
  await viewer.drag([25, 15], [35, 25]);
  await costs(viewer, 50);
  await viewer.type("Tags", "3, 1, 99");
  assert.equal(await viewer.field("Tags").inputValue(), "1, 3");
  await viewer.click([26, 24]);
  assert.deepEqual(
    (await onServer(viewer)).areas?.map(({ cost, tags }) => [cost, tags]),
    [[2, [1, 3]]],
  );
  await viewer.says("Tagged");
  await viewer.type("Dearer tags", "3");
  await costs(viewer, 90);
  await viewer.type("Closed tags", "1");
  await viewer.reads("Result", "No path");

  await viewer.drag([26, 24], [6, 38]);
  await costs(viewer, 40);
  await viewer.press("Control+z");
  await viewer.reads("Result", "No path");
  await viewer.hover([26, 24]);
  await viewer.press("Delete");
  assert.equal((await onServer(viewer)).areas, undefined);
});

test("a link on a mesh serves a query whose radius is too large for the gate", async (t) => {
  const viewer = await (await Viewer.open(t, gate)).settled();
  await viewer.ask([10, 20], [50, 20]);
  await viewer.type("Query radius", "3");
  await viewer.reads("Result", "No path");
  await viewer.press("l");
  await viewer.type("Link cost", "25");
  await viewer.type("Tags", "2");
  await viewer.field("Crossing").selectOption("manual");
  await viewer.click([20, 20], [40, 20]);
  await costs(viewer, 45);
  const { links } = await onServer(viewer);
  assert.deepEqual(
    links?.map(({ id, cost, tags, crossing }) => [id, cost, tags, crossing]),
    [[1, 25, [2], "manual"]],
  );
  await viewer.type("Closed tags", "2");
  await viewer.reads("Result", "No path");
  await eventually(async () => assert.ok((await viewer.countPixels(colours.tag)) > 100));

  await viewer.drag([40, 20], [40, 30]);
  assert.equal(Math.round((await onServer(viewer)).links?.[0]?.to[1] ?? 0), 30);
  await viewer.press("Control+z");
  assert.deepEqual((await onServer(viewer)).links, links);
  await viewer.hover([24, 20]);
  await viewer.says("link 1 · manual · tag 2");
  await viewer.press("Delete");
  assert.equal((await onServer(viewer)).links, undefined);
});

test("the viewer's agents heed a filter, learn of new links, and wait a second at a manual one", async (t) => {
  const server = await serve(t, gate);
  await server.ask("gate/edits", { edits: [{ op: "add_area", polygon: box(28, 0, 32, 40), tags: [1] }] });
  const { id } = await server.ask<{ id: string }>("gate/crowds", {
    agents: 1,
    speed: 20,
    scanner: { name: "everything" },
    from: [10, 20],
    to: [50, 20],
    filter: { exclude: [1] },
  });
  const xAfter = async (seconds: number) =>
    (await server.ask<CrowdStep>(`gate/crowds/${id}/step`, { seconds })).agents[0]?.position[0] ?? NaN;
  await server.ask("gate/edits", {
    edits: [{ op: "add_link", from: [20, 20], to: [40, 20], cost: 99, crossing: "manual" }],
  });
  assert.deepEqual([await xAfter(1), await xAfter(0.3)], [20, 20]);
  assert.ok((await xAfter(0.4)) > 40);
});
