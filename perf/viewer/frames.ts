// What a frame costs while the viewer's largest examples are panned and zoomed.
import { launchBrowser } from "../../tests/adapters/viewer/browser";
import { Server } from "../../tests/adapters/viewer/server";
import { colonnade } from "../../tests/adapters/viewer/worlds";

const framesPerRun = 120;

/** Runs in the page. It moves the camera once a frame, and returns each frame's milliseconds. */
async function timeFrames({ frames, zooming }: { frames: number; zooming: boolean }): Promise<number[]> {
  const canvas = document.querySelector("canvas");
  if (canvas === null) throw new Error("nothing is drawn");
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const middle = { clientX: left + width / 2, clientY: top + height / 2, bubbles: true };
  const times: number[] = [];
  for (let frame = 0; frame < frames; ++frame) {
    const angle = (2 * Math.PI * frame) / frames;
    const circling = {
      ...middle,
      clientX: middle.clientX + 150 * Math.sin(angle),
      clientY: middle.clientY + 75 * (1 - Math.cos(angle)),
    };
    let start = 0;
    requestAnimationFrame(() => (start = performance.now()));
    canvas.dispatchEvent(
      zooming
        ? new WheelEvent("wheel", { ...middle, deltaY: frame < frames / 2 ? -30 : 30 })
        : new PointerEvent("pointermove", { ...circling, isPrimary: true }),
    );
    await new Promise((drawn) => requestAnimationFrame(drawn));
    // A canvas only records what it is told; reading a pixel makes it paint.
    canvas.getContext("2d")?.getImageData(0, 0, 1, 1);
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b);
}

async function main(): Promise<void> {
  const browser = await launchBrowser();
  const server = await new Server({
    examples: ["continent.map", "metropolis.json"],
    files: colonnade.files,
  }).start();
  try {
    console.log(
      "The viewer in a window of 1,440 by 900: milliseconds a frame, the median and the 95th percentile",
    );
    for (const world of ["continent", "metropolis", "colonnade"]) {
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, reducedMotion: "reduce" });
      await page.goto(`${server.url}/#world=${world}`);
      await page.getByText("Found").waitFor();
      await page.mouse.move(670, 460);
      const report = async (motion: string, zooming: boolean) => {
        if (!zooming) await page.mouse.down();
        const times = await page.evaluate(timeFrames, { frames: framesPerRun, zooming });
        await page.mouse.up({ button: zooming ? "middle" : "left" });
        const figures = [0.5, 0.95].map((share) =>
          times[Math.floor(share * times.length)]?.toFixed(1).padStart(7),
        );
        console.log(`  ${world.padEnd(12)}${motion.padEnd(28)}${figures.join("")}`);
      };
      await report("zoom in 37 times, and out", true);
      await report("pan the whole world", false);
      await page.mouse.wheel(0, -1100);
      await report("pan, zoomed in 9 times", false);
      await page.close();
    }
  } finally {
    await browser.close();
    await server.remove();
  }
}

void main();
