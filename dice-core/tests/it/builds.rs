use dice_core::view::Viewable;
use dice_core::{
    Ability, Attack, Build, ErrorKind, Fraction, Mode, Rider, Target, UsePolicy, json,
};

use crate::support::{example, example_names, f, rows, toml};

#[test]
fn every_published_case_holds() {
    for row in rows(include_str!("../cases/builds.json")) {
        let build = Build::from_json(&row["build"].to_string()).unwrap();
        assert_eq!(
            Build::from_json(&json::to_string(&build).unwrap()).unwrap(),
            build
        );
        let analysis = build.analyze().unwrap();
        let dist = analysis.dist().unwrap();
        assert_eq!(analysis.mean(), dist.mean(), "{}", row["name"]);
        let kill_chance = analysis.kill_chance().ok();
        assert_eq!(
            kill_chance,
            row["build"]["target"]["hp"]
                .as_i64()
                .map(|hp| dist.at_least(hp))
        );
        for (key, found) in [
            ("mean", dist.mean()),
            ("variance", dist.variance()),
            ("prob_zero", dist.prob(0)),
            ("kill_chance", kill_chance.unwrap_or_default()),
        ] {
            assert!(
                row[key].is_null() || row[key] == found.to_string(),
                "{}: {key} is {found}",
                row["name"]
            );
        }
    }
}

#[test]
fn the_control_example_reads_as_published() {
    let analysis = Build::new(Target::new().ac(16))
        .attack(Attack::new(7, "1d6+4"))
        .analyze()
        .unwrap();
    let odds = &analysis.attacks().unwrap()[0];
    assert_eq!(
        [odds.miss.clone(), odds.hit.clone(), odds.crit.clone()],
        ["40%", "55%", "5%"].map(f)
    );
    assert!(
        analysis
            .view()
            .unwrap()
            .text()
            .contains("mean 4.68 (exactly 187/40)")
    );
}

#[test]
fn builders_and_files_agree() {
    let built = Build::new(
        Target::new()
            .ac(15)
            .save(Ability::Dex, 2)
            .resistant("fire")
            .multiplier(f("1/2")),
    )
    .rounds(2)
    .attack(
        Attack::new("7+1d4", "2d6+4")
            .reroll(2)
            .crit_range(19)
            .extra("1d6 fire")
            .mode_share(Mode::Advantage, f("0.3")),
    )
    .attack(Attack::save(Ability::Dex, 15, "2d8").none_on_success())
    .rider(Rider::new("3d6").policy(UsePolicy::CritOnly))
    .ruling("nat1_misses", false);
    let typed = "\u{feff}Rounds = \"2\"\r\n[TARGET]\r\nAC = 15.0\r\nsaves = { Dexterity = \"+2\" }\r\nresistant = \"fire\"\r\nmultiplier = \"0,5\"\r\n\
        [[Attacks]]\r\n\"To Hit\" = \"7+1d4\"\r\ndamage = \"2d6+4\"\r\nreroll = 2\r\ncrit-range = 19\r\nextra = \"1d6 fire\"\r\nmode = { Advantage = \"30 %\" }\r\n\
        [[Attacks]]\r\nsave = { ability = \"DEX\", dc = 15, on_success = \"None\" }\r\ndamage = \"2d8\"\r\n\
        [[riders]]\r\ndamage = \"3d6\"\r\npolicy = \"Crit Only\"\r\n[rulings]\r\nnat1_misses = \"No\"\r\n";
    assert_eq!(toml(typed), built);
}

#[test]
fn files_open_in_any_unicode_encoding() {
    let text =
        "name = \"Złodziej\"\n[target]\nac = 16\n[[attacks]]\nto_hit = 7\ndamage = \"1d6+4\"\n";
    let utf16 = |mark: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("{mark}{text}")
            .encode_utf16()
            .flat_map(bytes)
            .collect::<Vec<_>>()
    };
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("encoded.TOML");
    for bytes in [
        utf16("\u{feff}", u16::to_le_bytes),
        utf16("\u{feff}", u16::to_be_bytes),
        utf16("", u16::to_le_bytes),
        text.replace('\n', "\r").into(),
    ] {
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(Build::from_file(&path).unwrap(), toml(text));
    }
    std::fs::write(&path, b"\nname = \"Z\xb3odziej\"").unwrap();
    assert!(
        Build::from_file(&path)
            .unwrap_err()
            .to_string()
            .contains("encoded.TOML, line 2: the file is in an old code page")
    );
    assert_eq!(
        Build::from_file("no-such-build.toml").unwrap_err().kind(),
        ErrorKind::System
    );
}

