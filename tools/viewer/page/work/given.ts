// What `sinew view` puts in the page: a list of models to fetch, or a whole review. tools/viewer/page.cpp writes both.
import type { MeshCheck, Report } from "./reports";

export interface Item {
  name: string;
  /** Of a batch's result. */
  status?: string;
  reason?: string;
  route?: string;
  plan?: string;
  /** The name of the file that is shown: a batch's input if that is at hand, and else its output. */
  file?: string;
  /** The address of that file as a GLB. The header `Sinew-Warnings` has those of reading it, as percent-encoded JSON. */
  model?: string;
  thumbnail?: string;
  /**
   * Only if the input is at hand. GET gives its options, and /KEY after it a file that one names. POST takes the texts
   * `brief` and `landmarks`, saves them beside the input, does the asset again and gives its new `Item`.
   */
  brief?: string;
}

export interface ReviewSide {
  label: string;
  /** A GLB in base64. */
  model: string;
  report: Report | null;
}

export interface Review {
  format: "sinew-review/1";
  name: string;
  check: MeshCheck | null;
  sides: ReviewSide[];
}

/** The address "view/" has it up to date. */
export interface Listing {
  format: "sinew-view/1";
  batch: boolean;
  total: number;
  items: Item[];
}

type Given = Review | Listing;

const slot = document.querySelector("#given");
export const given = JSON.parse(slot?.textContent || "null") as Given | null;
if (slot) slot.textContent = "";

/** The page before anything was drawn in it. */
const blank = document.documentElement.cloneNode(true) as HTMLElement;

export function reviewPage(review: Review): Blob {
  const page = blank.cloneNode(true) as HTMLElement;
  // With no "<" in it, no name can end the script element or open a comment.
  page.querySelector("#given")?.append(JSON.stringify(review).replaceAll("<", "\\u003c"));
  return new Blob(["<!doctype html>\n", page.outerHTML], { type: "text/html" });
}

export function fromBase64(text: string): ArrayBuffer {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let k = 0; k < bytes.length; ++k) bytes[k] = binary.charCodeAt(k);
  return bytes.buffer;
}

export function toBase64(buffer: ArrayBuffer): string {
  const bytes = new Uint8Array(buffer);
  const step = 3 * 4096;
  let text = "";
  for (let k = 0; k < bytes.length; k += step) text += btoa(String.fromCharCode(...bytes.subarray(k, k + step)));
  return text;
}
