import assert from "node:assert/strict";
import { test } from "node:test";
import { troopColours } from "../../../adapters/viewer/page/flat/troop";
import { colours } from "../../../adapters/viewer/page/palette";
import type { Trooper } from "../../../adapters/viewer/page/server/types";
import { serve, troopOn } from "./server";
import { eventually, Viewer } from "./viewer";
import { hall, square, yard } from "./worlds";

const idsOf = (agents: Trooper[]) => agents.map(({ id }) => id);
const overlap = (a: Trooper, b: Trooper) =>
  a !== b &&
  Math.hypot(a.position[0] - b.position[0], a.position[1] - b.position[1]) < a.radius + b.radius - 1e-6;

test("a troop of mixed sizes is placed apart, and keeps its order through an edit", async (t) => {
  const server = await serve(t, hall);
  const step = await troopOn(server, "hall");
  await step(0, { add: { at: [26, 20], count: 15, radii: [0.5, 1], speed: 8 } });
  let agents = await step(0, { add: { at: [24, 20], count: 5, radii: [0.5], speed: 8 } });
  assert.deepEqual([agents.length, agents[0]?.radius, agents[1]?.radius], [20, 0.5, 1]);
  await step(0, { remove: [3], order: { agents: idsOf(agents).slice(4), to: [48, 20] } });
  for (let second = 0; second < 15; ++second) {
    assert.ok(!agents.some((a) => agents.some((b) => overlap(a, b))));
    if (second === 1)
      await server.ask("hall/edits", { edits: [{ op: "move_obstacle", id: 1, by: [-6, -15] }] });
    agents = await step(1);
  }
  assert.deepEqual(idsOf(agents).slice(0, 4), [0, 1, 2, 4]);
  for (const { id, state, position } of agents) {
    assert.equal(state, id < 3 ? "idle" : "arrived");
    assert.ok(id < 3 || position[0] > 36);
    assert.ok(
      Math.abs(position[0] - 49) > 3 || Math.abs(position[1] - 20.5) > 2.5,
      "none is in the moved crate",
    );
  }
});

test("a troop has a map's own coordinates, tells who is stuck, and refuses what it cannot do", async (t) => {
  const lane = {
    format: "cairn-grid",
    version: 1,
    width: 9,
    height: 1,
    origin: [-30, 50],
    rows: ["000000000"],
  };
  const server = await serve(t, { files: { "lane.json": JSON.stringify(lane), ...square.files } });
  const step = await troopOn(server, "lane");
  const add = { at: [-30, 50] as [number, number], count: 1, radii: [0.45], speed: 3 };
  await step(0, { add });
  const placed = await step(0, { add: { ...add, at: [-26, 50], speed: 0 } });
  assert.deepEqual(placed[1]?.position, [-26, 50]);
  await step(0, { order: { agents: [0], to: [-22, 50] } });
  const seen = new Set<boolean | undefined>();
  for (let turn = 0; turn < 40; ++turn) seen.add((await step(0.5))[0]?.stuck);
  assert.deepEqual([...seen], [false, true]);

  await assert.rejects(step(0, { remove: [7] }), /no agent 7/);
  await assert.rejects(step(0, { add: { ...add, radii: [] } }), /radii/);
  await assert.rejects(step(0, { add: { ...add, count: 1001 } }), /count.*1000/);
  await assert.rejects(step(0, { add: { ...add, speed: 46 } }), /speed/);
  await assert.rejects(troopOn(server, "square"), /need a grid or a mesh/);
});

test("agents on a grid are added, selected by a box, sent round a wall and removed", async (t) => {
  const viewer = await (await Viewer.open(t, yard)).settled();
  await viewer.press("Space", "u");
  await viewer.type("Agents to add", "1");
  await viewer.click([1, 6]);
  await viewer.reads("Selected", "1");
  await viewer.shows([0.75, 6], troopColours.Selected);
  await viewer.press("Escape");
  await viewer.shows([0.75, 6], troopColours.Agent);
  await viewer.shows([0.55, 6.25], colours.ground);
  await viewer.type("Agents to add", "4");
  await viewer.click([2, 2]);
  await viewer.reads("In all", "5");
  await viewer.press("Escape");
  await viewer.reads("Selected", "0");

  await viewer.drag([0, 0], [4, 4]);
  await viewer.reads("Selected", "4");
  await viewer.field("Troops' pace").fill("4");
  await viewer.click([9, 4]);
  await viewer.reads("Arrived", "4");
  await viewer.drag([11, 7], [6, 1]);
  await viewer.press("Delete");
  await viewer.reads("In all", "1");
  await viewer.button("Remove all").click();
  await viewer.shows([0.75, 6], colours.ground);
});

test("a thousand agents on a mesh take one order, and no more are added", async (t) => {
  const viewer = await (await Viewer.open(t, hall)).settled();
  await viewer.press("u");
  await viewer.type("Agents to add", "5000");
  await viewer.type("Their radius", "0.15");
  await viewer.field("Mixed sizes").check();
  await viewer.click([14, 20]);
  await viewer.reads("Selected", "1,000");
  await viewer.click([46, 20]);
  await eventually(async () => assert.ok((await viewer.figure("Under way")) > 900));
  await viewer.press("Escape");
  await viewer.click([50, 5]);
  await viewer.says("There was room for 0 of 1000 agents.");
});
