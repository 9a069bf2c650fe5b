// Dropped files and folders as one upload.
import { zipSync } from "three/addons/libs/fflate.module.js";
import { stemOf, type Members } from "./recipe";
import { SinewError } from "./reports";

export interface Dropped {
  path: string;
  file: File;
}

async function filesUnder(entry: FileSystemEntry): Promise<Dropped[]> {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => {
      (entry as FileSystemFileEntry).file(resolve, reject);
    });
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Dropped[] = [];
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => {
      reader.readEntries(resolve, reject);
    });
    if (entries.length === 0) return found;
    found.push(...(await Promise.all(entries.map(filesUnder))).flat());
  }
}

export const chosenFiles = (files: FileList): Dropped[] => [...files].map((file) => ({ path: file.name, file }));

export async function droppedFiles(transfer: DataTransfer): Promise<Dropped[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return chosenFiles(transfer.files);
  return (await Promise.all(entries.map(filesUnder))).flat();
}

/** Their names, the largest first. */
export const modelsAmong = (files: { name: string; bytes: number }[], formats: string[]): string[] =>
  files
    .filter(({ name }) => !/(^|\/)\./.test(name) && formats.some((format) => name.toLowerCase().endsWith(format)))
    .sort((a, b) => b.bytes - a.bytes)
    .map(({ name }) => name);

export function noModel(): never {
  throw new SinewError(
    "there is no model in a format that sinew reads",
    "Drop a model, with its textures if it has any.",
  );
}

/** A model with its buffers and textures goes as a ZIP. Of several models, the largest is the one. */
export async function packed(
  files: Dropped[],
  formats: string[],
): Promise<{ name: string; body: Blob; main?: string }> {
  const [only] = files;
  if (only && files.length === 1) return { name: only.file.name, body: only.file };
  const sized = files.map(({ path, file }) => ({ name: path, bytes: file.size }));
  const main = modelsAmong(sized, formats)[0] ?? noModel();
  const entries = files.map(async ({ path, file }) => [path, new Uint8Array(await file.arrayBuffer())] as const);
  const archive = zipSync(Object.fromEntries(await Promise.all(entries)), { level: 0 });
  return { name: `${stemOf(main)}.zip`, body: new Blob([archive]), main };
}

/** The contents of a brief and of landmarks, as "Save fixes" wrote them. */
export async function fixesAmong(files: Dropped[]): Promise<{ brief: Members | null; landmarks: Members | null }> {
  const read = async ({ path, file }: Dropped): Promise<Members | null> => {
    try {
      return JSON.parse(await file.text()) as Members | null;
    } catch {
      throw new SinewError(`${path} is not JSON`, "Correct it, or make the fixes again.");
    }
  };
  const contents = await Promise.all(files.map(read));
  const [brief = null, landmarks = null] = ["sinew-brief/1", "sinew-landmarks/1"].map((format) =>
    contents.find((content) => content?.format === format),
  );
  if (!brief && !landmarks)
    throw new SinewError("there is no brief and no landmarks", "Drop the files that Save fixes gave.");
  if (brief?.landmarks && !landmarks)
    throw new SinewError("the brief needs its landmarks", "Drop the two files together.");
  return { brief, landmarks };
}
