//! The parts of the manual that are written from the library.

use dice_core::{Feature, FeatureInfo};

use crate::support::snapshot;

const START: &str = "<!-- The rest of this page is written from the library. -->\n";

fn row(info: &FeatureInfo) -> String {
    let params = info
        .params
        .iter()
        .map(|(name, default)| match default.as_deref() {
            None => format!("`{name}` (needed)"),
            Some("") => format!("`{name}`"),
            Some(formula) if formula.contains("level") => format!("`{name}` (by level)"),
            Some(value) => format!("`{name}` = `{value}`"),
        });
    let edition = info.edition.trim_start_matches("D&D ");
    let params = Vec::from_iter(params).join(", ");
    format!(
        "| `{}` | {edition} | {} | {params} |\n",
        info.name, info.summary
    )
}

#[test]
fn the_list_of_features_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/features.md");
    let page = std::fs::read_to_string(path).unwrap();
    let prose = page.split_once(START).unwrap().0;
    let mut library = Feature::library().unwrap();
    library.sort_by(|a, b| a.name.cmp(&b.name));
    for ruling in library.iter().flat_map(|info| info.rulings.keys()) {
        assert!(prose.contains(&format!("`{ruling}`")), "{ruling}");
    }
    let rows: String = library.iter().map(row).collect();
    let head = "| Name | Edition | Effect | Parameters |\n| --- | --- | --- | --- |\n";
    snapshot(path, &format!("{prose}{START}\n{head}{rows}"));
}
