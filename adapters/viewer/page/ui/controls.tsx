import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { css, type Rgb } from "../palette";
import type { Choice, NumberOption, Plugin } from "../server/types";
import { clamp } from "../world/geometry";

export function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export function Swatch({ colour, shape = "" }: { colour: Rgb; shape?: string }) {
  return <i class={`swatch ${shape}`} style={{ color: css(colour) }} />;
}

interface Field<Value> {
  label: string;
  value: Value;
  change: (value: Value) => void;
  title?: string | undefined;
}

export function Switch({ label, value, change }: Field<boolean>) {
  return (
    <label class="switch">
      <input type="checkbox" checked={value} onChange={(event) => change(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

/** An empty one has no value. */
export function NumberField({
  label,
  value,
  change,
  title,
  placeholder,
}: Field<number | undefined> & { placeholder?: string }) {
  const input = useRef<HTMLInputElement>(null);
  // Only when the value changes, since an answer that arrives while one types must not wipe the field.
  useLayoutEffect(() => {
    if (input.current) input.current.value = String(value ?? "");
  }, [value]);
  return (
    <label class="field" title={title}>
      <span>{label}</span>
      <input
        type="number"
        step="any"
        placeholder={placeholder}
        ref={input}
        onChange={({ currentTarget: { valueAsNumber } }) =>
          change(isNaN(valueAsNumber) ? undefined : valueAsNumber)
        }
      />
    </label>
  );
}

const tagCount = 16;

/** Tags as numbers, parted by anything. What is no tag is dropped from the field, for the user to see. */
export function TagsField({ label, value, change, title }: Field<readonly number[]>) {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (input.current) input.current.value = value.join(", ");
  }, [value]);
  const tagsIn = (text: string) => {
    const numbers = text.match(/-?[\d.]+/g)?.map(Number) ?? [];
    return Array.from({ length: tagCount }, (_, bit) => bit + 1).filter((tag) => numbers.includes(tag));
  };
  return (
    <label class="field" title={title}>
      <span>{label}</span>
      <input
        type="text"
        placeholder={`1 to ${tagCount}`}
        ref={input}
        onChange={({ currentTarget }) => change(tagsIn(currentTarget.value))}
      />
    </label>
  );
}

interface MenuItem {
  value: string;
  label?: string;
  title?: string;
  disabled?: boolean;
}

export function Menu({ label, value, change, title, items }: Field<string> & { items: MenuItem[] }) {
  return (
    <label class="field" title={title}>
      <span>{label}</span>
      <select aria-label={label} value={value} onChange={(event) => change(event.currentTarget.value)}>
        {items.map(({ label: text, ...item }) => (
          <option key={item.value} {...item}>
            {text ?? item.value}
          </option>
        ))}
      </select>
    </label>
  );
}

export function PluginMenu({ plugins, ...field }: Field<string> & { plugins: Plugin[] }) {
  const items = plugins.map(({ name, description, objection }) => ({
    value: name,
    title: objection ?? description,
    disabled: objection !== undefined,
  }));
  return <Menu {...field} items={items} />;
}

type SliderProps = Field<number> & { least: number; most: number; step?: number; shown?: string };

export function Slider({ label, value, change, title, least, most, step, shown }: SliderProps) {
  return (
    <label class="field slider" title={title}>
      <span>{label}</span>
      <input
        type="range"
        aria-label={label}
        min={least}
        max={most}
        step={step ?? "any"}
        value={value}
        onInput={(event) => change(event.currentTarget.valueAsNumber)}
      />
      <output>{shown ?? value}</output>
    </label>
  );
}

/** An option's own range is often far wider than is of any use. One without a bound is a length. */
function usefulRange({ least, most, default: usual }: NumberOption, longLength: number) {
  if (most - least <= 360) return { least, most };
  return { least: Math.max(least, 0), most: most < 1e50 ? 4 * usual : Math.max(longLength, usual) };
}

interface OptionsProps {
  plugin: Plugin | undefined;
  options: Choice["options"];
  change: (options: Choice["options"]) => void;
  /** With this, numbers get sliders; without, they are typed. */
  longLength?: number;
}

/** A field for each option that the registry lists. */
export function PluginOptions({ plugin, options, change, longLength }: OptionsProps) {
  const fields = plugin?.options.map((spec) => {
    const field = { label: spec.name.replaceAll("_", " "), title: spec.description };
    const value = options[spec.name] ?? spec.default;
    const set = (given: number | string) => change({ ...options, [spec.name]: given });
    if ("words" in spec)
      return (
        <Menu
          key={spec.name}
          {...field}
          value={String(value)}
          change={set}
          items={spec.words.map((word) => ({ value: word }))}
        />
      );
    const setNumber = (given: number) =>
      set(clamp(spec.whole ? Math.round(given) : given, spec.least, spec.most));
    if (longLength !== undefined) {
      const slide = (given: number) => setNumber(Number(given.toPrecision(3)));
      return (
        <Slider
          key={spec.name}
          {...field}
          {...usefulRange(spec, longLength)}
          value={Number(value)}
          change={slide}
        />
      );
    }
    return (
      <NumberField
        key={spec.name}
        {...field}
        value={Number(value)}
        change={(given) => setNumber(given ?? spec.default)}
      />
    );
  });
  return <>{fields}</>;
}

const iconPaths = {
  list: "M3 5h14M3 10h14M3 15h14",
  undo: "M7 4 3 8l4 4M3 8h9a4.5 4.5 0 0 1 0 9H9",
  redo: "m13 4 4 4-4 4M17 8H8a4.5 4.5 0 0 0 0 9h3",
  play: "M6 4v12l10-6z",
  pause: "M7 4v12M13 4v12",
  back: "M5 4v12M15 5l-7 5 7 5z",
  forward: "M15 4v12M5 5l7 5-7 5z",
  fit: "M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4",
  help: "M7 7a3 3 0 1 1 4.5 2.6C10.5 10.2 10 11 10 12M10 15.5v.5",
  close: "m5 5 10 10M15 5 5 15",
};

interface IconButtonProps {
  icon: keyof typeof iconPaths;
  label: string;
  press: () => void;
  disabled?: boolean;
}

export function IconButton({ icon, label, press, disabled }: IconButtonProps) {
  return (
    <button class="icon" aria-label={label} title={label} onClick={press} disabled={disabled}>
      <svg viewBox="0 0 20 20">
        <path d={iconPaths[icon]} />
      </svg>
    </button>
  );
}

/** How fast time passes for agents. */
export function PaceSlider({ label, pace }: { label: string; pace: { value: number } }) {
  return (
    <Slider
      label={label}
      least={0.25}
      most={4}
      step={0.25}
      value={pace.value}
      shown={`${pace.value}×`}
      change={(value) => (pace.value = value)}
    />
  );
}
