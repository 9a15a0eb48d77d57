import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { colours } from "../../../adapters/viewer/page/palette";
import type { Comparison, TraceAnswer } from "../../../adapters/viewer/page/server/types";
import { setting } from "./server";
import { eventually, Viewer } from "./viewer";
import { colonnade, hall, yard } from "./worlds";

function runTool(...words: string[]): unknown {
  return JSON.parse(execFileSync(setting("CAIRN"), [...words, "--json"], { encoding: "utf8" }));
}

test("clicks set the ends, a drag moves them, and the panel agrees with the tool", async (t) => {
  const viewer = await (await Viewer.open(t, yard)).settled();
  await viewer.ask([1, 6], [10, 6]);
  const file = join(viewer.server.folder, "yard.map");
  const path = runTool(
    "path",
    file,
    "--from",
    "1,6",
    "--to",
    "10,6",
    "--search",
    "astar",
  ) as TraceAnswer["path"];
  await viewer.reads("Start", "1, 6");
  await viewer.reads("Goal", "10, 6");
  await viewer.reads("Processed", String(path.expanded));
  assert.ok(Math.abs((await viewer.figure("Cost")) - (path.cost ?? NaN)) < 1e-3);
  assert.match((await viewer.facts("Time")).join(), /^[\d.]+ [µm]?s$/);
  await viewer.shows([5, 0], colours.path);

  await viewer.drag([10, 6], [4, 6]);
  await viewer.reads("Cost", "3");
  await viewer.drag([1, 6], [5, 3]);
  await viewer.reads("Result", "Start blocked");
});

test("keys run the presets of the query file, change the search and clear", async (t) => {
  const rows = ["0 0 1 0", "0 0 2 0", "0 0 11 0"].map((ends) => `0 yard.map 12 8 ${ends} 0`);
  const files = { ...yard.files, "yard.map.scen": `version 1\n${rows.join("\n")}\n` };
  const viewer = await (await Viewer.open(t, { ...yard, files })).settled();
  for (const [key, cost] of Object.entries({ 1: "1", 2: "2", 3: "11" })) {
    await viewer.press(key);
    await viewer.reads("Cost", cost);
  }

  const { search } = runTool("plugins") as { search: { name: string; worlds: string[] }[] };
  const names = search.filter(({ worlds }) => worlds.includes("grid")).map(({ name }) => name);
  assert.deepEqual(await viewer.field("Algorithm").locator("option").allTextContents(), names);
  const processed = new Set<number>();
  for (let presses = 1; presses <= names.length; ++presses) {
    await viewer.press("ArrowRight");
    await viewer.settled();
    assert.equal(
      await viewer.field("Algorithm").inputValue(),
      names[(names.indexOf("astar") + presses) % names.length],
    );
    await viewer.reads("Cost", "11");
    processed.add(await viewer.figure("Processed"));
  }
  assert.ok(processed.size >= 3, "the searches must differ in their work");
  await viewer.press("ArrowLeft", "Space");
  await viewer.reads("Start", "–");
  assert.equal(await viewer.field("Algorithm").inputValue(), names.at(names.indexOf("astar") - 1));
  await viewer.shows([6, 0], colours.ground);
});

test("playback shows open and closed nodes, and can be paused, stepped and scrubbed", async (t) => {
  const viewer = await (await Viewer.open(t, { ...yard, animated: true })).settled();
  await viewer.ask([1, 6], [10, 6]);
  await viewer.reads("Result", "Found");
  await viewer.field("Step").fill("1");
  await viewer.reads("Result", "Searching");
  await viewer.reads("Open", "8");
  await viewer.shows([2, 7], colours.open);
  await eventually(async () => {
    const [red, green, blue] = await viewer.colourAt([1, 6]);
    assert.ok(red > 2 * green && green > 2 * blue, "the start is not orange");
  });
  await viewer.shows([5, 0], colours.ground);
  await viewer.press(".", ".", ",");
  await viewer.reads("Processed", "2");
  await viewer.field("Step").fill("0");
  await viewer.shows([2, 7], colours.ground);

  // From here on the test hands out the frames.
  await viewer.page.clock.install();
  await viewer.page.clock.pauseAt(Date.now() + 600_000);
  await viewer.field("Nodes a frame").fill("0.7");
  await viewer.press("p");
  await viewer.page.clock.runFor(40);
  await viewer.press("p");
  const paused = await viewer.figure("Processed");
  assert.ok(paused > 0 && paused % 5 === 0, `${paused} nodes are not whole frames of 5`);
  await viewer.page.clock.runFor(500);
  await viewer.reads("Result", "Searching");
  await viewer.reads("Processed", String(paused));
  await viewer.press("p");
  await viewer.page.clock.runFor(1000);
  await viewer.reads("Result", "Found");
});

