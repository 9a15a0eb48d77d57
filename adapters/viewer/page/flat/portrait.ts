import { colours, css } from "../palette";
import type { Pixel } from "../view";
import type { Model } from "../world/model";
import { GraphLayer } from "./graph-layer";
import { GridLayer } from "./grid-layer";
import type { Layer } from "./layer";
import { lensToFit, Projection } from "./lens";
import { MeshLayer } from "./mesh-layer";
import { contextOf, Pen } from "./pen";

export function layerOf(model: Model): Layer {
  if (model.kind === "mesh") return new MeshLayer(model);
  return model.kind === "grid" ? new GridLayer(model) : new GraphLayer(model);
}

/** The whole world, with nothing on it. */
export function drawPortrait(canvas: HTMLCanvasElement, model: Model | null): void {
  const context = contextOf(canvas);
  const size: Pixel = [canvas.width, canvas.height];
  context.fillStyle = css(colours.void);
  context.fillRect(0, 0, ...size);
  if (model === null) return;
  const pen = new Pen(context, new Projection(lensToFit(model.bounds, size, 16), size, model.yUp));
  layerOf(model).draw(pen, { edition: model, trace: null, moment: 0, flow: null });
}
