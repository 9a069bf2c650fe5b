// The stage, and all that floats over it.
import type { JSX } from "preact";
import { heatRamp } from "../scene/materials";
import * as state from "../state";
import { adviceIn } from "../work/advice";
import { Advice } from "./advice";
import { chooseFiles } from "./header";
import { Facts, Icon, IconButton, Toggle } from "./parts";
import { ToolHelp, Tools } from "./tools";

function Looks(): JSX.Element {
  const { shows } = state;
  return (
    <div class="float bar looks" role="toolbar" aria-label="Show">
      {state.report.value && <Toggle on={shows.skeleton} label="Skeleton" hint="The skeleton, in X-ray (X)" />}
      {state.report.value && <Toggle on={shows.weights} label="Weights" hint="The selected joint's weights (W)" />}
      <Toggle on={shows.textures} label="Textures" hint="The model's materials, or clay (T)" />
      <Toggle on={shows.edges} label="Edges" hint="The mesh's edges (E)" />
    </div>
  );
}

function Legend(): JSX.Element | null {
  const joint = state.joint.value ?? state.selectedIn(state.sides.value[1]?.model);
  if (!joint || !state.shows.weights.value || state.picked.value) return null;
  const side = state.sideName(state.probe.value?.side ?? 0).toLowerCase();
  const probe = (state.probe.value?.weights ?? []).map(({ joint: name, weight }): [string, string] => [
    name,
    weight.toFixed(2),
  ]);
  return (
    <div class="float legend" role="group" aria-label="Weights">
      <span class="name">Weight of {joint.name}</span>
      {joint.children.some((child) => child.notes.drive) && <span class="dim">with its helpers</span>}
      <div class="ramp" style={{ background: `linear-gradient(90deg, ${heatRamp.join()})` }} />
      <div class="row dim">
        <span>0</span>
        <span>0.5</span>
        <span>1</span>
      </div>
      {probe.length > 0 && <h3>Where you clicked{side && `, ${side}`}</h3>}
      <Facts facts={probe} />
    </div>
  );
}

function Views(): JSX.Element {
  const views = [
    ["front", "1"],
    ["side", "3"],
    ["top", "7"],
    ["all", "A"],
  ] as const;
  return (
    <div class="float bar views" role="toolbar" aria-label="Camera">
      {views.map(([to, key]) => (
        <button key={to} class="quiet" title={`(${key})`} onClick={() => (state.cameraTarget.value = { to })}>
          {to === "all" ? "Fit" : state.labelOf(to)}
        </button>
      ))}
    </div>
  );
}

function Busy({ title, stage, fraction, cancel }: state.Progress): JSX.Element {
  return (
    <div class="float busy" role="status">
      <div class="row">
        <span class="name">
          {title} <span class="dim">{stage && `· ${stage}`}</span>
        </span>
        {!state.reviewing && (
          <button class="quiet" onClick={cancel}>
            Cancel
          </button>
        )}
      </div>
      <div class={fraction === null ? "meter endless" : "meter"} style={{ "--done": fraction ?? 0 }} />
    </div>
  );
}

function Failure({ title, cause: given, remedy, calm }: NonNullable<typeof state.failure.value>): JSX.Element {
  const cause = adviceIn(given).text || given;
  const sentence = cause.charAt(0).toUpperCase() + cause.slice(1) + (/[.?!]$|^$/.test(cause) ? "" : ".");
  return (
    <div class={calm ? "float failure calm" : "float failure"} role="alert">
      <Icon name={calm ? "warn" : "fail"} />
      <div>
        <h2>{title}</h2>
        <p>{sentence}</p>
        <Advice text={remedy} />
      </div>
      {state.model.value && <IconButton icon="close" label="Dismiss" onClick={() => (state.failure.value = null)} />}
    </div>
  );
}

function Empty(): JSX.Element {
  const formats = state.choices.value?.input_formats.map((format) => format.replace(".", "").toUpperCase()) ?? [];
  return (
    <div class="empty">
      <Icon name="figure" />
      <h2>Drop a model here</h2>
      <p class="dim">With textures, drop the files together, a folder or a ZIP.</p>
      <button class="primary" onClick={chooseFiles}>
        Choose files…
      </button>
      <p class="faint">{formats.join(" · ")}</p>
    </div>
  );
}

export function Overlays(): JSX.Element {
  const [sides, busy, failure, notice] = [state.sides.value, state.busy.value, state.failure.value, state.notice.value];
  const messages = (
    <>
      {failure && <Failure {...failure} />}
      {state.backgroundTasks.value.map((errand, k) => (
        <Busy key={k} {...errand} />
      ))}
      {busy && <Busy {...busy} />}
      {notice && !busy && (
        <p class="float notice" role="status">
          {notice}
        </p>
      )}
    </>
  );
  if (sides.length === 0) {
    return (
      <div class="middle">
        {messages}
        {!busy && !state.reviewing && !state.batchResults && <Empty />}
      </div>
    );
  }
  return (
    <>
      <div class="corner top">
        <div class="row">
          <Tools />
          <Looks />
        </div>
        {sides.length > 1 && (
          <div class="captions">
            {sides.map(({ label }, k) => (
              <h2 key={k} class="name">
                <span class="dim">{state.sideName(k)}</span> {label}
              </h2>
            ))}
          </div>
        )}
        <ToolHelp />
      </div>
      <div class="corner bottom">
        <div class="messages">{messages}</div>
        <div class="row">
          <Legend />
          <Views />
        </div>
      </div>
    </>
  );
}
