// Puts the page together once the server has said what there is.

import { el, fill } from "../../player/dom.js";
import { on } from "./common/events.js";
import { t, tMessage } from "./common/language.js";
import { connect, hello } from "./common/link.js";
import { toast, toasts } from "./common/notices.js";
import { whenChanged } from "./common/throttle.js";
import { mentionDrafts, openDialog } from "./files/dialogs.js";
import { importDrops } from "./files/imports.js";
import { labelOf } from "./files/project.js";
import { divider } from "./frame/divider.js";
import { header } from "./frame/header.js";
import { bindKeys } from "./frame/keys.js";
import { tab, tabs } from "./frame/tabs.js";
import { RIGS } from "./rigs.js";
import { runPanel } from "./run/panel.js";
import * as run from "./run/run-controller.js";

/** A scenario's notes come to the front when they change. Without any, their tab is hidden. */
function notesTab(otherwise) {
  const prose = el(".prose");
  const notes = tab(t("About this scenario"), prose);
  notes.button.hidden = true;
  const paragraph = (text) => el("p", t(text));
  const show = whenChanged((text) => {
    fill(prose, text.split("\n\n").map(paragraph));
    notes.button.hidden = !text;
    if (text || !notes.panel.hidden) (text ? notes : otherwise).button.click();
  });
  on("change", (state) => show(state.notes.trim()));
  return notes;
}

on("trouble", ({ text }) => toast(tMessage(text), { isBad: true }));
on("change", ({ name }) => (document.title = `${labelOf(name)} · Kinebench`));
document.body.append(toasts);
connect();
await new Promise((resolve) => on("hello", resolve));

// This runs before the next message is taken, so every part hears of the first project.
const rig = RIGS.get(hello.rig).build();
const open = () => openDialog([...RIGS.values()].flatMap(({ shelves }) => shelves));
const dock = tabs("dock", [...rig.dock, notesTab(rig.dock[0])]);
dock.onclick = run.redraw; // a tab may lay paths over the stage
const asCharts = { tabIndex: 0, "aria-label": t("Charts") };
const charts = el("aside", asCharts, rig.aboveCharts, run.viewer.charts);
document.body.classList.add(hello.rig);
document.body.append(header(open), tabs("side", rig.side), divider(), runPanel(rig), dock, charts);
run.attach(rig);
bindKeys(rig, open);
importDrops();
on("imported", async (names) => (await rig.takesImport?.(names)) || open());
mentionDrafts();
