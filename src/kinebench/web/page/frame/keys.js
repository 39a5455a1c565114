// The keyboard's shortcuts. They go by a key's place where they can, so any layout works.

export function bindKeys(controller, rig, { save, saveAs, open }) {
  const { actions, playback, transport } = controller;
  const restart = () => {
    if (rig.steering) document.activeElement.blur(); // or the driver would type into the editor
    return actions.restart();
  };
  const withModifier = {
    Enter: restart,
    NumpadEnter: restart,
    KeyS: (event) => (event.shiftKey ? saveAs() : save()),
    KeyO: open,
  };
  const byLetter = {
    " ": actions.toggle,
    ".": actions.step,
    ",": () => playback.step(-1),
    "+": () => transport.changeSpeed(1),
    "=": () => transport.changeSpeed(1),
    "-": () => transport.changeSpeed(-1),
    ArrowLeft: () => playback.seek(playback.time - 1),
    ArrowRight: () => playback.seek(playback.time + 1),
  };
  const byPlace = {
    Period: byLetter["."],
    Comma: byLetter[","],
    KeyR: () => rig.isRefereed || actions.reset(), // it lies beside the driving keys
    KeyT: () => rig.toggleOption(),
  };
  addEventListener("keydown", (event) => {
    if (event.altKey || document.querySelector("dialog[open]")) return;
    const action =
      event.ctrlKey || event.metaKey
        ? withModifier[event.code]
        : !isForControl(event) && (byLetter[event.key] ?? byPlace[event.code]);
    if (!action) return;
    event.preventDefault();
    action(event);
  });
}

export const takesText = (element) =>
  element.matches("[contenteditable], [type=text], textarea, .cm-editor *");

function isForControl({ target, key }) {
  if (takesText(target) || target.matches("[type=number], select")) return true;
  if (key.startsWith("Arrow")) return target.matches(".slider *");
  return key === " " && target.matches("button, summary, [type=checkbox]");
}
