import { mostTroopers, type Troop } from "../state/troop";
import { clamp } from "../world/geometry";
import { NumberField, PaceSlider, Section, Switch } from "./controls";
import { count } from "./format";

function Tally({ label, agents }: { label: string; agents: number }) {
  return (
    <tr>
      <th scope="row">{label}</th>
      <td>{count(agents)}</td>
    </tr>
  );
}

function Tallies({ troop }: { troop: Troop }) {
  const agents = troop.agents.value;
  const inState = (...states: string[]) => agents.filter(({ state }) => states.includes(state)).length;
  return (
    <table class="facts">
      <tbody>
        <Tally label="In all" agents={agents.length} />
        <Tally label="Selected" agents={troop.selected.value.size} />
        <Tally label="Under way" agents={inState("planning", "walking")} />
        <Tally label="Arrived" agents={inState("arrived")} />
        <Tally label="Stuck" agents={agents.filter(({ stuck }) => stuck).length} />
      </tbody>
    </table>
  );
}

export function TroopPanel({ troop }: { troop: Troop }) {
  const { running, paused, mixed } = troop;
  return (
    <Section title="Troops">
      <NumberField
        label="Agents to add"
        value={troop.count.value}
        change={(agents) => (troop.count.value = clamp(Math.round(agents ?? 1), 1, mostTroopers))}
      />
      <NumberField
        label="Their radius"
        value={troop.radius.value}
        change={(radius) => troop.setRadius(radius ?? 0)}
      />
      <Switch label="Mixed sizes" value={mixed.value} change={(on) => (mixed.value = on)} />
      {running.value && (
        <>
          <Tallies troop={troop} />
          <PaceSlider label="Troops' pace" pace={troop.pace} />
          <div class="buttons">
            <button onClick={() => (running.value = false)}>Remove all</button>
            <button aria-pressed={paused.value} onClick={() => (paused.value = !paused.value)}>
              Freeze
            </button>
          </div>
        </>
      )}
    </Section>
  );
}
