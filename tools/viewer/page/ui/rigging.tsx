// The choices for a rig, and the list of fixes.
import type { JSX } from "preact";
import { checkMesh } from "../actions/checking";
import { change, rig } from "../actions/fixing";
import { methodLabel } from "../actions/refresh";
import { axisWords, wordOf } from "../scene/axes";
import * as state from "../state";
import { isMarker } from "../work/anatomy";
import { allRepairs, allSwitches, fixesOf, planOf, type Fix, type Fixes, type Recipe } from "../work/recipe";
import { Choice, IconButton, Ticks } from "./parts";
import { PlanAlternatives } from "./alternatives";

type Setter = (label: string, changes: Partial<Recipe>) => void;

export const standardName = (word: string): string => (word === "vrm" ? "VRM" : state.labelOf(word));

const switchNames: Partial<Record<string, string>> = {
  separate: "Cut fused limbs",
  no_auto_chains: "Stiff hair and cloth",
};
const switchName = (word: string): string => switchNames[word] ?? state.labelOf(word);

const planFor = (recipe: Recipe): string => {
  const subject = state.source.value?.subject;
  return subject ? planOf(subject, recipe) : "";
};

/** Printing is no rig to look at, so it is offered only with the download. */
export function profilesFor(plan: string, printing: boolean): string[] {
  const suits = (name: string): boolean =>
    name.startsWith("print")
      ? printing
      : name === "avatar"
        ? plan === "biped"
        : name !== "mechanism" || plan === "mechanical";
  return (state.choices.value?.profiles ?? []).map(({ name }) => name).filter(suits);
}

const setterOf = (set: Setter, key: keyof Recipe) => (word: string) => {
  set(`Set ${key} to ${word || "the default"}`, { [key]: word });
};

function Axes({ recipe, set }: { recipe: Recipe; set: Setter }): JSX.Element {
  const choices = (["up", "forward"] as const).map((key) => {
    const other = key === "up" ? "forward" : "up";
    const choose = (word: string): void => {
      // The two cannot lie on one axis.
      const clash = word.at(-1) === recipe[other].at(-1) && { [other]: "" };
      set(`Set ${key} to ${word || "the one found"}`, { [key]: word, ...clash });
    };
    const shown = recipe === state.chosen.value && !recipe[key] && wordOf(state.bodyAxes.value[key]).toUpperCase();
    return (
      <Choice
        key={key}
        label={state.labelOf(key)}
        value={recipe[key]}
        none={shown ? `As found: ${shown}` : "As found"}
        words={axisWords}
        name={(word) => word.toUpperCase()}
        onChoose={choose}
      />
    );
  });
  return <>{choices}</>;
}

function Body({ recipe, set }: { recipe: Recipe; set: Setter }): JSX.Element {
  const found = state.meshCheck.value && state.source.value?.subject.plan;
  const plan = planFor(recipe);
  const setPlan = (word: string): void => {
    const suits = profilesFor(word || (found ?? ""), false).includes(recipe.profile);
    set(`Set plan to ${word || "the one found"}`, { plan: word, profile: suits ? recipe.profile : "" });
  };
  const setSwitches = (switches: string[]): void => {
    set("Change what the rig has", { switches });
  };
  const plans = state.choices.value?.plans.filter((word) => word !== "none") ?? [];
  return (
    <>
      <Choice
        label="Plan"
        value={recipe.plan}
        none={found && found !== "none" ? `As found: ${found}` : "As found"}
        words={plans}
        onChoose={setPlan}
      />
      <Axes recipe={recipe} set={set} />
      {plan !== "mechanical" && (
        <Choice
          label="Names"
          value={recipe.names}
          none="By role"
          words={[...new Set([...(state.choices.value?.names ?? []), recipe.names])].filter(Boolean)}
          name={standardName}
          onChoose={setterOf(set, "names")}
        />
      )}
      {/* A brief cannot state one, so in a batch it stays the batch's. */}
      {!state.source.value?.subject.batch && (
        <Choice
          label="Profile"
          value={recipe.profile}
          none="None"
          words={profilesFor(plan, false)}
          onChoose={setterOf(set, "profile")}
        />
      )}
      {plan !== "mechanical" && (
        <Ticks label="Also" words={allSwitches} chosen={recipe.switches} name={switchName} onChoose={setSwitches} />
      )}
      {recipe.profile === "avatar" && (
        <p class="dim">The download is moved to the T pose. Here it stays as modelled.</p>
      )}
    </>
  );
}

