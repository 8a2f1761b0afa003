// dice-core: exact dice probabilities, rolling and combat analysis. MIT OR Apache-2.0.
// Generated from dice-ffi by cbindgen; do not edit.
//
// Conventions
// - A function returns a dice_status; DICE_OK is 0. After a failure, dice_last_error() has the
//   message. Outputs are written only on success.
// - Every pointer is checked for NULL. Only `limits`, `settings`, `bestiary`, a callback's `user`
//   and what a comment names may be NULL; the first three then have their defaults.
// - Text is UTF-8 and ends in a NUL. A `char **out` gets text that dice_string_free() releases.
// - A `buffer` gets `*needed` items, for text its NUL included. If `capacity` is less, the status
//   is DICE_ERROR_BUFFER_TOO_SMALL and only `*needed` is written. `buffer` may be NULL if `capacity` is
//   0, and `needed` may be NULL.
// - A handle in an `out` is yours: release it with its _free function, which accepts NULL.
//   No handle borrows from another.
// - Threads: any handle may be used by several threads at once through `const` parameters.
//   A function that takes it without `const` needs it alone. Callbacks run on the calling thread,
//   and must not throw or longjmp.
// - A struct that you fill in must start as all zeros, so that its `reserved` room is zero.
//   Later releases may add constants: treat an unknown one as nothing, or as a failure.
// - In JSON, a fraction is the text "n/d", or "n" if it is whole.

#ifndef DICE_CORE_H
#define DICE_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A shot would meet the player.
#define DICE_FIRE_CLEAR 0

// A shot would meet a wall first.
#define DICE_FIRE_WALL 1

// A shot would meet another enemy first.
#define DICE_FIRE_ALLY 2

// The player shows no attack.
#define DICE_THREAT_NONE 0

// The player winds up an attack that is no combo.
#define DICE_THREAT_WIND_UP 1

// The first hit of a combo, which is never blocked.
#define DICE_THREAT_COMBO_OPENER 2

// A later hit of the combo.
#define DICE_THREAT_COMBO_FOLLOW_UP 3

// Stand.
#define DICE_MOVEMENT_HOLD 0

// Move towards the player.
#define DICE_MOVEMENT_APPROACH 1

// Move away from the player.
#define DICE_MOVEMENT_RETREAT 2

// Move on along the patrol.
#define DICE_MOVEMENT_PATROL 3

// Face the other way, without a step.
#define DICE_MOVEMENT_TURN_AROUND 4

// In a top-down game, move round the player so that the bearing falls.
#define DICE_MOVEMENT_CLOCKWISE 5

// The other way.
#define DICE_MOVEMENT_ANTICLOCKWISE 6

// Do nothing.
#define DICE_ACTION_NONE 0

// Wind up a swing, a shot or a summons.
#define DICE_ACTION_WIND_UP 1

// Deal the swing's damage now, if the player is in reach. Each swing gives this once.
#define DICE_ACTION_STRIKE 2

// The rest of the strike.
#define DICE_ACTION_FOLLOW_THROUGH 3

// Recover from the swing.
#define DICE_ACTION_RECOVER 4

// Loose a shot now.
#define DICE_ACTION_SHOOT 5

// Call for help now.
#define DICE_ACTION_SUMMON 6

// Keep the guard up.
#define DICE_ACTION_BLOCK 7

// Reel from a stagger.
#define DICE_ACTION_REEL 8

// The normal attack.
#define DICE_RELEASE_NORMAL 0

// The charged attack.
#define DICE_RELEASE_CHARGED 1

// An adventurer who is out to fight.
#define DICE_ACTOR_FIGHTING_ADVENTURER 0

// Any other adventurer, who counts towards the cap but by default is no target.
#define DICE_ACTOR_ADVENTURER 1

// A builder.
#define DICE_ACTOR_BUILDER 2

// An arrow tower.
#define DICE_ACTOR_ARROW_TOWER 3

// The castle.
#define DICE_ACTOR_CASTLE 4

// Any other building.
#define DICE_ACTOR_BUILDING 5

// An enemy appeared.
#define DICE_EVENT_SPAWNED 0

// An enemy attacked.
#define DICE_EVENT_ATTACKED 1

// An enemy was struck, and lives.
#define DICE_EVENT_STRUCK 2

// An enemy was struck, and died.
#define DICE_EVENT_KILLED 3

// In an invasion, an enemy has no way to the castle.
#define DICE_EVENT_NO_ROUTE 4

// A build under its best policy. All but the mean is worked out when first asked for.
typedef struct dice_analysis dice_analysis;

// The outputs of an AnyDice program, and the notes on it.
typedef struct dice_anydice dice_anydice;

// A character's attacks and rules against one target.
typedef struct dice_build dice_build;

// Directs the enemies around one player.
typedef struct dice_director dice_director;

// The exact distribution of an integer. Operands are always independent.
typedef struct dice_dist dice_dist;

// How an encounter ends.
typedef struct dice_encounter_odds dice_encounter_odds;

// A dice expression that is known to be valid.
typedef struct dice_expr dice_expr;

// An exact fraction of any size.
typedef struct dice_fraction dice_fraction;

// The exact distribution of several integers together.
typedef struct dice_joint dice_joint;

// Players, their ratings and the queue. Settings, matches and teams are JSON.
typedef struct dice_ladder dice_ladder;

// Bounds on the size of a job, and a callback to watch or cancel it. Whatever is made under them
// keeps a copy.
typedef struct dice_limits dice_limits;

// Something to read off a pool.
typedef struct dice_measure dice_measure;

// A chat message with all its rolls.
typedef struct dice_message dice_message;

// One roll of some dice, or one hand of cards. It is the same roll in all that is made from it.
typedef struct dice_pool dice_pool;

// One roll, with every die.
typedef struct dice_roll dice_roll;

// Rolls dice. Rolling changes it, so each thread needs its own, or a lock.
typedef struct dice_roller dice_roller;

// How long a build takes to bring its target down.
typedef struct dice_rounds_to_kill dice_rounds_to_kill;

// A record of rolls: totals by expression, and faces by kind of die.
typedef struct dice_tally dice_tally;

// The enemies on the host's tile map.
typedef struct dice_world dice_world;

// What a function returns. The numbers are fixed for good; later releases may add more.
typedef int32_t dice_status;

// UTF-8 text that ends in a NUL.
typedef const char *dice_str;

// What the host sees of one enemy. All zeros is an alert enemy on open ground with a clear line.
typedef struct dice_observation {
  // The id that it was added with.
  uint64_t id;
  // Its distance from the player.
  double distance;
  // The direction from the player to it, in radians. In a side view, 0 or pi.
  double bearing;
  // A DICE_FIRE_ constant.
  uint32_t line_of_fire;
  // It does not know of the player, and patrols.
  bool unaware;
  // A step towards the player meets a ledge or a wall.
  bool blocked_toward;
  // A step away does.
  bool blocked_away;
  // The next step of its patrol does, or of its way round the player.
  bool blocked_ahead;
  // The player has it trapped.
  bool cornered;
  // Zero.
  uint64_t reserved[2];
} dice_observation;

// What the director wants of one enemy until the next step.
typedef struct dice_intent {
  // The enemy's id.
  uint64_t id;
  // A DICE_MOVEMENT_ constant.
  uint32_t movement;
  // A DICE_ACTION_ constant.
  uint32_t action;
  // How fast to move, in distance a second.
  double pace;
  // The tokens that it holds.
  uint32_t tokens;
  // Zero.
  uint64_t reserved[2];
} dice_intent;

