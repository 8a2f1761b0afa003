//! Encounters in files.

use std::path::Path;

use super::keys::{Creature, Encounter};
use crate::Result;
use crate::data::{Format, Item, Source, read_file, to_toml};

/// Keys that name creatures.
pub(super) trait Cast: serde::de::DeserializeOwned {
    /// Each with its key.
    fn creatures(&mut self) -> Vec<(String, &mut Creature)>;

    fn source(&mut self) -> &mut Source;

    fn check_all(&self) -> Result<()>;

    /// The creatures' own files are read only beside a file, so that mere text can open none.
    fn read(tree: Item, path: Option<&Path>) -> Result<Self> {
        let mut keys: Self = tree.read()?;
        if let Some(folder) = path.and_then(Path::parent) {
            for (key, creature) in keys.creatures() {
                creature
                    .open_in(folder)
                    .map_err(|error| tree.place(error.at_key(key)))?;
            }
        }
        keys.check_all().map_err(|error| tree.place(error))?;
        *keys.source() = Source::new(tree, path);
        Ok(keys)
    }

    fn open(path: &Path) -> Result<Self> {
        read_file(path, |text, extension| {
            Self::read(Item::parse(text, Format::of(text, extension))?, Some(path))
        })
    }
}

pub(super) fn with_keys<'a>(
    list: &str,
    creatures: &'a mut [Creature],
) -> Vec<(String, &'a mut Creature)> {
    creatures
        .iter_mut()
        .enumerate()
        .map(|(place, creature)| (format!("{list}[{place}]"), creature))
        .collect()
}

impl Cast for Encounter {
    fn creatures(&mut self) -> Vec<(String, &mut Creature)> {
        let mut all = with_keys("party", &mut self.party);
        all.extend(with_keys("enemies", &mut self.enemies));
        all.extend(
            self.waves
                .iter_mut()
                .flat_map(|(round, wave)| with_keys(&format!("waves.{round}"), &mut wave.0)),
        );
        all
    }

    fn source(&mut self) -> &mut Source {
        &mut self.source
    }

    fn check_all(&self) -> Result<()> {
        self.check()
    }
}

impl Encounter {
    /// Reads and checks an encounter in TOML.
    ///
    /// ```
    /// use dice_core::fight::Encounter;
    ///
    /// let fight = Encounter::from_toml(r#"
    ///     party = ["fighter 3", "cleric 3"]
    ///     enemies = ["4 goblins"]
    ///     waves = { 3 = ["ogre"] }
    /// "#)?;
    /// assert_eq!(Encounter::from_toml(&fight.to_toml()?)?, fight);
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// Names the key and the line at fault.
    pub fn from_toml(text: &str) -> Result<Self> {
        Self::read(Item::parse(text, Format::Toml)?, None)
    }

    /// Reads and checks an encounter in TOML or JSON, told apart by its first character.
    ///
    /// # Errors
    /// Names the key and the line at fault.
    #[doc(hidden)]
    pub fn from_text(text: &str) -> Result<Self> {
        Self::read(Item::parse(text, Format::of(text, ""))?, None)
    }

    /// Reads and checks a `.toml` or `.json` file. A creature in it may be the path of a file, from the same folder.
    ///
    /// # Errors
    /// Names the file, the key and the line at fault.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Self::open(path.as_ref())
    }

    /// The encounter as a TOML file. Creatures that came from other files are written out in it.
    ///
    /// # Errors
    /// None in practice: every key has a form in TOML.
    pub fn to_toml(&self) -> Result<String> {
        to_toml(self)
    }
}
