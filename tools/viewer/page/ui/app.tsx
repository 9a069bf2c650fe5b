// The page's layout.
import type { JSX, Ref } from "preact";
import * as state from "../state";
import { Comparing } from "./comparing";
import { Dialogs } from "./dialogs";
import { Findings } from "./findings";
import { Header } from "./header";
import { Outline } from "./outline";
import { Draft, Rigging } from "./rigging";
import { Shapes } from "./shapes";
import { Tray } from "./tools";
import { Transport } from "./transport";
import { Overlays } from "./viewport";

function Details(): JSX.Element | null {
  const recipe = state.recipe.value;
  const rigged = state.report.value !== null;
  // A batch keeps the panel between results, so that nothing jumps.
  if (!state.model.value) return state.batchResults && <aside class="right" />;
  const tabs: (typeof state.panel.value)[] = ["findings"];
  if (rigged && recipe) tabs.push("rig");
  if ((rigged && recipe) || state.sides.value.length > 1) tabs.push("compare");
  const shapes = state.model.value.shapes();
  if (shapes.length > 0) tabs.push("shapes");
  const open = tabs.includes(state.panel.value) ? state.panel.value : "findings";
  return (
    <aside class="right">
      <Tray />
      <nav role="tablist">
        {tabs.map((name) => (
          <button key={name} role="tab" aria-selected={open === name} onClick={() => (state.panel.value = name)}>
            {name === "findings" && !rigged ? "Check" : state.labelOf(name)}
          </button>
        ))}
      </nav>
      <div class="scroll" role="tabpanel">
        {open === "findings" && <Findings />}
        {open === "rig" && recipe && <Rigging recipe={recipe} />}
        {open === "compare" && <Comparing />}
        {open === "shapes" && <Shapes names={shapes} />}
      </div>
      {!rigged && !state.reviewing && <Draft />}
    </aside>
  );
}

export const App = ({ stage }: { stage: Ref<HTMLDivElement> }): JSX.Element => (
  <>
    <Header />
    <Outline />
    <main>
      <div class="viewport">
        <div class="stage" ref={stage} />
        <Overlays />
      </div>
      <Transport />
    </main>
    <Details />
    <Dialogs />
  </>
);