// One of the host's people or buildings, as it stands this tick.
typedef struct dice_actor {
  // The host's number for it.
  uint64_t id;
  // A DICE_ACTOR_ constant.
  uint32_t kind;
  // Its column.
  int32_t x;
  // Its row.
  int32_t y;
  // Its defence.
  int32_t defence;
  // Whether it has an armour class, which enemies that attack with a d20 need.
  bool has_ac;
  // That armour class.
  int32_t ac;
  // The chance that a blow misses it, read as the decimal that it prints as.
  double dodge;
  // Zero.
  uint64_t reserved[2];
} dice_actor;

// Something that happened. Fields that do not apply are 0. Skip an event whose type you do not
// know.
typedef struct dice_event {
  // A DICE_EVENT_ constant.
  uint32_t event_type;
  // The enemy's id.
  uint64_t enemy;
  // Spawned: its position in the bestiary.
  size_t kind_index;
  // Spawned: its column.
  int32_t x;
  // Spawned: its row.
  int32_t y;
  // Attacked: the actor's id.
  uint64_t target;
  // Attacked, struck, killed: whether the blow landed.
  bool landed;
  // Attacked: whether it was the projectile of the enemy's kind.
  bool projectile;
  // Attacked, struck, killed: the damage after defence.
  uint32_t damage;
  // Killed: the experience that it yields.
  uint32_t xp;
  // Killed: the gold that it yields.
  uint32_t gold;
  // Zero.
  uint64_t reserved[2];
} dice_event;

// A living enemy.
typedef struct dice_enemy {
  // Its number, never used again.
  uint64_t id;
  // Its position in the bestiary.
  size_t kind_index;
  // Its column.
  int32_t x;
  // Its row.
  int32_t y;
  // Its hit points left.
  uint32_t hp;
  // Whether it is after an actor.
  bool has_target;
  // That actor's id.
  uint64_t target;
  // Zero.
  uint64_t reserved[2];
} dice_enemy;

// Success.
#define DICE_OK 0

// The text is not dice notation.
#define DICE_ERROR_SYNTAX 1

// The text has two likely meanings.
#define DICE_ERROR_AMBIGUOUS 2

// A roll would never end.
#define DICE_ERROR_ENDLESS 3

// The text has no useful value, as with d0 or a divisor that can be 0.
#define DICE_ERROR_UNDEFINED 4

// An outcome does not fit in 64 bits.
#define DICE_ERROR_OVERFLOW 5

// A build, bestiary, setting or saved state is wrong.
#define DICE_ERROR_DATA 6

// An argument is out of range.
#define DICE_ERROR_ARGUMENT 7

// There is no exact method for the request.
#define DICE_ERROR_UNSUPPORTED 8

// The job is larger than its limits.
#define DICE_ERROR_LIMIT 9

// The progress callback stopped the job.
#define DICE_ERROR_CANCELLED 10

// The operating system could not supply a file or random bytes.
#define DICE_ERROR_SYSTEM 11

// A pointer was NULL.
#define DICE_ERROR_NULL_POINTER 12

// Text was not UTF-8.
#define DICE_ERROR_INVALID_UTF8 13

// A buffer was too short; `*needed` says how long it must be.
#define DICE_ERROR_BUFFER_TOO_SMALL 14

// A fault in the library. Please report it.
#define DICE_ERROR_PANIC 15

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Releases the handle.
void dice_anydice_free(struct dice_anydice *handle);

// Runs a program in the language of AnyDice. One budget of `limits` covers all of it.
dice_status dice_anydice_run(dice_str program,
                             const struct dice_limits *limits,
                             struct dice_anydice **out);

// The number of outputs.
dice_status dice_anydice_count(const struct dice_anydice *result, size_t *out);

// The name of an output, counted from 0.
dice_status dice_anydice_name(const struct dice_anydice *result, size_t index, char **out);

// The table of an output, or NULL for the empty die.
dice_status dice_anydice_dist(const struct dice_anydice *result,
                              size_t index,
                              struct dice_dist **out);

// The notes, as a list of sentences.
dice_status dice_anydice_notes_json(const struct dice_anydice *result, char **out);

// The result in the `form` "text", "html" or "json".
dice_status dice_anydice_view(const struct dice_anydice *result, dice_str form, char **out);

// The result as JSON, which every later release can restore.
dice_status dice_anydice_save(const struct dice_anydice *result, char **out);

// The inverse of `dice_anydice_save`. It is held to `limits` too, which may be NULL.
dice_status dice_anydice_restore_with(dice_str saved,
                                      const struct dice_limits *limits,
                                      struct dice_anydice **out);

// Releases text that the library gave out.
void dice_string_free(char *text);

// Releases the handle.
void dice_build_free(struct dice_build *handle);

// Reads and checks a build in JSON.
dice_status dice_build_from_json(dice_str json, struct dice_build **out);

// Reads and checks a build in TOML.
dice_status dice_build_from_toml(dice_str toml, struct dice_build **out);

// Reads and checks a .toml or .json file.
dice_status dice_build_from_file(dice_str path, struct dice_build **out);

// A copy with another armour class.
dice_status dice_build_with_ac(const struct dice_build *build, int32_t ac, struct dice_build **out);

// A copy with other hit points.
dice_status dice_build_with_hp(const struct dice_build *build,
                               uint32_t hp,
                               struct dice_build **out);

// A copy with another number of rounds.
dice_status dice_build_with_rounds(const struct dice_build *build,
                                   uint32_t rounds,
                                   struct dice_build **out);

// A copy with a mode, such as "advantage", on every attack roll.
dice_status dice_build_with_mode(const struct dice_build *build,
                                 dice_str mode,
                                 struct dice_build **out);

// A copy with the objective "damage" or "kill".
dice_status dice_build_with_objective(const struct dice_build *build,
                                      dice_str objective,
                                      struct dice_build **out);

// The build as JSON, in its standard spelling.
dice_status dice_build_json(const struct dice_build *build, char **out);

// The JSON Schema of the build file.
dice_status dice_build_schema_json(char **out);

// The named features that a build can list.
dice_status dice_features_json(char **out);

// Solves {"builds": [...], "ac": [...]} on all cores. The other axes are "level", "save", "mode",
// "hp" and "rounds", and each is optional. Gives {axes, rows, crossings, rulings, notes}.
dice_status dice_sweep_json(dice_str request, const struct dice_limits *limits, char **out);

// A list of what in the build has a meaning, though perhaps not the one that was meant.
dice_status dice_build_notes_json(const struct dice_build *build, char **out);

// A ready build for levels 1 to 20, such as "fighter_2024".
dice_status dice_build_preset(dice_str name, struct dice_build **out);

// A list of the presets' names.
dice_status dice_presets_json(char **out);

// A copy at another level.
dice_status dice_build_with_level(const struct dice_build *build,
                                  uint32_t level,
                                  struct dice_build **out);

// A copy whose target has this bonus to every save.
dice_status dice_build_with_save(const struct dice_build *build,
                                 int32_t bonus,
                                 struct dice_build **out);

// Reads a pasted stat block, or gives the monster of that name. Its notes name what is left out.
dice_status dice_build_monster(dice_str text, struct dice_build **out);

// A list of the monsters' names.
dice_status dice_monsters_json(char **out);