#[test]
fn a_bad_build_names_the_key_and_the_line() {
    let rule = |body: &str| format!("[[rules]]\nname = \"x\"\n{body}");
    for (tail, key, line, words) in [
        (
            "crit_rnage = 19".into(),
            "attacks[0].crit_rnage",
            6,
            "did you mean `crit_range`",
        ),
        (
            "mode = { advantage = \"70%\", disadvantage = 0.4 }".into(),
            "attacks[0].mode",
            6,
            "110.0%",
        ),
        (
            "mode = \"advantag\"".into(),
            "attacks[0].mode",
            6,
            "did you mean `advantage`",
        ),
        (
            "extra = '(1d6 cold + 1d6 fire)*2'".into(),
            "attacks[0].extra",
            6,
            "two damage types",
        ),
        (
            "[[attacks]]\nto_hit = '1d20+7'\ndamage = 1".into(),
            "attacks[1].to_hit",
            7,
            "write 7",
        ),
        (
            "[[features]]\nname = 'bless'\n[[features]]\nname = 'Bless'".into(),
            "features[1].name",
            9,
            "twice",
        ),
        (
            "extra = '1d6 peircing'".into(),
            "attacks[0].extra",
            6,
            "write `piercing`",
        ),
        (
            "extra = '1d6 Lighting damage'".into(),
            "attacks[0].extra",
            6,
            "write `lightning`",
        ),
        (
            rule("window = 'outcome'\neffects = { ignore_resistance = 'necrotc' }"),
            "rules[0].effects[0]",
            9,
            "write `necrotic`",
        ),
        (
            rule("window = 'outcome'\ncost = { reaction = 2 }\neffects = []"),
            "rules[0].cost.reaction",
            9,
            "never applies",
        ),
        (
            rule("window = 'outcome'\nwhen = { at_least = { action = 3 } }\neffects = []"),
            "rules[0].when.at_least.action",
            9,
            "never applies",
        ),
        (
            "crit_range = 25".into(),
            "attacks[0].crit_range",
            6,
            "2 to 20",
        ),
        (
            "extra = \"1d6+\"".into(),
            "attacks[0].extra",
            6,
            "1d6+\n      ^",
        ),
        ("count = -1".into(), "attacks[0].count", 6, "from 0 to"),
        ("count = 1.5".into(), "attacks[0].count", 6, "whole number"),
        (
            "count = \"1,000\"".into(),
            "attacks[0].count",
            6,
            "thousands or decimals",
        ),
        (
            "save = { ability = \"dex\", dc = 15 }".into(),
            "attacks[0].save",
            6,
            "not both",
        ),
        (
            "[[riders]]\nname = \"x\"".into(),
            "riders[0].damage",
            6,
            "missing",
        ),
        (
            "[rulings]\nnat20_hit = true".into(),
            "rulings.nat20_hit",
            7,
            "`nat20_hits`",
        ),
        (
            "[policies]\nSneak = \"never\"".into(),
            "policies.Sneak",
            7,
            "unknown optional rule",
        ),
        (
            "[[features]]\nname = \"vexx\"".into(),
            "features[0]",
            6,
            "`vex`",
        ),
        (
            "[[features]]\nname = \"graze\"".into(),
            "features[0].modifier",
            6,
            "needs this parameter",
        ),
        (
            "[[features]]\nname = \"vex\"\ntag = \"rapier\"".into(),
            "features[0].tag",
            8,
            "unknown tag",
        ),
        (
            rule("window = \"outcome\"\ncost = { acton = 1 }\neffects = []"),
            "rules[0].cost.acton",
            9,
            "`action`",
        ),
        (
            rule("window = \"before_roll\"\nwhen = { outcome = \"crit\" }\neffects = []"),
            "rules[0].when.outcome",
            9,
            "not known",
        ),
        (
            rule("window = \"outcome\"\neffects = [{ grant = \"advantage\" }]"),
            "rules[0].effects[0]",
            9,
            "`before_roll`",
        ),
    ] {
        let error = Build::from_toml(&format!(
            "[target]\nac = 15\n[[attacks]]\nto_hit = 7\ndamage = \"1d6\"\n{tail}"
        ))
        .unwrap_err();
        assert_eq!(
            (error.kind(), error.key(), error.line()),
            (ErrorKind::Data, Some(key), Some(line)),
            "{error}"
        );
        assert!(error.to_string().contains(words), "{error}");
    }
    assert_eq!(
        Build::from_toml("[target]\nac = 15").unwrap_err().key(),
        Some("attacks")
    );
    assert_eq!(
        Build::from_toml("[target]\nac = 1d6").unwrap_err().line(),
        Some(2)
    );
    let error =
        Build::from_json("{\"attacks\": [\n{\"to_hit\": 7,\n\"damage\": \"d0\"}]}").unwrap_err();
    assert_eq!(
        (error.key(), error.line()),
        (Some("attacks[0].damage"), Some(3))
    );
    assert!(
        Build::from_json("{\"rounds\": 1, \"rounds\": 2}")
            .unwrap_err()
            .message()
            .contains("twice")
    );
    assert_eq!(
        toml("attacks = [{ to_hit = 7, damage = 1 }]")
            .analyze()
            .unwrap_err()
            .key(),
        Some("target.ac")
    );
}

