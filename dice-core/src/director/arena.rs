//! [`Arena`]: the smallest host that moves bodies.

use serde::{Deserialize, Serialize};

use super::{Action, Director, LineOfFire, Movement, Observation, Settings, Threat};
use crate::data::{require, require_size};
use crate::fight::{Bestiary, Style};
use crate::limits::{Meter, product};
use crate::{Limits, Result};

/// A shot passes an ally only by more than this.
const BODY_RADIUS: f64 = 8.0;

/// Enemies around a player who stands at the origin and never falls. With every body at y = 0 it
/// is a side view. Bodies pass through each other.
///
/// ```
/// use dice_core::director::Arena;
///
/// let arena = Arena::new().body("goblin", 200.0, 0.0).body("goblin", -150.0, 0.0).gap(-90.0, -60.0);
/// let report = arena.run()?;
/// assert!(report.landed[0] > 20 && report.landed[1] == 0 && report.falls == 0);
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Arena {
    bestiary: Bestiary,
    settings: Settings,
    bodies: Vec<(String, f64, f64)>,
    gaps: Vec<(f64, f64)>,
    duration_ms: u32,
    step_ms: u32,
    travel: bool,
}

/// What happened in an [`Arena`]. Lists are by body.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ArenaReport {
    /// Swings that struck within reach.
    pub landed: Vec<u32>,
    /// Shots loosed.
    pub shots: Vec<u32>,
    /// All landed swings over the duration: the pressure on the player.
    pub swings_per_second: f64,
    /// The most tokens held at once, over all pools.
    pub max_tokens: u32,
    /// Steps that took a body into or over a gap.
    pub falls: u32,
    /// Shots with an ally in their way.
    pub friendly_fire: u32,
}

#[derive(Clone, Copy)]
struct Body {
    distance: f64,
    bearing: f64,
    /// The sine and cosine of the bearing.
    heading: (f64, f64),
    pace: f64,
    reach: f64,
    shoots: bool,
    /// Its last sidestep found no ground.
    was_stopped: bool,
}

impl Default for Arena {
    fn default() -> Self {
        let (bestiary, settings, bodies, gaps) = Default::default();
        Self {
            bestiary,
            settings,
            bodies,
            gaps,
            duration_ms: 60_000,
            step_ms: 10,
            travel: true,
        }
    }
}

