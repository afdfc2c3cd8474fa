//! A seeded walk through all that a user does in two tabs loses no bug and no outcome that they did not delete.

use std::collections::BTreeSet;

use fixpick_core::history::History;
use fixpick_core::session::{Code, Link, NamedBug};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::browser::{Browser, Tab, example};
use crate::support::import_into;

/// Each piece of work carries a word of its own: a class's name, a typed comment, a test's message, or a tool's name.
type Words = BTreeSet<String>;

fn small_class(word: &str) -> Code {
    let text = format!("class {word} {{\n  int of{word};\n  int to{word};\n}}\n// {word} \n");
    Code {
        files: vec![fixpick_core::session::OpenFile { name: "A.java".into(), text: text.into(), ..Default::default() }],
        ..Code::default()
    }
}

fn words_in(bug: &NamedBug) -> Words {
    let texts = bug.files.iter().map(|file| &*file.open.text).chain([&*bug.report, &*bug.test_output]);
    texts.flat_map(|text| text.split_whitespace()).filter(|word| word.starts_with("Work")).map(String::from).collect()
}

fn words_seen_by(tab: &Tab) -> Words {
    let bugs = tab.session.bugs().into_iter().flat_map(|(id, _)| words_in(tab.session.bug_with_id(&id).unwrap()));
    bugs.chain(tab.tools()).collect()
}

/// What one step of a tab added, and what it deleted.
#[derive(Default)]
struct Effect {
    added: Words,
    deleted: Words,
}

struct Walker {
    tab: Tab,
    done: Vec<Effect>,
}

struct Walk {
    browser: Browser,
    walkers: [Walker; 2],
    /// What the user made and has not deleted or undone.
    owed: Words,
    /// Outcomes that were deleted or undone, and must not come back.
    gone: Words,
    random: ChaCha8Rng,
}

