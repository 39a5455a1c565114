// Bringing in a folder or files from elsewhere. They are copied into the bench's folder.

import { el } from "../../../player/dom.js";
import { t } from "../common/language.js";
import { Refusal } from "../common/link.js";
import { toast } from "../common/notices.js";

const MAX_FILES = 2000;
const MAX_BYTES = 10_000_000;
// Hidden folders hold histories and builds, apart from the libraries that PlatformIO has fetched.
const NO_SOURCE = /\/(\.(?!pio$|pio\/libdeps)|node_modules|__pycache__)/;

export function importControls(project, onDone) {
  const picker = (label, properties) => {
    const input = el("input", { type: "file", hidden: true, ...properties });
    input.onchange = () => {
      const files = [...input.files].map((file) => [file.webkitRelativePath || file.name, file]);
      return copyIn(project, files).then(onDone);
    };
    return [el("button", { type: "button", onclick: () => input.click() }, label), input];
  };
  return el(
    ".imports",
    {},
    picker(t("Add a folder"), { webkitdirectory: true }),
    picker(t("Add files"), { multiple: true }),
    el("span.hint", {}, t("Or drop a sketch's folder on the page. It is copied here.")),
  );
}

/** The Calibrate tab takes its own drops, as logs. */
export function importDrops(project, onDone) {
  const listen = (type, handle) => {
    const listener = (event) => {
      if (!event.dataTransfer.types.includes("Files") || event.target.closest(".calibration"))
        return;
      event.preventDefault();
      event.stopPropagation();
      handle?.(event.dataTransfer);
    };
    addEventListener(type, listener, { capture: true });
  };
  listen("dragover");
  listen("drop", async ({ items }) => {
    const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    await copyIn(project, (await Promise.all(entries.map(filesIn))).flat());
    await onDone();
  });
}

/** Pairs of a path and a file. */
async function filesIn(entry) {
  const call = (method) => new Promise((resolve, reject) => method(resolve, reject));
  if (NO_SOURCE.test(entry.fullPath)) return [];
  if (entry.isFile) return [[entry.fullPath.slice(1), await call(entry.file.bind(entry))]];
  const [reader, inner] = [entry.createReader(), []];
  for (let some; (some = await call(reader.readEntries.bind(reader))).length;) inner.push(...some);
  return (await Promise.all(inner.map(filesIn))).flat();
}

async function copyIn(project, all) {
  const files = all.filter(([path]) => !NO_SOURCE.test(`/${path}`));
  if (files.length > MAX_FILES || files.some(([, { size }]) => size > MAX_BYTES))
    throw new Refusal(
      `${t("That has over 2000 files, or one of over 10 MB.")} ${t("Bring in the program alone.")}`,
    );
  const copies = await project.ask("begin_import", { paths: files.map(([path]) => path) });
  for (const [path, file] of files)
    await project.ask("import_file", { path, data: await base64Of(file) });
  if (files.length) toast(t("Copied into the bench's folder as {0}", copies.join(", ")));
}

export function base64Of(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(new Refusal("That is not a file that can be read."));
    reader.readAsDataURL(blob);
  });
}
