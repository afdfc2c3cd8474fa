//! Looks up the classes that are visible from one file. In a large project, other files are parsed on demand.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet};

use super::declarations::{Class, classes_of};
use super::member::{Member, MemberKind};
use super::table;
use super::table::Library;
use super::types::{Fit, Type};
use crate::java::{Detail, Kind, Parser, Role, Source, SourceFile};
use crate::text::java_file_stem;

/// A project with at most this many files is parsed up front, because pasted code may not be named after its class.
const FEW_FILES: usize = 20;
const MOST_SUPERTYPES: usize = 60;

/// A cache of the classes, supertypes and members that are visible from one file.
pub(crate) struct ProjectTypes<'a> {
    files: HashMap<&'a str, Vec<&'a SourceFile>>,
    package: String,
    own_classes: HashSet<String>,
    /// The qualified names that the file imports, including wildcard imports that end in `*`.
    imports: Vec<String>,
    library: Option<&'a dyn Library>,
    /// Maps simple names to qualified names, for the types that appear in the library signatures read so far.
    mentioned: RefCell<HashMap<String, String>>,
    classes: RefCell<HashMap<String, Option<Rc<Class>>>>,
    ancestries: RefCell<HashMap<Type, Rc<Vec<Type>>>>,
    members: RefCell<HashMap<Type, Rc<Vec<Member>>>>,
}

impl<'a> ProjectTypes<'a> {
    pub fn new(files: &'a [SourceFile], source: &Source, library: Option<&'a dyn Library>) -> Self {
        let imports = source.root().parts().filter(|node| node.is(Kind::ImportDeclaration));
        let imports = imports.map(|node| node.parts().map(|part| part.text()).collect::<Vec<_>>().join("."));
        let (mentioned, classes, ancestries, members) = Default::default();
        let mut project = Self {
            files: HashMap::default(),
            package: source.package().into(),
            own_classes: source
                .root()
                .subtree()
                .filter(|node| node.is_type_declaration())
                .map(|class| class.field_text(Role::Name).into())
                .collect(),
            imports: imports.collect(),
            library,
            mentioned,
            classes,
            ancestries,
            members,
        };
        for file in files {
            project.files.entry(java_file_stem(&file.name)).or_default().push(file);
        }
        project.register(source);
        if files.len() <= FEW_FILES {
            files.iter().filter(|file| file.text != source.text()).for_each(|file| project.load(file));
        }
        project
    }

    fn register(&self, source: &Source) {
        let is_generated_in_part = source.text().contains("lombok");
        for mut class in classes_of(source) {
            if is_generated_in_part {
                let compiled = self.compiled(&format!("{}.{}", class.package, class.name));
                class.members.extend(compiled.into_iter().flat_map(|compiled| compiled.members));
            }
            self.classes.borrow_mut().entry(class.name.clone()).or_default().get_or_insert_with(|| Rc::new(class));
        }
    }

    fn load(&self, file: &SourceFile) {
        if let Ok(source) = Parser::default().parse(&file.text, Detail::Around(&[])) {
            self.register(&source);
        }
    }

    /// Finds a class by its simple name. The order of precedence is an import, the file's own package, the JDK table,
    /// any project file of that name, and then the library.
    pub fn class(&self, name: &str) -> Option<Rc<Class>> {
        if let Some(known) = self.classes.borrow().get(name) {
            return known.clone();
        }
        let import = self.imports.iter().find_map(|import| import.strip_suffix(name)?.strip_suffix('.'));
        // An imported nested class is declared in the file of its outer class.
        let outer =
            import.and_then(|path| path.rsplit_once('.')).filter(|(_, last)| last.starts_with(char::is_uppercase));
        let (package, stem) = outer.unwrap_or((import.unwrap_or(&self.package), name));
        let files = self.files.get(stem).map_or(&[][..], Vec::as_slice);
        let in_package = files.iter().find(|file| file.text.contains(&format!("package {package};")));
        let from_jdk =
            || table::jdk_class(name).filter(|class| import.is_none_or(|import| import.starts_with(&class.package)));
        match (in_package, from_jdk()) {
            (None, Some(class)) => drop(self.classes.borrow_mut().insert(name.into(), Some(Rc::new(class)))),
            (Some(file), _) => self.load(file),
            (None, None) if import.is_none() && !files.is_empty() => self.load(files[0]),
            (None, None) => {}
        }
        let known = self.classes.borrow().get(name).cloned().flatten();
        let class = known.or_else(|| self.in_library(name, import).map(Rc::new));
        self.classes.borrow_mut().insert(name.into(), class.clone());
        class
    }

    fn in_library(&self, name: &str, import: Option<&str>) -> Option<Class> {
        if !name.starts_with(char::is_uppercase) {
            return None;
        }
        let on_demand = self.imports.iter().filter_map(|import| import.strip_suffix(".*"));
        let packages = import.into_iter().chain([&*self.package, "java.lang"]).chain(on_demand);
        let mentioned = self.mentioned.borrow().get(name).cloned();
        packages.map(|package| format!("{package}.{name}")).chain(mentioned).find_map(|class| self.compiled(&class))
    }

    fn compiled(&self, qualified: &str) -> Option<Class> {
        let rows = self.library?.signatures(qualified.trim_start_matches('.'))?;
        for other in table::mentioned_types(&rows) {
            self.mentioned.borrow_mut().insert(Type::parse(other).name, other.into());
        }
        table::class(&rows)
    }

