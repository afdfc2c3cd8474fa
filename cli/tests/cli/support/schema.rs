//! Checks JSON against a JSON Schema of draft 7. The validators on crates.io take minutes to compile, so this one knows
//! just the keywords that `docs/history.schema.json` uses. It panics on any other, so that none is silently ignored.

use serde_json::Value;

use super::Typed;

/// Each broken rule, as the value's JSON pointer and the keyword: `/attempts/0/outcome enum`.
pub fn violations(schema: &Value, value: &Value) -> Vec<String> {
    let mut validator = Validator { root: schema, violations: Vec::new() };
    validator.check(schema, value, "");
    validator.violations
}

struct Validator<'a> {
    root: &'a Value,
    violations: Vec<String>,
}

impl Validator<'_> {
    fn check(&mut self, schema: &Value, value: &Value, pointer: &str) {
        if let Some(is_allowed) = schema.as_bool() {
            self.violations.extend((!is_allowed).then(|| format!("{pointer} is not allowed")));
            return;
        }
        let members = || value.as_object().into_iter().flatten();
        for (keyword, rule) in schema.as_object().expect("a schema is an object") {
            match keyword.as_str() {
                "$schema" | "title" | "description" | "definitions" => {}
                "$ref" => self.check(self.root.pointer(&rule.text()[1..]).expect("it is defined"), value, pointer),
                "allOf" => rule.items().iter().for_each(|part| self.check(part, value, pointer)),
                "items" => {
                    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
                        self.check(rule, item, &format!("{pointer}/{index}"));
                    }
                }
                "properties" => {
                    for (key, member) in members().filter(|(key, _)| rule.get(key).is_some()) {
                        self.check(&rule[key], member, &format!("{pointer}/{key}"));
                    }
                }
                "additionalProperties" => {
                    for (key, member) in members().filter(|(key, _)| schema["properties"].get(key).is_none()) {
                        self.check(rule, member, &format!("{pointer}/{key}"));
                    }
                }
                _ => self.violations.extend((!holds(keyword, rule, value)).then(|| format!("{pointer} {keyword}"))),
            }
        }
    }
}

/// For the keywords that have no schema inside them. Each applies only to values of its own type.
fn holds(keyword: &str, rule: &Value, value: &Value) -> bool {
    let length = value.as_str().map(|text| text.chars().count() as f64);
    match keyword {
        "type" if rule.is_array() => rule.texts().iter().any(|name| has_type(value, name)),
        "type" => has_type(value, rule.text()),
        "const" => value == rule,
        "enum" => rule.items().contains(value),
        "required" => value.as_object().is_none_or(|object| rule.texts().iter().all(|key| object.contains_key(*key))),
        "minimum" => value.as_f64().is_none_or(|number| number >= rule.number()),
        "maximum" => value.as_f64().is_none_or(|number| number <= rule.number()),
        "minLength" => length.is_none_or(|length| length >= rule.number()),
        "maxLength" => length.is_none_or(|length| length <= rule.number()),
        _ => panic!("the schema uses the keyword {keyword}. Add it to this validator."),
    }
}

fn has_type(value: &Value, name: &str) -> bool {
    match name {
        "null" => value.is_null(),
        "boolean" => value.is_boolean(),
        "integer" => value.as_f64().is_some_and(|number| number.fract() == 0.0),
        "number" => value.is_number(),
        "string" => value.is_string(),
        "array" => value.is_array(),
        "object" => value.is_object(),
        _ => panic!("JSON Schema has no type {name}"),
    }
}
