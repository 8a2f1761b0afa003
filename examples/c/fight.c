// Prints the verdict on a party against a monster.
#include <dice_core.h>
#include <stdio.h>

int main(void) {
  const char *fight = "{\"party\": [\"fighter 3\", \"cleric 3\"], \"enemies\": [\"wight\"]}";
  dice_encounter_odds *odds;
  char *verdict;

  if (dice_encounter_simulate(fight, 200, "friday", NULL, &odds) ||
      dice_encounter_odds_view(odds, "text", &verdict)) {
    fprintf(stderr, "%s\n", dice_last_error());
    return 1;
  }
  puts(verdict);
  dice_string_free(verdict);
  dice_encounter_odds_free(odds);
  return 0;
}
