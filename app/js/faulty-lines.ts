// Lets the user mark lines as faulty, and keeps the marks on their lines during edits.
import { invertedEffects } from "@codemirror/commands";
import { type EditorState, type Extension, RangeSet, StateEffect, StateField, type Transaction } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutterLineClass, keymap, lineNumbers } from "@codemirror/view";

export const setFaulty = StateEffect.define<readonly number[]>();

/** The new number of a marked line after an edit. Empty if the edit removed it along with other lines. */
function follow(number: number, edit: Transaction): number[] {
  const line = edit.startState.doc.line(number);
  const start = line.to - line.text.trimStart().length;
  let isRemoved = false;
  edit.changes.iterChanges((from, to, _from, _to, inserted) => {
    const isCovered = from <= start && to >= line.to && from < to;
    isRemoved ||= isCovered && (from < line.from || (to > line.to) || inserted.lines > 1);
  });
  return isRemoved ? [] : [edit.newDoc.lineAt(edit.changes.mapPos(start, 1)).number];
}

export const faulty = StateField.define<readonly number[]>({
  create: () => [],
  update(lines, transaction) {
    const set = transaction.effects.findLast((effect) => effect.is(setFaulty));
    if (!set && !transaction.docChanged) return lines;
    const next = set ? (set.value as number[]) : lines.flatMap((line) => follow(line, transaction));
    return [...new Set(next)].filter((line) => line <= transaction.newDoc.lines).sort((a, b) => a - b);
  },
});

function span(first: number, last: number): number[] {
  return Array.from({ length: Math.abs(last - first) + 1 }, (_, index) => Math.min(first, last) + index);
}

function toggle(view: EditorView, picked: number[]): boolean {
  const lines = new Set(view.state.field(faulty));
  const areAllMarked = picked.every((line) => lines.has(line));
  for (const line of picked) {
    if (areAllMarked) lines.delete(line);
    else lines.add(line);
  }
  view.dispatch({ effects: setFaulty.of([...lines]) });
  return true;
}

function toggleSelection(view: EditorView): boolean {
  const { doc, selection } = view.state;
  return toggle(view, span(doc.lineAt(selection.main.from).number, doc.lineAt(Math.max(selection.main.from, selection.main.to - 1)).number));
}

const gutterMark = new (class extends GutterMarker {
  override elementClass = "cm-faulty-number";
})();
const lineMark = Decoration.line({ class: "cm-faulty" });
const starts = (state: EditorState): number[] => state.field(faulty).map((line) => state.doc.line(line).from);

/** The extension that marks lines by gutter click, shift-click or key. The marks follow edits and undo. */
export function faultyLines(initial: readonly number[]): Extension {
  let lastClicked: number | undefined;
  return [
    faulty.init((state) => initial.filter((line) => line <= state.doc.lines)),
    invertedEffects.of((edit) => (edit.docChanged ? [setFaulty.of(edit.startState.field(faulty))] : [])),
    EditorView.decorations.compute([faulty], (state) => Decoration.set(starts(state).map((at) => lineMark.range(at)))),
    gutterLineClass.compute([faulty], (state) => RangeSet.of(starts(state).map((at) => gutterMark.range(at)))),
    keymap.of(["Mod-Enter", "F9"].map((key) => ({ key, run: toggleSelection }))),
    lineNumbers({
      domEventHandlers: {
        mousedown(view, block, event) {
          const line = view.state.doc.lineAt(block.from).number;
          const anchor = (event as MouseEvent).shiftKey ? (lastClicked ?? view.state.field(faulty).at(-1)) : undefined;
          lastClicked = line;
          return toggle(view, span(anchor ?? line, line));
        },
      },
    }),
  ];
}
