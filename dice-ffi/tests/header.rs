//! The committed header is what cbindgen makes of the source.

use regex_lite::{Captures, Regex};

fn replaced(code: &str, pattern: &str, with: impl FnMut(&Captures) -> String) -> String {
    let pattern = Regex::new(pattern).unwrap();
    pattern.replace_all(code, with).into_owned()
}

/// The source as cbindgen can read it, since it expands no macro. See `src/exports.rs`.
fn expanded(source: &std::path::Path) -> String {
    let mut paths = Vec::from_iter(source.read_dir().unwrap().map(|file| file.unwrap().path()));
    paths.retain(|path| {
        path.is_file() && !path.ends_with("lib.rs") && !path.ends_with("exports.rs")
    });
    paths.sort();
    let all: String = paths
        .iter()
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect();
    let mut code = replaced(&all, r"(?m)^//!.*$", |_| String::new());
    let mut handles = Vec::new();
    let exported = r#"#[unsafe(no_mangle)] pub extern "C" fn"#;
    code = replaced(&code, r"(?ms)^handles! \{$(.*?)^\}$", |block| {
        replaced(&block[1], r"(\w+) = (\w+), (\w+);", |found| {
            let [handle, inner, free] = found.extract().1;
            handles.push((inner.to_owned(), handle.to_owned()));
            format!(
                "pub struct {handle}(());\n/// Releases the handle.\n{exported} {free}(handle: &mut {handle}) {{}}"
            )
        })
    });
    code = replaced(&code, r"(?ms)^exports! \{$(.*?)^\}$", |block| {
        replaced(
            &block[1],
            r"(?ms)^    fn (\w+)\((.*?),?\s*\)(?: -> ([\w<>]+))? \{(?:[^\n]+|$.*?^    \})$",
            |found| {
                let out = found.get(3).map(|result| {
                    match result
                        .as_str()
                        .trim_start_matches("Option<")
                        .trim_end_matches('>')
                    {
                        "String" => "out: *mut *mut c_char".into(),
                        name if name.starts_with(char::is_uppercase) => {
                            format!("out: *mut *mut {name}")
                        }
                        plain => format!("out: *mut {plain}"),
                    }
                });
                let given =
                    Some(found[2].replace("&str", "dice_str")).filter(|given| !given.is_empty());
                let mut parameters = Vec::from_iter(given.into_iter().chain(out)).join(", ");
                for (inner, handle) in &handles {
                    parameters =
                        replaced(&parameters, &format!(r"\b{inner}\b"), |_| handle.clone());
                }
                format!("{exported} {}({parameters}) -> dice_status {{}}", &found[1])
            },
        )
    });
    code
}

#[test]
fn the_header_is_current() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let source = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("expanded.rs");
    std::fs::write(&source, expanded(&root.join("src"))).unwrap();
    let mut fresh = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(source)
        .generate()
        .unwrap()
        .write(&mut fresh);
    let path = root.join("../include/dice_core.h");
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(&path, &fresh).unwrap();
    }
    assert!(
        std::fs::read(path).unwrap() == fresh,
        "the header is stale: run this test with UPDATE_SNAPSHOTS=1"
    );
}

#[test]
fn the_c_tests_call_every_function() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let read = |path: &std::path::Path| std::fs::read_to_string(path).unwrap();
    let paths = std::fs::read_dir(root.join("tests"))
        .unwrap()
        .map(|file| file.unwrap().path());
    let tests: String = paths
        .filter(|path| path.extension().unwrap() == "c")
        .map(|path| read(&path))
        .collect();
    let (header, helpers) = (
        read(&root.join("../include/dice_core.h")),
        read(&root.join("tests/check.h")),
    );
    let called = &calls(&tests) | &calls(&helpers);
    let declared = calls(&header);
    assert!(declared.len() > 182);
    assert_eq!(Vec::from_iter(&declared - &called), [""; 0]);
}

/// Each of our names that a bracket follows.
fn calls(code: &str) -> std::collections::BTreeSet<&str> {
    let code_lines = code
        .lines()
        .filter(|line| !line.trim_start().starts_with(['/', '*']));
    let before_brackets = code_lines.flat_map(|line| line.rsplit('(').skip(1));
    let names = before_brackets.filter_map(|text| {
        text.rsplit(|c: char| !c.is_alphanumeric() && c != '_')
            .next()
    });
    names.filter(|name| name.starts_with("dice_")).collect()
}
