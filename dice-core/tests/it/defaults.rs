//! What happens when the user says nothing: each default is the right or the safe one.

use dice_core::fight::Bestiary;
use dice_core::view::Viewable;
use dice_core::{
    Attack, Build, Dialect, Dist, ErrorKind, Expr, Limit, Limits, Roll, Roller, Saved, Sweep,
    Target, dist, parse,
};

use crate::support::{f, parse_in, toml};

/// The mean against AC 15, which +5 hits on 11 faces.
fn mean(rest: &str) -> String {
    let build = toml(&format!("target.ac = 15\n{rest}"));
    build.analyze().unwrap().mean().to_string()
}

#[test]
fn a_bare_name_takes_the_edition_of_the_build() {
    // Only the mark of 2024 reaches a spell.
    let with = |keys: &str| {
        mean(&format!(
            "attacks = {{ to_hit = 5, damage = '0', tags = 'spell' }}\n{keys}"
        ))
    };
    for (keys, expected) in [
        ("features = ['hunters_mark']", "0"),
        ("features = ['hunters_mark']\nedition = 2024", "21/10"),
        ("features = ['hunters_mark', 'vex']", "21/10"),
        (
            "features = ['hunters_mark', 'vex', 'elven_accuracy']",
            "21/10",
        ),
        (
            "features = ['hunters_mark', 'vex', 'savage_attacker_2014']",
            "0",
        ),
        ("features = ['hunters_mark_2014']\nedition = 2024", "0"),
    ] {
        assert_eq!(with(keys), expected, "{keys}");
    }
    // In 2024 the further action casts no spell.
    let surging = "features = ['action_surge', { name = 'fire_bolt', to_hit = 5 }]";
    assert_eq!(mean(surging), "33/5");
    assert_eq!(mean(&format!("{surging}\nedition = 2024")), "33/10");
}

#[test]
fn a_build_of_2024_casts_one_spell_from_a_slot_in_a_turn() {
    let spell = |cost| format!("{{ slot = 1, to_hit = 'auto', damage = '10', cost.{cost} = 1 }}");
    let both = format!(
        "slots = [4]\nattacks = [{}, {}]",
        spell("action"),
        spell("bonus_action")
    );
    assert_eq!(mean(&both), "20");
    assert_eq!(mean(&format!("{both}\nedition = 2024")), "10");
    // Eldritch Smite spends a slot and casts nothing.
    let smiting = "slots = [4]\nedition = 2024\nattacks = { to_hit = 5, damage = '0' }\nfeatures = ['eldritch_smite', 'divine_smite']";
    assert_eq!(mean(smiting), "54/5");
}

#[test]
fn pathfinder_has_its_own_conditions_and_armour() {
    let against = |counters: &str, features: &str| {
        let strike = "attacks = { to_hit = 0, damage = '10' }";
        mean(&format!(
            "{strike}\nfeatures = ['pathfinder', {features}]\n[counters]\n{counters}"
        ))
    };
    let (prone, blind) = (
        "a = { start = 1, condition = 'prone' }",
        "b = { start = 1, condition = 'blinded' }",
    );
    assert_eq!(against("", ""), "7/2");
    assert_eq!(against(prone, ""), "9/2");
    assert_eq!(against(&format!("{prone}\n{blind}"), "'off_guard'"), "9/2");
    assert_eq!(
        against(prone, "{ name = 'sneak_attack_pathfinder', dice = 2 }"),
        "153/20"
    );
    assert_eq!(
        against("a = { start = 2, condition = 'frightened' }", ""),
        "9/2"
    );
    assert_eq!(
        against("a = { start = 1, condition = 'stunned' }", ""),
        "7/2"
    );
    // Off guard and 4 less: it hits from 9 on, and crits from 19.
    assert_eq!(
        against("a = { start = 1, condition = 'unconscious' }", ""),
        "7"
    );

    let typical = toml(
        "features = 'pathfinder'\ntarget.ac = '@typical_ac'\nattacks = { to_hit = 7, damage = '1' }",
    );
    let table = Sweep::new([typical]).level([1, 10, 20]).run().unwrap();
    assert_eq!(
        Vec::from_iter(table.rows().iter().map(|row| row.ac.unwrap())),
        [15, 29, 44]
    );
}

