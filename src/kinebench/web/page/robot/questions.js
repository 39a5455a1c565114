// What no experiment can show is asked, one question at a time.

import { el } from "../../../player/dom.js";
import { t, tPhrase } from "../common/language.js";
import { button, hint, named, refill, textBox } from "../common/widgets.js";

/** The question shows such a list after its key, as the command takes it. */
function ownList(key, pick) {
  const label = t("Your own answer");
  const box = textBox({ placeholder: label, "aria-label": label, required: true });
  const onsubmit = (event) => {
    event.preventDefault();
    return pick(box.value.trim().replace(`${key}=`, ""));
  };
  return el("form", { onsubmit }, box, el("button", t("Use this")));
}

/** `answer(key, choice)` leads to a new `show`. */
export function questionCard(answer) {
  const element = el("section.question", { "aria-label": t("Questions") });
  let questions = [];
  let browsed = null; // the key of a question that the user has turned to
  let answered = null; // and of the one that was answered last

  function currentIndex() {
    const indexOf = (key) => questions.findIndex((each) => each.key === key);
    if (indexOf(browsed) >= 0) return indexOf(browsed);
    const open = [...questions.keys()].filter((i) => !questions[i].is_answered);
    return open.find((i) => i > indexOf(answered)) ?? open[0];
  }

  function turnTo(index) {
    browsed = questions.at(index % questions.length).key;
    show(questions);
  }

  function card(index) {
    const { key, text, choices, chosen, is_answered: isAnswered } = questions[index];
    const takesLists = questions[index].takes_lists;
    const pick = (value) => {
      [browsed, answered] = [null, key];
      return answer(key, value);
    };
    const choice = ([value, words]) => {
      const pins = takesLists && /\d/.test(value) && !/\d/.test(words) && el("code", value);
      const mark = value === chosen && el("span.mark", isAnswered ? "✓" : t("our guess"));
      const properties = { "aria-pressed": value === chosen, onclick: () => pick(value) };
      return el("button.choice", properties, tPhrase(words), pins, mark);
    };
    const inOrder = choices.toSorted(([a], [b]) => (b === chosen) - (a === chosen));
    const turn = (sign, label, step) =>
      el("button.quiet", { ...named(label), onclick: () => turnTo(index + step) }, sign);
    return [
      el(
        "header",
        hint(t("Question {0} of {1}", index + 1, questions.length)),
        turn("‹", t("Previous question"), -1),
        turn("›", t("Next question"), 1),
      ),
      el("p.text", tPhrase(text)),
      el(".choices", inOrder.map(choice)),
      takesLists && ownList(key, pick),
    ];
  }

  function show(latest) {
    questions = latest;
    element.hidden = !questions.length;
    const index = currentIndex();
    const again = button(t("Go through them again"), () => turnTo(0), ".link");
    const done = el("header", el("p", `✓ ${t("All the questions are answered.")}`), again);
    refill(element, index === undefined ? done : card(index));
  }

  return { element, show };
}
