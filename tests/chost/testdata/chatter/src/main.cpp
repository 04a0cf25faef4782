// Chatter is a GTP engine in C++. It reads on a second thread, thinks on a third, and
// needs a table that its build generates. A komi from 100 up makes it misbehave.
#include <condition_variable>
#include <deque>
#include <fstream>
#include <future>
#include <iostream>
#include <map>
#include <mutex>
#include <random>
#include <sstream>
#include <stdexcept>
#include <thread>
#include <utility>

#include "table.h"

extern "C" {
extern int size;
void clear_board(void);
int play(int color, int x, int y);
int choose(int color, int *x, int *y);
}

namespace {

struct Inbox {
    std::mutex mutex;
    std::condition_variable filled;
    std::deque<std::string> lines;

    void put(const std::string &line) {
        std::lock_guard<std::mutex> held(mutex);
        lines.push_back(line);
        filled.notify_one();
    }

    std::string take() {
        std::unique_lock<std::mutex> held(mutex);
        filled.wait(held, [&] { return !lines.empty(); });
        std::string line = lines.front();
        lines.pop_front();
        return line;
    }
};

struct Greeter {
    std::string version;
    Greeter() { std::ifstream("data/version.txt") >> version; }
    ~Greeter() { std::cerr << "farewell" << std::endl; }
} greeter;

Inbox &inbox = *new Inbox;
std::map<std::string, std::string> fixed = {{"name", "Chatter"}, {"list_commands", "play\ngenmove"}};
int starts;
thread_local std::mt19937 dice(1); // more than a library has room for
thread_local std::string own = "fresh";

std::string think(int color, int how) {
    static std::once_flag once;
    std::call_once(once, [] { starts++; });
    if (starts != 1 || std::exchange(own, "used") != "fresh" || dice() != std::mt19937(1)())
        std::abort();
    if (how == 100)
        std::exit(7);
    if (how == 101)
        throw std::runtime_error("out of stones");
    if (how == 102)
        std::thread([] { throw std::logic_error("on a thread"); }).join();
    for (volatile bool forever = how == 106; forever;)
        std::clog << std::string(100, '.').size() << '\n', std::this_thread::sleep_for(std::chrono::milliseconds(1));
    static unsigned moves;
    std::srand(++moves); // on Windows each thread has its own
    int x, y;
    return choose(color, &x, &y) ? columns[x] + std::to_string(y + 1) : "pass";
}

} // namespace

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    fixed["version"] = greeter.version;
    std::thread([] {
        for (std::string line; std::getline(std::cin, line);)
            inbox.put(line);
        inbox.put("quit");
    }).detach();

    double komi = 0;
    for (std::string command; command != "quit";) {
        std::istringstream words(inbox.take());
        std::string first, second, answer;
        words >> command >> first >> second;
        int color = first == "W" || first == "w" ? 2 : 1;
        try {
            if (command == "boardsize" && std::stoi(first) <= 19)
                size = std::stoi(first);
            else if (command == "clear_board")
                clear_board();
            else if (command == "komi")
                komi = std::stod(first);
            else if (command == "play")
                play(color, int(std::string(columns).find(second[0])), std::atoi(&second[1]) - 1);
            else if (command == "genmove")
                answer = std::async(std::launch::async, think, color, int(komi)).get();
            else if (command != "quit")
                answer = fixed.at(command);
            std::cout << "= " << answer << "\n" << std::endl;
        } catch (const std::out_of_range &) {
            std::cout << "? unknown command\n" << std::endl;
        }
    }
}
