//! Frozen files of every stored format. They are never rewritten: a later release must open them as they are.

use fixpick_core::history::{AttemptKey, History, Outcome};
use fixpick_core::session::{Code, Link, OpenFile, Settings, SharedHistory, from_stored};

use crate::support::*;

fn assert_whole(history: &History) {
    let key = |tool: &str| AttemptKey { origin: "own".into(), bug: "0123456789abcdef".into(), tool: tool.into() };
    let attempt = history.attempts.get(&key("Mender")).unwrap();
    assert_eq!(
        (attempt.outcome, attempt.seconds, attempt.usd, attempt.patch.as_deref()),
        (Outcome::Plausible, Some(12.5), Some(0.25), Some("runs/Mender.diff"))
    );
    assert_eq!(history.attempts.get(&key("TBar")), None);
    let written: serde_json::Value = serde_json::from_str(&history.to_json()).unwrap();
    assert_eq!(written, serde_json::from_str::<serde_json::Value>(&fixture("formats/history-1.json")).unwrap());
}

#[test]
fn history_version_1() {
    assert_whole(&History::from_json(&fixture("formats/history-1.json")).unwrap());
    assert_whole(&SharedHistory::from_stored(&fixture("formats/stored-history-1.json")).unwrap().history);
}

#[test]
fn history_version_2() {
    let history = History::from_json(&fixture("formats/history-2.json")).unwrap();
    let keys: Vec<_> = history.attempts.iter().map(|(key, _)| key).collect();
    assert_eq!(
        keys.iter().map(|key| (key.study(), key.seed())).collect::<Vec<_>>(),
        [("own", Some("1")), ("own", Some("2"))]
    );
    let details = history.details(keys[0]).unwrap();
    assert_eq!(
        (&*details.reason, details.input_tokens, details.output_tokens),
        ("its patch does not compile", Some(900), Some(120))
    );
    let written: serde_json::Value = serde_json::from_str(&history.to_json()).unwrap();
    assert_eq!(written, serde_json::from_str::<serde_json::Value>(&fixture("formats/history-2.json")).unwrap());
}

#[test]
fn code_settings_and_link_version_1() {
    let code: Code = from_stored(&fixture("formats/stored-code-1.json")).unwrap();
    let settings: Settings = from_stored(&fixture("formats/stored-settings-1.json")).unwrap();
    assert_eq!(
        (code.files[0].bytes(), &code.files[0].lines[..], &code.errors[..]),
        (b"int a;\r\nint b;\r\n".to_vec(), &[2][..], "NullPointerException")
    );
    assert_eq!(
        (settings.options.alpha, settings.top_k, settings.options.budget, settings.dynamic_update),
        (0.7, 5, Some(2.0), false)
    );
    assert_eq!(
        Link::from_fragment(&fixture("formats/link-1.txt")).unwrap().unwrap(),
        Link { code, settings, ..Link::default() }
    );
}

#[test]
fn fingerprints_do_not_drift() {
    assert_eq!(analysis("class A { int f(int n) {\nreturn n + 1; //!\n} }").bug.fingerprint, "125a7314b724e7dc");
}

#[test]
fn newer_and_damaged_data_is_refused() {
    assert_refused(from_stored::<Settings>(r#"{"version":2,"value":[]}"#), &["newer"]);
    assert_refused(SharedHistory::from_stored("{oops"), &["damaged"]);
    assert_refused(Link::from_fragment(&fixture("formats/link-1.txt")[..60]).unwrap(), &["link", "cut short"]);
    assert!(Link::from_fragment("#top").is_none());
}

#[test]
fn an_opened_file_gives_back_its_own_bytes() {
    for bytes in [&b"a;\r\nb;"[..], b"\xef\xbb\xbfa;\n", b"a;\r\nb;\n// caf\xe9\r"] {
        let file = OpenFile::from_disk("A.java", bytes).unwrap();
        assert!(file.bytes() == bytes && !file.text.contains('\r'));
    }
}
