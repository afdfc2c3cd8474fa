//! Tests of individual signals, on one small class and its test.

use std::collections::HashSet;

use crate::failure;
use crate::java::SourceFile;
use crate::locate::{Coverage, CoverageFile, Inputs, Model, SIGNALS, Signals, SpectrumFormula};

const CART: &str = "package shop;
class Cart {
  void add(int price) {
    if (price < 0) throw new IllegalArgumentException();
    sum += taxed(price);
  }
  void add(int price, int times) {
    count = times;
  }
  int taxed(int price) {
    int rate = rates.get(0);
    String unused = name;
    if (rate > 0) {
      price /= divisor(rate);
    }
    return price;
  }
  int total() {
    return sum;
  }
  void print() {
    out.println(name);
  }
}";
const TEST: &str = "package shop;
class CartTest {
  @Test void adds() {
    printer.print();
    cart.add(5);
    assertEquals(6, cart.total());
    cart.add(1, 2);
  }
  @Test void refuses() {
    cart.add(-1, 1);
    fail();
  }
}";
const FAILED_CHECK: &str = "java.lang.AssertionError\n at shop.CartTest.adds(CartTest.java:6)";
const THROWN: &str = "java.lang.ArithmeticException\n at shop.Cart.taxed(Cart.java:14)";

/// The lines of Cart on which a signal is above 0.
fn marked(signal: &str, output: &str, report: &str, coverage: Option<&Coverage>) -> Vec<usize> {
    let files = [("src/main/java/shop/Cart.java", CART), ("src/test/java/shop/CartTest.java", TEST)]
        .map(|(name, text)| SourceFile { name: name.into(), text: text.into() });
    let failures = &failure::parse(output).unwrap();
    let inputs = Inputs { files: &files, coverage, failures, report, formula: SpectrumFormula::Ochiai };
    let signals = Signals::gather(&inputs, &mut |_| {}).unwrap();
    let column = super::position(signal).unwrap();
    signals.places.iter().zip(&signals.rows).filter(|(_, row)| row[column] > 0.0).map(|(place, _)| place.1).collect()
}

#[test]
fn calls_are_followed_from_the_failed_check_and_what_fed_it() {
    assert_eq!(marked("reached_from_check", FAILED_CHECK, "", None), [19]);
    assert_eq!(marked("reached_from_checks_input", FAILED_CHECK, "", None), [4, 5, 11, 12, 13, 14, 16, 19]);
    assert_eq!(marked("reached_from_test", FAILED_CHECK, "", None), [4, 5, 11, 12, 13, 14, 16, 19, 22]);
    assert_eq!(marked("sets_field_that_check_reads", FAILED_CHECK, "", None), [5]);
}

#[test]
fn a_bare_fail_stands_for_the_statement_before_it() {
    let output = "java.lang.AssertionError\n at shop.CartTest.refuses(CartTest.java:11)";
    assert_eq!(marked("reached_from_check", output, "", None), [8]);
}

#[test]
fn a_failure_without_frames_is_found_by_its_tests_name() {
    assert_eq!(marked("reached_from_test", "--- shop.CartTest::refuses\njava.lang.AssertionError", "", None), [8]);
}

#[test]
fn a_test_that_has_moved_since_it_ran_is_found_by_its_name() {
    for line in [5, 99] {
        let output = format!("java.lang.AssertionError\n at shop.CartTest.refuses(CartTest.java:{line})");
        assert_eq!(marked("reached_from_test", &output, "", None), [8]);
    }
}

#[test]
fn a_frame_marks_what_guards_feeds_and_follows_it() {
    assert_eq!(marked("at_frame", THROWN, "", None), [14]);
    assert_eq!(marked("guards_frame", THROWN, "", None), [13]);
    assert_eq!(marked("feeds_frame", THROWN, "", None), [11]);
    assert_eq!(marked("after_frame", THROWN, "", None), [16]);
}

#[test]
fn a_plain_word_names_a_method_only_where_it_is_written_as_code() {
    assert_eq!(marked("method_in_report", THROWN, "The total is wrong after print()", None), [22]);
    assert_eq!(marked("caller_like_title", THROWN, "Cannot add", None), [11, 12, 13, 14, 16]);
}

#[test]
fn coverage_tells_the_shortest_failing_path_and_the_branches_that_were_not_taken() {
    let spectra = "name\nshop$Cart#add(int):4\nshop$Cart#add(int):5\nshop$Cart#taxed(int):13\n";
    let file =
        |name: &str, text: &'static str| CoverageFile { name: name.into(), size: 0, reader: Box::new(text.as_bytes()) };
    let files = vec![file("spectra.csv", spectra), file("matrix.txt", "1 1 1 -\n1 0 0 -\n1 1 0 +\n")];
    let coverage = Coverage::read(files, &[], &mut |_| {}).unwrap();
    assert_eq!(marked("on_shortest_failing_path", FAILED_CHECK, "", Some(&coverage)), [4]);
    assert_eq!(marked("branch_not_taken", FAILED_CHECK, "", Some(&coverage)), [4, 13]);
    assert_eq!(marked("check_that_did_not_throw", FAILED_CHECK, "", Some(&coverage)), [4]);
}

#[test]
fn a_model_is_stored_by_the_names_of_its_signals() {
    assert_eq!(super::all().map(|signal| signal.0).collect::<HashSet<&str>>().len(), SIGNALS);
    let stored = serde_json::to_string(Model::shipped()).unwrap();
    assert_eq!(serde_json::from_str::<Model>(&stored).unwrap().joint, Model::shipped().joint);
    let misspelt = serde_json::from_str::<Model>(&stored.replace("near_frame", "near_fame"));
    assert!(misspelt.unwrap_err().to_string().contains("no signal is called near_fame"));
}
