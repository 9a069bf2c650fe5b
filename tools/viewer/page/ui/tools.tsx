// The tools of the stage, and what each needs beside the pointer.
import type { JSX } from "preact";
import { change } from "../actions/fixing";
import { useTool } from "../actions/view";
import { bodyFraction, makeRigid, regionAt } from "../actions/parts";
import { markedPlan, placedMarkers } from "../actions/landmarks";
import * as state from "../state";
import type { Tool } from "../state";
import { limbKinds, markersByPlan, sideless } from "../work/anatomy";
import { Choice, Icon, percent } from "./parts";

const tools: [Tool, string, string][] = [
  ["select", "Select", "Pick a joint, or click the skin to read its weights (V)"],
  ["turn", "Turn", "Turn a joint by hand (R)"],
  ["move", "Move", "Drag a misplaced joint, and bind again (G)"],
  ["mark", "Markers", "Show sinew where the chin, the wrists or the feet are (B)"],
  ["limb", "Limb", "Draw a limb or a chain that the rig lacks (L)"],
  ["rigid", "Rigid", "Make a part move as one piece (P)"],
];

export function Tools(): JSX.Element | null {
  const buttons = tools
    .filter(([tool]) => state.canUse(tool))
    .map(([tool, label, hint]) => (
      <button
        key={tool}
        class="quiet"
        aria-pressed={state.tool.value === tool}
        title={hint}
        onClick={() => {
          useTool(tool);
        }}
      >
        <Icon name={tool} />
        {label}
      </button>
    ));
  if (buttons.length < 2) return null;
  return (
    <div class="float bar" role="toolbar" aria-label="Tools">
      {buttons}
    </div>
  );
}

function RigidCard(): JSX.Element {
  const [picked, model] = [state.picked.value, state.model.value];
  const choice = picked?.choices[picked.at];
  if (!picked || !choice || !model) return <p class="float tip">Click a part that should move as one piece.</p>;
  const names = model.joints
    .filter((joint) => !joint.notes.drive && joint.notes.deforms !== false)
    .map(({ name }) => name);
  const { sphere } = choice;
  const resize = (share: number): void => {
    if (sphere)
      state.picked.value = {
        ...picked,
        choices: picked.choices.with(picked.at, regionAt(model, sphere.centre, share * model.size)),
      };
  };
  const choose = (at: string): void => {
    state.picked.value = { ...picked, at: Number(at) };
  };
  const confirm = (): void => {
    makeRigid(choice, state.joint.value);
  };
  return (
    <div class="float card">
      <Choice
        label="Part"
        value={String(picked.at)}
        words={picked.choices.map((_, k) => String(k))}
        name={(k) => picked.choices[Number(k)]?.label ?? ""}
        onChoose={choose}
      />
      {sphere && (
        <label class="field">
          <span>Size</span>
          <input
            type="range"
            min={0.01}
            max={0.4}
            step={0.005}
            value={sphere.radius / model.size}
            onInput={(event) => {
              resize(event.currentTarget.valueAsNumber);
            }}
          />
        </label>
      )}
      <Choice
        label="Joint"
        value={state.joint.value?.name ?? ""}
        none="What holds most of it"
        words={names}
        name={String}
        onChoose={(name) => (state.selected.value = name || null)}
      />
      <p class={choice.share > bodyFraction ? "status warn" : "dim"}>
        It is {percent(choice.share)} of the model{choice.share > bodyFraction && ", and none of that will bend"}.
      </p>
      <button class="wide primary" onClick={confirm}>
        Make rigid
      </button>
    </div>
  );
}

const Mirror = (): JSX.Element => (
  <label>
    <input
      type="checkbox"
      checked={state.mirrored.value}
      onChange={() => (state.mirrored.value = !state.mirrored.value)}
    />
    Mirror
  </label>
);

/** gestures.ts drags from its buttons. */
function MarkerTray(): JSX.Element {
  const placed = placedMarkers().map(({ name }) => sideless(name));
  const buttons = markersByPlan[markedPlan()]?.map(({ name }) => (
    <button
      key={name}
      class={placed.includes(name) ? "placed" : ""}
      data-marker={name}
      aria-pressed={state.heldMarker.value === name}
      onClick={() => (state.heldMarker.value = state.heldMarker.value === name ? null : name)}
    >
      {state.labelOf(name)}
    </button>
  ));
  const setPlan = (plan: string): void => {
    change(`Set plan to ${plan}`, { plan });
  };
  return (
    <section class="tray" aria-label="Markers">
      <div class="row">
        <h3>{state.heldMarker.value ? "Click the body" : "Drag onto the body"}</h3>
        <Mirror />
      </div>
      <Choice label="Body" value={markedPlan()} words={Object.keys(markersByPlan)} onChoose={setPlan} />
      <div class="offers">{buttons}</div>
    </section>
  );
}

const LimbChoices = (): JSX.Element => (
  <section class="tray" aria-label="New limb">
    <div class="row">
      <h3>Draw on the body</h3>
      <Mirror />
    </div>
    <Choice
      label="Add"
      value={state.limbKind.value}
      words={Object.keys(limbKinds)}
      onChoose={(kind) => (state.limbKind.value = kind)}
    />
    <p class="dim">Drag along it, from its root to its tip.</p>
  </section>
);

/** Beside the stage, so that it hides no part of the body. */
export function Tray(): JSX.Element | null {
  if (state.tool.value === "mark") return <MarkerTray />;
  return state.tool.value === "limb" ? <LimbChoices /> : null;
}

export function ToolHelp(): JSX.Element | null {
  const tool = state.tool.value;
  if (tool === "rigid") return <RigidCard />;
  if (tool === "turn" && !state.joint.value) return <p class="float tip">Click a joint, then drag its rings.</p>;
  if (tool !== "move") return null;
  return (
    <div class="float tip">
      <Mirror />
      <span>Drag a joint, or one of its arrows.</span>
    </div>
  );
}
