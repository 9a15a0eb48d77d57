// The page as a user works it, and what they can read off it.
import assert from "node:assert/strict";
import { after, type TestContext } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import type { Browser, BrowserContext, Locator, Page } from "playwright-core";
import { lensToFit, Projection } from "../../../adapters/viewer/page/flat/lens";
import type { Rgb } from "../../../adapters/viewer/page/palette";
import type { Box, Point } from "../../../adapters/viewer/page/server/types";
import type { Pixel } from "../../../adapters/viewer/page/view";
import { launchBrowser } from "./browser";
import { serve, type Server, type Setup } from "./server";

/** Only how long a test waits before it fails; nothing is expected to take any particular time. */
const patienceMilliseconds = 60_000;

/** For a screenshot in Firefox, Playwright itself adds the style `body {}`, which has this hash. */
const screenshotStyle = "YjaKGiklmzC6wjXA513HAMmzus8VE61XCOT+SmwNZWA=";

let browser: Promise<Browser> | undefined;
after(async () => (await browser)?.close());

export async function eventually(check: () => Promise<void>): Promise<void> {
  for (const deadline = Date.now() + patienceMilliseconds; ;) {
    try {
      await check();
      return;
    } catch (failure) {
      if (Date.now() > deadline) throw failure;
    }
    await pause(25);
  }
}

/** A world that is seen from above, and fitted to its pane. */
export interface Plan {
  bounds: Box;
  yUp: boolean;
}

export class Viewer {
  /** Every test also fails if the page throws, breaks its content policy or asks another host for anything. */
  static async open(
    context: TestContext,
    setup: Setup & { plan?: Plan; animated?: boolean },
  ): Promise<Viewer> {
    const server = await serve(context, setup);
    const viewport = { width: 1200, height: 800 };
    const tabs = await (await (browser ??= launchBrowser())).newContext({ viewport });
    // Firefox cannot be told of a preference for less motion.
    await tabs.addInitScript((isAnimated) => {
      const match = matchMedia.bind(window);
      window.matchMedia = (query) =>
        match(query.includes("reduced-motion") ? (isAnimated ? "not all" : "all") : query);
    }, setup.animated);
    const faults: string[] = [];
    tabs.setDefaultTimeout(patienceMilliseconds);
    tabs.on("weberror", (error) => faults.push(error.error().message));
    tabs.on(
      "console",
      (message) => message.text().includes("Content Security Policy") && faults.push(message.text()),
    );
    tabs.on("request", (request) => request.url().startsWith(`${server.url}/`) || faults.push(request.url()));
    context.after(async () => {
      await tabs.close();
      assert.deepEqual(
        faults.filter((fault) => !fault.includes(screenshotStyle)),
        [],
      );
    });
    return Viewer.newTab(tabs, server, setup.plan);
  }

  private static async newTab(tabs: BrowserContext, server: Server, plan: Plan | undefined): Promise<Viewer> {
    const page = await tabs.newPage();
    await page.goto(server.url);
    return new Viewer(page, server, plan);
  }

  private constructor(
    readonly page: Page,
    readonly server: Server,
    public plan: Plan | undefined,
  ) {}

  /** In the same browser, and so with the same storage. */
  async anotherTab(): Promise<Viewer> {
    return (await Viewer.newTab(this.page.context(), this.server, this.plan)).settled();
  }

