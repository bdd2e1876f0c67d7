// The entry point of lib/editor.min.js: CodeMirror, set up for team files. Rebuild it with `npm ci && npm run build`.
import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, bracketMatching, foldEffect, foldGutter, foldable, forceParsing, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import {
  Decoration, EditorView, MatchDecorator, ViewPlugin,
  highlightActiveLine, highlightActiveLineGutter, keymap, lineNumbers,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { complete } from "./complete.js";
import { hangingIndent } from "./indent.js";

// Classes only: the colours are in the page's style sheet, with the rest of the theme.
const highlighting = HighlightStyle.define([
  { tag: tags.propertyName, class: "yaml-key" },
  { tag: tags.comment, class: "yaml-comment" },
  { tag: [tags.punctuation, tags.separator, tags.bracket, tags.meta, tags.labelName], class: "yaml-mark" },
]);

const placeholderMatcher = new MatchDecorator({
  regexp: /(?<!\{)\{[\p{L}_][\p{L}\p{Nd}_]*\}/gu,
  decoration: Decoration.mark({ class: "yaml-placeholder" }),
});

const placeholders = ViewPlugin.define(
  (view) => ({
    marks: placeholderMatcher.createDeco(view),
    update(update) { this.marks = placeholderMatcher.updateDeco(update, this.marks); },
  }),
  { decorations: (plugin) => plugin.marks },
);

// The checker counts characters along a line; CodeMirror counts UTF-16 units along the document.
function offsetOf(doc, line, column) {
  const { from, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  return from + Array.from(text).slice(0, column - 1).join("").length;
}

// The keywords serve routing, and would fill the first screen before any role is seen.
function foldKeywords(view) {
  const { doc } = view.state;
  const line = doc.lineAt(Math.max(doc.toString().search(/^keywords:/m), 0));
  if (!line.text.startsWith("keywords:")) return;
  forceParsing(view, doc.length, 1000); // only what is parsed can fold
  const range = foldable(view.state, line.from, line.to);
  if (range) view.dispatch({ effects: foldEffect.of(range) });
}

// vocabulary() returns the words to complete: {sections, tools, skills, agents, tasks, variables}.
export function createEditor({ parent, text, label, nonce, vocabulary, onChange }) {
  const view = new EditorView({
    parent,
    state: EditorState.create({
      doc: text,
      extensions: [
        EditorView.cspNonce.of(nonce),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.lineWrapping,
        EditorView.updateListener.of((update) => { if (update.docChanged) onChange(update.state.doc.toString()); }),
        lintGutter(), lineNumbers(), foldGutter(), highlightActiveLine(), highlightActiveLineGutter(),
        history(), bracketMatching(), yaml(), syntaxHighlighting(highlighting), placeholders, hangingIndent,
        autocompletion({ override: [(context) => complete(context, vocabulary())], icons: false }),
        keymap.of([{ key: "Tab", run: acceptCompletion }, indentWithTab, ...defaultKeymap, ...historyKeymap, ...lintKeymap]),
      ],
    }),
  });
  foldKeywords(view);
  // Someone who only tabs through the page must not indent the file: Tab passes on until they type or click in it.
  addEventListener("keydown", ({ key }) => key === "Tab" && !view.hasFocus && view.setTabFocusMode(3_600_000));
  parent.addEventListener("mousedown", () => view.setTabFocusMode(false));
  return {
    // reveal scrolls to the entry with this id under a key at the top of the file, if it finds one.
    reveal(key, id) {
      const lines = view.state.doc.toJSON();
      const start = lines.findIndex((line) => line.startsWith(`${key}:`));
      const at = lines.findIndex((line, i) => i >= start && line.match(/\bid: *["']?([^\s,"'}]+)/)?.[1] === id);
      if (at < 0) return;
      const anchor = view.state.doc.line(at + 1).from;
      view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "start" }) });
    },
    mark(diagnostics) {
      const { doc } = view.state;
      view.dispatch(setDiagnostics(view.state, diagnostics.map((d) => ({
        from: offsetOf(doc, d.line, d.column),
        to: offsetOf(doc, d.end_line, d.end_column),
        severity: d.severity,
        message: d.message,
      }))));
    },
    select(d) {
      const { doc } = view.state;
      const anchor = offsetOf(doc, d.line, d.column);
      view.dispatch({
        selection: { anchor, head: offsetOf(doc, d.end_line, d.end_column) },
        effects: EditorView.scrollIntoView(anchor, { y: "center" }),
      });
      view.focus();
    },
  };
}
