//! The line format that Fixpick and its JVMs exchange: a keyword, then base64 fields, all separated by tabs.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

pub(crate) struct Fields {
    pub word: String,
    fields: Vec<Vec<u8>>,
}

impl Fields {
    /// Parses one line. `None` if a field is not valid base64, as when a crash cut the line short.
    pub fn read(line: &str) -> Option<Self> {
        let mut parts = line.trim_end_matches(['\r', '\n']).split('\t');
        let word = parts.next()?.to_string();
        Some(Self { word, fields: parts.map(|field| STANDARD.decode(field).ok()).collect::<Option<_>>()? })
    }

    pub fn bytes(&self, index: usize) -> &[u8] {
        self.fields.get(index).map_or(&[], Vec::as_slice)
    }

    pub fn text(&self, index: usize) -> String {
        String::from_utf8_lossy(self.bytes(index)).into_owned()
    }

    pub fn number(&self, index: usize) -> usize {
        self.text(index).parse().unwrap_or(0)
    }
}

pub(crate) fn encoded(bytes: impl AsRef<[u8]>) -> String {
    STANDARD.encode(bytes)
}

pub(crate) fn line(word: &str, fields: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let fields = fields.into_iter().map(|field| format!("\t{}", encoded(field)));
    format!("{word}{}\n", String::from_iter(fields))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_bytes_come_back_from_one_line(fields: Vec<Vec<u8>>) {
            let written = line("word", &fields);
            prop_assert_eq!(written.lines().count(), 1);
            prop_assert_eq!(Fields::read(&written).unwrap().fields, fields);
        }
    }
}
