import assert from "node:assert/strict";
import { test } from "node:test";
import { colours } from "../../../adapters/viewer/page/palette";
import { eventually, Viewer } from "./viewer";
import { yard } from "./worlds";

test("while the server hangs or is gone, no answer stands for another query, search or world", async (t) => {
  const viewer = await (await Viewer.open(t, yard)).settled();
  const showsNoAnswer = async () => {
    await viewer.reads("Result", "–");
    await eventually(async () => assert.equal(await viewer.countPixels(colours.path), 0));
  };
  await viewer.ask([1, 0], [10, 0]);
  viewer.server.hang(true);
  await viewer.drag([10, 0], [8, 0]);
  await viewer.page.getByText(/updating…|no answer/).waitFor();
  await viewer.says("The server does not answer.");
  await showsNoAnswer();
  viewer.server.hang(false);
  await viewer.reads("Cost", "7");
  await (await viewer.settled()).page.locator(".banner").waitFor({ state: "detached" });

  await viewer.server.kill();
  await viewer.press("w");
  await viewer.click([5, 0]);
  await showsNoAnswer();
  await viewer.press("Control+z");
  await viewer.server.start();
  await viewer.reads("Cost", "7");
  await (await viewer.settled()).server.kill();
  await viewer.field("Algorithm").selectOption("dijkstra");
  await showsNoAnswer();
});

test("the table is cleared when its query or its world changes, and gives no figures for what never ran", async (t) => {
  const viewer = await (await Viewer.open(t, yard)).settled();
  const table = viewer.page.getByRole("region", { name: "Comparison" });
  const isCleared = async (cause: string) => {
    await viewer.says(cause);
    assert.equal(await table.locator("tr").count(), 0);
  };
  // No world is both quick to test and certain to overrun a plugin's time.
  await viewer.page.route(
    "**/compare",
    async (route) => {
      const { rows, vary } = await viewer.server.ask<{ rows: object[]; vary: string }>("yard/compare", {});
      await route.fulfill({
        json: { vary, rows: [{ ...rows[0], queries: 0, cut_short: true, speed_up: null }] },
      });
    },
    { times: 1 },
  );
  await viewer.press("c");
  await viewer.says("cut short before any query");
  assert.equal(await table.locator("td").last().textContent(), "–");

  await viewer.field("Queries").selectOption("the one shown");
  await viewer.button("astar").waitFor();
  await viewer.press("1");
  await isCleared("The query has changed since it was measured.");
  await viewer.press("Space");
  await isCleared("Set a start and a goal.");
  await viewer.field("Queries").selectOption("the samples");
  await viewer.button("astar").waitFor();
  await viewer.press("w");
  await viewer.click([0, 3]);
  await isCleared("The world has changed since it was measured.");
});
