// The bar along the top: rigs, files, language and colours.

import { el } from "../../../player/dom.js";
import { emit, on } from "../common/events.js";
import { language, LANGUAGES, t } from "../common/language.js";
import { hello } from "../common/link.js";
import { recall, store } from "../common/storage.js";
import { button, iconButton, named, option } from "../common/widgets.js";
import { openAndRun, save, saveAs, saveRun } from "../files/dialogs.js";
import { RIGS } from "../rigs.js";
import { keepChosenTabs } from "./tabs.js";

export function header(open) {
  const words = t("The connection to Kinebench is lost. Trying again… Your edits are kept.");
  const lost = el("p.lost", { role: "alert", hidden: true }, words);
  on("lost", () => (lost.hidden = false));
  on("hello", () => (lost.hidden = true));
  on("change", ({ rig, name }) => store(`file of ${rig}`, name));
  return el(
    "header.top",
    el("h1", el("img", { src: "web/page/icon.svg", alt: "" }), "Kinebench"),
    el(".rigs", [...RIGS].map(rigButton)),
    button(t("Open"), open, ".quiet"),
    button(t("Save"), save, ".quiet"),
    button(t("Save as"), saveAs, ".quiet"),
    button(t("Save the run"), saveRun, ".quiet"),
    lost,
    languageList(),
    themeButton(),
  );
}

/** It goes back to the file that the rig last had open, if that is still there. */
function rigButton([name, { title, example }]) {
  const open = (file) => openAndRun("open_scenario", file);
  const onclick = () =>
    name === hello.rig || open(recall(`file of ${name}`) ?? example).catch(() => open(example));
  return el("button", { "aria-pressed": name === hello.rig, onclick }, title);
}

function languageList() {
  const options = Object.entries(LANGUAGES).map((entry) => option(...entry));
  const list = el("select", { "aria-label": t("Language") }, options);
  list.value = language;
  list.onchange = () => {
    localStorage.language = list.value;
    keepChosenTabs();
    location.reload();
  };
  return list;
}

function themeButton() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const theme = () => localStorage.theme ?? (system.matches ? "dark" : "light");
  const apply = () => {
    document.documentElement.style.colorScheme = theme();
    emit("theme", theme() === "dark");
  };
  system.addEventListener("change", apply);
  apply();
  return iconButton("theme", named(t("Light or dark")), () => {
    localStorage.theme = theme() === "dark" ? "light" : "dark";
    apply();
  });
}
