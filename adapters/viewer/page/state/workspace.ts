import { batch, computed, signal } from "@preact/signals";
import { type Pointer, type Tool, toolsFor } from "../editing/tools";
import type { Lens } from "../flat/lens";
import { connection, exchange, get, post } from "../server/client";
import type { Catalogue, Comparison, Plugin, Point, Query } from "../server/types";
import type { Orbit } from "../solid/orbit";
import type { WorkingCopy } from "../world/working-copy";
import { Crowd } from "./crowd";
import { Overlays } from "./overlays";
import { Playback } from "./playback";
import { Remote, Scope } from "./scope";
import { choiceOf, type Choices, SearchRun } from "./search-run";
import { Smoothing } from "./smoothing";

export const presetCount = 3;

/** All that the page knows and shows of the open world. */
export class Workspace {
  readonly scope = new Scope();

  readonly from = signal<Point | null>(null);
  readonly to = signal<Point | null>(null);
  readonly anyAngle = signal(false);
  readonly query = computed(() => {
    const [from, to] = [this.from.value, this.to.value];
    return from && to && { from, to, any_angle: this.anyAngle.value };
  });

  readonly catalogue;
  readonly sharedPlugins = signal<Choices>({});
  readonly sideBySide = signal(false);
  readonly runs: readonly [SearchRun, SearchRun];
  readonly playback;
  readonly comparison = new Remote<Comparison>();

  readonly hover = signal<Pointer | null>(null);
  readonly tools: readonly [Tool, ...Tool[]];
  readonly tool;
  /** What a tool has begun: a node to link from, or an obstacle's corners. */
  readonly linkingFrom = signal<number | null>(null);
  readonly sketch = signal<readonly Point[]>([]);
  readonly brush = { size: signal(1), cost: signal(4) };
  readonly oneWay = signal(false);

  /** Each is null while the view fits the whole world. */
  readonly lens = signal<Lens | null>(null);
  readonly orbit = signal<Orbit | null>(null);
  readonly solid;
  /** In 3D: how far from the camera's focus nodes are drawn, and the share of the height that is shown. */
  readonly drawDistance = signal(Infinity);
  readonly shownHeight = signal(1);
  readonly drawnNodes = signal(0);
  /** The OBJ text that a zone was scanned from. */
  readonly level;

  readonly overlays;
  readonly smoothing;
  readonly crowd;

  static async open(world: WorkingCopy): Promise<Workspace> {
    const [catalogue, { queries }] = await Promise.all([
      get<Catalogue>(world.address("/plugins")),
      get<{ queries: Query[] }>(world.address("/queries")),
    ]);
    return new Workspace(world, catalogue, queries);
  }

  private constructor(
    readonly world: WorkingCopy,
    catalogue: Catalogue,
    readonly samples: readonly Query[],
  ) {
    const summary = world.summary.value;
    // An edit can make a plugin unfit, as a painted cost does the jump searches.
    const latest = this.scope.remote(() =>
      world.revision.value ? () => get<Catalogue>(world.address("/plugins")) : null,
    );
    this.catalogue = computed(() => latest.answer.value ?? catalogue);

    const names = this.searchNames();
    const prefer = (...liked: string[]) => liked.find((name) => names.includes(name)) ?? names[0] ?? "";
    const run = (search: string, active = signal(true)) =>
      new SearchRun(this.scope, world, search, { active, shared: this.sharedPlugins, query: this.query });
    this.runs = [run(prefer("astar", "polyanya")), run(prefer("jps", "dijkstra", "funnel"), this.sideBySide)];
    const framesToFlood = 400;
    const pace = Math.ceil((summary.free_cells ?? summary.nodes ?? summary.polygons ?? 1) / framesToFlood);
    this.playback = new Playback(this.scope, this.runs, Math.max(Number(pace.toPrecision(1)), 1));

    this.solid = signal(summary.dimensions === 3);
    this.level = this.scope.remote(() =>
      summary.level ? async () => (await exchange("GET", world.address("/level"))).text : null,
    );
    this.tools = toolsFor(this, world.editable);
    this.tool = signal(this.tools[0]);
    this.overlays = new Overlays(this);
    this.smoothing = new Smoothing(this);
    this.crowd = new Crowd(this);
    this.runPreset(presetCount - 1);
  }

