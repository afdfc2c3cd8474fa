//! Reads the files that the user dropped for the audit of duplicated code.

use fixpick_core::InputFile;
use fixpick_core::audit::{CodeFile, bug_files};
use fixpick_core::java::SourceFile;
use fixpick_core::text::{decode, file_name};
use fixpick_core::{archive, limits};

use super::blob_reader::read_whole;
use super::outcome::{JobResult, report_progress};
use crate::browser::files::Picked;

fn is_wanted(name: &str) -> bool {
    name.ends_with(".java") || file_name(name) == "bugs.csv"
}

/// Reads the Java files and any bugs.csv among the dropped files, including those inside zips.
fn unpacked(picked: &[Picked]) -> JobResult<Vec<InputFile>> {
    let picked: Vec<_> = picked.iter().filter(|file| is_wanted(&file.path) || file.path.ends_with(".zip")).collect();
    limits::PROJECT.check(picked.iter().map(|file| file.size()).sum())?;
    let mut files = Vec::new();
    for (index, file) in picked.iter().enumerate() {
        report_progress(index as f64 / picked.len() as f64);
        let bytes = read_whole(file, limits::PROJECT)?;
        if file.path.ends_with(".zip") {
            files.extend(archive::unzip(&bytes, is_wanted, limits::PROJECT).map_err(|error| error.within(&file.path))?);
            limits::PROJECT.check(files.iter().map(|file: &InputFile| file.bytes.len() as u64).sum())?;
        } else {
            files.push(InputFile { name: file.path.clone(), bytes });
        }
    }
    files.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(files)
}

/// Reads the code to audit. If the files include a bugs.csv, they are a benchmark laid out as `<bug>/<file>`; otherwise
/// they are a plain corpus. `zone` is the drop zone's label, for error messages.
pub(super) fn code_to_audit(picked: &[Picked], zone: &str) -> JobResult<Vec<CodeFile>> {
    let files = unpacked(picked)?;
    if !picked.is_empty() && !files.iter().any(|file| file.name.ends_with(".java")) {
        return Err(format!("There is no .java file in “{zone}”, so nothing was compared.").into());
    }
    let Some(table) = files.iter().find(|file| file.name.ends_with(".csv")) else {
        let source = |file: &InputFile| SourceFile { name: file.name.clone(), text: decode(&file.bytes).into_owned() };
        return Ok(files.iter().map(|file| source(file).into()).collect());
    };
    let read = |bug: &str, name: &str| {
        let ending = format!("/{bug}/{name}");
        let file = files.iter().find(|file| file.name.ends_with(&ending) || file.name == ending[1..]);
        file.map(|file| decode(&file.bytes).into_owned()).ok_or(format!("{bug}/{name} is not among the files."))
    };
    Ok(bug_files(&decode(&table.bytes), &read).map_err(|error| error.within(&table.name))?)
}
