//! What is known of where a build's numbers come from.

/// One of a creature's numbers, and where it comes from.
pub(crate) struct Working {
    pub what: String,
    pub value: String,
    pub how: String,
}

/// How many of each list a sheet had before the rest were derived.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Written {
    pub attacks: usize,
    pub features: usize,
    pub rules: usize,
}

impl Written {
    /// Whether a note, which starts with its key, is about something that the user did not write.
    pub fn is_about_derived(self, note: &str) -> bool {
        let is_past = |(list, count): (&str, usize)| {
            let place = note
                .strip_prefix(list)
                .and_then(|rest| rest.split_once(']')?.0.parse::<usize>().ok());
            place.is_some_and(|place| place >= count)
        };
        let is_of_the_whole = [
            "variables:",
            "slots:",
            "level:",
            "counters:",
            "attack_action:",
        ]
        .iter()
        .any(|key| note.starts_with(key));
        let is_listed = [
            ("attacks[", self.attacks),
            ("features[", self.features),
            ("rules[", self.rules),
        ]
        .into_iter()
        .any(is_past);
        is_of_the_whole || (is_listed && !note.contains("second target like the first"))
    }
}
