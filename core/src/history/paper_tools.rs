//! Default descriptions of the P-EPR paper's 21 tools, for histories that do not describe them.

use super::Tool;

/// Name, family, year, repository, patterns under the paper's rules, and ToolRanker's keywords.
#[rustfmt::skip]
const TOOLS: [(&str, &str, u32, &str, &str, &str); 21] = [
    ("ACS", "constraint-based", 2017, "Adobee/ACS", "P4 P6", "Operator"),
    ("ARJA", "search-based", 2018, "yyxhdy/arja", "", "None"),
    ("AVATAR", "template-based", 2019, "TruX-DTF/AVATAR", "P1 P2 P3 P5 P7 P11", "Cast Array Super Operator DataType"),
    ("Cardumen", "constraint-based", 2018, "SpoonLabs/astor", "", "Operator"),
    ("CodeBERT", "neural", 2021, "EhsanMashhadi/MSR2021-ProgramRepair", "", "None"),
    ("DynaMoth", "constraint-based", 2016, "SpoonLabs/nopol", "P6", "Operator"),
    ("FixMiner", "template-based", 2020, "TruX-DTF/fixminer_source", "P2 P7 P9 P10 P11", "DataType Operator"),
    ("GenProg-A", "search-based", 2018, "yyxhdy/arja", "", "None"),
    ("Kali-A", "search-based", 2018, "yyxhdy/arja", "", "None"),
    ("Nopol", "constraint-based", 2017, "SpoonLabs/nopol", "P6", "Operator"),
    ("RSRepair-A", "search-based", 2018, "yyxhdy/arja", "", "None"),
    ("Recoder", "neural", 2021, "pkuzqh/Recoder", "", "None"),
    ("RewardRepair", "neural", 2022, "ASSERT-KTH/RewardRepair", "", "None"),
    ("SequenceR", "neural", 2019, "ASSERT-KTH/sequencer", "", "None"),
    ("SimFix", "search-based", 2018, "xgdsmileboy/SimFix", "P1 P2 P7 P9 P10 P11", "Operator DataType Literal Invocation"),
    ("TBar", "template-based", 2019, "TruX-DTF/TBar", "P1 P2 P3 P5 P6 P7 P8 P9 P10 P11 P12 P13", "Cast Operator Super Array Invocation Literal DataType Return"),
    ("TransplantFix", "search-based", 2022, "DehengYang/TransplantFix", "", "None"),
    ("jGenProg", "search-based", 2016, "SpoonLabs/astor", "", "None"),
    ("jKali", "search-based", 2016, "SpoonLabs/astor", "", "None"),
    ("jMutRepair", "search-based", 2016, "SpoonLabs/astor", "P11", "Operator"),
    ("kPAR", "template-based", 2019, "TruX-DTF/FL-VS-APR", "P1 P2 P3 P7 P10 P11", "Cast Array DataType Operator Invocation"),
];

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    TOOLS.iter().map(|tool| tool.0)
}

/// The default description of one of the 21 tools. Any other tool gets a blank description.
pub(super) fn describe(name: &str) -> Tool {
    let Some(&(_, family, year, repository, patterns, keywords)) = TOOLS.iter().find(|tool| tool.0 == name) else {
        return Tool::default();
    };
    let words = |list: &str| list.split_whitespace().map(String::from).collect();
    Tool {
        family: family.into(),
        link: format!("https://github.com/{repository}"),
        year: Some(year),
        patterns: words(patterns),
        keywords: words(keywords),
        learned: family == "neural",
        language_model: name == "CodeBERT",
        // These tools were trained on GitHub fixes from before their publication. The exact cut-offs are unknown.
        trained_until: (family == "neural").then_some(year),
        ..Tool::default()
    }
}
