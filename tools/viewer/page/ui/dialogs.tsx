import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { download, filesNow, isSaved, markSaved, save, saveReview, saveToBatch } from "../actions/saving";
import * as state from "../state";
import { commandLines } from "../work/briefs";
import type { ModelInfo } from "../work/recipe";
import { hasToken, tokenWanted } from "../work/service";
import { shortcuts } from "./keys";
import { Choice, Dialog, Ticks } from "./parts";
import { profilesFor } from "./rigging";

const close = (): void => {
  state.dialog.value = null;
};

/** Each of these implies a profile. */
const specialFormats = [".vrm", ".obj", ".stl", ".3mf"];

function Download(): JSX.Element {
  const [recipe, choices, plan] = [state.recipe.value, state.choices.value, state.report.value?.plan ?? ""];
  const [profile, format, clips] = [useSignal(recipe?.profile ?? ""), useSignal(".glb"), useSignal<string[]>([])];
  const formats =
    choices?.profiles.find(({ name }) => name === profile.value)?.formats ??
    choices?.output_formats.filter((each) => !specialFormats.includes(each)) ??
    [];
  const chosen = formats.includes(format.value) ? format.value : (formats[0] ?? "");
  const animated = !profile.value.startsWith("print") && chosen !== ".obj";
  const offered = animated ? (choices?.clips[plan] ?? []) : [];
  const profiles = profilesFor(plan, true).filter((name) => recipe ?? name !== "print-articulated");
  const described = (name: string): string =>
    `${state.labelOf(name).replace("-", ", ")} (${choices?.profiles.find((each) => each.name === name)?.formats.join(" ") ?? ""})`;
  const start = (): void => {
    close();
    download({ profile: profile.value, format: chosen, clips: clips.value.filter((clip) => offered.includes(clip)) });
  };
  const review = (): void => {
    close();
    saveReview();
  };
  return (
    <Dialog title="Download" onClose={close}>
      <Choice
        label="Profile"
        value={profile.value}
        none="None"
        words={profiles}
        name={described}
        onChoose={(word) => (profile.value = word)}
      />
      <Choice
        label="Format"
        value={chosen}
        words={formats}
        name={(word) => word.slice(1).toUpperCase()}
        onChoose={(word) => (format.value = word)}
      />
      {offered.length > 0 && (
        <Ticks label="Add clips" words={offered} chosen={clips.value} onChoose={(words) => (clips.value = words)} />
      )}
      <p class="dim">
        {recipe ? "It has your fixes, but not the test poses." : "The model has no rig yet, so it is only converted."}
      </p>
      <button class="wide primary" onClick={start}>
        Download {chosen.slice(1).toUpperCase()}
      </button>
      <hr />
      <div class="row">
        <p class="dim">For a colleague: one page with this rig and its findings, which opens in any browser.</p>
        <button onClick={review}>Save review</button>
      </div>
    </Dialog>
  );
}

const fileJobs = {
  brief: "The choices, and rigid parts",
  landmarks: "Markers, moved joints and added limbs",
};

function Reproduction({ subject }: { subject: ModelInfo }): JSX.Element {
  const lines = commandLines(subject, state.chosen.value);
  const saveThere = (): void => {
    close();
    saveToBatch();
  };
  if (subject.batch) {
    return (
      <>
        <p class="dim">With the files beside the input, the batch makes the same rig.</p>
        <button class="wide primary" onClick={saveThere}>
          Save them there, and redo the asset
        </button>
      </>
    );
  }
  if (!lines)
    return <p class="dim">Nothing has been changed. Move a joint, make a part rigid or choose a repair first.</p>;
  return (
    <>
      <p class="dim">
        Drop the files on this model to go on later. With them beside the model, this makes the same rig:
      </p>
      <pre>{lines}</pre>
    </>
  );
}

function Fixes({ subject }: { subject: ModelInfo }): JSX.Element {
  const files = filesNow();
  const rows = files.map((file) => {
    const { option, name, text } = file;
    const saveIt = (): void => {
      save(name, new Blob([text], { type: "application/json" }));
      markSaved([file]);
    };
    return (
      <li key={option} class="row">
        <div class="name">
          <strong>{name}</strong>
          <p class="dim">{isSaved(file) ? "Saved" : fileJobs[option]}</p>
        </div>
        <button onClick={saveIt}>Save {option}</button>
      </li>
    );
  });
  return (
    <Dialog title="Save fixes" onClose={close}>
      <ul class="files">{rows}</ul>
      {files.some(isSaved) && !files.every(isSaved) && <p class="status warn">The fixes need both files.</p>}
      <Reproduction subject={subject} />
    </Dialog>
  );
}

const Keys = (): JSX.Element => (
  <Dialog title="Keys" onClose={close}>
    <p class="dim">Drag to orbit, drag with the right button or Shift to pan, and scroll to zoom.</p>
    <dl class="keys">
      {shortcuts
        .filter(({ offered }) => offered !== false)
        .map(({ label, does }) => (
          <div key={label}>
            <dt>{does}</dt>
            <dd>
              {label.split(" ").map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dd>
          </div>
        ))}
    </dl>
  </Dialog>
);

function Token({ give }: { give: (token: string) => void }): JSX.Element {
  const token = useSignal("");
  const submit = (event: Event): void => {
    event.preventDefault();
    give(token.value.trim());
  };
  return (
    <Dialog title="This service needs a token">
      <form onSubmit={submit}>
        <p class="dim">
          {hasToken()
            ? "That token was refused. Try it again, or ask for a new one."
            : "Ask whoever runs it. The token is kept until you close this tab."}
        </p>
        <input
          type="password"
          aria-label="Token"
          autocomplete="off"
          required
          onInput={(event) => (token.value = event.currentTarget.value)}
        />
        <button class="wide primary">Go on</button>
      </form>
    </Dialog>
  );
}

export function Dialogs(): JSX.Element | null {
  const [open, subject] = [state.dialog.value, state.source.value?.subject];
  if (tokenWanted.value) return <Token give={tokenWanted.value} />;
  if (open === "download") return <Download />;
  if (open === "fixes" && subject) return <Fixes subject={subject} />;
  return open === "keys" ? <Keys /> : null;
}
