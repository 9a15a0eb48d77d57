import { colours, css, type Rgb } from "../palette";
import type { Box, Point } from "../server/types";
import type { Projection } from "./lens";

export function contextOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = canvas.getContext("2d");
  if (context === null) throw new Error("This browser gives no canvas to draw on.");
  return context;
}

export function blankCanvas(width: number, height: number): CanvasRenderingContext2D {
  return contextOf(Object.assign(document.createElement("canvas"), { width, height }));
}

/** Draws places in the world with widths in pixels. Shapes gather from `begin` until a fill or a stroke. */
export class Pen {
  constructor(
    readonly context: CanvasRenderingContext2D,
    readonly view: Projection,
  ) {}

  begin(): this {
    this.context.beginPath();
    return this;
  }

  line(points: readonly Point[]): this {
    points.forEach(([x, y], index) => {
      if (index === 0) this.context.moveTo(this.view.x(x), this.view.y(y));
      else this.context.lineTo(this.view.x(x), this.view.y(y));
    });
    return this;
  }

  lines(lines: readonly (readonly Point[])[]): this {
    for (const line of lines) this.line(line);
    return this;
  }

  /** A ring ends with its first edge again: `closePath` takes time in proportion to the whole path. */
  rings(rings: readonly (readonly Point[])[]): this {
    for (const ring of rings) this.line([...ring, ...ring.slice(0, 2)]);
    return this;
  }

  box([left, low, right, high]: Box): this {
    const { view } = this;
    this.context.rect(view.x(left), view.y(low), (right - left) * view.scale, (high - low) * view.yScale);
    return this;
  }

  /** Small ones are squares, which look the same and are drawn much faster. */
  dot(point: Point, radius: number): this {
    if (radius >= 2.5) return this.disc(point, radius);
    this.context.rect(this.view.x(point[0]) - radius, this.view.y(point[1]) - radius, 2 * radius, 2 * radius);
    return this;
  }

  disc(point: Point, radius: number): this {
    const [x, y] = [this.view.x(point[0]), this.view.y(point[1])];
    this.context.moveTo(x + radius, y);
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    return this;
  }

  /** An arrowhead, a `share` of the way from one point to the other. */
  chevron(from: Point, to: Point, share: number, size: number): this {
    const [x, y] = [this.view.x(from[0]), this.view.y(from[1])];
    const [dx, dy] = [this.view.x(to[0]) - x, this.view.y(to[1]) - y];
    const unit = size / (Math.hypot(dx, dy) || 1);
    const [tipX, tipY] = [x + dx * share, y + dy * share];
    this.context.moveTo(tipX - (dx - 0.7 * dy) * unit, tipY - (dy + 0.7 * dx) * unit);
    this.context.lineTo(tipX, tipY);
    this.context.lineTo(tipX - (dx + 0.7 * dy) * unit, tipY - (dy - 0.7 * dx) * unit);
    return this;
  }

  fill(colour: Rgb, opacity = 1, rule: CanvasFillRule = "nonzero"): this {
    this.context.fillStyle = css(colour, opacity);
    this.context.fill(rule);
    return this;
  }

  stroke(colour: Rgb, width = 1, opacity = 1, dash: number[] = []): this {
    Object.assign(this.context, { strokeStyle: css(colour, opacity), lineWidth: width });
    this.context.lineJoin = width > 1 ? "round" : "bevel";
    this.context.lineCap = width > 1 && dash.length === 0 ? "round" : "butt";
    this.context.setLineDash(dash);
    this.context.stroke();
    return this;
  }

  /** With a dark edge, so that it shows on any colour. */
  casedStroke(colour: Rgb, width: number, dash: number[] = []): this {
    return this.stroke(colours.void, width + 3, 0.75, dash).stroke(colour, width, 1, dash);
  }

  label(text: string, [x, y]: Point, colour: Rgb, lift = 0): void {
    Object.assign(this.context, { font: "600 11px system-ui, sans-serif", fillStyle: css(colour) });
    Object.assign(this.context, { textAlign: "center", textBaseline: "middle" });
    this.context.fillText(text, this.view.x(x), this.view.y(y) - lift);
  }

  /** Lays an image over a box, with its first row at the low y. Only the part in view is scaled. */
  image(image: HTMLCanvasElement, [left, low, right, high]: Box, crisp: boolean): void {
    const { context, view } = this;
    const [unitX, unitY] = [(right - left) / image.width, (high - low) / image.height];
    const x = Math.max(Math.floor((view.visible[0] - left) / unitX), 0);
    const y = Math.max(Math.floor((view.visible[1] - low) / unitY), 0);
    const width = Math.min(Math.ceil((view.visible[2] - left) / unitX), image.width) - x;
    const height = Math.min(Math.ceil((view.visible[3] - low) / unitY), image.height) - y;
    if (width <= 0 || height <= 0) return;
    context.save();
    context.imageSmoothingEnabled = !crisp || unitX * view.scale < 1;
    context.translate(view.x(left + x * unitX), view.y(low + y * unitY));
    context.scale(unitX * view.scale, unitY * view.yScale);
    context.drawImage(image, x, y, width, height, 0, 0, width, height);
    context.restore();
  }
}
