// What core.c leaves: the rest of tables, expressions, saved state, builds and views.
#include "check.h"

static void tables(void) {
    dice_dist *d4, *made;
    dice_limits *limits;
    dice_fraction *value;
    char *text;
    int64_t outcome, outcomes[4];
    uint64_t bound;
    size_t count;
    double stdev;
    CHECK(strchr(dice_version(), '.'));
    OK(dice_dist_new("d4", NULL, &d4));
    CHECK(!dice_dist_min(d4, &outcome) && outcome == 1);
    CHECK(!dice_dist_mode(d4, &outcome) && outcome == 1);
    CHECK(!dice_dist_stdev(d4, &stdev) && stdev > 1.118 && stdev < 1.119);
    CHECK(!dice_dist_prob(d4, 2, &value) && is(value, "1/4"));
    CHECK(!dice_dist_truncated(d4, &value) && is(value, "0"));
    CHECK(!dice_dist_notes_json(d4, &text) && has(text, "[]"));
    CHECK(!dice_dist_never_ends(d4, &value) && is(value, "0"));
    CHECK(!dice_dist_outcomes(d4, outcomes, 4, &count) && count == 4 && outcomes[3] == 4);
    CHECK(!dice_dist_histogram_json(d4, 2, &text) && has(text, "{\"low\":3,\"high\":4,\"chance\":\"1/2\"}"));
    CHECK(!dice_dist_times(d4, d4, &made) && same(made, "d4*d4"));
    CHECK(!dice_dist_highest(d4, d4, &made) && same(made, "2d4kh1"));
    CHECK(!dice_dist_scale(d4, -3, &made) && same(made, "-3*d4"));
    CHECK(!dice_dist_repeat(d4, 3, &made) && same(made, "3d4"));
    CHECK(!dice_dist_keep_lowest(d4, 3, 2, &made) && same(made, "3d4kl2"));
    CHECK(!dice_dist_view(d4, "text", &text) && has(text, "mean 2.50"));
    CHECK(!dice_dist_view(d4, "html", &text) && has(text, "<svg"));
    CHECK(!dice_dist_view(d4, "json", &text) && has(text, "\"exact\":\"5/2\""));
    CHECK(dice_dist_view(d4, "htm", &text) == DICE_ERROR_DATA && strstr(dice_last_error_hint(), "html"));

    OK(dice_limits_new(&limits));
    CHECK(!dice_limits_get(limits, "dice", &bound) && bound == 1000000);
    OK(dice_limits_set(limits, "memory", 100));
    OK(dice_dist_with_limits(d4, limits, &made));
    CHECK(dice_dist_save(made, &text) == DICE_ERROR_LIMIT);
    dice_dist_free(made);
    dice_limits_free(limits);
    dice_dist_free(d4);
}

static void expressions(void) {
    dice_expr *expr;
    dice_dist *made;
    dice_fraction *value;
    char line[50], *text;
    OK(dice_expr_new("D2! fire", NULL, NULL, &expr));
    CHECK(!dice_expr_to_string(expr, line, sizeof line, NULL) && !strcmp(line, "1d2![fire]"));
    CHECK(!dice_expr_mean(expr, &value) && is(value, "3"));
    CHECK(!dice_expr_variance(expr, &value) && is(value, "8"));
    CHECK(!dice_expr_parts_json(expr, &text) && has(text, "[[\"fire\","));
    CHECK(!dice_expr_dist_to_depth(expr, 1, &made) && same(made, "d{1,1,3,4}"));
    dice_expr_free(expr);
    OK(dice_expr_new("9 (2d6)", NULL, NULL, &expr));
    CHECK(!dice_expr_notes_json(expr, &text) && has(text, "7"));
    CHECK(!dice_expr_dist(expr, &made) && same(made, "2d6"));
    dice_expr_free(expr);
}

static bool refuse(void *user, uint64_t done, uint64_t expected) { return user && done > expected; }

