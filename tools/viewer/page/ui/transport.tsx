// The bar under the stage: clips, test poses and time.
import type { JSX } from "preact";
import { chooseTrack, scrub, togglePlay } from "../actions/view";
import { clipsToMake } from "../actions/refresh";
import * as state from "../state";
import { IconButton } from "./parts";

function Group({ label, entries }: { label: string; entries: { id: string; name: string }[] }): JSX.Element | null {
  if (entries.length === 0) return null;
  return (
    <optgroup label={label}>
      {entries.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </optgroup>
  );
}

function Scrubber(): JSX.Element {
  const duration = state.track.value?.duration ?? 0;
  const time = Math.min(state.time.value, duration);
  return (
    <>
      <input
        type="range"
        aria-label="Time"
        min={0}
        max={duration || 1}
        step="any"
        value={time}
        disabled={duration === 0}
        onInput={(event) => {
          scrub(event.currentTarget.valueAsNumber);
        }}
      />
      <output class="dim">
        {time.toFixed(2)} / {duration.toFixed(2)} s
      </output>
    </>
  );
}

export function Transport(): JSX.Element | null {
  const tracks = state.tracks.value;
  if (tracks.length === 0 && !state.report.value) return null;
  const ofKind = (kind: string) => tracks.filter((track) => track.kind === kind);
  const made = state.recipe.value ? clipsToMake(state.report.value?.plan, state.model.value) : [];
  const playing = state.playing.value;
  return (
    <footer class={state.heldAtRest.value ? "held" : ""}>
      <select
        aria-label="Clip or pose"
        value={state.trackId.value}
        onChange={(event) => {
          chooseTrack(event.currentTarget.value);
        }}
      >
        <option value="">Rest pose</option>
        <Group
          label="Clips"
          entries={ofKind("clip").map(({ id, name }) => ({
            id,
            name: name === "range_of_motion" ? "Range of motion" : name,
          }))}
        />
        <Group label="Generate a clip" entries={made.map((name) => ({ id: `clip:${name}`, name }))} />
        <Group label="Test poses" entries={ofKind("pose").map(({ id, name }) => ({ id, name: state.labelOf(name) }))} />
      </select>
      <IconButton
        icon={playing ? "pause" : "play"}
        label={playing ? "Pause" : "Play"}
        hint="Play or pause (Space)"
        disabled={tracks.length + made.length === 0}
        onClick={togglePlay}
      />
      <Scrubber />
      <button
        class="quiet"
        title="Undo all turns by hand (0)"
        disabled={state.jointAngles.value.size === 0}
        onClick={() => (state.jointAngles.value = new Map())}
      >
        Clear turns
      </button>
    </footer>
  );
}