test("playback on a mesh shows the polygons that each search opens and closes", async (t) => {
  const viewer = await (await Viewer.open(t, hall)).settled();
  await viewer.field("Mesh polygons").uncheck();
  for (const search of ["polyanya", "funnel"]) {
    await viewer.field("Algorithm").selectOption(search);
    await viewer.ask([10, 21], [45, 21]);
    await viewer.reads("Result", "Found");
    assert.equal(Number(await viewer.field("Step").getAttribute("max")), await viewer.figure("Processed"));
    await viewer.field("Step").fill("0");
    await viewer.reads("Open", "1");
    await eventually(async () =>
      assert.ok((await viewer.colourAt([11, 22]))[2] > 150, "the start is not blue"),
    );
    await viewer.field("Step").fill("1");
    await viewer.reads("Result", "Searching");
    await eventually(async () => {
      const [red, , blue] = await viewer.colourAt([11, 22]);
      assert.ok(red > 2 * blue, "the start is not orange");
    });
    await viewer.shows([47, 22], colours.ground);
  }
});

test("a large mesh is panned as a picture, which follows edits", async (t) => {
  const viewer = await (await Viewer.open(t, colonnade)).settled();
  await viewer.press("Space");
  const fillsWhilePanning = async () => {
    const [x, y] = await viewer.pixelOf([200, 200]);
    const sway = async () => {
      for (const by of [10, -10, 10, -10]) {
        await viewer.dragPixels([x, y], [x + by, y], "right");
        await viewer.settled();
      }
    };
    await sway();
    const fills = await viewer.page.evaluateHandle(() => {
      const counter = { count: 0 };
      const context = document.querySelector("canvas")?.getContext("2d");
      if (!context) throw new Error("there is no canvas to watch");
      const fill = context.fill.bind(context);
      Object.assign(context, {
        fill(rule: CanvasFillRule) {
          ++counter.count;
          fill(rule);
        },
      });
      return counter;
    });
    await sway();
    return (await fills.jsonValue()).count;
  };
  assert.ok((await fillsWhilePanning()) < 100);
  const isPillar = async () => (await viewer.colourAt([102, 102]))[0] > 80;
  assert.ok(await isPillar());
  await viewer.press("o");
  await viewer.hover([102, 102]);
  await viewer.press("Delete", "q");
  assert.ok((await fillsWhilePanning()) < 100);
  assert.ok(!(await isPillar()));
});

test("the wheel zooms about the pointer, a drag pans, and F fits the world again", async (t) => {
  const viewer = await (await Viewer.open(t, yard)).settled();
  await viewer.ask([2, 4], [4, 4]);
  const [start, goal] = [await viewer.marker("Start"), await viewer.marker("Goal")];
  const startIsAt = (x: number, y: number) =>
    eventually(async () => {
      const [u, v] = await viewer.marker("Start");
      assert.ok(Math.hypot(u - x, v - y) < 2, `it is at ${u}, ${v}`);
    });
  await viewer.page.mouse.move(...start);
  await viewer.page.mouse.wheel(0, -300);
  await eventually(async () =>
    assert.ok((await viewer.marker("Goal"))[0] - start[0] > 1.5 * (goal[0] - start[0])),
  );
  await startIsAt(...start);
  await viewer.dragPixels([start[0], start[1] + 50], [start[0] + 40, start[1] + 80]);
  await startIsAt(start[0] + 40, start[1] + 30);
  await viewer.press("f");
  await startIsAt(...start);
  await viewer.reads("Start", "2, 4");
});

test("two searches run side by side, over the table of cairn compare", async (t) => {
  const viewer = await (await Viewer.open(t, { examples: ["town.json", "town.p2p"] })).settled();
  await viewer.press("c");
  await viewer.settled();
  assert.deepEqual(await viewer.page.locator(".caption strong").allTextContents(), ["astar", "dijkstra"]);
  const [[left, right], costs] = [await viewer.facts("Processed"), await viewer.facts("Cost")];
  assert.ok(Number(left) < Number(right));
  assert.equal(costs[0], costs[1]);

  const table = viewer.page.getByRole("region", { name: "Comparison" });
  const files = ["town.json", "town.p2p"].map((name) => join(viewer.server.folder, name));
  const { rows } = runTool("compare", ...files) as Comparison;
  assert.deepEqual(
    await table.locator("tbody button").allTextContents(),
    rows.map(({ name }) => name),
  );
  const astar = table.locator("tr", { has: viewer.button("astar") }).locator("td");
  const expected = rows.find(({ name }) => name === "astar");
  assert.deepEqual((await astar.allTextContents()).slice(2, 5).map(Number), [
    expected?.expanded,
    expected?.peak_open,
    expected?.peak_closed,
  ]);

  await viewer.button("astar-heap").click();
  await viewer.reads("Processed", left ?? "", left ?? "");
  await viewer.press("Shift+ArrowLeft");
  assert.deepEqual(await viewer.page.locator(".caption strong").allTextContents(), ["astar", "astar-hash"]);
  await viewer.field("Vary").selectOption("spatial");
  await table.getByText("rtree").waitFor();
});

test("a plugin's options reach the search", async (t) => {
  const viewer = await (await Viewer.open(t, yard)).settled();
  await viewer.ask([0, 0], [11, 0]);
  const guided = await viewer.figure("Processed");
  await viewer.page.getByText("Options of astar").click();
  await viewer.field("heuristic").selectOption("none");
  await eventually(async () => assert.ok((await viewer.figure("Processed")) > 2 * guided));
});
