// A slider for each morph target, such as a face's.
import type { JSX } from "preact";
import { shape } from "../actions/view";
import * as state from "../state";

export function Shapes({ names }: { names: string[] }): JSX.Element {
  const rows = names.map((name) => {
    const weight = state.shapes.value.get(name);
    return (
      <label key={name} class="slider shape">
        <span class="name" title={name}>
          {name}
        </span>
        <input
          type="range"
          aria-label={name}
          min={0}
          max={1}
          step={0.01}
          value={weight ?? 0}
          onInput={(event) => {
            shape(name, event.currentTarget.valueAsNumber);
          }}
        />
        <output>{weight?.toFixed(2) ?? "–"}</output>
      </label>
    );
  });
  return (
    <section aria-label="Shapes">
      <div class="row">
        <p class="dim">These are not saved.</p>
        <button disabled={state.shapes.value.size === 0} onClick={() => (state.shapes.value = new Map())}>
          Clear shapes
        </button>
      </div>
      {rows}
    </section>
  );
}
