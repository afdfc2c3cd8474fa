//! An approximate call graph of the methods that contain candidate lines. Types are not resolved, so a call matches
//! every method with the same name and number of parameters.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::java::{Kind, Node, Role};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct CallSite<'s> {
    name: &'s str,
    /// The number of arguments. `None` for a method reference.
    arguments: Option<usize>,
}

/// The calls in a statement, excluding nested statements. A constructor call is named after its class.
pub(super) fn calls_in(statement: Node<'_>) -> impl Iterator<Item = CallSite<'_>> {
    statement.header().filter_map(|node| {
        let name = match node.kind() {
            Kind::MethodInvocation => node.field_text(Role::Name),
            Kind::ObjectCreationExpression => class_name(node.field(Role::Type)?),
            Kind::ExplicitConstructorInvocation => {
                let class = node.ancestors().find(|around| around.is_type_declaration())?;
                match node.field_text(Role::Constructor) {
                    "this" => class.field_text(Role::Name),
                    _ => class_name(class.field(Role::Superclass)?.parts().next()?),
                }
            }
            Kind::MethodReference => node.parts().last()?.text(),
            _ => return None,
        };
        Some(CallSite { name, arguments: node.field(Role::Arguments).map(|arguments| arguments.parts().count()) })
    })
}

fn class_name(written: Node<'_>) -> &str {
    let raw = written.text().split('<').next().unwrap_or_default();
    raw.rsplit('.').next().unwrap_or(raw)
}

/// The calls between methods. Methods are identified by index.
pub(super) struct CallGraph<'s> {
    /// Each method's calls.
    made: Vec<Vec<CallSite<'s>>>,
    /// For each name, the index and parameter count of each method with that name. The count is `None` for varargs.
    named: HashMap<&'s str, Vec<(usize, Option<usize>)>>,
}

impl<'s> CallGraph<'s> {
    pub fn new(methods: impl Iterator<Item = Option<Node<'s>>>, made: Vec<Vec<CallSite<'s>>>) -> Self {
        let mut named: HashMap<_, Vec<_>> = HashMap::new();
        for (number, method) in methods.enumerate() {
            let Some(method) = method else { continue };
            let fixed = method.field(Role::Parameters).filter(|list| list.child(Kind::SpreadParameter).is_none());
            named
                .entry(method.field_text(Role::Name))
                .or_default()
                .push((number, fixed.map(|list| list.parts().count())));
        }
        Self { made, named }
    }

    fn targets(&self, call: CallSite<'s>) -> impl Iterator<Item = usize> {
        let fits =
            move |parameters: Option<usize>| parameters.zip(call.arguments).is_none_or(|(has, given)| has == given);
        self.named.get(call.name).into_iter().flatten().filter(move |method| fits(method.1)).map(|method| method.0)
    }

    /// How close each method is to `calls`: 1 if it is called directly, 1/2 if it is called by such a method, then 1/3
    /// and so on. It is 0 if the method is unreachable.
    pub fn nearness(&self, calls: impl Iterator<Item = CallSite<'s>>) -> Vec<f64> {
        let mut nearness = vec![0.0; self.made.len()];
        let mut queue = VecDeque::from_iter(calls.map(|call| (call, 1.0)));
        let mut followed = HashSet::new();
        while let Some((call, depth)) = queue.pop_front() {
            if !followed.insert(call) {
                continue;
            }
            for method in self.targets(call) {
                if nearness[method] == 0.0 {
                    nearness[method] = 1.0 / depth;
                    queue.extend(self.made[method].iter().map(|&call| (call, depth + 1.0)));
                }
            }
        }
        nearness
    }

    /// For each method, the highest of `values` among its callers.
    pub fn of_callers(&self, values: &[f64]) -> Vec<f64> {
        let mut highest: HashMap<CallSite, f64> = HashMap::new();
        for (calls, &value) in self.made.iter().zip(values).filter(|(_, value)| **value > 0.0) {
            for &call in calls {
                let known = highest.entry(call).or_default();
                *known = known.max(value);
            }
        }
        let mut received = vec![0.0; self.made.len()];
        for (call, value) in highest {
            self.targets(call).for_each(|method| received[method] = value.max(received[method]));
        }
        received
    }
}
