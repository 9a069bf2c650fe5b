// Taking fixes across to a rig of another plan or facing, whose joints may have other roles.
import { Vector3 } from "three";
import type { Joint, Model } from "../scene/model";
import { bodyAxesOf, type BodyAxes } from "../scene/axes";
import { isMarker, roleIn, twinRole } from "../work/anatomy";
import type { Fix, Fixes, Recipe } from "../work/recipe";
import type { Point } from "../work/reports";

/** A joint that is farther than this fraction of the model from a fix is on another limb. */
const sameLimb = 0.25;

const mapped = (fixes: Fixes, change: <T extends Fix>(fix: T) => T): Fixes => ({
  moves: fixes.moves.map(change),
  rigid: fixes.rigid.map(change),
  leftOut: fixes.leftOut.map(change),
  fixed: fixes.fixed.map(change),
});

/** For the first rig of the new body, which shows what joints it has. */
export const setAside = (fixes: Fixes): Fixes => mapped(fixes, (fix) => ({ ...fix, aside: true }));

/** The fixes to a file's own rig name its joints, and those to a new rig their roles. */
export const byRole = (fixes: Fixes, model: Model): Fixes =>
  mapped(fixes, (fix) => ({ ...fix, joint: model.joint(fix.joint)?.role || fix.joint }));

/**
 * Each fix of `recipe` on the joint of `bare` that it is about, and set aside if there is none. `before` is the
 * body axes of the rig that it was in use on.
 */
export function transferredFixes(recipe: Recipe, before: BodyAxes, bare: Model, plan: string): Fixes {
  const now = bodyAxesOf(bare, null, null);
  const mechanical = plan === "mechanical";
  const unturned = before.forward.dot(now.forward) > 0.9 && before.up.dot(now.up) > 0.9;
  // Markers imply a facing, so only one that the user states can overrule theirs.
  const sided = (key: string): string => (recipe.forward && before.left.dot(now.left) < -0.5 ? twinRole(key) : key);
  const find = (key: string): Joint | undefined => (mechanical ? bare.joint(key) : bare.withRole(roleIn(key)));
  const nearest = (key: string, position: Point): string | undefined =>
    [key, twinRole(key)]
      .map((each) => ({ each, gap: find(each)?.place.distanceTo(new Vector3(...position)) ?? Infinity }))
      .filter(({ gap }) => gap < sameLimb * bare.size)
      .sort((a, b) => a.gap - b.gap)[0]?.each;
  const counterpart = ({ joint, aside }: Fix, position?: Point): string | undefined =>
    position && (aside || !unturned) ? nearest(joint, position) : find(sided(joint)) && sided(joint);
  const on = <T extends Fix>(fix: T, joint: string | undefined): T =>
    joint === undefined ? { ...fix, aside: true } : { ...fix, joint, aside: undefined };

  const taken = new Set<string | undefined>();
  const moves = recipe.moves.map((move) => {
    const stands = isMarker(move.joint) ? isMarker(move.joint, plan) : move.added && !mechanical;
    const joint = stands ? sided(move.joint) : counterpart(move, move.position);
    const free = !taken.has(joint);
    taken.add(joint);
    return on(move, free ? joint : undefined);
  });
  return {
    moves,
    rigid: recipe.rigid.map((part) => on(part, mechanical ? undefined : (counterpart(part, part.position) ?? ""))),
    // A brief may name a whole limb, such as "tail", which is no joint.
    leftOut: recipe.leftOut.map((fix) => on(fix, mechanical ? undefined : sided(fix.joint))),
    fixed: recipe.fixed.map((fix) => on(fix, mechanical ? counterpart(fix) : undefined)),
  };
}