    /// Whether the file can use this simple class name without adding an import.
    pub fn can_name(&self, name: &str) -> bool {
        let is_imported = |import: &String| import.strip_suffix(name).is_some_and(|rest| rest.ends_with('.'));
        let is_in_reach = |class: Rc<Class>| {
            let is_package_seen = class.package == self.package
                || class.package == "java.lang"
                || self.imports.contains(&format!("{}.*", class.package));
            is_package_seen
                && (self.own_classes.contains(name)
                    || self.files.contains_key(name)
                    || class.package.starts_with("java"))
        };
        self.imports.iter().any(is_imported) || self.class(name).is_some_and(is_in_reach)
    }

    /// The names of the project's files without folders or `.java`, in no particular order.
    pub fn file_names(&self) -> impl Iterator<Item = &'a str> {
        self.files.keys().copied()
    }

    /// The members that static imports bring in.
    pub fn imported_members(&self) -> Vec<Member> {
        let mut members = Vec::new();
        for (owner, name) in self.imports.iter().filter_map(|import| import.rsplit_once('.')) {
            let owner = Type::parse(owner);
            if owner.name.starts_with(char::is_uppercase) {
                let is_meant = |member: &&Member| member.is_static && (name == "*" || name == member.name);
                members.extend(self.members(&owner).iter().filter(is_meant).cloned());
            }
        }
        members
    }

    /// The type and all its supertypes, nearest first, with their type arguments filled in.
    fn ancestry(&self, start: &Type) -> Rc<Vec<Type>> {
        if let Some(known) = self.ancestries.borrow().get(start) {
            return known.clone();
        }
        let mut found = vec![start.clone()];
        let mut next = 0;
        while let Some(current) =
            found.get(next).filter(|current| next < MOST_SUPERTYPES && current.dimensions == 0).cloned()
        {
            for class in self.class(&current.name).iter() {
                for supertype in &class.supertypes {
                    if found.iter().all(|other| other.name != supertype.name) {
                        found.push(supertype.substituted(&class.type_parameters, &current.arguments, "Object"));
                    }
                }
            }
            next += 1;
        }
        found.push(Type::named("Object"));
        self.ancestries.borrow_mut().entry(start.clone()).or_insert(Rc::new(found)).clone()
    }

    /// A type's declared and inherited members, without the overridden ones.
    pub fn members(&self, owner: &Type) -> Rc<Vec<Member>> {
        if let Some(known) = self.members.borrow().get(owner) {
            return known.clone();
        }
        if owner.dimensions > 0 {
            return Rc::new(vec![Member {
                is_final: true,
                ..Member::new(MemberKind::Field, "length", Type::named("int"))
            }]);
        }
        if !owner.can_be_null() {
            return Rc::default();
        }
        let (mut members, mut seen) = (Vec::new(), HashSet::default());
        for (depth, current) in self.ancestry(owner).iter().enumerate() {
            let Some(class) = self.class(&current.name) else { continue };
            for member in class.members.iter().filter(|member| depth == 0 || member.kind != MemberKind::Constructor) {
                let member = member.substituted(&class.type_parameters, &current.arguments, "Object");
                let signature: Vec<_> =
                    member.parameters.iter().map(|parameter| (parameter.name.clone(), parameter.dimensions)).collect();
                if seen.insert((member.kind == MemberKind::Field, member.name.clone(), signature)) {
                    members.push(member);
                }
            }
        }
        self.members.borrow_mut().entry(owner.clone()).or_insert(Rc::new(members)).clone()
    }

    pub fn extends(&self, class: &str, ancestor: &str) -> bool {
        self.ancestry(&Type::named(class)).iter().any(|other| other.name == ancestor)
    }

    /// How well a value of type `value` can be assigned to the type `wanted`.
    pub fn fit(&self, value: &Type, wanted: &Type) -> Fit {
        let when = |holds: bool| if holds { Fit::Compatible } else { Fit::No };
        if value.is("void") || wanted.is("void") {
            return if value == wanted { Fit::Exact } else { Fit::No };
        }
        if value.is_unknown() || wanted.is_unknown() {
            return Fit::Unknown;
        }
        match (value, wanted) {
            _ if value == wanted => Fit::Exact,
            _ if value.is("null") => when(wanted.can_be_null()),
            _ if wanted.is_primitive() => when(
                value.unboxed() == wanted.unboxed() || {
                    value
                        .numeric_rank()
                        .zip(wanted.numeric_rank())
                        .is_some_and(|(from, to)| from < to && !wanted.is("char"))
                },
            ),
            _ if wanted.is("Object") => Fit::Compatible,
            _ if value.dimensions > 0 && wanted.dimensions > 0 => {
                let (value, wanted) = (value.element(), wanted.element());
                if value.is_primitive() || wanted.is_primitive() { Fit::No } else { self.fit(&value, &wanted) }
            }
            _ if value.dimensions != wanted.dimensions => Fit::No,
            _ => self.fit_as_subtype(&value.boxed().unwrap_or_else(|| value.clone()), wanted),
        }
    }

    fn fit_as_subtype(&self, value: &Type, wanted: &Type) -> Fit {
        let ancestry = self.ancestry(value);
        let is_type_variable = |ty: &Type| ty.name.len() <= 2;
        match ancestry.iter().find(|ancestor| ancestor.name == wanted.name) {
            Some(ancestor) => {
                let agree =
                    |(a, b): (&Type, &Type)| a.name == b.name || a.is_unknown() || b.is_unknown() || b.is("Object");
                if ancestor.arguments.iter().zip(&wanted.arguments).all(agree) { Fit::Compatible } else { Fit::No }
            }
            None if wanted.is("String") || wanted.unboxed().is_some() || is_type_variable(wanted) => Fit::No,
            None if ancestry.iter().any(|ancestor| {
                !is_type_variable(ancestor) && !ancestor.name.ends_with("able") && self.class(&ancestor.name).is_none()
            }) =>
            {
                Fit::Unknown
            }
            None => Fit::No,
        }
    }
}
