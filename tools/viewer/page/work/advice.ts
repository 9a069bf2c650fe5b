// sinew words its remedies for a command line or a program. These are the same for the page.
import { allRepairs } from "./recipe";

/** Something that a button can do. */
export type Offer =
  | "open"
  | "save"
  | "retry"
  | "body"
  | "force"
  | "separate"
  | "replace"
  | "bind"
  | "mark"
  | "move"
  | "limb"
  | "rigid"
  | `repair ${string}`;

export interface Advice {
  text: string;
  offers: Offer[];
}

/** A clause that matches is replaced by the first rule that has words. Every rule that matches adds its offer. */
const rules: [pattern: RegExp, words: string | null, offer?: Offer][] = [
  [/--textures/, "drop the model together with that file", "open"],
  [/^name (the model's file|a model|a GLB)/i, "drop a model, such as a GLB, FBX or OBJ file", "open"],
  [/request's body/, "drop the file again once it has been copied or exported in full", "open"],
  [/--max-upload|\/v1\/|Idempotency-Key/, "drop a smaller model, or this one again", "open"],
  [/--repair/, "repair it"],
  [/--plan.*--up/, "correct the plan, Up or Forward", "body"],
  [/--(up|forward)\b/, "correct Up and Forward", "body"],
  [/--plan mechanical/, "choose the plan Mechanical", "body"],
  [/--plan/, "choose the right plan", "body"],
  [/--names/, "choose other names", "body"],
  [/--force/, "rig it anyway", "force"],
  [/--separate/, "cut the fused limbs free", "separate"],
  [/--replace/, "replace the rig", "replace"],
  [/"sinew bind"/, "bind it again", "bind"],
  [/^add it with --landmarks/i, "draw it with the Limb tool", "limb"],
  [/^move the joints with --landmarks/i, "move the joints"],
  [/--landmarks/, "drag markers onto the body", "mark"],
  [/--leave-out/, "select the limb and remove it"],
  [/--rigid/, "use Rigid for a part that must not bend", "rigid"],
  [/--chain/, "draw a chain along a part that should swing", "limb"],
  [/\bmove the joint/i, null, "move"],
  [/^drop (a|the) model|open the model again/i, null, "open"],
  [/still running/, null, "retry"],
  [/save your fixes|still running/i, null, "save"],
];

const forCommandLine = /(^|\s)--?[a-z]|["`]sinew\b/;

/** Empty if the page has nothing like it. */
function reworded(clause: string): string {
  if (clause.startsWith("With --plan mechanical")) return clause.replace("--plan mechanical", "the plan Mechanical");
  const words = rules.find(([pattern, words]) => words !== null && pattern.test(clause))?.[1];
  return words ?? (forCommandLine.test(clause) ? "" : clause);
}

function offersIn(clause: string): Offer[] {
  const named = /--repair.*/.exec(clause)?.[0].split(/\W+/) ?? [];
  const repairs = allRepairs.filter((repair) => named.includes(repair)).map((repair): Offer => `repair ${repair}`);
  return [...repairs, ...rules.flatMap(([pattern, , offer]) => (offer && pattern.test(clause) ? offer : []))];
}

/** Each but the first with the words that join it to the one before. */
const clausesOf = (sentence: string): string[] => sentence.split(/(?=, (?:or|and) |; )/);

function rewordedSentence(sentence: string): string {
  const [, condition = "", rest = ""] = /^(If [^,]*, )?(.*?)\.?$/s.exec(sentence) ?? [];
  const clauses = clausesOf(rest).map((clause) => {
    const [, joint = "", words = ""] = /^(, (?:or|and) |; )?(.*)$/s.exec(clause) ?? [];
    return { joint, words, fresh: reworded(words) };
  });
  if (clauses.every(({ words, fresh }) => words === fresh)) return sentence;
  const kept = clauses.filter(({ fresh }, k) => fresh && clauses.findIndex((each) => each.fresh === fresh) === k);
  const text = condition + kept.map(({ joint, fresh }, k) => (k > 0 ? joint : "") + fresh).join("");
  return kept.length > 0 ? `${text.charAt(0).toUpperCase()}${text.slice(1)}.` : "";
}

export function adviceIn(text: string): Advice {
  const sentences = text.replace("Nothing was written.", "").split(/(?<=\.)\s+/);
  const offers = sentences.flatMap(clausesOf).flatMap(offersIn);
  return { text: sentences.map(rewordedSentence).filter(Boolean).join(" "), offers: [...new Set(offers)] };
}
