//! Matchmaking.

use super::Pairing;
use super::open::add_all;
use super::team::Summary;
use super::tickets::Ticket;
use super::{Ladder, Rating, Settings, Unit};
use crate::{Error, Result};

/// A ticket during a poll.
#[derive(Clone, Copy)]
struct Entry<'a> {
    name: &'a String,
    ticket: &'a Ticket,
    rating: Rating,
    team: Summary<'a>,
    /// Its place among the tickets, which are by name.
    by_name: usize,
    /// The ticket's, kept here so that a look at a neighbour stays within the list.
    number: u64,
    may_meet_bot: bool,
    strength: f64,
    /// Whom it may not meet again yet.
    rival: Option<&'a String>,
    /// The nearest unmatched entries, weaker and stronger.
    neighbours: [Option<usize>; 2],
    matched: bool,
}

fn take(entries: &mut [Entry], place: usize) {
    let [weaker, stronger] = entries[place].neighbours;
    entries[place].matched = true;
    if let Some(weaker) = weaker {
        entries[weaker].neighbours[1] = stronger;
    }
    if let Some(stronger) = stronger {
        entries[stronger].neighbours[0] = weaker;
    }
}

impl Ladder {
    /// Puts a player in the queue.
    ///
    /// ```
    /// use dice_core::ladder::{Ladder, Unit};
    ///
    /// let mut ladder = Ladder::default();
    /// ladder.join("ann", &[Unit::new(12); 6], 0)?;
    /// ladder.join("bob", &[Unit::new(12); 6], 500)?;
    /// let pairing = ladder.poll(1000)?.remove(0);
    /// ladder.record(&pairing.to_match().score(1.0))?;
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If they are in it already, are held by an open match, the team is wrong, or time has run backwards.
    pub fn join(&mut self, player: &str, team: &[Unit], now_ms: u64) -> Result<()> {
        let super::book::State {
            settings,
            generator,
            queue,
            ..
        } = &mut self.0;
        let now_ms = queue.time(now_ms)?;
        settings.handicap.summary("team", team)?;
        if queue.tickets.contains_key(player) {
            return Err(Error::argument(format!(
                "{} is already in the queue",
                crate::error::quote(player)
            )));
        }
        if let Some(open) = queue
            .open
            .of(player, now_ms, settings.queue.match_ms)
            .filter(|_| settings.queue.one_match_at_a_time)
        {
            let error = Error::argument(format!(
                "{} is in the match {}",
                crate::error::quote(player),
                open.id
            ));
            return Err(error.with_hint(
                "record its result or cancel it; with neither, it lapses after `queue.match_ms`",
            ));
        }
        let (from, by) = (settings.queue.bot_from_ms, settings.queue.bot_by_ms);
        let bot_after_ms = from + generator.below(u64::from(by - from) + 1) as u32;
        (queue.now_ms, queue.issued) = (now_ms, queue.issued.saturating_add(1));
        queue.tickets.insert(
            player.into(),
            Ticket {
                number: queue.issued,
                team: team.into(),
                since_ms: now_ms,
                bot_after_ms,
            },
        );
        Ok(())
    }

    /// Takes a player out of the queue, and says whether they were in it.
    pub fn leave(&mut self, player: &str) -> bool {
        self.0.queue.tickets.remove(player).is_some()
    }

    /// Says that the host's clock now reads `now_ms`, as after a restore in a new process. Waits
    /// go on from where they were at the last `join` or `poll`.
    pub fn restart_clock(&mut self, now_ms: u64) {
        let queue = &mut self.0.queue;
        queue.clock_lead = (i128::from(queue.now_ms) - i128::from(now_ms))
            .clamp(i64::MIN.into(), i64::MAX.into()) as i64;
    }

    /// How many are in the queue.
    pub fn waiting(&self) -> usize {
        self.0.queue.tickets.len()
    }

    /// Makes what matches it can, for the oldest tickets first, and takes those players out.
    ///
    /// # Errors
    /// If time has run backwards.
    pub fn poll(&mut self, now_ms: u64) -> Result<Vec<Pairing>> {
        let now_ms = self.0.queue.time(now_ms)?;
        let (mut pairings, is_matched) = self.pair(now_ms)?;
        let (queue, rules, mut is_matched) = (
            &mut self.0.queue,
            &self.0.settings.queue,
            is_matched.into_iter(),
        );
        queue.now_ms = now_ms;
        queue.tickets.retain(|_, _| is_matched.next() != Some(true));
        queue
            .recent
            .retain(|_, (_, when)| now_ms.saturating_sub(*when) < u64::from(rules.rematch_ms));
        let rivals = pairings
            .iter()
            .filter_map(|pairing| Some((&pairing.player, pairing.opponent.as_ref()?)));
        let both_ways = rivals.flat_map(|(one, other)| [(one, other), (other, one)]);
        add_all(
            &mut queue.recent,
            both_ways
                .map(|(own, other)| (own.clone(), (other.clone(), now_ms)))
                .collect(),
        );
        queue.open.close_older_than(rules.match_ms.into(), now_ms);
        queue.open.open(&mut pairings, now_ms);
        Ok(pairings)
    }

