// The CodeMirror editor. app/src/browser/editor.rs calls it from Rust.
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { java } from "@codemirror/lang-java";
import { bracketMatching, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorState, type Extension, type StateEffect, type Transaction, type TransactionSpec } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

import { type Mark, annotations, lit, offsetOf, problems, setRevealed, showHeat } from "./annotations";
import { faulty, faultyLines, setFaulty } from "./faulty-lines";

/** Called after an edit. `text` is absent if only the marks changed. `pasted` is empty unless it was a paste. */
type OnChange = (text: string | undefined, lines: Uint32Array, replacesMost: boolean, pasted: string) => void;
/**
 * Called before the editor undoes or redoes typing. Returns true if the page had a more recent action, and undid or
 * redid that instead.
 */
type TakesUndo = (isRedo: boolean) => boolean;
/** Called when the pointer moves over the code. Line 0 means that the pointer has left it. */
type OnHover = (line: number, column: number) => void;
type OnCursor = (line: number) => void;
/** Called with the size that a long text would have after an edit. Returning false rejects the edit. */
type AllowsSize = (bytes: number) => boolean;

/** Texts up to this length cannot be near the size limit, so their size is not checked. */
const LONG_TEXT = 1_000_000;
/** How many files keep their undo history and scroll position while another is shown. */
const MOST_KEPT = 60;

interface Kept {
  state: EditorState;
  scroll: StateEffect<unknown>;
}

/** The single replacement that turns `old` into `text`. The unchanged start and end keep their place on screen. */
function difference(old: string, text: string): { from: number; to: number; insert: string } {
  const shortest = Math.min(old.length, text.length);
  let [start, end] = [0, 0];
  while (start < shortest && old[start] === text[start]) start++;
  while (end < shortest - start && old.at(-1 - end) === text.at(-1 - end)) end++;
  return { from: start, to: old.length - end, insert: text.slice(start, text.length - end) };
}

/** Whether an edit removes all of the text, or most of it and more than one line. Undo and redo never count. */
function replacesMost(edit: Transaction): boolean {
  const { doc } = edit.startState;
  let [removed, spansLines] = [0, false];
  edit.changes.iterChangedRanges((from, to) => {
    removed += to - from;
    spansLines ||= to > doc.lineAt(from).to;
  });
  const isMost = removed > doc.length / 2 && (spansLines || removed === doc.length);
  return isMost && !edit.isUserEvent("undo") && !edit.isUserEvent("redo");
}

function pastedText(edit: Transaction): string {
  let pasted = "";
  if (edit.isUserEvent("input.paste")) edit.changes.iterChanges((_from, _to, _start, _end, text) => (pasted += text.toString()));
  return pasted;
}

/** Centres a line by scrolling only the editor. On a narrow screen, the page itself must not move. */
const centreInEditor = EditorView.scrollHandler.of((view, range, { y }) => {
  if (y !== "center") return false;
  const { scrollDOM } = view;
  const { top, bottom } = view.lineBlockAt(range.head);
  const isVisible = top >= scrollDOM.scrollTop && bottom <= scrollDOM.scrollTop + scrollDOM.clientHeight - 40;
  if (!isVisible) scrollDOM.scrollTop = top - scrollDOM.clientHeight / 2;
  scrollDOM.scrollLeft = 0;
  return true;
});

/**
 * One CodeMirror view that switches between files, each with its own undo history. Rust passes structured values as
 * JSON.
 */
