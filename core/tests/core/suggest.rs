//! Each schema proposes its fix, and every patch is well formed.

use std::collections::HashSet;

use fixpick_core::java::{Detail, Parser, SourceFile};
use fixpick_core::suggest::{Edit, Patch, PatchSearch, Schema, canonical_code};

use crate::support::*;

const CLASS: &str = "import java.util.List;\nclass A extends Base {\n    int size;\n    void reset() {}\n    Object f(int n, int[] a, String name, List<String> all, boolean done) {\n        BODY\n        return null;\n    }\n}\n";
const BASE: &str =
    "class Base { protected String inherited; private String hidden; void risky() throws java.io.IOException {} }";

fn patches(text: &str) -> Vec<Patch> {
    let files =
        [("A.java", text), ("Base.java", BASE)].map(|(name, text)| SourceFile { name: name.into(), text: text.into() });
    PatchSearch { files: &files, faulty: &[(0, marked_lines(text))], ..Default::default() }.patches(400).unwrap()
}

fn class(body: &str) -> String {
    CLASS.replace("BODY", &format!("{body} //!"))
}

#[test]
fn each_schema_proposes_its_fix_and_all_patches_parse_and_differ() {
    let cases = [
        (Schema::WidenType, "int product = n * size;", "long product = n * size;"),
        (Schema::ChangeReturn, "if (done) return name;", "if (done) return inherited;"),
        (Schema::NullGuard, "all.add(name.trim());", "if (name != null) all.add(name.trim());"),
        (Schema::NullGuard, "String s = name.trim();", "String s = name == null ? null : name.trim();"),
        (Schema::RangeGuard, "size = a[n];", "if (n < a.length) size = a[n];"),
        (Schema::ChangeOperator, "while (n <= size) n++;", "while (n < size) n++;"),
        (Schema::ChangeCondition, "if (n > 0 || n < -9) n++;", "if ((n > 0 || n < -9) && !done) n++;"),
        (Schema::ChangeCondition, "if (n > 0 && done) n++;", "if (n > 0) n++;"),
        (Schema::ChangeCall, "n = name.indexOf('a');", "n = name.lastIndexOf('a');"),
        (Schema::ChangeCall, "n = name.indexOf('a');", "n = name.indexOf('a', size);"),
        (Schema::ChangeCall, "n = name.length() + 2;", "n = inherited.length() + 2;"),
        (Schema::ChangeCall, "n = Math.max(n, 1);", "n = Math.max(n, all.size());"),
        (Schema::InsertCall, "size = n;", "reset(); size = n;"),
        (Schema::WrapCall, "name = name + n;", "name = (name + n).trim();"),
        (Schema::ChangeValue, "size = n;", "size = n - 1;"),
    ];
    for (schema, buggy, fixed) in cases {
        let text = class(buggy);
        let mut seen = HashSet::from([canonical_code(&text).unwrap()]);
        let mut found = None;
        for patch in patches(&text) {
            let patched = patch.edit.applied_to(&text);
            assert!(Parser::default().parse(&patched, Detail::Everything).unwrap().problems().is_empty(), "{patched}");
            let code = canonical_code(&patched).unwrap();
            found = found.or((code == canonical_code(&class(fixed)).unwrap()).then_some(patch.schema));
            assert!(seen.insert(code) && !patch.reasons.is_empty(), "{patched}");
            assert!(!patch.after.contains("hidden") && !patch.after.contains("risky"), "{patched}");
        }
        assert_eq!(found, Some(schema), "{fixed}");
    }
}

#[test]
fn types_rule_candidates_out_and_an_unknown_type_only_lowers_them() {
    let after = |text: &str| {
        patches(text)
            .into_iter()
            .map(|patch| patch.after.trim().trim_end_matches(" //!").to_string())
            .collect::<Vec<_>>()
    };
    let typed = after(&class("size = n;"));
    assert!(typed.contains(&"size = a.length;".into()) && !typed.contains(&"size = name;".into()));
    let untyped =
        after("class A {\n void f(Shape kept, Shape other, Mystery odd, Shape far) {\n  kept = other; //!\n }\n}");
    let place = |code: &str| untyped.iter().position(|other| other == code).unwrap();
    assert!(place("kept = far;") < place("kept = odd;"));
}

