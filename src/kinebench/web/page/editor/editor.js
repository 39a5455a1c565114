// The code editor, on CodeMirror. Each file keeps its own cursor, scrolling and undo history.

import { el } from "../../../player/dom.js";
import * as cm from "../../vendor/codemirror.js";
import { t } from "../common/language.js";
import { insightFor, setMarks } from "./insight.js";

const fromOutside = cm.Annotation.define();
const setProblems = cm.StateEffect.define();
const look = new cm.Compartment();

const [python, javascript, cpp] = [cm.python(), cm.javascript(), cm.cpp()];
const [toml, ini] = [cm.toml, cm.properties].map((mode) => cm.StreamLanguage.define(mode));
const GRAMMARS = { py: python, js: javascript, cpp, ino: cpp, h: cpp, toml, ini };

// Each colour has a shade for either theme. Red is kept for errors.
const { tags } = cm;
const values = [tags.number, tags.bool, tags.atom, tags.self, tags.typeName, tags.className];
const colours = cm.HighlightStyle.define([
  { tag: tags.keyword, color: "light-dark(#8a2bb8, #d291f0)" },
  { tag: [tags.string, tags.processingInstruction], color: "light-dark(#1d7434, #9ccf85)" },
  { tag: tags.function(tags.variableName), color: "light-dark(#1259c3, #6db7f7)" },
  { tag: values, color: "light-dark(#9a5200, #edc77f)" },
  { tag: [tags.comment, tags.meta], color: "var(--faint)" },
]);

class Explanation extends cm.WidgetType {
  constructor(text) {
    super();
    this.text = text;
  }

  eq(other) {
    return other.text === this.text;
  }

  toDOM() {
    return el(".explanation", this.text);
  }
}

const problemMarks = cm.StateField.define({
  create: () => cm.Decoration.none,
  update(marks, transaction) {
    const effect = transaction.effects.find((each) => each.is(setProblems));
    if (!effect) return marks.map(transaction.changes);
    const { doc } = transaction.state;
    const mark = (problem) => {
      const line = doc.line(Math.min(problem.line, doc.lines));
      if (problem.isWarning) {
        const attributes = { title: problem.text };
        return cm.Decoration.line({ class: "warned-line", attributes }).range(line.from);
      }
      const widget = new Explanation(problem.text.split("\n")[0]);
      return [
        cm.Decoration.line({ class: "faulty-line" }).range(line.from),
        cm.Decoration.widget({ widget, block: true, side: 1 }).range(line.to),
      ];
    };
    return cm.Decoration.set(effect.value.filter(({ line }) => line).flatMap(mark), true);
  },
  provide: (field) => cm.EditorView.decorations.from(field),
});

/** After `s.` or `api.`, offers the names of the reference. */
function completions(entries, spell = (text) => text) {
  const options = entries.map(([name, meaning]) => ({
    label: spell(name.split("(")[0]),
    info: spell(t(meaning)),
  }));
  return (context) => {
    const typed = context.matchBefore(/\b(s|api)\.\w*/);
    return (
      typed && {
        from: typed.from,
        options: options.filter(({ label }) => label.startsWith(typed.text.split(".")[0] + ".")),
      }
    );
  };
}

const inJavaScript = (text) =>
  text.replace(/_(.)/g, (_, letter) => letter.toUpperCase()).replace(/\bNone\b/g, "null");

export class Editor {
  #view = new cm.EditorView();
  #left = new Map(); // by name: how each file was when another took its place
  #name = null;
  #isDark = false;
  #shared;

  /** `onType(name, before, after)` hears of each change that the user makes. */
  constructor(reference, onType, insight) {
    this.element = this.#view.dom;
    this.#shared = [
      // The page's own shortcut; CodeMirror would add a line.
      cm.Prec.highest(cm.keymap.of([{ key: "Mod-Enter", run: () => true }])),
      cm.basicSetup,
      cm.syntaxHighlighting(colours),
      cm.keymap.of([cm.indentWithTab]),
      cm.EditorView.contentAttributes.of({ "aria-label": t("Code") }),
      python.language.data.of({ autocomplete: completions(reference) }),
      javascript.language.data.of({ autocomplete: completions(reference, inJavaScript) }),
      problemMarks,
      insight ? insightFor(this.#view, insight) : [],
      cm.EditorView.updateListener.of(({ transactions, startState, state }) => {
        const isTyped = transactions.some(
          (each) => each.docChanged && !each.annotation(fromOutside),
        );
        if (isTyped) onType(this.#name, startState.doc.toString(), state.doc.toString());
      }),
    ];
  }

  get hasFocus() {
    return this.#view.hasFocus;
  }

  /** `grammar` is that of the program's language, for a suffix that does not tell. */
  show({ name, text }, problems, grammar) {
    if (name !== this.#name) {
      this.#left.set(this.#name, { state: this.#view.state, scroll: this.#view.scrollSnapshot() });
      const language = GRAMMARS[name.split(".").pop().toLowerCase()] ?? GRAMMARS[grammar] ?? [];
      const indent = cm.indentUnit.of(language === python ? "    " : "  ");
      // A Lagrangian or a row of pins is one long line.
      const wrapping = language === toml ? cm.EditorView.lineWrapping : [];
      const extensions = [this.#shared, look.of([]), language, indent, wrapping];
      const { state, scroll } = this.#left.get(name) ?? {
        state: cm.EditorState.create({ doc: text, extensions }),
        scroll: cm.EditorView.scrollIntoView(0),
      };
      this.#name = name;
      this.#view.setState(state);
      this.#view.dispatch({ effects: scroll });
      this.setDark(this.#isDark);
    }
    // Quick changes are undone as one, which suits the sliders below the editor. Naming the event
    // keeps those from the other tabs apart.
    const isInSight = this.#view.dom.offsetParent !== null;
    this.#view.dispatch({
      changes: smallestChange(this.#view.state.doc.toString(), text),
      userEvent: isInSight ? undefined : "set",
      effects: setProblems.of(problems),
      annotations: fromOutside.of(true),
    });
  }

  mark(lines) {
    this.#view.dispatch({ effects: setMarks.of(lines) });
  }

  /** The file goes on under another name, with its cursor and its undo history. */
  rename(old, name) {
    if (this.#name === old) this.#name = name;
    else if (this.#left.has(old)) this.#left.set(name, this.#left.get(old));
    this.#left.delete(old);
  }

  /** As the browser's own Edit menu asks for it. */
  undo(isRedo) {
    const inputType = isRedo ? "historyRedo" : "historyUndo";
    this.#view.contentDOM.dispatchEvent(new InputEvent("beforeinput", { inputType }));
  }

  reveal(lineNumber) {
    const { doc } = this.#view.state;
    const { from } = doc.line(Math.min(lineNumber, doc.lines));
    this.#view.dispatch({ effects: cm.EditorView.scrollIntoView(from, { y: "center" }) });
  }

  setDark(isDark) {
    this.#isDark = isDark;
    this.#view.dispatch({ effects: look.reconfigure(cm.EditorView.darkTheme.of(isDark)) });
  }
}

/** Leaves the cursor and the scrolling where they are. */
function smallestChange(old, text) {
  const shorter = Math.min(old.length, text.length);
  let [from, kept] = [0, 0];
  while (from < shorter && old[from] === text[from]) from++;
  while (kept < shorter - from && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
  return { from, to: old.length - kept, insert: text.slice(from, text.length - kept) };
}
