//! Detects a compile error in the output of Maven, or of javac in English, German, Japanese or Chinese.

use super::common::Recognised;
use crate::failure::log::LogLine;
use crate::failure::pattern;
use crate::text::{excerpt, file_name};

pattern!(COMPILE_ERROR = r"\.java:(\d+: (error|Fehler|エラー|错误)|\[\d+,\d+\])");

pub(super) fn read(lines: &[LogLine], findings: &mut Recognised) {
    let is_error = |line: &&LogLine| line.text.contains(".java:") && COMPILE_ERROR.is_match(&line.text);
    findings.compile_error = lines.iter().find(is_error).map(|line| excerpt(file_name(&line.text)));
}