static void saved_state(void) {
    dice_limits *watcher;
    dice_expr *expr;
    dice_roller *roller, *plain_roller, *watched_roller;
    dice_roll *roll, *again;
    dice_tally *tally, *restored;
    dice_dist *dist, *made;
    dice_fraction *value;
    int64_t total, total_again;
    char *saved, *text;
    OK(dice_limits_new(&watcher));
    OK(dice_limits_set_progress(watcher, refuse, NULL));
    OK(dice_expr_new("1000d100", NULL, NULL, &expr));

    OK(dice_roller_new("friday", NULL, NULL, &roller));
    OK(dice_roller_save(roller, &saved));
    OK(dice_roller_restore_with(saved, NULL, &plain_roller));
    OK(dice_roller_restore_with(saved, watcher, &watched_roller));
    dice_string_free(saved);
    CHECK(!dice_roller_roll_expr(roller, expr, &roll) && !dice_roll_total(roll, &total));
    CHECK(!dice_roller_roll_expr(plain_roller, expr, &again) && !dice_roll_total(again, &total_again) && total == total_again);
    dice_roll_free(again);
    CHECK(!dice_roller_roll(watched_roller, "1000d100", &again) && dice_roll_luck(again, &value) == DICE_ERROR_CANCELLED);
    dice_roll_free(again);

    OK(dice_roll_save(roll, &saved));
    CHECK(!dice_roll_restore_with(saved, NULL, &again) && !dice_roll_total(again, &total_again) && total == total_again);
    dice_roll_free(again);
    CHECK(!dice_roll_restore_with(saved, watcher, &again) && dice_roll_luck(again, &value) == DICE_ERROR_CANCELLED);
    dice_roll_free(again);
    dice_string_free(saved);
    CHECK(!dice_roll_view(roll, "html", &text) && has(text, "940 more dice"));

    OK(dice_tally_new(&tally));
    OK(dice_tally_record(tally, roll));
    OK(dice_tally_save(tally, &saved));
    CHECK(!dice_tally_restore_with(saved, NULL, &restored) && !dice_tally_expressions_json(restored, &text) && has(text, "[[\"1000d100\",1]]"));
    dice_tally_free(restored);
    CHECK(!dice_tally_restore_with(saved, watcher, &restored) && dice_tally_view(restored, "text", &text) == DICE_ERROR_CANCELLED);
    dice_tally_free(restored);
    dice_string_free(saved);
    CHECK(!dice_tally_reset(tally) && !dice_tally_view(tally, "text", &text) && has(text, "No rolls yet"));

    CHECK(!dice_dist_new("d100", NULL, &dist) && !dice_dist_save(dist, &saved));
    dice_dist_free(dist);
    CHECK(!dice_dist_restore_with(saved, watcher, &dist) && dice_dist_repeat(dist, 1000, &made) == DICE_ERROR_CANCELLED);
    dice_string_free(saved);

    dice_dist_free(dist);
    dice_tally_free(tally);
    dice_roll_free(roll);
    dice_roller_free(watched_roller);
    dice_roller_free(plain_roller);
    dice_roller_free(roller);
    dice_expr_free(expr);
    dice_limits_free(watcher);
}

// Searches a build's JSON, and releases the build.
static bool says(dice_build *build, const char *part) {
    char *json;
    bool found = !dice_build_json(build, &json) && has(json, part);
    dice_build_free(build);
    return found;
}

static void builds(void) {
    dice_build *build, *changed;
    char *json;
    OK(dice_build_from_file("../examples/builds/rogue.toml", &build));
    CHECK(!dice_build_notes_json(build, &json) && has(json, "[]"));
    CHECK(!dice_build_with_ac(build, 21, &changed) && says(changed, "\"ac\":21"));
    CHECK(!dice_build_with_hp(build, 77, &changed) && says(changed, "\"hp\":77"));
    CHECK(!dice_build_with_rounds(build, 4, &changed) && says(changed, "\"rounds\":4"));
    CHECK(!dice_build_with_mode(build, "advantage", &changed) && says(changed, "\"mode\":\"advantage\""));
    CHECK(!dice_build_with_objective(build, "kill", &changed) && says(changed, "\"objective\":\"kill\""));
    CHECK(!dice_build_schema_json(&json) && has(json, "\"$schema\""));
    CHECK(!dice_features_json(&json) && has(json, "\"sneak_attack\""));
    dice_build_free(build);
}

