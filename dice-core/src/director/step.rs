//! [`Director`]: one step, from observations to intents.

use serde::{Deserialize, Serialize};

use super::crowd;
use super::locomotion::{Errand, Footing};
use super::mind::{Mind, Stance};
use super::settings::{Profile, Settings};
use super::tokens;
use super::types::{Action, Intent, Movement, Observation, Threat};
use crate::data::{Version, require, require_size};
use crate::fight::Bestiary;
use crate::roll::Generator;
use crate::{Error, Result};

/// Directs the enemies around one player. It can be saved with serde. See the [module](super) for an example.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
pub struct Director {
    state: Saved,
    /// By position in the bestiary.
    profiles: Vec<Profile>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    #[serde(default)]
    version: Version,
    settings: Settings,
    bestiary: Bestiary,
    generator: Generator,
    now: u64,
    threat: Threat,
    /// By id.
    minds: Vec<Mind>,
}

impl From<Director> for Saved {
    fn from(director: Director) -> Self {
        director.state
    }
}

impl TryFrom<Saved> for Director {
    type Error = Error;

    fn try_from(mut state: Saved) -> Result<Self> {
        state
            .settings
            .check()
            .map_err(|error| error.under("settings"))?;
        state.bestiary = state
            .bestiary
            .checked()
            .map_err(|error| error.under("bestiary"))?;
        let profile = |(index, kind)| {
            state
                .settings
                .profile(kind)
                .map_err(|error| error.under(format_args!("bestiary.enemies[{index}]")))
        };
        let profiles = state
            .bestiary
            .enemies()
            .iter()
            .enumerate()
            .map(profile)
            .collect::<Result<Vec<_>>>()?;
        let fits = |mind: &Mind| {
            let began = if let Stance::Closing { since, .. } | Stance::Swinging { since, .. } =
                mind.stance
            {
                since
            } else {
                0
            };
            mind.kind < profiles.len() && began.max(mind.noticed.unwrap_or_default().0) <= state.now
        };
        require(
            state.minds.iter().all(fits) && state.minds.is_sorted_by(|a, b| a.id < b.id),
            "minds",
            "these do not fit the bestiary and the time",
        )?;
        Ok(Self { state, profiles })
    }
}

impl Director {
    /// A director with no enemies yet. The seed decides who blocks.
    ///
    /// # Errors
    /// If a setting is out of range, or some kind of enemy could never afford its swing.
    pub fn new(bestiary: Bestiary, settings: Settings, seed: impl ToString) -> Result<Self> {
        let generator = Generator::new(&seed.to_string());
        Saved {
            version: Version,
            settings,
            bestiary,
            generator,
            now: 0,
            threat: Threat::None,
            minds: Vec::new(),
        }
        .try_into()
    }

    /// Its settings.
    pub fn settings(&self) -> &Settings {
        &self.state.settings
    }

    /// Changes the settings from the next step on. Those who hold tokens keep them.
    ///
    /// ```
    /// let mut director = dice_core::director::Director::new(Default::default(), Default::default(), 1)?;
    /// let mut hard = director.settings().clone();
    /// hard.max_attackers = 3;
    /// director.set_settings(hard)?;
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn set_settings(&mut self, settings: Settings) -> Result<()> {
        *self = Saved {
            settings,
            ..self.state.clone()
        }
        .try_into()?;
        Ok(())
    }

    /// Cancels an enemy's swing or aim and frees its tokens. It reels for `duration_ms` from the
    /// last step, and then asks for a token no sooner than after a swing.
    ///
    /// # Errors
    /// If no enemy has this id.
    pub fn stagger(&mut self, id: u64, duration_ms: u32) -> Result<()> {
        let (place, now) = (self.place(id)?, self.state.now);
        let mind = &mut self.state.minds[place];
        mind.reels_until = mind.reels_until.max(now.saturating_add(duration_ms.into()));
        let until = mind
            .reels_until
            .max(now.saturating_add(self.profiles[mind.kind].cooldown_ms));
        (mind.stance, mind.aimed, mind.noticed) = (Stance::Resting { until }, None, None);
        Ok(())
    }

    fn find(&self, id: u64) -> Result<usize, usize> {
        self.state.minds.binary_search_by_key(&id, |mind| mind.id)
    }

    fn place(&self, id: u64) -> Result<usize> {
        self.find(id)
            .map_err(|_| Error::argument(format!("no enemy has the id {id}")))
    }

    pub(super) fn profile(&self, id: u64) -> Result<&Profile> {
        Ok(&self.profiles[self.state.minds[self.place(id)?].kind])
    }

    /// Adds an enemy of a kind in the bestiary, under the host's own id. The kinds `blocker`,
    /// `archer` and `summoner` are there even if the bestiary has no such row.
    ///
    /// # Errors
    /// If the kind is unknown, or the id is in use.
    pub fn add(&mut self, id: u64, kind: &str) -> Result<()> {
        let place = self
            .find(id)
            .err()
            .ok_or_else(|| Error::argument(format!("an enemy already has the id {id}")))?;
        if let Some(bestiary) = self.state.bestiary.with_ready_row(kind) {
            *self = Saved {
                bestiary,
                ..self.state.clone()
            }
            .try_into()?;
        }
        let kind = self.state.bestiary.position(kind)?;
        self.state.minds.insert(
            place,
            Mind {
                id,
                kind,
                ..Mind::default()
            },
        );
        Ok(())
    }