impl Arena {
    /// An empty arena that runs for a minute in steps of 10 ms.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// Sets the kinds of enemy.
        bestiary(bestiary: Bestiary) => |arena| arena.bestiary = bestiary;
        /// Sets the director's numbers.
        settings(settings: Settings) => |arena| arena.settings = settings;
        /// Adds an enemy.
        body(kind: &str, x: f64, y: f64) => |arena| arena.bodies.push((kind.into(), x, y));
        /// Takes away the ground between two values of x.
        gap(from: f64, to: f64) => |arena| arena.gaps.push((from, to));
        /// Sets how long it runs.
        duration_ms(duration_ms: u32) => |arena| arena.duration_ms = duration_ms;
        /// Sets the length of a frame.
        step_ms(step_ms: u32) => |arena| arena.step_ms = step_ms;
        /// With false, every body is always in reach, so that only the tokens and timings count.
        travel(travel: bool) => |arena| arena.travel = travel;
    }

    fn has_ground(&self, body: &Body, to: f64) -> bool {
        self.has_ground_between(body.distance * body.heading.1, to * body.heading.1)
    }

    /// Takes a step of this length round the player, unless that leaves the ground.
    fn circle(&self, body: &mut Body, stride: f64) {
        let bearing = body.bearing + stride / body.distance.max(BODY_RADIUS);
        let heading = libm::sincos(bearing);
        body.was_stopped =
            !self.has_ground_between(body.distance * body.heading.1, body.distance * heading.1);
        if !body.was_stopped {
            (body.bearing, body.heading) = (bearing, heading);
        }
    }

    fn has_ground_between(&self, a: f64, b: f64) -> bool {
        !self
            .gaps
            .iter()
            .any(|&(from, to)| a.max(b) > from.min(to) && a.min(b) < from.max(to))
    }

    /// Plays it out under the default limits.
    ///
    /// # Errors
    /// As [`run_with`](Self::run_with).
    pub fn run(&self) -> Result<ArenaReport> {
        self.run_with(&Limits::default())
    }

    /// Plays it out.
    ///
    /// # Errors
    /// If a key is wrong, or the run would pass `limits`.
    pub fn run_with(&self, limits: &Limits) -> Result<ArenaReport> {
        require(
            self.step_ms > 0 && self.duration_ms > 0,
            "step_ms",
            "a frame and the whole run last at least 1 ms",
        )?;
        require(
            self.gaps
                .iter()
                .all(|gap| gap.0.is_finite() && gap.1.is_finite()),
            "gaps",
            "these must be finite numbers",
        )?;
        let mut director = Director::new(self.bestiary.clone(), self.settings.clone(), "arena")?;
        let mut bodies = Vec::new();
        for (id, (kind, x, y)) in (0..).zip(&self.bodies) {
            let (distance, bearing, key) = (
                libm::hypot(*x, *y),
                libm::atan2(*y, *x),
                format!("bodies[{id}]"),
            );
            require_size(&key, distance)
                .and_then(|()| director.add(id, kind).map_err(|error| error.under(&key)))?;
            let profile = director.profile(id)?;
            let (distance, shoots) = (
                if self.travel { distance } else { 0.0 },
                profile.style == Style::Archer,
            );
            bodies.push(Body {
                distance,
                bearing,
                heading: libm::sincos(bearing),
                pace: profile.pace,
                reach: profile.reach,
                shoots,
                was_stopped: false,
            });
        }
        let archers = bodies.iter().filter(|body| body.shoots).count();
        let (meter, frame_work) = (
            Meter::new(limits),
            200 + product([
                bodies.len() as u64,
                (300 + 3 * (archers + self.gaps.len())) as u64,
            ]),
        );
        meter.expect(product([
            frame_work,
            (self.duration_ms / self.step_ms).into(),
        ]))?;

        let mut report = ArenaReport {
            landed: vec![0; bodies.len()],
            shots: vec![0; bodies.len()],
            ..ArenaReport::default()
        };
        let stride = |pace: f64| {
            if self.travel {
                pace * f64::from(self.step_ms) / 1000.0
            } else {
                0.0
            }
        };
        for now in (0..self.duration_ms).step_by(self.step_ms as usize) {
            meter.spend(frame_work)?;
            let seen: Vec<_> = (0..)
                .zip(&bodies)
                .map(|(id, body)| self.observe(id, body, stride(body.pace), &bodies))
                .collect();
            let intents = director.step(now.into(), Threat::None, &seen)?;
            report.max_tokens = report.max_tokens.max(
                intents
                    .iter()
                    .map(|intent| intent.tokens)
                    .fold(0, u32::saturating_add),
            );
            for (index, (body, intent)) in bodies.iter_mut().zip(intents).enumerate() {
                report.landed[index] +=
                    u32::from(intent.action == Action::Strike && body.distance <= body.reach);
                report.shots[index] += u32::from(intent.action == Action::Shoot);
                report.friendly_fire += u32::from(
                    intent.action == Action::Shoot && seen[index].line_of_fire == LineOfFire::Ally,
                );
                let to = match intent.movement {
                    Movement::Approach => (body.distance - stride(intent.pace)).max(0.0),
                    Movement::Retreat => body.distance + stride(intent.pace),
                    Movement::Clockwise | Movement::Anticlockwise => {
                        self.circle(
                            body,
                            stride(intent.pace)
                                * if intent.movement == Movement::Clockwise {
                                    -1.0
                                } else {
                                    1.0
                                },
                        );
                        continue;
                    }
                    _ => continue,
                };
                report.falls += u32::from(!self.has_ground(body, to));
                body.distance = to;
            }
        }
        report.swings_per_second = report.landed.iter().copied().map(f64::from).sum::<f64>()
            * 1000.0
            / f64::from(self.duration_ms);
        Ok(report)
    }

    fn observe(&self, id: u64, body: &Body, stride: f64, bodies: &[Body]) -> Observation {
        let ((sin, cos), blocked_away) =
            (body.heading, !self.has_ground(body, body.distance + stride));
        let in_the_way = |ally: &Body| {
            let (along, across) = (
                ally.heading.1 * cos + ally.heading.0 * sin,
                ally.heading.0 * cos - ally.heading.1 * sin,
            );
            ally.distance < body.distance
                && along > 0.0
                && (ally.distance * across).abs() < BODY_RADIUS
        };
        Observation {
            bearing: body.bearing,
            line_of_fire: if body.shoots && bodies.iter().any(in_the_way) {
                LineOfFire::Ally
            } else {
                LineOfFire::Clear
            },
            blocked_toward: !self.has_ground(body, (body.distance - stride).max(0.0)),
            blocked_away,
            blocked_ahead: body.was_stopped,
            cornered: blocked_away && body.distance < self.settings.ring,
            ..Observation::new(id, body.distance)
        }
    }
}
