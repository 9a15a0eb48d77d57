import assert from "node:assert/strict";
import { test } from "node:test";
import { garden } from "./files";
import { Viewer } from "./viewer";
import { yard } from "./worlds";

/** The controls and headings that reach past the window, or past the part of it that they belong to. */
function cutOff(viewer: Viewer, parts: string): Promise<string[]> {
  return viewer.page.locator(parts).evaluateAll((elements) =>
    elements.flatMap((element) => {
      const box = element.getBoundingClientRect();
      const frame = (element.closest("main, aside, nav, dialog") ?? document.body).getBoundingClientRect();
      const fits = box.left >= frame.left && box.right <= Math.min(frame.right, innerWidth) + 0.5;
      return fits || !element.checkVisibility()
        ? []
        : [element.getAttribute("aria-label") ?? element.textContent];
    }),
  );
}

test("nothing is cut off from 1,024 pixels up, and nothing overflows on a phone", async (t) => {
  const viewer = await (await Viewer.open(t, yard)).settled();
  await viewer.press("t", "c");
  await viewer.button("astar").waitFor();
  const controls = "button:not(table *), select, input:not([type=file]), output";
  for (const width of [1281, 1280, 1024]) {
    await viewer.page.setViewportSize({ width, height: 720 });
    assert.deepEqual(await cutOff(viewer, `${controls}, th`), [], `at ${width}`);
  }
  await (await viewer.settled()).click([0, 3]);
  await viewer.page.setViewportSize({ width: 360, height: 740 });
  await viewer.button("Discard").waitFor();
  await viewer.dropFiles({
    ...garden,
    "a-file-with-a-name-that-is-very-long-indeed-and-has-no-spaces.co": "",
  });
  await viewer.field("hedges").waitFor();
  assert.deepEqual(await cutOff(viewer, `${controls}, canvas, .notice`), []);
  assert.ok(((await viewer.page.locator(".panes").boundingBox())?.height ?? 0) > 300);
  assert.ok(await viewer.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});