#[test]
fn a_static_method_gets_no_instance_members() {
    let all = patches("class A {\n int size;\n static int LIMIT;\n static int f(int n) {\n  return n; //!\n }\n}");
    assert!(
        all.iter().any(|patch| patch.after.contains("LIMIT")) && all.iter().all(|patch| !patch.after.contains("size"))
    );
}

#[test]
fn new_lines_keep_the_files_indentation_and_line_ends() {
    let text = class("name.trim();").replace("    ", "\t").replace('\n', "\r\n");
    assert!(
        patches(&text)
            .iter()
            .any(|patch| patch.edit.replacement == "if (name != null) {\r\n\t\t\tname.trim();\r\n\t\t}")
    );
}

#[test]
fn an_edit_leaves_every_other_byte_alone() {
    let original = b"\xef\xbb\xbf// caf\xe9\r\nf(\"\xe9\", a);";
    let text = fixpick_core::java::decode_source(original);
    let start = text.find("f(").unwrap();
    let edit = Edit { range: start..text.len(), replacement: format!("if (b) {}", &text[start..]) };
    assert_eq!(edit.applied_to_bytes(original).unwrap(), b"\xef\xbb\xbf// caf\xe9\r\nif (b) f(\"\xe9\", a);");
    assert_refused(edit.applied_to_bytes(b"\xff\xfea\0"), &["UTF-16"]);
}

#[test]
fn a_latin_1_file_gets_the_patches_of_its_utf_8_twin() {
    let text = class("done = name.startsWith(\"ä\") || name.endsWith(\"ö\");");
    let to_latin_1 = |text: &str| text.chars().map(|letter| u8::try_from(letter).unwrap()).collect::<Vec<_>>();
    let latin_1 = to_latin_1(&text);
    let of_latin_1 = patches(&SourceFile::from_bytes("A.java", &latin_1).text);
    let patched: Vec<_> = of_latin_1.iter().map(|patch| patch.edit.applied_to_bytes(&latin_1).unwrap()).collect();
    let expected: Vec<_> = patches(&text).iter().map(|patch| to_latin_1(&patch.edit.applied_to(&text))).collect();
    assert!(expected.contains(&to_latin_1(&class("done = name.endsWith(\"ö\");"))));
    assert_eq!(patched, expected);
}

#[test]
fn a_queue_gives_the_same_patches_a_few_at_a_time() {
    let files = [SourceFile::from_bytes("A.java", class("if (n > 0 && done) size = a[n];").as_bytes())];
    let search = PatchSearch { files: &files, faulty: &[(0, marked_lines(&files[0].text))], ..Default::default() };
    let (mut queue, mut taken) = (search.queue(100).unwrap(), Vec::new());
    while let Some(bound) = queue.best_score() {
        let batch = search.next_patches(&mut queue, 30).unwrap();
        assert!(batch.iter().all(|patch| patch.score <= bound));
        taken.extend(batch);
    }
    assert_eq!((taken.len(), &taken), (100, &search.patches(100).unwrap()));
}

#[test]
fn equality_ignores_only_redundant_syntax() {
    let code = |statement: &str| canonical_code(&class(statement)).unwrap();
    assert_eq!(code("if ((n < 0) || (done)) { this.size = 1; }"), code("if (n < 0 || done) size = 1;"));
    assert_ne!(code("n = (n + 1) * 2;"), code("n = n + 1 * 2;"));
    assert_ne!(code("if (done) { n++; size++; }"), code("if (done) n++; size++;"));
}

#[test]
fn huge_statements_end_the_search_without_a_crash() {
    assert!(patches(&class(&format!("n = {}1{};", "(".repeat(10_000), ")".repeat(10_000)))).is_empty());
}