function Weights({ recipe }: { recipe: Recipe }): JSX.Element {
  const unset = methodLabel({ ...recipe, method: "" });
  const methods = state.choices.value?.methods.filter((word) => word !== unset) ?? [];
  const setQuality = (quality: string): void => {
    change(`Set quality to ${quality || "the default"}`, { others: { ...recipe.others, quality } });
  };
  const repair = (repairs: string[]): void => {
    change("Change the repairs", { repairs });
  };
  return (
    <section>
      <h3>Weights</h3>
      <Choice
        label="Method"
        value={recipe.method === unset ? "" : recipe.method}
        none={state.labelOf(unset)}
        words={methods}
        onChoose={setterOf(change, "method")}
      />
      {!recipe.keep && (
        <Choice
          label="Quality"
          value={recipe.others.quality === "best" ? "best" : ""}
          none="Default"
          words={["best"]}
          onChoose={setQuality}
        />
      )}
      <Ticks label="Repairs" words={allRepairs} chosen={recipe.repairs} onChoose={repair} />
    </section>
  );
}

/** `rest` gives the recipe's changes for this fix to be replaced by some, or by none. */
interface Listed {
  text: string;
  fix: Fix;
  rest: (instead: Partial<Fix>[]) => Partial<Recipe>;
}

function listed<K extends keyof Fixes>(fixes: Fixes, key: K, textOf: (fix: Fixes[K][number]) => string): Listed[] {
  const list: Fixes[K][number][] = fixes[key];
  return list.map((fix, k) => ({
    text: textOf(fix),
    fix,
    rest: (instead) => ({ [key]: list.toSpliced(k, 1, ...instead.map((changes) => ({ ...fix, ...changes }))) }),
  }));
}

function FixRow({ text, fix, rest }: Listed): JSX.Element {
  const use = (): void => {
    change("Use a fix again", rest([{ aside: undefined }]));
  };
  const remove = (): void => {
    change("Remove a fix", rest([]));
  };
  return (
    <li class="row">
      <span class={fix.aside ? "name spring dim" : "name spring"} title={text}>
        {fix.aside ? `Set aside: ${text}` : text}
      </span>
      {fix.aside && (
        <button class="quiet" title="It was made for another plan or facing" onClick={use}>
          Use
        </button>
      )}
      <IconButton icon="close" label={`Remove: ${text}`} onClick={remove} />
    </li>
  );
}

function FixList({ recipe }: { recipe: Recipe }): JSX.Element {
  const fixes = [
    ...listed(
      recipe,
      "moves",
      ({ joint, added }) => `${isMarker(joint) ? "Marked" : added ? "Added" : "Moved"} ${joint}`,
    ),
    ...listed(recipe, "leftOut", ({ joint }) => `Removed ${joint}`),
    ...listed(recipe, "rigid", ({ label, joint }) => `${label}, rigid${joint ? ` on ${joint}` : ""}`),
    ...listed(recipe, "fixed", ({ joint }) => `Fixed ${joint}`),
  ];
  return (
    <section>
      <h3>Fixes</h3>
      {fixes.length === 0 && (
        <p class="dim">None yet. Joints that you move and parts that you make rigid are listed here.</p>
      )}
      <ul aria-label="Fixes">
        {fixes.map((each, k) => (
          <FixRow key={k} {...each} />
        ))}
      </ul>
    </section>
  );
}

/** The choices and the button for a rig that is not made yet. */
export function Draft(): JSX.Element {
  const [draft, check] = [state.draft.value, state.meshCheck.value];
  const set: Setter = (_, changes) => (state.draft.value = { ...draft, ...changes });
  const label = state.recipe.value ? "Replace the rig" : state.plan.value === "none" ? "Rig it anyway" : "Rig it";
  const unchecked = !check && !state.checking.value;
  return (
    <section class="draft">
      {state.recipe.value && <h3>Rig anew</h3>}
      <Body recipe={draft} set={set} />
      {!state.recipe.value && fixesOf(draft).length > 0 && <FixList recipe={draft} />}
      <button
        class={state.recipe.value ? "wide" : "wide primary"}
        disabled={(!check && state.checking.value) || state.busy.value !== null}
        onClick={unchecked ? () => void checkMesh() : rig}
      >
        {unchecked ? "Check the mesh" : label}
      </button>
    </section>
  );
}

export function Rigging({ recipe }: { recipe: Recipe }): JSX.Element {
  return (
    <>
      {!recipe.keep && (
        <section>
          <h3>Skeleton</h3>
          <Body recipe={recipe} set={change} />
          <PlanAlternatives />
        </section>
      )}
      {!state.mechanical.value && <Weights recipe={recipe} />}
      <FixList recipe={recipe} />
      {recipe.keep && <Draft />}
    </>
  );
}
