import { type Browser, chromium, firefox } from "playwright-core";
import { setting } from "./server";

/** Chromium's WebGL runs in software, so that no graphics card is needed. */
export function launchBrowser(): Promise<Browser> {
  const firefoxPath = process.env.CAIRN_FIREFOX;
  // Firefox has WebGL only on a display.
  const headless = !process.env.DISPLAY;
  // This channel drives a stock Firefox. From 1.65 on, Playwright sends it a command that 153 ESR lacks.
  if (firefoxPath) return firefox.launch({ channel: "moz-firefox", executablePath: firefoxPath, headless });
  const args = ["--enable-unsafe-swiftshader", "--use-angle=swiftshader-webgl", "--disable-quic"];
  return chromium.launch({ executablePath: setting("CAIRN_CHROMIUM"), args });
}
