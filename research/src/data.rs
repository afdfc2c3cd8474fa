//! The command-line options that locate the external data, and helpers that read its tables, text files and Java
//! sources.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fixpick_core::java::SourceFile;
use fixpick_core::text::decode;

#[derive(clap::Args)]
pub struct Folders {
    /// The folder with pepr/, studies/ and spectra/
    #[arg(long)]
    pub data: PathBuf,
    /// The output of scripts/defects4j-sources.mjs
    #[arg(long)]
    pub sources: PathBuf,
}

pub type Table = Vec<BTreeMap<String, String>>;

pub fn read_table(path: &Path) -> Result<Table> {
    let read = || csv::Reader::from_path(path)?.into_deserialize().collect::<csv::Result<_>>();
    read().with_context(|| path.display().to_string())
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(decode(&std::fs::read(path).with_context(|| path.display().to_string())?).into_owned())
}

/// Every Java file below a folder, named relative to it.
pub fn read_tree(root: &Path) -> Result<Vec<SourceFile>> {
    let paths = walkdir::WalkDir::new(root).sort_by_file_name().into_iter().flatten().map(walkdir::DirEntry::into_path);
    let java = paths.filter(|path| path.extension().is_some_and(|extension| extension == "java"));
    java.map(|path| Ok(SourceFile { name: path.strip_prefix(root)?.display().to_string(), text: read_text(&path)? }))
        .collect()
}
