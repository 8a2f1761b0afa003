//! The game systems. The package wraps these, and all structured values cross as JSON.

use std::path::PathBuf;

use dice_core::json::{from_str, to_string};
use dice_core::request::changed;
use dice_core::{Saved, director, fight, ladder, world};
use pyo3::prelude::*;

use crate::convert::{Any, bounded, report, restored, seed_text};
use crate::errors::Result;
use crate::limits::Limits;
use crate::shared::Shared;

#[pyclass(frozen)]
pub struct Bestiary(fight::Bestiary);

#[pymethods]
impl Bestiary {
    #[new]
    fn new(py: Python, text: &str) -> Result<Self> {
        Ok(Self(py.detach(|| fight::Bestiary::from_json(text))?))
    }

    #[staticmethod]
    fn from_file(py: Python, path: PathBuf) -> Result<Self> {
        Ok(Self(py.detach(|| fight::Bestiary::from_file(path))?))
    }

    #[staticmethod]
    fn from_csv(py: Python, text: &str) -> Result<Self> {
        Ok(Self(py.detach(|| fight::Bestiary::from_csv(text))?))
    }

    #[staticmethod]
    fn from_toml(py: Python, text: &str) -> Result<Self> {
        Ok(Self(py.detach(|| fight::Bestiary::from_toml(text))?))
    }

    fn names(&self) -> Vec<&str> {
        self.0.enemies().iter().map(|enemy| &*enemy.name).collect()
    }

    fn enemy(&self, name: &str) -> Result<String> {
        Ok(to_string(self.0.get(name)?)?)
    }

    fn to_json(&self) -> Result<String> {
        Ok(to_string(&self.0)?)
    }
}

#[pyclass(frozen)]
pub struct World(Shared<world::World>);

#[pymethods]
impl World {
    #[new]
    fn new(map: &str, bestiary: &str, settings: &str, seed: Option<Any>) -> Result<Self> {
        let world = world::World::new(
            from_str(map)?,
            from_str(bestiary)?,
            from_str(settings)?,
            seed_text(seed)?,
        )?;
        Ok(Self(Shared::new(world)))
    }

    fn tick(&self, py: Python, actors: &str) -> Result<String> {
        self.0.with(py, |world| {
            Ok(to_string(&world.tick(&from_str::<Vec<_>>(actors)?)?)?)
        })
    }

    fn spawn(&self, py: Python, kind: &str, x: Any, y: Any) -> Result<u64> {
        self.0.with(py, |world| {
            Ok(world.spawn(kind, bounded("x", x)?, bounded("y", y)?)?)
        })
    }

    fn strike(&self, py: Python, enemy: Any, blow: Any) -> Result<String> {
        self.0.with(py, |world| {
            Ok(to_string(&world.strike(
                bounded("enemy", enemy)?,
                bounded("blow", blow)?,
            )?)?)
        })
    }

    fn settings(&self, py: Python) -> Result<String> {
        self.0.with(py, |world| Ok(to_string(world.settings())?))
    }

    fn set_settings(&self, py: Python, changes: &str) -> Result<()> {
        self.0.with(py, |world| {
            Ok(world.set_settings(changed(world.settings(), changes)?)?)
        })
    }

    fn remove(&self, py: Python, enemy: Any) -> Result<()> {
        self.0
            .with(py, |world| Ok(world.remove(bounded("enemy", enemy)?)?))
    }

    fn heal(&self, py: Python, enemy: Any, amount: Any) -> Result<u32> {
        self.0.with(py, |world| {
            Ok(world.heal(bounded("enemy", enemy)?, bounded("amount", amount)?)?)
        })
    }

    fn slow(&self, py: Python, enemy: Any, factor: f64, ticks: Any) -> Result<()> {
        self.0.with(py, |world| {
            Ok(world.slow(bounded("enemy", enemy)?, factor, bounded("ticks", ticks)?)?)
        })
    }

    fn move_to(&self, py: Python, enemy: Any, x: Any, y: Any) -> Result<()> {
        self.0.with(py, |world| {
            Ok(world.move_to(bounded("enemy", enemy)?, bounded("x", x)?, bounded("y", y)?)?)
        })
    }

