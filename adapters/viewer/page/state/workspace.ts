import { batch, computed, signal } from "@preact/signals";
import type { Pointer, Tool } from "../editing/tool";
import { toolsFor } from "../editing/tools";
import type { Lens } from "../flat/lens";
import { exchange, get } from "../server/client";
import type { Catalogue, Crossing, Extents, Plugin, Point, Query } from "../server/types";
import type { Orbit } from "../solid/orbit";
import { endingOf } from "../world/drop";
import type { WorkingCopy } from "../world/working-copy";
import { builtStoreys } from "./built-storeys";
import { Comparing } from "./comparison";
import { Crowd } from "./crowd";
import { Overlays } from "./overlays";
import { Playback } from "./playback";
import { endsOf, FilterChoice, queryEnd } from "./query";
import { Scope } from "./scope";
import { choiceOf, type Choices, SearchRun } from "./search-run";
import { Smoothing } from "./smoothing";
import { Troop } from "./troop";

export const presetCount = 3;

/** All that the page knows and shows of the open world. */
export class Workspace {
  readonly scope = new Scope(() => this.world.unsent.value);
  /** The one that its tools and views are made for. */
  readonly model;

  readonly from;
  readonly to;
  readonly ends;
  readonly anyAngle = signal(false);
  readonly unitSize = signal(1);
  readonly within = signal<number | undefined>(undefined);
  readonly radius = signal<number | undefined>(undefined);
  readonly filter = new FilterChoice();
  readonly extents = computed<Extents>(() => ({
    ...(this.unitSize.value > 1 && { size: this.unitSize.value }),
    ...(this.within.value !== undefined && { within: this.within.value }),
    ...(this.radius.value !== undefined && { radius: this.radius.value }),
    ...(this.filter.chosen.value && { filter: this.filter.chosen.value }),
  }));

  readonly catalogue;
  readonly sharedPlugins = signal<Choices>({});
  readonly sideBySide = signal(false);
  readonly runs: readonly [SearchRun, SearchRun];
  readonly playback;
  readonly comparison;

  readonly hover = signal<Pointer | null>(null);
  readonly tools: readonly [Tool, ...Tool[]];
  readonly tool;
  readonly linkingFrom = signal<number | null>(null);
  readonly sketch = signal<readonly Point[]>([]);
  readonly brush = { size: signal(1), cost: signal(4) };
  readonly oneWay = signal(false);
  readonly linkCost = signal<number | undefined>(undefined);
  readonly crossing = signal<Crossing>("walk");
  readonly obstacleHeight;
  readonly areaCost = signal(4);
  readonly tags = signal<readonly number[]>([]);

  /** Each is null while the view fits the whole world. */
  readonly lens = signal<Lens | null>(null);
  readonly orbit = signal<Orbit | null>(null);
  readonly solid;
  /** In 3D: how far from the camera's focus nodes are drawn, and the share of the height that is shown. */
  readonly drawDistance = signal(Infinity);
  readonly shownHeight = signal(1);
  readonly drawnNodes = signal(0);
  /** The OBJ text that a zone was scanned from, or a mesh built from. */
  readonly level;
  readonly storeys;

  readonly overlays;
  readonly smoothing;
  readonly crowd;
  readonly troop;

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
    this.model = world.model;
    const [start, goal] = [queryEnd(this.scope, world), queryEnd(this.scope, world)];
    this.from = start.point;
    this.to = goal.point;
    this.ends = computed(() => endsOf(start, goal));
    const query = computed(
      () => this.ends.value && { ...this.ends.value, ...this.extents.value, any_angle: this.anyAngle.value },
    );
    // An edit can make a plugin unfit, as a painted cost does the jump searches.
    const latest = this.scope.remote(() =>
      world.revision.value ? () => get<Catalogue>(world.address("/plugins")) : null,
    );
    this.catalogue = computed(() => latest.answer.value ?? catalogue);

    const names = this.searchNames();
    const prefer = (...liked: string[]) => liked.find((name) => names.includes(name)) ?? names[0] ?? "";
    const run = (search: string, active = signal(true)) =>
      new SearchRun(this.scope, world, search, { active, shared: this.sharedPlugins, query });
    this.runs = [run(prefer("astar", "polyanya")), run(prefer("jps", "dijkstra", "funnel"), this.sideBySide)];
    const framesToFlood = 400;
    const pace = Math.ceil((summary.free_cells ?? summary.nodes ?? summary.polygons ?? 1) / framesToFlood);
    this.playback = new Playback(this.scope, this.runs, Math.max(Number(pace.toPrecision(1)), 1));

    this.solid = signal(summary.dimensions === 3);
    const droppedLevel = world.origin?.files.find(({ name }) => endingOf(name) === "obj");
    this.level = this.scope.remote(() => {
      if (droppedLevel) return () => droppedLevel.bytes.text();
      return summary.level ? async () => (await exchange("GET", world.address("/level"))).text : null;
    });
    this.storeys = builtStoreys(this.scope, world);
    const headroom = this.storeys.peek()?.headroom;
    this.obstacleHeight = signal(headroom && headroom / 2);
    this.comparison = new Comparing(this.scope, world, this.ends, this.extents);
    this.troop = new Troop(this.scope, world);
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

  private hasAgents(): boolean {
    return this.crowd.running.value || this.troop.running.value;
  }

  /** What a view draws of a search. Overlays that a trace would drown take its place. */
  showing(run: SearchRun) {
    const isFirst = run === this.runs[0];
    const [trace, moment] = [run.trace.answer.value, this.playback.moment.value];
    const flow = isFirst ? this.overlays.flow.answer.value : null;
    const smoothed = isFirst ? this.smoothing.paths.answer.value : null;
    const showsBoxes = isFirst && Boolean(this.overlays.goalBoxes.answer.value?.boxes.length);
    const hasEnded = trace !== null && moment >= trace.length;
    const path = hasEnded && !showsBoxes && !this.hasAgents() ? trace.answer.path.points : null;
    const isCovered = flow !== null || showsBoxes || this.hasAgents();
    // While the search plays it is shown, and at its end the curves take its place.
    const isPlaying = trace !== null && !hasEnded && !isCovered;
    const isHidden = isCovered || (smoothed !== null && !isPlaying);
    return { trace: isHidden ? null : trace, moment, flow, path, smoothed: isPlaying ? null : smoothed };
  }

  /** Why the first search is not drawn, or has nothing to play. */
  remarkOnPlayback(): string | null {
    const trace = this.runs[0].trace.answer.value;
    if (this.hasAgents()) return "The agents hide the search.";
    if (this.overlays.flow.answer.value) return "The flow field hides the search.";
    if (this.overlays.goalBoxes.answer.value?.boxes.length) return "The goal bounds hide the search.";
    return trace?.length === 0 ? "It answered without closing a node." : null;
  }

  /** Whether anything that a pane shows is of an earlier query, world or plugin. */
  isOutdated(run: SearchRun): boolean {
    const { overlays, smoothing } = this;
    const others = [smoothing.paths, ...overlays.shown.value.map((name) => overlays.remoteOf(name))];
    return run.waiting.value || (run === this.runs[0] && others.some(({ outdated }) => outdated.value));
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
    const had =
      this.linkingFrom.value !== null || this.sketch.value.length > 0 || this.troop.selected.value.size > 0;
    this.troop.select([]);
    this.linkingFrom.value = null;
    this.sketch.value = [];
    return had;
  }

  showSideBySide(on: boolean): void {
    batch(() => {
      this.sideBySide.value = on;
      this.playback.playNext();
    });
    if (on && this.comparison.obstacle.value !== null) this.comparison.run();
  }
}
