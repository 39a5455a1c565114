// The program's side of the page: its files in the editor, its sliders, its problems and prints.

import { el } from "../../../player/dom.js";
import { Editor } from "./editor.js";
import { t, tRefusal } from "../common/language.js";
import { placeOf, toast } from "../common/notices.js";
import { copiesMade, isExample, labelOf, stemOf } from "../files/project.js";
import { Sliders } from "./sliders.js";
import { WiringDialog } from "../soccer/wiring.js";

const MAX_TABS = 6; // more files than this go into a list

const worded = (refusal) => ({ text: tRefusal(refusal), file: refusal.file, line: refusal.line });
const textsOf = ({ files }) => JSON.stringify(files.map(({ text }) => text));

export class Workbench {
  #project;
  #sliders;
  #current = null;
  #runProblem = null; // it holds until one of the texts changes
  #drawn = {};
  #files = el(".files");
  #unused = el(".unused", { "data-hint": t("Also not saved:") });
  #examples;
  #wiringDialog;
  #revert = el(
    "button.quiet",
    { onclick: () => this.#project.ask("revert", { name: this.#current }) },
    t("Revert"),
  );
  #wiringHint = el("span");
  #wiring = el(
    ".wiring",
    {},
    this.#wiringHint,
    el("button", { onclick: () => this.#wiringDialog.open() }, t("Draft the wiring")),
  );
  #clash = el(".clash", { role: "alert" });
  #problems = el(".problems", { role: "alert" });

  constructor(project, output, completions, examples, onExample) {
    this.#project = project;
    this.#sliders = new Sliders(project);
    this.#wiringDialog = new WiringDialog(project, () => this.#goTo({ file: project.state.name }));
    this.editor = new Editor({
      onType: (...change) => this.#type(...change),
      reference: completions,
    });
    this.#revert.title = t("Go back to the saved text. Ctrl+Z brings your edits back.");
    const choose = () => {
      const name = this.#examples.value;
      this.#examples.value = "";
      onExample(name);
    };
    this.#examples = el(
      "select.examples",
      { "aria-label": t("Examples"), onchange: choose },
      el("option", { value: "", hidden: true }, t("Examples")),
      examples.map(({ name, about }) =>
        el("option", { value: name }, `${stemOf(name)} — ${t(about)}`),
      ),
    );
    this.element = el(
      ".workbench",
      {},
      el(".toolbar", {}, this.#files, this.#revert, this.#examples),
      this.#unused,
      this.#clash,
      this.#wiring,
      this.editor.element,
      this.#problems,
      this.#sliders.element,
      output.element,
    );
  }

  /** A scenario that was in the editor stays there when it is saved under another name. */
  follow(state, previous) {
    if (this.#current === previous?.name) this.#current = state.name;
    for (const [example, copy] of copiesMade(state, previous)) {
      this.editor.rename(example, copy);
      if (this.#current === example) this.#current = copy;
    }
    if (previous && textsOf(state) !== textsOf(previous)) this.#runProblem = null;
    this.#render();
  }

  #render() {
    const { files, state } = this.#project;
    const file = files.find(({ name }) => name === this.#current) ?? files[0];
    this.#current = file?.name;
    const found = state.problem ?? this.#runProblem;
    const problems = (found ? [found, ...(found.others ?? [])] : []).map(worded);
    const here = problems.filter((each) => each.file === this.#current);
    if (file) this.editor.show(file, here, state.grammar);
    this.#revert.hidden = !file?.is_edited;
    // Once there is wiring, the offer stays only beside the file that has it.
    this.#wiring.hidden = !state.has_board || (state.is_wired && this.#current !== state.name);
    this.#wiring.classList.toggle("lacking", !state.is_wired);
    this.#wiringHint.textContent = state.is_wired
      ? t("The [board] table says what each pin is wired to.")
      : t("Nothing is wired to this sketch's pins yet.");
    this.#sliders.show(state.constants);

    const tabsOf = (isUsed) =>
      files
        .filter((each) => each.is_used === isUsed)
        .map(({ name, is_edited }) => ({ name, is_edited, isCurrent: name === this.#current }));
    const [tabs, unused] = [tabsOf(true), tabsOf(false)];
    this.#fill(this.#unused, unused, (tab) => this.#fileTab(tab));
    if (tabs.length <= MAX_TABS) this.#fill(this.#files, tabs, (tab) => this.#fileTab(tab));
    else this.#fill(this.#files, [tabs], () => this.#fileList(tabs));
    this.#fill(
      this.#clash,
      files.filter((each) => each.clashes).map(({ name }) => name),
      (name) => this.#clashNotice(name),
    );
    const warnings = state.warnings.map((each) => ({ ...worded(each), isWarning: true }));
    this.#fill(this.#problems, found ? problems : warnings, (each) => this.#problemNotice(each));
  }

  /** Go to the first file, which is the program. */
  showProgram() {
    this.#current = null;
    this.#render();
  }

  beginRun() {
    this.#runProblem = null;
    this.#render();
  }

  showProblem(problem) {
    this.#runProblem = this.#project.state.problem ? null : problem;
    // Another file must not come under the user's typing. The notice below leads to it.
    if (this.editor.hasFocus && problem.file !== this.#current) this.#render();
    else this.#goTo(problem);
  }

  #type(name, shown, text) {
    this.#runProblem = null;
    this.#project.type(name, shown, text);
  }

  #goTo({ file, line }) {
    this.#current = file ?? this.#current;
    this.#render();
    if (line) this.editor.reveal(line);
  }

  /** Rebuilds only on a change, so that focus stays and a screen reader does not repeat itself. */
  #fill(container, items, build) {
    const key = JSON.stringify(items);
    if (this.#drawn[container.className] === key) return;
    this.#drawn[container.className] = key;
    const focused = [...container.children].indexOf(document.activeElement);
    container.replaceChildren(...items.map(build));
    container.children[focused]?.focus();
  }

  #fileTab({ name, is_edited: isEdited, isCurrent }) {
    const properties = {
      title: isExample(name) ? t("An example. Your first edit makes your own copy.") : name,
      "aria-pressed": isCurrent,
      onclick: () => this.#goTo({ file: name }),
    };
    return el(
      "button.file",
      properties,
      el("span", {}, name.split("/").pop()),
      isEdited && el("b", { title: t("Not saved") }, "•"),
    );
  }

  #fileList(tabs) {
    const option = ({ name, is_edited: isEdited, isCurrent }) =>
      el("option", { value: name, selected: isCurrent }, labelOf(name) + (isEdited ? " •" : ""));
    const onchange = ({ target }) => this.#goTo({ file: target.value });
    return el("select", { "aria-label": t("File"), onchange }, tabs.map(option));
  }

  #problemNotice({ text, file, line, isWarning }) {
    const place = file && el("strong", {}, placeOf({ file, line }), " ");
    return el(
      `button.problem${isWarning ? ".warning" : ""}`,
      { onclick: () => this.#goTo({ file, line }) },
      place,
      text.split("\n")[0],
    );
  }

  #clashNotice(name) {
    const settle = async (keepMine) => {
      const spare = await this.#project.ask("settle", { name, keep_mine: keepMine });
      toast(t("The other version is saved as {0}.", spare));
    };
    return el(
      ".problem.warning",
      {},
      el(
        "p",
        {},
        t(
          "Another editor changed the same lines of {0}. Whichever version you leave is saved beside it.",
          labelOf(name),
        ),
      ),
      el("button", { onclick: () => settle(true) }, t("Keep mine")),
      el("button", { onclick: () => settle(false) }, t("Take theirs")),
    );
  }
}
