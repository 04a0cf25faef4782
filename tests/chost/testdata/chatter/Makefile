# It ignores $(CC), and knows nothing of Windows.
bot: main.o libboard.a
	g++ -pthread -rdynamic -o bot main.o -L. -lboard -ldl
	strip bot

main.o: src/main.cpp table.h
	g++ -march=native -O2 -flto -Wall -Wextra -Werror -I. -c src/main.cpp

libboard.a: board/util.c
	cc -Wall -Wextra -Werror -c board/util.c
	ar rcs $@ util.o

table.h: src/mktable.c
	gcc -o mktable src/mktable.c
	./mktable >$@
