//! Controls and displays that several views use.

mod amount_field;
mod controls;
mod display;
mod evidence_picker;
mod file_input;
mod heat_table;

pub use amount_field::AmountField;
pub use controls::{AlphaSlider, Choice, Tabs, TextField, Toggle, ToolFilter};
pub use display::{Busy, Chart, Problem, ToolLink, Warnings, answer, percent, sentence, table};
pub use evidence_picker::EvidencePicker;
pub use file_input::{DropZone, Dropped, FileButton, on_drop};
pub use heat_table::{HeatCell, heat_table};
