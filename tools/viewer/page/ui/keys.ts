// The keyboard. The help is made from the same table.
import type { Signal } from "@preact/signals";
import { stepHistory } from "../actions/fixing";
import { frame, scrub, selectJoint, stepMark, togglePlay, useTool } from "../actions/view";
import { openResult } from "../actions/opening";
import { saveToBatch } from "../actions/saving";
import { canReshape, removeLimb } from "../actions/landmarks";
import * as state from "../state";
import { chooseFiles } from "./header";
import { stepInList } from "./outline";

interface Shortcut {
  /** The keys, with spaces between. `act` is told which. */
  label: string;
  does: string;
  act: (which: number) => unknown;
  offered?: boolean;
}

const flip = (on: Signal<boolean> | undefined): unknown => on && (on.value = !on.value);
const { shows } = state;
const editing = !state.reviewing;
const frameSeconds = 1 / 30;

function escape(): void {
  if (state.failure.value && state.model.value) state.failure.value = null;
  else if (state.picked.value ?? state.heldMarker.value) state.picked.value = state.heldMarker.value = null;
  else if (state.selected.value === null && state.activeMark.value === null) useTool("select");
  else selectJoint((state.activeMark.value = null));
}

export const shortcuts: Shortcut[] = [
  {
    label: "J K",
    does: "Next, previous result",
    act: (back) => {
      openResult(state.resultAt.value + (back ? -1 : 1));
    },
    offered: state.batchResults !== null,
  },
  {
    label: "N Shift+N",
    does: "Next, previous finding",
    act: (back) => {
      stepMark(back ? -1 : 1);
    },
  },
  {
    label: "↓ ↑",
    does: "Next, previous in the list",
    act: (back) => {
      stepInList(back ? -1 : 1);
    },
  },
  { label: "Space", does: "Play or pause", act: togglePlay },
  {
    label: "→ ←",
    does: "Next, previous frame",
    act: (back) => {
      scrub(state.time.value + (back ? -frameSeconds : frameSeconds));
    },
  },
  {
    label: "V R",
    does: "Select, turn",
    act: (turn) => {
      useTool(turn ? "turn" : "select");
    },
  },
  {
    label: "G P",
    does: "Move, make rigid",
    act: (rigid) => {
      useTool(rigid ? "rigid" : "move");
    },
    offered: editing,
  },
  {
    label: "B L",
    does: "Place markers, draw a limb",
    act: (limb) => {
      useTool(limb ? "limb" : "mark");
    },
    offered: editing,
  },
  {
    label: "Delete",
    does: "Remove the limb",
    act: () => {
      if (state.joint.value && canReshape(state.joint.value)) removeLimb(state.joint.value);
    },
    offered: editing,
  },
  { label: "M", does: "Mirror moves", act: () => flip(state.mirrored), offered: editing },
  { label: "0", does: "Clear turns", act: () => (state.jointAngles.value = new Map()) },
  { label: "X W", does: "Skeleton, weights", act: (which) => flip([shows.skeleton, shows.weights][which]) },
  { label: "T E", does: "Textures, edges", act: (which) => flip([shows.textures, shows.edges][which]) },
  {
    label: "1 3 7",
    does: "Front, side, top",
    act: (which) => (state.cameraTarget.value = { to: (["front", "side", "top"] as const)[which] ?? "all" }),
  },
  { label: "F", does: "Go to the joint", act: frame },
  { label: "A", does: "Fit the model", act: () => (state.cameraTarget.value = { to: "all" }) },
  {
    label: "Ctrl+Z Ctrl+Shift+Z Ctrl+Y",
    does: "Undo, redo",
    act: (redo) => {
      stepHistory(redo ? 1 : -1);
    },
    offered: editing,
  },
  { label: "O", does: "Open", act: chooseFiles, offered: editing },
  {
    label: "Ctrl+S",
    does: state.batchResults ? "Save to the batch, and redo" : "Save fixes",
    act: () => {
      if (state.source.value?.subject.batch) saveToBatch();
      else if (state.source.value) state.dialog.value = "fixes";
    },
    offered: editing,
  },
  {
    label: "D",
    does: "Download",
    act: () => state.source.value && (state.dialog.value = "download"),
    offered: editing,
  },
  { label: "Esc", does: "Leave a field, deselect", act: escape },
  { label: "?", does: "These keys", act: () => (state.dialog.value = "keys") },
];

const keyNames = new Map(
  Object.entries({ " ": "Space", Escape: "Esc", ArrowDown: "↓", ArrowUp: "↑", ArrowLeft: "←", ArrowRight: "→" }),
);

function chordOf({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): string {
  const letter = /^[a-z]$/i.test(key);
  return (
    (ctrlKey || metaKey ? "Ctrl+" : "") +
    (shiftKey && letter ? "Shift+" : "") +
    (keyNames.get(key) ?? (letter ? key.toUpperCase() : key))
  );
}

/** A field keeps the keys that work it, and so does a control that the keyboard reached. */
function belongsTo(target: Element, chord: string, clicked: boolean): boolean {
  if (target.matches("input[type=search], input[type=password]")) return true;
  if (chord.startsWith("Ctrl+")) return false;
  if (target.matches("input[type=number]")) return true;
  const inTransport = target.matches("footer :is(input, select)");
  if ("↓↑".includes(chord) && target.matches("select")) return true;
  if ("↓↑←→".includes(chord) && target.matches("input[type=range]")) return !inTransport;
  if (clicked || inTransport) return false;
  return "↓↑←→".includes(chord)
    ? target.matches("input, select")
    : chord === "Space" && target.matches("button, summary, select, input:not([type=range])");
}

export function listenToKeys(): void {
  // Whether it was the pointer that put the focus where it is.
  let clicked = false;
  addEventListener("pointerdown", () => (clicked = true), { capture: true });
  // A button that was clicked lets go of the focus, so that Enter does not press it again.
  addEventListener("click", ({ target, detail }) => {
    if (detail > 0 && target instanceof Element) target.closest<HTMLElement>("button, summary")?.blur();
  });
  addEventListener("keydown", (event) => {
    const [chord, target] = [chordOf(event), event.target instanceof HTMLElement ? event.target : document.body];
    if (chord === "Tab") clicked = false;
    if (event.altKey || document.querySelector("dialog")) return;
    const kept = belongsTo(target, chord, clicked);
    if (chord === "Esc" && target.matches("input, select")) target.blur();
    if (kept) return;
    const shortcut = shortcuts.find(({ label, offered }) => offered !== false && label.split(" ").includes(chord));
    if (!shortcut) return;
    event.preventDefault();
    // Firefox would still press it when the key comes up.
    if (chord === "Space" && target.matches("input")) target.blur();
    shortcut.act(shortcut.label.split(" ").indexOf(chord));
  });
}
