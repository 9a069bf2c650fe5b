// The small pieces that the panels are made of.
import type { Signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { labelOf } from "../state";

/** Strokes on a square of 16. */
const icons = {
  select: "M4 2.5v10l2.8-2.6 1.7 3.8 1.8-.8-1.7-3.7h3.7z",
  turn: "M13 8a5 5 0 1 1-1.6-3.7M12 1.8v3h-3",
  move: "M8 2v12M2 8h12M6.3 3.7 8 2l1.7 1.7M6.3 12.3 8 14l1.7-1.7M3.7 6.3 2 8l1.7 1.7M12.3 6.3 14 8l-1.7 1.7",
  mark: "M8 14s4.5-4.2 4.5-7.5a4.5 4.5 0 0 0-9 0C3.5 9.8 8 14 8 14M8 6.5h.1",
  limb: "M3 13l3-6 7-3M11 10v4M9 12h4",
  rigid: "M8 2l5.3 3v6L8 14l-5.3-3V5zM2.7 5 8 8l5.3-3M8 8v6",
  undo: "M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
  redo: "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3",
  play: "M5 3v10l8-5z",
  pause: "M5.5 3v10M10.5 3v10",
  close: "M4 4l8 8M12 4l-8 8",
  open: "M4.5 6.5 8 10l3.5-3.5",
  shut: "M6.5 4.5 10 8l-3.5 3.5",
  back: "M9.5 4.5 6 8l3.5 3.5",
  pass: "M3.5 8.5l3 3 6-7",
  warn: "M8 2.5l6 10.5H2zM8 7v2.5M8 11.2v.1",
  fail: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M6 6l4 4M10 6l-4 4",
  skipped: "M4 8h8",
  keys: "M2 4h12v8H2zM5 9.5h6M4.5 6.7h.1M6.8 6.7h.1M9.1 6.7h.1M11.4 6.7h.1",
  figure:
    "M8 1.2a1.2 1.2 0 1 0 0 2.4 1.2 1.2 0 0 0 0-2.4M8 3.6V9M2.8 8l2.2-2.6L8 5l3 .4L13.2 8M5.6 15l.6-3.2L8 9l1.8 2.8.6 3.2",
};

export type IconName = keyof typeof icons;

export const Icon = ({ name }: { name: IconName }): JSX.Element => (
  <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d={icons[name]} />
  </svg>
);

interface IconButtonProps {
  icon: IconName;
  label: string;
  hint?: string;
  disabled?: boolean;
  onClick: () => void;
}

export const IconButton = ({ icon, label, hint, disabled, onClick }: IconButtonProps): JSX.Element => (
  <button class="quiet square" aria-label={label} title={hint ?? label} disabled={disabled} onClick={onClick}>
    <Icon name={icon} />
  </button>
);

export const Toggle = ({ on, label, hint }: { on: Signal<boolean>; label: string; hint: string }): JSX.Element => (
  <button class="quiet" aria-pressed={on.value} title={hint} onClick={() => (on.value = !on.value)}>
    {label}
  </button>
);

/** A shape and a word as well as a colour. */
export function Status({ status, bare }: { status: string; bare?: boolean }): JSX.Element {
  const kind =
    status === "error" ? "fail" : status === "pass" || status === "warn" || status === "fail" ? status : "skipped";
  return (
    <span class={`status ${kind}`} title={labelOf(status)}>
      <Icon name={kind} />
      <span class={bare ? "unseen" : ""}>{labelOf(status)}</span>
    </span>
  );
}

interface ChoiceProps {
  label: string;
  value: string;
  /** What the empty value is called. Without it, there is none. */
  none?: string;
  words: string[];
  name?: (word: string) => string;
  onChoose: (word: string) => void;
}

export const Choice = ({ label, value, none, words, name = labelOf, onChoose }: ChoiceProps): JSX.Element => (
  <label class="field">
    <span>{label}</span>
    <select
      aria-label={label}
      value={value}
      onChange={(event) => {
        onChoose(event.currentTarget.value);
      }}
    >
      {none !== undefined && <option value="">{none}</option>}
      {words.map((word) => (
        <option key={word} value={word}>
          {name(word)}
        </option>
      ))}
    </select>
  </label>
);

interface TicksProps {
  label: string;
  words: string[];
  chosen: string[];
  name?: (word: string) => string;
  onChoose: (words: string[]) => void;
}

export const Ticks = ({ label, words, chosen, name = labelOf, onChoose }: TicksProps): JSX.Element => (
  <div class="field top" role="group" aria-label={label}>
    <span>{label}</span>
    <div class="ticks">
      {words.map((word) => (
        <label key={word}>
          <input
            type="checkbox"
            checked={chosen.includes(word)}
            onChange={() => {
              onChoose(words.filter((each) => chosen.includes(each) !== (each === word)));
            }}
          />
          {name(word)}
        </label>
      ))}
    </div>
  </div>
);

export const Facts = ({ facts }: { facts: [string, ComponentChildren][] }): JSX.Element => (
  <dl class="facts">
    {facts.map(([name, value], k) => (
      <div key={k}>
        <dt>{name}</dt>
        <dd>{value}</dd>
      </div>
    ))}
  </dl>
);

export function Dialog({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose?: () => void;
  children: ComponentChildren;
}): JSX.Element {
  const element = useRef<HTMLDialogElement>(null);
  useEffect(() => element.current?.showModal(), []);
  return (
    <dialog ref={element} aria-label={title} onClose={onClose ?? (() => element.current?.showModal())}>
      <h2>{title}</h2>
      {children}
      {onClose && <IconButton icon="close" label="Close" onClick={onClose} />}
    </dialog>
  );
}

/** A `ref` for the chosen row of a list. */
export function keepInView(row: Element | null): void {
  row?.scrollIntoView({ block: "nearest" });
}

export const count = (number: number, thing: string): string =>
  `${number.toLocaleString("en")} ${thing}${number === 1 ? "" : "s"}`;
export const percent = (share: number): string => `${(100 * share).toFixed(0)}%`;
