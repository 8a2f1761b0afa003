//! The words of the game, as parts of patterns.

pub(in crate::monster) const ABILITY: &str =
    "strength|dexterity|constitution|intelligence|wisdom|charisma|str|dex|con|int|wis|cha";
pub(in crate::monster) const CONDITION: &str = "blinded|charmed|deafened|frightened|grappled|incapacitated|invisible|paraly[sz]ed|petrified|poisoned|prone|restrained|stunned|unconscious";
pub(in crate::monster) const CREATURE_TYPE: &str = "aberration|beast|celestial|construct|dragon|elemental|fey|fiend|giant|humanoid|monstrosity|ooze|plant|undead";
pub(in crate::monster) const DAMAGE_TYPE: &str = "acid|bludgeoning|cold|fire|force|lightning|necrotic|piercing|poison|psychic|radiant|slashing|thunder";
pub(super) const DICE: &str = r"\d{1,3} d \d{1,3}(?: [+-] \d{1,3})?";

pub(super) fn number(word: &str) -> Option<u32> {
    let words = [
        "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    ];
    match word {
        "twice" => Some(2),
        _ => (1..)
            .zip(words)
            .find(|(_, own)| *own == word)
            .map(|(count, _)| count)
            .or(word.parse().ok()),
    }
}
