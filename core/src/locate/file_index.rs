//! Maps stack frames and covered lines to source files. Files with the same name are told apart by package, then by the
//! methods that ran, then by module.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::candidates::{method_at, stem};
use super::coverage::{CodeLine, Coverage};
use crate::failure::{Failure, Frame, outer_class};
use crate::java::{Detail, FileRole, Node, Parser, Role, Source, SourceFile, package_of};
use crate::text::counted;

/// The most executed lines that are checked per file. This is enough to tell two versions of a class apart.
const MOST_SIGHTINGS: usize = 200;

/// A package, and the name of a file or top-level class in it.
type ClassName<'a> = (&'a str, &'a str);
/// A line that ran, and its method if that is known.
type Sighting<'a> = (usize, &'a str);

pub(super) struct FileIndex<'a> {
    files: &'a [SourceFile],
    /// For each file, whether it may contain the fault. Tests and copies in build output may not.
    pub is_suspect: Vec<bool>,
    /// Whether any file is main code. If none is, the tests become suspects.
    pub has_main_code: bool,
    by_name: HashMap<ClassName<'a>, Vec<usize>>,
    /// The files that declare each class whose name differs from the file's.
    by_declaration: HashMap<ClassName<'a>, Vec<usize>>,
    by_stem: HashMap<&'a str, ClassName<'a>>,
    packages: HashSet<&'a str>,
    /// The file that was chosen for each class that several files declare.
    chosen: HashMap<ClassName<'a>, usize>,
}

impl<'a> FileIndex<'a> {
    pub fn new(files: &'a [SourceFile]) -> Self {
        let classes: Vec<_> = files.iter().map(|file| (package_of(&file.text), stem(file))).collect();
        let is_original = originals(files, &classes);
        let is_test: Vec<_> = files.iter().map(SourceFile::is_test).collect();
        let has_main_code = (0..files.len()).any(|file| is_original[file] && !is_test[file]);
        let is_suspect = (0..files.len()).map(|file| is_original[file] && !(is_test[file] && has_main_code)).collect();
        let (mut by_name, mut by_declaration) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        let mut by_stem = HashMap::new();
        for (file, &(package, name)) in classes.iter().enumerate().filter(|(file, _)| is_original[*file]) {
            by_name.entry((package, name)).or_default().push(file);
            by_stem.entry(name).or_insert((package, name));
            for other in files[file].declared_types().filter(|other| *other != name).collect::<HashSet<&str>>() {
                by_declaration.entry((package, other)).or_default().push(file);
            }
        }
        let packages = classes.iter().map(|class| class.0).collect();
        Self { files, is_suspect, has_main_code, by_name, by_declaration, by_stem, packages, chosen: HashMap::new() }
    }

    /// Chooses a file for each class that ran and that several files declare. Returns a warning if a choice was a tie.
    pub fn choose_namesakes(&mut self, failures: &'a [Failure], coverage: Option<&'a Coverage>) -> Option<String> {
        let frames = || failures.iter().flat_map(|failure| &failure.frames);
        let in_frames = frames().map(|frame| (self.class_of_frame(frame), (frame.line, frame.written_method())));
        let covered = coverage.iter().flat_map(|coverage| &coverage.lines);
        let in_coverage = covered.map(|line| (self.class_of_line(line), (line.line, line.method.as_str())));
        let mut sightings: BTreeMap<ClassName, Vec<Sighting>> = BTreeMap::new();
        for (class, sighting) in in_frames.chain(in_coverage).filter(|(class, _)| self.namesakes(*class).len() > 1) {
            sightings.entry(class).or_default().push(sighting);
        }

        let tests = failures.iter().filter_map(|failure| self.by_stem.get(outer_class(failure.test_class())).copied());
        let others = frames().map(|frame| self.class_of_frame(frame)).chain(tests).map(|class| self.namesakes(class));
        let sure_files: HashSet<usize> = others.filter(|files| files.len() == 1).map(|files| files[0]).collect();
        let folders: HashSet<&str> = sure_files.iter().flat_map(|&file| folders_of(&self.files[file])).collect();
        let mut doubts = Vec::new();
        for (class, sightings) in sightings {
            let merit = |file: usize| {
                let module = folders_of(&self.files[file]).filter(|folder| folders.contains(folder)).count();
                (fit(&self.files[file], &sightings), self.is_suspect[file], module)
            };
            let mut ranked: Vec<_> = self.namesakes(class).iter().map(|&file| (merit(file), file)).collect();
            ranked.sort_by_key(|(merit, _)| std::cmp::Reverse(*merit));
            if ranked[0].0 == ranked[1].0 && self.is_suspect[ranked[0].1] {
                doubts.push([ranked[0].1, ranked[1].1]);
            }
            self.chosen.insert(class, ranked[0].1);
        }
        let [taken, other] = doubts.first()?.map(|file| &self.files[file].name);
        let more = if doubts.len() > 1 {
            format!(" The same applies to {}.", counted(doubts.len() - 1, "more file"))
        } else {
            String::new()
        };
        Some(format!(
            "Both {taken} and {other} match the code that ran, so the first is used.{more} Provide only the \
             module that was tested."
        ))
    }

