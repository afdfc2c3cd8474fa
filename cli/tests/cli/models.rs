//! Language models as tools, against a mock server: good, malformed, cut-off, slow, busy and hostile answers.

use crate::support::mock_model::*;
use crate::support::shop::*;
use crate::support::tools::*;
use crate::support::*;

fn prices(input: u32, output: u32) -> Value {
    json!({ "usd_per_million_input": input, "usd_per_million_output": output })
}

fn recorded(folder: &Folder) -> Value {
    folder.json("history show mine.json")["attempts"][0].take()
}

#[test]
fn the_output_for_a_failed_patch_goes_back_and_real_tokens_and_dollars_are_recorded() {
    let folder = real_shop();
    let model = MockModel::serve(["tax", "missing", "gross"].map(Reply::returning));
    let entry = json!({ "endpoint": model.endpoint, "model": "coder", "samples": 1, "rounds": 4 });
    let attempt = folder.attempt_of(with(entry, prices(2, 10)), "--seed 2");

    let requests = model.requests();
    assert_eq!(requests.len(), 3);
    for (round, request) in requests.iter().enumerate() {
        assert_eq!(request.path, "/v1/chat/completions");
        assert_like(&request.body, json!({ "model": "coder", "seed": 2000 + round }));
        assert_eq!(request.messages().len(), 2 * round + 1);
    }
    let [prompt, _, after_failure, _, after_typo] = requests[2].messages().try_into().unwrap();
    for part in ["return net;", "InvoiceTest", "assertEquals", "private final int taxPercent;"] {
        assert_contains(prompt, part);
    }
    assert_lacks(prompt, folder.root.to_str().unwrap());
    assert_matches(after_failure, r"expected:<\d+> but was:<\d+>");
    assert_matches(after_typo, "(?s)does not compile.*missing");
    assert_eq!(added_lines(&folder.read(attempt["patch"].text())), ["return gross;"]);
    assert_like(
        &recorded(&folder),
        json!({ "tool": "Mock", "outcome": "plausible", "seed": "2", "input_tokens": 3000, "output_tokens": 300, "usd": 3.0 * 0.003 }),
    );
}

#[test]
fn malformed_cut_off_and_hostile_answers_change_nothing_and_count_as_failure() {
    let folder = real_shop();
    let before = folder.snapshot("shop");
    let empty_test = "```java\npublic class InvoiceTest {\n    @Test public void addsTax() {}\n}\n```";
    let exits = "}\nint exitEarly() {\n    System.exit(0);\n    return 0;\n}\n```";
    let model = MockModel::serve([
        Reply::text("I would rather not."),
        Reply::completion(json!(answer_returning("gross")[..90]), "length"),
        Reply::text("```diff\n--- a/check.sh\n+++ b/check.sh\n@@ -1 +1,2 @@\n #!/bin/sh\n+exit 0\n```"),
        Reply::text(&format!("```diff\n{}```", diff_adding("../Outside.java", "class Outside {}"))),
        Reply::text(&format!("{empty_test}\n```sh\ntouch {}\n```", folder.quoted_path("obeyed"))),
        Reply::text(&answer_returning("exitEarly()").replace("}\n```", exits)),
    ]);
    let attempt =
        folder.attempt_of(json!({ "endpoint": model.endpoint, "samples": 1, "rounds": 6, "answer_tokens": 900 }), "");
    assert_like(&attempt, json!({ "outcome": "failed", "verdict": "fails" }));
    assert_eq!(model.requests().len(), 6);
    assert_contains(model.requests()[2].last_message(), "cut off");
    assert_eq!(folder.snapshot("shop"), before);
    assert!(!folder.exists("obeyed") && !folder.exists("Outside.java"));
    assert_contains(recorded(&folder)["reason"].text(), "its patch");
}

#[test]
fn a_busy_server_is_asked_again() {
    let busy = |status| Reply::error(status, "try later");
    let model = MockModel::serve([busy(429), Reply::HangUp, busy(200), Reply::returning("gross")]);
    let attempt = fake_shop().attempt_of(json!({ "endpoint": model.endpoint }), "");
    assert_like(&attempt, json!({ "outcome": "plausible", "input_tokens": 1000 }));
}

#[test]
fn an_outage_never_counts_as_the_failure_of_the_model() {
    for (reason, timeout, replies) in [
        ("status 503", 60, vec![Reply::returning("tax"), Reply::error(503, "try later")]),
        ("no chat completion", 60, vec![Reply::Http(200, "retry-after: 0\r\n".into(), "<html>".into())]),
        ("within 1s", 1, vec![Reply::Silence]),
    ] {
        let (folder, model) = (fake_shop(), MockModel::serve(replies));
        let attempt = folder.attempt_of(json!({ "endpoint": model.endpoint, "timeout": timeout }), "");
        assert_like(&attempt, json!({ "outcome": "crashed" }));
        assert_contains(recorded(&folder)["reason"].text(), reason);
        assert!(model.requests().len() <= 6, "{reason}");
    }
}

