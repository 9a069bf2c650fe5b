// Prints the Khronos validator's errors in each glTF file named, and exits with 1 if there are any.
import { readFile } from "node:fs/promises";
import path from "node:path";
import validator from "gltf-validator";

const bytesOf = async (file) => new Uint8Array(await readFile(file));

for (const file of process.argv.slice(2)) {
  const { issues } = await validator.validateBytes(await bytesOf(file), {
    uri: file,
    externalResourceFunction: (uri) => bytesOf(path.join(path.dirname(file), decodeURIComponent(uri))),
  });
  const errors = issues.messages.filter(({ severity }) => severity === 0);
  for (const { code, pointer, message } of errors.slice(0, 10)) console.log(`${file}: ${code} ${pointer}: ${message}`);
  if (issues.numErrors > 0) process.exitCode = 1;
}
