import { type ReadonlySignal, signal } from "@preact/signals";
import { post } from "../server/client";
import type { Choice, CrowdStep, Ends } from "../server/types";
import { longerSide } from "../world/geometry";
import type { WorkingCopy } from "../world/working-copy";
import type { Overlays } from "./overlays";
import type { FilterChoice } from "./query";
import type { Scope } from "./scope";
import { Simulation } from "./simulation";

export const mostRoamers = 32;

interface CrowdContext {
  scope: Scope;
  world: WorkingCopy;
  ends: ReadonlySignal<Ends | null>;
  overlays: Overlays;
  filter: FilterChoice;
}

/** Agents that roam a mesh, and learn of its obstacles as they see them. */
export class Crowd extends Simulation {
  readonly count = signal(6);
  readonly scanner;
  /** The agent whose belief is shown; null for the truth. */
  readonly watched = signal<number | null>(null);
  readonly latest = signal<CrowdStep | null>(null);
  readonly usualRange: number;
  /** Among storeys they know everything, and so have no scanner. */
  readonly hasBeliefs: boolean;

  constructor(private readonly context: CrowdContext) {
    super();
    const { world, ends } = context;
    const size = longerSide(world.model.bounds);
    this.hasBeliefs = world.summary.peek().dimensions === 2;
    this.usualRange = Number((size / 7).toPrecision(2));
    this.scanner = signal<Choice>({ name: "cone", options: { range: this.usualRange } });
    this.whileLive(context.scope, (stopping) => {
      const settings = {
        agents: this.count.value,
        scanner: this.hasBeliefs ? this.scanner.value : undefined,
        speed: size / 14,
        filter: context.filter.chosen.value,
      };
      const start = () =>
        void this.keepStepping(world.address("/crowds"), { ...settings, ...ends.value }, stopping);
      // Not at once: a slider would start a crowd at every notch, and the server keeps only a few.
      const timer = setTimeout(start, 150);
      return () => {
        clearTimeout(timer);
        this.latest.value = null;
      };
    });
  }

  protected async step(address: string, seconds: number, stopping: AbortSignal): Promise<void> {
    const request = { seconds, watch: this.watched.value, polygons: this.context.overlays.has("polygons") };
    const step = await post<CrowdStep>(address, request);
    if (!stopping.aborted) this.latest.value = step;
  }
}