#[test]
fn a_crit_rolls_each_dice_term_twice() {
    for (damage, crit) in [
        ("2d6kh1+3", "2d6kh1+2d6kh1+3"),
        ("(1d4)d6", "(1d4)d6+(1d4)d6"),
        ("2*(1d4+1)", "2*(2d4+1)"),
        ("1d6/2+1d6/2", "4d6/2"),
        ("9-1d4", "9-2d4"),
    ] {
        let build = toml(&format!(
            "target.ac = 99\nattacks = [{{ to_hit = 0, damage = \"{damage}\" }}]"
        ));
        assert_eq!(
            build
                .analyze()
                .unwrap()
                .dist()
                .unwrap()
                .given(|x| x > 0)
                .unwrap(),
            dice_core::dist(crit).unwrap(),
            "{damage}"
        );
    }
}

#[test]
fn exploding_damage_reports_its_cut() {
    let analysis = toml("target.ac = 10\nattacks = [{ to_hit = 5, damage = \"1d6!\" }]")
        .analyze()
        .unwrap();
    assert!((Fraction::new(1, 1 << 32)..f("1e-9")).contains(&analysis.dist().unwrap().truncated()));
}

#[test]
fn every_example_has_a_report() {
    for name in example_names() {
        let build = example(&name);
        let analysis = if name == "paladin-20" {
            build.rounds(2)
        } else {
            build
        }
        .analyze()
        .unwrap();
        assert_eq!(analysis.dist().unwrap().mean(), analysis.mean(), "{name}");
        let report = analysis.view().unwrap().text();
        assert!(
            report.contains("Best play") || report.contains("Rules of play"),
            "{name}"
        );
    }
}

#[test]
fn damage_types_are_found_in_natural_labels_and_qualifiers_are_refused() {
    let build = |damage: &str, immune: &str| {
        Build::new(Target::new().ac(1).immune(immune))
            .attack(Attack::new(0, damage))
            .analyze()
    };
    for damage in [
        "2d6 (fire)",
        "2d6 damage (fire)",
        "2d6 magical fire",
        "2d6 points of Fire damage",
        "2d6 fire, magical",
        "2d6 [fire] [magical]",
    ] {
        assert_eq!(
            build(damage, "Fire damage").unwrap().mean(),
            Fraction::ZERO,
            "{damage}"
        );
    }
    assert_eq!(
        build("2d6 dark energy", "Dark Energy").unwrap().mean(),
        Fraction::ZERO
    );
    for immune in [
        "fire cold",
        "piercing and slashing",
        "slashing (nonmagical)",
        "void, holy",
        "",
    ] {
        assert_eq!(
            build("2d6", immune).unwrap_err().key(),
            Some("target.immune")
        );
    }
}

#[test]
fn reduction_takes_riders_in_listed_order_whatever_their_policies() {
    for (first, second) in [
        (UsePolicy::Optimal, UsePolicy::FirstHit),
        (UsePolicy::FirstHit, UsePolicy::Optimal),
    ] {
        let build = Build::new(Target::new().ac(16).reduction(10).resistant("fire"))
            .attack(Attack::new(7, "0 slashing"));
        assert_eq!(
            build
                .rider(Rider::new("10 fire").policy(first))
                .rider(Rider::new("10 cold").policy(second))
                .analyze()
                .unwrap()
                .mean(),
            f("6")
        );
    }
}
