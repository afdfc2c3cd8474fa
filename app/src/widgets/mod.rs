//! Controls and displays that several views use.

mod amount_field;
mod chart;
mod controls;
mod diff;
mod display;
mod evidence_picker;
mod file_input;
mod fold;
mod heat_table;
pub mod terms;
mod tool_card;

pub use amount_field::AmountField;
pub use chart::{chart, chart_with};
pub use controls::{AlphaSlider, Choice, Tabs, TextField, Toggle, ToolFilter};
pub use diff::{diff, patch_group};
pub use display::{Busy, Notes, Problem, ToolLink, Warnings, answer, breakable, link, sentence, table, tool_name};
pub use evidence_picker::EvidencePicker;
pub use file_input::{DropZone, Dropped, FileButton, on_drop};
pub use fixpick_core::text::percent;
pub use fold::fold;
pub use heat_table::{HeatCell, HeatTable};
pub use terms::{help, term};
pub use tool_card::{pattern_name, runs_on_in_words, tool_card};
