// The viewer's routes, without a browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import type {
  Box,
  CrowdStep,
  Flow,
  GoalBox,
  Path,
  SceneContent,
  SearchState,
  Summary,
  TraceAnswer,
} from "../../../adapters/viewer/page/server/types";
import { polygonsOf } from "../../../adapters/viewer/page/world/scene";
import { serve, type Server } from "./server";
import { gallery, hall, square, yard, yardMap } from "./worlds";

const files = { ...yard.files, ...square.files, ...hall.files };
const searching = (name: string) => ({ plugins: { search: { name } } });
const crowd = {
  agents: 1,
  speed: 10,
  scanner: { name: "radius", options: { range: 5 } },
  from: [24, 20],
  to: [2, 20],
};

async function prepare(server: Server, world: string, search: string): Promise<void> {
  while (!(await server.ask<SearchState>(`${world}/prepare`, searching(search))).prepared);
}

interface Operation {
  responses: Record<
    string,
    { content?: Record<string, { schema?: { required?: string[]; properties?: object } }> }
  >;
}

test("every route is described, answers as described, and needs the token if it shows a world", async (t) => {
  const token = "sixteen-letters-or-more";
  const server = await serve(t, { files: { ...files, ...gallery().files }, token });
  const bearer = { Authorization: `Bearer ${token}` };
  const area = {
    op: "add_area",
    polygon: [
      [
        [1, -1],
        [2, -1],
        [2, -2],
      ],
    ],
    cost: 2,
  };
  await server.request("POST", "/v1/worlds/gallery/edits", { edits: [area] }, bearer);
  const operationsIn = async (address: string) => {
    const { paths } = (await (await server.request("GET", address)).json()) as {
      paths: Record<string, Record<string, Operation>>;
    };
    return Object.entries(paths).flatMap(([route, methods]) =>
      Object.entries(methods).flatMap(([method, operation]) =>
        method === "parameters" ? [] : [{ method: method.toUpperCase(), route, operation }],
      ),
    );
  };
  const own = await operationsIn("/viewer/openapi.json");
  const metrics = await (await server.request("GET", "/metrics", undefined, bearer)).text();
  const served = [...metrics.matchAll(/_count\{method="([A-Z]+)",route="(.*)"\}/g)].map(
    (match) => `${match[1] ?? ""} ${match[2] ?? ""}`,
  );
  const described = [...own, ...(await operationsIn("/openapi.json"))].map(
    ({ method, route }) => `${method} ${route}`,
  );
  assert.deepEqual(served.sort(), described.sort());

  const head = { files: [{ name: "a.map", size: yardMap.length }], open: "a.map" };
  const drop = `${JSON.stringify(head)}\n${yardMap}`;
  const bodies: Record<string, object | string> = {
    preview: drop,
    drop,
    trace: { from_node: 0, to_node: 3 },
    "goal-boxes": { node: 0 },
    flow: { to: [0, 0] },
    crowds: crowd,
  };
  const worlds: Record<string, string> = { drop: "new", floors: "gallery" };
  let id = "";
  for (const { method, route, operation } of own) {
    const address = route
      .replace(
        "{name}",
        /crowds|troops|chunks|features/.test(route)
          ? "hall"
          : (worlds[route.split("/").at(-1) ?? ""] ?? "square"),
      )
      .replace("{id}", id);
    const { revision } = (await (
      await server.request("GET", "/v1/worlds/square", undefined, bearer)
    ).json()) as Summary;
    bodies.step = route.includes("troops") ? { seconds: 1 } : { seconds: 1, watch: 0 };
    bodies.records = { revision, edits: [], nodes: [], edges: [] };
    const body = method === "POST" ? (bodies[route.split("/").at(-1) ?? ""] ?? {}) : undefined;
    assert.equal(
      (await server.request(method, address, body)).status,
      route.startsWith("/v1") ? 401 : 200,
      route,
    );
    assert.equal(
      (await server.request(method, address, body, { ...bearer, Origin: "http://localhost:1" })).status,
      403,
      route,
    );
    const response = await server.request(method, address, body, bearer);
    assert.ok(response.ok, route);
    const [type, { schema } = {}] =
      Object.entries(operation.responses[response.status]?.content ?? {})[0] ?? [];
    assert.equal(response.headers.get("Content-Type")?.split(";")[0], type, route);
    if (schema?.properties === undefined) continue;
    const answer = (await response.json()) as { id?: string };
    assert.deepEqual(Object.keys(answer).sort(), Object.keys(schema.properties).sort(), route);
    id = answer.id ?? id;
  }
  assert.match(
    await (await server.request("GET", "/viewer/licences.txt")).text(),
    /== preact ==[^]*== three ==[^]*Copyright/,
  );
});

test("a read-only server answers every route of the viewer but those that change or make a world", async (t) => {
  const server = await serve(t, { files, options: ["--read-only"] });
  const { paths } = (await (await server.request("GET", "/viewer/openapi.json")).json()) as {
    paths: Record<string, object>;
  };
  const refused: string[] = [];
  for (const [route, methods] of Object.entries(paths))
    for (const method of Object.keys(methods).filter((key) => key !== "parameters")) {
      const response = await server.request(method.toUpperCase(), route.replace(/\{\w+\}/g, "square"));
      if (response.status === 403) refused.push(route.split("/").at(-1) ?? "");
    }
  assert.deepEqual(refused.sort(), ["drop", "preview", "records", "revert"]);
});

