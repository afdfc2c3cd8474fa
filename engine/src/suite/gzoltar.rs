//! Writes coverage in the format of GZoltar 1.7: `spectra.csv`, `matrix.txt` and `tests.csv`.

use std::io::{Result, Write};

use super::{CoveredLine, Suite, TestStatus};

pub(crate) struct Gzoltar<'a> {
    pub suite: &'a Suite,
    /// The matrix's rows, as indices into the suite's tests.
    pub tests: Vec<usize>,
    /// The matrix's columns: each line's number in its file, and its coverage.
    pub lines: Vec<(usize, &'a CoveredLine)>,
}

type FileWriter = fn(&Gzoltar, &mut dyn Write) -> Result<()>;

impl Gzoltar<'_> {
    /// Each file's name, and what writes it.
    pub const FILES: [(&'static str, FileWriter); 3] = [
        ("spectra.csv", |coverage, file| coverage.write_spectra(file)),
        ("matrix.txt", |coverage, file| coverage.write_matrix(file)),
        ("tests.csv", |coverage, file| coverage.write_tests(file)),
    ];

    fn write_spectra(&self, file: &mut dyn Write) -> Result<()> {
        writeln!(file, "name")?;
        for (number, line) in &self.lines {
            let (package, class) = line.class.rsplit_once('/').unwrap_or(("", &line.class));
            writeln!(file, "{}${class}#{}:{number}", package.replace('/', "."), line.method.replace("<init>", class))?;
        }
        Ok(())
    }

    fn write_matrix(&self, file: &mut dyn Write) -> Result<()> {
        for &test in &self.tests {
            let cells = self.lines.iter().flat_map(|(_, line)| if line.tests[test] { *b"1 " } else { *b"0 " });
            let verdict = if self.suite.tests[test].status == TestStatus::Failed { b'-' } else { b'+' };
            file.write_all(&cells.chain([verdict, b'\n']).collect::<Vec<_>>())?;
        }
        Ok(())
    }

    fn write_tests(&self, file: &mut dyn Write) -> Result<()> {
        let on_one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        writeln!(file, "name,outcome,runtime,stacktrace")?;
        for test in self.tests.iter().map(|&test| &self.suite.tests[test]) {
            let outcome = if test.status == TestStatus::Failed { "FAIL" } else { "PASS" };
            let (name, trace) = (on_one_line(&test.name.to_string()), on_one_line(&test.trace));
            writeln!(file, "{name},{outcome},{},{trace}", test.time.as_nanos())?;
        }
        Ok(())
    }
}
