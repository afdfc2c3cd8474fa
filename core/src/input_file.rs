//! An input file, held in memory as a name and bytes.

/// A file that the user chose.
#[derive(Debug, Clone)]
pub struct InputFile {
    pub name: String,
    pub bytes: Vec<u8>,
}
