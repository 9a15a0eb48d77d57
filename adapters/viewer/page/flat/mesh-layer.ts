import { colours, type Rgb } from "../palette";
import type { Point, Shape } from "../server/types";
import type { Trace } from "../state/trace";
import { boundsOf } from "../world/geometry";
import { pointsOf, type SceneModel } from "../world/scene";
import { type Frame, groupedBy, keptFor, type Layer } from "./layer";
import { drawBelief, drawSolid } from "./obstacles";
import { Overview, padded } from "./overview";
import type { Pen } from "./pen";
import { colourInTrace } from "./raster";
import { drawLinks, fillAreas, outlineAreas } from "./terrain";

/** With more in view, a picture of the whole mesh is shown instead. */
const mostDrawnParts = 2500;
/** A picture takes as long as several frames, so none is made of what changes all the time. */
const framesBeforePicture = 3;

type Ring = readonly Point[];

/** Things that know their bounds, so that those in view are found quickly. */
class Parts<Part> {
  private readonly corners: [Point, Point][];

  constructor(
    private readonly parts: readonly Part[],
    pointsOf: (part: Part) => Ring,
  ) {
    this.corners = parts.map((part) => {
      const [left, low, right, high] = boundsOf(pointsOf(part));
      return [
        [left, low],
        [right, high],
      ];
    });
  }

  inView({ view }: Pen): Part[] {
    return this.parts.filter((_, index) => {
      const corners = this.corners[index];
      return corners !== undefined && view.shows(corners[0], corners[1]);
    });
  }
}

/** A canvas takes much longer over one huge path than over many small ones. */
function inBatches(rings: Ring[], draw: (batch: Ring[]) => void): void {
  const batchSize = 300;
  for (let first = 0; first < rings.length; first += batchSize) draw(rings.slice(first, first + batchSize));
}

const partsOfRings = (rings: readonly Ring[]) => new Parts(rings, (ring) => ring);

/** The ground, a search's polygons, the mesh as it is built, and the obstacles or an agent's memory of them. */
export class MeshLayer implements Layer {
  private readonly ground = keptFor(partsOfRings);
  private readonly walls = keptFor(partsOfRings);
  private readonly obstacles: (edition: object) => Parts<Shape>;
  private readonly built = keptFor(partsOfRings);
  private readonly traced = keptFor((trace: Trace) => new Parts(trace.answer.polygons, ([, ring]) => ring));
  /** What the last frames showed, and how many of them did. */
  private shown: { look: unknown[]; frames: number; picture?: Overview } = { look: [], frames: 0 };

  constructor(private readonly scene: SceneModel) {
    this.obstacles = keptFor(() => new Parts([...scene.obstacles.values()], pointsOf));
  }

  draw(pen: Pen, { edition, trace, moment, mesh, storeys }: Frame): void {
    const { built, remembered, features } = mesh ?? {};
    const areas = features?.areas ?? [...this.scene.areas.values()];
    const links = features?.links.map((way) => ({ ...way, two_way: false })) ?? [
      ...this.scene.links.values(),
    ];
    const look = [edition, trace, trace && moment, built, remembered, features, storeys];
    if (look.some((part, index) => part !== this.shown.look[index])) this.shown = { look, frames: 0 };

    const partsFor = (on: Pen) => ({
      ground: this.ground((storeys ?? this.scene).polygons).inView(on),
      walls: this.walls((storeys ?? this.scene).walls).inView(on),
      traced: trace ? this.traced(trace).inView(on) : [],
      built: built ? this.built(built).inView(on) : [],
      obstacles: this.obstacles(edition).inView(on),
    });
    const paint = (on: Pen, parts: ReturnType<typeof partsFor>) => {
      this.paintGround(on, parts.ground);
      // Imported floors have costs that no area gave them.
      fillAreas(
        on,
        storeys?.floors.flatMap(({ corners, cost }) => (cost ? [{ polygon: [corners], cost }] : [])) ?? areas,
      );
      if (trace) paintTrace(on, parts.traced, (node) => colourInTrace(trace, node, moment));
      inBatches(parts.built, (batch) => on.begin().rings(batch).stroke(colours.open, 1, 0.2));
      inBatches(parts.walls, (batch) => on.begin().lines(batch).stroke(colours.obstacle));
      outlineAreas(on, areas);
      if (remembered) drawBelief(on, this.scene, remembered);
      else for (const shape of parts.obstacles) drawSolid(on, shape);
      drawLinks(on, links);
    };

    const parts = partsFor(pen);
    const isCrowded = Object.values(parts).some(({ length }) => length > mostDrawnParts);
    if (++this.shown.frames <= framesBeforePicture || !isCrowded) {
      paint(pen, parts);
      return;
    }
    this.shown.picture ??= new Overview(padded(this.scene.bounds), (on) => paint(on, partsFor(on)));
    this.shown.picture.draw(pen);
  }

  private paintGround(pen: Pen, polygons: Ring[]): void {
    for (const outline of this.scene.outlines)
      pen.begin().rings(outline).fill(colours.ground, 1, "evenodd").stroke(colours.wall, 2);
    inBatches(polygons, (batch) => pen.begin().rings(batch).fill(colours.ground));
  }
}

function paintTrace(pen: Pen, polygons: [number, Ring][], colourOf: (node: number) => Rgb | null): void {
  for (const [colour, alike] of groupedBy(polygons, colourOf))
    if (colour !== null) inBatches(alike, (batch) => pen.begin().rings(batch).fill(colour, 0.7));
}