#[test]
fn a_category_stays_on_its_own_term_within_a_typed_bracket() {
    let parts = |text| {
        let parts = parse(text).unwrap().parts().unwrap().into_iter();
        Vec::from_iter(
            parts.map(|(kind, part)| format!("{} {}", kind.unwrap(), part.mean().unwrap())),
        )
    };
    assert_eq!(parts("(2d6+5+2[splash])[acid]"), ["acid 14"]);
    assert_eq!(
        parts("(2d6+1d4[precision])[piercing]"),
        ["piercing 7", "precision 5/2"]
    );
    assert_eq!(parts("1d8[acid]+(2[splash])[fire]"), ["acid 9/2", "fire 2"]);
    let wrapped = parse_in(
        Dialect::Foundry,
        "@Damage[2d6[fire],1d4[persistent,acid]|options:area-damage]{Boom}",
    );
    assert_eq!(wrapped.unwrap().mean().unwrap(), f("19/2"));

    let dealt = |damage: &str, defence: &str| {
        mean(&format!(
            "features = 'pathfinder'\ntarget.{defence}\nattacks = {{ to_hit = 'auto', damage = '{damage}' }}"
        ))
    };
    assert_eq!(
        dealt("(10+4[precision])[piercing]", "immune = 'precision'"),
        "10"
    );
    assert_eq!(
        dealt("10[slashing]+(4[precision])[fire]", "immune = 'fire'"),
        "10"
    );
    assert_eq!(
        dealt(
            "(10+2[splash])[fire]",
            "flat_weakness = { splash = 5, fire = 3 }"
        ),
        "17"
    );
    assert_eq!(dealt("(10+2[splash])[fire]", "immune = 'splash'"), "10");
}

#[test]
fn a_modifier_that_no_face_meets_gets_a_note_on_the_table_too() {
    for text in ["5d6!!>=8", "2d6ro0"] {
        let table = dist(text).unwrap();
        assert!(table.notes()[0].contains("no face"), "{text}");
        assert!(table.view().unwrap().text().contains("no face"));
        let restored = Dist::restore(&table.save().unwrap(), &Limits::default()).unwrap();
        assert_eq!(restored.notes(), table.notes());
    }
    assert!(dist("5d6!!>=6 + 2d6ro1").unwrap().notes().is_empty());
}

