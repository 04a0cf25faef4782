#include <stdio.h>

int main(void) {
    printf("static const char columns[] = \"");
    for (int c = 'A'; c <= 'T'; c++)
        if (c != 'I')
            putchar(c);
    return puts("\";") < 0;
}
