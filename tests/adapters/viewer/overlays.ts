import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { colours, seriesColour } from "../../../adapters/viewer/page/palette";
import { samplePath } from "./files";
import { eventually, Viewer } from "./viewer";
import { hall, square, yard } from "./worlds";

test("jump points, goal boxes and the flow field are drawn on a grid", async (t) => {
  const viewer = await (await Viewer.open(t, yard)).settled();
  await viewer.press("Space");
  await viewer.field("Jump points").check();
  await viewer.says(/^2 nodes\.$/);
  assert.equal(await viewer.field("Algorithm").inputValue(), "jps-plus");
  await eventually(async () => assert.ok(Math.min(...(await viewer.colourAt([4, 0]))) > 200));
  await viewer.shows([3, 0], colours.ground);

  await viewer.field("Algorithm").selectOption("goal-bounds");
  await viewer.field("Goal bounds of the hovered node").check();
  await viewer.hover([5, 0]);
  await viewer.says("2 boxes");
  await eventually(async () => {
    const [left, right] = [await viewer.colourAt([2, 5]), await viewer.colourAt([9, 5])];
    assert.equal(new Set([left, right, colours.ground].map(String)).size, 3);
  });
  await viewer.field("Goal bounds of the hovered node").uncheck();

  await viewer.field("Flow field to the goal").check();
  await viewer.says("Set a goal.");
  await viewer.click([0, 0], [10, 6]);
  await viewer.says("89 nodes lead there.");
  await eventually(async () =>
    assert.ok((await viewer.colourAt([11.4, 6.4]))[2] > (await viewer.colourAt([1.4, 6.4]))[2] + 40),
  );
});

test("a graph shows its spatial grid and its landmarks", async (t) => {
  const viewer = await (await Viewer.open(t, { examples: ["town.json"] })).settled();
  const bare = await viewer.countPixels(colours.void);
  await viewer.field("Spatial grid").check();
  await viewer.says(/^\d+ × \d+ cells\.$/);
  await eventually(async () => assert.ok((await viewer.countPixels(colours.void)) < bare - 2000));
  await viewer.field("Spatial index").selectOption("rtree");
  await viewer.says("This index has no cells.");
  await viewer.field("Landmarks or hubs").check();
  await viewer.says(/^[1-9]\d* nodes\.$/);
  await eventually(async () => assert.ok((await viewer.countPixels(colours.guide)) > 100));
});

test("a mesh shows its polygons and its chunks", async (t) => {
  const viewer = await (await Viewer.open(t, hall)).settled();
  await viewer.press("Space");
  const { chunks } = await viewer.server.ask<{ chunks: number }>("hall");
  const groundPixels = () => viewer.countPixels(colours.ground);
  await viewer.field("Mesh polygons").uncheck();
  const bare = await (await viewer.settled()).countPixels(colours.ground);
  await viewer.field("Mesh polygons").check();
  await eventually(async () => assert.ok((await groundPixels()) < bare - 500));
  await viewer.field("Mesh polygons").uncheck();
  await viewer.field("Chunks").check();
  await viewer.says(`${chunks} chunks.`);
  await eventually(async () => assert.ok((await groundPixels()) < bare - 100));
});

test("the six smoothing styles are drawn, and a slider reshapes one at once", async (t) => {
  const viewer = await (await Viewer.open(t, square)).settled();
  await viewer.ask([0, 0], [100, 0]);
  await viewer.field("Style").selectOption("circular-arc");
  await viewer.reads("none", "300");
  for (const radius of [10, 40]) {
    await viewer.field("radius").fill(String(radius));
    const quarterCircles = 300 - 2 * radius * (2 - Math.PI / 2);
    await eventually(async () =>
      assert.ok(Math.abs((await viewer.figure("circular-arc")) - quarterCircles) < 0.5),
    );
  }
  const onArc = 40 - 40 * Math.SQRT1_2;
  await viewer.shows([onArc, 100 - onArc], colours.path);

  await viewer.field("All styles at once").check();
  await eventually(async () => assert.equal(await viewer.field("Lengths").locator("tr").count(), 6));
  for (let style = 0; style < 5; ++style)
    await eventually(async () =>
      assert.ok((await viewer.countPixels(seriesColour(style))) > 20, `style ${style}`),
    );
});

test("areas, tags, links and one-way edges are drawn, and named in the legend", async (t) => {
  const ring = (left: number, right: number) => [
    [
      [left, 0],
      [right, 0],
      [right, 20],
      [left, 20],
    ],
  ];
  const files = {
    "a-areas.json": JSON.stringify({
      format: "cairn-scene",
      outlines: [{ polygon: ring(0, 30) }],
      areas: [{ polygon: ring(5, 10), cost: 8 }],
    }),
    "b-cells.json": JSON.stringify({
      format: "cairn-grid",
      width: 3,
      height: 1,
      rows: ["000"],
      tags: [[1, 0, 1, [2, 4]]],
    }),
    "c-edges.json": JSON.stringify({
      nodes: [
        { x: 0, y: 0 },
        { x: 90, y: 0 },
        { x: 90, y: 60 },
      ],
      edges: [
        { from: 0, to: 1, tags: [1] },
        { from: 1, to: 2, two_way: false },
      ],
    }),
    "d-baked.cairn": readFileSync(samplePath("../released/debe6c0/stored/shapes.cairn")),
  };
  const viewer = await (
    await Viewer.open(t, { files, plan: { bounds: [0, 0, 30, 20], yUp: true } })
  ).settled();
  const legend = async (world: string, ...labels: string[]) => {
    if (world !== "a-areas") await viewer.pick(world);
    await viewer.page.getByRole("heading", { name: world }).waitFor();
    await viewer.settled();
    await viewer.press("Space");
    for (const label of labels)
      await viewer.page.locator("footer").getByText(label, { exact: true }).waitFor();
  };
  await legend("a-areas", "Dearer");
  await viewer.field("Mesh polygons").uncheck();
  await viewer.shows([7, 4], colours.dear);
  await legend("b-cells", "Tagged");
  viewer.plan = { bounds: [-0.5, -0.5, 2.5, 0.5], yUp: false };
  await viewer.shows([1, 0], colours.tag);
  await viewer.hover([1, 0]);
  await viewer.says("Cell 1, 0 · cost 1 · tags 2, 4");
  for (const [world, ...labels] of [
    ["c-edges", "Tagged", "One way"],
    ["d-baked", "Link", "Dearer"],
  ] as const) {
    await legend(world, ...labels);
    await eventually(async () => assert.ok((await viewer.countPixels(colours.tag)) > 50, world));
  }
});

test("an overlay with nothing to draw says why, and smoothing leaves the playback to be seen", async (t) => {
  const viewer = await (await Viewer.open(t, yard)).settled();
  await viewer.ask([1, 6], [10, 6]);
  await viewer.field("Style").selectOption("catmull-rom");
  await viewer.field("Step").fill("1");
  await viewer.shows([2, 7], colours.open);
  await viewer.field("Flow field to the goal").check();
  await viewer.says("The flow field hides the search.");
  await viewer.field("Jump points").check();
  await viewer.field("Algorithm").selectOption("dijkstra");
  await viewer.says("dijkstra has none; choose jps-plus");
  await viewer.ask([1, 6], [5, 5]);
  await viewer.says("There is no path to smooth.");
  await viewer.says("goal is blocked");
});
