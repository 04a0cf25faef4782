/* Oldtimer is a Go program as they used to be written: one game, kept in
 * globals, and exit() when something goes wrong. It knows nothing of gke.
 *
 * Colours are 0 (empty), 1 (Black) and 2 (White). A point is y * size + x. */
#define PASS (-1)

void new_game(int size); /* up to 19 */
void put_stone(int color, int point);
void play(int color, int point);
void undo(void);
int genmove(int color);
