//! Parses XML reports. The nesting depth is limited, because the parser is recursive and could overflow the stack.

use crate::error::{Result, bail};

const DEEPEST_NESTING: usize = 200;

pub fn parse(xml: &str) -> Result<roxmltree::Document<'_>> {
    let mut depth = 0_usize;
    // Skip CDATA sections: stack traces in them contain `<init>` and `expected:<1>`, which are not tags.
    let markup = xml.split("<![CDATA[").enumerate().map(|(at, part)| match at {
        0 => part,
        _ => part.split_once("]]>").map_or("", |(_, rest)| rest),
    });
    for tag in markup.flat_map(|part| part.split('<').skip(1)) {
        let opens = !tag.starts_with(['/', '?', '!']) && !tag.contains("/>");
        depth = (depth + usize::from(opens)).saturating_sub(usize::from(tag.starts_with('/')));
        if depth > DEEPEST_NESTING {
            bail!("the XML nests more than {DEEPEST_NESTING} levels deep.");
        }
    }
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    match roxmltree::Document::parse_with_options(xml.trim_start(), options) {
        Ok(document) => Ok(document),
        Err(cause) => bail!("the XML is broken: {cause}."),
    }
}
