import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { post } from "../server/client";
import type { Comparison, Ends, Extents } from "../server/types";
import type { WorkingCopy } from "../world/working-copy";
import type { Scope } from "./scope";

/** Without ends, it is on the world's samples. */
interface Trial {
  vary: string;
  ends: Ends | null;
  revision: number;
}

/** The table of `cairn compare`. It runs only when asked, since it takes seconds. */
export class Comparing {
  readonly vary = signal("search");
  readonly onSamples = signal(true);
  readonly remote;
  private readonly trial = signal<Trial | null>(null);
  /** Null while it is measured, or when it would be of something else than what stands beside it. */
  readonly table = computed(() =>
    this.obstacle.value === null && !this.remote.outdated.value ? this.remote.answer.value : null,
  );
  /** Why there is no table until it is run again. */
  readonly obstacle = computed(() => {
    const [trial, ends] = [this.trial.value, this.wantedEnds()];
    if (!this.onSamples.value && this.hasExtents())
      return "A query with a size, a distance, a radius or a filter cannot be measured.";
    if (!this.onSamples.value && ends === null) return "Set a start and a goal.";
    if (trial === null) return "Nothing is measured yet.";
    if (JSON.stringify(trial.ends) !== JSON.stringify(ends))
      return "The query has changed since it was measured.";
    const isSameWorld = trial.revision === this.world.revision.value && !this.world.unsent.value;
    return isSameWorld ? null : "The world has changed since it was measured.";
  });

  constructor(
    scope: Scope,
    private readonly world: WorkingCopy,
    private readonly ends: ReadonlySignal<Ends | null>,
    private readonly extents: ReadonlySignal<Extents>,
  ) {
    this.remote = scope.remote(() => {
      const trial = this.trial.value;
      return (
        trial && (() => post<Comparison>(world.address("/compare"), { vary: trial.vary, ...trial.ends }))
      );
    });
  }

  run(): void {
    const ends = this.wantedEnds();
    const canRun = this.onSamples.value || (ends !== null && !this.hasExtents());
    this.trial.value = canRun ? { vary: this.vary.value, ends, revision: this.world.revision.value } : null;
  }

  private hasExtents(): boolean {
    return Object.keys(this.extents.value).length > 0;
  }

  private wantedEnds(): Ends | null {
    return this.onSamples.value ? null : this.ends.value;
  }
}
