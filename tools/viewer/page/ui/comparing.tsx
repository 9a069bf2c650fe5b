// Two rigs side by side: choosing the second, and their measures.
import type { JSX } from "preact";
import { compare, keepOtherSide } from "../actions/fixing";
import { methodLabel } from "../actions/refresh";
import type { Model } from "../scene/model";
import * as state from "../state";
import type { Comparison } from "../state";
import type { Recipe } from "../work/recipe";
import type { Report } from "../work/reports";
import { count } from "./parts";

const sum = (values: number[] = []): number => values.reduce((a, b) => a + b, 0);
const counted = (report: Report, severity: string): number =>
  report.findings?.filter((found) => found.severity === severity).length ?? 0;
const mean = (values: number[] = []): number => sum(values) / values.length;
const share = (value: number): string => (Number.isNaN(value) ? "–" : `${(100 * value).toFixed(1)}%`);

/** Less is better in each. */
const measures: [string, (report: Report) => number, (value: number) => string][] = [
  ["Failures", (report) => counted(report, "fail"), String],
  ["Warnings", (report) => counted(report, "warn"), String],
  ["Mean loss in a bend", (report) => mean(report.joint_measures?.map((joint) => joint.volume_lost)), share],
  ["Mean loss in a twist", (report) => mean(report.joint_measures?.map((joint) => joint.twist_volume_lost)), share],
  ["Mean strain", (report) => mean(report.pose_measures?.map(({ strain }) => strain)), share],
  ["Flipped triangles", (report) => sum(report.pose_measures?.map(({ flipped }) => flipped)), String],
];

interface Tested {
  model: Model;
  report: Report;
}

/** Without the measures of any joint or pose that the other side lacks. Two plans may mean different poses by one name. */
function sharedWith({ model, report }: Tested, other: Tested): Report {
  const poses = report.plan === other.report.plan ? other.report.pose_measures?.map(({ pose }) => pose) : [];
  const measured = (name: string): boolean => {
    const joint = model.joint(name);
    const twin = joint && other.model.counterpart(joint);
    return other.report.joint_measures?.some((each) => each.joint === twin?.name) ?? false;
  };
  return {
    ...report,
    pose_measures: report.pose_measures?.filter(({ pose }) => poses?.includes(pose)),
    joint_measures: report.joint_measures?.filter(({ joint }) => measured(joint)),
  };
}

function Table({ left, right }: { left: Report; right: Report }): JSX.Element {
  const rows = measures.map(([name, measure, write]) => {
    const [a, b] = [measure(left), measure(right)];
    const cell = (own: number, other: number): JSX.Element => (
      <td class={own < other && write(own) !== write(other) ? "better" : ""}>{write(own)}</td>
    );
    return (
      <tr key={name}>
        <th scope="row">{name}</th>
        {cell(a, b)}
        {cell(b, a)}
      </tr>
    );
  });
  return (
    <table class={state.testing.value ? "pending" : ""} aria-label="Measures">
      <thead>
        <tr>
          <td />
          {state.sides.value.map(({ label }, side) => (
            <th key={side} scope="col">
              <strong>{state.sideName(side)}</strong>
              <br />
              {label.replace("Method: ", "")}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{rows}</tbody>
    </table>
  );
}

function Options({ recipe }: { recipe: Recipe }): JSX.Element {
  const { steps, at } = state.history.value;
  const options: [string, Comparison | null][] = [["Nothing", null]];
  if (steps[at - 1]?.recipe) options.push(["Before the last change", { kind: "last" }]);
  if (!state.mechanical.value) {
    options.push([recipe.repairs.length > 0 ? "Before repair" : "After repair", { kind: "repair" }]);
    for (const method of state.choices.value?.methods ?? []) {
      if (method !== methodLabel(recipe)) options.push([`Method: ${method}`, { kind: "method", method }]);
    }
  }
  return (
    <section role="radiogroup" aria-label="Compare with">
      <h3>Beside this rig, show</h3>
      {options.map(([label, comparison]) => (
        <label key={label} class="option">
          <input
            type="radio"
            name="comparison"
            checked={JSON.stringify(comparison) === JSON.stringify(state.comparison.value)}
            onChange={() => {
              compare(comparison);
            }}
          />
          {label}
        </label>
      ))}
    </section>
  );
}

export function Comparing(): JSX.Element {
  const [a, b] = state.sides.value.flatMap(({ model, report }) => (report ? { model, report } : []));
  const [left, right] = a && b ? [sharedWith(a, b), sharedWith(b, a)] : [];
  const recipe = state.recipe.value;
  return (
    <>
      {recipe && <Options recipe={recipe} />}
      {left && right && (
        <section>
          <Table left={left} right={right} />
          <p class="dim">
            Less is better. The measures are of the {count(left.joint_measures?.length ?? 0, "joint")} and{" "}
            {count(left.pose_measures?.length ?? 0, "pose")} that both sides have. The right side takes its pose from
            the left.
          </p>
          {recipe && (
            <button class="wide" disabled={state.busy.value !== null} onClick={keepOtherSide}>
              Keep the right-hand rig
            </button>
          )}
        </section>
      )}
    </>
  );
}
