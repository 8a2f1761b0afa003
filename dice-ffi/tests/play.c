// Best play, the pools that vary, and a game master's questions.
#include "check.h"

// From 0, take 3 or roll the die in `user`; the other player then picks the worse.
static bool take_or_roll(void *user, const int64_t *state, size_t parts, dice_turn *turn) {
  const int64_t three = 3;
  char score[24];
  dice_joint *sure;
  if (state[0] != 0) {
    snprintf(score, sizeof score, "%d", (int)state[0]);
    return !dice_turn_end(turn, score);
  }
  OK(dice_joint_constant(&three, parts, &sure));
  OK(dice_turn_minimise(turn));
  OK(dice_turn_add_move(turn, "take", sure));
  dice_joint_free(sure);
  return !dice_turn_add_move(turn, "roll", (const dice_joint *)user);
}

static bool sum(void *user, const int64_t *faces, size_t count, dice_turn *turn) {
  char score[24];
  int total = 0;
  for (size_t die = 0; die < count; die++) total += (int)faces[die];
  snprintf(score, sizeof score, "%d", total);
  return !user && !dice_turn_end(turn, score);
}

static void games(void) {
  const int64_t start = 0, roll[] = {6, 1, 4, 5, 4};
  dice_dist *d6;
  dice_joint *die, *ends;
  dice_pool *pool;
  dice_play *play;
  dice_reroll_play *rerolls;
  dice_fraction *value;
  char *text;
  OK(dice_dist_new("d6", NULL, &d6));
  OK(dice_joint_from_dist(d6, &die));
  OK(dice_best_play(&start, 1, take_or_roll, die, NULL, &play));
  CHECK(!dice_play_value(play, &value) && is(value, "3"));
  CHECK(!dice_play_choice(play, &start, 1, &text) && has(text, "take"));
  CHECK(!dice_play_options_json(play, &start, 1, &text) && has(text, "[\"roll\",\"7/2\"]"));
  CHECK(!dice_play_view(play, "text", &text) && has(text, "Always `take`"));
  OK(dice_play_ends(play, &ends));
  CHECK(!dice_joint_items_json(ends, &text) && has(text, "[[[3],\"1\"]]"));
  dice_joint_free(ends), dice_joint_free(die), dice_play_free(play), dice_turn_free(NULL);

  OK(dice_pool_from_dist(d6, 5, &pool));
  OK(dice_pool_best_rerolls(pool, 2, -1, sum, NULL, &rerolls));
  CHECK(!dice_reroll_play_value(rerolls, &value) && is(value, "70/3"));
  CHECK(!dice_reroll_play_keep_json(rerolls, roll, 5, 2, -1, &text) && has(text, "[5,6]"));
  CHECK(!dice_reroll_play_view(rerolls, "text", &text) && has(text, "shows 4, 5, 6"));
  OK(dice_reroll_play_ends(rerolls, &ends));
  CHECK(!dice_joint_items_json(ends, &text) && has(text, "[[6,6,6,6,6],\"1/243\"]"));
  dice_joint_free(ends), dice_reroll_play_free(rerolls), dice_pool_free(pool), dice_dist_free(d6);
}

static bool first_face(void *user, int64_t *state, int64_t face, const uint64_t *counts) {
  if (*state == 0 && counts[0] > 0) *state = face;
  return !user;
}

// Compares the sum of a pool with some notation, and releases the pool.
static bool sums_as(dice_pool *pool, const char *notation) {
  dice_measure *total;
  dice_dist *dist = NULL;
  OK(dice_pool_sum(pool, &total));
  OK(dice_measure_dist(total, &dist));
  dice_measure_free(total), dice_pool_free(pool);
  return same(dist, notation);
}

