import { signal } from "@preact/signals";
import type { Shelf } from "../state/shelf";
import type { Workspace } from "../state/workspace";

export const showsKeys = signal(false);

export const keyList: [keys: string, does: string][] = [
  ["1 2 3", "Run a preset query"],
  ["← →", "Change the search; with Shift, the one on the right"],
  ["Space", "Clear the query"],
  ["Esc", "Drop what is half drawn or selected; then go back to the list, where ↑ ↓ choose"],
  ["P", "Play or pause"],
  [", .", "One node back or on"],
  ["C", "Compare two searches side by side"],
  ["F", "Fit the world in the view"],
  ["A B", "On a mesh: start or stop the agents; switch between truth and belief"],
  ["Delete", "Remove the node, obstacle, area or link under the pointer, or the selected agents"],
  ["Ctrl+Z", "Undo; with Shift, redo"],
  ["Ctrl+S", "Save"],
];

type Actions = Record<string, (() => unknown) | undefined>;

function plainActions(workspace: Workspace, shift: boolean): Actions {
  const { playback, crowd, tool, hover, sideBySide } = workspace;
  const side = shift && sideBySide.value ? 1 : 0;
  const remove = () => hover.value && tool.value.remove?.(hover.value);
  return {
    ...Object.fromEntries(workspace.tools.map((choice) => [choice.key, () => workspace.useTool(choice)])),
    ...Object.fromEntries([1, 2, 3].map((preset) => [preset, () => workspace.runPreset(preset - 1)])),
    arrowleft: () => workspace.cycleSearch(side, -1),
    arrowright: () => workspace.cycleSearch(side, 1),
    " ": () => workspace.ask(null, null),
    p: () => playback.toggle(),
    ",": () => playback.step(-1),
    ".": () => playback.step(1),
    c: () => workspace.showSideBySide(!sideBySide.value),
    f: () => workspace.fit(),
    delete: remove,
    backspace: remove,
    enter: workspace.sketch.value.length > 0 ? tool.value.confirm : undefined,
    ...(workspace.world.model.kind === "mesh" && {
      a: () => (crowd.running.value = !crowd.running.value),
      b: () => (crowd.watched.value = crowd.hasBeliefs && crowd.watched.value === null ? 0 : null),
    }),
  };
}

function controlActions({ world }: Workspace, shift: boolean): Actions {
  return {
    z: () => world.step(shift ? "redo" : "undo"),
    y: () => world.step("redo"),
    s: () => world.unsaved.value && world.save(),
  };
}

/** A control that was reached by keyboard keeps the keys that work it. One that was clicked does not. */
function belongsToControl({ target, key }: KeyboardEvent, byKeyboard: boolean): boolean {
  if (!(target instanceof Element) || key === "Escape") return false;
  if (target.matches("input[type=number], input[type=text], input[type=password], dialog *")) return true;
  if (!byKeyboard) return false;
  if (target.matches("select, input[type=range]")) return key.startsWith("Arrow") || key === " ";
  return target.matches("button, input, summary") && (key === " " || key === "Enter");
}

function goBack(shelf: Shelf): void {
  if (shelf.workspace.value?.abandonDraft()) return;
  shelf.visible.value = true;
  requestAnimationFrame(() => document.querySelector<HTMLElement>("nav [aria-current=true]")?.focus());
}

export function listenToKeys(shelf: Shelf): void {
  let byKeyboard = false;
  addEventListener("pointerdown", () => (byKeyboard = false));
  addEventListener("keydown", (event) => {
    byKeyboard ||= event.key === "Tab";
    if (event.altKey || document.querySelector("dialog[open]") || belongsToControl(event, byKeyboard)) return;
    const workspace = shelf.workspace.value;
    const actionsFor = event.ctrlKey || event.metaKey ? controlActions : plainActions;
    const actions: Actions = {
      ...(workspace && actionsFor(workspace, event.shiftKey)),
      escape: () => goBack(shelf),
      "?": () => (showsKeys.value = true),
    };
    const action = actions[event.key.toLowerCase()];
    if (action === undefined) return;
    event.preventDefault();
    // Or Space would press the button that was last clicked, when it is let go.
    if (event.key === " " && event.target instanceof HTMLElement) event.target.blur();
    action();
  });
}
