import { colours, seriesColour } from "../palette";
import type { Workspace } from "../state/workspace";
import { longerSide } from "../world/geometry";
import { PluginMenu, PluginOptions, Section, Swatch, Switch } from "./controls";
import { amount } from "./format";

export function SmoothingPanel({ workspace }: { workspace: Workspace }) {
  const { style, showsAll, options, paths } = workspace.smoothing;
  const plugins = workspace.pluginsFor("smoothing");
  return (
    <Section title="Smoothing">
      <PluginMenu
        label="Style"
        plugins={plugins}
        value={style.value}
        change={(name) => (style.value = name)}
      />
      <PluginOptions
        plugin={plugins.find(({ name }) => name === style.value)}
        options={options.value[style.value] ?? {}}
        change={(changed) => (options.value = { ...options.value, [style.value]: changed })}
        longLength={longerSide(workspace.world.model.bounds) / 5}
      />
      <Switch label="All styles at once" value={showsAll.value} change={(on) => (showsAll.value = on)} />
      {paths.refusal.value !== null && <p class="note problem">{paths.refusal.value}</p>}
      <table class="facts" aria-label="Lengths">
        <tbody>
          {[...(paths.answer.value ?? [])].map(([name, { length }], index) => (
            <tr key={name}>
              <th scope="row">
                <Swatch
                  colour={index === 0 ? colours.white : seriesColour(index - 1)}
                  shape={index === 0 ? "dashed" : "line"}
                />
                {name}
              </th>
              <td>{amount(length)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Section>
  );
}
