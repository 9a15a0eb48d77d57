import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { connection, post } from "../server/client";
import type { Choice, CrowdStep, Ends } from "../server/types";
import { longerSide } from "../world/geometry";
import type { WorkingCopy } from "../world/working-copy";
import type { Overlays } from "./overlays";
import type { FilterChoice } from "./query";
import type { Scope } from "./scope";
import { keepStepping } from "./stepping";

interface CrowdContext {
  scope: Scope;
  world: WorkingCopy;
  ends: ReadonlySignal<Ends | null>;
  overlays: Overlays;
  filter: FilterChoice;
}

/** Agents that the server walks. The page only says how much time has passed. */
export class Crowd {
  readonly running = signal(false);
  readonly paused = signal(false);
  readonly count = signal(6);
  readonly pace = signal(1);
  readonly scanner;
  /** The agent whose belief is shown; null for the truth. */
  readonly watched = signal<number | null>(null);
  readonly latest = signal<CrowdStep | null>(null);
  readonly usualRange: number;

  constructor(private readonly context: CrowdContext) {
    const size = longerSide(context.world.model.bounds);
    this.usualRange = Number((size / 7).toPrecision(2));
    this.scanner = signal<Choice>({ name: "cone", options: { range: this.usualRange } });
    const isLive = computed(() => this.running.value && connection.value === "open");
    context.scope.effect(() => {
      if (!isLive.value) return undefined;
      const settings = {
        agents: this.count.value,
        scanner: this.scanner.value,
        speed: size / 14,
        filter: context.filter.chosen.value,
      };
      const stopping = new AbortController();
      // Not at once: a slider would start a crowd at every notch, and the server keeps only a few.
      const timer = setTimeout(() => void this.walk(settings, stopping.signal), 150);
      return () => {
        clearTimeout(timer);
        stopping.abort();
        this.latest.value = null;
      };
    });
  }

  private walk(settings: object, stopping: AbortSignal): Promise<void> {
    const { world, ends, overlays } = this.context;
    return keepStepping(
      {
        address: world.address("/crowds"),
        settings: { ...settings, ...ends.value },
        pace: () => (this.paused.value ? 0 : this.pace.value),
        step: async (address, seconds) => {
          const request = { seconds, watch: this.watched.value, polygons: overlays.has("polygons") };
          const step = await post<CrowdStep>(address, request);
          if (!stopping.aborted) this.latest.value = step;
        },
        fail: () => (this.running.value = false),
      },
      stopping,
    );
  }
}