    fn namesakes(&self, class: ClassName<'a>) -> &[usize] {
        self.by_name.get(&class).or_else(|| self.by_declaration.get(&class)).map_or(&[], Vec::as_slice)
    }

    fn file_of(&self, class: ClassName<'a>) -> Option<usize> {
        self.chosen.get(&class).or_else(|| self.namesakes(class).first()).copied()
    }

    /// The top-level class of a covered line. A `$` may start a nested class or be part of a name, so the longest
    /// prefix that names a file is used.
    fn class_of_line(&self, line: &'a CodeLine) -> ClassName<'a> {
        let ends = line.class.rmatch_indices('$').map(|(end, _)| end);
        let mut names = [line.class.len()].into_iter().chain(ends).map(|end| (&*line.package, &line.class[..end]));
        names.find(|class| self.by_name.contains_key(class)).unwrap_or((&line.package, outer_class(&line.class)))
    }

    fn class_of_frame(&self, frame: &'a Frame) -> ClassName<'a> {
        let name =
            if frame.file.contains('.') { frame.file.trim_end_matches(".java") } else { outer_class(&frame.class) };
        match frame.class.rsplit_once('.') {
            Some((package, _)) => (package, name),
            None if !self.namesakes(("", name)).is_empty() => ("", name),
            // Gradle names only the file.
            None => self.by_stem.get(name).copied().unwrap_or(("", name)),
        }
    }

    pub fn of_line(&self, line: &'a CodeLine) -> Option<usize> {
        self.file_of(self.class_of_line(line))
    }

    pub fn of_frame(&self, frame: &'a Frame) -> Option<usize> {
        self.file_of(self.class_of_frame(frame))
    }

    /// The file of a failure's test class.
    pub fn of_test(&self, failure: &'a Failure) -> Option<usize> {
        let name = outer_class(failure.test_class());
        match failure.test_class().rsplit_once('.') {
            Some((package, _)) => self.file_of((package, name)),
            None => self.file_of(*self.by_stem.get(name)?),
        }
    }

    pub fn has_package(&self, package: &str) -> bool {
        self.packages.contains(package)
    }
}

/// For each file, whether it is an original rather than build output or an editor's copy. If no file is, all count as
/// originals.
fn originals(files: &[SourceFile], classes: &[ClassName]) -> Vec<bool> {
    let is_product: Vec<_> = files.iter().map(|file| file.role() == FileRole::Output).collect();
    let elsewhere: HashSet<&ClassName> =
        classes.iter().zip(&is_product).filter(|pair| !pair.1).map(|pair| pair.0).collect();
    // A folder named build or bin may be a real module.
    let is_in_module = |file: usize| {
        let name = &files[file].name;
        name.contains("/src/main/")
            && !name.starts_with('.')
            && !name.contains("/.")
            && !elsewhere.contains(&classes[file])
    };
    (0..files.len()).map(|file| elsewhere.is_empty() || !is_product[file] || is_in_module(file)).collect()
}

/// The path of each folder that contains the file, from the outermost.
fn folders_of(file: &SourceFile) -> impl Iterator<Item = &str> {
    file.name.match_indices('/').map(|(end, _)| &file.name[..end])
}

/// Scores how well a file matches the lines that ran: one point for each line that has code, and one for each line that
/// is in the expected method.
fn fit(file: &SourceFile, sightings: &[Sighting]) -> usize {
    let fits = |source: &Source, &(line, method): &Sighting| {
        let is_in_method = method_at(source, line).is_some_and(|found| found.field_text(Role::Name) == method);
        usize::from(source.nodes_on(line).any(Node::is_token)) + usize::from(is_in_method)
    };
    let source = Parser::default().parse(&file.text, Detail::Everything);
    source.map_or(0, |source| sightings.iter().take(MOST_SIGHTINGS).map(|sighting| fits(&source, sighting)).sum())
}
