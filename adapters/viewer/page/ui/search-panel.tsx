import { choiceOf, type SearchRun } from "../state/search-run";
import type { FilterChoice } from "../state/query";
import type { Workspace } from "../state/workspace";
import { clamp } from "../world/geometry";
import { NumberField, PluginMenu, PluginOptions, Section, Switch, TagsField } from "./controls";

const largestUnit = 16;
const largestFactor = 1e9;

function SearchState({ run }: { run: SearchRun }) {
  const state = run.preparation.answer.value;
  if (run.refusal.value !== null) return <p class="note problem">{run.refusal.value}</p>;
  if (state === null || run.awaitsBench()) return null;
  if (!state.prepared)
    return (
      <p class="note">
        <progress aria-label="Preprocessing" value={state.progress} />
        Preprocessing; {state.active} answers meanwhile.
      </p>
    );
  if (state.active === run.search.value.name) return null;
  return (
    <p class="note">
      {state.active} answers{state.reason && `: ${state.reason}`}.
    </p>
  );
}

function SearchChoice({ workspace, side }: { workspace: Workspace; side: 0 | 1 }) {
  const run = workspace.runs[side];
  const { name, options } = run.search.value;
  const plugins = workspace.pluginsFor("search");
  const plugin = plugins.find((candidate) => candidate.name === name);
  const label = workspace.sideBySide.value ? ["Left", "Right"][side] : undefined;
  return (
    <>
      <PluginMenu
        label={label ?? "Algorithm"}
        plugins={plugins}
        value={name}
        change={(chosen) => workspace.useSearch(side, chosen)}
      />
      {label === undefined && <p class="note description">{plugin?.description}</p>}
      <SearchState run={run} />
      {plugin !== undefined && plugin.options.length > 0 && (
        <details>
          <summary>Options of {name}</summary>
          <PluginOptions
            plugin={plugin}
            options={options}
            change={(changed) => (run.search.value = { name, options: changed })}
          />
        </details>
      )}
    </>
  );
}

function FilterFields({ filter: { closed, dearer, factor } }: { filter: FilterChoice }) {
  return (
    <>
      <TagsField
        label="Closed tags"
        title="Keep off ground and links with these tags"
        value={closed.value}
        change={(tags) => (closed.value = tags)}
      />
      <TagsField
        label="Dearer tags"
        title="Ground and links with these tags cost more"
        value={dearer.value}
        change={(tags) => (dearer.value = tags)}
      />
      {dearer.value.length > 0 && (
        <NumberField
          label="Times as dear"
          value={factor.value}
          change={(times) => (factor.value = clamp(times ?? 1, 1, largestFactor))}
        />
      )}
    </>
  );
}

export function SearchPanel({ workspace }: { workspace: Workspace }) {
  const { sharedPlugins, anyAngle, sideBySide, unitSize, within, radius } = workspace;
  const menus = Object.entries({ graph: "Storage", spatial: "Spatial index" }).map(([name, label]) => {
    const plugins = workspace.pluginsFor(name);
    const choose = (chosen: string) =>
      (sharedPlugins.value = { ...sharedPlugins.value, [name]: choiceOf(chosen) });
    const value = sharedPlugins.value[name]?.name ?? plugins[0]?.name;
    return (
      value !== undefined && (
        <PluginMenu key={name} label={label} plugins={plugins} value={value} change={choose} />
      )
    );
  });
  return (
    <Section title="Search">
      <SearchChoice workspace={workspace} side={0} />
      {sideBySide.value && <SearchChoice workspace={workspace} side={1} />}
      {menus}
      {workspace.world.model.kind === "grid" && (
        <Switch label="Pull the path taut" value={anyAngle.value} change={(on) => (anyAngle.value = on)} />
      )}
      {workspace.world.model.kind === "grid" && (
        <NumberField
          label="Unit size"
          title="The cells that the unit covers each way"
          value={unitSize.value}
          change={(cells) => (unitSize.value = clamp(Math.round(cells ?? 1), 1, largestUnit))}
        />
      )}
      {workspace.world.model.kind === "mesh" && (
        <NumberField
          label="Query radius"
          title="The clearance for this query alone"
          placeholder="the mesh's own"
          value={radius.value}
          change={(clearance) => (radius.value = clearance && Math.max(clearance, 0))}
        />
      )}
      <NumberField
        label="Within"
        title="End at the cheapest place no further than this from the goal, which may be blocked"
        placeholder="at the goal"
        value={within.value}
        change={(distance) => (within.value = distance && Math.max(distance, 0))}
      />
      <FilterFields filter={workspace.filter} />
    </Section>
  );
}
