//! The worker's side: reads a request, calls the core, and posts the answer.

use std::sync::Arc;

use fixpick_core::audit::find_duplicates;
use fixpick_core::features::{FaultyFile, analyse};
use fixpick_core::java::{Detail, Parser};
use fixpick_core::session::OpenFile;
use js_sys::{Array, Uint8Array};
use serde_json::to_string;
use wasm_bindgen::prelude::*;
use web_sys::MessageEvent;

use super::audit::code_to_audit;
use super::outcome::{JobResult, report_progress, scope};
use super::project::LoadedProject;
use super::replays::Replays;
use super::{Analysed, Request};
use crate::browser::files::Picked;

/// The worker's state, which is kept between requests.
#[derive(Default)]
struct Server {
    /// One parser for each open file, so that an edit is parsed incrementally.
    parsers: Vec<Parser>,
    /// The open files' texts. The page sends only those that change.
    texts: Vec<Arc<str>>,
    project: LoadedProject,
    replays: Replays,
}

/// Installs the worker's message handler. It answers each request with a success flag and either JSON or an error.
pub fn serve() {
    let mut server = Server::default();
    let listener = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
        let message: Array = event.data().unchecked_into();
        let answer = server.answer(&message.get(0).as_string().unwrap_or_default(), message.get(1).unchecked_into());
        scope()
            .post_message(&Array::of2(&answer.is_ok().into(), &answer.unwrap_or_else(|error| error.to_string()).into()))
            .unwrap_throw();
    });
    scope().set_onmessage(Some(listener.into_js_value().unchecked_ref()));
}

impl Server {
    fn answer(&mut self, request: &str, beside: Array) -> JobResult<String> {
        let files = &beside.iter().filter(Array::is_array).map(Picked::from_pair).collect::<Vec<_>>()[..];
        Ok(match serde_json::from_str(request)? {
            Request::Analyse(marks) => {
                self.texts.resize(marks.len(), Arc::default());
                for (text, bytes) in self.texts.iter_mut().zip(beside.iter()).filter(|(_, bytes)| !bytes.is_null()) {
                    *text = String::from_utf8(bytes.unchecked_into::<Uint8Array>().to_vec())?.into();
                }
                let file = |((name, lines), text)| OpenFile { name, text, lines, saved_as: None };
                let open: Vec<_> = marks.into_iter().zip(self.texts.iter().cloned()).map(file).collect();
                to_string(&self.analyse(&open)?)?
            }
            Request::Locate { input, source_files } => {
                to_string(&self.project.locate(&input, &files[..source_files], &files[source_files..])?)?
            }
            Request::Suggest(input) => to_string(&self.project.suggest(&input, files)?)?,
            Request::Model(input, answer) => {
                to_string(&self.project.marked(&input, files)?.read_answer(&input, &answer)?)?
            }
            Request::Advise { question, own_history } => {
                to_string(&question.answer(self.replays.with_history(own_history)?.evidence(&question.settings)))?
            }
            Request::Audit { ours } => {
                let theirs = code_to_audit(&files[ours..], "Against")?;
                let ours = code_to_audit(&files[..ours], "Code to check")?;
                to_string(&find_duplicates(&ours, (!theirs.is_empty()).then_some(&theirs), &mut report_progress))?
            }
            Request::Lab { sources, own_history, experiment, job } => {
                self.replays.with_history(own_history)?.lab(&sources, &experiment, job)?
            }
            Request::Effects { pairs, own_history, k } => {
                let replays = self.replays.with_history(own_history)?;
                to_string(&pairs.iter().map(|pair| replays.effect(pair, k)).collect::<Vec<_>>())?
            }
        })
    }

    /// Parses the open files and extracts the features of the faulty lines. A file that cannot be parsed is an error
    /// only if it has faulty lines, or if no file has any.
    fn analyse(&mut self, files: &[OpenFile]) -> JobResult<Analysed> {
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
