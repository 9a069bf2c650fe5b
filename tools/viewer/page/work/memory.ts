// What outlives a reload. A browser may refuse its storage, and then things last as long as the page.

const prefix = "sinew:";

interface Entry {
  time: number;
  value: unknown;
}

export interface Memory {
  recall(key: string): unknown;
  /** Null forgets. */
  remember(key: string, value: unknown): void;
}

const entryIn = (area: Storage, name: string): Entry | null => JSON.parse(area.getItem(name) ?? "null") as Entry | null;

/** The oldest entries make room. */
function write(area: Storage, name: string, entry: Entry): void {
  try {
    area.setItem(name, JSON.stringify(entry));
  } catch {
    const others = Object.keys(area).filter((each) => each.startsWith(prefix) && each !== name);
    const [oldest] = others.sort((a, b) => (entryIn(area, a)?.time ?? 0) - (entryIn(area, b)?.time ?? 0));
    if (oldest === undefined) return;
    area.removeItem(oldest);
    write(area, name, entry);
  }
}

function memoryIn(area: () => Storage, scope: string): Memory {
  const held = new Map<string, unknown>();
  const attempt = <T>(use: (area: Storage) => T): T | undefined => {
    try {
      return use(area());
    } catch {
      return undefined;
    }
  };
  return {
    recall: (key) => (held.has(key) ? held.get(key) : attempt((it) => entryIn(it, prefix + scope + key)?.value)),
    remember(key, value) {
      held.set(key, value);
      attempt((it) => {
        if (value === null) it.removeItem(prefix + scope + key);
        else write(it, prefix + scope + key, { time: Date.now(), value });
      });
    },
  };
}

/** For every page of this host and port. */
export const localMemory = memoryIn(() => localStorage, "");
/** For this tab, at this address. */
export const tabMemory = memoryIn(() => sessionStorage, location.pathname);

/** FNV-1a over words, with a shift so that high bits reach low ones. `crypto.subtle` would need HTTPS. */
export function fingerprint(buffer: ArrayBuffer): string {
  let hash = 0x811c9dc5;
  for (const word of new Uint32Array(buffer, 0, buffer.byteLength >> 2)) {
    hash = Math.imul(hash ^ word, 0x01000193);
    hash ^= hash >>> 15;
  }
  return `${String(buffer.byteLength)}-${(hash >>> 0).toString(16)}`;
}
