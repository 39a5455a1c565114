// The parts of CodeMirror that the page's editor uses.

export { basicSetup } from "codemirror";
export { indentWithTab } from "@codemirror/commands";
export { cpp } from "@codemirror/lang-cpp";
export { javascript } from "@codemirror/lang-javascript";
export { python } from "@codemirror/lang-python";
export * from "@codemirror/language";
export { properties } from "@codemirror/legacy-modes/mode/properties";
export { toml } from "@codemirror/legacy-modes/mode/toml";
export * from "@codemirror/state";
export { Decoration, EditorView, keymap, WidgetType } from "@codemirror/view";
export { tags } from "@lezer/highlight";
