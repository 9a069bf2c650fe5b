// The left panel: a batch's results, the tree of joints, and the joint that is selected.
import { computed, signal } from "@preact/signals";
import type { JSX } from "preact";
import { keyOf } from "../actions/fixing";
import { frame, selectJoint } from "../actions/view";
import { openResult } from "../actions/opening";
import { edited } from "../actions/saving";
import type { Joint } from "../scene/model";
import * as state from "../state";
import { inUse } from "../work/recipe";
import { Inspector } from "./inspector";
import { Icon, keepInView, Status } from "./parts";

const filter = signal("");
const folded = signal<ReadonlySet<string>>(new Set());
const tab = signal<"results" | "joints">(state.batchResults ? "results" : "joints");

// Another model has other joints.
state.source.subscribe(() => {
  [filter.value, folded.value] = ["", new Set()];
});

const above = (joint: Joint): Joint[] => (joint.parent ? [joint.parent, ...above(joint.parent)] : []);

const listed = computed(() => {
  const joints = state.model.value?.joints ?? [];
  const word = filter.value.trim().toLowerCase();
  if (word) return joints.filter(({ name, role }) => `${name} ${role}`.toLowerCase().includes(word));
  const opened = state.joint.value ? above(state.joint.value) : [];
  const hidden = new Set<Joint | null>();
  for (const joint of joints) {
    const { parent } = joint;
    if (parent && (hidden.has(parent) || (folded.value.has(parent.name) && !opened.includes(parent))))
      hidden.add(joint);
  }
  return joints.filter((joint) => !hidden.has(joint));
});

/** Through the list that is on show. */
export function stepInList(by: number): void {
  if (tab.value === "results") {
    openResult(state.resultAt.value + by);
    return;
  }
  const joints = listed.value;
  const at = joints.findIndex((joint) => joint === state.joint.value);
  const next = joints[at < 0 ? 0 : at + by];
  if (next) selectJoint(next.name);
}

function fold(joint: Joint): void {
  const names = new Set(folded.value);
  if (!names.delete(joint.name)) names.add(joint.name);
  folded.value = names;
  if (state.joint.value && above(state.joint.value).includes(joint)) selectJoint(joint.name);
}

function Tree(): JSX.Element {
  const findings = state.report.value?.findings ?? [];
  const pins = new Set(inUse(state.chosen.value.moves).map((move) => move.joint));
  const rows = listed.value.map((joint) => {
    const chosen = joint === state.joint.value;
    const open = !folded.value.has(joint.name);
    const worst = findings.find((finding) => finding.joint === joint.name);
    const pick = (): void => {
      selectJoint(joint.name);
    };
    const toggle = (event: Event): void => {
      event.stopPropagation();
      fold(joint);
    };
    return (
      <li
        key={joint.name}
        role="treeitem"
        aria-label={joint.name}
        aria-level={joint.depth + 1}
        aria-selected={chosen}
        aria-expanded={joint.children.length > 0 ? open : undefined}
        ref={chosen ? keepInView : undefined}
        style={{ "--depth": filter.value ? 0 : Math.min(joint.depth, 11) }}
        onClick={pick}
        onDblClick={frame}
      >
        <span class="fold" onClick={toggle}>
          {joint.children.length > 0 && !filter.value && <Icon name={open ? "open" : "shut"} />}
        </span>
        <span class={joint.notes.drive || joint.notes.deforms === false ? "name dim" : "name"} title={joint.name}>
          <bdi>{joint.name}</bdi>
        </span>
        {pins.has(keyOf(joint)) && <span class="pin" title="Moved" />}
        {worst && <Status status={worst.severity} bare />}
      </li>
    );
  });
  return (
    <>
      <input
        type="search"
        placeholder="Find a joint"
        aria-label="Find a joint"
        value={filter.value}
        onInput={(event) => (filter.value = event.currentTarget.value)}
      />
      <ul class="tree scroll" role="tree" aria-label="Joints" tabIndex={0}>
        {rows}
      </ul>
    </>
  );
}

function Results({ batch }: { batch: NonNullable<typeof state.batchResults> }): JSX.Element {
  const rows = state.items.value.map((item, k) => {
    const chosen = k === state.resultAt.value;
    const open = (): void => {
      openResult(k);
    };
    return (
      <li
        key={k}
        role="option"
        aria-selected={chosen}
        ref={chosen ? keepInView : undefined}
        title={`${item.name}\n${item.reason ?? ""}`}
        onClick={open}
      >
        {item.thumbnail ? <img src={item.thumbnail} alt="" loading="lazy" /> : <span class="blank" />}
        <div class="name">
          <span class="name">{item.name.slice(item.name.lastIndexOf("/") + 1)}</span>
          <Status status={item.status ?? ""} />
          <span class="folder dim">
            {edited.value.includes(item.name) ? "edited" : item.name.slice(0, item.name.lastIndexOf("/") + 1)}
          </span>
        </div>
      </li>
    );
  });
  return (
    <ul class="results scroll" role="listbox" aria-label="Results">
      {rows}
      {batch.total > rows.length && <p class="hint">These are the worst of {batch.total.toLocaleString("en")}.</p>}
    </ul>
  );
}

export function Outline(): JSX.Element | null {
  const joints = state.model.value?.joints.length ?? 0;
  const batch = state.batchResults;
  if (joints === 0 && !batch) return null;
  const tabs = batch ? (["results", "joints"] as const) : (["joints"] as const);
  return (
    <aside class="left">
      <nav role="tablist">
        {tabs.map((name) => (
          <button key={name} role="tab" aria-selected={tab.value === name} onClick={() => (tab.value = name)}>
            {state.labelOf(name)} <span class="dim">{name === "joints" ? joints : state.items.value.length}</span>
          </button>
        ))}
      </nav>
      {batch && tab.value === "results" ? <Results batch={batch} /> : <Tree />}
      {state.joint.value && <Inspector joint={state.joint.value} />}
    </aside>
  );
}