// A copy in which `@name` stands for this number or notation, as `area` does in a monster.
dice_status dice_build_with_variable(const struct dice_build *build,
                                     dice_str name,
                                     dice_str value,
                                     struct dice_build **out);

// The build's defences, as a target.
dice_status dice_build_as_target_json(const struct dice_build *build, char **out);

// A copy that attacks this one target, given in JSON.
dice_status dice_build_with_target(const struct dice_build *build,
                                   dice_str target,
                                   struct dice_build **out);

// A copy that attacks these targets, given as a list in JSON.
dice_status dice_build_with_targets(const struct dice_build *build,
                                    dice_str targets,
                                    struct dice_build **out);

// The build as a TOML file.
dice_status dice_build_toml(const struct dice_build *build, char **out);

// Releases the handle.
void dice_director_free(struct dice_director *handle);

// A director with no enemies yet. `bestiary` and `settings` are JSON.
dice_status dice_director_new(dice_str bestiary,
                              dice_str settings,
                              dice_str seed,
                              struct dice_director **out);

// Adds an enemy of a kind in the bestiary, under the host's own id.
dice_status dice_director_add(struct dice_director *director, uint64_t id, dice_str kind);

// Removes an enemy that died, which frees its tokens.
dice_status dice_director_remove(struct dice_director *director, uint64_t id);

// Writes `count` intents for `count` observations, one of each enemy. `threat` is a DICE_THREAT_
// constant.
dice_status dice_director_step(struct dice_director *director,
                               uint64_t now_ms,
                               uint32_t threat,
                               const struct dice_observation *observations,
                               size_t count,
                               struct dice_intent *intents);

// Every setting.
dice_status dice_director_settings_json(const struct dice_director *director, char **out);

// The attack for a button held this long, as a DICE_RELEASE_ constant.
dice_status dice_director_resolve_release(const struct dice_director *director,
                                          uint64_t held_ms,
                                          bool has_stamina,
                                          uint32_t *out);

// Whether a button held this long shows as charging.
dice_status dice_director_shows_charging(const struct dice_director *director,
                                         uint64_t held_ms,
                                         bool *out);

// The state as JSON, which every later release can restore.
dice_status dice_director_save(const struct dice_director *director, char **out);

// The inverse of dice_director_save().
dice_status dice_director_restore(dice_str json, struct dice_director **out);

// Runs {"bodies": [[kind, x, y], ...], "gaps", "duration_ms", "step_ms", "travel", "settings",
// "bestiary"}.
dice_status dice_director_simulate_arena_json(dice_str arena,
                                              const struct dice_limits *limits,
                                              char **out);

// Changes the settings that are given in JSON. The others keep their values.
dice_status dice_director_set_settings(struct dice_director *director, dice_str changes);

// Cancels an enemy's swing or aim and frees its tokens. It reels for so long from the last step.
dice_status dice_director_stagger(struct dice_director *director,
                                  uint64_t id,
                                  uint32_t duration_ms);

// Releases the handle.
void dice_dist_free(struct dice_dist *handle);

// The table of notation in the default dialect.
dice_status dice_dist_new(dice_str text, const struct dice_limits *limits, struct dice_dist **out);

// From `count` outcomes and their relative weights, each as text such as "2" or "1/3".
dice_status dice_dist_from_weights(const int64_t *outcomes,
                                   const dice_str *weights,
                                   size_t count,
                                   const struct dice_limits *limits,
                                   struct dice_dist **out);

// One of `count` distributions, drawn by their relative weights.
dice_status dice_dist_mixture(const struct dice_dist *const *parts,
                              const dice_str *weights,
                              size_t count,
                              struct dice_dist **out);

// The same table, with other limits on what is computed from it.
dice_status dice_dist_with_limits(const struct dice_dist *dist,
                                  const struct dice_limits *limits,
                                  struct dice_dist **out);

// The least outcome.
dice_status dice_dist_min(const struct dice_dist *dist, int64_t *out);

// The greatest outcome.
dice_status dice_dist_max(const struct dice_dist *dist, int64_t *out);

// The likeliest outcome; of several, the least.
dice_status dice_dist_mode(const struct dice_dist *dist, int64_t *out);

// The mean.
dice_status dice_dist_mean(const struct dice_dist *dist, struct dice_fraction **out);

// The variance.
dice_status dice_dist_variance(const struct dice_dist *dist, struct dice_fraction **out);

// The chance that the cap on explosions stopped some die.
dice_status dice_dist_truncated(const struct dice_dist *dist, struct dice_fraction **out);

// A list of the likely slips in the notation that it came from.
dice_status dice_dist_notes_json(const struct dice_dist *dist, char **out);

// For a table that comes from a chain, the chance that the process never ends.
dice_status dice_dist_never_ends(const struct dice_dist *dist, struct dice_fraction **out);

// The standard deviation.
dice_status dice_dist_stdev(const struct dice_dist *dist, double *out);

// The chance of exactly `outcome`.
dice_status dice_dist_prob(const struct dice_dist *dist,
                           int64_t outcome,
                           struct dice_fraction **out);

// The chance of `outcome` or more.
dice_status dice_dist_at_least(const struct dice_dist *dist,
                               int64_t outcome,
                               struct dice_fraction **out);

// The chance of `outcome` or less.
dice_status dice_dist_at_most(const struct dice_dist *dist,
                              int64_t outcome,
                              struct dice_fraction **out);

// The least outcome whose at_most reaches `share`, given as text such as "0.5".
dice_status dice_dist_quantile(const struct dice_dist *dist, dice_str share, int64_t *out);

// Each possible outcome, ascending.
dice_status dice_dist_outcomes(const struct dice_dist *dist,
                               int64_t *buffer,
                               size_t capacity,
                               size_t *needed);

// Each possible outcome with its chance, as [[outcome, "n/d"], ...].
dice_status dice_dist_items_json(const struct dice_dist *dist, char **out);

// At most `bins` equal runs of outcomes, as [{low, high, chance}, ...].
dice_status dice_dist_histogram_json(const struct dice_dist *dist, size_t bins, char **out);

// The sum of two.
dice_status dice_dist_plus(const struct dice_dist *dist,
                           const struct dice_dist *other,
                           struct dice_dist **out);

// The difference of two.
dice_status dice_dist_minus(const struct dice_dist *dist,
                            const struct dice_dist *other,
                            struct dice_dist **out);

// The product of two.
dice_status dice_dist_times(const struct dice_dist *dist,
                            const struct dice_dist *other,
                            struct dice_dist **out);

// The quotient of two, rounded down.
dice_status dice_dist_div_floor(const struct dice_dist *dist,
                                const struct dice_dist *other,
                                struct dice_dist **out);

// The greater of two.
dice_status dice_dist_highest(const struct dice_dist *dist,
                              const struct dice_dist *other,
                              struct dice_dist **out);

// The lesser of two.
dice_status dice_dist_lowest(const struct dice_dist *dist,
                             const struct dice_dist *other,
                             struct dice_dist **out);

// The chance that `dist` is strictly greater than `other`.
dice_status dice_dist_beats(const struct dice_dist *dist,
                            const struct dice_dist *other,
                            struct dice_fraction **out);

// Whether every outcome has the same chance in both.
dice_status dice_dist_equal(const struct dice_dist *dist, const struct dice_dist *other, bool *out);

// Each outcome times `factor`.
dice_status dice_dist_scale(const struct dice_dist *dist, int64_t factor, struct dice_dist **out);

