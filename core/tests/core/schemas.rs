//! Each published family of small fixes is proposed, with ingredients from the project and the failing test.

use fixpick_core::java::{Library, SourceFile};
use fixpick_core::suggest::{PatchSearch, canonical_code};

use crate::support::*;

const CLASS: &str = "import java.util.*;
class A {
    enum Mode { FAST, SLOW, SAFE }
    int size;
    boolean isOpen;
    void reset() {}
    void setSize(int size) {}
    static String clean(String text) { return text; }
    Object f(int n, byte[] a, String name, List<String> all, Object item, Mode mode) {
        BODY
        return name;
    }
}";
const TEST: &str = "import org.junit.Test;
class ATest {
    @Test(expected = IllegalStateException.class)
    public void skipsVideo() {
        assertEquals(\"a; b\", render(\"<video>\"));
    }
}";
const OUTPUT: &str = "--- ATest::skipsVideo\norg.junit.ComparisonFailure: expected:<a[;] b> but was:<a[,] b>\n\tat ATest.skipsVideo(ATest.java:5)";

fn schema_that_makes(buggy: &str, fixed: &str, others: &[(&str, &str)]) -> Option<String> {
    let (files, wanted) =
        ([&[("A.java", buggy), ("ATest.java", TEST)], others].concat(), canonical_code(fixed).unwrap());
    let mut found = patched(&files, OUTPUT, 1_500).into_iter();
    found.find(|(_, text)| canonical_code(text).unwrap() == wanted).map(|patch| patch.0)
}

#[test]
fn each_family_is_proposed() {
    let cases = [
        (
            "change-type",
            "Map<String, String> m = new HashMap<>(); //!",
            "Map<String, String> m = new LinkedHashMap<>();",
        ),
        ("change-type", "long big = (int) 3e10; //!", "long big = (long) 3e10;"),
        ("change-operator", "size = a[n++]; //!", "size = a[++n];"),
        ("change-operator", "isOpen = name == item; //!", "isOpen = name.equals(item);"),
        ("change-operator", "isOpen = item instanceof String; //!", "isOpen = item != null;"),
        ("change-arithmetic", "size = 4 * n - 1; //!", "size = 4 * (n - 1);"),
        ("change-arithmetic", "size = a[n]; //!", "size = a[n] & 0xff;"),
        ("change-arithmetic", "double half = n / 2; //!", "double half = n / 2.0;"),
        ("change-literal", "isOpen = true; //!", "isOpen = false;"),
        ("change-literal", "name += \", \"; //!", "name += \"; \";"),
        ("change-literal", "String[] tags = {\"a\", \"wbr\"}; //!", "String[] tags = {\"a\", \"video\", \"wbr\"};"),
        ("null-guard", "size = name.length(); //!", "if (name == null) { name = \"\"; } size = name.length();"),
        ("range-guard", "size = 9 / n; //!", "if (n == 0) throw new IllegalStateException(); size = 9 / n;"),
        ("cast-guard", "name = (String) item; //!", "if (item instanceof String) name = (String) item;"),
        ("delete-statement", "reset(); //!", ""),
        ("delete-statement", "reset(); //!\n n++; //!", ""),
        ("delete-statement", "if (isOpen) { //!\n reset();\n }", "reset();"),
        ("delete-statement", "if (isOpen) reset();\n else if (n > 0) n++; //!", "if (isOpen) reset();"),
        ("move-statement", "reset();\n n++; //!", "n++; reset();"),
        ("unwrap-call", "all.add(name.trim()); //!", "all.add(name);"),
        ("wrap-call", "all.add(name.trim()); //!", "all.add(clean(name.trim()));"),
        ("wrap-call", "size = n - 2; //!", "size = Math.max(n - 2, 0);"),
        ("wrap-call", "List<String> own = all; //!", "List<String> own = new ArrayList(all);"),
        (
            "change-case",
            "switch (mode) {\n case FAST: //!\n reset();\n }",
            "switch (mode) { case SAFE: case FAST: reset(); }",
        ),
        (
            "change-case",
            "switch (mode) {\n case FAST -> //!\n reset();\n }",
            "switch (mode) { case FAST, SLOW -> reset(); }",
        ),
        ("change-call", "name = name.substring(n, size); //!", "name = name.substring(size, n);"),
        ("change-call", "name = name.substring(n, size); //!", "name = name.substring(n);"),
        ("change-condition", "if (mode == Mode.FAST) n++; //!", "if (mode == Mode.FAST || mode == Mode.SAFE) n++;"),
        ("change-condition", "if (n > 0 || n < -9) n++; //!", "if (isOpen && (n > 0 || n < -9)) n++;"),
        (
            "change-condition",
            "if (name.startsWith(\"0x\")) n++; //!",
            "if (name.startsWith(\"0x\") || name.startsWith(\"0X\")) n++;",
        ),
        ("replace-statement", "while (n > 0) {\n break; //!\n }", "while (n > 0) { continue; }"),
        ("replace-statement", "this.size = n; //!", "setSize(n);"),
        ("wrap-statement", "reset(); //!", "if (isOpen) reset();"),
        ("insert-statement", "reset(); //!", "reset(); isOpen = false;"),
        ("insert-statement", "while (n > 0) {\n n--; //!\n }", "while (n > 0) { n--; break; }"),
        ("insert-guard", "all.add(name); //!", "if (name.isEmpty()) return null; all.add(name);"),
        ("insert-guard", "setSize(n); //!", "if (n > size) n = size; setSize(n);"),
    ];
    let found = cases.map(|(_, buggy, fixed)| {
        (
            schema_that_makes(&CLASS.replace("BODY", buggy), &CLASS.replace("BODY", fixed), &[]).unwrap_or_default(),
            fixed,
        )
    });
    let wrong: Vec<_> =
        found.iter().zip(cases).filter(|(found, case)| found.0 != case.0).map(|(found, _)| found).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn whole_members_change_too() {
    let cases = [
        ("conditional", "int f(int n) {\nreturn n; //!\n}", "int f(int n) { return n < 0 ? 0 : n; }"),
        ("change-modifier", "int size; //!", "volatile int size;"),
        ("change-modifier", "void f() { //!\n}", "synchronized void f() {}"),
        ("change-type", "float f(int n) { //!\nreturn n; }", "int f(int n) { return n; }"),
        ("delete-statement", "public int hashCode() { //!\nreturn 1; }", ""),
    ];
    for (schema, buggy, fixed) in cases {
        let [buggy, fixed] = [buggy, fixed].map(|member| format!("class A {{\n{member}\n}}"));
        assert_eq!(schema_that_makes(&buggy, &fixed, &[]).as_deref(), Some(schema), "{fixed}");
    }
}

#[test]
fn similar_code_of_another_file_is_borrowed_under_this_files_names() {
    let other = "class B {\n String tidy(String line) {\n  if (line.indexOf('#') > 3) return line.substring(3);\n  return line.toLowerCase();\n }\n}";
    let buggy = "class A {\n String f(String name) {\n  return name.toLowerCase(); //!\n }\n}";
    let fixed = buggy.replace("  return", "if (name.indexOf('#') > 3) return name.substring(3); return");
    assert!(schema_that_makes(buggy, &fixed, &[("B.java", other)]).is_some());
    assert_eq!(schema_that_makes(buggy, &fixed, &[]), None);
}

#[test]
fn one_patch_mends_sibling_places_whether_or_not_they_are_marked() {
    let text = "class A {\n int f(int n, int most) {\n  if (n < most) return 1; //!\n  return 0;\n }\n int g(int n, int most) {\n  SECOND\n  return 2;\n }\n}";
    for second in ["while (n < most) n++; //!", "if (n < most) return 1; //!"] {
        let buggy = text.replace("SECOND", second);
        assert!(schema_that_makes(&buggy, &buggy.replace(" < ", " <= "), &[]).is_some(), "{second}");
    }
    let twins = text.replace("SECOND", "if (n < most) return 1; //!");
    let files = [SourceFile { name: "A.java".into(), text: twins.clone() }];
    let found = PatchSearch { files: &files, faulty: &[(0, vec![3])], ..Default::default() }.patches(100).unwrap();
    let both = found.iter().find(|found| found.edit.applied_to(&twins) == twins.replace(" < ", " <= ")).unwrap();
    assert_eq!((both.places.len(), both.before.lines().count()), (2, 2));
}

#[test]
fn lombok_and_records_have_their_generated_members() {
    let user = "class A {\n int area(Pen pen) {\n  return pen.getWidth() * 2; //!\n }\n}";
    let cases = [
        ("@Data class Pen { private int width; private int height; }", "getHeight()", true),
        ("class Pen { @Getter private int width, height; }", "getHeight()", true),
        ("@Getter class Pen { int width; @Getter(AccessLevel.NONE) private int height; }", "getHeight()", false),
        ("class Pen { private int width; private int height; }", "getHeight()", false),
        ("record Pen(int height) { int getWidth() { return 1; } }", "pen.height()", true),
    ];
    for (pen, code, is_known) in cases {
        let found = patched(&[("A.java", user), ("Pen.java", pen)], "", 50);
        assert_eq!(found.iter().any(|(_, text)| text.contains(code)), is_known, "{pen}");
    }
}

#[test]
fn a_library_tells_of_the_types_that_no_file_declares() {
    struct Jar;
    impl Library for Jar {
        fn signatures(&self, class: &str) -> Option<String> {
            match class {
                "lib.Shop" => Some("T Shop lib\nM - Till till\nI lib.money.Till\n".into()),
                "lib.money.Till" => Some("T Till lib.money\nM - int gross\nM - int net\n".into()),
                _ => None,
            }
        }
    }
    let text = "import lib.Shop;\nclass A {\n int f(Shop shop) {\n  return shop.till().gross();\n }\n}";
    let files = [SourceFile { name: "A.java".into(), text: text.into() }];
    let has_net = |search: &PatchSearch| search.patches(20).unwrap().iter().any(|found| found.after.contains(".net()"));
    let mut search = PatchSearch { files: &files, faulty: &[(0, vec![4])], ..Default::default() };
    assert!(!has_net(&search));
    search.library = Some(&Jar);
    assert!(has_net(&search));
}

#[test]
fn a_dropped_guard_may_be_the_opposite_of_a_test_elsewhere() {
    let class = "class A { Version version;
        int major() { if (!version.tags().isEmpty()) { return 0; } return 1; }
        int next(int patch) {
            patch = patch + 1; //!
            return patch;
        } }
        class Version { java.util.List<String> tags() { return null; } }";
    let patches = patched(&[("A.java", class)], "", 5_000);
    assert!(
        patches
            .iter()
            .any(|(schema, text)| schema == "wrap-statement" && text.contains("if (version.tags().isEmpty())"))
    );
}
