import { exchange, messageOf, post, Unreachable } from "../server/client";
import { notify } from "./notices";

const longestStepSeconds = 0.1;
const pause = (milliseconds: number) => new Promise((resume) => setTimeout(resume, milliseconds));

interface Simulation {
  /** Where it is opened, and with what. */
  address: string;
  settings: object;
  /** Its seconds for each real one; 0 holds it still. */
  pace: () => number;
  step: (address: string, seconds: number) => Promise<void>;
  fail: () => void;
}

/** Opens a simulation on the server, and steps it once a frame until it is stopped. */
export async function keepStepping(simulation: Simulation, stopping: AbortSignal): Promise<void> {
  let address: string | undefined;
  const giveBack = () => {
    if (address !== undefined) exchange("DELETE", address).catch(() => undefined);
  };
  addEventListener("pagehide", giveBack);
  try {
    address = `${simulation.address}/${(await post<{ id: string }>(simulation.address, simulation.settings)).id}`;
    for (let before = performance.now(); !stopping.aborted;) {
      const [now, pace] = [performance.now(), simulation.pace()];
      const seconds = Math.min((now - before) / 1000, longestStepSeconds) * pace;
      before = now;
      await Promise.all([simulation.step(`${address}/step`, seconds), pause(pace === 0 ? 100 : 16)]);
    }
  } catch (problem) {
    if (stopping.aborted || problem instanceof Unreachable) return;
    notify(`The agents have stopped: ${messageOf(problem)}`, "error");
    simulation.fail();
  } finally {
    removeEventListener("pagehide", giveBack);
    giveBack();
  }
}