// The sum of `count` rolls.
dice_status dice_dist_repeat(const struct dice_dist *dist, uint32_t count, struct dice_dist **out);

// The sum of the highest `keep` of `count` rolls.
dice_status dice_dist_keep_highest(const struct dice_dist *dist,
                                   uint32_t count,
                                   uint32_t keep,
                                   struct dice_dist **out);

// The sum of the lowest `keep` of `count` rolls.
dice_status dice_dist_keep_lowest(const struct dice_dist *dist,
                                  uint32_t count,
                                  uint32_t keep,
                                  struct dice_dist **out);

// The distribution of what `callback` makes of each outcome.
dice_status dice_dist_map(const struct dice_dist *dist,
                          int64_t (*callback)(void *user, int64_t outcome),
                          void *user,
                          struct dice_dist **out);

// The distribution given that `callback` accepts the outcome.
dice_status dice_dist_given(const struct dice_dist *dist,
                            bool (*callback)(void *user, int64_t outcome),
                            void *user,
                            struct dice_dist **out);

// The table as JSON, which every later release can restore.
dice_status dice_dist_save(const struct dice_dist *dist, char **out);

// The inverse of dice_dist_save().
dice_status dice_dist_restore(dice_str json, struct dice_dist **out);

// The same, held to `limits` too, which may be NULL.
dice_status dice_dist_restore_with(dice_str json,
                                   const struct dice_limits *limits,
                                   struct dice_dist **out);

// Releases the handle.
void dice_encounter_odds_free(struct dice_encounter_odds *handle);

// The exact odds of {"party", "enemies", "initiative", "focus"}. Each side is a list of builds.
dice_status dice_encounter_solve(dice_str encounter,
                                 const struct dice_limits *limits,
                                 struct dice_encounter_odds **out);

// The same, estimated from so many seeded fights.
dice_status dice_encounter_simulate(dice_str encounter,
                                    uint32_t trials,
                                    dice_str seed,
                                    const struct dice_limits *limits,
                                    struct dice_encounter_odds **out);

// The exact chance to fell the one enemy by each round to `last`, if it never strikes back.
dice_status dice_encounter_kill_by_rounds_json(dice_str encounter,
                                               uint32_t last,
                                               const struct dice_limits *limits,
                                               char **out);

// {win, anyone_drops, stalemate, mean_rounds, creatures}.
dice_status dice_encounter_odds_figures_json(const struct dice_encounter_odds *odds, char **out);

// The standard error of each figure, or null if they are exact.
dice_status dice_encounter_odds_standard_errors_json(const struct dice_encounter_odds *odds,
                                                     char **out);

// The chance that the fight is over by each round to `last`.
dice_status dice_encounter_odds_by_rounds_json(const struct dice_encounter_odds *odds,
                                               uint32_t last,
                                               char **out);

// The standard error of each of those, or null if they are exact.
dice_status dice_encounter_odds_errors_by_rounds_json(const struct dice_encounter_odds *odds,
                                                      uint32_t last,
                                                      char **out);

// A list of the creatures' notes.
dice_status dice_encounter_odds_notes_json(const struct dice_encounter_odds *odds, char **out);

// How the choices were made, in a sentence.
dice_status dice_encounter_odds_tactics(const struct dice_encounter_odds *odds, char **out);

// The odds in the `form` "text", "html" or "json".
dice_status dice_encounter_odds_view(const struct dice_encounter_odds *odds,
                                     dice_str form,
                                     char **out);

// Releases the handle.
void dice_expr_free(struct dice_expr *handle);

// Parses notation. `dialect` is "default", "roll20", "foundry", "avrae" or NULL.
dice_status dice_expr_new(dice_str text,
                          dice_str dialect,
                          const struct dice_limits *limits,
                          struct dice_expr **out);

// A tidy form that parses back to the same expression.
dice_status dice_expr_to_string(const struct dice_expr *expr,
                                char *buffer,
                                size_t capacity,
                                size_t *needed);

// The text as it was typed.
dice_status dice_expr_text(const struct dice_expr *expr, char **out);

// The name of its dialect.
dice_status dice_expr_dialect(const struct dice_expr *expr, char **out);

// The text after a #, or empty.
dice_status dice_expr_comment(const struct dice_expr *expr, char **out);

// A list of warnings, such as where another platform reads the text differently.
dice_status dice_expr_notes_json(const struct dice_expr *expr, char **out);

// The expression by damage type, as [[type or null, notation], ...].
dice_status dice_expr_parts_json(const struct dice_expr *expr, char **out);

// The mean, with explosions uncut.
dice_status dice_expr_mean(const struct dice_expr *expr, struct dice_fraction **out);

// The variance, with explosions uncut.
dice_status dice_expr_variance(const struct dice_expr *expr, struct dice_fraction **out);

// The exact distribution.
dice_status dice_expr_dist(const struct dice_expr *expr, struct dice_dist **out);

// The exact distribution for dice that explode at most `explode_depth` times.
dice_status dice_expr_dist_to_depth(const struct dice_expr *expr,
                                    uint32_t explode_depth,
                                    struct dice_dist **out);

// Parses notation with variables, given as a JSON table that may be nested.
dice_status dice_expr_new_with_variables(dice_str text,
                                         dice_str dialect,
                                         dice_str variables,
                                         const struct dice_limits *limits,
                                         struct dice_expr **out);

// A list of the names of the variables in notation.
dice_status dice_variables_json(dice_str text, dice_str dialect, char **out);

// The expression as a critical hit rolls it: each dice term twice, and each number once.
dice_status dice_expr_doubled(const struct dice_expr *expr, struct dice_expr **out);

// Reads and checks a .toml, .json or .csv bestiary, and gives it as the JSON that the other
// functions take. A NULL `path` gives the default one.
dice_status dice_bestiary_json(dice_str path, char **out);

// The same from the text of a CSV file.
dice_status dice_bestiary_from_csv_json(dice_str csv, char **out);

// The same from the text of a TOML file.
dice_status dice_bestiary_from_toml_json(dice_str toml, char **out);

// The exact odds of {"hero", "enemies", "tokens", "bestiary"}. `hp_left`, which may be NULL, gets
// the hero's hit points at the end; in the JSON that table is in its saved form, which is for
// dice_dist_restore(). dice_json_view() shows the JSON as the kind "odds".
dice_status dice_fight_solve_json(dice_str fight,
                                  const struct dice_limits *limits,
                                  char **out,
                                  struct dice_dist **hp_left);

// The same, estimated from so many seeded fights.
dice_status dice_fight_simulate_json(dice_str fight,
                                     uint32_t trials,
                                     dice_str seed,
                                     const struct dice_limits *limits,
                                     char **out,
                                     struct dice_dist **hp_left);

// The mean swings to kill for every attacker against every defender.
dice_status dice_fight_matchups_json(dice_str fight, const struct dice_limits *limits, char **out);

// A creature as a build. `combatant` is the name of a row of `bestiary`, or a JSON object with the
// keys of one. A NULL `bestiary` is the default one.
dice_status dice_bestiary_creature(dice_str bestiary, dice_str combatant, struct dice_build **out);

// Releases the handle.
void dice_fraction_free(struct dice_fraction *handle);

// Reads "3/10", "0.3" or "30%".
dice_status dice_fraction_new(dice_str text, struct dice_fraction **out);

// The nearest double.
dice_status dice_fraction_to_double(const struct dice_fraction *fraction, double *out);