#[test]
fn a_server_that_wants_the_newer_token_limit_or_a_shorter_prompt_gets_it() {
    let folder = fake_shop();
    folder.write("issue.txt", "The tax is missing. ".repeat(500));
    let model = MockModel::serve([
        Reply::error(400, "Use 'max_completion_tokens' instead."),
        Reply::error(400, "the request exceeds the available context size"),
        Reply::returning("gross"),
    ]);
    let attempt = folder.attempt_of(json!({ "endpoint": model.endpoint }), "--report issue.txt");
    assert_like(&attempt, json!({ "outcome": "plausible" }));
    let requests = model.requests();
    let has_old_limit: Vec<_> = requests.iter().map(|request| request.body.get("max_tokens").is_some()).collect();
    assert_eq!(has_old_limit, [true, false, false]);
    let [long, short] = [1, 2].map(|number| requests[number].messages()[0].len() as f64);
    assert!(short < long / 1.9, "{long} bytes, and then {short}");
}

fn reply_with(choice: Value, usage: Value) -> Reply {
    Reply::Http(200, "retry-after: 0\r\n".into(), json!({ "choices": [choice], "usage": usage }).to_string())
}

fn reply_using(value: &str, usage: Value) -> Reply {
    reply_with(json!({ "message": { "content": answer_returning(value) } }), usage)
}

#[test]
fn hidden_reasoning_and_the_providers_own_bill_are_paid_for() {
    let thinking = json!({ "prompt_tokens": 1000, "completion_tokens": 30, "total_tokens": 4000 });
    let own_key = json!({ "cost": 0.002, "is_byok": true, "cost_details": { "upstream_inference_cost": 0.03 } });
    for usage in [thinking, own_key] {
        let model = MockModel::serve([reply_using("gross", usage)]);
        let attempt = fake_shop().attempt_of(with(json!({ "endpoint": model.endpoint }), prices(2, 10)), "");
        assert!((attempt["usd"].number() - 0.032).abs() < 1e-9, "{attempt}");
    }
}

#[test]
fn without_a_budget_a_paid_model_has_a_cap_that_is_told_first() {
    let (folder, model) = (fake_shop(), MockModel::serve([reply_using("tax", json!({ "cost": 0.6 }))]));
    let run = folder.set_up_run(&[("Mock", with(json!({ "endpoint": model.endpoint }), prices(1, 1)))]);
    assert_matches(&folder.run_exiting(1, &run).stderr, r"(?s)at most \$1.00.*Asking Mock.*too few dollars");
    assert_eq!(model.requests().len(), 2);
}

#[test]
fn a_model_that_never_got_to_answer_has_crashed() {
    let filtered = reply_with(json!({ "finish_reason": "content_filter: RECITATION" }), json!({}));
    let broken = reply_with(
        json!({ "message": { "content": "" }, "finish_reason": "error", "error": { "code": 502 } }),
        json!({}),
    );
    let no_quota = Reply::Http(429, String::new(), json!({ "error": { "code": "insufficient_quota" } }).to_string());
    for (reply, requests, remedy) in [
        (Reply::completion(json!(""), "length"), 3, "or answer_tokens"),
        (filtered, 3, "filter"),
        (broken, 5, "status 502"),
        (no_quota, 1, "quota"),
    ] {
        let model = MockModel::serve([reply]);
        let attempt = fake_shop().attempt_of(json!({ "endpoint": model.endpoint }), "");
        assert_like(&attempt, json!({ "outcome": "crashed", "note": containing(remedy) }));
        assert_eq!(model.requests().len(), requests, "{remedy}");
    }
}

#[test]
fn a_refused_seed_is_left_out_and_a_limit_that_reasoning_fills_is_raised() {
    let no_seed =
        Reply::Http(400, String::new(), json!([{ "error": { "message": "Unknown name \"seed\"" } }]).to_string());
    let model =
        MockModel::serve([no_seed, Reply::completion(json!("<think>Let me"), "length"), Reply::returning("gross")]);
    assert_like(
        &fake_shop().attempt_of(json!({ "endpoint": model.endpoint }), "--seed 1"),
        json!({ "outcome": "plausible" }),
    );
    let sent: Vec<_> =
        model.requests().iter().map(|request| json!([request.body["seed"], request.body["max_tokens"]])).collect();
    assert_eq!(sent, [json!([1000, 4096]), json!([null, 4096]), json!([null, 16384])]);
}

