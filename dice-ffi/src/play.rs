//! The best play of a dice game.

use std::ffi::c_void;

use dice_core::pools::{Joint, Play, Pool, RerollPlay, Rerolls, Turn, best_play_with};
use dice_core::request::show;
use dice_core::{Fraction, Limits};

use crate::boundary::{need, slice, to_json};
use crate::joint::proceed;
use crate::limits::or_default;
use crate::status::Result;

/// What a callback has said of one state so far.
#[derive(Default)]
pub struct Offer {
    score: Option<Fraction>,
    minimises: bool,
    moves: Vec<(String, Joint)>,
}

impl From<Offer> for Turn {
    fn from(offer: Offer) -> Self {
        match offer.score {
            Some(score) => Self::End(score),
            None if offer.minimises => Self::Minimise(offer.moves),
            None => Self::Maximise(offer.moves),
        }
    }
}

type Rules = extern "C" fn(*mut c_void, *const i64, usize, *mut Offer) -> bool;

fn ask(rules: Rules, user: *mut c_void, state: &[i64]) -> Result<Offer> {
    let mut offer = Offer::default();
    proceed(rules(user, state.as_ptr(), state.len(), &raw mut offer)).map(|()| offer)
}

fn rerolls(times: u32, most_dice: i32) -> Rerolls {
    u32::try_from(most_dice)
        .into_iter()
        .fold(Rerolls::new(times), Rerolls::most_dice)
}

handles! {
    /// What happens in one state of a game. A callback is lent one to fill in, and does not release it.
    dice_turn = Offer, dice_turn_free;
    /// The best play of a game.
    dice_play = Play, dice_play_free;
    /// The best play of a pool with rerolls.
    dice_reroll_play = RerollPlay, dice_reroll_play_free;
}

exports! {
    /// Makes the state an end, with a score given as text such as "7" or "1/2".
    fn dice_turn_end(turn: &mut Offer, score: &str) { turn.score = Some(score.parse()?) }
    /// Adds a move, with a copy of its table of next states.
    fn dice_turn_add_move(turn: &mut Offer, name: &str, next: &Joint) {
        turn.moves.push((name.into(), next.clone()))
    }
    /// Says that whoever chooses here wants the least score, and not the greatest.
    fn dice_turn_minimise(turn: &mut Offer) { turn.minimises = true }
    /// The best play from a state of `parts` integers. `rules` fills in each state's turn, or returns false to cancel.
    fn dice_best_play(
        start: *const i64,
        parts: usize,
        rules: Option<extern "C" fn(user: *mut c_void, state: *const i64, parts: usize, turn: *mut Offer) -> bool>,
        user: *mut c_void,
        limits: Option<&Limits>,
    ) -> Play {
        // SAFETY: the caller gives `parts` of them.
        let (start, rules) = (unsafe { slice(start, parts)? }, need(rules)?);
        best_play_with(start.to_vec(), |state| ask(rules, user, state).map(Turn::from), &or_default(limits))?
    }
    /// The mean score from the start.
    fn dice_play_value(play: &Play) -> Fraction { play.value() }
    /// The name of the best move in a state.
    fn dice_play_choice(play: &Play, state: *const i64, parts: usize) -> String {
        // SAFETY: the caller gives `parts` of them.
        play.choice(unsafe { slice(state, parts)? })?.into()
    }
    /// A list of [move, mean score] for a state.
    fn dice_play_options_json(play: &Play, state: *const i64, parts: usize) -> String {
        // SAFETY: the caller gives `parts` of them.
        to_json(play.options(unsafe { slice(state, parts)? })?)?
    }
    /// The table of the states that best play ends in.
    fn dice_play_ends(play: &Play) -> Joint { play.ends()? }
    /// Its value, its rule and its scores, in the `form` "text", "html" or "json".
    fn dice_play_view(play: &Play, form: &str) -> String { show(play, form.parse()?)? }
    /// The best dice to keep if the others may be rolled again so many `times`, and no more than
    /// `most_dice` in all, unless that is negative. `score` gets the faces, ascending, and calls dice_turn_end().
    fn dice_pool_best_rerolls(
        pool: &Pool,
        times: u32,
        most_dice: i32,
        score: Option<extern "C" fn(user: *mut c_void, faces: *const i64, count: usize, turn: *mut Offer) -> bool>,
        user: *mut c_void,
    ) -> RerollPlay {
        let score = need(score)?;
        pool.best_rerolls(|faces| need(ask(score, user, faces)?.score), rerolls(times, most_dice))?
    }
    /// The mean score, from before the first roll.
    fn dice_reroll_play_value(play: &RerollPlay) -> Fraction { play.value() }
    /// A list of the faces to keep of a roll of `count` dice, with so much left.
    fn dice_reroll_play_keep_json(
        play: &RerollPlay,
        faces: *const i64,
        count: usize,
        times: u32,
        most_dice: i32,
    ) -> String {
        // SAFETY: the caller gives `count` of them.
        to_json(play.keep(unsafe { slice(faces, count)? }, rerolls(times, most_dice))?)?
    }
    /// The table of the faces, ascending, that best play ends with.
    fn dice_reroll_play_ends(play: &RerollPlay) -> Joint { play.ends()? }
    /// Its value, its rule and its scores, in the `form` "text", "html" or "json".
    fn dice_reroll_play_view(play: &RerollPlay, form: &str) -> String { show(play, form.parse()?)? }
}
