import type { Trace } from "../state/trace";
import { presetCount, type Workspace } from "../state/workspace";
import { Section } from "./controls";
import { absent, amount, coordinates, count, duration, outcome } from "./format";

export function QueryPanel({ workspace }: { workspace: Workspace }) {
  const runs = workspace.shownRuns();
  const moment = workspace.playback.moment.value;
  const rows: Record<string, (trace: Trace) => string> = {
    Result: ({ length, answer }) => (moment < length ? "Searching" : outcome(answer.path.status)),
    Processed: ({ length, answer }) => count(moment < length ? moment : answer.path.expanded),
    Open: (trace) => (trace.length > 0 ? count(trace.openCount(moment)) : absent),
    Cost: ({ answer: { path } }) => (path.approximate ? "≈ " : "") + amount(path.cost),
    Time: ({ answer }) => duration(answer.seconds),
  };
  return (
    <Section title="Query">
      <div class="buttons">
        {Array.from({ length: presetCount }, (_, index) => (
          <button
            key={index}
            aria-label={`Preset ${index + 1}`}
            disabled={workspace.samples.length === 0}
            onClick={() => workspace.runPreset(index)}
          >
            {index + 1}
          </button>
        ))}
        <button onClick={() => workspace.ask(null, null)}>Clear</button>
      </div>
      <table class="facts" aria-busy={workspace.world.unsent.value || runs.some((run) => run.waiting.value)}>
        <tbody>
          {Object.entries({ Start: workspace.from, Goal: workspace.to }).map(([label, end]) => (
            <tr key={label}>
              <th scope="row">{label}</th>
              <td colSpan={runs.length}>{coordinates(end.value)}</td>
            </tr>
          ))}
          {Object.entries(rows).map(([label, read]) => (
            <tr key={label}>
              <th scope="row">{label}</th>
              {runs.map(({ trace: { answer } }, side) => (
                <td key={side} class="result">
                  {answer.value ? read(answer.value) : absent}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {runs.some((run) => run.trace.answer.value?.answer.truncated) && (
        <p class="note">The search took more steps than are played.</p>
      )}
    </Section>
  );
}