test("a trace opens each node before it closes it, and closes as many as were expanded", async (t) => {
  const server = await serve(t, { files });
  const ends = { from: [1, 6], to: [10, 6] };
  const { cost } = await server.ask<Path>("yard/path", ends);
  for (const search of ["dijkstra", "astar", "jps", "jps-plus"]) {
    const { steps, path } = await server.ask<TraceAnswer>("yard/trace", { ...searching(search), ...ends });
    const closings = steps.flatMap((step, index) =>
      step < 0 ? [steps.slice(0, index).includes(-1 - step)] : [],
    );
    assert.deepEqual(closings, Array<boolean>(path.expanded).fill(true), search);
    assert.ok(path.expanded > 0 && Math.abs((path.cost ?? NaN) - (cost ?? NaN)) < 1e-6, search);
  }
});

test("a trace on a mesh comes with the polygon of each of its nodes", async (t) => {
  const server = await serve(t, { files });
  const built = polygonsOf(await server.ask<SceneContent>("hall/polygons"));
  for (const search of ["polyanya", "funnel", "auto"]) {
    const request = { ...searching(search), from: [10, 21], to: [45, 21] };
    const { steps, polygons, path } = await server.ask<TraceAnswer>("hall/trace", request);
    const opened = [...new Set(steps.filter((step) => step >= 0))].sort((a, b) => a - b);
    assert.deepEqual(
      polygons,
      opened.map((node) => [node, built[node]]),
      search,
    );
    assert.ok(opened.length > 2 && steps.filter((step) => step < 0).length === path.expanded, search);
  }
});

test("goal boxes and the flow field lead the right way through a gap", async (t) => {
  const server = await serve(t, { files });
  const boxesAt = async (search: string, node: number) => {
    await prepare(server, "yard", search);
    const { boxes } = await server.ask<{ boxes: GoalBox[] }>("yard/overlays/goal-boxes", {
      ...searching(search),
      node,
    });
    return Object.fromEntries<Box>(boxes.map(({ toward, goals }) => [toward, goals]));
  };
  assert.deepEqual(await boxesAt("goal-bounds", 5), { 4: [0, 0, 4, 7], 6: [6, 0, 11, 7] });
  assert.deepEqual(await boxesAt("jps-plus-bounds", 4), { 6: [6, 0, 11, 7] });
  assert.deepEqual(await boxesAt("auto", 6), { 4: [0, 0, 4, 7] });
  for (const search of ["goal-bounds", "jps-plus-bounds"])
    for (const blockedOrAbsent of [17, 4_000_000_000])
      assert.deepEqual(await boxesAt(search, blockedOrAbsent), {});
  assert.deepEqual(await server.ask("yard/overlays/key-nodes", searching("jps")), { nodes: [4, 6] });

  const { next, costs } = await server.ask<Flow>("yard/overlays/flow", { to: [11, 0] });
  assert.deepEqual([next[5], costs[5], next[11], costs[11], next[17], costs[17]], [6, 6, -1, 0, -1, -1]);
});

test("an agent remembers an obstacle that was moved behind its back, until it looks again", async (t) => {
  const server = await serve(t, { files });
  const { id } = await server.ask<{ id: string }>("hall/crowds", crowd);
  const memory = async (seconds: number) => {
    const { remembered } = await server.ask<CrowdStep>(`hall/crowds/${id}/step`, { seconds, watch: 0 });
    return remembered?.map(({ obstacle, current }) => [obstacle, current]);
  };
  assert.deepEqual(await memory(1), [[0, true]]);
  await server.ask("hall/edits", { edits: [{ op: "move_obstacle", id: 0, by: [15, 0] }] });
  for (let second = 0; second < 3; ++second) assert.deepEqual(await memory(1), [[0, false]]);
  assert.deepEqual(await memory(1), []);
});

test("bad requests are refused with their cause", async (t) => {
  const server = await serve(t, { files });
  const ends = { from: [0, 0], to: [1, 0] };
  const records = async (world: string) => ({
    revision: (await server.ask<Summary>(world)).revision,
    edits: [],
    nodes: [],
    edges: [],
  });
  const refusals: [string, object, RegExp][] = [
    ["yard/trace", { ...ends, ...searching("polyanya") }, /polyanya/],
    ["yard/trace", { ...ends, plugins: { search: { name: "astar", options: { speed: 1 } } } }, /speed/],
    ["yard/trace", { ...ends, plugin: {} }, /plugin/],
    ["nowhere/trace", ends, /no world 'nowhere'/],
    ["yard/compare", { vary: "colour" }, /no colour plugins/],
    ["yard/overlays/spatial-grid", {}, /only a graph/],
    ["yard/overlays/flow", { to: [5, 5] }, /goal is blocked/],
    ["hall/overlays/flow", { to: [5, 5] }, /needs a graph or a grid/],
    ["square/compare", { from_node: 0, to_node: 99 }, /no node 99/],
    ["yard/records", { ...(await records("yard")), nodes: [{ id: 0 }] }, /only a graph/],
    ["square/records", { ...(await records("square")), nodes: [{ id: 0, colour: 1 }] }, /colour/],
    ["square/records", { ...(await records("square")), edges: [{ from: 0, to: 9 }] }, /no node 9/],
    ["square/records", { ...(await records("square")), edges: [{ from: 0, to: 2, cost: -1 }] }, /cost/],
    ["new/drop", { files: [{ name: "a.map", size: 9 }], open: "a.map" }, /size/],
    ["new/drop", { files: [], open: "yard.map" }, /not among the files/],
    ["yard/crowds", crowd, /need a mesh/],
    ["hall/crowds", { ...crowd, agents: 65 }, /agents.*64/],
    ["hall/crowds/0/step", { seconds: 1 }, /no such crowd/],
  ];
  for (const [address, body, cause] of refusals) {
    const response = await server.request("POST", `/v1/worlds/${address}`, body);
    assert.ok(response.status === 400 || response.status === 404, address);
    assert.match(((await response.json()) as { message: string }).message, cause);
  }
});