static void characters(void) {
    dice_build *preset, *fifth, *warded;
    dice_analysis *analysis;
    char *json, *text;
    CHECK(!dice_presets_json(&json) && has(json, "\"wizard_2024\""));
    OK(dice_build_preset("warlock_baseline", &preset));
    OK(dice_build_with_level(preset, 5, &fifth));
    OK(dice_build_with_save(fifth, 3, &warded));
    CHECK(!dice_build_json(warded, &json) && has(json, "\"wis\":3"));
    OK(dice_analysis_new(fifth, NULL, &analysis));
    CHECK(!dice_analysis_by_round_json(analysis, &json) && has(json, "[\"89/5\"]"));
    CHECK(!dice_analysis_by_source_json(analysis, &json) && has(json, "\"Hex\":\"49/10\""));
    OK(dice_analysis_card_json(analysis, &json));
    CHECK(!dice_json_view("card", json, "text", &text) && has(text, "Use Hex") && has(json, "\"loss\":\"0\""));
    dice_analysis_free(analysis);
    dice_build_free(warded);
    dice_build_free(fifth);
    dice_build_free(preset);
}

static void solved(void) {
    const char *coin = "rounds = 2\ntarget = { ac = 11, hp = 10, immune = 'fier' }\n"
                       "attacks = { to_hit = 0, damage = '10 fire' }\n"
                       "riders = { name = 'Spark', damage = '2', per = 'fight' }";
    dice_build *build;
    dice_analysis *analysis;
    dice_rounds_to_kill *time;
    dice_fraction *value;
    dice_dist *dist;
    char *json, *text;
    OK(dice_build_from_toml(coin, &build));
    OK(dice_analysis_new(build, NULL, &analysis));
    CHECK(!dice_analysis_per_round(analysis, &value) && is(value, "23/4"));
    CHECK(!dice_analysis_dist(analysis, &dist) && same(dist, "d{0,12,12,22}"));
    CHECK(!dice_analysis_view(analysis, "text", &text) && has(text, "fier"));
    CHECK(!dice_analysis_notes_json(analysis, &json) && has(json, "fier"));
    CHECK(!dice_analysis_rulings_json(analysis, &json) && has(json, "true"));
    CHECK(!dice_analysis_rules_of_thumb_json(analysis, &json) && has(json, "\"policy\":\"first_hit\",\"loss\":\"0\""));
    CHECK(!dice_analysis_view(analysis, "html", &text) && has(text, "Note: "));
    CHECK(!dice_analysis_policy_view(analysis, "text", &text) && has(text, "Spark"));
    OK(dice_analysis_usage_json(analysis, &json));
    CHECK(!dice_json_view("usage", json, "text", &text) && has(text, "0.75") && has(json, "\"Spark\":\"3/4\""));

    OK(dice_rounds_to_kill_new(build, NULL, &time));
    CHECK(!dice_rounds_to_kill_never(time, &value) && is(value, "0"));
    CHECK(!dice_rounds_to_kill_by_round(time, 3, &value) && is(value, "7/8"));
    CHECK(!dice_rounds_to_kill_policy_json(time, &json) && has(json, "Spark"));
    CHECK(!dice_rounds_to_kill_rulings_json(time, &json) && has(json, "true"));
    CHECK(!dice_rounds_to_kill_notes_json(time, &json) && has(json, "fier"));
    CHECK(!dice_rounds_to_kill_view(time, "text", &text) && has(text, "mean rounds 2.00"));
    CHECK(!dice_rounds_to_kill_policy_view(time, "html", &text) && has(text, "Spark"));
    dice_rounds_to_kill_free(time);
    dice_analysis_free(analysis);
    dice_build_free(build);
}

