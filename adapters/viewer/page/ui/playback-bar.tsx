import type { Workspace } from "../state/workspace";
import { IconButton, Slider } from "./controls";
import { count } from "./format";

export function PlaybackBar({ workspace: { playback } }: { workspace: Workspace }) {
  const { nodesPerFrame, playing } = playback;
  const length = playback.length.value;
  const moment = Math.min(playback.moment.value, length);
  const disabled = length === 0;
  return (
    <div class="playback" role="group" aria-label="Playback">
      <IconButton icon="back" label="One node back" disabled={disabled} press={() => playback.step(-1)} />
      <IconButton
        icon={playing.value ? "pause" : "play"}
        label={playing.value ? "Pause" : "Play"}
        disabled={disabled}
        press={() => playback.toggle()}
      />
      <IconButton icon="forward" label="One node on" disabled={disabled} press={() => playback.step(1)} />
      <input
        type="range"
        aria-label="Step"
        min={0}
        max={length}
        value={moment}
        disabled={disabled}
        onInput={(event) => playback.seek(event.currentTarget.valueAsNumber)}
      />
      <output>
        {count(moment)} / {count(length)}
      </output>
      <Slider
        label="Nodes a frame"
        least={0}
        most={4}
        value={Math.log10(nodesPerFrame.value)}
        shown={count(nodesPerFrame.value)}
        change={(power) => (nodesPerFrame.value = Math.round(Number((10 ** power).toPrecision(2))))}
      />
    </div>
  );
}