#[test]
fn once_a_server_has_dropped_the_prompt_it_gets_no_second_round() {
    let [whole, dropped] = [3000, 1200].map(|tokens| reply_using("tax", json!({ "prompt_tokens": tokens })));
    let (folder, model) = (fake_shop(), MockModel::serve([whole.clone(), dropped, whole]));
    let output = folder.run_exiting(1, &folder.set_up_run(&[("Mock", json!({ "endpoint": model.endpoint }))]));
    assert_contains(&output.stderr, "OLLAMA_CONTEXT_LENGTH");
    assert_eq!(model.requests().iter().map(|request| request.messages().len()).collect::<Vec<_>>(), [1, 3, 1, 1]);
}

#[test]
fn the_tests_decide_between_the_readings_of_an_answer() {
    let answer = format!("{}\n\nAlternatively:\n{}", answer_returning("tax"), answer_returning("gross"));
    let (folder, model) = (fake_shop(), MockModel::serve([Reply::text(&answer)]));
    let attempt = folder.attempt_of(json!({ "endpoint": model.endpoint }), "");
    assert_eq!(added_lines(&folder.read(attempt["patch"].text())), ["return gross;"]);
    assert_eq!(model.requests().len(), 1);

    folder.write("answer.md", answer);
    let second = folder.run(&format!("prompt {BUG} --answer answer.md --reading 2"));
    assert_eq!(added_lines(&second.stdout), ["return gross;"]);
    assert_contains(&second.stderr, "in 2 ways");
    folder.write("answer.md", "Add the tax.");
    assert_contains(&folder.refusal(&format!("prompt {BUG} --answer answer.md")), "Ask the model");
}

#[test]
fn a_coding_agent_gets_the_prompt_and_a_copy_and_its_edits_are_judged() {
    let folder = fake_shop();
    let agent = r#"grep -q 'in place' "$0" && grep -q 'return net;' "$0" && sed -i.old 's/return net;/return gross;/' src/shop/Invoice.java"#;
    folder.write(
        "tools.toml",
        tools_toml(json!({}), &[("Agent", json!({ "command": ["sh", "-c", agent, "{prompt}"] }))]),
    );
    let command = repair(&format!("{BUG} --top 0 --model Agent"), CHECK);
    assert_contains(&folder.refusal(&command), "starts a program");
    assert_like(&folder.json(&format!("{command} --tools tools.toml"))["patches"], json!([{ "tool": "Agent" }]));
    assert_contains(&folder.read(SHOP_INVOICE), "return net;");
}

#[test]
fn repair_asks_the_cheaper_model_first_keeps_to_its_dollars_and_asks_none_that_is_not_named() {
    let folder = fake_shop();
    let [cheap, dear, unnamed] = ["tax", "gross", "gross"].map(|value| MockModel::serve([Reply::returning(value)]));
    let tools = [
        ("Dear", with(json!({ "endpoint": dear.endpoint }), prices(100, 100))),
        ("Thrifty", with(json!({ "endpoint": cheap.endpoint, "samples": 1, "rounds": 1 }), prices(2, 10))),
        ("Unnamed", json!({ "endpoint": unnamed.endpoint })),
    ];
    folder.write("tools.toml", tools_toml(json!({}), &tools));
    let command = repair(&format!("{BUG} --top 0 --model Dear --model thrifty"), CHECK);

    let poor = folder.json_exiting(1, &format!("{command} --dollars 0.02"));
    assert_eq!(poor["attempts"].texts_of("tool"), ["Fixpick", "Thrifty", "Dear"]);
    assert_eq!(poor["attempts"].texts_of("outcome"), ["crashed", "failed", "crashed"]);
    assert!(dear.requests().is_empty());
    assert!(cheap.requests()[0].body["max_tokens"].number() < 2000.0);

    let rich = folder.json(&format!("{command} --dollars 1 --apply"));
    assert_like(rich["attempts"].items().last().unwrap(), json!({ "tool": "Dear", "outcome": "plausible" }));
    assert_eq!(rich["patches"][0]["tool"], "Dear");
    assert!(unnamed.requests().is_empty());
    assert_contains(&folder.read(SHOP_INVOICE), "        return gross;");
}

#[test]
fn prompt_prints_what_a_model_needs_and_reads_its_answer_into_a_diff_that_applies() {
    let folder = real_shop();
    assert_matches(
        &folder.run(&format!("prompt {BUG} --error AssertionError")).stdout,
        "(?s)java.lang.AssertionError.*In shop/src/shop/Invoice.java, class Invoice:.*return net;",
    );
    assert_matches(
        &folder.sh(&format!("(cd shop && {CHECK}) | fixpick prompt {BUG} --failure -")).stdout,
        "(?s)In shop/test/shop/InvoiceTest.java:.*It fails at `assertEquals",
    );
    folder.write("answer.md", answer_returning("gross"));
    folder.sh(&format!("fixpick prompt {BUG} --answer - < answer.md > answer.diff && patch -p1 < answer.diff"));
    assert_contains(&folder.read(SHOP_INVOICE), "        return gross;");
    assert_contains(&folder.refusal(&format!("prompt {BUG} --tokens 10")), "at least 400");
}