export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;
  private readonly kept = new Map<string, Kept>();
  private current: string | undefined;
  private isQuiet = false;

  constructor(parent: HTMLElement, onChange: OnChange, onHover: OnHover, onCursor: OnCursor, allowsSize: AllowsSize, takesUndo: TakesUndo) {
    this.extensions = [
      annotations,
      centreInEditor,
      history(),
      keymap.of([
        { key: "Mod-z", run: () => takesUndo(false), shift: () => takesUndo(true) },
        { win: "Ctrl-y", linux: "Ctrl-y", run: () => takesUndo(true) },
      ]),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      java(),
      indentUnit.of("    "),
      bracketMatching(),
      syntaxHighlighting(classHighlighter),
      placeholder("Paste a class or a method, or drop .java files."),
      EditorView.contentAttributes.of({ "aria-label": "Java source", tabindex: "0" }),
      EditorState.transactionFilter.of((edit) => {
        const isLong = edit.docChanged && edit.newDoc.length > LONG_TEXT;
        return !isLong || allowsSize(new Blob([edit.newDoc.toString()]).size) ? edit : [];
      }),
      EditorView.updateListener.of(({ state, startState, docChanged, transactions }) => {
        if (this.isQuiet || (!docChanged && state.field(faulty) === startState.field(faulty))) return;
        const text = docChanged ? state.doc.toString() : undefined;
        onChange(text, Uint32Array.from(state.field(faulty)), transactions.some(replacesMost), transactions.map(pastedText).join(""));
      }),
      EditorView.updateListener.of(({ state }) => onCursor(state.doc.lineAt(state.selection.main.head).number)),
      EditorView.domEventHandlers({
        mousemove(event, view) {
          const offset = view.posAtCoords(event, false);
          const line = view.state.doc.lineAt(offset);
          onHover(line.number, offset - line.from);
        },
        mouseleave: () => onHover(0, 0),
        // The page opens dropped files; CodeMirror would paste their text.
        drop: (event) => Boolean(event.dataTransfer?.files.length),
      }),
    ];
    this.view = new EditorView({ parent });
  }

  /** Shows a file with this text. The same `key` means the same file. */
  show(key: string, text: string, lines: Uint32Array): void {
    if (key !== this.current) this.switchTo(key, text, lines);
    const changes = difference(this.view.state.doc.toString(), text);
    if (changes.from < changes.to || changes.insert) this.quietly({ changes, annotations: isolateHistory.of("full") });
  }

  private switchTo(key: string, text: string, lines: Uint32Array): void {
    if (this.current !== undefined) this.kept.set(this.current, { state: this.view.state, scroll: this.view.scrollSnapshot() });
    const kept = this.kept.get(key);
    for (const old of [key, ...[...this.kept.keys()].slice(0, -MOST_KEPT)]) this.kept.delete(old);
    this.current = key;
    // If typing has just started a new bug, keep the cursor where it was.
    const selection = this.view.hasFocus && this.view.state.doc.toString() === text ? this.view.state.selection : undefined;
    const extensions = [faultyLines([...lines]), this.extensions];
    this.view.setState(kept?.state ?? EditorState.create({ doc: text, extensions, ...(selection && { selection }) }));
    if (kept) return this.view.dispatch({ effects: kept.scroll });
    if (selection) return;
    const line = lines[0] ?? 1;
    this.view.dispatch({ selection: { anchor: offsetOf(this.view.state, { line, column: 0 }) } });
    this.scrollTo(line);
  }

  /** Applies a change that the page made, without reporting it back through `onChange`. */
  private quietly(change: TransactionSpec): void {
    this.isQuiet = true;
    this.view.dispatch({ ...change, filter: false });
    this.isQuiet = false;
  }

  mark(lines: Uint32Array): void {
    if (this.view.state.field(faulty).join() !== lines.join()) this.quietly({ effects: setFaulty.of([...lines]) });
  }

  scrollTo(line: number): void {
    this.view.dispatch({ effects: EditorView.scrollIntoView(offsetOf(this.view.state, { line, column: 0 }), { y: "center" }) });
  }

  /** Highlights a line, and brings both it and the editor into view. */
  reveal(line: number): void {
    const start = offsetOf(this.view.state, { line, column: 0 });
    this.view.dispatch({ effects: setRevealed.of(start), selection: { anchor: start } });
    this.scrollTo(line);
    // Wait until the page has drawn whatever else the click changed.
    requestAnimationFrame(() => this.view.dom.scrollIntoView({ block: "nearest" }));
  }

  light(marks: string): void {
    lit.show(this.view, JSON.parse(marks) as Mark[]);
  }

  problems(marks: string): void {
    problems.show(this.view, JSON.parse(marks) as Mark[]);
  }

  heat(lines: string): void {
    showHeat(this.view, JSON.parse(lines) as [number, string][]);
  }

  focus(): void {
    this.view.focus();
  }
}
