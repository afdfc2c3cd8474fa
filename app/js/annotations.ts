// The editor's decorations: highlighted code, syntax errors, coloured line numbers and the revealed line.
import { type EditorState, type Extension, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, GutterMarker, gutterLineClass } from "@codemirror/view";

/** A place in the text. Lines count from 1, and columns from 0 in UTF-16 units. */
export interface Position {
  line: number;
  column: number;
}

export interface Span {
  from: Position;
  to: Position;
}

export interface Mark {
  span: Span;
  message?: string;
}

export function offsetOf(state: EditorState, { line, column }: Position): number {
  const { from, to } = state.doc.line(Math.min(line, state.doc.lines));
  return Math.min(from + column, to);
}

/** Creates a set of text decorations with one CSS class, and a function that replaces the set. */
function layer(className: string) {
  const set = StateEffect.define<DecorationSet>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (marks, transaction) => transaction.effects.find((effect) => effect.is(set))?.value ?? marks.map(transaction.changes),
    provide: (own) => EditorView.decorations.from(own),
  });
  const show = (view: EditorView, marks: Mark[]): void => {
    if (marks.length === 0 && view.state.field(field).size === 0) return;
    const ranges = marks.flatMap(({ span, message }) => {
      const to = offsetOf(view.state, span.to);
      // A missing token has no width, so the character before it carries the mark.
      const from = Math.min(offsetOf(view.state, span.from), Math.max(to - 1, 0));
      return from < to ? [Decoration.mark({ class: className, attributes: message ? { title: message } : {} }).range(from, to)] : [];
    });
    view.dispatch({ effects: set.of(Decoration.set(ranges, true)) });
  };
  return { field, show };
}

/** Highlights the code that a repair pattern matches. */
export const lit = layer("cm-lit");
export const problems = layer("cm-problem");

class ClassMarker extends GutterMarker {
  constructor(classes: string) {
    super();
    this.elementClass = classes;
  }
}

const setHeat = StateEffect.define<RangeSet<GutterMarker>>();
const heat = StateField.define<RangeSet<GutterMarker>>({
  create: () => RangeSet.empty,
  update: (marks, transaction) => transaction.effects.find((effect) => effect.is(setHeat))?.value ?? marks.map(transaction.changes),
  provide: (own) => gutterLineClass.from(own),
});

/** Colours line numbers, by suspicion and by coverage. */
export function showHeat(view: EditorView, lines: [line: number, classes: string][]): void {
  if (lines.length === 0 && view.state.field(heat).size === 0) return;
  const marks = lines.map(([line, classes]) => new ClassMarker(classes).range(offsetOf(view.state, { line, column: 0 })));
  view.dispatch({ effects: setHeat.of(RangeSet.of(marks, true)) });
}

/** Sets the revealed line. The effect's value is the offset of the line's start. */
export const setRevealed = StateEffect.define<number>();
const revealedLine = Decoration.line({ class: "cm-revealed" });
/** Highlights the line that the page jumped to, until the user moves the cursor or types. */
const revealed = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, transaction) {
    const set = transaction.effects.find((effect) => effect.is(setRevealed));
    if (set) return Decoration.set(revealedLine.range(set.value));
    return transaction.docChanged || transaction.selection ? Decoration.none : marks;
  },
  provide: (own) => EditorView.decorations.from(own),
});

export const annotations: Extension = [lit.field, problems.field, heat, revealed];
