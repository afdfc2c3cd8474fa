//! Java text to a syntax tree. The only module that knows tree-sitter.

mod file;
mod layout;
mod node;
mod parser;
mod problems;
mod scope;
mod tree;

pub use file::{SourceFile, line_count, package_of};
pub use layout::{is_in_main_folder, is_in_test_folder};
pub(crate) use node::Node;
pub use parser::{Detail, Parser};
pub use problems::Problem;
pub(crate) use scope::{Variable, declared_by, locals_at};
pub use tree::Source;
