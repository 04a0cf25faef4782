/*
 * Takes two functions of GNU Go into the states that broke their assertions. The
 * states are rare in play, so the reading that leads there is replaced.
 */
#include "influence.c"
#include "value_moves.c"
#include "random.h"

int playing_into_snapback(int move, int color) { return 0; }
int owl_does_defend(int move, int target, int *kworm) { return LOSS; }

void abortgo(const char *file, int line, const char *message, int pos)
{
    printf("assertion: %s\n", message);
    exit(0);
}

int main(int argc, char **argv)
{
    static struct influence_data influence;
    static struct dragon_data2 endangered = {.safety = CRITICAL, .owl_status = CRITICAL, .owl_defense_code = LOSS};
    gg_srand(1);
    board_size = 9;
    clear_board();
    clear_move_reasons();
    if (strcmp(argv[1], "territory") == 0) {
        influence.territory_value[POS(4, 4)] = -1;
        influence_erase_territory(&influence, POS(4, 4), WHITE);
    } else {
        board[POS(4, 4)] = WHITE;
        dragon[POS(4, 4)].origin = POS(4, 4);
        dragon2 = &endangered;
        do_find_more_owl_attack_and_defense_moves(WHITE, POS(4, 5), DEFEND_MOVE, POS(4, 4));
    }
    puts("returned");
    return 0;
}
