//! Tests in real Maven and Gradle projects. A build takes seconds, so each test checks all that its run can show.

mod best_patch;
mod broken;
mod causes;
mod confinement;
mod coverage;
mod gradle;
mod guide;
mod maven;
mod reports;
mod search;
mod second_run;
mod tools_and_models;
mod warm_jvm;

/// The library project's bug, the two tests that it turns red, and a test that is red for another reason.
const FINES: &str = "loans/src/main/java/library/loans/Fines.java";
const GRACE_TESTS: [&str; 2] =
    ["library.desk.ReceiptTest$WhenLate#isFreeOnTheLastDayOfGrace", "library.loans.FinesTest#charges[2]"];
const UNRELATED_TEST: &str = "library.desk.OpeningHoursTest#opensOnSunday";

/// The runs of the parking project's data provider that fail.
const GARAGE_TESTS: [&str; 2] = ["parking.GarageTest#countsFreeSpaces[2]", "parking.GarageTest#countsFreeSpaces[3]"];
const ORDER: &str = "src/main/java/orders/Order.java";

/// The meter's test class with one more test, which passes only if `java.lang` is open, as some mocking libraries need.
const MOCKING_METER_TEST: &str = r#"class MeterTest {
    @Test public void mocks() throws Exception { Object.class.getDeclaredMethod("clone").setAccessible(true); }"#;
