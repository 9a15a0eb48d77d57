import type { ComparisonRow } from "../server/types";
import type { Workspace } from "../state/workspace";
import { Menu } from "./controls";
import { absent, bytes, count, duration, roughly } from "./format";

const columns: Record<string, (row: ComparisonRow) => string> = {
  // The samples begin with the shortest, so the mean of a few would flatter a slow plugin.
  "Time a query": (row) => (row.cut_short ? absent : duration(row.microseconds_per_query / 1e6)),
  Expanded: (row) => count(row.expanded),
  "Peak open": (row) => count(row.peak_open),
  "Peak closed": (row) => count(row.peak_closed),
  Memory: (row) => bytes(row.memory_bytes),
  Preparation: (row) => duration(row.prepare_seconds),
  Wrong: (row) => count(row.wrong),
};

function remarks(row: ComparisonRow, vary: string): string {
  return [
    vary === "search" && row.queries > 0 && row.active_search !== row.name && `as ${row.active_search}`,
    row.approximate && "approximate",
    row.cut_short &&
      (row.queries > 0 ? `cut short after ${count(row.queries)} queries` : "cut short before any query"),
  ]
    .filter(Boolean)
    .join(", ");
}

function Rows({ workspace, vary, rows }: { workspace: Workspace; vary: string; rows: ComparisonRow[] }) {
  const fastest = Math.max(...rows.map((row) => row.speed_up ?? 1), 2);
  const shown = vary === "search" ? workspace.runs.map((run) => run.search.value.name) : [];
  return (
    <tbody>
      {rows.map((row) => (
        <tr key={row.name} class={shown.includes(row.name) ? "shown" : ""}>
          <th scope="row">
            {vary === "search" ? (
              <button title="Show it on the right" onClick={() => workspace.useSearch(1, row.name)}>
                {row.name}
              </button>
            ) : (
              row.name
            )}
            <small>{remarks(row, vary)}</small>
          </th>
          <td class="speed">
            <span>{row.speed_up === null ? absent : `${roughly(row.speed_up)}×`}</span>
            <i
              style={{
                width: `${(90 * Math.log(Math.max(row.speed_up ?? 1, 1))) / Math.log(fastest) + 1}px`,
              }}
            />
          </td>
          {Object.entries(columns).map(([heading, read]) => (
            <td key={heading}>{row.queries > 0 || heading === "Preparation" ? read(row) : absent}</td>
          ))}
        </tr>
      ))}
    </tbody>
  );
}

export function ComparisonTable({ workspace }: { workspace: Workspace }) {
  const { comparison } = workspace;
  const { vary, onSamples, table, obstacle } = comparison;
  const { busy, refusal } = comparison.remote;
  const run = () => comparison.run();
  const remark = busy.value ? null : (obstacle.value ?? refusal.value);
  const interfaces = ["search", "graph", "spatial", "cache"].filter(
    (name) => workspace.pluginsFor(name).length > 1,
  );
  const queries = [
    { value: "samples", label: "the samples" },
    { value: "shown", label: "the one shown", disabled: workspace.ends.value === null },
  ];
  return (
    <section class="comparison" aria-label="Comparison" aria-busy={busy.value}>
      <header>
        <h2>Comparison</h2>
        <Menu
          label="Vary"
          items={interfaces.map((value) => ({ value }))}
          value={vary.value}
          change={(name) => {
            vary.value = name;
            run();
          }}
        />
        <Menu
          label="Queries"
          items={queries}
          value={onSamples.value ? "samples" : "shown"}
          change={(choice) => {
            onSamples.value = choice === "samples";
            run();
          }}
        />
        <button disabled={busy.value} onClick={run}>
          {busy.value ? "Measuring…" : "Run again"}
        </button>
      </header>
      {remark !== null && <p class="note problem">{remark}</p>}
      {table.value && (
        <div class="scroller">
          <table>
            <thead>
              <tr>
                {["Plugin", "Speed-up", ...Object.keys(columns)].map((heading) => (
                  <th key={heading} scope="col">
                    {heading}
                  </th>
                ))}
              </tr>
            </thead>
            <Rows workspace={workspace} {...table.value} />
          </table>
        </div>
      )}
    </section>
  );
}
