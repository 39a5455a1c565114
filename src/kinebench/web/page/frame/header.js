// The bar along the top: files, language and colours.

import { el, icon } from "../../../player/dom.js";
import { language, LANGUAGES, t } from "../common/language.js";

export function header(filing, { current, switchRig }, onTheme) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (localStorage.theme ?? (system.matches ? "dark" : "light")) === "dark";
  const applyTheme = () => {
    document.documentElement.style.colorScheme = isDark() ? "dark" : "light";
    onTheme(isDark());
  };
  const switchTheme = () => {
    localStorage.theme = isDark() ? "light" : "dark";
    applyTheme();
  };
  system.addEventListener("change", applyTheme);
  applyTheme();

  const switchLanguage = ({ target }) => {
    localStorage.language = target.value;
    location.reload();
  };
  const options = Object.entries(LANGUAGES).map(([value, name]) =>
    el("option", { value, selected: value === language }, name),
  );
  const button = (label, onclick) => el("button.quiet", { onclick }, label);
  const rigButton = (name, label) =>
    el(
      "button",
      { "aria-pressed": name === current, onclick: () => name === current || switchRig(name) },
      label,
    );
  return el(
    "header.top",
    {},
    el("h1", {}, el("img", { src: "web/page/icon.svg", alt: "" }), "Kinebench"),
    el(".rigs", {}, rigButton("soccer", t("Soccer")), rigButton("mechanics", t("Mechanics"))),
    button(t("Open"), filing.open),
    button(t("Save"), filing.save),
    button(t("Save as"), filing.saveAs),
    button(t("Save the run"), filing.saveRun),
    el(
      "p.lost",
      { role: "alert", hidden: true },
      t("The connection to Kinebench is lost. Trying again… Your edits are kept."),
    ),
    el("select", { "aria-label": t("Language"), onchange: switchLanguage }, options),
    el(
      "button.square",
      { "aria-label": t("Light or dark"), title: t("Light or dark"), onclick: switchTheme },
      icon("theme"),
    ),
  );
}