// The exact value as "n/d", or "n" if it is whole.
dice_status dice_fraction_to_string(const struct dice_fraction *fraction,
                                    char *buffer,
                                    size_t capacity,
                                    size_t *needed);

// The value to so many places, halves rounded away from zero.
dice_status dice_fraction_to_decimal(const struct dice_fraction *fraction,
                                     uint16_t places,
                                     char *buffer,
                                     size_t capacity,
                                     size_t *needed);

// The total before it is rounded.
dice_status dice_roll_exact(const struct dice_roll *roll, struct dice_fraction **out);

// The face of the d20 if exactly one is kept, and else 0.
dice_status dice_roll_natural(const struct dice_roll *roll, int64_t *out);

// The terms of the sum, each {kind, text, span, sign, operator, subtotal, label, dice, terms}.
// A span is in bytes.
dice_status dice_roll_terms_json(const struct dice_roll *roll, char **out);

// The totals by damage type, as [[type or null, total], ...].
dice_status dice_roll_by_type_json(const struct dice_roll *roll, char **out);

// The line in Markdown, with users' text escaped, in at most `max_length` characters.
dice_status dice_roll_markdown(const struct dice_roll *roll, size_t max_length, char **out);

// {kind, count} of the dice to roll next after the `count` faces so far, or null when done.
dice_status dice_expr_next_dice_json(const struct dice_expr *expr,
                                     const int64_t *faces,
                                     size_t count,
                                     char **out);

// The roll of faces in the order that dice_expr_next_dice_json() asked for them.
dice_status dice_expr_supply(const struct dice_expr *expr,
                             const int64_t *faces,
                             size_t count,
                             struct dice_roll **out);

// Releases the handle.
void dice_message_free(struct dice_message *handle);

// Rolls text with [[inline rolls]], or one roll with a repeat count. `variables` is JSON or NULL.
dice_status dice_roller_roll_message(struct dice_roller *roller,
                                     dice_str text,
                                     dice_str variables,
                                     struct dice_message **out);

// The number of its rolls.
dice_status dice_message_count(const struct dice_message *message, size_t *out);

// One of its rolls, counted from 0.
dice_status dice_message_roll(const struct dice_message *message,
                              size_t index,
                              struct dice_roll **out);

// The line in Markdown, with users' text escaped, in at most `max_length` characters.
dice_status dice_message_markdown(const struct dice_message *message,
                                  size_t max_length,
                                  char **out);

// The message in the `form` "text", "html" or "json".
dice_status dice_message_view(const struct dice_message *message, dice_str form, char **out);

// {texts, rolls}: the text before each roll and after the last, and each roll as it is saved.
dice_status dice_message_save(const struct dice_message *message, char **out);

// The inverse of dice_message_save(), held to `limits` too, which may be NULL.
dice_status dice_message_restore_with(dice_str json,
                                      const struct dice_limits *limits,
                                      struct dice_message **out);

// Releases the handle.
void dice_joint_free(struct dice_joint *handle);

// From a JSON list of outcomes with their relative weights, such as [[[1,0],2],[[0,1],"1/2"]].
dice_status dice_joint_new(dice_str json,
                           const struct dice_limits *limits,
                           struct dice_joint **out);

// The outcome of `parts` integers that is certain.
dice_status dice_joint_constant(const int64_t *outcome, size_t parts, struct dice_joint **out);

// A distribution as a table of one part.
dice_status dice_joint_from_dist(const struct dice_dist *dist, struct dice_joint **out);

// The chance of exactly this outcome.
dice_status dice_joint_prob(const struct dice_joint *joint,
                            const int64_t *outcome,
                            size_t parts,
                            struct dice_fraction **out);

// A list of [outcome, chance].
dice_status dice_joint_items_json(const struct dice_joint *joint, char **out);

// The chance that the cap on explosions stopped some die.
dice_status dice_joint_truncated(const struct dice_joint *joint, struct dice_fraction **out);

// For the table of dice_chain(), the chance that the process never ends.
dice_status dice_joint_never_ends(const struct dice_joint *joint, struct dice_fraction **out);

// The distribution of one part, counted from 0.
dice_status dice_joint_marginal(const struct dice_joint *joint,
                                size_t part,
                                struct dice_dist **out);

// The distribution of the number that `callback` makes of each outcome.
dice_status dice_joint_dist_of(const struct dice_joint *joint,
                               int64_t (*callback)(void *user, const int64_t *outcome, size_t parts),
                               void *user,
                               struct dice_dist **out);

// The table given that `callback` accepts the outcome.
dice_status dice_joint_given(const struct dice_joint *joint,
                             bool (*callback)(void *user, const int64_t *outcome, size_t parts),
                             void *user,
                             struct dice_joint **out);

// The sum of independent outcomes, part by part.
dice_status dice_joint_plus(const struct dice_joint *joint,
                            const struct dice_joint *other,
                            struct dice_joint **out);

// The sum of `count` rolls.
dice_status dice_joint_repeat(const struct dice_joint *joint,
                              uint32_t count,
                              struct dice_joint **out);

// Draws an outcome, and then from the new handle that `next` puts in `*table`, which the library
// releases. With dice_joint_constant() this maps outcomes. Return false to cancel.
dice_status dice_joint_and_then(const struct dice_joint *joint,
                                bool (*next)(void *user,
                                             const int64_t *outcome,
                                             size_t parts,
                                             struct dice_joint **table),
                                void *user,
                                struct dice_joint **out);

// Where a process ends. `step` is as in dice_joint_and_then(), and leaves `*table` NULL at an end.
dice_status dice_chain(const int64_t *start,
                       size_t parts,
                       bool (*step)(void *user,
                                    const int64_t *outcome,
                                    size_t parts,
                                    struct dice_joint **table),
                       void *user,
                       const struct dice_limits *limits,
                       struct dice_joint **out);

// The table in the `form` "text", "html" or "json".
dice_status dice_joint_view(const struct dice_joint *joint, dice_str form, char **out);

// The table as JSON, which every later release can restore.
dice_status dice_joint_save(const struct dice_joint *joint, char **out);

// The inverse of dice_joint_save(), held to `limits` too, which may be NULL.
dice_status dice_joint_restore_with(dice_str json,
                                    const struct dice_limits *limits,
                                    struct dice_joint **out);

// Releases the handle.
void dice_ladder_free(struct dice_ladder *handle);

// An empty ladder.
dice_status dice_ladder_new(dice_str settings, dice_str seed, struct dice_ladder **out);

// The expected score in {"player", "opponent", "handicap", "day", "team", "opposing_team"}. Only
// the first two are needed; a null opponent is a bot.
dice_status dice_ladder_predict(const struct dice_ladder *ladder, dice_str match_json, double *out);

// Records such a match with its "score", and gives what had been predicted. If it has an "id" that
// has come before, nothing changes.
dice_status dice_ladder_record(struct dice_ladder *ladder, dice_str match_json, double *out);

// A player's standing.
dice_status dice_ladder_player_json(const struct dice_ladder *ladder, dice_str name, char **out);

// Gives a player a rating from elsewhere.
dice_status dice_ladder_set_rating(struct dice_ladder *ladder,
                                   dice_str name,
                                   double rating,
                                   double deviation,
                                   double volatility);

// Those who have played this season, by visible rating.
dice_status dice_ladder_leaderboard_json(const struct dice_ladder *ladder, char **out);

// Sets every visible rating to 0.
dice_status dice_ladder_new_season(struct dice_ladder *ladder);

