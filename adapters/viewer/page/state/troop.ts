import { batch, signal, untracked } from "@preact/signals";
import { post } from "../server/client";
import type { Point, TroopCommand, Trooper, TroopStep } from "../server/types";
import { longerSide } from "../world/geometry";
import type { WorkingCopy } from "../world/working-copy";
import { notify } from "./notices";
import type { Scope } from "./scope";
import { Simulation } from "./simulation";

export const mostTroopers = 1000;
/** On a grid, whose radii end at 8, this keeps the largest of mixed sizes within that. */
const mostCellsOfRadius = 4;
const mixedSizes = [1, 1, 1.5, 1, 1, 2];
const radiiPerSecond = 10;

/** Agents with a radius, which the server walks. The page selects them and passes on orders. */
export class Troop extends Simulation {
  /** Of the agents that are added next. */
  readonly count = signal(50);
  readonly radius;
  readonly mixed = signal(false);

  readonly agents = signal<readonly Trooper[]>([]);
  readonly selected = signal<ReadonlySet<number>>(new Set());
  /** The corners of the box that is being dragged, and where the selection was last sent. */
  readonly band = signal<Point[] | null>(null);
  readonly target = signal<Point | null>(null);
  /** Each goes with one step. */
  private commands: TroopCommand[] = [];

  constructor(
    scope: Scope,
    private readonly world: WorkingCopy,
  ) {
    super();
    const { kind, bounds } = world.model;
    this.radius = signal(kind === "grid" ? 0.4 : Number((longerSide(bounds) / 200).toPrecision(1)));
    this.whileLive(scope, (stopping) => {
      untracked(() => void this.keepStepping(world.address("/troops"), {}, stopping));
      return () => {
        this.commands = [];
        this.agents.value = [];
        this.select([]);
      };
    });
  }

  setRadius(radius: number): void {
    if (radius > 0)
      this.radius.value = this.world.model.kind === "grid" ? Math.min(radius, mostCellsOfRadius) : radius;
  }

  add(at: Point): void {
    const radius = this.radius.value;
    const radii = (this.mixed.value ? mixedSizes : [1]).map((size) => size * radius);
    this.commands.push({ add: { at, count: this.count.value, radii, speed: radiiPerSecond * radius } });
    this.running.value = true;
  }

  select(agents: readonly Trooper[]): void {
    batch(() => {
      this.selected.value = new Set(agents.map(({ id }) => id));
      this.target.value = null;
    });
  }

  order(to: Point): void {
    this.commands.push({ order: { agents: [...this.selected.value], to } });
    this.target.value = to;
  }

  removeSelected(): void {
    if (this.selected.value.size > 0) this.commands.push({ remove: [...this.selected.value] });
    this.select([]);
  }

  protected async step(address: string, seconds: number, stopping: AbortSignal): Promise<void> {
    const command = this.commands.shift();
    const { agents } = await post<TroopStep>(address, { seconds, ...command });
    if (!stopping.aborted) this.show(agents, command);
  }

  /** Newcomers are selected, so that the next click sends them off. */
  private show(agents: Trooper[], command: TroopCommand | undefined): void {
    const newcomers = agents.slice(this.agents.value.length);
    this.agents.value = agents;
    if (command?.remove) this.select(agents.filter(({ id }) => this.selected.value.has(id)));
    if (command?.add === undefined) return;
    this.select(newcomers);
    if (newcomers.length < command.add.count)
      notify(`There was room for ${newcomers.length} of ${command.add.count} agents.`);
  }
}
