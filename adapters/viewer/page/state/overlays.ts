import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import type { Pointer } from "../editing/tool";
import { get } from "../server/client";
import type {
  Box,
  Extents,
  Floors,
  Flow,
  GoalBox,
  MeshFeatures,
  Point,
  SceneContent,
  SpatialGrid,
} from "../server/types";
import type { Model } from "../world/model";
import { polygonsOf } from "../world/scene";
import type { WorkingCopy } from "../world/working-copy";
import type { Scope } from "./scope";
import type { SearchRun } from "./search-run";

interface OverlayContext {
  scope: Scope;
  world: WorkingCopy;
  runs: readonly [SearchRun, SearchRun];
  hover: ReadonlySignal<Pointer | null>;
  to: ReadonlySignal<Point | null>;
  extents: ReadonlySignal<Extents>;
  solid: Signal<boolean>;
  searchNames: () => string[];
  useSearch: (side: 0, name: string) => void;
}

export type OverlayName = "goal-boxes" | "key-nodes" | "spatial-grid" | "flow" | "polygons" | "chunks";

export interface OverlayKind {
  name: OverlayName;
  label: string;
  /** The searches that have something to show, the best first. Without it, the search does not matter. */
  searches?: string[];
}

const flow: OverlayKind = { name: "flow", label: "Flow field to the goal" };
const goalBoxes = (...searches: string[]): OverlayKind => ({
  name: "goal-boxes",
  label: "Goal bounds of the hovered node",
  searches,
});

export const overlayKinds: Record<Model["kind"], OverlayKind[]> = {
  grid: [
    goalBoxes("jps-plus-bounds", "goal-bounds", "auto"),
    { name: "key-nodes", label: "Jump points", searches: ["jps-plus", "jps", "jps-plus-bounds", "auto"] },
    flow,
  ],
  graph: [
    goalBoxes("goal-bounds"),
    { name: "key-nodes", label: "Landmarks or hubs", searches: ["landmarks", "hierarchy"] },
    { name: "spatial-grid", label: "Spatial grid" },
    flow,
  ],
  mesh: [
    { name: "polygons", label: "Mesh polygons" },
    { name: "chunks", label: "Chunks" },
  ],
};

/** What is drawn over the world, fetched only while it is switched on. All of it is of the first search. */
export class Overlays {
  readonly shown;
  readonly keyNodes;
  readonly goalBoxes;
  readonly spatialGrid;
  readonly flow;
  readonly polygons;
  readonly chunks;
  /** The links and areas of a flat baked mesh, whose content is only its polygons. */
  readonly features;

  constructor(private readonly context: OverlayContext) {
    const { scope, world, runs, hover, to } = context;
    const fewPolygons = 5000;
    const { polygons = Infinity, dimensions } = world.summary.value;
    const isSmallMesh = polygons < fewPolygons && dimensions === 2;
    this.shown = signal<readonly OverlayName[]>(isSmallMesh ? ["polygons"] : []);
    const hovered = computed(() => hover.value?.node);
    const isRefused = computed(() => runs[0].preparation.refusal.value !== null);

    const follow = <Answer>(name: OverlayName, request: () => (() => Promise<Answer>) | null) => {
      const isShown = computed(() => this.has(name));
      const awaitsBench = () => world.model.kind !== "mesh" && runs[0].awaitsBench();
      return scope.remote(() => (isShown.value && world.revision.value ? request() : null), awaitsBench);
    };
    const onBench = <Answer>(name: OverlayName, more: object = {}) => {
      const plugins = isRefused.value ? undefined : runs[0].bench.value?.plugins;
      return plugins ? () => world.ask<Answer>(`/overlays/${name}`, { plugins, ...more }) : null;
    };

    this.keyNodes = follow("key-nodes", () => onBench<{ nodes: number[] }>("key-nodes"));
    this.spatialGrid = follow("spatial-grid", () => onBench<SpatialGrid>("spatial-grid"));
    this.flow = follow(
      "flow",
      () => to.value && onBench<Flow>("flow", { to: to.value, ...context.extents.value }),
    );
    this.goalBoxes = follow("goal-boxes", () => {
      const node = hovered.value;
      const request = node === undefined ? null : onBench<{ boxes: GoalBox[] }>("goal-boxes", { node });
      return request && node !== undefined ? async () => ({ node, ...(await request()) }) : null;
    });
    this.features = scope.remote(() =>
      world.model.kind === "mesh" && !world.model.storeys && !world.editable && world.revision.value
        ? () => get<MeshFeatures>(world.address("/overlays/features"))
        : null,
    );
    this.chunks = follow("chunks", () => () => get<{ chunks: Box[] }>(world.address("/overlays/chunks")));
    this.polygons = follow("polygons", () => async () => {
      const built = await get<SceneContent | Floors>(world.address("/polygons"));
      return "vertices" in built ? polygonsOf(built) : built.polygons;
    });
  }

  has(name: OverlayName): boolean {
    return this.shown.value.includes(name);
  }

  remoteOf(name: OverlayName) {
    const { goalBoxes, keyNodes, spatialGrid, flow, polygons, chunks } = this;
    return {
      "goal-boxes": goalBoxes,
      "key-nodes": keyNodes,
      "spatial-grid": spatialGrid,
      flow,
      polygons,
      chunks,
    }[name];
  }

  /** Switching one on also switches to whatever it needs in order to show. */
  show({ name, searches }: OverlayKind, on: boolean): void {
    this.shown.value = [...this.shown.value.filter((other) => other !== name), ...(on ? [name] : [])];
    if (!on) return;
    const { runs, solid } = this.context;
    if (name !== "flow") solid.value = false;
    if (name === "goal-boxes" && this.context.world.model.kind === "grid") this.addJumpPoints();
    const fitting = searches?.find((search) => this.context.searchNames().includes(search));
    if (fitting !== undefined && !searches?.includes(runs[0].search.value.name))
      this.context.useSearch(0, fitting);
  }

  /** Under the jump searches only these have boxes, so the user must see where to point. */
  private addJumpPoints(): void {
    if (!this.has("key-nodes") && this.context.runs[0].search.value.name !== "goal-bounds")
      this.shown.value = [...this.shown.value, "key-nodes"];
  }
}