    fn set_tile(&self, py: Python, x: Any, y: Any, symbol: char) -> Result<()> {
        self.0.with(py, |world| {
            Ok(world.set_tile(bounded("x", x)?, bounded("y", y)?, symbol)?)
        })
    }

    fn start_invasion(&self, py: Python, x: Any, y: Any) -> Result<()> {
        self.0.with(py, |world| {
            Ok(world.start_invasion(bounded("x", x)?, bounded("y", y)?)?)
        })
    }

    fn end_invasion(&self, py: Python) -> Result<()> {
        self.0.with(py, |world| {
            world.end_invasion();
            Ok(())
        })
    }

    fn enemies(&self, py: Python) -> Result<String> {
        self.0.with(py, |world| Ok(to_string(&world.enemies())?))
    }

    fn notes(&self, py: Python) -> Result<Vec<String>> {
        self.0.with(py, |world| Ok(world.notes()))
    }

    fn bestiary(&self, py: Python) -> Result<Bestiary> {
        self.0
            .with(py, |world| Ok(Bestiary(world.bestiary().clone())))
    }

    fn ticks(&self, py: Python) -> Result<u64> {
        self.0.with(py, |world| Ok(world.ticks()))
    }

    fn save(&self, py: Python) -> Result<String> {
        self.0.with(py, |world| Ok(world.save()?))
    }

    #[staticmethod]
    #[pyo3(signature = (saved, *, limits = None))]
    fn restore(py: Python, saved: &str, limits: Option<&Limits>) -> Result<Self> {
        Ok(Self(Shared::new(restored(py, saved, limits)?)))
    }
}

#[pyclass(frozen)]
pub struct Director(Shared<director::Director>);

#[pymethods]
impl Director {
    #[new]
    fn new(bestiary: &str, settings: &str, seed: Option<Any>) -> Result<Self> {
        let director =
            director::Director::new(from_str(bestiary)?, from_str(settings)?, seed_text(seed)?)?;
        Ok(Self(Shared::new(director)))
    }

    fn add(&self, py: Python, id: Any, kind: &str) -> Result<()> {
        self.0
            .with(py, |director| Ok(director.add(bounded("id", id)?, kind)?))
    }

    fn remove(&self, py: Python, id: Any) -> Result<()> {
        self.0
            .with(py, |director| Ok(director.remove(bounded("id", id)?)?))
    }

    fn settings(&self, py: Python) -> Result<String> {
        self.0
            .with(py, |director| Ok(to_string(director.settings())?))
    }

    fn set_settings(&self, py: Python, changes: &str) -> Result<()> {
        self.0.with(py, |director| {
            Ok(director.set_settings(changed(director.settings(), changes)?)?)
        })
    }

    fn stagger(&self, py: Python, id: Any, duration_ms: Any) -> Result<()> {
        self.0.with(py, |director| {
            Ok(director.stagger(bounded("id", id)?, bounded("duration_ms", duration_ms)?)?)
        })
    }

    fn step(&self, py: Python, now_ms: Any, threat: &str, observations: &str) -> Result<String> {
        self.0.with(py, |director| {
            Ok(to_string(&director.step(
                bounded("now_ms", now_ms)?,
                threat.parse()?,
                &from_str::<Vec<_>>(observations)?,
            )?)?)
        })
    }

    fn save(&self, py: Python) -> Result<String> {
        self.0.with(py, |director| Ok(director.save()?))
    }

    #[staticmethod]
    #[pyo3(signature = (saved, *, limits = None))]
    fn restore(py: Python, saved: &str, limits: Option<&Limits>) -> Result<Self> {
        Ok(Self(Shared::new(restored(py, saved, limits)?)))
    }
}

#[pyclass(frozen)]
pub struct Ladder(Shared<ladder::Ladder>);

#[pymethods]
impl Ladder {
    #[new]
    fn new(settings: &str, seed: Option<Any>) -> Result<Self> {
        let ladder = ladder::Ladder::new(from_str(settings)?, seed_text(seed)?)?;
        Ok(Self(Shared::new(ladder)))
    }

