import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";
import type { TroopCommand, TroopStep } from "../../../adapters/viewer/page/server/types";

export function setting(name: string): string {
  const value = process.env[name];
  if (value === undefined) throw new Error(`${name} is not set; run this through CTest`);
  return value;
}

export interface Setup {
  /** Files from the bundled examples. */
  examples?: string[];
  files?: Record<string, string | Buffer>;
  options?: string[];
  token?: string;
}

/** A real `cairn serve` on loopback, over a folder of its own. */
export class Server {
  readonly folder = mkdtempSync(join(tmpdir(), "cairn-viewer-"));
  url = "";
  private process: ChildProcess | undefined;

  constructor(private readonly setup: Setup) {
    for (const name of setup.examples ?? [])
      copyFileSync(join(setting("CAIRN_EXAMPLES"), name), join(this.folder, name));
    for (const [name, text] of Object.entries(setup.files ?? {}))
      writeFileSync(join(this.folder, name), text);
  }

  /** After `kill`, it comes back at the same address. */
  async start(): Promise<this> {
    const port = this.url === "" ? "0" : new URL(this.url).port;
    const words = ["serve", this.folder, "--port", port, "--json", ...(this.setup.options ?? [])];
    const env = { ...process.env, CAIRN_TOKEN: this.setup.token ?? "" };
    const child = spawn(setting("CAIRN"), words, { env, stdio: ["ignore", "pipe", "inherit"] });
    this.process = child;
    for await (const line of createInterface(child.stdout)) {
      this.url = (JSON.parse(line) as { url: string }).url.replace(/\/$/, "");
      return this;
    }
    throw new Error("cairn serve did not start");
  }

  /** It keeps its connections, and answers nothing until it is resumed. */
  hang(isHung: boolean): void {
    this.process?.kill(isHung ? "SIGSTOP" : "SIGCONT");
  }

  async kill(): Promise<void> {
    if (this.process?.kill("SIGKILL")) await once(this.process, "exit");
    this.process = undefined;
  }

  async remove(): Promise<void> {
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }

  request(
    method: string,
    address: string,
    body?: object | string,
    headers: Record<string, string> = {},
  ): Promise<Response> {
    return fetch(this.url + address, {
      method,
      body: typeof body === "string" ? body : JSON.stringify(body),
      headers: { Connection: "close", ...headers },
    });
  }

  /** A POST if it has a body. The address follows `/v1/worlds/`. */
  async ask<Answer>(address: string, body?: object): Promise<Answer> {
    const response = await this.request(body ? "POST" : "GET", `/v1/worlds/${address}`, body);
    if (!response.ok) throw new Error(`${address}: ${await response.text()}`);
    return (await response.json()) as Answer;
  }
}

export async function serve(context: TestContext, setup: Setup): Promise<Server> {
  const server = new Server(setup);
  context.after(() => server.remove());
  return server.start();
}

export async function troopOn(server: Server, world: string) {
  const { id } = await server.ask<{ id: string }>(`${world}/troops`, {});
  return async (seconds: number, command: TroopCommand = {}) =>
    (await server.ask<TroopStep>(`${world}/troops/${id}/step`, { seconds, ...command })).agents;
}
