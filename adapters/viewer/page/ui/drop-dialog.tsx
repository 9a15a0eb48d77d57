import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { drawPortrait } from "../flat/portrait";
import type { Preview } from "../server/types";
import type { Dropping } from "../state/dropping";
import { type Drop, type DropChoices, endingOf } from "../world/drop";
import { GridModel } from "../world/grid";
import { type Model, modelOf } from "../world/model";
import { Menu, NumberField, Switch } from "./controls";
import { Dialog } from "./dialog";
import { count } from "./format";

interface ChoiceProps {
  choices: DropChoices;
  choose: (choices: DropChoices) => void;
}

const roles = ["walls", "walkable", "waypoints"] as const;
const roleLabels = { walls: "Walls", walkable: "The only ground", waypoints: "Waypoints" };

/** A layer has one role. An empty name means that there are no walls, where none would have the server guess. */
function withRole(choices: DropChoices, layer: string, role: string): DropChoices {
  const [walls = [], walkable = [], waypoints = []] = roles.map((other) => [
    ...(choices[other] ?? []).filter((name) => name !== layer && name !== ""),
    ...(other === role ? [layer] : []),
  ]);
  return { ...choices, walls: walls.length + waypoints.length > 0 ? walls : [""], walkable, waypoints };
}

function LayerChoices({ layers, choices, choose }: ChoiceProps & { layers: Preview["layers"] }) {
  const isGuessed = roles.every((role) => choices[role] === undefined);
  const names = [...new Set(layers.map(({ name }) => name))].filter((name) => name !== "");
  return (
    <>
      <h2>Layers</h2>
      {names.map((name) => {
        const own = layers.filter((layer) => layer.name === name);
        const sum = (part: "tiles" | "objects") => own.reduce((total, layer) => total + layer[part], 0);
        const offered = roles.filter((role) => role !== "waypoints" || sum("objects") > 0);
        return (
          <Menu
            key={name}
            label={name}
            title={`${name}: ${count(sum("tiles"))} tiles, ${count(sum("objects"))} objects`}
            items={[
              { value: "", label: isGuessed ? "Not chosen" : "Left out" },
              ...offered.map((value) => ({ value, label: roleLabels[value] })),
            ]}
            value={roles.find((role) => choices[role]?.includes(name)) ?? ""}
            change={(role) => choose(withRole(choices, name, role))}
          />
        );
      })}
      <Switch
        label="Tiles cost what they say"
        value={choices.costs === undefined}
        change={(on) => choose({ ...choices, costs: on ? undefined : [""] })}
      />
      <div class="buttons">
        <button onClick={() => choose({ ...choices, walls: [""], walkable: [], waypoints: [] })}>
          No walls
        </button>
        <button
          disabled={isGuessed}
          onClick={() => choose({ as: choices.as, radius: choices.radius, costs: choices.costs })}
        >
          The obvious ones
        </button>
      </div>
    </>
  );
}

function KindChoices({ choices, choose, isMesh }: ChoiceProps & { isMesh: boolean }) {
  const kinds = ["grid", "graph", "mesh"] as const;
  return (
    <>
      <Menu
        label="Kind"
        items={[{ value: "", label: "The file's own" }, ...kinds.map((value) => ({ value }))]}
        value={choices.as ?? ""}
        change={(kind) =>
          choose({ ...choices, as: kinds.find((known) => known === kind), radius: undefined })
        }
      />
      {isMesh && (
        <NumberField
          label="Radius"
          value={choices.radius}
          placeholder="0"
          change={(radius) => choose({ ...choices, radius })}
        />
      )}
    </>
  );
}

const scanSettings = [
  ["spacing", "Spacing", "1"],
  ["max_slope", "Steepest slope", "45"],
  ["max_step", "Highest step", "0.5"],
  ["headroom", "Headroom", "1.8"],
] as const;

function ScanChoices({ choices, choose }: ChoiceProps) {
  return (
    <>
      <Menu
        label="Upward axis"
        items={[{ value: "y" }, { value: "z" }]}
        value={choices.up ?? "y"}
        change={(up) => choose({ ...choices, up: up === "z" ? "z" : "y" })}
      />
      {scanSettings.map(([key, label, usual]) => (
        <NumberField
          key={key}
          label={label}
          value={choices[key]}
          placeholder={usual}
          change={(value) => choose({ ...choices, [key]: value })}
        />
      ))}
    </>
  );
}

function describe(model: Model): string {
  if (model.kind === "mesh") return `A mesh with ${count(model.obstacles.size)} obstacles`;
  if (model.kind === "graph") return `A graph of ${count(model.positions.filter(Boolean).length)} nodes`;
  const walls = model.blocked.reduce((sum, blocked) => sum + blocked, 0);
  return `A grid of ${count(model.width)} × ${count(model.height)} cells, ${count(walls)} of them blocked`;
}

function Portrait({ content }: { content: Preview["content"] }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const isDrawable = content?.format !== "cairn-grid" || content.width * content.height <= GridModel.maxCells;
  const model = useMemo(() => (content && isDrawable ? modelOf(content) : null), [content, isDrawable]);
  useLayoutEffect(() => {
    if (canvas.current) drawPortrait(canvas.current, model);
  }, [model]);
  return (
    <>
      <canvas ref={canvas} width={960} height={720} role="img" aria-label="Preview" />
      {model && <p>{describe(model)}</p>}
    </>
  );
}

export function DropDialog({ dropping, drop }: { dropping: Dropping; drop: Drop }) {
  const { answer, refusal, outdated } = dropping.preview;
  const preview = answer.value?.files === drop.files ? answer.value : null;
  const problem = outdated.value ? null : (refusal.value ?? preview?.problem);
  const props: ChoiceProps = { choices: drop.choices, choose: (choices) => dropping.choose(choices) };
  const isMesh =
    drop.choices.as === "mesh" ||
    drop.choices.radius !== undefined ||
    preview?.content?.format === "cairn-scene";
  const asksForWalls =
    problem?.includes("not obvious") && roles.every((role) => drop.choices[role] === undefined);
  return (
    <Dialog title={`Open ${drop.open}`} wide close={() => dropping.cancel()}>
      <div class="drop-choices">
        <div class="choices">
          {endingOf(drop.open) === "obj" ? (
            <ScanChoices {...props} />
          ) : (
            <KindChoices {...props} isMesh={isMesh} />
          )}
          {preview && preview.layers.length > 0 && <LayerChoices {...props} layers={preview.layers} />}
        </div>
        <div class="preview" aria-busy={outdated.value}>
          <Portrait content={preview?.content ?? null} />
          {problem && (
            <p class="note problem">
              {asksForWalls ? "It is not obvious what the walls are. Choose them among the layers." : problem}
            </p>
          )}
          {preview?.notices.map((notice) => (
            <p key={notice} class="note">
              {notice}
            </p>
          ))}
        </div>
      </div>
      <footer>
        <button onClick={() => dropping.cancel()}>Cancel</button>
        <button
          class="primary"
          disabled={outdated.value || !preview?.content || dropping.isOpening.value}
          onClick={() => void dropping.confirm()}
        >
          Open
        </button>
      </footer>
    </Dialog>
  );
}
