//! The moments that the quickest kill can meet, however many rounds it takes.

use std::collections::BTreeMap;

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::graph::NodeKind;
use super::quickest_kill::QuickestKill;
use super::strategy::Strategy;
use crate::Result;
use crate::limits::{Meter, product};
use crate::rules::Point;

/// By node of the detailed graph and point, a bit for each number of hit points left.
type Levels = BTreeMap<(usize, Point), UBig>;

/// Each choice of the detailed graph, point and number of hit points at which the target stands.
pub(crate) fn reachable(kill: &QuickestKill, meter: &Meter) -> Result<Vec<(usize, Point, u32)>> {
    let round_graph = kill.round_graph();
    let graph = &round_graph.detailed;
    let amounts = |damage| {
        let table = round_graph.tray.table(damage, meter)?;
        Ok(table
            .support()
            .take_while(|&amount| amount < i64::from(kill.hp))
            .map(|amount| amount as usize)
            .collect())
    };
    let amounts: Vec<Vec<usize>> = round_graph
        .damages
        .iter()
        .map(amounts)
        .collect::<Result<_>>()?;
    let first = (
        (graph.start_node(0), round_graph.axes.origin()),
        UBig::ONE << kill.hp as usize,
    );
    let (mut reached, mut open, mut next_round) =
        (Levels::new(), Levels::from([first]), Levels::new());
    let limbs = u64::from(kill.hp / 64 + 10);
    loop {
        let Some(((index, point), mut levels)) = open.pop_last() else {
            if next_round.is_empty() {
                break;
            }
            open = std::mem::take(&mut next_round);
            continue;
        };
        levels.clear_bit(0);
        let known = reached.entry((index, point)).or_default();
        let new = (levels | &*known) ^ &*known;
        if new.is_zero() {
            continue;
        }
        *known |= &new;
        meter.check_memory(product([reached.len() as u64, limbs, 8]))?;
        let node = &graph.nodes[index];
        if let NodeKind::End(start) = node.kind {
            *next_round
                .entry((graph.start_node(start), point))
                .or_default() |= &new;
        }
        let mut by_edge = vec![
            if node.decides() {
                UBig::ZERO
            } else {
                new.clone()
            };
            node.edges.len()
        ];
        if node.decides() {
            let verdicts = kill.verdicts(0, round_graph.merged_into[index], point);
            ones(&new).for_each(|hp| by_edge[kill.ties().taken(verdicts[hp])].set_bit(hp));
        }
        for (edge, levels) in node
            .edges
            .iter()
            .zip(by_edge)
            .filter(|(_, levels)| !levels.is_zero())
        {
            let amounts = round_graph
                .damage(edge)
                .map_or(&[0][..], |damage| &amounts[damage]);
            meter.spend(product([amounts.len() as u64 + 10, limbs, 5]))?;
            let point = round_graph
                .shifted(edge, point)
                .expect("only open edges are taken");
            let there = open.entry((edge.to, point)).or_default();
            amounts
                .iter()
                .for_each(|&amount| *there |= &levels >> amount);
        }
    }
    let mut moments = Vec::new();
    for (&(node, point), levels) in reached
        .iter()
        .rev()
        .filter(|((node, _), _)| round_graph.choices.contains_key(node))
    {
        moments.extend(ones(levels).map(|hp| (node, point, hp as u32)));
        meter.check_memory(100 * moments.len() as u64)?;
    }
    Ok(moments)
}

fn ones(bits: &UBig) -> impl Iterator<Item = usize> {
    (0..bits.bit_len()).filter(|&bit| bits.bit(bit))
}
