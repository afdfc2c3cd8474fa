//! Parses XML reports. The nesting depth is limited, because the parser is recursive and could overflow the stack.

use quick_xml::events::Event;

use crate::error::{Result, bail};

const DEEPEST_NESTING: usize = 200;

pub fn parse(xml: &str) -> Result<roxmltree::Document<'_>> {
    check_depth(xml)?;
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    match roxmltree::Document::parse_with_options(xml.trim_start(), options) {
        Ok(document) => Ok(document),
        Err(cause) => bail!("the XML is broken: {cause}."),
    }
}

/// Counts the depth with a streaming reader. Broken XML is left for the parser to report.
fn check_depth(xml: &str) -> Result<()> {
    let (mut reader, mut depth) = (quick_xml::Reader::from_str(xml), 0_usize);
    loop {
        match reader.read_event() {
            Ok(Event::Start(_)) => depth += 1,
            Ok(Event::End(_)) => depth = depth.saturating_sub(1),
            Ok(Event::Eof) | Err(_) => return Ok(()),
            Ok(_) => {}
        }
        if depth > DEEPEST_NESTING {
            bail!("the XML nests more than {DEEPEST_NESTING} levels deep.");
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn deep_nesting_is_refused_whatever_stands_between_the_tags() {
        for level in ["<a>", "<a>/>", "<a b='/>'>", "<a><!-- </a> -->", "<a><![CDATA[</a>]]>"] {
            let error = super::parse(&level.repeat(100_000)).unwrap_err();
            assert!(error.to_string().contains("levels deep"), "{level}");
        }
        assert!(super::parse(&format!("<a><![CDATA[{}]]></a>", "<init>".repeat(1_000))).is_ok());
    }
}
