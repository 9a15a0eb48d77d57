import { colours, seriesColour } from "../palette";
import type { Workspace } from "../state/workspace";
import { longerSide } from "../world/geometry";
import { PluginMenu, PluginOptions, Section, Swatch, Switch } from "./controls";
import { amount } from "./format";

export function SmoothingPanel({ workspace }: { workspace: Workspace }) {
  const { style, showsAll, options, paths } = workspace.smoothing;
  const plugins = workspace.pluginsFor("smoothing");
  const isOn = style.value !== "none" || showsAll.value;
  const isFound =
    paths.busy.value || [...(paths.answer.value?.values() ?? [])].some(({ points }) => points.length > 0);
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
      {isOn && !isFound && <p class="note">There is no path to smooth.</p>}
      <table class="facts" aria-label="Lengths" aria-busy={paths.outdated.value}>
        <tbody>
          {[...(paths.answer.value ?? [])].map(([name, { length, points }], index) => (
            <tr key={name}>
              <th scope="row">
                <Swatch
                  colour={index === 0 ? colours.white : seriesColour(index - 1)}
                  shape={index === 0 ? "dashed" : "line"}
                />
                {name}
              </th>
              <td class="result">{amount(points.length > 0 ? length : null)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Section>
  );
}
