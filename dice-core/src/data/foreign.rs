//! Other tools' JSON, in which any key may be missing and a number may be text.

use serde_json::Value;

/// A path has dots between its keys, and an empty one is the value itself.
pub(crate) trait Foreign {
    fn at(&self, path: &str) -> &Value;

    /// Empty unless it is text.
    fn text(&self, path: &str) -> &str {
        self.at(path).as_str().unwrap_or_default()
    }

    /// A number that no sheet could hold counts as none.
    fn int(&self, path: &str) -> Option<i32> {
        let value = self.at(path);
        let number = value
            .as_f64()
            .or_else(|| value.as_str()?.trim().parse().ok())?;
        (number.abs() < 1e6).then_some(number as i32)
    }

    fn is(&self, path: &str) -> bool {
        self.at(path) == true
    }

    /// The items of a list, or the values of an object.
    fn items(&self, path: &str) -> Vec<&Value> {
        match self.at(path) {
            Value::Array(items) => items.iter().collect(),
            Value::Object(entries) => entries.values().collect(),
            _ => Vec::new(),
        }
    }

    fn texts(&self, path: &str) -> Vec<&str> {
        self.items(path)
            .into_iter()
            .filter_map(Value::as_str)
            .collect()
    }

    /// Text or a number, as text.
    fn shown(&self, path: &str) -> String {
        match self.at(path) {
            Value::Number(number) => number.to_string(),
            value => value.text("").into(),
        }
    }
}

impl Foreign for Value {
    fn at(&self, path: &str) -> &Value {
        path.split('.')
            .filter(|key| !key.is_empty())
            .fold(self, |value, key| &value[key])
    }
}

/// The modifier of an ability score.
pub(crate) fn modifier(score: i32) -> i32 {
    (score - 10).div_euclid(2)
}
