//! The ranked ladder.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use dice_core::Saved;
use dice_core::ladder::{Ladder, Rating};
use dice_core::request::{Request, changed};

use crate::boundary::{dice_str, give, give_answer, give_json, give_new, give_text, need, wraps};
use crate::limits::restored;
use crate::limits::{dice_limits, or_default};
use crate::status::{dice_status, guard};

/// Players, their ratings and the queue. Settings, matches and teams are JSON.
pub struct dice_ladder(pub Ladder);

wraps!(dice_ladder: Ladder);

/// Releases the handle.
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_free(handle: Option<Box<dice_ladder>>) {
    drop(handle);
}

/// An empty ladder.
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_new(
    settings: dice_str,
    seed: dice_str,
    out: Option<&mut MaybeUninit<Box<dice_ladder>>>,
) -> dice_status {
    give_new(out, || {
        Ok(Ladder::new(settings.json_or_default()?, seed.read()?)?)
    })
}

/// The expected score in {"player", "opponent", "handicap", "day", "team", "opposing_team"}. Only
/// the first two are needed; a null opponent is a bot.
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_predict(
    ladder: Option<&dice_ladder>,
    match_json: dice_str,
    out: Option<&mut MaybeUninit<f64>>,
) -> dice_status {
    give(out, || Ok(need(ladder)?.0.predict(&match_json.json()?)?))
}

/// Records such a match with its "score", and gives what had been predicted. If it has an "id" that
/// has come before, nothing changes.
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_record(
    ladder: Option<&mut dice_ladder>,
    match_json: dice_str,
    out: Option<&mut MaybeUninit<f64>>,
) -> dice_status {
    give(out, || Ok(need(ladder)?.0.record(&match_json.json()?)?))
}

/// A player's standing.
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_player_json(
    ladder: Option<&dice_ladder>,
    name: dice_str,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_json(out, || Ok(need(ladder)?.0.player(name.read()?)))
}

/// Gives a player a rating from elsewhere.
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_set_rating(
    ladder: Option<&mut dice_ladder>,
    name: dice_str,
    rating: f64,
    deviation: f64,
    volatility: f64,
) -> dice_status {
    guard(|| {
        need(ladder)?
            .0
            .set_rating(name.read()?, Rating::new(rating, deviation, volatility))?;
        Ok(())
    })
}

/// Those who have played this season, by visible rating.
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_leaderboard_json(
    ladder: Option<&dice_ladder>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_json(out, || Ok(need(ladder)?.0.leaderboard()))
}

/// Sets every visible rating to 0.
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_new_season(ladder: Option<&mut dice_ladder>) -> dice_status {
    guard(|| {
        need(ladder)?.0.new_season();
        Ok(())
    })
}

/// The season, from 1.
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_season(
    ladder: Option<&dice_ladder>,
    out: Option<&mut MaybeUninit<u32>>,
) -> dice_status {
    give(out, || Ok(need(ladder)?.0.season()))
}

/// Every setting.
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_settings_json(
    ladder: Option<&dice_ladder>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_json(out, || Ok(need(ladder)?.0.settings()))
}

/// Puts a player in the queue.
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_join(
    ladder: Option<&mut dice_ladder>,
    player: dice_str,
    team: dice_str,
    now_ms: u64,
) -> dice_status {
    guard(|| {
        need(ladder)?
            .0
            .join(player.read()?, &team.json::<Vec<_>>()?, now_ms)?;
        Ok(())
    })
}

/// Takes a player out of the queue, and says whether they were in it.
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_leave(
    ladder: Option<&mut dice_ladder>,
    player: dice_str,
    out: Option<&mut MaybeUninit<bool>>,
) -> dice_status {
    give(out, || Ok(need(ladder)?.0.leave(player.read()?)))
}

/// How many are in the queue.
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_waiting(
    ladder: Option<&dice_ladder>,
    out: Option<&mut MaybeUninit<usize>>,
) -> dice_status {
    give(out, || Ok(need(ladder)?.0.waiting()))
}

/// Makes what matches it can: a list of {"id", "player", "opponent", "team", "opposing_team",
/// "expected", "waited_ms", "opponent_waited_ms"}. To record one, give the first three and a "score".
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_poll_json(
    ladder: Option<&mut dice_ladder>,
    now_ms: u64,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_json(out, || Ok(need(ladder)?.0.poll(now_ms)?))
}

/// The state as JSON, which every later release can restore.
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_save(
    ladder: Option<&dice_ladder>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_text(out, || Ok(need(ladder)?.0.save()?))
}

/// The inverse of dice_ladder_save().
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_restore(
    json: dice_str,
    out: Option<&mut MaybeUninit<Box<dice_ladder>>>,
) -> dice_status {
    give_new(out, || restored::<Ladder>(json, None))
}

/// A Glicko-2 rating after [[opponent, score], ...].
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_rating_after_period_json(
    settings: dice_str,
    rating: dice_str,
    results: dice_str,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_answer(out, &or_default(None), || {
        Ok(Request::AfterPeriod {
            settings: settings.json_or_default()?,
            rating: rating.json()?,
            results: results.json()?,
        })
    })
}