  shownRuns(): SearchRun[] {
    return this.runs.slice(0, this.sideBySide.value ? 2 : 1);
  }

  /** What a view draws of a search. Overlays that a trace would drown take its place. */
  showing(run: SearchRun) {
    const isFirst = run === this.runs[0];
    // No new trace will come for edits that the server cannot be told of, and the old one would hide them.
    const isStale = connection.value !== "open" && this.world.unsent.value;
    const [trace, moment] = [isStale ? null : run.trace.answer.value, this.playback.moment.value];
    const flow = isFirst ? this.overlays.flow.answer.value : null;
    const smoothed = isFirst ? this.smoothing.paths.answer.value : null;
    const showsBoxes = isFirst && Boolean(this.overlays.goalBoxes.answer.value?.boxes.length);
    const hasEnded = trace !== null && moment >= trace.length;
    const path = hasEnded && !showsBoxes && !this.crowd.running.value ? trace.answer.path.points : null;
    const isCovered = flow !== null || smoothed !== null || showsBoxes || this.crowd.running.value;
    return { trace: isCovered ? null : trace, moment, flow, path, smoothed };
  }

  /** For a world that has been downloaded again, so that the user does not lose their place in it. */
  carryOn(former: Workspace): void {
    if (former.world.model.kind !== this.world.model.kind) return;
    batch(() => {
      this.from.value = former.from.value;
      this.to.value = former.to.value;
      this.lens.value = former.lens.value;
      this.orbit.value = former.orbit.value;
      this.runs[0].search.value = former.runs[0].search.value;
      this.playback.seek(Infinity);
    });
  }

  pluginsFor(interfaceName: string): Plugin[] {
    return this.catalogue.value.plugins.filter((plugin) => plugin.interface === interfaceName);
  }

  searchNames(): string[] {
    return this.pluginsFor("search").flatMap(({ name, objection }) =>
      objection === undefined ? [name] : [],
    );
  }

  useSearch(side: 0 | 1, name: string): void {
    batch(() => {
      this.runs[side].search.value = choiceOf(name);
      this.playback.playNext();
    });
  }

  cycleSearch(side: 0 | 1, by: 1 | -1): void {
    const names = this.searchNames();
    const name = names.at((names.indexOf(this.runs[side].search.value.name) + by) % names.length);
    if (name !== undefined) this.useSearch(side, name);
  }

  ask(from: Point | null, to: Point | null): void {
    batch(() => {
      this.from.value = from;
      this.to.value = to;
      this.playback.playNext();
    });
  }

  /** The presets are spread over the samples, which run from short to long. */
  runPreset(index: number): void {
    const sample = this.samples[Math.ceil(((index + 1) * this.samples.length) / presetCount) - 1];
    if (sample !== undefined) this.ask(sample.from, sample.to);
  }

  fit(): void {
    this.lens.value = this.orbit.value = null;
  }

  useTool(tool: Tool): void {
    this.abandonDraft();
    this.tool.value = tool;
  }

  /** Returns whether there was one. */
  abandonDraft(): boolean {
    const had = this.linkingFrom.value !== null || this.sketch.value.length > 0;
    this.linkingFrom.value = null;
    this.sketch.value = [];
    return had;
  }

  showSideBySide(on: boolean): void {
    batch(() => {
      this.sideBySide.value = on;
      this.playback.playNext();
    });
    if (on && this.comparison.answer.value === null) this.compare("search", null);
  }

  /** Without a query, on the world's samples. */
  compare(vary: string, query: Query | null): void {
    const request = { vary, from: query?.from, to: query?.to };
    this.comparison.ask(() => post<Comparison>(this.world.address("/compare"), request));
  }
}
