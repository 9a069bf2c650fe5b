// How sure sinew is of a body, and the other ways to read it.
import type { JSX } from "preact";
import { change } from "../actions/fixing";
import { wordOf } from "../scene/axes";
import * as state from "../state";
import { isMarker } from "../work/anatomy";
import { inUse } from "../work/recipe";
import type { Alternative } from "../work/reports";
import { percent } from "./parts";

/** A longer list would no longer be quicker than the menus. */
const mostOffered = 3;

/** The rig's, or else the check's, which knows only of plans. */
function alternatives(): Alternative[] {
  const { up, forward } = state.chosen.value;
  const checked = state.meshCheck.value?.plans.map(({ plan, score }) => ({ plan, up, forward, score })) ?? [];
  const others = state.report.value?.alternatives ?? [];
  const plans = checked.filter(({ plan }) => ![state.plan.value, ...others.map((each) => each.plan)].includes(plan));
  return [...others, ...plans].filter(({ plan }) => plan !== "none").slice(0, mostOffered);
}

function nameOf({ plan, up, forward }: Alternative): string {
  const now = state.bodyAxes.value;
  const axes = [
    up && up !== wordOf(now.up) && `up ${up.toUpperCase()}`,
    forward && forward !== wordOf(now.forward) && `facing ${forward.toUpperCase()}`,
  ];
  return [state.labelOf(plan), ...axes].filter(Boolean).join(", ");
}

export function PlanAlternatives(): JSX.Element | null {
  const { keep, moves } = state.chosen.value;
  // Markers leave no doubt.
  const open = state.source.value && !keep && !inUse(moves).some(({ joint }) => isMarker(joint));
  const offered = open ? alternatives() : [];
  if (offered.length === 0) return null;
  const buttons = offered.map((reading) => {
    const { plan, up, forward, score } = reading;
    const choose = (): void => {
      change(`Rig as: ${nameOf(reading)}`, { plan, up, forward });
    };
    return (
      <button key={nameOf(reading)} onClick={choose}>
        {nameOf(reading)} <span class="dim">{percent(score)}</span>
      </button>
    );
  });
  return (
    <p class="offers" role="group" aria-label="Other plans">
      <span class="dim">Or:</span>
      {buttons}
    </p>
  );
}
