//! The published schema, `docs/history.schema.json`, describes real histories.

use crate::support::*;

fn violations(history: &Value) -> Vec<String> {
    schema::violations(&parse(&read_in_repository("docs/history.schema.json")), history)
}

fn frozen() -> Value {
    parse(&read_in_repository("core/tests/fixtures/formats/history-1.json"))
}

#[test]
fn it_accepts_the_frozen_fixture() {
    assert_eq!(violations(&frozen()), [""; 0]);
}

#[test]
fn it_accepts_an_export() {
    assert_eq!(violations(&parse(&Folder::new().run("history export pepr").stdout)), [""; 0]);
}

#[test]
fn it_rejects_a_wrong_value_an_unknown_key_and_a_missing_key() {
    let mut history = frozen();
    history["attempts"][0]["outcome"] = json!("fixed");
    history["attempts"][0]["colour"] = json!("red");
    history["bugs"][0]["value"]["name"] = json!(7);
    history.as_object_mut().unwrap().remove("version");
    assert_eq!(
        sorted(violations(&history)),
        [" required", "/attempts/0/colour is not allowed", "/attempts/0/outcome enum", "/bugs/0/value/name type"]
    );
}
