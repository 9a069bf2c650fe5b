// Draws the state, and only when it has changed, so that an idle page costs nothing.
import { computed, effect, untracked } from "@preact/signals";
import { keyOf } from "../actions/fixing";
import { advanceTime, poseSides, showMark } from "../actions/view";
import { placedMarkers } from "../actions/landmarks";
import * as state from "../state";
import { inUse } from "../work/recipe";
import { grabbed, handlesOf, hovered, listen } from "./gestures";
import type { Model } from "./model";
import { Orbit } from "./orbit";
import { Pane } from "./pane";

/** More would hide the model, as would the tests' notes. The active one is always marked. */
const mostMarkers = 24;

const markers = computed(() =>
  [...state.rigMarks.value, ...state.checkMarks.value].filter(
    (mark) =>
      mark.id === state.activeMark.value ||
      (mark.number <= mostMarkers &&
        !(mark.finding && mark.severity === "note") &&
        !state.heldAtRest.value &&
        state.marks.value.includes(mark)),
  ),
);

/** They are shown wherever they can be changed. */
const showsStance = computed(
  () =>
    !state.report.value ||
    state.tool.value === "mark" ||
    (state.panel.value === "rig" && state.recipe.value?.keep === false),
);

export class Stage {
  readonly orbit: Orbit;
  readonly panes: Pane[] = [];
  private frame = 0;
  private stale = false;
  private lastFrame: number | null = null;

  /** Throws if the browser has no WebGL 2. */
  constructor(private readonly element: HTMLElement) {
    this.orbit = new Orbit(element, () => {
      this.request(true);
    });
    this.addPane();
    new ResizeObserver(() => {
      this.fit();
    }).observe(element);
    effect(() => {
      const models = state.sides.value.map((side) => side.model);
      untracked(() => {
        this.show(models);
      });
    });
    effect(() => {
      const flight = state.cameraTarget.value;
      untracked(() => {
        this.fly(flight);
      });
    });
    // Only the check can tell which way a model with no rig faces. The camera keeps still under a tool.
    effect(() => {
      const [{ up }, still] = [state.bodyAxes.value, state.heldAtRest.value];
      untracked(() => {
        const model = state.model.value;
        if (model && !still && (this.orbit.setUp(up) || (!state.report.value && this.orbit.framed)))
          this.takeFirstView(model);
      });
    });
    const { sides, trackId, time, playing, jointAngles, shapes, heldAtRest, selected, picked, shows } = state;
    for (const cause of [
      sides,
      trackId,
      time,
      playing,
      jointAngles,
      shapes,
      heldAtRest,
      selected,
      picked,
      shows.weights,
      shows.textures,
      shows.edges,
    ]) {
      cause.subscribe(() => {
        this.request(true);
      });
    }
    for (const cause of [
      hovered,
      grabbed,
      markers,
      state.activeMark,
      state.moved,
      state.tool,
      state.chosen,
      state.bodyAxes,
      state.trail,
      showsStance,
      shows.skeleton,
    ]) {
      cause.subscribe(() => {
        this.request(false);
      });
    }
  }

  /** Whether the screen shows the state. */
  get settled(): boolean {
    return this.frame === 0;
  }

  private addPane(): void {
    const pane = new Pane(this.orbit.camera, showMark);
    pane.renderer.domElement.addEventListener("webglcontextrestored", () => {
      this.request(true);
    });
    listen(pane);
    this.panes.push(pane);
    this.element.append(pane.element);
  }

  private show(models: Model[]): void {
    const [first] = models;
    const fresh = first && !this.panes[0]?.model;
    const regrouped = models.length !== this.panes.filter((pane) => pane.model).length;
    // A new rig may tell of scenery.
    const resized = first && Math.abs(first.size / (this.panes[0]?.model ?? first).size - 1) > 0.1;
    while (this.panes.length < models.length) this.addPane();
    this.panes.forEach((pane, k) => {
      pane.show(models[k]);
    });
    if (fresh) this.takeFirstView(first);
    if (regrouped || resized) this.fit();
  }

  private takeFirstView(model: Model): void {
    const upright = (state.report.value ?? state.meshCheck.value)?.plan === "biped";
    this.orbit.setUp(state.bodyAxes.value.up);
    this.orbit.frameAll(model, Orbit.viewOf("first", model, state.bodyAxes.value, upright), false);
    this.request(true);
  }

  private fit(): void {
    const [pane] = this.panes;
    if (!pane?.model || pane.lens.height === 0) return;
    this.orbit.camera.aspect = pane.lens.width / pane.lens.height;
    if (this.orbit.framed) this.orbit.frameAll(pane.model, this.orbit.direction, false);
    this.request(true);
  }

  private fly(flight: typeof state.cameraTarget.value): void {
    const model = state.model.value;
    if (!flight || !model) return;
    if ("reach" in flight) this.orbit.closeIn(model, flight.to, flight.reach);
    else if (flight.to === "all") this.orbit.frameAll(model, this.orbit.direction, true);
    else {
      const turned = this.orbit.setUp(state.bodyAxes.value.up);
      this.orbit.frameAll(model, Orbit.viewOf(flight.to, model, state.bodyAxes.value), !turned);
    }
    this.request(true);
  }

  /** Without `repaint`, only the overlay is drawn again. */
  private request(repaint: boolean): void {
    this.stale ||= repaint;
    this.frame ||= requestAnimationFrame((now) => {
      this.draw(now);
    });
  }

  private draw(now: number): void {
    if (state.playing.value) advanceTime((now - (this.lastFrame ?? now)) / 1000);
    const playing = state.playing.value && Boolean(state.track.value?.duration);
    this.lastFrame = playing ? now : null;
    const repaint = this.stale;
    [this.frame, this.stale] = [0, false];
    const flying = state.model.value && this.orbit.advance(state.model.value, now);
    if (repaint) poseSides();
    this.panes.forEach((pane, side) => {
      if (repaint) this.paint(pane, side);
      this.annotate(pane, side);
    });
    if (flying || playing) this.request(true);
  }

  private paint(pane: Pane, side: number): void {
    const part = side === 0 ? state.picked.value?.choices[state.picked.value.at]?.heat : undefined;
    const joint = state.shows.weights.value ? state.selectedIn(pane.model) : undefined;
    pane.paint({ textured: state.shows.textures.value, edges: state.shows.edges.value, heat: part ?? joint });
  }

  private annotate(pane: Pane, side: number): void {
    const { model } = pane;
    if (!model) return;
    const pins = new Set(inUse(state.sides.value[side]?.recipe?.moves ?? []).map((move) => move.joint));
    pane.mark(
      markers.value.filter((mark) => mark.side === side),
      state.activeMark.value,
    );
    pane.annotate({
      selected: state.selectedIn(model),
      hovered: model.joint(hovered.value),
      handles: handlesOf(pane),
      grabbed: grabbed.value,
      pinned: new Set(model.joints.filter((joint) => pins.has(keyOf(joint)))),
      moved: side === 0 ? state.moved.value : new Map(),
      skeleton: state.shows.skeleton.value,
      stance: side === 0 && showsStance.value ? state.bodyAxes.value : null,
      markers: side === 0 ? placedMarkers() : [],
      trail: side === 0 ? state.trail.value : [],
    });
  }
}
