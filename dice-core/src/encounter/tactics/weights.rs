//! The weights that were fitted by play, to win the most close fights. `docs/method.md` says how.
//!
//! They make up for one another's errors, so change one only against the tactics benchmark.

/// A foe's hit point, against the damage that it spares.
pub(super) const FOES_HP: f64 = 1.5;
/// How much a foe's hit point is worth more for the threat that rests on it, from 0 to 1.
pub(super) const FOCUS: f64 = 0.88;
/// An area, against the sum of what it does to each foe.
pub(super) const AREA: f64 = 1.4;

/// Healing one who stands, and one who has fallen.
pub(super) const TOPPING_UP: f64 = 1.05;
pub(super) const RAISING: f64 = 1.7;
/// Healing oneself, and healing several at once, against healing one ally.
pub(super) const HEALING_ONESELF: f64 = 1.5;
pub(super) const HEALING_SEVERAL: f64 = 1.45;
/// A temporary hit point, against one that is healed.
pub(super) const TEMPORARY_HP: f64 = 0.3;

/// A lost turn, against the damage that it would have dealt.
pub(super) const LOST_TURN: f64 = 1.45;
/// A condition only puts off what a fall ends, so it is worth at most this share of one.
pub(super) const SHARE_OF_A_FALL: f64 = 0.55;
/// What a counter does on later turns, against the same done now.
pub(super) const LATER: f64 = 0.75;
/// The turns of an effect on one's own side, against those of one on a foe.
pub(super) const BLESSING: f64 = 0.6;
/// The spell that is held, against one that would take its place.
pub(super) const HELD_SPELL: f64 = 2.4;

/// The share of its best use that a scarce resource costs. It is least on the turn's action,
/// which is itself that use more often than not.
pub(super) const WASTE_OF_AN_ACTION: f64 = 0.08;
pub(super) const WASTE_OF_A_REACTION: f64 = 0.25;
pub(super) const WASTE_OF_A_RIDER: f64 = 0.48;