// The season, from 1.
dice_status dice_ladder_season(const struct dice_ladder *ladder, uint32_t *out);

// Every setting.
dice_status dice_ladder_settings_json(const struct dice_ladder *ladder, char **out);

// Puts a player in the queue.
dice_status dice_ladder_join(struct dice_ladder *ladder,
                             dice_str player,
                             dice_str team,
                             uint64_t now_ms);

// Takes a player out of the queue, and says whether they were in it.
dice_status dice_ladder_leave(struct dice_ladder *ladder, dice_str player, bool *out);

// How many are in the queue.
dice_status dice_ladder_waiting(const struct dice_ladder *ladder, size_t *out);

// Makes what matches it can: a list of {"id", "player", "opponent", "team", "opposing_team",
// "expected", "waited_ms", "opponent_waited_ms"}. To record one, give the first three and a "score".
dice_status dice_ladder_poll_json(struct dice_ladder *ladder,
                                  uint64_t now_ms,
                                  char **out);

// The state as JSON, which every later release can restore.
dice_status dice_ladder_save(const struct dice_ladder *ladder, char **out);

// The inverse of dice_ladder_save().
dice_status dice_ladder_restore(dice_str json, struct dice_ladder **out);

// A Glicko-2 rating after [[opponent, score], ...].
dice_status dice_ladder_rating_after_period_json(dice_str settings,
                                                 dice_str rating,
                                                 dice_str results,
                                                 char **out);

// The handicap in favour of `team`, with its breakdown.
dice_status dice_ladder_handicap_json(dice_str settings,
                                      dice_str team,
                                      dice_str opposing_team,
                                      char **out);

// Scores the handicap alone on [{"team", "opposing_team", "score"}, ...].
dice_status dice_ladder_evaluate_handicap_json(dice_str settings, dice_str samples, char **out);

// Settings with the handicap fitted to such samples; `curve` suits exact odds.
dice_status dice_ladder_fit_handicap_json(dice_str settings,
                                          dice_str samples,
                                          bool curve,
                                          const struct dice_limits *limits,
                                          char **out);

// Replays a list of matches and scores the predictions from `*from_day` on, or all with NULL.
dice_status dice_ladder_evaluate_json(dice_str settings,
                                      dice_str matches,
                                      const double *from_day,
                                      const struct dice_limits *limits,
                                      char **out);

// Settings fitted to a list of matches.
dice_status dice_ladder_fit_json(dice_str settings,
                                 dice_str matches,
                                 const struct dice_limits *limits,
                                 char **out);

// Rates simulated players; "{}" is the default population.
dice_status dice_ladder_simulate_population_json(dice_str settings,
                                                 dice_str population,
                                                 const struct dice_limits *limits,
                                                 char **out);

// Runs the queue on simulated arrivals; "{}" is the default traffic.
dice_status dice_ladder_simulate_traffic_json(dice_str settings,
                                              dice_str traffic,
                                              const struct dice_limits *limits,
                                              char **out);

// Changes the settings that are given in JSON. The others keep their values.
dice_status dice_ladder_set_settings(struct dice_ladder *ladder, dice_str changes);

// The first `count` of the leaderboard.
dice_status dice_ladder_top_json(const struct dice_ladder *ladder, size_t count, char **out);

// A player's place on the leaderboard, from 1; 0 if they have not played this season.
dice_status dice_ladder_rank(const struct dice_ladder *ladder, dice_str name, size_t *out);

// Everyone who has a rating, by name.
dice_status dice_ladder_players_json(const struct dice_ladder *ladder, char **out);

// Forgets a player, with their ticket and open matches, and says whether they were known.
dice_status dice_ladder_delete_player(struct dice_ladder *ladder, dice_str name, bool *out);

// The matches that the queue has made and that have no result yet.
dice_status dice_ladder_open_matches_json(const struct dice_ladder *ladder, char **out);

// Closes a match with no result, and says whether it was open.
dice_status dice_ladder_cancel_match(struct dice_ladder *ladder, dice_str id, bool *out);

// Says that the host's clock now reads `now_ms`, as after a restore in a new process.
dice_status dice_ladder_restart_clock(struct dice_ladder *ladder, uint64_t now_ms);

// Releases the handle.
void dice_limits_free(struct dice_limits *handle);

// The defaults: about 2 GB and a minute of work.
dice_status dice_limits_new(struct dice_limits **out);

// The preset for text from strangers.
dice_status dice_limits_new_untrusted(struct dice_limits **out);

// Changes the bound "text", "nesting", "dice", "sides", "draws", "memory", "states", "work" or
// "threads".
dice_status dice_limits_set(struct dice_limits *limits, dice_str name, uint64_t value);

// The value of a bound.
dice_status dice_limits_get(const struct dice_limits *limits, dice_str name, uint64_t *out);

// Has `callback` called now and then during long work, with the work done and the estimate of the
// whole. If it returns false, the job ends with DICE_ERROR_CANCELLED. `user` must outlive all that is
// made under these limits.
dice_status dice_limits_set_progress(struct dice_limits *limits,
                                     bool (*callback)(void *user, uint64_t done, uint64_t expected),
                                     void *user);

// Releases the handle.
void dice_pool_free(struct dice_pool *handle);

// Releases the handle.
void dice_measure_free(struct dice_measure *handle);

// The dice of notation such as "2d8 + 1d10!". A negative `explode_depth` is the usual one.
dice_status dice_pool_new(dice_str text,
                          int32_t explode_depth,
                          const struct dice_limits *limits,
                          struct dice_pool **out);

// So many dice with any distribution.
dice_status dice_pool_from_dist(const struct dice_dist *die,
                                uint32_t count,
                                struct dice_pool **out);

// Deals `hands` hands of the given `sizes` from one shuffle of a deck, which has `copies` of each of
// `count` faces. `out` has room for a handle to each hand. A hand is for asking odds: no
// cards are drawn.
dice_status dice_pool_deal(const int64_t *faces,
                           const uint32_t *copies,
                           size_t count,
                           const uint32_t *sizes,
                           size_t hands,
                           const struct dice_limits *limits,
                           struct dice_pool **out);

// The highest `count` dice, or all if there are fewer.
dice_status dice_pool_highest(const struct dice_pool *pool, uint32_t count, struct dice_pool **out);

// The lowest `count` dice, or all if there are fewer.
dice_status dice_pool_lowest(const struct dice_pool *pool, uint32_t count, struct dice_pool **out);

// The dice that show one of `count` faces.
dice_status dice_pool_only(const struct dice_pool *pool,
                           const int64_t *faces,
                           size_t count,
                           struct dice_pool **out);

// One die of each face that shows.
dice_status dice_pool_unique(const struct dice_pool *pool, struct dice_pool **out);

// The dice of both pools.
dice_status dice_pool_plus(const struct dice_pool *pool,
                           const struct dice_pool *other,
                           struct dice_pool **out);

// What is left when each die of `other` cancels one of the same face.
dice_status dice_pool_minus(const struct dice_pool *pool,
                            const struct dice_pool *other,
                            struct dice_pool **out);

// The dice that `other` matches, one for one.
dice_status dice_pool_matching(const struct dice_pool *pool,
                               const struct dice_pool *other,
                               struct dice_pool **out);

// The sum of the faces.
dice_status dice_pool_sum(const struct dice_pool *pool, struct dice_measure **out);

// The number of dice.
dice_status dice_pool_size(const struct dice_pool *pool, struct dice_measure **out);