    /// The tickets, linked in order of rating plus team strength.
    fn entries(&self, now_ms: u64) -> Result<Vec<Entry<'_>>> {
        let (queue, settings) = (&self.0.queue, self.settings());
        let mut entries = Vec::with_capacity(queue.tickets.len());
        for (by_name, (name, ticket)) in queue.tickets.iter().enumerate() {
            let (rating, team) = (
                self.hidden(name, None),
                settings.handicap.summary("team", &ticket.team)?,
            );
            let recent = queue.recent.get(name).filter(|(_, when)| {
                now_ms.saturating_sub(*when) < u64::from(settings.queue.rematch_ms)
            });
            let (strength, rival) = (
                rating.rating + settings.handicap.strength(&team),
                recent.map(|(rival, _)| rival),
            );
            entries.push(Entry {
                name,
                ticket,
                rating,
                team,
                strength,
                rival,
                by_name,
                number: ticket.number,
                may_meet_bot: self.may_meet_bot(name, rating),
                neighbours: [None; 2],
                matched: false,
            });
        }
        // Entries are large, so their keys are sorted and each is moved once.
        let mut keys: Vec<_> = entries
            .iter()
            .map(|entry| (entry.strength, entry.number, entry.by_name))
            .collect();
        keys.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let mut entries: Vec<_> = keys
            .into_iter()
            .map(|(.., by_name)| entries[by_name])
            .collect();
        for place in 1..entries.len() {
            (
                entries[place - 1].neighbours[1],
                entries[place].neighbours[0],
            ) = (Some(place), Some(place - 1));
        }
        Ok(entries)
    }

    /// The pairings, and for each ticket in order of name whether it is in one.
    fn pair(&self, now_ms: u64) -> Result<(Vec<Pairing>, Vec<bool>)> {
        let (
            mut entries,
            Settings {
                queue: rules,
                handicap,
                ..
            },
        ) = (self.entries(now_ms)?, self.settings());
        let mut by_age: Vec<_> = entries
            .iter()
            .enumerate()
            .map(|(place, entry)| (entry.number, place))
            .collect();
        by_age.sort_unstable();
        let mut pairings = Vec::new();
        for (_, place) in by_age {
            let own = &entries[place];
            let waited_ms = now_ms - own.ticket.since_ms;
            let window = rules
                .windows
                .iter()
                .rfind(|step| waited_ms >= u64::from(step.0))
                .map_or(-1.0, |step| step.1);
            let side = |side: usize| {
                std::iter::successors(own.neighbours[side], {
                    let entries = &entries;
                    move |&next| entries[next].neighbours[side]
                })
            };
            let offer = |candidate: usize| {
                let other = &entries[candidate];
                let teams = handicap.compare(&own.team, &other.team);
                let expected = own.rating.expected(other.rating, teams.total);
                let cost = (expected - 0.5).abs()
                    + rules.level_weight * (own.team.levels[1] - other.team.levels[1]).abs()
                    + rules.role_weight * teams.role_penalty;
                let is_hopeless =
                    |side: &Entry, chance: f64| side.may_meet_bot && chance < rules.least_chance;
                let allowed = (expected - 0.5).abs() <= window
                    && !is_hopeless(own, expected)
                    && !is_hopeless(other, 1.0 - expected)
                    && own.rival != Some(other.name)
                    && other.rival != Some(own.name);
                allowed.then_some((cost, other.number, candidate, expected))
            };
            let offers = [0, 1]
                .into_iter()
                .filter(|_| !own.matched)
                .flat_map(|which| side(which).take(rules.candidates as usize))
                .filter_map(offer);
            let best = offers.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            let (opposing_team, expected, other) = match best {
                Some((.., candidate, expected)) => (
                    entries[candidate].ticket.team.clone(),
                    expected,
                    Some(candidate),
                ),
                None if !own.matched
                    && waited_ms >= u64::from(own.ticket.bot_after_ms)
                    && own.may_meet_bot =>
                {
                    let (team, expected) = self.bot_team(own)?;
                    (team, expected, None)
                }
                None => continue,
            };
            let (opponent, opponent_waited_ms) = other
                .map(|other| {
                    (
                        entries[other].name.clone(),
                        now_ms - entries[other].ticket.since_ms,
                    )
                })
                .unzip();
            pairings.push(Pairing {
                id: String::new(),
                player: own.name.clone(),
                opponent,
                team: own.ticket.team.clone(),
                opposing_team,
                expected,
                waited_ms,
                opponent_waited_ms,
            });
            take(&mut entries, place);
            if let Some(other) = other {
                take(&mut entries, other);
            }
        }
        let mut is_matched = vec![false; entries.len()];
        entries
            .iter()
            .for_each(|entry| is_matched[entry.by_name] = entry.matched);
        Ok((pairings, is_matched))
    }

    fn may_meet_bot(&self, name: &str, hidden: Rating) -> bool {
        let (visible, settings) = (
            self.0
                .players
                .get(name)
                .map_or(0.0, |player| player.visible),
            self.settings(),
        );
        visible.max(settings.visible_for(hidden.rating)) < settings.queue.bot_below
    }

    /// The player's own units, all shifted by the number of levels that comes nearest to even odds.
    fn bot_team(&self, own: &Entry) -> Result<(Vec<Unit>, f64)> {
        let rules = &self.settings().handicap;
        let shifted = |levels: i32| {
            let unit = |&unit: &Unit| Unit {
                level: unit
                    .level
                    .saturating_add_signed(levels)
                    .clamp(1, rules.level_cap),
                ..unit
            };
            let team: Vec<_> = own.ticket.team.iter().map(unit).collect();
            let points = rules
                .compare(&own.team, &rules.summary("team", &team)?)
                .total;
            Ok::<_, Error>((team, own.rating.expected(self.bot(), points)))
        };
        // A stronger bot never helps the player, so walk from no shift while the odds get closer.
        let mut best = shifted(0)?;
        let step = if best.1 > 0.5 { 1 } else { -1 };
        for levels in 1..rules.level_cap as i32 {
            let next = shifted(step * levels)?;
            match (next.1 - 0.5).abs().total_cmp(&(best.1 - 0.5).abs()) {
                std::cmp::Ordering::Less => best = next,
                std::cmp::Ordering::Equal => {}
                std::cmp::Ordering::Greater => break,
            }
        }
        Ok(best)
    }
}
