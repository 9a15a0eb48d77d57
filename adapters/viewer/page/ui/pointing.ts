import { dragEnd } from "../editing/query-tool";
import type { Drag } from "../editing/tool";
import type { Workspace } from "../state/workspace";
import type { Pixel, View } from "../view";

/** A press that moves less than this is a click. */
const slackPixels = 3;

interface Press {
  start: Pixel;
  last: Pixel;
  mainButton: boolean;
  moved: boolean;
  drag: Drag | undefined;
  /** A marker goes onto nodes, whereas a node that is dragged must not meet itself. */
  isMarker: boolean;
}

/** Turns what the pointer does on a pane into calls of the tool in hand, or else of the camera. */
export function followPointer(
  pane: HTMLElement,
  view: View,
  workspace: Workspace,
  signal: AbortSignal,
): void {
  let press: Press | null = null;
  const on = <Name extends keyof HTMLElementEventMap>(
    name: Name,
    react: (event: HTMLElementEventMap[Name]) => void,
  ) => pane.addEventListener(name, react, { signal, passive: false });

  function pixelOf({ clientX, clientY }: MouseEvent): Pixel {
    const { left, top } = pane.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  on("pointerdown", (event) => {
    if (press !== null) return;
    const start = pixelOf(event);
    const pointer = view.locate(start);
    const end = (event.target as HTMLElement).dataset.end as "from" | "to" | undefined;
    const mainButton = event.button === 0;
    let drag: Drag | undefined;
    if (mainButton && end !== undefined) drag = dragEnd(workspace, end);
    else if (mainButton && pointer && !event.shiftKey) drag = workspace.tool.value.grab?.(pointer);
    press = { start, last: start, mainButton, moved: false, drag, isMarker: end !== undefined };
    pane.setPointerCapture(event.pointerId);
  });

  on("pointermove", (event) => {
    const pixel = pixelOf(event);
    if (!event.isPrimary) return;
    if (press === null) {
      workspace.hover.value = view.locate(pixel);
      return;
    }
    press.moved ||= Math.hypot(pixel[0] - press.start[0], pixel[1] - press.start[1]) > slackPixels;
    if (!press.moved) return;
    if (press.drag) {
      const pointer = view.locate(pixel, !press.isMarker);
      workspace.hover.value = pointer;
      if (pointer) press.drag.move(pointer);
    } else {
      view.moveCamera(
        [pixel[0] - press.last[0], pixel[1] - press.last[1]],
        press.mainButton && !event.shiftKey,
      );
    }
    press.last = pixel;
  });

  on("pointerup", (event) => {
    if (!press?.mainButton || press.moved || press.drag) return;
    const pointer = view.locate(press.start);
    const tool = workspace.tool.value;
    if (pointer) (event.shiftKey ? tool.remove : tool.click)?.(pointer);
  });

  on("lostpointercapture", () => {
    press?.drag?.end?.();
    press = null;
  });

  on("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    view.zoom(Math.exp(-pixels / 500), pixelOf(event));
  });
  on("pointerleave", () => (workspace.hover.value = null));
  on("contextmenu", (event) => event.preventDefault());
}