  /** The world is on show, the server has every edit, and the searches have answered. */
  async settled(): Promise<this> {
    await this.page.locator("canvas").first().waitFor();
    await this.page.locator("[aria-busy=true]").first().waitFor({ state: "detached" });
    await this.page.evaluate(
      () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
    );
    return this;
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  field(label: string): Locator {
    return this.page.getByLabel(label, { exact: true });
  }

  async type(label: string, value: string): Promise<void> {
    await this.field(label).fill(value);
    await this.field(label).blur();
  }

  async pick(world: string): Promise<void> {
    await this.page.locator("nav").getByText(world, { exact: true }).click();
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** The values beside a label in the side panel. */
  facts(label: string): Promise<string[]> {
    const heading = this.page.getByRole("rowheader", { name: label, exact: true });
    return this.page.locator("aside tr", { has: heading }).locator("td").allTextContents();
  }

  async figure(label: string): Promise<number> {
    return Number((await this.facts(label))[0]?.replaceAll(",", ""));
  }

  reads(label: string, ...values: string[]): Promise<void> {
    return eventually(async () => assert.deepEqual(await this.facts(label), values));
  }

  says(text: string | RegExp): Promise<void> {
    return this.page.getByText(text).first().waitFor();
  }

  async pixelOf([x, y]: Point): Promise<Pixel> {
    const pane = await this.page.locator(".pane").first().boundingBox();
    assert.ok(pane && this.plan);
    const size: Pixel = [pane.width, pane.height];
    const view = new Projection(lensToFit(this.plan.bounds, size), size, this.plan.yUp);
    return [pane.x + view.x(x), pane.y + view.y(y)];
  }

  async marker(name: "Start" | "Goal"): Promise<Pixel> {
    const box = await this.page.getByTitle(name, { exact: true }).first().boundingBox();
    assert.ok(box);
    return [box.x + box.width / 2, box.y + box.height / 2];
  }

  async hover(point: Point): Promise<void> {
    await this.page.mouse.move(...(await this.pixelOf(point)));
  }

  async click(...points: Point[]): Promise<void> {
    for (const point of points) await this.page.mouse.click(...(await this.pixelOf(point)));
  }

  async dragPixels(from: Pixel, to: Pixel, button: "left" | "right" = "left"): Promise<void> {
    const { mouse } = this.page;
    await mouse.move(...from);
    await mouse.down({ button });
    await mouse.move(...to, { steps: 3 });
    await mouse.up({ button });
  }

  async drag(from: Point, to: Point): Promise<void> {
    await this.dragPixels(await this.pixelOf(from), await this.pixelOf(to));
  }

  /** Clears the query, and clicks another. */
  async ask(from: Point, to: Point): Promise<void> {
    await this.press("q", "Space");
    await this.settled();
    await this.click(from, to);
    await this.settled();
  }

  async colourAt(point: Point): Promise<Rgb> {
    return this.page
      .locator("canvas")
      .first()
      .evaluate(
        (canvas: HTMLCanvasElement, [x, y]): Rgb => {
          const { left, top } = canvas.getBoundingClientRect();
          const [red = -1, green = -1, blue = -1] =
            canvas.getContext("2d")?.getImageData(x - left, y - top, 1, 1).data ?? [];
          return [red, green, blue];
        },
        await this.pixelOf(point),
      );
  }

  shows(point: Point, colour: Rgb): Promise<void> {
    return eventually(async () => assert.deepEqual(await this.colourAt(point), colour));
  }

  /** How many pixels of the first pane have nearly this colour. It works on a screenshot, and so in 3D too. */
  async countPixels(colour: Rgb): Promise<number> {
    const picture = (await this.page.locator(".pane").first().screenshot()).toString("base64");
    return this.page.evaluate(
      async ([encoded, wanted]) => {
        const image = await createImageBitmap(
          new Blob([Uint8Array.from(atob(encoded), (byte) => byte.charCodeAt(0))]),
        );
        const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
        if (!context) throw new Error("the screenshot cannot be read");
        context.drawImage(image, 0, 0);
        const bytes = context.getImageData(0, 0, image.width, image.height).data;
        let count = 0;
        for (let at = 0; at < bytes.length; at += 4)
          if (wanted.every((value, channel) => Math.abs(value - (bytes[at + channel] ?? 0)) < 6)) ++count;
        return count;
      },
      [picture, colour] as const,
    );
  }

  /** As JSON. */
  storedDrafts(): Promise<string> {
    return this.page.evaluate(
      () =>
        new Promise<string>((answer) => {
          const opening = indexedDB.open("cairn /");
          opening.onsuccess = () => {
            const reading = opening.result.transaction("drafts").objectStore("drafts").getAll();
            reading.onsuccess = () => answer(JSON.stringify(reading.result));
          };
        }),
    );
  }

  stores(text: string): Promise<void> {
    return eventually(async () => assert.ok((await this.storedDrafts()).includes(text)));
  }

  dropFile(name: string, text: string): Promise<void> {
    return this.dropFiles({ [name]: text });
  }

  async dropFiles(texts: Record<string, string | Buffer>): Promise<void> {
    const dataTransfer = await this.page.evaluateHandle(
      (files) => {
        const transfer = new DataTransfer();
        for (const [name, text] of files)
          transfer.items.add(new File([typeof text === "string" ? text : Uint8Array.from(text)], name));
        return transfer;
      },
      Object.entries(texts).map(
        ([name, text]) => [name, typeof text === "string" ? text : [...text]] as const,
      ),
    );
    await this.page.locator("main").dispatchEvent("drop", { dataTransfer });
  }
}
