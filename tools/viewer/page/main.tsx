import { createRef, render } from "preact";
import { keepCheckCurrent } from "./actions/checking";
import { openFiles, start } from "./actions/opening";
import { keepWorkRemembered } from "./actions/autosave";
import { hasUnsavedFixes } from "./actions/saving";
import { showFailure } from "./actions/tasks";
import { Stage } from "./scene/stage";
import * as state from "./state";
import { App } from "./ui/app";
import { listenToKeys } from "./ui/keys";
import { droppedFiles } from "./work/uploads";
import { SinewError } from "./work/reports";
import { takeTokenFromAddress } from "./work/service";

function listenToDrops(): void {
  const { classList } = document.body;
  addEventListener("dragover", (event) => {
    event.preventDefault();
    classList.toggle("dropping", !state.reviewing && event.dataTransfer?.types.includes("Files"));
  });
  addEventListener("dragleave", ({ relatedTarget }) => {
    if (!relatedTarget) classList.remove("dropping");
  });
  addEventListener("drop", (event) => {
    event.preventDefault();
    classList.remove("dropping");
    if (!event.dataTransfer?.types.includes("Files")) return;
    droppedFiles(event.dataTransfer).then(openFiles, (error: unknown) => {
      showFailure("The files could not be read", new SinewError(String(error), "Choose them with Open instead."));
    });
  });
}

function makeStage(element: HTMLElement | null): Stage | null {
  try {
    return element && new Stage(element);
  } catch {
    const remedy = "Turn on hardware acceleration in its settings, or use another browser.";
    showFailure("Nothing can be drawn", new SinewError("this browser gives no WebGL 2", remedy));
    return null;
  }
}

const element = createRef<HTMLDivElement>();
takeTokenFromAddress();
render(<App stage={element} />, document.body.appendChild(Object.assign(document.createElement("div"), { id: "app" })));
const stage = makeStage(element.current);
if (stage) {
  listenToDrops();
  listenToKeys();
  keepCheckCurrent();
  keepWorkRemembered();
  start();
}
state.title.subscribe((name) => (document.title = name ? `${name} · sinew` : "sinew"));
addEventListener("beforeunload", (event) => {
  if (hasUnsavedFixes()) event.preventDefault();
});
// For the browser's console and the tests. It is no public interface.
Object.assign(window, { sinew: { state, stage } });