impl Walk {
    fn act(&mut self, word: String) -> &'static str {
        let actions = [
            "paste",
            "delete all",
            "output",
            "record and mark",
            "type",
            "report",
            "link",
            "example",
            "new",
            "switch",
            "record",
            "import",
            "delete bug",
            "delete attempt",
            "delete history",
            "undo",
            "undo",
            "reload",
            "new tab",
            "hear",
        ];
        let action = *actions.choose(&mut self.random).unwrap();
        let Walker { tab, done } = &mut self.walkers[self.random.random_range(0..2)];
        let steps_before = tab.session.steps_taken();
        let mut effect = Effect::default();
        if ["paste", "type", "report", "output", "link", "record", "record and mark", "import"].contains(&action) {
            effect.added.insert(word.clone());
        }
        match action {
            "paste" => tab.paste(&small_class(&word).files[0].text),
            "delete all" => tab.paste(""),
            // As on the page, output is pasted for some code.
            "output" if tab.text().is_empty() => effect.added.clear(),
            "output" => {
                let output = format!(
                    "1) test{word}(ShopTest)\njava.lang.AssertionError: {word} \n\tat Shop.of{word}(Shop.java:2)\n"
                );
                tab.session.set_test_output(output).unwrap();
            }
            "record and mark" if tab.text().lines().count() < 4 => effect.added.clear(),
            "record and mark" => {
                let mark = |tab: &mut Tab, line| tab.session.type_in(|bug| bug.mark(&[(bug.files[0].id, line)]));
                tab.session.merge_from_storage();
                mark(tab, 2);
                tab.record_on_bug(&word);
                mark(tab, 3);
                assert!(tab.has_tried(&word), "another mark lost the outcome");
            }
            "type" if tab.text().is_empty() => tab.paste(&small_class(&word).files[0].text),
            "type" => tab.type_over("}\n", &format!("}}\n// {word} \n")),
            "report" => tab.session.type_in(|bug| bug.report += &format!(" {word} ")),
            "link" => {
                let link = Link { code: small_class(&word), ..Link::default() }.to_fragment().unwrap();
                tab.session.open_link(&link).unwrap().unwrap();
            }
            "example" => tab.session.open_code(example()).unwrap(),
            "new" => tab.session.open_code(Code::default()).unwrap(),
            "switch" => tab.session.switch_to(&tab.session.bugs().choose(&mut self.random).unwrap().0),
            "record" => tab.record(&word),
            "import" => {
                let table = format!("bug,tool,outcome\nShop_1,{word},failed");
                let merge = |history: &mut History, _| {
                    history.merge(import_into(history, &[("a.csv", &table)])?.history);
                    Ok(())
                };
                tab.session.change_history("Merged.", merge).unwrap();
            }
            "delete bug" => {
                tab.session.merge_from_storage();
                effect.deleted = words_in(tab.session.bug());
                let open = tab.session.open_id().to_string();
                tab.session.delete_bug(&open).unwrap();
            }
            "delete attempt" => {
                tab.session.merge_from_storage();
                let keys: Vec<_> = tab.session.history().attempts.iter().map(|(key, _)| key.clone()).collect();
                let Some(key) = keys.choose(&mut self.random) else { return action };
                effect.deleted.insert(key.tool.clone());
                let delete = |history: &mut History, now| {
                    history.attempts.set(key.clone(), None, now);
                    Ok(())
                };
                tab.session.change_history("Deleted.", delete).unwrap();
                self.gone.insert(key.tool.clone());
            }
            "delete history" => {
                tab.session.merge_from_storage();
                effect.deleted = tab.tools().into_iter().collect();
                self.gone.extend(tab.tools());
                tab.session.replace_history("Deleted.", History::default()).unwrap();
            }
            "undo" => {
                let undone = tab.session.undo();
                assert_eq!(undone.is_some(), !done.is_empty());
                let Effect { added, deleted } = done.pop().unwrap_or_default();
                self.owed.retain(|word| !added.contains(word));
                // What another tab deleted meanwhile is the user's to have deleted.
                let back = &deleted & &words_seen_by(tab);
                assert!(
                    back == deleted || deleted.iter().all(|word| self.gone.contains(word)),
                    "undo lost {deleted:?}"
                );
                self.gone.retain(|word| !back.contains(word));
                self.owed.extend(back);
            }
            "reload" => {
                self.browser.reload(tab);
                done.clear();
                return action;
            }
            "new tab" => {
                tab.session.save();
                (*tab, *done) = (self.browser.tab(), Vec::new());
                return action;
            }
            _ => tab.session.save(),
        }
        self.owed.extend(effect.added.iter().cloned());
        self.owed.retain(|word| !effect.deleted.contains(word));
        if tab.session.steps_taken() > steps_before {
            done.push(effect);
        }
        // The page saves a step at once, and typing a little later.
        if !["type", "report", "paste", "output"].contains(&action) || self.random.random_bool(0.5) {
            tab.session.save();
        }
        action
    }
}

#[test]
fn no_walk_loses_work_or_brings_back_a_deleted_outcome() {
    let mut most_owed = 0;
    for seed in 0..40 {
        let browser = Browser::new();
        let walkers = [(); 2].map(|()| Walker { tab: browser.tab(), done: Vec::new() });
        let random = ChaCha8Rng::seed_from_u64(seed);
        let mut walk = Walk { browser, walkers, owed: Words::new(), gone: Words::new(), random };
        let mut trail = Vec::new();
        for step in 0..60 {
            trail.push(walk.act(format!("Work{step}")));
            let mut held = words_seen_by(&walk.browser.tab());
            walk.walkers.iter().for_each(|walker| held.extend(words_seen_by(&walker.tab)));
            assert!(walk.owed.is_subset(&held), "seed {seed} lost {:?} after {trail:?}", &walk.owed - &held);
        }
        walk.walkers.iter_mut().for_each(|walker| walker.tab.session.save());
        let last = walk.browser.tab();
        assert!(walk.owed.is_subset(&words_seen_by(&last)), "seed {seed} did not store all after {trail:?}");
        assert!(last.tools().iter().all(|tool| !walk.gone.contains(tool)), "seed {seed} revived one after {trail:?}");
        most_owed = most_owed.max(walk.owed.len());
    }
    assert!(most_owed > 15, "the walks do real work");
}
