#include "check.h"

static const char *ROGUE =
    "{\"target\": {\"ac\": 15, \"hp\": 30}, \"riders\": [{\"name\": \"Sneak\", \"damage\": \"3d6\"}],"
    " \"attacks\": [{\"to_hit\": 7, \"damage\": \"1d6+4\"}, {\"to_hit\": 7, \"damage\": \"1d6\"}]}";

// The file has one seed or one roll on each line.
static void golden_rolls(const char *path) {
  char line[2000], seed[100], name[100], faces[1000];
  dice_roller *roller = NULL;
  int rolls = 0;
  long long total;
  FILE *file = fopen(path, "r");
  while (file && fgets(line, sizeof line, file)) {
    if (sscanf(line, "{\"seed\": \"%99[^\"]\", \"dialect\": \"%99[^\"]", seed, name) == 2) {
      dice_roller_free(roller);
      OK(dice_roller_new(seed, name, NULL, &roller));
    } else if (sscanf(line, " {\"text\": \"%99[^\"]\", \"faces\": [%999[^]]], \"total\": %lld", name, faces, &total) == 3) {
      dice_roll *roll;
      int64_t drawn[200], found;
      size_t count;
      char *next = faces;
      OK(dice_roller_roll(roller, name, &roll));
      OK(dice_roll_total(roll, &found));
      OK(dice_roll_faces(roll, drawn, 200, &count));
      for (size_t i = 0; i < count; i++) CHECK(drawn[i] == strtoll(next + (i > 0), &next, 10));
      CHECK(found == total && *next == '\0');
      dice_roll_free(roll);
      rolls++;
    }
  }
  CHECK(rolls == 31);
  dice_roller_free(roller);
  if (file) fclose(file);
}

static int64_t halve(void *user, int64_t outcome) { return (outcome + *(int *)user) / 2; }
static bool low(void *user, int64_t outcome) { return outcome <= *(int *)user; }

static void tables(void) {
  dice_dist *d6, *made;
  dice_fraction *value;
  char *json;
  int64_t outcome, outcomes[] = {1, 6};
  int one = 1, three = 3;
  double number;
  const char *weights[] = {"2", "1"};
  OK(dice_dist_new("d6", NULL, &d6));
  const dice_dist *parts[] = {d6, d6};
  CHECK(!dice_dist_mean(d6, &value) && !dice_fraction_to_double(value, &number) && number == 3.5 && is(value, "7/2"));
  CHECK(!dice_dist_variance(d6, &value) && is(value, "35/12"));
  CHECK(!dice_dist_at_least(d6, 5, &value) && is(value, "1/3"));
  CHECK(!dice_dist_at_most(d6, 5, &value) && is(value, "5/6"));
  CHECK(!dice_dist_beats(d6, d6, &value) && is(value, "5/12"));
  CHECK(!dice_dist_quantile(d6, "50%", &outcome) && outcome == 3);
  CHECK(!dice_dist_items_json(d6, &json) && has(json, "[6,\"1/6\"]"));
  CHECK(!dice_dist_plus(d6, d6, &made) && same(made, "2d6"));
  CHECK(!dice_dist_minus(d6, d6, &made) && same(made, "d6-d6"));
  CHECK(!dice_dist_div_floor(d6, d6, &made) && same(made, "d6//d6"));
  CHECK(!dice_dist_lowest(d6, d6, &made) && same(made, "2d6kl1"));
  CHECK(!dice_dist_keep_highest(d6, 4, 3, &made) && same(made, "4d6kh3"));
  CHECK(!dice_dist_map(d6, halve, &one, &made) && same(made, "d3"));
  CHECK(!dice_dist_given(d6, low, &three, &made) && same(made, "d3"));
  CHECK(!dice_dist_from_weights(outcomes, weights, 2, NULL, &made) && same(made, "d{1,1,6}"));
  CHECK(!dice_dist_mixture(parts, weights, 2, &made) && same(made, "d6"));
  CHECK(!dice_dist_save(d6, &json) && !dice_dist_restore_with(json, NULL, &made) && same(made, "d6") && has(json, "\"version\":1"));
  dice_dist_free(d6);
}

