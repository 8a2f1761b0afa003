//! The named features, as the text that ships.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::sync::LazyLock;

/// Each feature's TOML, by its name. A line `#: name` starts one.
pub(super) fn sources() -> &'static IndexMap<&'static str, &'static str, FxBuildHasher> {
    static SOURCES: LazyLock<IndexMap<&str, &str, FxBuildHasher>> = LazyLock::new(|| {
        let files = [
            include_str!("features/dnd5e.toml"),
            include_str!("features/classes.toml"),
            include_str!("features/feats.toml"),
            include_str!("features/spells_0_1.toml"),
            include_str!("features/spells_2_3.toml"),
            include_str!("features/spells_4_5.toml"),
            include_str!("features/spells_6_9.toml"),
            include_str!("features/defences.toml"),
            include_str!("features/pathfinder2e.toml"),
        ];
        let entries = files
            .into_iter()
            .flat_map(|file| file.split("\n#: ").skip(1));
        let named = entries.filter_map(|entry| entry.split_once('\n'));
        named.map(|(name, source)| (name.trim(), source)).collect()
    });
    &SOURCES
}

pub(super) fn names() -> Vec<&'static str> {
    sources().keys().copied().collect()
}

/// The line of a feature's TOML that gives a key.
pub(super) fn line_of(name: &str, key: &str) -> &'static str {
    let mut lines = sources()
        .get(name)
        .into_iter()
        .flat_map(|source| source.lines());
    lines.find(|line| line.starts_with(key)).unwrap_or_default()
}

pub(super) fn takes(name: &str, param: &str) -> bool {
    line_of(name, "params").contains(&format!(" {param} ="))
}
