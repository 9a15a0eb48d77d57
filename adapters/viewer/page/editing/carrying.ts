import type { Key } from "../world/things";
import type { WorkingCopy } from "../world/working-copy";
import type { Drag, Pointer } from "./tool";

/** Drags a thing. It lets go if someone else changes that, since the key may then be another thing's. */
export function carrying(world: WorkingCopy, key: Key, valueAt: (pointer: Pointer) => string): Drag {
  const gesture = Symbol();
  let held = world.model.read(key);
  return {
    move(pointer) {
      if (held !== null && world.model.read(key) === held)
        world.edit([[key, (held = valueAt(pointer))]], gesture);
    },
  };
}
