// One view of one model: the WebGL picture, the overlay, and the findings' markers.
import { NeutralToneMapping, WebGLRenderer, type PerspectiveCamera, type Vector3 } from "three";
import type { Mark } from "../state";
import { MaterialSet } from "./materials";
import type { Joint, Model } from "./model";
import { drawOverlay, Projection, type OverlayState } from "./overlay";
import { follower, weightsOf, type Heat } from "./skin";
import { Environment } from "./environment";

export interface Look {
  textured: boolean;
  edges: boolean;
  /** A joint's weights, or a part. */
  heat: Joint | Heat | undefined;
}

export class Pane {
  readonly element = Object.assign(document.createElement("div"), { className: "pane" });
  readonly renderer = new WebGLRenderer({ antialias: true, alpha: true });
  readonly studio = new Environment();
  model: Model | undefined;
  private readonly overlay = document.createElement("canvas");
  private wardrobe: MaterialSet | undefined;
  private readonly heats = new WeakMap<Joint, Heat>();
  private marks: Mark[] = [];
  private markers: { mark: Mark; button: HTMLButtonElement; place: () => Vector3 }[] = [];
  /** Freed only after the next picture, so that the shaders that it shares with the new model are not compiled again. */
  private retired: { dispose(): void }[] = [];

  constructor(
    private readonly camera: PerspectiveCamera,
    private readonly onMark: (mark: Mark) => void,
  ) {
    this.renderer.toneMapping = NeutralToneMapping;
    this.element.append(this.renderer.domElement, this.overlay);
  }

  get lens(): Projection {
    return new Projection(this.camera, this.element.clientWidth, this.element.clientHeight);
  }

  show(model: Model | undefined): void {
    this.element.hidden = !model;
    if (model === this.model) return;
    if (this.model && this.wardrobe) this.retired.push(this.model, this.wardrobe);
    this.model?.root.removeFromParent();
    this.model = model;
    this.wardrobe = model && new MaterialSet(model);
    this.mark([], null);
    if (model) this.studio.add(model.root);
  }

  mark(marks: Mark[], active: string | null): void {
    const { model } = this;
    if (marks.length !== this.marks.length || marks.some((mark, k) => mark !== this.marks[k])) {
      for (const { button } of this.markers) button.remove();
      this.marks = marks;
      this.markers = marks.flatMap((mark) => {
        if (!model || !mark.position) return [];
        const button = this.element.appendChild(document.createElement("button"));
        Object.assign(button, { className: `badge marker ${mark.severity}`, textContent: mark.badge, tabIndex: -1 });
        button.title = `${mark.title}: ${mark.where}`;
        button.addEventListener("click", () => {
          this.onMark(mark);
        });
        return [{ mark, button, place: follower(model, mark.position) }];
      });
    }
    for (const { mark, button } of this.markers) button.classList.toggle("active", mark.id === active);
  }

  paint({ textured, edges, heat }: Look): void {
    const { model, renderer } = this;
    if (model) {
      const { width, height } = this.lens;
      const ratio = Math.min(devicePixelRatio, 2);
      if (this.overlay.width !== Math.floor(width * ratio) || this.overlay.height !== Math.floor(height * ratio)) {
        renderer.setDrawingBufferSize(width, height, ratio);
        [this.overlay.width, this.overlay.height] = [Math.floor(width * ratio), Math.floor(height * ratio)];
      }
      if (typeof heat === "object" && !this.heats.has(heat)) this.heats.set(heat, weightsOf(model, heat));
      this.wardrobe?.dress(textured, edges, (typeof heat === "object" ? this.heats.get(heat) : heat) ?? null);
      this.studio.arrange(model, this.camera);
      renderer.render(this.studio, this.camera);
    }
    for (const thing of this.retired.splice(0)) thing.dispose();
  }

  annotate(state: OverlayState): void {
    const [pen, lens] = [this.overlay.getContext("2d"), this.lens];
    if (!pen || !this.model) return;
    pen.reset();
    pen.scale(this.overlay.width / lens.width, this.overlay.height / lens.height);
    drawOverlay(pen, lens, this.model, state);
    // A marker stands beside its point, on a stalk, and higher if another is in the way.
    const taken: { x: number; y: number }[] = [];
    pen.strokeStyle = "rgba(255, 255, 255, 0.75)";
    pen.lineWidth = 1;
    for (const { button, place } of this.markers) {
      const at = lens.pixel(place());
      const spot = { x: at.x + (at.x < lens.width / 2 - 1 ? -24 : 24), y: at.y - 20 };
      while (taken.some(({ x, y }) => Math.hypot(x - spot.x, y - spot.y) < 21)) spot.y -= 6;
      taken.push(spot);
      button.hidden = Number.isNaN(at.x);
      button.style.translate = `${spot.x.toFixed(1)}px ${spot.y.toFixed(1)}px`;
      pen.beginPath();
      pen.arc(at.x, at.y, 1.5, 0, 2 * Math.PI);
      pen.lineTo(spot.x, spot.y);
      pen.stroke();
    }
  }
}
