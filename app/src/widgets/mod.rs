//! Controls and displays that several views use.

mod amount_field;
mod chart;
mod controls;
mod diff;
mod display;
mod evidence_picker;
mod file_input;
mod heat_table;
mod tool_card;

pub use amount_field::AmountField;
pub use chart::{chart, chart_with};
pub use controls::{AlphaSlider, Choice, Tabs, TextField, Toggle, ToolFilter};
pub use diff::{diff, patch_group};
pub use display::{
    Busy, Problem, ToolLink, Warnings, answer, breakable, link, sentence, table, table_of_views, tool_name,
};
pub use evidence_picker::EvidencePicker;
pub use file_input::{DropZone, Dropped, FileButton, on_drop};
pub use fixpick_core::text::percent;
pub use heat_table::{HeatCell, HeatTable};
pub use tool_card::tool_card;
