//! Shows how the settings differ from the pinned baseline, and how that changes the number of benchmark bugs fixed.

use fixpick_core::lab::Effect as LabEffect;
use fixpick_core::session::Settings;
use leptos::prelude::*;

use super::Benchmark;
use super::benchmark::{Contrast, Side, bugs, signed};
use crate::state::State;
use crate::widgets::fold;

fn differences(old: &Settings, new: &Settings) -> Vec<String> {
    let (before, after, mut found) = (&old.options, &new.options, Vec::new());
    if before.alpha != after.alpha {
        found.push(format!("pattern bonus {:.2} → {:.2}", before.alpha, after.alpha));
    }
    let switches = [
        ("patterns", before.use_patterns, after.use_patterns),
        ("test error", before.use_error, after.use_error),
        ("initial history", old.use_built_in, new.use_built_in),
        ("my outcomes", old.dynamic_update, new.dynamic_update),
    ];
    for (name, _, is_on) in switches.into_iter().filter(|(_, was_on, is_on)| was_on != is_on) {
        found.push(format!("{name} {}", if is_on { "on" } else { "off" }));
    }
    let others = [
        ("another formula", before.formula != after.formula),
        ("another goal", before.goal != after.goal),
        ("other studies", (&old.built_in, &old.off) != (&new.built_in, &new.off)),
        ("other tools", before.excluded_tools != after.excluded_tools),
    ];
    found.extend(others.into_iter().filter(|(_, differs)| *differs).map(|(name, _)| name.to_string()));
    found
}

fn on_the_benchmark(effect: &LabEffect, k: usize, has_changed: bool, lead: &str) -> String {
    let LabEffect { before, after, interval, .. } = effect;
    let mut text = format!(
        "{lead}, running the first {k} tools of each bug’s ranking fixes {} of {} bugs",
        bugs(after.fixed),
        bugs(after.bugs)
    );
    if has_changed && before.bugs != after.bugs {
        text += &format!(" (baseline: {} of {})", bugs(before.fixed), bugs(before.bugs));
    } else if has_changed {
        let interval = interval.map(|(low, high)| format!(", 95% interval {} to {}", signed(low), signed(high)));
        text += &format!(" ({}{})", signed(effect.gain()), interval.unwrap_or_default());
    }
    format!("{text}. Running the same {k} best tools on every bug fixes {}. ", bugs(after.fixed_by_list))
}

#[component]
pub fn BaselineBar(benchmark: Benchmark) -> impl IntoView {
    fold("baseline-bar", "Compare with your earlier settings", move || content(benchmark))
}

fn content(benchmark: Benchmark) -> AnyView {
    let State { store, baseline, .. } = State::get();
    benchmark.follow();
    let changes = Memo::new(move |_| differences(&baseline.settings.read(), &store.settings.read()).join(", "));
    let has_changed = Memo::new(move |_| !changes.read().is_empty());
    let has_other_history = Memo::new(move |_| baseline.has_other_history());
    let status = Memo::new(move |_| match (has_changed.get(), has_other_history.get()) {
        (false, false) => "The settings match the baseline. ▲ and ▼ show moves against it.".to_string(),
        (false, true) => "Changed since the baseline: your history.".to_string(),
        (true, false) => format!("Changed since the baseline: {}.", changes.read()),
        (true, true) => format!("Changed since the baseline: {}, and your history.", changes.read()),
    });
    let lead = move || {
        if benchmark.uses_splits(Contrast::Change) {
            "On a held-out half of the benchmark, on average"
        } else if store.settings.read().uses(&store.history.get()) {
            "On the benchmark and your history"
        } else {
            "On the benchmark"
        }
    };
    let effect = move || match benchmark.answer(Contrast::Change) {
        None => "Replaying the benchmark… ".to_string(),
        Some(Ok(effect)) => untrack(|| on_the_benchmark(&effect, benchmark.k(), has_changed.get(), lead())),
        Some(Err(message)) => format!("The benchmark could not be replayed: {message} "),
    };
    view! {
        <div class="baseline" role="group" aria-label="Baseline">
            <p class="changed">{status}</p>
            <div class="row">
                // Use aria-disabled, because a disabled button would lose the focus.
                <button aria-disabled=move || (!has_changed.get() && !has_other_history.get()).to_string() on:click=move |_| baseline.pin()>
                    "Pin as baseline"
                </button>
                <button aria-disabled=move || (!has_changed.get()).to_string() on:click=move |_| baseline.go_back()>"Go back to it"</button>
            </div>
            <p class="quiet on-benchmark" class:stale=benchmark.is_stale>
                {effect} {benchmark.link(Contrast::Change, Side::After, "Replay these settings".into(), || "Open in the Lab".into())}
            </p>
        </div>
    }
    .into_any()
}
