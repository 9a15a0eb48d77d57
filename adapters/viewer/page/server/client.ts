import { computed, signal } from "@preact/signals";

/** The server answered, and said no. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Nothing can be asked for now: the server is gone, or wants a token. `connection` says which. */
export class Unreachable extends Error {}

export const connection = signal<"open" | "lost" | "locked">("open");
/** A request that should take no time has had no answer for a while. It may yet come. */
export const isHung = signal(false);
export const isAnswering = computed(() => connection.value === "open" && !isHung.value);

/** Far beyond the server's own limits, so that a request which vanished does not hold up the rest for ever. */
const longestWaitMilliseconds = 120_000;

const tokenKey = "cairn-token";
export const hasToken = () => sessionStorage.getItem(tokenKey) !== null;

export function keepToken(token: string): void {
  sessionStorage.setItem(tokenKey, token);
}

/** Addresses are relative, so that the page also works under a proxy's prefix. */
export const worldAddress = (name: string, rest = "") => `v1/worlds/${encodeURIComponent(name)}${rest}`;

function giveUp(state: "lost" | "locked"): never {
  connection.value = state;
  throw new Unreachable(state === "lost" ? "The server does not answer." : "The server needs its token.");
}

function messageIn(text: string): string | undefined {
  try {
    return (JSON.parse(text) as { message?: string }).message;
  } catch {
    return undefined;
  }
}

export async function exchange(method: string, address: string, body?: BodyInit) {
  const token = sessionStorage.getItem(tokenKey);
  const headers: Record<string, string> = token === null ? {} : { Authorization: `Bearer ${token}` };
  // What is given back as the page closes must still arrive.
  const keepalive = method === "DELETE";
  let response: Response;
  let text: string;
  try {
    response = await fetch(address, {
      method,
      headers,
      body,
      keepalive,
      signal: AbortSignal.timeout(longestWaitMilliseconds),
    });
    text = await response.text();
  } catch {
    giveUp("lost");
  }
  if (response.status === 401) giveUp("locked");
  const message = response.ok ? undefined : messageIn(text);
  // An error that is not in the server's own words comes from a proxy that has lost it.
  if (response.status >= 500 && message === undefined) giveUp("lost");
  connection.value = "open";
  if (!response.ok) throw new Refusal(response.status, message ?? `The server said ${response.status}.`);
  return { text, headers: response.headers };
}

export type Exchange = typeof exchange;

export async function send<Answer>(method: string, address: string, body?: BodyInit): Promise<Answer> {
  return JSON.parse((await exchange(method, address, body)).text) as Answer;
}

export const get = <Answer>(address: string) => send<Answer>("GET", address);
export const post = <Answer>(address: string, body: object = {}) =>
  send<Answer>("POST", address, JSON.stringify(body));

export const messageOf = (problem: unknown) => (problem instanceof Error ? problem.message : String(problem));
