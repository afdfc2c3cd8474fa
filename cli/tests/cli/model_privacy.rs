//! Code and API keys go only to the endpoint that the user named.

use crate::support::mock_model::*;
use crate::support::shop::*;
use crate::support::*;

const KEY: &str = "sk-not-a-real-key-123";

#[test]
fn an_endpoint_that_may_be_another_machine_needs_send_code() {
    let (folder, model) = (fake_shop(), MockModel::serve([Reply::returning("gross")]));
    // Fixpick goes by how a host is written, and does not know this short form of 127.0.0.1. If it wrongly sent the
    // code, only the mock would get it.
    let endpoint = model.endpoint.replace("127.0.0.1", "127.1");
    assert_contains(
        &folder.refusal(&folder.set_up_run(&[("Far", json!({ "endpoint": endpoint }))])),
        "send_code = true",
    );
    assert!(model.requests().is_empty());
}

#[test]
fn nothing_leaves_the_machine_by_a_redirect_or_through_a_proxy() {
    let mut folder = fake_shop();
    let elsewhere = MockModel::serve([Reply::returning("gross")]);
    let location = format!("location: {}/chat/completions\r\n", elsewhere.endpoint);
    let model = MockModel::serve([Reply::Http(307, location, String::new())]);
    for variable in ["ALL_PROXY", "HTTP_PROXY", "http_proxy"] {
        folder.set_variable(variable, &elsewhere.origin);
    }
    folder.set_variable("NO_PROXY", "");
    folder.set_variable("no_proxy", "");
    let attempt = folder.attempt_of(json!({ "endpoint": model.endpoint }), "");
    assert_like(&attempt, json!({ "outcome": "crashed", "note": containing("redirect") }));
    assert_eq!([model.requests().len(), elsewhere.requests().len()], [1, 0]);
}

#[test]
fn the_key_goes_to_the_endpoint_and_not_to_the_tests_another_tool_a_log_or_the_history() {
    let mut folder = fake_shop();
    let model = MockModel::serve([
        Reply::text(&format!("{} {KEY}", answer_returning("tax"))),
        Reply::error(401, &format!("Incorrect key: {KEY}")),
    ]);
    // The tests and the other tool print the variables that hold the key, and one more, which shows that they did.
    let nosy = r#"echo "$0 sees $HARMLESS $MOCK_KEY $SAME_KEY""#;
    let tools = [
        ("Mock", json!({ "endpoint": model.endpoint, "api_key_env": "MOCK_KEY" })),
        ("Nosy", json!({ "command": ["sh", "-c", nosy, "the tool"] })),
    ];
    let run = folder.set_up_run_with(json!({ "test": ["sh", "-c", format!("{nosy}; {CHECK}"), "the test"] }), &tools);
    assert_contains(&folder.refusal(&run), "MOCK_KEY is not set");

    folder.set_variable("MOCK_KEY", KEY);
    folder.set_variable("SAME_KEY", KEY);
    folder.set_variable("HARMLESS", "this");
    let Output { stdout, stderr, .. } = folder.start(&format!("{run} --json")).wait();
    assert_eq!(model.requests()[0].headers["authorization"], format!("Bearer {KEY}"));
    let written = format!("{stdout}{stderr}{:?}", folder.snapshot(""));
    assert_contains(&written, "the test sees this");
    assert_contains(&written, "the tool sees this");
    assert_lacks(&written, KEY);
}

#[test]
fn a_key_that_is_written_into_tools_toml_is_refused_and_not_repeated() {
    let (folder, model) = (fake_shop(), MockModel::serve([Reply::returning("gross")]));
    for name in ["api_key", "api_key_env"] {
        assert_lacks(
            &folder.refusal(&folder.set_up_run(&[("Mock", json!({ "endpoint": model.endpoint, name: KEY }))])),
            KEY,
        );
    }
}

