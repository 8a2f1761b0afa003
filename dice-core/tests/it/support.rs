use dice_core::{Build, Dialect, Expr, Fraction, Limits};
use rand_core::Rng;
use rand_pcg::Pcg64;
use serde_json::Value;

pub fn f(text: &str) -> Fraction {
    text.parse().unwrap()
}

pub fn rows(json: &str) -> Vec<Value> {
    serde_json::from_str(json).unwrap()
}

pub fn parse_in(dialect: Dialect, text: &str) -> dice_core::Result<Expr> {
    Expr::parse_with(text, dialect, &Limits::default())
}

pub fn toml(text: &str) -> Build {
    Build::from_toml(text).unwrap_or_else(|error| panic!("{error}"))
}

pub fn example(name: &str) -> Build {
    Build::from_file(format!(
        "{}/../examples/builds/{name}.toml",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

pub fn example_names() -> Vec<String> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/builds"));
    let paths = folder.unwrap().map(|file| file.unwrap().path());
    paths
        .map(|path| path.file_stem().unwrap().to_str().unwrap().into())
        .collect()
}

/// Seeded choices for property tests.
pub struct Random(Pcg64);

impl Random {
    pub fn new(seed: u128) -> Self {
        Self(Pcg64::new(seed, 0))
    }

    pub fn int(&mut self, low: i64, high: i64) -> i64 {
        low + (self.0.next_u64() % (high - low + 1) as u64) as i64
    }

    pub fn one_in(&mut self, n: i64) -> bool {
        self.int(1, n) == 1
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.int(0, options.len() as i64 - 1) as usize].clone()
    }
}

/// The exact value of arithmetic whose result has a finite decimal form, or thirds of one.
pub fn worked(sum: &str) -> Fraction {
    const SCALE: i64 = 27 * 1024 * 1_000_000_000;
    let scaled = dice_core::parse(&format!("({sum}) * {SCALE}")).unwrap();
    scaled.mean().unwrap() / Fraction::from(SCALE)
}

/// A committed file must be what the code makes of it now.
pub fn snapshot(path: &str, fresh: &str) {
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(path, fresh).unwrap();
    }
    let is_current = std::fs::read_to_string(path).unwrap() == fresh;
    assert!(
        is_current,
        "{path} is stale: run this with UPDATE_SNAPSHOTS=1"
    );
}