static uint64_t same_word(void *user) { return *(uint64_t *)user; }

static void own_generator(void) {
  dice_expr *expr, *rolled;
  dice_roll *roll;
  char *text;
  int64_t total;
  uint64_t word = UINT64_MAX;
  OK(dice_expr_new("3D6 # luck", NULL, NULL, &expr));
  CHECK(!dice_expr_roll_from(expr, same_word, &word, &roll) && !dice_roll_total(roll, &total) && total == 18);
  CHECK(!dice_roll_expr(roll, &rolled) && !dice_expr_text(rolled, &text) && has(text, "3D6 #"));
  CHECK(!dice_expr_comment(expr, &text) && has(text, "luck"));
  CHECK(!dice_expr_dialect(expr, &text) && has(text, "default"));
  dice_expr_free(rolled);
  dice_roll_free(roll);
  dice_expr_free(expr);
}

static void rolls(void) {
  dice_expr *expr;
  dice_roll *roll;
  dice_tally *tally;
  dice_fraction *value;
  char line[100], *json;
  int64_t faces[] = {6, 2, 4};
  OK(dice_expr_new("2d6!kh1", "roll20", NULL, &expr));
  OK(dice_expr_replay(expr, faces, 3, &roll));
  CHECK(!dice_roll_to_string(roll, line, sizeof line, NULL) && !strcmp(line, "2d6!kh1 (6!, ~2~, ~4~) = 6"));
  CHECK(!dice_roll_luck(roll, &value) && is(value, "11/36"));
  CHECK(!dice_roll_save(roll, &json) && has(json, "\"exploded\":true"));
  OK(dice_tally_new(&tally));
  OK(dice_tally_record(tally, roll));
  CHECK(!dice_tally_histogram_json(tally, expr, &json) && has(json, "{\"total\":6,\"observed\":1,\"expected\":\"11/36\"}"));
  CHECK(!dice_tally_fairness_json(tally, &json) && has(json, "too_few_rolls"));
  dice_tally_free(tally);
  dice_roll_free(roll);
  dice_expr_free(expr);
}

static void builds(void) {
  dice_build *build;
  dice_analysis *analysis;
  dice_rounds_to_kill *time;
  dice_fraction *value;
  char text[1000], *json;
  OK(dice_build_from_json(ROGUE, &build));
  OK(dice_analysis_new(build, NULL, &analysis));
  OK(dice_rounds_to_kill_new(build, NULL, &time));
  dice_build_free(build);
  CHECK(!dice_analysis_mean(analysis, &value) && is(value, "6969/400"));
  CHECK(!dice_analysis_kill_chance(analysis, &value) && is(value, "9303733/161243136"));
  CHECK(!dice_analysis_attacks_json(analysis, &json) && has(json, "\"hit\":\"3/5\""));
  CHECK(!dice_analysis_policy_json(analysis, &json) && has(json, "attack 1: use Sneak whenever you can"));
  CHECK(!dice_analysis_worth_json(analysis, &json) && has(json, "{\"Sneak\":\"3969/400\"}"));
  OK(dice_rounds_to_kill_mean(time, &value));
  CHECK(!dice_fraction_to_decimal(value, 5, text, sizeof text, NULL) && !strcmp(text, "2.32603"));
  dice_fraction_free(value);
  CHECK(!dice_rounds_to_kill_by_rounds_json(time, 2, &json) && has(json, "[\"9303733/161243136\","));
  snprintf(text, sizeof text, "{\"builds\": [%s], \"ac\": [14, 15, 16]}", ROGUE);
  CHECK(!dice_sweep_json(text, NULL, &json) && has(json, "\"mean\":\"6969/400\""));
  dice_rounds_to_kill_free(time);
  dice_analysis_free(analysis);
}

