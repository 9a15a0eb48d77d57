import type { ReadonlySignal, Signal } from "@preact/signals";
import type { Crossing, Link, Point } from "../server/types";
import type { Troop } from "../state/troop";
import type { Storeys } from "../world/storeys";
import type { WorkingCopy } from "../world/working-copy";

/** What lies under the pointer. Tools see only this, and so work alike in 2D and 3D. */
export interface Pointer {
  point: Point;
  node: number | undefined;
  /** The distance in the world that still counts as a hit. */
  reach: number;
  /** In 3D, where a drag cannot go by `point`, which leaps from one surface to the next. */
  screen?: Screen;
}

export interface Screen {
  pixel: [x: number, y: number];
  /** Null if it is behind the camera. */
  project: (point: Point) => readonly [x: number, y: number] | null;
  /** What a pixel shows at a height; null beyond the horizon. */
  unproject: (pixel: [x: number, y: number], height: number) => Point | null;
}

export interface Drag {
  move: (pointer: Pointer) => void;
  end?: () => void;
}

export interface Tool {
  name:
    "query" | "wall" | "floor" | "cost" | "nodes" | "links" | "obstacles" | "polygon" | "areas" | "troops";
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
  /** What a tool has begun: a node or a cell to link from, an obstacle's corners, or a link's first end. */
  linkingFrom: Signal<number | null>;
  sketch: Signal<readonly Point[]>;
  brush: { size: Signal<number>; cost: Signal<number> };
  oneWay: Signal<boolean>;
  /** Of a new link on a grid or a mesh, which otherwise costs its length. */
  linkCost: Signal<number | undefined>;
  crossing: Signal<Crossing>;
  storeys: ReadonlySignal<Storeys | undefined>;
  /** Of a new obstacle among storeys. */
  obstacleHeight: Signal<number | undefined>;
  areaCost: Signal<number>;
  /** Of a new link or area. */
  tags: Signal<readonly number[]>;
  from: Signal<Point | null>;
  to: Signal<Point | null>;
  ask: (from: Point | null, to: Point | null) => void;
  troop: Troop;
  playback: { seek: (moment: number) => void };
}

/** A link as the tool bar describes it. */
export function linkBetween(from: Point, to: Point, { oneWay, linkCost, tags, crossing }: ToolContext): Link {
  return {
    from,
    to,
    two_way: !oneWay.value,
    cost: linkCost.value,
    tags: tags.value,
    crossing: crossing.value,
  };
}
