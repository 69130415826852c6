// node compile.mjs RUNTIME PACK...: compile each pack in place.
import { readFileSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { pathToFileURL } from "node:url";

const [runtime, ...packs] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")));
const lockFileContents = { info: { abi_version: "2026_0" }, packages: {} };
const pyodide = await loadPyodide({ indexURL: runtime + sep, lockFileContents, env: { PYTHONNODEBUGRANGES: "1" } });
pyodide.runPython(readFileSync(new URL("../bytecode.py", import.meta.url), "utf8"));
const compiled = pyodide.runPython("lambda pack: [*compiling(pack.to_bytes())][-1]");
for (const path of packs) writeFileSync(path, compiled(new Uint8Array(readFileSync(path))).toJs());