static void monsters(void) {
    dice_build *dragon, *wide, *at_one, *at_two, *row;
    dice_analysis *analysis;
    dice_dist *kills;
    char *json, *text;
    CHECK(!dice_monsters_json(&json) && has(json, "\"ogre\""));
    CHECK(dice_build_monster("A dragon. It has 12 teeth.", &dragon) != DICE_OK);
    OK(dice_build_monster("young red dragon", &dragon));
    OK(dice_build_with_variable(dragon, "area", "3", &wide));
    CHECK(!dice_build_toml(wide, &text) && has(text, "Fire Breath"));
    OK(dice_build_as_target_json(dragon, &json));
    OK(dice_build_with_target(dragon, json, &at_one));
    CHECK(has(json, "\"hp\":178") && !dice_build_json(at_one, &json) && has(json, "\"target\":{\"name\""));
    OK(dice_build_with_targets(wide, "[{\"count\": 4, \"ac\": 30, \"hp\": 8}]", &at_two));
    OK(dice_analysis_new(at_two, NULL, &analysis));
    CHECK(!dice_analysis_kills(analysis, &kills) && same(kills, "3"));
    OK(dice_bestiary_creature(NULL, "slime", &row));
    dice_build_free(row);
    OK(dice_bestiary_creature(NULL, "{\"name\": \"rat\", \"hp\": 3, \"atk\": 1}", &row));
    CHECK(!dice_build_json(row, &json) && has(json, "\"least_damage\":1"));
    dice_analysis_free(analysis);
    dice_build_free(row);
    dice_build_free(at_two);
    dice_build_free(at_one);
    dice_build_free(wide);
    dice_build_free(dragon);
}

#define DUELLIST "[{\"defences\": {\"ac\": 11, \"hp\": 1}, \"attacks\": [{\"to_hit\": 0, \"damage\": 1}]}]"

static void encounters(void) {
    const char *duel = "{\"initiative\": \"party_first\", \"party\": " DUELLIST ", \"enemies\": " DUELLIST "}";
    dice_encounter_odds *exact, *rough;
    char *json, *text;
    OK(dice_encounter_solve(duel, NULL, &exact));
    CHECK(!dice_encounter_odds_figures_json(exact, &json) && has(json, "\"win\":\"2/3\""));
    CHECK(!dice_encounter_odds_by_rounds_json(exact, 2, &json) && has(json, "[\"3/4\",\"15/16\"]"));
    CHECK(!dice_encounter_odds_errors_by_rounds_json(exact, 2, &json) && has(json, "null"));
    CHECK(!dice_encounter_odds_notes_json(exact, &json) && has(json, "[]"));
    CHECK(!dice_encounter_odds_tactics(exact, &text) && has(text, "very best choices"));
    CHECK(!dice_encounter_kill_by_rounds_json(duel, 2, NULL, &json) && has(json, "[\"1/2\",\"3/4\"]"));
    OK(dice_encounter_simulate(duel, 100, "friday", NULL, &rough));
    CHECK(!dice_encounter_odds_standard_errors_json(rough, &json) && has(json, "\"win\":0.04"));
    CHECK(!dice_encounter_odds_view(rough, "text", &text) && has(text, "100 simulated fights"));
    dice_encounter_odds_free(rough);
    dice_encounter_odds_free(exact);
}

static void hosts(void) {
    const int64_t faces[] = {3, 17, 2};
    dice_expr *expr, *crit;
    dice_roll *roll;
    dice_fraction *exact;
    int64_t natural;
    char *json, *text;
    CHECK(!dice_variables_json("@a.b + ?{c|1}", NULL, &json) && has(json, "[\"a.b\",\"c\"]"));
    OK(dice_expr_new_with_variables("2d20kh + 1d4[fire] + @a.b", "foundry", "{\"a\": {\"b\": 0.5}}", NULL, &expr));
    OK(dice_expr_doubled(expr, &crit));
    CHECK(!dice_expr_text(crit, &text) && has(text, "2d4[fire] + 0.5"));
    CHECK(!dice_expr_next_dice_json(expr, NULL, 0, &json) && has(json, "{\"kind\":\"d20\",\"count\":2}"));
    OK(dice_expr_supply(expr, faces, 3, &roll));
    CHECK(!dice_roll_exact(roll, &exact) && is(exact, "39/2"));
    CHECK(!dice_roll_natural(roll, &natural) && natural == 17);
    CHECK(!dice_roll_terms_json(roll, &json) && has(json, "\"span\":[9,12]"));
    CHECK(!dice_roll_by_type_json(roll, &json) && has(json, "[\"fire\",\"2\"]"));
    CHECK(!dice_roll_markdown(roll, 10, &text) && has(text, "**19.5**"));
    dice_roll_free(roll);
    dice_expr_free(crit);
    dice_expr_free(expr);
}