/// The handicap in favour of `team`, with its breakdown.
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_handicap_json(
    settings: dice_str,
    team: dice_str,
    opposing_team: dice_str,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_answer(out, &or_default(None), || {
        Ok(Request::Handicap {
            settings: settings.json_or_default()?,
            team: team.json()?,
            opposing_team: opposing_team.json()?,
        })
    })
}

/// Scores the handicap alone on [{"team", "opposing_team", "score"}, ...].
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_evaluate_handicap_json(
    settings: dice_str,
    samples: dice_str,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_answer(out, &or_default(None), || {
        Ok(Request::EvaluateHandicap {
            settings: settings.json_or_default()?,
            samples: samples.json()?,
        })
    })
}

/// Settings with the handicap fitted to such samples; `curve` suits exact odds.
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_fit_handicap_json(
    settings: dice_str,
    samples: dice_str,
    curve: bool,
    limits: Option<&dice_limits>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_answer(out, &or_default(limits), || {
        Ok(Request::FitHandicap {
            settings: settings.json_or_default()?,
            samples: samples.json()?,
            curve,
        })
    })
}

/// Replays a list of matches and scores the predictions from `*from_day` on, or all with NULL.
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_evaluate_json(
    settings: dice_str,
    matches: dice_str,
    from_day: Option<&f64>,
    limits: Option<&dice_limits>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_answer(out, &or_default(limits), || {
        Ok(Request::Evaluate {
            settings: settings.json_or_default()?,
            matches: matches.json()?,
            from_day: from_day.copied(),
        })
    })
}

/// Settings fitted to a list of matches.
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_fit_json(
    settings: dice_str,
    matches: dice_str,
    limits: Option<&dice_limits>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_answer(out, &or_default(limits), || {
        Ok(Request::Fit {
            settings: settings.json_or_default()?,
            matches: matches.json()?,
        })
    })
}

/// Rates simulated players; "{}" is the default population.
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_simulate_population_json(
    settings: dice_str,
    population: dice_str,
    limits: Option<&dice_limits>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_answer(out, &or_default(limits), || {
        Ok(Request::Population {
            settings: settings.json_or_default()?,
            population: population.json()?,
        })
    })
}

/// Runs the queue on simulated arrivals; "{}" is the default traffic.
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_simulate_traffic_json(
    settings: dice_str,
    traffic: dice_str,
    limits: Option<&dice_limits>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_answer(out, &or_default(limits), || {
        Ok(Request::Traffic {
            settings: settings.json_or_default()?,
            traffic: traffic.json()?,
        })
    })
}

/// Changes the settings that are given in JSON. The others keep their values.
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_set_settings(
    ladder: Option<&mut dice_ladder>,
    changes: dice_str,
) -> dice_status {
    guard(|| {
        let ladder = &mut need(ladder)?.0;
        ladder.set_settings(changed(ladder.settings(), changes.read()?)?)?;
        Ok(())
    })
}

/// The first `count` of the leaderboard.
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_top_json(
    ladder: Option<&dice_ladder>,
    count: usize,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_json(out, || Ok(need(ladder)?.0.top(count)))
}

/// A player's place on the leaderboard, from 1; 0 if they have not played this season.
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_rank(
    ladder: Option<&dice_ladder>,
    name: dice_str,
    out: Option<&mut MaybeUninit<usize>>,
) -> dice_status {
    give(out, || Ok(need(ladder)?.0.rank(name.read()?).unwrap_or(0)))
}

/// Everyone who has a rating, by name.
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_players_json(
    ladder: Option<&dice_ladder>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_json(out, || Ok(Vec::from_iter(need(ladder)?.0.players())))
}

/// Forgets a player, with their ticket and open matches, and says whether they were known.
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_delete_player(
    ladder: Option<&mut dice_ladder>,
    name: dice_str,
    out: Option<&mut MaybeUninit<bool>>,
) -> dice_status {
    give(out, || Ok(need(ladder)?.0.delete_player(name.read()?)))
}

/// The matches that the queue has made and that have no result yet.
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_open_matches_json(
    ladder: Option<&dice_ladder>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_json(out, || Ok(Vec::from_iter(need(ladder)?.0.open_matches())))
}

/// Closes a match with no result, and says whether it was open.
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_cancel_match(
    ladder: Option<&mut dice_ladder>,
    id: dice_str,
    out: Option<&mut MaybeUninit<bool>>,
) -> dice_status {
    give(out, || Ok(need(ladder)?.0.cancel_match(id.read()?)))
}

/// Says that the host's clock now reads `now_ms`, as after a restore in a new process.
#[unsafe(no_mangle)]
pub extern "C" fn dice_ladder_restart_clock(
    ladder: Option<&mut dice_ladder>,
    now_ms: u64,
) -> dice_status {
    guard(|| {
        need(ladder)?.0.restart_clock(now_ms);
        Ok(())
    })
}