    /// Removes an enemy that died, which frees its tokens.
    ///
    /// # Errors
    /// If no enemy has this id.
    pub fn remove(&mut self, id: u64) -> Result<()> {
        self.state.minds.remove(self.place(id)?);
        Ok(())
    }

    /// Each enemy's position among the observations.
    fn match_up(&self, now_ms: u64, observations: &[Observation]) -> Result<Vec<usize>> {
        if now_ms < self.state.now {
            return Err(Error::argument(format!(
                "time ran backwards, from {} ms to {now_ms} ms",
                self.state.now
            ))
            .with_hint("save your clock beside the director, and go on from there"));
        }
        let mut order = vec![None; self.state.minds.len()];
        for (index, seen) in observations.iter().enumerate() {
            let checked = require_size("distance", seen.distance)
                .and_then(|()| {
                    require(
                        seen.bearing.is_finite(),
                        "bearing",
                        "this must be a finite number",
                    )
                })
                .and_then(|()| {
                    require(
                        order[self.place(seen.id)?].replace(index).is_none(),
                        "id",
                        "this enemy is observed twice",
                    )
                });
            checked.map_err(|error| error.under(format_args!("observations[{index}]")))?;
        }
        let missing = |mind: &Mind| {
            Error::argument(format!("enemy {} has no observation", mind.id))
                .with_hint("remove an enemy that has died")
        };
        order
            .into_iter()
            .zip(&self.state.minds)
            .map(|(index, mind)| index.ok_or_else(|| missing(mind)))
            .collect()
    }

    /// Decides for every enemy. The intents are in the order of the observations.
    ///
    /// # Errors
    /// Unless there is one sound observation of each enemy and time has not run backwards.
    /// Nothing has then changed.
    pub fn step(
        &mut self,
        now_ms: u64,
        threat: Threat,
        observations: &[Observation],
    ) -> Result<Vec<Intent>> {
        let order = self.match_up(now_ms, observations)?;
        let within_sight = |(&index, mind): (&usize, &Mind)| {
            let seen = observations[index];
            Observation {
                unaware: seen.unaware || seen.distance > self.profiles[mind.kind].sight,
                ..seen
            }
        };
        let seen: Vec<_> = order
            .iter()
            .zip(&self.state.minds)
            .map(within_sight)
            .collect();
        let Saved {
            settings,
            generator,
            now,
            minds,
            threat: last_threat,
            ..
        } = &mut self.state;
        if std::mem::replace(last_threat, threat) != threat && threat != Threat::ComboFollowUp {
            minds.iter_mut().for_each(|mind| mind.noticed = None);
        }
        *now = now_ms;
        let (outwards, places) = crowd::places(&seen, settings);
        // One is at its post on its ring, or in a line that leads back from there.
        let mut at_post = vec![false; minds.len()];
        for &own in &outwards {
            let (profile, place) = (&self.profiles[minds[own].kind], places[own]);
            at_post[own] = seen[own].distance <= profile.ring + settings.band
                || place.behind.is_some_and(|ally| at_post[ally]);
            let ally = place.in_the_way.map(|ally| {
                (
                    seen[own].distance - seen[ally].distance,
                    minds[ally].movement == Movement::Approach,
                )
            });
            minds[own].heed_the_way(
                now_ms,
                ally.filter(|_| seen[own].distance > profile.reach),
                settings,
            );
            minds[own].review(now_ms, &seen[own], at_post[own], profile, settings);
        }
        tokens::grant(minds, &seen, &places, &self.profiles, settings, now_ms);
        let mut intents = Vec::with_capacity(minds.len());
        for (mind, seen) in minds.iter_mut().zip(&seen) {
            let profile = &self.profiles[mind.kind];
            let guards = mind.guards(now_ms, threat, seen, profile, generator);
            let (action, tokens) = (
                mind.act(now_ms, guards, seen, profile),
                if mind.holds_tokens() { profile.cost } else { 0 },
            );
            intents.push(Intent {
                id: mind.id,
                movement: Movement::Hold,
                pace: 0.0,
                action,
                tokens,
            });
        }
        for own in outwards {
            let (mind, place) = (&mut minds[own], places[own]);
            let errand = match mind.stance {
                Stance::Swinging { .. } => Errand::Stand,
                _ if matches!(intents[own].action, Action::Block | Action::Reel) => Errand::Stand,
                Stance::Closing { .. } => Errand::Close,
                _ => Errand::KeepRing,
            };
            let turn = place
                .behind
                .or(place.in_the_way)
                .map_or(0.0, |ally| place.turn_to(&places[ally]));
            let aside = if turn > 0.0 || turn == 0.0 && mind.id % 2 == 0 {
                Movement::Clockwise
            } else {
                Movement::Anticlockwise
            };
            let footing = Footing {
                seen: &seen[own],
                profile: &self.profiles[mind.kind],
                place,
                ahead: place.behind.map(|ally| intents[ally]),
                aside,
            };
            (intents[own].pace, intents[own].movement) =
                (mind.go(errand, &footing, settings, now_ms), mind.movement);
        }
        let mut as_observed = intents.clone();
        order
            .into_iter()
            .zip(intents)
            .for_each(|(index, intent)| as_observed[index] = intent);
        Ok(as_observed)
    }
}