static void messages(void) {
    dice_roller *roller;
    dice_message *message, *again;
    dice_roll *roll;
    size_t count;
    char *json, *text;
    OK(dice_roller_new("friday", NULL, NULL, &roller));
    OK(dice_roller_roll_message(roller, "*Hits* [[1d20+@mod]] for [[2d6]]", "{\"mod\": 5}", &message));
    CHECK(!dice_message_markdown(message, 2000, &text) && has(text, "\\*Hits\\* 1d20 (19) + 5 = **24**"));
    OK(dice_message_save(message, &json));
    OK(dice_message_restore_with(json, NULL, &again));
    CHECK(has(json, "\"texts\"") && !dice_message_count(again, &count) && count == 2);
    CHECK(!dice_message_view(again, "text", &text) && has(text, "= 24"));
    CHECK(dice_message_roll(again, 2, &roll) != DICE_OK);
    OK(dice_message_roll(again, 1, &roll));
    dice_roll_free(roll);
    dice_message_free(again);
    dice_message_free(message);
    dice_roller_free(roller);
}

static void running_games(void) {
    dice_world *world;
    dice_director *director;
    dice_ladder *ladder;
    dice_observation seen;
    dice_intent intent;
    uint64_t slime;
    uint32_t hp;
    size_t rank;
    double expected;
    bool was_there;
    char *json;
    OK(dice_world_new("{\"rows\": [\"....\"]}", NULL, NULL, "seed", &world));
    OK(dice_world_set_settings(world, "{\"min_cap\": 9}"));
    CHECK(!dice_world_settings_json(world, &json) && has(json, "\"min_cap\":9"));
    OK(dice_world_spawn(world, "slime", 0, 0, &slime));
    CHECK(!dice_world_heal(world, slime, 5, &hp) && hp == 60);
    OK(dice_world_slow(world, slime, 0.5, 10));
    OK(dice_world_move_to(world, slime, 3, 0));
    CHECK(!dice_world_remove(world, slime) && dice_world_remove(world, slime) != DICE_OK);
    dice_world_free(world);

    memset(&seen, 0, sizeof seen);
    OK(dice_director_new(NULL, NULL, "seed", &director));
    OK(dice_director_set_settings(director, "{\"top_down\": true}"));
    OK(dice_director_add(director, 0, "blocker"));
    OK(dice_director_stagger(director, 0, 500));
    CHECK(!dice_director_step(director, 0, DICE_THREAT_NONE, &seen, 1, &intent) && intent.action == DICE_ACTION_REEL);
    dice_director_free(director);

    OK(dice_ladder_new(NULL, "seed", &ladder));
    OK(dice_ladder_set_settings(ladder, "{\"queue\": {\"one_match_at_a_time\": true}}"));
    OK(dice_ladder_join(ladder, "ann", "[5]", 9000));
    OK(dice_ladder_restart_clock(ladder, 0));
    CHECK(!dice_ladder_poll_json(ladder, 90000, &json) && has(json, "\"waited_ms\":90000"));
    CHECK(!dice_ladder_open_matches_json(ladder, &json) && has(json, "\"queue-1\""));
    CHECK(!dice_ladder_cancel_match(ladder, "queue-1", &was_there) && was_there);
    OK(dice_ladder_record(ladder, "{\"player\": \"ann\", \"opponent\": \"bob\", \"score\": 0}", &expected));
    CHECK(!dice_ladder_rank(ladder, "ann", &rank) && rank == 2);
    CHECK(!dice_ladder_top_json(ladder, 1, &json) && has(json, "bob"));
    CHECK(!dice_ladder_delete_player(ladder, "ann", &was_there) && was_there);
    CHECK(!dice_ladder_players_json(ladder, &json) && has(json, "[{\"name\":\"bob\""));
    dice_ladder_free(ladder);
}

int main(void) {
    tables();
    expressions();
    saved_state();
    builds();
    solved();
    characters();
    monsters();
    encounters();
    hosts();
    messages();
    running_games();
    return summary();
}
