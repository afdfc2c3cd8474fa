//! Shows diffs, and groups of similar patches.

use fixpick_core::change::{LineRole, ShownChange, ShownLine};
use fixpick_core::text::counted;
use leptos::prelude::*;

use super::breakable;

const MOST_LINES: usize = 200;

fn line(line: &ShownLine) -> AnyView {
    let piece = |(text, differs): &(String, bool)| match differs {
        true => view! { <mark>{breakable(text)}</mark> }.into_any(),
        false => breakable(text),
    };
    let text = line.pieces.iter().map(piece).collect_view();
    match line.role {
        LineRole::Removed => view! { <del>"- " {text}</del> }.into_any(),
        LineRole::Added => view! { <ins>"+ " {text}</ins> }.into_any(),
        LineRole::Place => view! { <span class="diff-place">{text}</span> }.into_any(),
        _ => view! { <span>"  " {text}</span> }.into_any(),
    }
}

pub fn diff(change: &ShownChange) -> AnyView {
    let mut lines: Vec<_> = change.lines.iter().take(MOST_LINES).map(line).collect();
    if change.lines.len() > MOST_LINES {
        let rest = counted(change.lines.len() - MOST_LINES, "more line");
        lines.push(view! { <span class="diff-place">{format!("… and {rest} in the download")}</span> }.into_any());
    }
    view! { <pre class="diff">{lines}</pre> }.into_any()
}

/// Shows a group of similar patches: the first in full, and the others collapsed under it.
pub fn patch_group(mut cards: Vec<AnyView>) -> AnyView {
    let first = cards.remove(0);
    let others = (!cards.is_empty()).then(|| {
        view! {
            <details class="fold alike">
                <summary>{format!("{} more like it", cards.len())}</summary>
                {cards}
            </details>
        }
    });
    view! { <li>{first} {others}</li> }.into_any()
}
