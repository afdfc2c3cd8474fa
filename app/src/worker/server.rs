//! The worker's side: reads a request, calls the core, and posts the answer.

use std::cell::Cell;

use fixpick_core::audit::find_duplicates;
use fixpick_core::features::{FaultyFile, analyse};
use fixpick_core::history::{Evidence, History};
use fixpick_core::java::{Detail, Parser};
use fixpick_core::lab;
use fixpick_core::session::{OpenFile, Settings};
use js_sys::Array;
use serde_json::to_string;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use super::audit::code_to_audit;
use super::project::Project;
use super::{Analysed, LabJob, Request};
use crate::browser::files::Picked;
use crate::browser::now;

const PROGRESS_EVERY_MS: u64 = 80;

pub type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// What is kept from one request to the next.
#[derive(Default)]
struct Server {
    /// One for each open file, so that an edit is parsed incrementally.
    parsers: Vec<Parser>,
    project: Project,
    evidence: Option<(Settings, String, Evidence)>,
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

pub fn serve() {
    let mut server = Server::default();
    let listener = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
        let message: Array = event.data().unchecked_into();
        let files: Vec<_> = Array::from(&message.get(1)).iter().map(Picked::from_pair).collect();
        let answer = server.answer(&message.get(0).as_string().unwrap_or_default(), &files);
        scope()
            .post_message(&Array::of2(&answer.is_ok().into(), &answer.unwrap_or_else(|error| error.to_string()).into()))
            .unwrap_throw();
    });
    scope().set_onmessage(Some(listener.into_js_value().unchecked_ref()));
}

pub fn report_progress(share: f64) {
    thread_local!(static LAST: Cell<u64> = const { Cell::new(0) });
    if now().abs_diff(LAST.get()) > PROGRESS_EVERY_MS {
        LAST.set(now());
        scope().post_message(&share.into()).unwrap_throw();
    }
}

impl Server {
    fn answer(&mut self, request: &str, files: &[Picked]) -> Outcome<String> {
        Ok(match serde_json::from_str(request)? {
            Request::Analyse(open) => to_string(&self.analyse(&open)?)?,
            Request::Locate { input, source_files } => {
                to_string(&self.project.locate(&input, &files[..source_files], &files[source_files..])?)?
            }
            Request::Suggest(input) => to_string(&self.project.suggest(&input, files)?)?,
            Request::Model(input, answer) => to_string(&self.project.marked(&input, files)?.asked(&input, &answer)?)?,
            Request::Audit { ours } => {
                let theirs = code_to_audit(&files[ours..], "Against")?;
                let ours = code_to_audit(&files[..ours], "Code to check")?;
                to_string(&find_duplicates(&ours, (!theirs.is_empty()).then_some(&theirs), &mut report_progress))?
            }
            Request::Lab { sources, own_history, experiment, job } => {
                let evidence = self.evidence(sources, own_history)?;
                match job {
                    LabJob::Replay => to_string(&lab::run(evidence, &experiment, &mut report_progress)?)?,
                    LabJob::Figure(figure) => {
                        to_string(&figure.compute(evidence, &experiment, &mut report_progress)?)?
                    }
                    LabJob::Calibration => to_string(&lab::calibration(evidence, &experiment)?)?,
                    LabJob::Details(strategy, k) => to_string(&lab::details(evidence, &experiment, strategy, k)?)?,
                }
            }
        })
    }

    fn evidence(&mut self, sources: Settings, own_history: String) -> Outcome<&Evidence> {
        let evidence = match self.evidence.take() {
            Some(known) if known.0 == sources && known.1 == own_history => known.2,
            _ => sources.evidence(&History::from_json(&own_history)?),
        };
        Ok(&self.evidence.insert((sources, own_history, evidence)).2)
    }

    /// A file that is not Java stops the analysis only if the bug is in it, or no bug is marked yet.
    fn analyse(&mut self, files: &[OpenFile]) -> Outcome<Analysed> {
        self.parsers.resize_with(files.len(), Parser::default);
        let parse = |(file, parser): (&OpenFile, &mut Parser)| {
            parser.parse(&file.text, Detail::Around(&file.lines)).map_err(|error| error.within(&file.name))
        };
        let sources: Vec<_> = files.iter().zip(&mut self.parsers).map(parse).collect();
        let has_marks = files.iter().any(|file| !file.lines.is_empty());
        let mut faulty = Vec::new();
        for (file, source) in files.iter().zip(&sources).filter(|(file, _)| !has_marks || !file.lines.is_empty()) {
            faulty.push(FaultyFile {
                name: &file.name,
                source: source.as_ref().map_err(Clone::clone)?,
                lines: &file.lines,
            });
        }
        let problems = sources
            .iter()
            .map(|source| source.as_ref().map(|source| source.problems().to_vec()).unwrap_or_default())
            .collect();
        Ok(Analysed { analysis: analyse(&faulty, Vec::new())?, problems })
    }
}
