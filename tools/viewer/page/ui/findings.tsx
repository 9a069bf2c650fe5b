// What the check and the pose tests found.
import type { JSX } from "preact";
import { showMark } from "../actions/view";
import { wordOf } from "../scene/axes";
import * as state from "../state";
import type { Mark } from "../state";
import type { MeshCheck, Report } from "../work/reports";
import { Advice } from "./advice";
import { Features } from "./features";
import { count, Facts, keepInView, percent, Status } from "./parts";
import { PlanAlternatives } from "./alternatives";

const severityWords = { note: "Note", warn: "Warning", fail: "Failure" };

function Finding({ mark }: { mark: Mark }): JSX.Element {
  const active = mark.id === state.activeMark.value;
  const pose = mark.finding?.pose;
  const show = (): void => {
    showMark(mark);
  };
  return (
    <li ref={active ? keepInView : undefined} class={active ? "active" : ""}>
      <button aria-expanded={active} onClick={show}>
        <span class={`badge ${mark.severity}`} title={severityWords[mark.severity]}>
          <span class="unseen">{severityWords[mark.severity]}</span>
          {mark.badge}
        </span>
        <strong>{mark.title}</strong>
        <span class="name dim" title={mark.where}>
          {mark.where}
        </span>
      </button>
      <p onClick={show}>{mark.text}</p>
      {active && pose && pose !== "sweep" && <p class="dim">Worst in the pose “{state.labelOf(pose)}”.</p>}
      {active && <Advice text={mark.remedy} bare={mark.side > 0} />}
    </li>
  );
}

const List = ({ marks, label }: { marks: Mark[]; label: string }): JSX.Element => (
  <ol class="findings" aria-label={label}>
    {marks.map((mark) => (
      <Finding key={mark.id} mark={mark} />
    ))}
  </ol>
);

export function expectedTime(seconds: number): string {
  if (seconds < 0.1) return "under 0.1 s";
  return seconds < 90 ? `about ${seconds.toFixed(seconds < 10 ? 1 : 0)} s` : `about ${(seconds / 60).toFixed(0)} min`;
}

function Checked({ check }: { check: MeshCheck }): JSX.Element {
  const none = check.plan === "none";
  const { up, forward } = state.bodyAxes.value;
  const facts: [string, string][] = [
    ["Up, forward", `${wordOf(up)}, ${wordOf(forward)}`.toUpperCase()],
    ["Triangles", check.triangles.toLocaleString("en")],
    ["Size", `${check.size.map((side) => String(Number(side.toPrecision(side < 1 ? 2 : 3)))).join(" × ")} m`],
  ];
  if (!none)
    facts.push(["Joints to make", String(check.joint_count)], ["Expected time", expectedTime(check.estimate.seconds)]);
  return (
    <section aria-label="Check">
      <div class="row">
        <h2>{none ? "Nothing to rig" : state.labelOf(check.plan)}</h2>
        <span class="dim">{percent(check.confidence)} sure</span>
      </div>
      <p class="dim">{check.reason.charAt(0).toUpperCase() + check.reason.slice(1)}.</p>
      <PlanAlternatives />
      <Facts facts={facts} />
    </section>
  );
}

export function tally(report: Report | null): string {
  const findings = report?.findings ?? [];
  const failures = findings.filter(({ severity }) => severity === "fail").length;
  const parts = [count(failures, "failure"), count(findings.length - failures, "warning")];
  if (findings.length === 0) parts.push(count(report?.notes?.length ?? 0, "note"));
  return parts.filter((part) => !part.startsWith("0")).join(", ") || "No findings";
}

function Tested({ report, label, side }: { report: Report; label: string; side: number }): JSX.Element {
  const pending = state.testing.value;
  const quick = report.tested === "coarse" && !pending;
  const confidence = report.confidence === undefined ? "" : ` Confidence ${percent(report.confidence)}.`;
  return (
    <div class={pending ? "pending" : ""} aria-busy={pending}>
      <section>
        <div class="row">
          <h2>{(label && `${state.sideName(side)} · ${label}`) || (pending ? "Testing…" : tally(report))}</h2>
          {report.verdict && !pending && <Status status={report.verdict} />}
        </div>
        <p class="dim">
          {label
            ? `${tally(report)}.`
            : `${state.labelOf(report.plan)}, ${count(report.joints.length, "joint")}. Tested in ${count(report.pose_measures?.length ?? 0, "pose")}, ${report.tested === "coarse" ? "coarsely" : "and joint by joint"}.`}
          {confidence}
        </p>
        {quick && <p class="status warn">Provisional: only the quick tests were run.</p>}
        {side === 0 && <Features />}
        {side === 0 && <PlanAlternatives />}
      </section>
      <List label="Findings" marks={state.rigMarks.value.filter((mark) => mark.side === side)} />
    </div>
  );
}

/** A model that was dropped without its textures would else have a paragraph for each. */
function withTexturesInOne(warnings: string[], unshown: number): string[] {
  const missingIn = (warning: string) => /^The texture "(?:.*[/\\])?(.*)" was not found/s.exec(warning)?.[1];
  const missing = [...new Set(warnings.flatMap((warning) => missingIn(warning) ?? []))];
  const others = warnings.filter((warning) => missingIn(warning) === undefined);
  const remedy = state.item.value ? "Put them beside the model, and reload." : "Drop the model together with them.";
  if (missing.length > 0)
    others.unshift(`${count(missing.length, "texture")} did not come with the model: ${missing.join(", ")}. ${remedy}`);
  else if (unshown > 0)
    others.unshift(
      `${count(unshown, "texture")} cannot be shown. Drop the model together with its images, as PNG, JPEG or WebP.`,
    );
  return others;
}

const outputOnly =
  "This is the batch's output, since its input was not found. Run the batch again to make fixes that it will take.";

function Remarks(): JSX.Element | null {
  const report = state.report.value;
  const unshown = state.model.value?.unshownTextures ?? 0;
  const reason = state.item.value?.reason;
  const remarks = [
    ...(reason ? [`From the batch: ${reason}`] : []),
    ...(state.batchResults && state.item.value && !state.item.value.brief ? [outputOnly] : []),
    ...withTexturesInOne([...new Set([state.source.value?.warnings ?? [], report?.warnings ?? []].flat())], unshown),
    ...(report?.changes ?? []),
    ...(report?.dropped.length ? [`Dropped: ${report.dropped.join("; ")}.`] : []),
  ];
  if (remarks.length === 0) return null;
  return (
    <details open>
      <summary>
        Remarks <span class="dim">{remarks.length}</span>
      </summary>
      {remarks.map((remark) => (
        <Advice key={remark} text={remark} />
      ))}
    </details>
  );
}

export function Findings(): JSX.Element {
  const [check, marks] = [state.meshCheck.value, state.checkMarks.value];
  if (!state.report.value) {
    if (!check) return <p class="hint">{state.checking.value ? "Checking the mesh…" : "The mesh was not checked."}</p>;
    return (
      <>
        <Checked check={check} />
        {marks.length === 0 && <p class="hint">The check found nothing in the way.</p>}
        <List label="Findings" marks={marks} />
        <Remarks />
      </>
    );
  }
  return (
    <>
      {state.sides.value.map(
        ({ report, label }, side) => report && <Tested key={side} report={report} label={label} side={side} />,
      )}
      <Remarks />
      {marks.length > 0 && (
        <details>
          <summary>
            About the mesh <span class="dim">{marks.length}</span>
          </summary>
          <List label="Findings about the mesh" marks={marks} />
        </details>
      )}
    </>
  );
}
