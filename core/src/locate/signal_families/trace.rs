//! Signals from a line's position relative to the frames of the failures' stack traces.

use std::collections::HashMap;

use super::{Observations, Signal};

/// A faulty line is often just above the line that threw.
const LINES_ABOVE_A_FRAME: usize = 5;

pub(super) const SIGNALS: &[Signal] = &[
    ("at_frame", at_frame),
    ("near_frame", near_frame),
    ("frame_in_method", |Observations { program, stack, .. }| {
        program.methods.each(&|line| f64::from(stack.methods.contains(&line.method_key())))
    }),
    ("frame_in_file", |observations| {
        observations.program.files.spread(&observations.program.files.highest(&at_frame(observations)))
    }),
    ("guards_frame", guards_frame),
    ("feeds_frame", feeds_frame),
    ("after_frame", after_frame),
];

fn at_frame(Observations { program, stack, .. }: &Observations) -> Vec<f64> {
    program.candidates.iter().map(|line| stack.lines.get(&(line.file, line.line)).copied().unwrap_or(0.0)).collect()
}

fn near_frame(Observations { program, stack, .. }: &Observations) -> Vec<f64> {
    program.each_line(&|index| {
        let own = &program.candidates[index];
        let below = (0..=LINES_ABOVE_A_FRAME)
            .filter_map(|gap| Some(stack.lines.get(&(own.file, own.line + gap))?.sqrt() / (1 + gap) as f64));
        below.fold(0.0, f64::max)
    })
}

/// Marks the statement that encloses a frame's statement, such as the `if` around the line that threw.
fn guards_frame(observations: &Observations) -> Vec<f64> {
    let mut values = vec![0.0; observations.program.candidates.len()];
    for (index, nearness) in at_frame(observations).into_iter().enumerate() {
        if let Some(parent) = observations.program.parent(index) {
            values[parent] = nearness.sqrt().max(values[parent]);
        }
    }
    values
}

/// Marks statements that set a variable which is read later in the method, by a frame's statement or the one enclosing
/// it.
fn feeds_frame(observations: &Observations) -> Vec<f64> {
    let program = &observations.program;
    let (at, guards) = (at_frame(observations), guards_frame(observations));
    let at_statement = program.statements.highest(&at);
    let mut read_later: HashMap<(usize, &str), f64> = HashMap::new();
    let mut values = vec![0.0; program.statements.starts.len()];
    for (statement, &index) in program.statements.starts.iter().enumerate().rev() {
        let (method, shape) = (program.methods.of[index], program.shape(index));
        let readers = shape.defines.iter().filter_map(|&name| read_later.get(&(method, name)));
        values[statement] = readers.copied().fold(0.0, f64::max);
        let nearness = at_statement[statement].sqrt().max(guards[index]);
        if nearness > 0.0 {
            for &name in &shape.uses {
                let known = read_later.entry((method, name)).or_default();
                *known = known.max(nearness);
            }
        }
    }
    program.statements.spread(&values)
}

/// Marks the lines below a frame in the same method. The failing run did not reach them.
fn after_frame(observations: &Observations) -> Vec<f64> {
    let methods = &observations.program.methods;
    let mut has_passed_frame = vec![false; methods.starts.len()];
    let value = |(nearness, &method): (f64, &usize)| {
        has_passed_frame[method] |= nearness > 0.0;
        f64::from(has_passed_frame[method] && nearness == 0.0)
    };
    at_frame(observations).into_iter().zip(&methods.of).map(value).collect()
}
