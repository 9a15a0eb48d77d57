import { computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Choice, Ends, Extents, SearchState, TraceAnswer } from "../server/types";
import type { WorkingCopy } from "../world/working-copy";
import type { Scope } from "./scope";
import { Trace } from "./trace";

export type Choices = Record<string, Choice>;
export const choiceOf = (name: string): Choice => ({ name, options: {} });

export interface RunSettings {
  active: ReadonlySignal<boolean>;
  /** The plugins other than the search. */
  shared: ReadonlySignal<Choices>;
  query: ReadonlySignal<(Ends & Extents & { any_angle: boolean }) | null>;
}

/** One search on the server: its preprocessing, and its trace of the present query. */
export class SearchRun {
  readonly search;
  readonly preparation;
  readonly trace;
  /** The plugins that the server has set up. It changes with the world, and when preprocessing ends. */
  readonly bench = signal<{ plugins: Choices; revision: number; prepared: boolean } | null>(null);
  /** Whether what it shows is about to be replaced. */
  readonly waiting;
  readonly refusal;
  /** Whether `bench` is still that of other plugins, or of an earlier world. */
  readonly awaitsBench: () => boolean;

  constructor(scope: Scope, world: WorkingCopy, search: string, settings: RunSettings) {
    this.search = signal(choiceOf(search));
    const chosen = computed<Choices>(() => ({ ...settings.shared.value, search: this.search.value }));
    const slices = signal(0);

    this.preparation = scope.remote(() => {
      const [plugins, revision] = [chosen.value, world.revision.value, slices.value];
      if (!settings.active.value) return null;
      return async () => {
        const state = await world.ask<SearchState>("/prepare", { plugins });
        const former = this.bench.value;
        if (former?.plugins !== plugins || former.revision !== revision || former.prepared !== state.prepared)
          this.bench.value = { plugins, revision, prepared: state.prepared };
        if (!state.prepared) ++slices.value;
        return state;
      };
    });

    const isRefused = computed(() => this.preparation.refusal.value !== null);
    this.awaitsBench = () => {
      const bench = this.bench.value;
      return bench?.plugins !== chosen.value || bench.revision !== world.revision.value;
    };
    this.trace = scope.remote(() => {
      const [bench, query] = [this.bench.value, settings.query.value];
      if (!settings.active.value || isRefused.value || bench === null || query === null) return null;
      return async () => {
        const answer = await world.ask<TraceAnswer>("/trace", { plugins: bench.plugins, ...query });
        // The server keeps only a few benches, and may have had to start this one afresh.
        if (bench.prepared && !answer.prepared) ++slices.value;
        return new Trace(answer);
      };
    }, this.awaitsBench);

    this.refusal = computed(() => this.preparation.refusal.value ?? this.trace.refusal.value);
    this.waiting = computed(
      () => settings.active.value && !isRefused.value && (this.trace.outdated.value || this.awaitsBench()),
    );
  }
}