static bool refuse(void *user, uint64_t done, uint64_t expected) {
  *(bool *)user = done > 0 && done <= expected;
  return false;
}

static void failures(void) {
  dice_dist *dist = NULL;
  dice_build *build = NULL;
  dice_roll *roll = NULL;
  dice_roller *roller;
  dice_limits *limits;
  dice_fraction *value;
  char small[4] = "abc", *before, *after;
  size_t needed = 0;
  bool called = false;

  CHECK(dice_dist_new("1d20 d4", NULL, &dist) == DICE_ERROR_SYNTAX && strstr(dice_last_error(), "^^"));
  CHECK(dice_last_error_span_start() == 5 && dice_last_error_span_end() == 7 && strchr(dice_last_error_hint(), '+'));
  CHECK(dice_build_from_toml("\n[[attacks]]\ndamge = 1", &build) == DICE_ERROR_DATA);
  CHECK(dice_last_error_line() == 3 && !strcmp(dice_last_error_key(), "attacks[0].damge"));
  CHECK(!strcmp(dice_last_error_message(), "unknown key `damge`"));
  CHECK(dice_dist_new("d1!", NULL, &dist) == DICE_ERROR_ENDLESS);
  CHECK(dice_dist_new("2d6\xff", NULL, &dist) == DICE_ERROR_INVALID_UTF8);
  CHECK(dice_roller_new("\xc3", NULL, NULL, &roller) == DICE_ERROR_INVALID_UTF8);
  CHECK(dice_dist_new(NULL, NULL, &dist) == DICE_ERROR_NULL_POINTER);
  CHECK(dice_dist_new("d6", NULL, NULL) == DICE_ERROR_NULL_POINTER);
  CHECK(dice_dist_plus(NULL, NULL, &dist) == DICE_ERROR_NULL_POINTER);
  CHECK(dice_dist_from_weights(NULL, NULL, 2, NULL, &dist) == DICE_ERROR_NULL_POINTER);
  CHECK(dice_tally_record(NULL, NULL) == DICE_ERROR_NULL_POINTER);
  dice_dist_free(NULL);
  dice_string_free(NULL);

  OK(dice_fraction_new("4.675", &value));
  CHECK(dice_fraction_to_string(value, small, sizeof small, &needed) == DICE_ERROR_BUFFER_TOO_SMALL);
  CHECK(needed == sizeof "187/40" && !strcmp(small, "abc"));
  CHECK(dice_fraction_to_string(value, NULL, 0, &needed) == DICE_ERROR_BUFFER_TOO_SMALL);
  CHECK(dice_fraction_to_string(value, NULL, 50, &needed) == DICE_ERROR_NULL_POINTER);
  dice_fraction_free(value);

  OK(dice_limits_new_untrusted(&limits));
  OK(dice_roller_new("7", NULL, limits, &roller));
  CHECK(!dice_roller_seed(roller, &after) && has(after, "7"));
  OK(dice_roller_save(roller, &before));
  CHECK(dice_roller_roll(roller, "1001d6", &roll) == DICE_ERROR_LIMIT);
  CHECK(dice_roller_roll(roller, "3d6", NULL) == DICE_ERROR_NULL_POINTER);
  CHECK(!dice_roller_save(roller, &after) && has(after, before));
  dice_string_free(before);
  dice_roller_free(roller);

  CHECK(dice_limits_set(limits, "wrok", 1) != DICE_OK && strstr(dice_last_error(), "`work`"));
  OK(dice_limits_set(limits, "memory", 100000000));
  OK(dice_limits_set_progress(limits, refuse, &called));
  CHECK(dice_dist_new("1000d100", limits, &dist) == DICE_ERROR_CANCELLED && called);
  dice_limits_free(limits);
  CHECK(!dist && !build && !roll);
}

int main(int argc, char **argv) {
  golden_rolls(argc > 1 ? argv[1] : "");
  tables();
  rolls();
  own_generator();
  builds();
  failures();
  return summary();
}
