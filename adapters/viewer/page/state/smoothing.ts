import { type ReadonlySignal, signal } from "@preact/signals";
import { post } from "../server/client";
import type { Choice, Ends, Extents, Path, Plugin } from "../server/types";
import type { WorkingCopy } from "../world/working-copy";
import type { Scope } from "./scope";

interface SmoothingContext {
  scope: Scope;
  world: WorkingCopy;
  ends: ReadonlySignal<Ends | null>;
  extents: ReadonlySignal<Extents>;
  pluginsFor: (interfaceName: string) => Plugin[];
}

/** The present query in one smoothing style, or in all of them, beside the corners that it rounds. */
export class Smoothing {
  readonly style = signal("none");
  readonly showsAll = signal(false);
  /** By style, so that each keeps its sliders. */
  readonly options = signal<Record<string, Choice["options"]>>({});
  readonly paths;

  constructor(context: SmoothingContext) {
    const { scope, world } = context;
    this.paths = scope.remote(() => {
      const [ends, options] = [context.ends.value, this.options.value, world.revision.value];
      if (ends === null || (this.style.value === "none" && !this.showsAll.value)) return null;
      const styles = this.showsAll.value
        ? context.pluginsFor("smoothing").map(({ name }) => name)
        : ["none", this.style.value];
      // A path that lists every cell of a grid has no corners worth rounding.
      const any_angle = world.model.kind === "grid";
      const queries = styles.map((smooth) => ({
        ...ends,
        ...context.extents.value,
        any_angle,
        smooth,
        smooth_options: options[smooth],
      }));
      return async () => {
        const { results } = await post<{ results: Path[] }>(world.address("/paths"), { queries });
        return new Map(results.map((path, index) => [styles[index] ?? "", path]));
      };
    });
  }
}
