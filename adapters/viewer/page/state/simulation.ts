import { computed, signal } from "@preact/signals";
import { connection, exchange, messageOf, post, Unreachable } from "../server/client";
import { notify } from "./notices";
import type { Scope } from "./scope";

const longestStepSeconds = 0.1;
const pause = (milliseconds: number) => new Promise((resume) => setTimeout(resume, milliseconds));

/** Agents that the server walks. The page only says how much time has passed. */
export abstract class Simulation {
  readonly running = signal(false);
  readonly paused = signal(false);
  /** Its seconds for each real one. */
  readonly pace = signal(1);

  /** `begin` is an effect that holds while it runs and the server is there. It returns how to clear up. */
  protected whileLive(scope: Scope, begin: (stopping: AbortSignal) => () => void): void {
    const isLive = computed(() => this.running.value && connection.value === "open");
    scope.effect(() => {
      if (!isLive.value) return undefined;
      const stopping = new AbortController();
      const clearUp = begin(stopping.signal);
      return () => {
        stopping.abort();
        clearUp();
      };
    });
  }

  protected abstract step(address: string, seconds: number, stopping: AbortSignal): Promise<void>;

  /** Opens it on the server, and steps it once a frame until it is stopped. */
  protected async keepStepping(route: string, settings: object, stopping: AbortSignal): Promise<void> {
    let address: string | undefined;
    const giveBack = () => {
      if (address !== undefined) exchange("DELETE", address).catch(() => undefined);
    };
    addEventListener("pagehide", giveBack);
    try {
      address = `${route}/${(await post<{ id: string }>(route, settings)).id}`;
      for (let before = performance.now(); !stopping.aborted;) {
        const [now, pace] = [performance.now(), this.paused.value ? 0 : this.pace.value];
        const seconds = Math.min((now - before) / 1000, longestStepSeconds) * pace;
        before = now;
        await Promise.all([this.step(`${address}/step`, seconds, stopping), pause(pace === 0 ? 100 : 16)]);
      }
    } catch (problem) {
      if (stopping.aborted || problem instanceof Unreachable) return;
      notify(`The agents have stopped: ${messageOf(problem)}`, "error");
      this.running.value = false;
    } finally {
      removeEventListener("pagehide", giveBack);
      giveBack();
    }
  }
}
