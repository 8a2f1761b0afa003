//! The ranked ladder.

use dice_core::Limits;
use dice_core::Saved;
use dice_core::ladder::{Ladder, Rating};
use dice_core::ladder::{Population, Traffic};
use dice_core::request::changed;

use crate::boundary::{dice_str, to_json};
use crate::limits::{or_default, restored};

fn settings_of(json: dice_str) -> crate::status::Result<dice_core::ladder::Settings> {
    json.json_or_default()
}

handles! {
    /// Players, their ratings and the queue. Settings, matches and teams are JSON.
    dice_ladder = Ladder, dice_ladder_free;
}

exports! {
    /// An empty ladder.
    fn dice_ladder_new(settings: dice_str, seed: &str) -> Ladder {
        Ladder::new(settings.json_or_default()?, seed)?
    }
    /// The expected score in {"player", "opponent", "handicap", "day", "team", "opposing_team"}. Only
    /// the first two are needed; a null opponent is a bot.
    fn dice_ladder_predict(ladder: &Ladder, match_json: dice_str) -> f64 {
        ladder.predict(&match_json.json()?)?
    }
    /// Records such a match with its "score", and gives what had been predicted. If it has an "id" that
    /// has come before, nothing changes.
    fn dice_ladder_record(ladder: &mut Ladder, match_json: dice_str) -> f64 {
        ladder.record(&match_json.json()?)?
    }
    /// A player's standing.
    fn dice_ladder_player_json(ladder: &Ladder, name: &str) -> String {
        to_json(ladder.player(name))?
    }
    /// Gives a player a rating from elsewhere.
    fn dice_ladder_set_rating(
        ladder: &mut Ladder,
        name: &str,
        rating: f64,
        deviation: f64,
        volatility: f64,
    ) {
        ladder.set_rating(name, Rating::new(rating, deviation, volatility))?;
    }
    /// Those who have played this season, by visible rating.
    fn dice_ladder_leaderboard_json(ladder: &Ladder) -> String { to_json(ladder.leaderboard())? }
    /// Sets every visible rating to 0.
    fn dice_ladder_new_season(ladder: &mut Ladder) { ladder.new_season(); }
    /// The season, from 1.
    fn dice_ladder_season(ladder: &Ladder) -> u32 { ladder.season() }
    /// Every setting.
    fn dice_ladder_settings_json(ladder: &Ladder) -> String { to_json(ladder.settings())? }
    /// Puts a player in the queue.
    fn dice_ladder_join(ladder: &mut Ladder, player: &str, team: dice_str, now_ms: u64) {
        ladder.join(player, &team.json::<Vec<_>>()?, now_ms)?;
    }
    /// Takes a player out of the queue, and says whether they were in it.
    fn dice_ladder_leave(ladder: &mut Ladder, player: &str) -> bool { ladder.leave(player) }
    /// How many are in the queue.
    fn dice_ladder_waiting(ladder: &Ladder) -> usize { ladder.waiting() }
    /// Makes what matches it can: a list of {"id", "player", "opponent", "team", "opposing_team",
    /// "expected", "waited_ms", "opponent_waited_ms"}. To record one, give the first three and a "score".
    fn dice_ladder_poll_json(ladder: &mut Ladder, now_ms: u64) -> String {
        to_json(ladder.poll(now_ms)?)?
    }
    /// The state as JSON, which every later release can restore.
    fn dice_ladder_save(ladder: &Ladder) -> String { ladder.save()? }
    /// The inverse of dice_ladder_save().
    fn dice_ladder_restore(json: &str) -> Ladder { restored(json, None)? }
    /// A Glicko-2 rating after [[opponent, score], ...].
    fn dice_ladder_rating_after_period_json(
        settings: dice_str,
        rating: dice_str,
        results: dice_str,
    ) -> String {
        let (rating, results): (Rating, Vec<_>) = (rating.json()?, results.json()?);
        to_json(rating.after_period(&results, &settings_of(settings)?.hidden)?)?
    }
    /// The handicap in favour of `team`, with its breakdown.
    fn dice_ladder_handicap_json(
        settings: dice_str,
        team: dice_str,
        opposing_team: dice_str,
    ) -> String {
        let (team, opposing): (Vec<_>, Vec<_>) = (team.json()?, opposing_team.json()?);
        to_json(settings_of(settings)?.handicap.between(&team, &opposing)?)?
    }
    /// Scores the handicap alone on [{"team", "opposing_team", "score"}, ...].
    fn dice_ladder_evaluate_handicap_json(settings: dice_str, samples: dice_str) -> String {
        to_json(settings_of(settings)?.evaluate_handicap(&samples.json::<Vec<_>>()?)?)?
    }
    /// Settings with the handicap fitted to such samples; `curve` suits exact odds.
    fn dice_ladder_fit_handicap_json(
        settings: dice_str,
        samples: dice_str,
        curve: bool,
        limits: Option<&Limits>,
    ) -> String {
        let (samples, limits) = (samples.json::<Vec<_>>()?, or_default(limits));
        to_json(settings_of(settings)?.fit_handicap_with(&samples, curve, &limits)?)?
    }
    /// Replays a list of matches and scores the predictions from `*from_day` on, or all with NULL.
    fn dice_ladder_evaluate_json(
        settings: dice_str,
        matches: dice_str,
        from_day: Option<&f64>,
        limits: Option<&Limits>,
    ) -> String {
        let (matches, limits) = (matches.json::<Vec<_>>()?, or_default(limits));
        to_json(settings_of(settings)?.evaluate_with(&matches, from_day.copied(), &limits)?)?
    }
    /// Settings fitted to a list of matches.
    fn dice_ladder_fit_json(
        settings: dice_str,
        matches: dice_str,
        limits: Option<&Limits>,
    ) -> String {
        to_json(settings_of(settings)?.fit_with(&matches.json::<Vec<_>>()?, &or_default(limits))?)?
    }
    /// Rates simulated players; "{}" is the default population.
    fn dice_ladder_simulate_population_json(
        settings: dice_str,
        population: dice_str,
        limits: Option<&Limits>,
    ) -> String {
        to_json(
            population
                .json::<Population>()?
                .run_with(&settings_of(settings)?, &or_default(limits))?,
        )?
    }
    /// Runs the queue on simulated arrivals; "{}" is the default traffic.
    fn dice_ladder_simulate_traffic_json(
        settings: dice_str,
        traffic: dice_str,
        limits: Option<&Limits>,
    ) -> String {
        to_json(
            traffic
                .json::<Traffic>()?
                .run_with(&settings_of(settings)?, &or_default(limits))?,
        )?
    }
    /// Changes the settings that are given in JSON. The others keep their values.
    fn dice_ladder_set_settings(ladder: &mut Ladder, changes: &str) {
        ladder.set_settings(changed(ladder.settings(), changes)?)?;
    }
    /// The first `count` of the leaderboard.
    fn dice_ladder_top_json(ladder: &Ladder, count: usize) -> String { to_json(ladder.top(count))? }
    /// A player's place on the leaderboard, from 1; 0 if they have not played this season.
    fn dice_ladder_rank(ladder: &Ladder, name: &str) -> usize { ladder.rank(name).unwrap_or(0) }
    /// Everyone who has a rating, by name.
    fn dice_ladder_players_json(ladder: &Ladder) -> String {
        to_json(Vec::from_iter(ladder.players()))?
    }
    /// Forgets a player, with their ticket and open matches, and says whether they were known.
    fn dice_ladder_delete_player(ladder: &mut Ladder, name: &str) -> bool {
        ladder.delete_player(name)
    }
    /// The matches that the queue has made and that have no result yet.
    fn dice_ladder_open_matches_json(ladder: &Ladder) -> String {
        to_json(Vec::from_iter(ladder.open_matches()))?
    }
    /// Closes a match with no result, and says whether it was open.
    fn dice_ladder_cancel_match(ladder: &mut Ladder, id: &str) -> bool { ladder.cancel_match(id) }
    /// Says that the host's clock now reads `now_ms`, as after a restore in a new process.
    fn dice_ladder_restart_clock(ladder: &mut Ladder, now_ms: u64) { ladder.restart_clock(now_ms); }
}