// The most dice that show one face.
dice_status dice_pool_largest_set(const struct dice_pool *pool, struct dice_measure **out);

// The length of the longest run of consecutive faces.
dice_status dice_pool_longest_straight(const struct dice_pool *pool, struct dice_measure **out);

// The sizes of all groups of two or more like faces, largest first.
dice_status dice_pool_sets(const struct dice_pool *pool, struct dice_measure **out);

// With both pools sorted and paired from the top, the pairs that the first takes.
dice_status dice_pool_wins(const struct dice_pool *pool,
                           const struct dice_pool *other,
                           bool ties,
                           struct dice_measure **out);

// The distribution of a measure that is one number, under its pool's limits.
dice_status dice_measure_dist(const struct dice_measure *measure, struct dice_dist **out);

// The joint table of `count` measures.
dice_status dice_odds(const struct dice_measure *const *measures,
                      size_t count,
                      const struct dice_limits *limits,
                      struct dice_joint **out);

// The table of a state of `parts` integers, which `step` changes in place for each face from the
// lowest. `counts` has how many dice of each of the `count` pools show it. Return false to cancel.
dice_status dice_fold(const struct dice_pool *const *pools,
                      size_t count,
                      const int64_t *start,
                      size_t parts,
                      bool (*step)(void *user, int64_t *state, int64_t face, const uint64_t *counts),
                      void *user,
                      const struct dice_limits *limits,
                      struct dice_joint **out);

// Releases the handle.
void dice_roller_free(struct dice_roller *handle);

// A roller. With a NULL or empty `seed` it draws from the system's secure source; an integer seed
// is its decimal text. `dialect` may be NULL.
dice_status dice_roller_new(dice_str seed,
                            dice_str dialect,
                            const struct dice_limits *limits,
                            struct dice_roller **out);

// The seed, or empty.
dice_status dice_roller_seed(const struct dice_roller *roller, char **out);

// Parses and rolls notation. A refused expression draws nothing.
dice_status dice_roller_roll(struct dice_roller *roller, dice_str text, struct dice_roll **out);

// Rolls an expression.
dice_status dice_roller_roll_expr(struct dice_roller *roller,
                                  const struct dice_expr *expr,
                                  struct dice_roll **out);

// The state as JSON, which every later release can restore.
dice_status dice_roller_save(const struct dice_roller *roller, char **out);

// The inverse of dice_roller_save().
dice_status dice_roller_restore(dice_str json, struct dice_roller **out);

// The same, held to `limits` too, which may be NULL.
dice_status dice_roller_restore_with(dice_str json,
                                     const struct dice_limits *limits,
                                     struct dice_roller **out);

// Releases the handle.
void dice_roll_free(struct dice_roll *handle);

// Evaluates an expression on `count` given faces.
dice_status dice_expr_replay(const struct dice_expr *expr,
                             const int64_t *faces,
                             size_t count,
                             struct dice_roll **out);

// Rolls an expression with a generator of your own, which gives uniform 64-bit words.
dice_status dice_expr_roll_from(const struct dice_expr *expr,
                                uint64_t (*next_word)(void *user),
                                void *user,
                                struct dice_roll **out);

// The expression that was rolled.
dice_status dice_roll_expr(const struct dice_roll *roll, struct dice_expr **out);

// The result.
dice_status dice_roll_total(const struct dice_roll *roll, int64_t *out);

// The roll as one readable line.
dice_status dice_roll_to_string(const struct dice_roll *roll,
                                char *buffer,
                                size_t capacity,
                                size_t *needed);

// Every face in the order drawn.
dice_status dice_roll_faces(const struct dice_roll *roll,
                            int64_t *buffer,
                            size_t capacity,
                            size_t *needed);

// The exact chance of this total or a higher one.
dice_status dice_roll_luck(const struct dice_roll *roll, struct dice_fraction **out);

// Every die, label, modifier and note as JSON, which every later release can restore.
dice_status dice_roll_save(const struct dice_roll *roll, char **out);

// The inverse of dice_roll_save().
dice_status dice_roll_restore(dice_str json, struct dice_roll **out);

// The same, held to `limits` too, which may be NULL.
dice_status dice_roll_restore_with(dice_str json,
                                   const struct dice_limits *limits,
                                   struct dice_roll **out);

// Releases the handle.
void dice_tally_free(struct dice_tally *handle);

// An empty tally.
dice_status dice_tally_new(struct dice_tally **out);

// Adds a roll.
dice_status dice_tally_record(struct dice_tally *tally, const struct dice_roll *roll);

// Forgets every roll.
dice_status dice_tally_reset(struct dice_tally *tally);

// Each expression with its number of rolls, as [[notation, rolls], ...].
dice_status dice_tally_expressions_json(const struct dice_tally *tally, char **out);

// Each total of an expression, as [{total, observed, expected}, ...].
dice_status dice_tally_histogram_json(const struct dice_tally *tally,
                                      const struct dice_expr *expr,
                                      char **out);

// A goodness-of-fit test for each kind of die.
dice_status dice_tally_fairness_json(const struct dice_tally *tally, char **out);

// The state as JSON, which every later release can restore.
dice_status dice_tally_save(const struct dice_tally *tally, char **out);

// The inverse of dice_tally_save().
dice_status dice_tally_restore(dice_str json, struct dice_tally **out);

// The same, held to `limits` too, which may be NULL.
dice_status dice_tally_restore_with(dice_str json,
                                    const struct dice_limits *limits,
                                    struct dice_tally **out);

// Releases the handle.
void dice_analysis_free(struct dice_analysis *handle);

// Solves a build.
dice_status dice_analysis_new(const struct dice_build *build,
                              const struct dice_limits *limits,
                              struct dice_analysis **out);

// The mean damage over all the rounds.
dice_status dice_analysis_mean(const struct dice_analysis *analysis, struct dice_fraction **out);

// The mean damage of a round.
dice_status dice_analysis_per_round(const struct dice_analysis *analysis,
                                    struct dice_fraction **out);

// The chance to deal the target's hit points within the rounds.
dice_status dice_analysis_kill_chance(const struct dice_analysis *analysis,
                                      struct dice_fraction **out);

// The distribution of the damage.
dice_status dice_analysis_dist(const struct dice_analysis *analysis, struct dice_dist **out);

// A report for a terminal.
dice_status dice_analysis_report(const struct dice_analysis *analysis, char **out);

// The odds of each attack, the first time that it is made.
dice_status dice_analysis_attacks_json(const struct dice_analysis *analysis, char **out);

// {sentences, choices}: each choice with the worth of every option.
dice_status dice_analysis_policy_json(const struct dice_analysis *analysis, char **out);

// {fires, spent}: how often each rule fires, and how much of each counter is spent.
dice_status dice_analysis_usage_json(const struct dice_analysis *analysis, char **out);

// What each feature is worth: the objective with it, less without it.
dice_status dice_analysis_worth_json(const struct dice_analysis *analysis, char **out);

// What using each optional feature at every chance, or only on crits, loses.
dice_status dice_analysis_rules_of_thumb_json(const struct dice_analysis *analysis, char **out);

// Every ruling in force.
dice_status dice_analysis_rulings_json(const struct dice_analysis *analysis, char **out);

// Releases the handle.
void dice_rounds_to_kill_free(struct dice_rounds_to_kill *handle);

// Solves a build for the fewest rounds. Its target needs hit points.
dice_status dice_rounds_to_kill_new(const struct dice_build *build,
                                    const struct dice_limits *limits,
                                    struct dice_rounds_to_kill **out);

