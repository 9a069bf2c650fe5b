// The markers and limbs that landmarks can state. docs/control.md defines them, and docs/skeletons.md the roles.

export interface Marker {
  name: string;
  /** Whether there is one on each side. */
  paired: boolean;
}

const markerList = (middle: string, paired = ""): Marker[] => [
  ...middle.split(" ").map((name) => ({ name, paired: false })),
  ...paired
    .split(" ")
    .filter(Boolean)
    .map((name) => ({ name, paired: true })),
];

export const markersByPlan: Partial<Record<string, Marker[]>> = {
  biped: [...markerList("chin groin", "wrist elbow knee shoulder hip ankle"), ...markerList("mouth", "pupil")],
  quadruped: markerList("snout rump tail_tip", "front_foot hind_foot elbow knee"),
  avian: markerList("snout rump tail_tip", "wing_tip hind_foot"),
  aquatic: markerList("snout tail_tip"),
  serpentine: markerList("snout tail_tip"),
  hexapod: markerList("snout rump"),
  octopod: markerList("snout rump"),
  other: markerList("snout rump"),
};

export const sideless = (role: string): string => role.replace(/_[lr]$/, "");

/** The joint whose position or end a landmark gives. */
export const roleIn = (landmark: string): string => landmark.replace(/_end$/, "");

/** These lie on the skin, and the others inside the body. */
export const isOfFace = (marker: string): boolean => ["mouth", "pupil"].includes(sideless(marker));

/** The joint of a held thing. */
export const isSocket = (role: string): boolean => sideless(role) === "socket";
/** A link of a chain that clips simulate. */
export const isSpring = (role: string): boolean => /^(hair|cape|skirt|belt|chain)_/.test(role);

export const isMarker = (landmark: string, plan?: string): boolean =>
  (plan === undefined ? Object.values(markersByPlan) : [markersByPlan[plan]]).some((markers) =>
    markers?.some(({ name }) => name === sideless(landmark)),
  );

/** The same on the other side, or itself if it has no side. It may be the end of a bone. */
export const twinRole = (role: string): string =>
  role.replace(/_([lr])(?=(_end)?$)/, (_, side) => (side === "l" ? "_r" : "_l"));

export interface LimbKind {
  /** Each role, without its side, and how far along the limb it lies. P stands for a number that is not in use. */
  joints: [role: string, share: number][];
  paired: boolean;
}

const chainOf = (stem: string, links: number, paired: boolean): LimbKind => ({
  joints: Array.from({ length: links }, (_, k) => [`${stem}_${String(k + 1)}`, k / links]),
  paired,
});

/** The fractions of arms and legs are those of an adult, to the fingertips and the sole. */
export const limbKinds: Record<string, LimbKind> = {
  arm: {
    joints: [
      ["upper_arm", 0],
      ["forearm", 0.42],
      ["hand", 0.75],
    ],
    paired: true,
  },
  leg: {
    joints: [
      ["thigh", 0],
      ["shin", 0.46],
      ["foot", 0.92],
    ],
    paired: true,
  },
  wing: chainOf("wing", 4, true),
  tail: chainOf("tail", 4, false),
  ear: chainOf("ear", 2, true),
  fin: chainOf("fin_P", 2, true),
  insect_leg: chainOf("leg_P", 3, true),
  other_limb: chainOf("limb_P", 3, true),
  chain: chainOf("chain_P", 4, false),
};

/** The first P for which no role begins as `pattern` does. */
export function freeNumber(pattern: string, roles: string[]): string {
  const [stem = ""] = pattern.split("P");
  let number = 1;
  while (roles.some((role) => role.startsWith(`${stem}${String(number)}_`))) ++number;
  return String(number);
}
