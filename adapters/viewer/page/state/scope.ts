import { computed, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";
import { connection, isAnswering, messageOf, Unreachable } from "../server/client";

type Request<Answer> = () => Promise<Answer>;

/** An answer from the server that follows its question. One request runs at a time, and the latest wins. */
export class Remote<Answer> {
  readonly busy = signal(false);
  private readonly reply = signal<{
    to: Request<Answer>;
    answer: Answer | null;
    refusal: string | null;
  } | null>(null);
  /** What it has is of an earlier question or an earlier world. Whatever shows it must mark it so. */
  readonly outdated = computed(
    () => this.wanted.value !== null && (this.reply.value?.to !== this.wanted.value || this.isBehind()),
  );
  /** An outdated one stands in only while the next is on its way, or a drag would show nothing. */
  private readonly shown = computed(() =>
    this.outdated.value && !isAnswering.value ? null : this.reply.value,
  );
  readonly answer = computed(() => this.shown.value?.answer ?? null);
  readonly refusal = computed(() => this.shown.value?.refusal ?? null);

  constructor(
    private readonly wanted: ReadonlySignal<Request<Answer> | null>,
    private readonly isBehind: () => boolean,
  ) {}

  /** Makes the request that is wanted, unless it has been answered. */
  async follow(isWanted: () => boolean): Promise<void> {
    if (this.wanted.value === null) this.reply.value = null;
    if (this.busy.value) return;
    for (
      let to = this.wanted.value;
      to && to !== this.reply.value?.to && isWanted();
      to = this.wanted.value
    ) {
      this.busy.value = true;
      const reply = await to().then(
        (answer) => ({ to, answer, refusal: null }),
        (problem: unknown) =>
          problem instanceof Unreachable ? null : { to, answer: null, refusal: messageOf(problem) },
      );
      if (reply) this.reply.value = this.wanted.value && reply;
    }
    this.busy.value = false;
  }
}

/** Owns effects, and ends them together. */
export class Scope {
  private readonly endings: (() => void)[] = [];
  private hasEnded = false;

  /** `isBehind` tells when the page has a world that the server has yet to hear of. */
  constructor(private readonly isBehind: () => boolean = () => false) {}

  effect(work: Parameters<typeof effect>[0]): void {
    this.endings.push(effect(work));
  }

  /**
   * `question` reads the signals that a request depends on, and returns how to make it, or null if none is
   * wanted. `awaitsMore` tells when it is about to change.
   */
  remote<Answer>(question: () => Request<Answer> | null, awaitsMore = () => false): Remote<Answer> {
    const wanted = computed(question);
    const remote = new Remote(wanted, () => this.isBehind() || awaitsMore());
    const isWanted = () => !this.hasEnded && connection.value === "open";
    this.effect(() => {
      if (wanted.value === null || connection.value === "open") untracked(() => void remote.follow(isWanted));
    });
    return remote;
  }

  /** As an effect, but it runs once a frame at most. */
  eachChangedFrame(draw: () => void): void {
    const frames = signal(0);
    let drawn = -1;
    this.effect(() => {
      if (drawn !== frames.value) {
        drawn = frames.value;
        draw();
        return undefined;
      }
      const request = requestAnimationFrame(() => ++frames.value);
      return () => cancelAnimationFrame(request);
    });
  }

  end(): void {
    this.hasEnded = true;
    for (const ending of this.endings.splice(0)) ending();
  }
}
