//! The text boxes for test output, a bug report and a diff. Each also accepts dropped files.

use fixpick_core::failure::{joined_outputs, reports_among};
use fixpick_core::limits;
use fixpick_core::session::NamedBug;
use fixpick_core::text::decode;
use leptos::prelude::*;

use crate::browser::files::{Picked, read_all};
use crate::state::State;
use crate::widgets::{FileButton, on_drop};

#[component]
fn TextBox(
    label: &'static str,
    placeholder: &'static str,
    value: Memo<String>,
    #[prop(into)] set: Callback<(String,)>,
    #[prop(into)] take: Callback<(Vec<Picked>,)>,
) -> impl IntoView {
    view! {
        <label class="field wide">
            <span>{label}</span>
            <textarea
                rows="3"
                spellcheck="false"
                placeholder=placeholder
                prop:value=value
                on:input:target=move |event| set.run((event.target().value(),))
                on:drop=on_drop(move |files| take.run((files,)))
            ></textarea>
        </label>
    }
}

/// A text box that stores its content unparsed in the field of the bug that `part` selects.
#[component]
pub fn PlainBox(
    label: &'static str,
    placeholder: &'static str,
    value: Memo<String>,
    part: fn(&mut NamedBug) -> &mut String,
) -> impl IntoView {
    let State { workspace, notices, .. } = State::get();
    let set = move |text: String| workspace.type_in(|bug| *part(bug) = text);
    let take = move |files: Vec<Picked>| {
        leptos::task::spawn_local(async move {
            let read = read_all(&files[..1], limits::TEXT).await;
            notices.check(read.map(|files| set(decode(&files[0].bytes).into_owned())));
        });
    };
    view! { <TextBox label placeholder value set take /> }
}

/// Reads test reports from files, and makes them the open bug's test output.
pub fn take_test_output(state: State, files: Vec<Picked>) {
    leptos::task::spawn_local(async move {
        match read_outputs(files).await {
            Ok((output, warnings)) => {
                state.workspace.set_test_output(output);
                if let Some(first) = warnings.first() {
                    let others =
                        (warnings.len() > 1).then(|| format!(" In all, {} files were skipped.", warnings.len()));
                    state.notices.error(format!("{first}{}", others.unwrap_or_default()));
                }
            }
            Err(message) => state.notices.error(message),
        }
    });
}

#[component]
pub fn TestOutputBox(label: &'static str, placeholder: &'static str) -> impl IntoView {
    let state = State::get();
    let workspace = state.workspace;
    let take = move |files| take_test_output(state, files);
    view! {
        <div class="output-box">
            <TextBox label placeholder value=workspace.test_output set=move |text| workspace.set_test_output(text) take />
            <div class="row">
                <FileButton label="Choose reports" name=format!("Choose reports: {label}") take />
                <FileButton label="Choose a folder of reports" name=format!("Choose a folder of reports: {label}") take folder=true />
            </div>
        </div>
    }
}

/// Reads test output from files. A single file is used unchanged; of several, those with failures are joined. Also
/// returns a warning for each file that cannot be parsed.
async fn read_outputs(mut picked: Vec<Picked>) -> Result<(String, Vec<String>), String> {
    let is_report = reports_among(&picked.iter().map(|file| file.path.clone()).collect::<Vec<_>>());
    picked.retain(|file| !file.path.contains('/') || is_report(&file.path));
    limits::PROJECT.check(picked.iter().map(Picked::size).sum()).map_err(|error| error.to_string())?;
    let files = read_all(&picked, limits::TEXT).await?;
    let mut outputs: Vec<_> = files.into_iter().map(|file| (file.name, decode(&file.bytes).into_owned())).collect();
    match outputs.len() {
        0 => {
            Err("There is no test report in that folder. Choose target/surefire-reports or build/test-results.".into())
        }
        1 => Ok((outputs.remove(0).1, Vec::new())),
        _ => joined_outputs(outputs).map_err(|error| error.to_string()),
    }
}
