import { seriesColour } from "../palette";
import { type Crowd, mostRoamers } from "../state/crowd";
import type { Workspace } from "../state/workspace";
import { Menu, PaceSlider, PluginMenu, PluginOptions, Section, Slider, Swatch } from "./controls";
import { count, roughly } from "./format";

function WatchedAgent({ crowd }: { crowd: Crowd }) {
  const [step, watched] = [crowd.latest.value, crowd.watched.value];
  const agent = step?.agents[watched ?? 0];
  if (step === null || agent === undefined) return null;
  const remembered = (current: boolean) =>
    new Set(step.remembered?.filter((part) => part.current === current).map((part) => part.obstacle)).size;
  const facts = {
    Travelled: roughly(agent.travelled),
    Replans: count(agent.replans),
    ...(step.remembered && { Knows: count(remembered(true)), Misremembers: count(remembered(false)) }),
  };
  return (
    <table class="facts">
      <tbody>
        <tr>
          <th scope="row">
            <Swatch colour={seriesColour(watched ?? 0)} shape="round" />
            Agent {(watched ?? 0) + 1}
          </th>
          <td>{agent.state}</td>
        </tr>
        {Object.entries(facts).map(([label, value]) => (
          <tr key={label}>
            <th scope="row">{label}</th>
            <td>{value}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function CrowdPanel({ workspace }: { workspace: Workspace }) {
  const { crowd } = workspace;
  const { running, paused, scanner, watched, pace } = crowd;
  const scanners = workspace.pluginsFor("scanner");
  const specOf = (name: string) => scanners.find((plugin) => plugin.name === name);
  const views = Array.from({ length: crowd.count.value }, (_, index) => ({
    value: String(index),
    label: `Belief of agent ${index + 1}`,
  }));

  function chooseScanner(name: string) {
    const hasRange = specOf(name)?.options.some((option) => option.name === "range");
    scanner.value = { name, options: hasRange ? { range: crowd.usualRange } : {} };
  }

  function setCount(agents: number) {
    if ((watched.value ?? 0) >= agents) watched.value = null;
    crowd.count.value = agents;
  }

  return (
    <Section title="Agents">
      <div class="buttons">
        <button class={running.value ? "" : "primary"} onClick={() => (running.value = !running.value)}>
          {running.value ? "Stop agents" : "Start agents"}
        </button>
        <button
          disabled={!running.value}
          aria-pressed={paused.value}
          onClick={() => (paused.value = !paused.value)}
        >
          Hold still
        </button>
      </div>
      {running.value && (
        <>
          {crowd.hasBeliefs && (
            <Menu
              label="Show"
              items={[{ value: "", label: "The truth" }, ...views]}
              value={String(watched.value ?? "")}
              change={(index) => (watched.value = index === "" ? null : Number(index))}
            />
          )}
          <WatchedAgent crowd={crowd} />
          <PaceSlider label="Pace" pace={pace} />
          <details>
            <summary>{crowd.hasBeliefs ? "Crowd and sight" : "Crowd"}</summary>
            <Slider
              label="Count"
              least={1}
              most={mostRoamers}
              step={1}
              value={crowd.count.value}
              change={setCount}
            />
            {crowd.hasBeliefs && (
              <>
                <PluginMenu
                  label="Scanner"
                  plugins={scanners}
                  value={scanner.value.name}
                  change={chooseScanner}
                />
                <PluginOptions
                  plugin={specOf(scanner.value.name)}
                  options={scanner.value.options}
                  change={(options) => (scanner.value = { ...scanner.value, options })}
                  longLength={4 * crowd.usualRange}
                />
              </>
            )}
          </details>
        </>
      )}
    </Section>
  );
}