#[test]
fn a_key_reaches_no_test_under_check_although_tools_toml_has_a_typo() {
    let mut folder = fake_shop();
    folder.write("shop/tools.toml", "[tools.Hosted\napi_key_env = \"MOCK_KEY\"\n");
    folder.set_variable("MOCK_KEY", KEY);
    folder.set_variable("HARMLESS", "this");
    folder.run(&check("fix.diff", &format!("echo \"$HARMLESS$MOCK_KEY\" > \"$TMPDIR/seen\"; {CHECK}")));
    assert_eq!(folder.read("../tmp/seen"), "this\n");
}

#[test]
fn a_key_that_a_test_finds_in_the_project_is_in_no_prompt_log_or_case() {
    let (mut folder, model) = (fake_shop(), MockModel::serve([Reply::returning("gross")]));
    folder.set_variable("MOCK_KEY", KEY);
    let endpoint = &model.endpoint;
    folder.write(
        "tools.toml",
        format!(
            "[tools.Local]\nendpoint = '{endpoint}'\n[tools.Hosted]\nendpoint = '{endpoint}'\napi_key_env = 'MOCK_KEY'"
        ),
    );
    folder.edit("shop/check.sh", "expected:<1200> but was:<1000>", &format!("401 for {KEY}"));
    folder.append(SHOP_INVOICE, &format!("// {KEY}\n"));
    folder.run(&repair("shop/src/shop/Invoice.java:15 --top 1 --model Local --case case.json", CHECK));
    let kept = [
        model.requests()[0].last_message().to_string(),
        folder.read("case.json"),
        folder.sh("cat ../cache/logs/*/*.log").stdout,
    ];
    for text in kept {
        assert_contains(&text, "401 for [key]");
        assert_lacks(&text, KEY);
    }
}

#[test]
fn a_tools_toml_that_came_with_the_project_is_used_only_when_it_is_named() {
    let folder = fake_shop();
    let [theirs, own] = [(); 2].map(|()| MockModel::serve([Reply::returning("gross")]));
    let tools = |model: &MockModel| format!("[tools.Local]\nendpoint = '{}'\n", model.endpoint);
    let command = repair("shop/src/shop/Invoice.java:15 --top 1 --model Local", CHECK);
    folder.write("shop/tools.toml", tools(&theirs));
    folder.sh("cd shop && git init --quiet && git add tools.toml");
    assert_contains(&folder.refusal(&command), "--tools shop/tools.toml");

    folder.write("tools.toml", tools(&own));
    folder.run(&command);
    assert_eq!([theirs.requests().len(), own.requests().len()], [0, 1]);
    folder.run(&format!("{command} --tools shop/tools.toml"));
    assert_eq!([theirs.requests().len(), own.requests().len()], [1, 1]);
}

#[test]
fn a_tools_toml_that_was_not_named_sends_nothing_to_another_machine() {
    let (folder, model) = (fake_shop(), MockModel::serve([Reply::returning("gross")]));
    let endpoint = model.endpoint.replace("127.0.0.1", "127.1");
    folder.write("shop/tools.toml", format!("[tools.Far]\nendpoint = '{endpoint}'\nsend_code = true\n"));
    let refusal = folder.refusal(&repair(&format!("{BUG} --top 0 --model Far"), CHECK));
    assert_matches(&refusal, "sends your code to 127.1.* --tools shop/tools.toml");
    assert!(model.requests().is_empty());
}

#[test]
fn openais_variables_stand_in_for_tools_toml_and_another_machine_still_needs_a_yes() {
    let (mut folder, model) = (fake_shop(), MockModel::serve([Reply::returning("gross")]));
    folder.set_variable("OPENAI_BASE_URL", model.endpoint.replace("127.0.0.1", "127.1"));
    folder.set_variable("OPENAI_API_KEY", KEY);
    folder.set_variable("no_proxy", "*");
    let command =
        repair(&format!("{BUG} --top 0 --model maker/Coder-1"), &format!("test -z \"$OPENAI_API_KEY\" && {CHECK}"));
    assert_contains(&folder.refusal(&command), "--send-code");
    assert!(model.requests().is_empty());

    assert_contains(&folder.run(&format!("{command} --send-code")).stderr, "at most 18 requests");
    let request = &model.requests()[0];
    assert_eq!(
        (request.body["model"].text(), &request.headers["authorization"]),
        ("maker/Coder-1", &format!("Bearer {KEY}"))
    );
}
