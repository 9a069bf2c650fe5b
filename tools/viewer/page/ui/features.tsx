// What a rig has beyond its body, each with a button that shows it.
import type { JSX } from "preact";
import { chooseTrack, selectJoint } from "../actions/view";
import { clipsToMake } from "../actions/refresh";
import * as state from "../state";
import { isSocket, isSpring } from "../work/anatomy";
import { count } from "./parts";

/** A clip in which hair and cloth swing, if the rig has one or can be given one. */
function lively(): string | undefined {
  const model = state.model.value;
  const names = [...(model?.clips.map(({ name }) => name) ?? []), ...clipsToMake(state.report.value?.plan, model)];
  return ["run", "walk", "fly", "swim", "idle"].find((name) => names.includes(name));
}

export function Features(): JSX.Element | null {
  const [joints, shapes] = [state.model.value?.joints ?? [], state.model.value?.shapes() ?? []];
  const buttons: [label: string, act: () => unknown][] = joints
    .filter(({ role }) => isSocket(role))
    .map(({ name, role }) => [
      `Held, ${role.endsWith("_l") ? "left" : "right"}`,
      () => {
        selectJoint(name);
      },
    ]);
  const swinging = new Set(joints.filter(({ role }) => isSpring(role)).map(({ role }) => role.replace(/_.*/, "")));
  const swing = (): void => {
    const clip = lively();
    if (clip) chooseTrack(`clip:${clip}`);
    else selectJoint(joints.find(({ role }) => isSpring(role))?.name ?? null);
  };
  if (swinging.size > 0) buttons.push([`Swinging ${[...swinging].join(", ")}`, swing]);
  if (shapes.length > 0) buttons.push([count(shapes.length, "shape"), () => (state.panel.value = "shapes")]);
  if (buttons.length === 0) return null;
  return (
    <p class="offers" role="group" aria-label="It also has">
      <span class="dim">Has:</span>
      {buttons.map(([label, act]) => (
        <button key={label} onClick={act}>
          {label}
        </button>
      ))}
    </p>
  );
}
