import type { Box } from "../server/types";
import { longerSide } from "../world/geometry";
import { Projection } from "./lens";
import { blankCanvas, Pen } from "./pen";

const overviewPixels = 3072;

/** With a margin, for what is drawn on the very edge. */
export function padded(box: Box): Box {
  const margin = longerSide(box) / 100;
  return [box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin];
}

export function pixelsFor(box: Box, longest: number): [number, number] {
  const scale = longest / longerSide(box);
  return [Math.ceil((box[2] - box[0]) * scale), Math.ceil((box[3] - box[1]) * scale)];
}

/** A picture that stands in for more parts than can be drawn in a frame. */
export class Overview {
  /** Each is half the size of the one before, since a canvas shrinks an image badly beyond that. */
  private readonly pictures: HTMLCanvasElement[];

  constructor(
    private readonly box: Box,
    paint: (pen: Pen) => void,
  ) {
    const size = pixelsFor(box, overviewPixels);
    const lens = {
      x: (box[0] + box[2]) / 2,
      y: (box[1] + box[3]) / 2,
      scale: overviewPixels / longerSide(box),
    };
    let context = blankCanvas(...size);
    paint(new Pen(context, new Projection(lens, size, false)));
    this.pictures = [context.canvas];
    while (this.pictures.length < 3) {
      const larger = context.canvas;
      context = blankCanvas(Math.ceil(larger.width / 2), Math.ceil(larger.height / 2));
      // Twice, or thin lines would fade with every halving.
      for (const opacity of [1, 0.8]) {
        context.globalAlpha = opacity;
        context.drawImage(larger, 0, 0, context.canvas.width, context.canvas.height);
      }
      this.pictures.push(context.canvas);
    }
  }

  draw(pen: Pen): void {
    const needed = (this.box[2] - this.box[0]) * pen.view.scale * devicePixelRatio;
    const picture = this.pictures.findLast(({ width }) => width >= 0.8 * needed) ?? this.pictures[0];
    if (picture !== undefined) pen.image(picture, this.box, false);
  }
}
