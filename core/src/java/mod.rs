//! Parses Java into a syntax tree and analyses it: scopes, types and compile errors. No other module uses tree-sitter.

mod comments;
mod compile_error;
mod encoding;
mod file;
mod file_role;
mod flow;
mod grammar;
pub(crate) mod legality;
mod node;
mod package;
mod parser;
mod problems;
mod scope;
mod tokens;
mod tree;
pub(crate) mod typing;

pub use encoding::{SourceEncoding, decode_source};
pub use file::{SourceFile, line_count};
pub use file_role::{FileRole, is_in_test_folder, role_of, shadows_test_framework};
pub(crate) use flow::can_complete;
pub(crate) use grammar::{Kind, Role};
pub(crate) use node::Node;
pub use package::package_of;
pub use parser::Parser;
pub use problems::Problem;
pub(crate) use scope::{Variable, declared_by, locals_at};
pub(crate) use tokens::{is_comment, tokens, tokens_and_comments};
pub use tree::{Detail, Source};
pub use typing::Library;
