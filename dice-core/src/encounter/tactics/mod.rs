//! How creatures choose. Tactics know no feature by name, and see no die before it is rolled.
//!
//! Every option is priced in one currency, the hit points of the side that chooses. A foe's hit
//! point is worth the damage that the side is spared by being that much nearer the end, and a foe's
//! lost turn is worth the damage that it would have dealt. So damage, healing, control and defence
//! compete directly.
//!
//! `playbook` is what can be worked out before the first die, and `outlook` is how the fight stands.
//! `attacks`, `lasting` and `aid` price effects, and `costs` prices resources. `turn` and `checks`
//! choose by those prices.

mod aid;
mod attacks;
mod basics;
mod checks;
mod costs;
mod duration;
mod edge;
mod forecast;
mod habits;
mod lasting;
mod outlook;
mod plain;
mod playbook;
mod prices;
mod regeneration;
mod strike;
mod targets;
mod turn;
mod uses;
mod weights;

pub(super) use outlook::Tactician;
pub(super) use playbook::{Playbook, Strength};
pub(super) use turn::Pick;