    fn predict(&self, py: Python, game: &str) -> Result<f64> {
        self.0
            .with(py, |ladder| Ok(ladder.predict(&from_str(game)?)?))
    }

    fn record(&self, py: Python, game: &str) -> Result<f64> {
        self.0
            .with(py, |ladder| Ok(ladder.record(&from_str(game)?)?))
    }

    fn player(&self, py: Python, name: &str) -> Result<String> {
        self.0
            .with(py, |ladder| Ok(to_string(&ladder.player(name))?))
    }

    fn set_rating(&self, py: Python, name: &str, rating: &str) -> Result<()> {
        self.0
            .with(py, |ladder| Ok(ladder.set_rating(name, from_str(rating)?)?))
    }

    fn leaderboard(&self, py: Python) -> Result<String> {
        self.0
            .with(py, |ladder| Ok(to_string(&ladder.leaderboard())?))
    }

    fn set_settings(&self, py: Python, changes: &str) -> Result<()> {
        self.0.with(py, |ladder| {
            Ok(ladder.set_settings(changed(ladder.settings(), changes)?)?)
        })
    }

    fn top(&self, py: Python, count: Any) -> Result<String> {
        self.0.with(py, |ladder| {
            Ok(to_string(&ladder.top(bounded("count", count)?))?)
        })
    }

    fn rank(&self, py: Python, name: &str) -> Result<Option<usize>> {
        self.0.with(py, |ladder| Ok(ladder.rank(name)))
    }

    fn players(&self, py: Python) -> Result<String> {
        self.0.with(py, |ladder| {
            Ok(to_string(&Vec::from_iter(ladder.players()))?)
        })
    }

    fn delete_player(&self, py: Python, name: &str) -> Result<bool> {
        self.0.with(py, |ladder| Ok(ladder.delete_player(name)))
    }

    fn open_matches(&self, py: Python) -> Result<String> {
        self.0.with(py, |ladder| {
            Ok(to_string(&Vec::from_iter(ladder.open_matches()))?)
        })
    }

    fn cancel_match(&self, py: Python, id: &str) -> Result<bool> {
        self.0.with(py, |ladder| Ok(ladder.cancel_match(id)))
    }

    fn restart_clock(&self, py: Python, now_ms: Any) -> Result<()> {
        self.0.with(py, |ladder| {
            ladder.restart_clock(bounded("now_ms", now_ms)?);
            Ok(())
        })
    }

    fn new_season(&self, py: Python) -> Result<()> {
        self.0.with(py, |ladder| {
            ladder.new_season();
            Ok(())
        })
    }

    fn season(&self, py: Python) -> Result<u32> {
        self.0.with(py, |ladder| Ok(ladder.season()))
    }

    fn settings(&self, py: Python) -> Result<String> {
        self.0.with(py, |ladder| Ok(to_string(ladder.settings())?))
    }

    fn join(&self, py: Python, player: &str, team: &str, now_ms: Any) -> Result<()> {
        self.0.with(py, |ladder| {
            Ok(ladder.join(
                player,
                &from_str::<Vec<_>>(team)?,
                bounded("now_ms", now_ms)?,
            )?)
        })
    }

    fn leave(&self, py: Python, player: &str) -> Result<bool> {
        self.0.with(py, |ladder| Ok(ladder.leave(player)))
    }

    fn waiting(&self, py: Python) -> Result<usize> {
        self.0.with(py, |ladder| Ok(ladder.waiting()))
    }

    fn poll(&self, py: Python, now_ms: Any) -> Result<String> {
        self.0.with(py, |ladder| {
            let now_ms = bounded("now_ms", now_ms)?;
            report(py, || ladder.poll(now_ms))
        })
    }

    fn save(&self, py: Python) -> Result<String> {
        self.0.with(py, |ladder| Ok(ladder.save()?))
    }

    #[staticmethod]
    #[pyo3(signature = (saved, *, limits = None))]
    fn restore(py: Python, saved: &str, limits: Option<&Limits>) -> Result<Self> {
        Ok(Self(Shared::new(restored(py, saved, limits)?)))
    }
}
