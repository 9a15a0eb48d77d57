import type { Pointer } from "./editing/tool";
import type { Point } from "./server/types";

export type Pixel = readonly [x: number, y: number];

/** How near the pointer must come to a thing, in CSS pixels. */
export const reachInPixels = 11;

/** A picture of the world on a canvas, flat or solid. Sizes and pixels are CSS pixels. */
export interface View {
  /** It reads signals, and is called again when they change. */
  draw: (size: Pixel) => void;
  /** Null if the point is behind the camera. */
  project: (point: Point) => Pixel | null;
  /** Null where there is nothing to point at. `carrying` leaves out the nodes, one of which is being moved. */
  locate: (pixel: Pixel, carrying?: boolean) => Pointer | null;
  /** For a drag with the main button, or with another. */
  moveCamera: (by: Pixel, mainButton: boolean) => void;
  zoom: (factor: number, at: Pixel) => void;
  dispose?: () => void;
}
