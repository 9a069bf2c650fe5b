import type { JSX } from "preact";
import { stepHistory } from "../actions/fixing";
import { openFiles, openResult } from "../actions/opening";
import { isUnsaved, saveToBatch } from "../actions/saving";
import * as state from "../state";
import { chosenFiles } from "../work/uploads";
import { IconButton, Status } from "./parts";

export function chooseFiles(): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.addEventListener("change", () => {
    if (input.files?.length) openFiles(chosenFiles(input.files));
  });
  input.click();
}

function Stepper({ length }: { length: number }): JSX.Element {
  const at = state.resultAt.value;
  const step = (by: number) => () => {
    openResult(at + by);
  };
  return (
    <div class="stepper">
      <IconButton
        icon="back"
        label="Previous result"
        hint="Previous result (K)"
        disabled={at <= 0}
        onClick={step(-1)}
      />
      <span>
        {at < 0 ? "–" : at + 1} of {length}
      </span>
      <IconButton
        icon="shut"
        label="Next result"
        hint="Next result (J)"
        disabled={at + 1 >= length}
        onClick={step(1)}
      />
    </div>
  );
}

function Editing(): JSX.Element {
  const { steps, at } = state.history.value;
  const open = state.source.value !== null;
  const step = (by: number) => () => {
    stepHistory(by);
  };
  return (
    <>
      <IconButton
        icon="undo"
        label="Undo"
        hint={`Undo ${at > 0 ? (steps[at]?.label ?? "") : ""} (Ctrl+Z)`}
        disabled={at === 0}
        onClick={step(-1)}
      />
      <IconButton
        icon="redo"
        label="Redo"
        hint={`Redo ${steps[at + 1]?.label ?? ""} (Ctrl+Shift+Z)`}
        disabled={at + 1 >= steps.length}
        onClick={step(1)}
      />
      <hr />
      <button title="Open a model (O)" onClick={chooseFiles}>
        Open…
      </button>
      <button title="Save the fixes as files" disabled={!open} onClick={() => (state.dialog.value = "fixes")}>
        Save fixes…
      </button>
      {state.source.value?.subject.batch && (
        <button title="Save the fixes beside the input, and redo the asset (Ctrl+S)" onClick={saveToBatch}>
          Save to batch
        </button>
      )}
      <button
        class={state.recipe.value ? "primary" : ""}
        title="Download (D)"
        disabled={!open}
        onClick={() => (state.dialog.value = "download")}
      >
        Download…
      </button>
    </>
  );
}

export function Header(): JSX.Element {
  // The quick tests' verdict is provisional.
  const verdict = state.report.value?.tested !== "coarse" && state.report.value?.verdict;
  return (
    <header>
      <span class="wordmark">sinew</span>
      {state.batchResults && <Stepper length={state.items.value.length} />}
      <h1 title={state.title.value}>{state.title.value}</h1>
      {verdict && !state.testing.value && <Status status={verdict} />}
      {isUnsaved() && <span class="dim unsaved">Unsaved</span>}
      <span class="spring" />
      {state.reviewing ? <span class="dim">A review, to look at</span> : <Editing />}
      <IconButton icon="keys" label="Keys" hint="Keys (?)" onClick={() => (state.dialog.value = "keys")} />
    </header>
  );
}
