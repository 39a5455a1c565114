// Writes the page's libraries as one module, with their licences, into the folder `vendor`.

import { readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

buildSync({
  entryPoints: ["codemirror.js"],
  outdir: "vendor",
  format: "esm",
  bundle: true,
  minify: true,
});

const libraries = JSON.parse(readFileSync("package.json")).dependencies;
delete libraries.esbuild;
const licences = Object.entries(libraries).map(
  ([name, version]) => `${name} ${version}\n\n${readFileSync(`node_modules/${name}/LICENSE`)}`,
);
writeFileSync("vendor/LICENSES.txt", licences.join("\n\n"));
