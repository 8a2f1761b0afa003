//! The description from which the bindings' classes and types are generated.

use std::collections::BTreeMap;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

pub(super) struct Interface {
    generator: SchemaGenerator,
    classes: BTreeMap<&'static str, Vec<Value>>,
    shown: Option<Schema>,
}

impl Interface {
    pub fn new() -> Self {
        Self {
            generator: SchemaSettings::draft2020_12()
                .for_serialize()
                .into_generator(),
            classes: BTreeMap::new(),
            shown: None,
        }
    }

    /// Notes the records that have a view: the variants of `T`.
    pub fn shown<T: JsonSchema>(&mut self) {
        self.shown = Some(T::json_schema(&mut self.generator));
    }

    pub fn schema<T: JsonSchema>(&mut self) -> Schema {
        self.generator.subschema_for::<T>()
    }

    pub fn add(&mut self, class: &'static str, method: Value) {
        self.classes.entry(class).or_default().push(method);
    }

    pub fn finish(self) -> String {
        let definitions = self.generator.definitions();
        let mut all = json!({ "classes": self.classes, "shown": self.shown, "$defs": definitions });
        simplify(&mut all);
        // These are generic over a figure and its standard error, and are named for that type.
        format!("{all:#}")
            .replace("FateFraction", "Fate")
            .replace("FiguresFraction", "Figures")
            .replace("Fatedouble", "FateErrors")
            .replace("Figuresdouble", "StandardErrors")
    }
}

/// Gives every schema in `value` one of a few forms, so that each generator has few cases.
fn simplify(value: &mut Value) {
    let schema = match value {
        Value::Array(items) => return items.iter_mut().for_each(simplify),
        Value::Object(schema) => schema,
        _ => return,
    };
    schema.values_mut().for_each(simplify);
    schema.retain(|key, _| !["examples", "minimum", "maximum"].contains(&&**key));
    if schema
        .get("type")
        .is_some_and(|kind| kind == "integer" || kind[0] == "integer")
    {
        schema.remove("format");
    }
    if let Some(Value::String(text)) = schema.get_mut("description") {
        *text = without_links(text.split("\n\n").next().unwrap_or_default());
    }
    let variants = schema.get("oneOf").and_then(Value::as_array);
    let words = variants.and_then(|all| {
        all.iter()
            .map(|one| one.get("const"))
            .collect::<Option<Vec<_>>>()
    });
    if let Some(words) = words.map(|words| json!(words)) {
        schema.remove("oneOf");
        schema.extend([("enum".into(), words), ("type".into(), "string".into())]);
    }
    if let Some(Value::Array(types)) = schema.get("type").cloned() {
        schema.insert("type".into(), types[0].clone());
        if types.contains(&"null".into()) {
            let (about, present): (Map<_, _>, Map<_, _>) = std::mem::take(schema)
                .into_iter()
                .partition(|(key, _)| key == "description" || key == "default");
            *schema = about;
            schema.insert("anyOf".into(), json!([present, { "type": "null" }]));
        }
    }
}

/// Rust's documentation, with each ``[`name`](path)`` as `` `name` ``.
fn without_links(text: &str) -> String {
    let link =
        regex_lite::Regex::new(r"\[([`\w][^\]]*)\](\([^)]*\))?").expect("the pattern is valid");
    link.replace_all(text, "$1").into()
}