#[test]
fn restored_state_is_held_to_the_stricter_limits() {
    let (usual, strict) = (Limits::default(), Limits::untrusted());
    for (saved_under, given) in [(&usual, &strict), (&strict, &usual)] {
        let saved = Roller::seeded(1).with_limits(saved_under).save().unwrap();
        let refusal = Roller::restore(&saved, given).unwrap().roll("5000d6");
        assert_eq!(refusal.unwrap_err().kind(), ErrorKind::Limit);
    }
    let large = Roller::seeded(1).roll("5000d6").unwrap();
    assert!(Roll::restore(&large.save().unwrap(), &strict).is_err());
    assert!(Expr::restore(&large.expr().save().unwrap(), &strict).is_err());
    let die = Dist::restore(&dist("d1000").unwrap().save().unwrap(), &strict).unwrap();
    assert_eq!(die.repeat(1000).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn a_roller_holds_a_parsed_expression_to_its_limits() {
    let mut roller = Roller::seeded("secret").with_limits(&Limits::untrusted());
    for text in ["5000d6", "d5000", "1000d1000r<1000"] {
        let refusal = roller.roll_expr(&parse(text).unwrap());
        assert_eq!(refusal.unwrap_err().kind(), ErrorKind::Limit, "{text}");
    }
    let roll = roller.roll_expr(&parse("3d6").unwrap()).unwrap();
    assert_eq!(roll, Roller::seeded("secret").roll("3d6").unwrap());
    assert!(!format!("{roller:?}").contains("secret"));
}

#[test]
fn all_the_formulas_of_a_build_share_one_budget() {
    let build = |count| {
        let plain = Build::new(Target::new().ac(15)).attack(Attack::new(5, "1"));
        (0..count).fold(plain, |build, number| {
            build.variable(&format!("v{number}"), "1 // (30d30kh15 * 2 - 61)")
        })
    };
    let limits = Limits::untrusted().with(Limit::Work, 500_000);
    assert!(build(1).analyze_with(&limits).is_ok());
    assert_eq!(
        build(1000).analyze_with(&limits).unwrap_err().kind(),
        ErrorKind::Limit
    );
}

#[test]
fn a_refused_cell_of_a_sweep_takes_nothing_from_the_others() {
    let swing = |name, damage| {
        Build::new(Target::new().ac(15).hp(200))
            .name(name)
            .attack(Attack::new(5, damage))
    };
    let sweep = Sweep::new([swing("vast", "900d900kh450"), swing("small", "1d8")]).ac([10, 15]);
    let table = sweep.run_with(&Limits::untrusted()).unwrap();
    let means = Vec::from_iter(table.rows().iter().map(|row| row.mean.to_string()));
    assert_eq!(means, ["153/40", "27/10"]);
    assert_eq!(table.refused().len(), 2);
    assert!(
        table
            .view()
            .unwrap()
            .text()
            .contains("vast at ac 10 was refused: too large")
    );
    assert!(
        Sweep::new([swing("wrong", "1d"), swing("small", "1d8")])
            .run()
            .is_err()
    );
}

#[test]
fn a_row_is_a_total_only_if_it_adds_up() {
    let names = |rows: &str| {
        let bestiary =
            Bestiary::from_csv(&format!("name,hp,atk\nwolf,70,5\nrat,11,2\n{rows}")).unwrap();
        Vec::from_iter(
            bestiary
                .enemies()
                .iter()
                .skip(2)
                .map(|enemy| enemy.name.clone()),
        )
    };
    assert_eq!(
        names("Sum,30,4\nAverage,12,9\nTotal,200,1"),
        ["Sum", "Average", "Total"]
    );
    assert!(names("Sum,81,7\nAverage,40.5,3.5\nTotal,81,\nGrand Total,1,1").is_empty());
}

#[cfg(feature = "anydice")]
#[test]
fn functions_can_be_defined_in_blocks() {
    for block in ["loop N over {1}", "if 1"] {
        let program = format!(
            "function: add A:n and B:n {{ result: A + B }} {block} {{ function: twice X:n {{ result: 2 * X }} }} output [twice [add 1 and 2]]"
        );
        let result = dice_core::anydice::run(&program).unwrap();
        assert_eq!(result.outputs()[0].dist().unwrap().mean(), f("6"));
    }
}

#[cfg(feature = "ladder")]
mod ladder {
    use dice_core::ladder::{Ladder, Match, Settings, Unit};

    use crate::support::Random;

    #[test]
    fn a_player_queues_again_once_the_match_has_a_result_or_lapses() {
        let (mut ladder, team) = (Ladder::default(), [Unit::new(12)]);
        for name in ["ann", "bob"] {
            ladder.join(name, &team, 0).unwrap();
        }
        assert_eq!(ladder.poll(0).unwrap().len(), 1);
        assert!(ladder.join("ann", &team, 3_599_999).is_err());
        ladder.join("ann", &team, 3_600_000).unwrap();
    }

    #[test]
    fn a_fit_tells_skill_from_team_where_players_change_teams() {
        // A level is worth 30 points, and each 50 points of skill come with a level more.
        let mut random = Random::new(3);
        let skills = Vec::from_iter((0..200).map(|_| random.int(-6, 6)));
        let mut matches = Vec::new();
        for _ in 0..12_000 {
            let first = random.int(0, 199) as usize;
            let players = [first, (first + random.int(1, 199) as usize) % 200];
            let levels = players.map(|player| 15 + skills[player] + random.int(-4, 4));
            let gap = 50 * (skills[players[0]] - skills[players[1]]) + 30 * (levels[0] - levels[1]);
            let chance = 1.0 / (1.0 + 10f64.powf(-gap as f64 / 400.0));
            let wins = (random.int(0, 9999) as f64) < 10_000.0 * chance;
            let [own, other] = levels.map(|level| [Unit::new(level as u32)]);
            let game = Match::new(&players[0].to_string(), &players[1].to_string());
            matches.push(game.teams(&own, &other).score(wins.into()));
        }
        let fitted = Settings::default().fit(&matches).unwrap().handicap;
        let level = fitted
            .between(&[Unit::new(16)], &[Unit::new(15)])
            .unwrap()
            .total;
        assert!((26.0..34.0).contains(&level), "{level}");
    }
}