static void pools(void) {
  const int64_t six = 6, none = 0;
  dice_dist *d4, *d6, *made;
  dice_pool *pool, *two, *fixed;
  dice_measure *total, *number, *doubled;
  dice_joint *highest;
  OK(dice_dist_new("d4", NULL, &d4));
  OK(dice_dist_new("d6", NULL, &d6));
  CHECK(!dice_dist_compare(d6, "!=", d4, &made) && same(made, "min(d6 - 1, 1)"));
  CHECK(!dice_pool_varying(d6, d4, &pool) && sums_as(pool, "(1d4)d6"));
  OK(dice_pool_from_dist(d6, 2, &two));
  CHECK(!dice_pool_exploding(two, &six, 1, 0, &pool) && sums_as(pool, "2d6"));
  OK(dice_pool_fixed(&six, 1, &fixed));
  CHECK(!dice_pool_union(fixed, fixed, &pool) && sums_as(pool, "6"));
  OK(dice_pool_sum(two, &total));
  OK(dice_measure_constant(2, &number));
  OK(dice_measure_combine(total, "*", number, &doubled));
  CHECK(!dice_measure_dist(doubled, &made) && same(made, "2 * 2d6"));
  const dice_pool *folded = two;
  OK(dice_fold_from_highest(&folded, 1, &none, 1, first_face, NULL, NULL, &highest));
  CHECK(!dice_joint_marginal(highest, 0, &made) && same(made, "2d6kh1"));
  dice_measure_free(total), dice_measure_free(number), dice_measure_free(doubled), dice_joint_free(highest);
  dice_pool_free(two), dice_pool_free(fixed), dice_dist_free(d4), dice_dist_free(d6);
}

// Writes text from the library to a file, and releases it.
static const char *saved(char *text) {
  static const char *path = "dice-core-test.toml";
  FILE *file = fopen(path, "w");
  fputs(text, file), fclose(file), dice_string_free(text);
  return path;
}

static void game_night(void) {
  const char *fight = "{\"party\": [\"fighter 3\"], \"enemies\": [\"wolf\"]}";
  const char *day = "{\"party\": [\"fighter 3\"], \"fights\": [[\"wolf\"], \"short_rest\", [\"hydra\"]]}";
  dice_build *orc, *other;
  dice_day_odds *odds;
  dice_encounter_odds *second;
  dice_fraction *rating;
  uint32_t count;
  char *text;
  OK(dice_build_monster_of("orc", 2014, &orc));
  CHECK(!dice_monsters_of_json(2014, &text) && has(text, "\"orc\""));
  CHECK(!dice_build_view(orc, "text", &text) && has(text, "Greataxe"));
  CHECK(!dice_build_estimate_challenge(orc, &rating) && is(rating, "1/2"));
  OK(dice_build_toml(orc, &text));
  OK(dice_build_read(text, &other));
  dice_build_free(other);
  const char *path = saved(text);
  OK(dice_build_load(path, &other));
  CHECK(!dice_build_load_all_json(path, &text) && has(text, "\"faults\":[]"));

  CHECK(!dice_encounter_difficulty_json(fight, &text) && has(text, "\"label\":\"low\",\"xp\":50"));
  CHECK(!dice_encounter_replay(fight, "1", "text", &text) && has(text, "Round 1: Wolf"));
  CHECK(!dice_encounter_what_if(fight, 20, "1", "text", NULL, &text) && has(text, "the party is surprised"));
  CHECK(!dice_encounter_how_many(fight, orc, "{\"win\": 0.5}", 20, "1", NULL, &count) && count < 5);
  OK(dice_encounter_toml(fight, &text));
  CHECK(!dice_encounter_from_file_json(saved(text), &text) && has(text, "[\"wolf\"]"));
  OK(dice_day_toml(day, &text));
  CHECK(!dice_day_from_file_json(saved(text), &text) && has(text, "short_rest"));
  remove(path);

  OK(dice_day_simulate(day, 20, "1", NULL, &odds));
  CHECK(!dice_day_odds_figures_json(odds, &text) && has(text, "\"win\":\"0\""));
  CHECK(!dice_day_odds_left_json(odds, &text) && has(text, "hit_dice"));
  CHECK(!dice_day_odds_view(odds, "text", &text) && has(text, "(short rest)"));
  OK(dice_day_odds_fight(odds, 1, &second));
  CHECK(!dice_encounter_odds_missing_json(second, &text) && has(text, "Multiple Heads"));
  dice_encounter_odds_free(second), dice_day_odds_free(odds), dice_build_free(orc), dice_build_free(other);
}

int main(void) {
  games();
  pools();
  game_night();
  return summary();
}
