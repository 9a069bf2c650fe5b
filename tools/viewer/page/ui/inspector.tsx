// The selected joint: its measures, and whatever the tool does to it, in numbers.
import type { JSX } from "preact";
import { change, dragJoint, dropJoint, editedPosition, whyImmovable } from "../actions/fixing";
import { currentAngles, selectJoint, rotateJoint } from "../actions/view";
import { canMirror, canReshape, mirrorLimb, removeLimb } from "../actions/landmarks";
import type { Joint } from "../scene/model";
import * as state from "../state";
import type { Point } from "../work/reports";
import { Facts, IconButton, percent } from "./parts";

const axes = ["X", "Y", "Z"];

function Slider({
  joint,
  label,
  axis,
  range,
}: {
  joint: Joint;
  label: string;
  axis: number;
  range: [number, number];
}): JSX.Element {
  const turn = currentAngles(joint);
  const value = turn[axis] ?? 0;
  const slides = joint.hinge?.type === "slider";
  const set = (to: number): void => {
    rotateJoint(joint.name, turn.with(axis, to) as Point);
  };
  return (
    <label class="slider">
      <span>{label}</span>
      <input
        type="range"
        aria-label={`Turn ${label}`}
        min={range[0]}
        max={range[1]}
        step={slides ? "any" : 1}
        value={value}
        onInput={(event) => {
          set(event.currentTarget.valueAsNumber);
        }}
        onDblClick={() => {
          set(0);
        }}
      />
      <output>{slides ? value.toPrecision(2) : `${String(Math.round(value))}°`}</output>
    </label>
  );
}

function Turning({ joint }: { joint: Joint }): JSX.Element {
  const { hinge } = joint;
  const leader = joint.notes.drive ? joint.parent?.name : (hinge?.driverName ?? hinge?.targetName);
  if (leader !== undefined) return <p class="hint">It follows {leader}.</p>;
  if (hinge?.type === "fixed") return <p class="hint">It is fixed.</p>;
  if (hinge) return <Slider joint={joint} label="X" axis={0} range={hinge.range ?? [-360, 360]} />;
  return (
    <>
      {axes.map((label, axis) => (
        <Slider key={label} joint={joint} label={label} axis={axis} range={[-180, 180]} />
      ))}
    </>
  );
}

function Moving({ joint }: { joint: Joint }): JSX.Element {
  const refusal = whyImmovable(joint);
  if (refusal) return <p class="hint">{refusal}</p>;
  const digits = Math.min(12, Math.max(0, 3 - Math.floor(Math.log10(state.model.value?.size ?? 1))));
  const set = (axis: number, to: number): void => {
    if (!Number.isFinite(to)) return;
    dragJoint(joint, editedPosition(joint).setComponent(axis, to));
    dropJoint(joint);
  };
  return (
    <div class="numbers">
      {axes.map((label, axis) => (
        <label key={label}>
          <span>{label}</span>
          <input
            type="number"
            aria-label={`Position ${label}`}
            step={10 ** -digits}
            value={Number(editedPosition(joint).getComponent(axis).toFixed(digits))}
            onChange={(event) => {
              set(axis, event.currentTarget.valueAsNumber);
            }}
          />
        </label>
      ))}
    </div>
  );
}

/** One for each side that has any. */
function measuresOf(key: "volume_lost" | "twist_volume_lost"): string {
  const texts = state.sides.value.flatMap(({ model, report }, side) => {
    const measures = report?.joint_measures?.find(({ joint }) => joint === state.selectedIn(model)?.name);
    return measures ? `${state.sideName(side).charAt(0)} ${percent(measures[key])}`.trim() : [];
  });
  return texts.join(" · ");
}

function Reshaping({ joint }: { joint: Joint }): JSX.Element {
  const on = (act: (joint: Joint) => void) => (): void => {
    act(joint);
  };
  return (
    <p class="offers" role="group" aria-label="This limb">
      {canMirror(joint) && (
        <button title="Make the other side the image of this, from here to its tip" onClick={on(mirrorLimb)}>
          Mirror
        </button>
      )}
      <button title="Remove it, with all that hangs from it (Delete)" onClick={on(removeLimb)}>
        Remove
      </button>
    </p>
  );
}

export function Inspector({ joint }: { joint: Joint }): JSX.Element {
  const recipe = state.recipe.value;
  const facts: [string, string][] = [
    joint.hinge ? ["Type", joint.hinge.type ?? ""] : ["Role", joint.role === joint.name ? "" : joint.role],
    ["Loss, bent", measuresOf("volume_lost")],
    ["Loss, twisted", measuresOf("twist_volume_lost")],
  ];
  const deselect = (): void => {
    selectJoint(null);
  };
  const fix = (): void => {
    change(`Fix ${joint.name}`, { fixed: [...(recipe?.fixed ?? []), { joint: joint.name }] });
  };
  return (
    <section class="inspector" aria-label="Selected joint">
      <div class="row">
        <h2 title={joint.name}>{joint.name}</h2>
        <IconButton icon="close" label="Deselect" hint="Deselect (Esc)" onClick={deselect} />
      </div>
      <Facts facts={facts.filter(([, value]) => value)} />
      {state.tool.value === "move" ? <Moving joint={joint} /> : <Turning joint={joint} />}
      {canReshape(joint) && <Reshaping joint={joint} />}
      {joint.hinge && joint.hinge.type !== "fixed" && recipe?.keep === false && (
        <button onClick={fix}>Make it fixed</button>
      )}
    </section>
  );
}
