// The page's events. Each type of message from the server is one, and the page adds these:
//
//   "lost"         The connection has broken.
//   "change"       The project has changed: (state, previous).
//   "texts change" Its texts have, while the rest of it is still being loaded.
//   "opened"       The user has opened a scenario or a program.
//   "go to"        The editor is to show a place: ({file, line}).
//   "will edit"    A control is about to change a file, and that is to be undoable: (name).
//   "undo"         A file's last edit is to be undone: (name, isRedo).
//   "imported"     Files have been copied into the folder: (names).
//   "theme"        The colours have changed: (isDark).
//   "run start"    A run has begun.
//   "run change"   What is on the stage has begun, paused, ended or gone out of date.
//   "run problem"  A run of the texts as they are now has failed: (problem).
//   "run remarks"  The run has warned, or has told its RAM: (remarks).
//   "pictures"     Cameras have sent frames: (pictures).
//   "traffic"      Boards have sent on their links: (traffic, until).
//   "playhead"     The screen is about to be drawn: (time), which is negative before a run.
//   "insight"      What is known of the program's inside has changed.
//   "recording"    A recording is on the stage: (scene).

const handlers = new Map();

export function on(type, handler) {
  handlers.set(type, [...(handlers.get(type) ?? []), handler]);
}

export function emit(type, ...values) {
  for (const handler of handlers.get(type) ?? []) handler(...values);
}
