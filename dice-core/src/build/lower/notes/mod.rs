//! Notes on a build that has a meaning, though perhaps not its writer's.
//!
//! Whatever was written either changes the answer or gets a note. An ordinary build gets none.

mod games;
mod idle;
mod reach;
mod slips;
mod types;

use super::Lowering;
use super::features::Listed;

impl Lowering<'_> {
    /// Whether the build is in an encounter, or is a creature with no target of its own.
    pub(super) fn is_for_encounters(&self) -> bool {
        let build = self.build;
        self.in_encounter
            || (build.defences.is_some()
                && build.targets.is_empty()
                && build.target == crate::Target::new())
    }
}

/// Each note starts with the key that it is about.
pub(super) fn write(lowering: &Lowering, features: &[Listed]) -> Vec<String> {
    let mut notes = lowering.remarks.clone();
    notes.extend(slips::notes(lowering));
    notes.extend(types::notes(lowering));
    notes.extend(games::notes(lowering, features));
    // What can come up in an encounter depends on all the others in it.
    if !lowering.is_for_encounters() {
        notes.extend(idle::notes(lowering, features));
    }
    let mut seen = std::collections::HashSet::new();
    notes.retain(|note| {
        seen.insert(note.clone())
            && !lowering
                .build
                .written
                .is_some_and(|written| written.is_about_derived(note))
    });
    notes
}
