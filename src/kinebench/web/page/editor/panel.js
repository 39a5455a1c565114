// The editor's tab: the open files, their sliders, their problems, and what a run prints.

import { el } from "../../../player/dom.js";
import { on } from "../common/events.js";
import { t, tRefusal } from "../common/language.js";
import { hello } from "../common/link.js";
import { placeOf, toast } from "../common/notices.js";
import { whenChanged } from "../common/throttle.js";
import { button, menu, option, refill } from "../common/widgets.js";
import { openAndRun } from "../files/dialogs.js";
import * as project from "../files/project.js";
import { tab } from "../frame/tabs.js";
import * as output from "../run/output.js";
import { boardChoice } from "./board-choice.js";
import { Editor } from "./editor.js";
import { runRemarks } from "./remarks.js";
import { serialInput } from "./serial-input.js";
import { sliders } from "./sliders.js";

const MAX_TABS = 6; // more files than this go into a list

const worded = (refusal) => ({ text: tRefusal(refusal), file: refusal.file, line: refusal.line });
const textsOf = ({ files }) => JSON.stringify(files.map(({ text }) => text));

/**
 * The examples of `shelf` are offered above the editor. `completions` are pairs of a name and its
 * meaning. A `banner` has an `element`, and `show()` brings it up to date.
 * `tools` stand beside the examples. An `insight` has `marks(file)`, and what `insight.js` asks for.
 */
export function editorTab(label, options) {
  const { shelf, completions = [], banner, tools, insight } = options;
  const [kind, , request] = shelf;
  let current = null; // the name of the file in the editor
  let runProblem = null; // it holds until one of the texts changes

  const onType = (...change) => {
    runProblem = null;
    project.type(...change);
  };
  const editor = new Editor(completions, onType, insight);
  const mark = () => insight && current && editor.mark(insight.marks(current));
  const revert = button(t("Revert"), () => project.ask("revert", { name: current }), ".quiet");
  revert.title = t("Go back to the saved text. Ctrl+Z brings your edits back.");
  const examples = menu(t("Examples"), (name) => openAndRun(request, name));
  examples.offer(hello.examples[kind].map(exampleOption));
  const fileTabs = (files) => files.map((file) => fileTab(file, goTo));
  const used = list(".files", {}, (files) =>
    files.length > MAX_TABS ? fileList(files, goTo) : fileTabs(files),
  );
  const unused = list(".unused", { "data-hint": t("Also not saved:") }, fileTabs);
  const clashes = list(".clash", { role: "alert" }, (names) => names.map(clashNotice));
  const notices = list(".problems", { role: "alert" }, (problems, style) =>
    problems.map((problem) => problemNotice(problem, style, goTo)),
  );
  const remarks = runRemarks(render);
  const [boards, constants, serial] = [boardChoice(goTo), sliders(), serialInput()];

  function render() {
    const [files, { problem, warnings }] = [project.files(), project.state];
    const file = files.find(({ name }) => name === current) ?? files[0];
    current = file?.name;
    const found = problem ?? runProblem;
    const problems = (found ? [found, ...(found.others ?? [])] : []).map(worded);
    const warned = remarks.show().map((each) => ({ ...each, isWarning: true }));
    const here = [...problems, ...warned].filter((each) => each.file === current);
    if (file) editor.show(file, here, project.state.grammar);
    mark();
    revert.hidden = !file?.is_edited;
    banner?.show();
    const board = boards.show(current);
    constants.show(board);
    output.showBoard(board);
    serial.show(board);
    const entry = ({ name, is_edited }) => {
      const namesakes = files.filter((each) => baseName(each.name) === baseName(name));
      return { name, is_edited, isAmbiguous: namesakes.length > 1, isCurrent: name === current };
    };
    used.show(files.filter((each) => each.is_used).map(entry));
    unused.show(files.filter((each) => !each.is_used).map(entry));
    clashes.show(files.filter((each) => each.clashes).map(({ name }) => name));
    notices.show(found ? problems : warnings.map(worded), found ? ".problem" : ".problem.warning");
  }

  function goTo({ file, line }) {
    current = file ?? current;
    render();
    if (line) editor.reveal(line);
  }

  on("change", (state, previous) => {
    // A scenario that was in the editor stays there when it is saved under another name.
    if (current === previous?.name) current = state.name;
    for (const [example, copy] of project.copiesMade(previous)) {
      editor.rename(example, copy);
      if (current === example) current = copy;
    }
    if (previous && textsOf(state) !== textsOf(previous)) runProblem = null;
    render();
  });
  on("texts change", render);
  on("run start", () => {
    runProblem = null;
    render();
  });
  on("run problem", (problem) => {
    self.button.click();
    runProblem = project.state.problem ? null : problem;
    // Another file must not come under the user's typing. The notice below leads to it.
    goTo(editor.hasFocus && problem.file !== current ? {} : problem);
  });
  on("opened", () => goTo({ file: project.state.files[0]?.name }));
  on("go to", (place) => {
    self.button.click();
    goTo(place);
  });
  on("will edit", (file) => goTo({ file }));
  on("undo", (file, isRedo) => {
    goTo({ file });
    editor.undo(isRedo);
  });
  on("insight", mark);
  on("theme", (isDark) => editor.setDark(isDark));

  const toolbar = el(".toolbar", used.element, revert, tools, examples.element);
  const above = [toolbar, unused.element, clashes.element, banner?.element];
  const below = [notices.element, remarks.element, boards.element, constants.element];
  const monitor = [output.element, serial.element];
  const self = tab(label, el(".editor-panel", above, editor.element, below, monitor));
  return self;
}

/** It is rebuilt only on a change, so that a screen reader does not repeat itself. */
function list(selector, properties, build) {
  const element = el(selector, properties);
  return { element, show: whenChanged((...values) => refill(element, build(...values))) };
}

const exampleOption = ({ name, about }) => option(name, `${project.stemOf(name)} — ${t(about)}`);

const baseName = (name) => name.split("/").pop();

function fileTab({ name, is_edited: isEdited, isAmbiguous, isCurrent }, goTo) {
  const asExample = t("An example. Your first edit makes your own copy.");
  const title = project.isExample(name) ? asExample : name;
  return el(
    "button.file",
    { title, "aria-pressed": isCurrent, onclick: () => goTo({ file: name }) },
    el("span", isAmbiguous ? project.labelOf(name) : baseName(name)),
    isEdited && el("b", { title: t("Not saved") }, "•"),
  );
}

function fileList(files, goTo) {
  const entry = ({ name, is_edited: isEdited, isCurrent: selected }) =>
    el("option", { value: name, selected }, project.labelOf(name), isEdited && " •");
  const onchange = ({ target }) => goTo({ file: target.value });
  return el("select", { "aria-label": t("File"), onchange }, files.map(entry));
}

function problemNotice(problem, style, goTo) {
  const place = problem.file && el("strong", placeOf(problem), " ");
  return button([place, problem.text.split("\n")[0]], () => goTo(problem), style);
}

function clashNotice(name) {
  const settle = (keepMine) => async () => {
    const spare = await project.ask("settle", { name, keep_mine: keepMine });
    toast(t("The other version is saved as {0}.", spare));
  };
  const text =
    "Another editor changed the same lines of {0}. Whichever version you leave is saved beside it.";
  const choices = [button(t("Keep mine"), settle(true)), button(t("Take theirs"), settle(false))];
  return el(".problem.warning", el("p", t(text, project.labelOf(name))), choices);
}
