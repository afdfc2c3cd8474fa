//! A heat map as a table, with one row for each tool and cells that can be reached by keyboard.

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::tool_name;

pub struct HeatCell {
    pub text: String,
    pub hint: String,
    /// The strength of the cell's colour, from 0 to 1. Larger values count as 1.
    pub heat: f64,
    /// Whether the value rests on few attempts. Such a cell is hatched.
    pub is_thin: bool,
}

pub struct HeatTable {
    pub label: &'static str,
    /// Each column's short heading and its full name, which is shown as a tooltip.
    pub columns: Vec<(String, String)>,
    /// Each row's tool name and cells.
    pub rows: Vec<(String, Vec<HeatCell>)>,
    /// Whether to number the rows, for a table whose columns refer to the same tools by number.
    pub has_numbers: bool,
}

/// Moves the focus between cells with the arrow keys. Only the first cell is a tab stop.
fn follow_arrow(event: KeyboardEvent, columns: usize) -> Option<()> {
    let step = match event.key().as_str() {
        "ArrowLeft" => -1,
        "ArrowRight" => 1,
        "ArrowUp" => -(columns as isize),
        "ArrowDown" => columns as isize,
        _ => return None,
    };
    let from: web_sys::Element = event.target()?.unchecked_into();
    let wanted = from.get_attribute("data-cell")?.parse::<isize>().ok()? + step;
    event.prevent_default();
    let to = from.closest("table").ok()??.query_selector(&format!("[data-cell='{wanted}']")).ok()??;
    to.unchecked_into::<web_sys::HtmlElement>().focus().ok()
}

impl HeatTable {
    /// Draws the table. `open` is called with the row and column of a cell that the user clicks.
    pub fn view(self, open: Callback<(usize, usize)>) -> AnyView {
        let columns = self.columns.len();
        let cell = |row: usize, (column, cell): (usize, HeatCell)| {
            view! {
                <td class:thin=cell.is_thin style=format!("--heat: {:.0}%", cell.heat.min(1.0) * 55.0)>
                    <button
                        title=cell.hint.clone()
                        aria-label=cell.hint
                        data-cell=row * columns + column
                        tabindex=if row + column == 0 { "0" } else { "-1" }
                        on:click=move |_| open.run((row, column))
                    >
                        {cell.text}
                    </button>
                </td>
            }
        };
        let row = |(row, (name, cells)): (usize, (String, Vec<HeatCell>))| {
            view! {
                <tr>
                    <th scope="row">{self.has_numbers.then(|| format!("{}. ", row + 1))} {tool_name(&name)}</th>
                    {cells.into_iter().enumerate().map(|own| cell(row, own)).collect_view()}
                </tr>
            }
        };
        let heading = |(short, full): (String, String)| view! { <th scope="col" title=full>{short}</th> };
        view! {
            <div class="scroll tall" role="region" aria-label=self.label tabindex="0">
                <table class="heat" on:keydown=move |event| _ = follow_arrow(event, columns)>
                    <thead>
                        <tr>
                            <th>"Tool"</th>
                            {self.columns.into_iter().map(heading).collect_view()}
                        </tr>
                    </thead>
                    <tbody>{self.rows.into_iter().enumerate().map(row).collect_view()}</tbody>
                </table>
            </div>
        }
        .into_any()
    }
}
