//! Coverage of code that runs once, and of code that JaCoCo cannot follow.

use crate::support::project::*;
use crate::support::*;

const RATES: &str = "package meter;
class Rates {
    private static Rates instance;
    private final int gross;
    private String note;
    Rates(int net) { gross = net - tax(); }
    static int tax() { return 90; }
    static Rates shared() {
        if (instance == null) {
            instance = new Rates(400);
        }
        return instance;
    }
    int gross() { return gross; }
    String note() { return note; }
    void setNote(String text) { note = text; }
    static int unrelated() { return 1; }
}
";

const RATES_TEST: &str = r#"package meter;
@org.junit.FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING)
public class RatesTest {
    @org.junit.Test public void first() { Rates.shared(); Rates.unrelated(); Table.size(0); }
    @org.junit.Test public void second() { org.junit.Assert.assertEquals(490, Rates.shared().gross()); }
    @org.junit.Test public void setsANote() { new Rates(1).setNote("paid"); }
    @org.junit.Test public void withoutANote() { org.junit.Assert.assertNotNull(new Rates(2).note()); }
}
"#;

#[test]
fn a_lazy_singleton_counts_for_its_users_and_lost_coverage_is_reported() {
    let folder = maven_project("meter");
    folder.write("src/main/java/meter/Rates.java", RATES);
    folder.write("src/test/java/meter/RatesTest.java", RATES_TEST);
    // With JaCoCo's probes, this method would be too long for the JVM.
    let branches = "if (n > 9) n++;\n".repeat(6_000);
    let table = format!("package meter; class Table {{ static int size(int n) {{\n{branches} return n; }} }}");
    folder.write("src/main/java/meter/Table.java", table);

    let result = folder.json("cover -o ../coverage");
    assert_like(&result["warnings"], json!([matching("coverage is lost for src/main/java/meter/Table.java,")]));
    let [spectra, tests, matrix] =
        ["spectra.csv", "tests.csv", "matrix.txt"].map(|name| folder.read(&format!("../coverage/{name}")));
    assert_lacks(&spectra, "Table");
    let lines_run_by = |test: &str| {
        let row = tests.lines().skip(1).zip(matrix.lines()).find(|(name, _)| name.contains(test)).unwrap().1;
        let run = spectra.lines().skip(1).zip(row.split(' ')).filter(|(_, has_run)| *has_run == "1");
        sorted(run.map(|(line, _)| line.rsplit(':').next().unwrap().parse::<usize>().unwrap()))
    };
    assert_eq!(lines_run_by("#second"), [6, 7, 9, 10, 12, 14]);
    // This test makes its own object, so it owes nothing to the test that set a note.
    assert_eq!(lines_run_by("#withoutANote"), [6, 7, 15]);
}
