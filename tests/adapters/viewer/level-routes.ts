// The viewer's routes on meshes with storeys, without a browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { CrowdStep, Point, StoreysContent, Summary } from "../../../adapters/viewer/page/server/types";
import { heightOf } from "../../../adapters/viewer/page/world/geometry";
import { Storeys } from "../../../adapters/viewer/page/world/storeys";
import { serve, troopOn } from "./server";
import { terrace, terraceHeight } from "./worlds";

const isOnRamp = (point: Point) => Math.abs(heightOf(point) - terraceHeight(point[0])) < 0.2;
const isOnShelf = (point: Point) => point[1] > 6.5 && Math.abs(heightOf(point) - 3) < 0.2;

test("a polygon that spans a crease is sent on its ground", async (t) => {
  const server = await serve(t, terrace);
  const content = await server.ask<StoreysContent>("terrace/floors");
  const spansCrease = (corners: Point[]) =>
    corners.some(([x, y]) => x < 7 && y < 6) && corners.some(([x, y]) => x > 9 && y < 6);
  assert.ok(content.floors.some(({ corners }) => spansCrease(corners)));
  assert.equal(content.floors.length, (await server.ask<Summary>("terrace")).polygons);
  const storeys = new Storeys(content, 0);
  for (let x = 0.5; x < 22; x += 0.25)
    for (const y of [1, 3, 5]) assert.ok(isOnRamp([x, y, storeys.topHeightAt([x, y])]), `at ${x}, ${y}`);
  for (const [from, to] of storeys.walls) {
    assert.ok(from && to);
    const middle: Point = [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2, (heightOf(from) + heightOf(to)) / 2];
    assert.ok(isOnRamp(middle) || isOnShelf(middle), String(middle));
  }
  assert.deepEqual(
    [storeys.follow([1, 3, 0], [20, 3]), storeys.follow([1, 3, 0], [1, 10])],
    [
      [20, 3, 3],
      [1, 10, 0],
    ],
  );
});

test("a level's obstacles, areas and links come with their heights, also once it is baked", async (t) => {
  const server = await serve(t, terrace);
  const polygon = [
    [
      [1, 8, 3],
      [3, 8, 3],
      [3, 10, 3],
    ],
  ];
  const link = { from: [2, 2, 0], to: [5, 9, 3], crossing: "manual" };
  const edits = [
    { op: "add_obstacle", polygon, height: 1.5 },
    { op: "add_area", polygon, cost: 2 },
    { op: "add_link", ...link },
  ];
  await server.ask("terrace/edits", { edits });
  for (const route of ["save", "load"]) {
    await server.ask(`terrace/${route}`, {});
    const { obstacles, areas, links } = await server.ask<StoreysContent>("terrace/floors");
    assert.deepEqual(
      [obstacles, areas, links],
      [[{ id: 0, polygon, height: 1.5 }], [{ id: 0, polygon, cost: 2 }], [{ id: links?.[0]?.id, ...link }]],
    );
  }
});

test("a troop is placed along a ramp, and goes to the storey that it is sent to", async (t) => {
  const server = await serve(t, terrace);
  const step = await troopOn(server, "terrace");
  let agents = await step(0, { add: { at: [9, 3, 0.5], count: 40, radii: [0.4], speed: 6 } });
  assert.ok(agents.length === 40 && agents.every(({ position }) => isOnRamp(position)));
  assert.ok(agents.some(({ position }) => heightOf(position) > 1.7));
  const ids = agents.map(({ id }) => id);
  await step(0, { remove: ids.slice(6) });
  for (const height of [3, 0]) {
    await step(0, { order: { agents: ids.slice(0, 6), to: [4, 10, height] } });
    await server.ask("terrace/edits", { edits: [{ op: "clear" }] });
    for (let second = 0; second < 20; ++second) agents = await step(1);
    for (const { state, position } of agents) assert.deepEqual([state, position[2]], ["arrived", height]);
  }
});

test("agents roam a level without beliefs, and heed an obstacle's storey", async (t) => {
  const server = await serve(t, terrace);
  for (const route of ["save", "load"]) await server.ask(`terrace/${route}`, {});
  const crowd = { agents: 1, speed: 1, from: [1, 9, 3], to: [7, 9, 3] };
  await assert.rejects(server.ask("terrace/crowds", { ...crowd, scanner: { name: "cone" } }), /no scanner/);
  const { id } = await server.ask<{ id: string }>("terrace/crowds", crowd);
  const step = (more = {}) => server.ask<CrowdStep>(`terrace/crowds/${id}/step`, { seconds: 0.2, ...more });
  const edit = (change: object) => server.ask("terrace/edits", { edits: [change] });
  await assert.rejects(step({ watch: 0 }), /no belief/);

  await edit({
    op: "add_obstacle",
    line: [
      [4, 8, 0],
      [4, 10, 0],
    ],
    height: 1,
  });
  const [agent] = (await step()).agents;
  assert.deepEqual([agent?.position[2], agent?.goal, agent?.path.length], [3, crowd.to, 2]);
  await edit({ op: "move_obstacle", id: 0, by: [0, 0, 3] });
  const path = (await step()).agents[0]?.path ?? [];
  assert.ok(path.length > 2 && path.every(isOnShelf));
});
