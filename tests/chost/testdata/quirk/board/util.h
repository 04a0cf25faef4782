/* Old C defines its variables in headers. */
int size, stones[19][19];

void clear_board(void);
int play(int color, int x, int y);
int choose(int color, int *x, int *y);
