// A tab without a browser: the page's own working copy, on a line that can fail.
import { setImmediate as nextTurn } from "node:timers/promises";
import { Refusal, Unreachable } from "../../../adapters/viewer/page/server/client";
import type { Drop } from "../../../adapters/viewer/page/world/drop";
import type { StoredDraft } from "../../../adapters/viewer/page/world/stored-draft";
import { type Surroundings, WorkingCopy } from "../../../adapters/viewer/page/world/working-copy";
import type { Server } from "./server";

export class Tab {
  copy!: WorkingCopy;
  stored: StoredDraft | undefined;
  readonly notices = new Map<string, string>();
  isOffline = false;
  /** What becomes of the next request that changes something: `late` ones arrive when `deliver` is called. */
  mishap: "lost reply" | "late" | null = null;
  /** Called once, when the next download has left the server and has yet to reach the page. */
  duringDownload: (() => void) | null = null;
  private readonly late: (() => Promise<unknown>)[] = [];
  private readonly requests = new Set<Promise<unknown>>();
  private loads = 0;

  constructor(
    private readonly server: Server,
    readonly world: string,
  ) {}

  /** The first time, and for a reload. Only the storage outlasts it. */
  async load(dropped?: Drop): Promise<this> {
    const load = ++this.loads;
    const around: Surroundings = {
      exchange: (method, address, body) => {
        if (this.isOffline || load !== this.loads) return Promise.reject(new Unreachable());
        const request = this.exchange(method, address, body);
        const ended: Promise<unknown> = request
          .catch(() => undefined)
          .then(() => this.requests.delete(ended));
        this.requests.add(ended);
        return request;
      },
      storage: {
        keep: (draft) => Promise.resolve(void (this.stored = structuredClone(draft))),
        forget: () => Promise.resolve((this.stored = undefined)),
      },
      notify: (text, _tone, topic = text) => void this.notices.set(topic, text),
    };
    this.copy = await WorkingCopy.open(around, this.world, structuredClone(this.stored), dropped);
    await this.idle();
    return this;
  }

  async idle(): Promise<void> {
    do {
      await Promise.all(this.requests);
      await nextTurn();
    } while (this.requests.size > 0);
  }

  async deliver(): Promise<void> {
    for (const request of this.late.splice(0)) await request();
  }

  private async exchange(method: string, address: string, body?: BodyInit) {
    const arrive = async () => {
      const response = await fetch(`${this.server.url}/${address}`, {
        method,
        body,
        headers: { Connection: "close" },
      });
      return { response, text: await response.text() };
    };
    const mishap = method === "GET" ? null : this.mishap;
    if (mishap !== null) {
      this.mishap = null;
      if (mishap === "late" && /edits|records/.test(address)) this.late.push(arrive);
      else await arrive();
      throw new Unreachable();
    }
    const { response, text } = await arrive();
    if (!response.ok) throw new Refusal(response.status, (JSON.parse(text) as Error).message);
    if (address.endsWith("/content")) {
      this.duringDownload?.();
      this.duringDownload = null;
    }
    return { text, headers: response.headers };
  }
}
