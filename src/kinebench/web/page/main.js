// Puts the page together once the server has said what there is.

import { el } from "../../player/dom.js";
import { Calibration } from "./calibration/calibration.js";
import { divider } from "./frame/divider.js";
import { Filing } from "./files/dialogs.js";
import { header } from "./frame/header.js";
import { bindKeys } from "./frame/keys.js";
import { t, tMessage } from "./common/language.js";
import { Link } from "./common/link.js";
import { Mechanics } from "./mechanics/rig.js";
import { patiently, toast, toasts } from "./common/notices.js";
import { labelOf, Project } from "./files/project.js";
import { Settings } from "./settings/settings.js";
import { Soccer } from "./soccer/rig.js";
import { Study } from "./study/study.js";
import { Tabs } from "./frame/tabs.js";
import { RunController } from "./run/run-controller.js";
import { Workbench } from "./editor/panel.js";

const FIRST_EXAMPLES = {
  soccer: "example:scenarios/entry.toml",
  mechanics: "example:mechanisms/double-pendulum.toml",
};

const link = new Link();
let folder = null;

link.on("hello", (hello) => {
  if (folder === null) build(hello);
  else if (folder !== hello.folder) location.reload(); // another bench has taken this port
  folder ??= hello.folder;
  document.querySelector(".lost").hidden = true;
});
link.on("lost", () => document.querySelector(".lost")?.removeAttribute("hidden"));
link.on("trouble", ({ text }) => toast(tMessage(text), { isBad: true }));
document.body.append(toasts);
patiently(new Promise((resolve) => link.on("hello", resolve)));
link.connect();

function build(hello) {
  const project = new Project(link, hello.folder, follow);
  const rig = new { soccer: Soccer, mechanics: Mechanics }[hello.rig](project, link);
  document.body.classList.add(hello.rig);
  const controller = new RunController(link, project, rig, {
    onStart: () => workbench.beginRun(),
    onRecording: (scene) => scene.calls.length && rig.showCalls && dock.select("match"),
    onProblem: (problem) => {
      side.select("program");
      workbench.showProblem(problem);
    },
  });
  const openAndRun = (request) => async (name) => {
    await patiently(project.ask(request, { name }));
    if (project.state.rig !== hello.rig) return;
    workbench.showProgram();
    await controller.restart();
  };
  const openers = {
    scenarios: openAndRun("open_scenario"),
    mechanisms: openAndRun("open_scenario"),
    programs: openAndRun("use_program"),
    recordings: (name) => controller.openRecording(name),
  };
  const workbench = new Workbench(
    project,
    controller.output,
    rig.completions,
    hello.examples[rig.shelf],
    openers[rig.shelf],
  );
  const settings = new Settings(project, hello.form);
  const study = new Study(project, controller, hello);
  const calibration = new Calibration(project, controller, hello);
  const notes = el(".prose");
  const side = new Tabs("side", [
    { name: "program", label: rig.editorLabel, content: workbench.element },
    { name: "settings", label: t("Settings"), content: settings.element },
    ...rig.sideTabs,
    { name: "study", label: t("Compare"), content: study.element },
    { name: "calibration", label: t("Calibrate"), content: calibration.element },
  ]);
  const dock = new Tabs("dock", [
    ...rig.dockTabs,
    { name: "notes", label: t("About this scenario"), content: notes },
  ]);
  rig.onRestart = () => controller.restart();
  rig.onChange = dock.onSelect = () => controller.redraw(rig.drawOptions(dock.current));
  rig.onChange();

  const filing = new Filing(project, hello.examples, openers);
  const fileActions = {
    open: () => filing.open(),
    save: () => filing.save(),
    saveAs: () => filing.saveAs(),
    saveRun: () => filing.saveRun(),
  };
  const switchRig = (name) =>
    openers
      .scenarios(sessionStorage[name] ?? FIRST_EXAMPLES[name])
      .catch(() => openers.scenarios(FIRST_EXAMPLES[name]));
  const top = header(fileActions, { current: hello.rig, switchRig }, (isDark) => {
    workbench.editor.setDark(isDark);
    controller.redraw();
  });
  const charts = el("aside", { tabIndex: 0, "aria-label": t("Charts") }, controller.charts);
  document.body.append(top, side.element, divider(), controller.element, dock.element, charts);
  bindKeys(controller, rig, fileActions);
  filing.mentionDrafts();

  function follow(previous) {
    const { state } = project;
    if (state.rig !== hello.rig) return location.reload(); // to be built anew for that rig
    sessionStorage[state.rig] = state.name;
    rig.follow(state, previous);
    document.title = `${labelOf(state.name)} · Kinebench`;
    workbench.follow(state, previous);
    settings.render();
    study.follow(state, previous);
    calibration.follow(state, previous);
    controller.followProject(previous);
    if (state.notes !== previous?.notes) showNotes(state.notes.trim());
    if (!previous) controller.restart();
  }

  function showNotes(text) {
    notes.replaceChildren(...text.split("\n\n").map((paragraph) => el("p", {}, t(paragraph))));
    dock.buttonOf("notes").hidden = !text;
    if (text || dock.current === "notes") dock.select(text ? "notes" : rig.dockTabs[0].name);
  }
}
