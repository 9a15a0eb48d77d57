import type { Signal } from "@preact/signals";
import type { Point } from "../server/types";
import type { WorkingCopy } from "../world/working-copy";

/** What lies under the pointer. Tools see only this, and so work alike in 2D and 3D. */
export interface Pointer {
  point: Point;
  node: number | undefined;
  /** The distance in the world that still counts as a hit. */
  reach: number;
}

export interface Drag {
  move: (pointer: Pointer) => void;
  end?: () => void;
}

export interface Tool {
  name: "query" | "wall" | "floor" | "cost" | "nodes" | "links" | "obstacles" | "polygon";
  label: string;
  key: string;
  hint: string;
  /** At a press. Without a drag, moving the pointer moves the camera, and not moving it is a click. */
  grab?: (pointer: Pointer) => Drag | undefined;
  click?: (pointer: Pointer) => void;
  /** For the Delete key, and a click with Shift. */
  remove?: (pointer: Pointer) => void;
  /** For the Enter key. */
  confirm?: () => void;
}

/** What the tools read and change. */
export interface ToolContext {
  world: WorkingCopy;
  hover: Signal<Pointer | null>;
  /** What a tool has begun: a node or a cell to link from, or an obstacle's corners. */
  linkingFrom: Signal<number | null>;
  sketch: Signal<readonly Point[]>;
  brush: { size: Signal<number>; cost: Signal<number> };
  oneWay: Signal<boolean>;
  /** Of a new link on a grid, which otherwise costs its length. */
  linkCost: Signal<number | undefined>;
  from: Signal<Point | null>;
  to: Signal<Point | null>;
  ask: (from: Point | null, to: Point | null) => void;
  playback: { seek: (moment: number) => void };
}
