// A remedy in the page's own terms, with a button for each thing that it can do.
import type { JSX } from "preact";
import { change, rig } from "../actions/fixing";
import { useTool } from "../actions/view";
import { refresh } from "../actions/refresh";
import * as state from "../state";
import type { Tool } from "../state";
import { adviceIn, type Offer } from "../work/advice";
import { allRepairs } from "../work/recipe";
import { chooseFiles } from "./header";

type Button = [label: string, act: () => unknown] | false;

const toolButton = (tool: Tool, label: string): Button =>
  state.canUse(tool) && [
    label,
    () => {
      useTool(tool);
    },
  ];

const changeButton = (label: string, changes: Parameters<typeof change>[1]): Button => [
  label,
  () => {
    change(label, changes);
  },
];

function showBodyChoices(): void {
  state.panel.value = "rig";
  requestAnimationFrame(() => document.querySelector<HTMLElement>("aside [aria-label=Plan]")?.focus());
}

function tryAgain(): void {
  if (state.source.value) refresh("Trying again", "It still could not be done");
  else location.reload();
}

/** False if it cannot be done now, or has been. */
function buttonFor(offer: Offer): Button {
  const [open, rigged, chosen] = [state.source.value !== null, state.recipe.value !== null, state.chosen.value];
  if (offer === "open") return ["Choose files…", chooseFiles];
  if (offer === "retry") return ["Try again", tryAgain];
  if (!open) return false;
  if (offer === "save") return ["Save fixes…", () => (state.dialog.value = "fixes")];
  if (offer === "body") return ["Plan and axes", showBodyChoices];
  if (offer === "force") return !rigged && ["Rig it anyway", rig];
  if (offer === "replace") return chosen.keep && ["Replace the rig", rig];
  if (offer === "bind") return chosen.keep && !chosen.method && changeButton("Bind again", { method: "auto" });
  if (offer === "separate") {
    const wanted = !chosen.keep && !chosen.switches.includes(offer);
    return wanted && changeButton("Cut fused limbs", { switches: [...chosen.switches, offer] });
  }
  if (offer === "mark") return toolButton(offer, "Place markers");
  if (offer === "move") return toolButton(offer, "Move joints");
  if (offer === "limb") return toolButton(offer, "Draw a limb");
  if (offer === "rigid") return toolButton(offer, "Make a part rigid");
  const repairs = allRepairs.filter((each) => offer === `repair ${each}` || chosen.repairs.includes(each));
  return (
    rigged && repairs.length > chosen.repairs.length && changeButton(offer.replace("repair", "Repair:"), { repairs })
  );
}

/** With `bare`, it has no buttons. */
export function Advice({ text, bare }: { text: string; bare?: boolean }): JSX.Element {
  const advice = adviceIn(text);
  const buttons = bare || state.reviewing ? [] : advice.offers.map(buttonFor).filter((button) => button !== false);
  return (
    <div class="advice">
      <p class="dim">{advice.text}</p>
      {buttons.length > 0 && (
        <p class="offers">
          {buttons.map(([label, act]) => (
            <button key={label} onClick={act}>
              {label}
            </button>
          ))}
        </p>
      )}
    </div>
  );
}
