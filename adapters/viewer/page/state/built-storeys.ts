import { computed, type ReadonlySignal } from "@preact/signals";
import { get } from "../server/client";
import type { StoreysContent } from "../server/types";
import { Storeys } from "../world/storeys";
import type { WorkingCopy } from "../world/working-copy";
import type { Scope } from "./scope";

/** The ground of a mesh with storeys, which only the server can build again after an edit. */
export function builtStoreys(scope: Scope, world: WorkingCopy): ReadonlySignal<Storeys | undefined> {
  const { model } = world;
  const downloaded = computed(() =>
    model.kind === "mesh" && world.revision.value ? model.storeys : undefined,
  );
  const rebuilt = scope.remote(() => {
    const revision = world.revision.value;
    if (downloaded.value === undefined || downloaded.value.revision === revision) return null;
    return async () => new Storeys(await get<StoreysContent>(world.address("/floors")), revision);
  });
  return computed(() => rebuilt.answer.value ?? downloaded.value);
}