// The mean number of rounds, or NULL unless the chance of never is 0.
dice_status dice_rounds_to_kill_mean(const struct dice_rounds_to_kill *time,
                                     struct dice_fraction **out);

// The chance that the target never falls.
dice_status dice_rounds_to_kill_never(const struct dice_rounds_to_kill *time,
                                      struct dice_fraction **out);

// The chance that the target has fallen by the end of `round`.
dice_status dice_rounds_to_kill_by_round(const struct dice_rounds_to_kill *time,
                                         uint32_t round,
                                         struct dice_fraction **out);

// A list of that chance for each round from 1 to `last`.
dice_status dice_rounds_to_kill_by_rounds_json(const struct dice_rounds_to_kill *time,
                                               uint32_t last,
                                               char **out);

// {sentences, choices}: each choice with the further rounds of every option.
dice_status dice_rounds_to_kill_policy_json(const struct dice_rounds_to_kill *time, char **out);

// Every ruling in force.
dice_status dice_rounds_to_kill_rulings_json(const struct dice_rounds_to_kill *time, char **out);

// A list of the build's notes.
dice_status dice_analysis_notes_json(const struct dice_analysis *analysis, char **out);

// A list of the build's notes.
dice_status dice_rounds_to_kill_notes_json(const struct dice_rounds_to_kill *time, char **out);

// A list of the mean damage of each round.
dice_status dice_analysis_by_round_json(const struct dice_analysis *analysis, char **out);

// The mean damage of each attack, rider and feature that deals any.
dice_status dice_analysis_by_source_json(const struct dice_analysis *analysis, char **out);

// {rules, objective, value, loss}: a few plain rules of play, and what following them loses.
dice_status dice_analysis_card_json(const struct dice_analysis *analysis, char **out);

// The distribution of the number of targets that fall.
dice_status dice_analysis_kills(const struct dice_analysis *analysis, struct dice_dist **out);

// The whole text of this thread's last failure, with its place, caret and hint; empty if there
// was none. This text and the three below last until the thread's next failure.
const char *dice_last_error(void);

// Its cause alone.
const char *dice_last_error_message(void);

// How to mend the input, or empty.
const char *dice_last_error_hint(void);

// The key at fault, such as "attacks[0].damage", or empty.
const char *dice_last_error_key(void);

// The line at fault, from 1, or 0.
size_t dice_last_error_line(void);

// The first byte at fault in the notation, or 0.
size_t dice_last_error_span_start(void);

// The byte after the last at fault, or 0.
size_t dice_last_error_span_end(void);

// The library's version, such as "0.2.0".
const char *dice_version(void);

// A distribution in the `form` "text", "html" or "json".
dice_status dice_dist_view(const struct dice_dist *dist, dice_str form, char **out);

// A roll in the `form` "text", "html" or "json".
dice_status dice_roll_view(const struct dice_roll *roll, dice_str form, char **out);

// A tally in the `form` "text", "html" or "json".
dice_status dice_tally_view(const struct dice_tally *tally, dice_str form, char **out);

// An analysis in the `form` "text", "html" or "json".
dice_status dice_analysis_view(const struct dice_analysis *analysis, dice_str form, char **out);

// The rounds to kill in the `form` "text", "html" or "json".
dice_status dice_rounds_to_kill_view(const struct dice_rounds_to_kill *time,
                                     dice_str form,
                                     char **out);

// The policy of an analysis, in such a form.
dice_status dice_analysis_policy_view(const struct dice_analysis *analysis,
                                      dice_str form,
                                      char **out);

// The policy for the fewest rounds, in such a form.
dice_status dice_rounds_to_kill_policy_view(const struct dice_rounds_to_kill *time,
                                            dice_str form,
                                            char **out);

// The JSON that another function gave, in such a form. `kind` is "usage", "worth", "card", "sweep",
// "odds", "arena", "handicap", "calibration", "population" or "traffic".
dice_status dice_json_view(dice_str kind, dice_str json, dice_str form, char **out);

// Releases the handle.
void dice_world_free(struct dice_world *handle);

// An empty world on {"rows": [...], "legend": {...}}. `bestiary` and `settings` are JSON too, or
// NULL for the defaults. `seed` is any text, even an empty one, and the same one gives the same run.
dice_status dice_world_new(dice_str map,
                           dice_str bestiary,
                           dice_str settings,
                           dice_str seed,
                           struct dice_world **out);

// Plays one tick, given the host's `count` actors, and calls `on_event` for each event after it.
// The callback must not use this world.
dice_status dice_world_tick(struct dice_world *world,
                            const struct dice_actor *actors,
                            size_t count,
                            void (*on_event)(void *user, const struct dice_event *event),
                            void *user);

// Places an enemy, whatever the cap, and gives its id.
dice_status dice_world_spawn(struct dice_world *world,
                             dice_str kind,
                             int32_t x,
                             int32_t y,
                             uint64_t *out);

// Aims a blow at an enemy, which may dodge it, and takes it less its defence.
dice_status dice_world_strike(struct dice_world *world,
                              uint64_t enemy,
                              uint32_t blow,
                              struct dice_event *out);

// Changes a tile to the symbol with this Unicode code point.
dice_status dice_world_set_tile(struct dice_world *world, int32_t x, int32_t y, uint32_t symbol);

// Sends every enemy towards the castle on this tile.
dice_status dice_world_start_invasion(struct dice_world *world, int32_t x, int32_t y);

// Lets the enemies go home.
dice_status dice_world_end_invasion(struct dice_world *world);

// The living enemies, by id.
dice_status dice_world_enemies(const struct dice_world *world,
                               struct dice_enemy *buffer,
                               size_t capacity,
                               size_t *needed);

// The bestiary that `kind_index` points into.
dice_status dice_world_bestiary_json(const struct dice_world *world, char **out);

// The ticks so far.
dice_status dice_world_ticks(const struct dice_world *world, uint64_t *out);

// The number of enemies at which spawning stops.
dice_status dice_world_spawn_cap(dice_str settings, uint32_t adventurers, uint32_t *out);

// The state as JSON, which every later release can restore.
dice_status dice_world_save(const struct dice_world *world, char **out);

// The inverse of dice_world_save().
dice_status dice_world_restore(dice_str json, struct dice_world **out);

// A list of what in the map and the bestiary may not be meant, such as an enemy that never spawns.
dice_status dice_world_notes_json(const struct dice_world *world, char **out);

// Every setting.
dice_status dice_world_settings_json(const struct dice_world *world, char **out);

// Changes the settings that are given in JSON. The others keep their values.
dice_status dice_world_set_settings(struct dice_world *world, dice_str changes);

// Takes an enemy away, with no reward.
dice_status dice_world_remove(struct dice_world *world, uint64_t enemy);

// Heals an enemy, up to the hit points of its kind, and gives what it then has.
dice_status dice_world_heal(struct dice_world *world,
                            uint64_t enemy,
                            uint32_t amount,
                            uint32_t *out);

// Multiplies an enemy's speed by a factor from 0 to 1, for so many ticks.
dice_status dice_world_slow(struct dice_world *world,
                            uint64_t enemy,
                            double factor,
                            uint32_t ticks);

// Puts an enemy on another tile, as a knock-back does.
dice_status dice_world_move_to(struct dice_world *world, uint64_t enemy, int32_t x, int32_t y);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* DICE_CORE_H */
