// Scout plays where there is most room. Its threads share out the points.
#include "scout.h"

#include <algorithm>
#include <cstdlib>
#include <future>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>
#include <vector>

namespace {

// room returns the distance from a point to the nearest stone or edge.
int room(const scout_job &job, int point) {
    int n = job.size, x = point % n, y = point / n;
    int least = 2 * std::min({x + 1, y + 1, n - x, n - y});
    for (int other = 0; other < n * n; other++)
        if (job.stones[other])
            least = std::min(least, std::abs(other % n - x) + std::abs(other / n - y));
    return least;
}

} // namespace

void scout_think(scout_job *job) {
    if (job->threads < 1)
        throw std::invalid_argument("Scout cannot search with " + std::to_string(job->threads) + " threads");

    std::mutex mutex;
    std::pair<int, int> best{0, -1}; // room, then the point
    std::vector<std::thread> threads;
    std::vector<std::future<void>> outcomes;
    for (int first = 0; first < job->threads; first++) {
        // An exception must not leave a thread. The future carries it to this one.
        std::packaged_task<void()> task([&, first] {
            for (int point = first; point < job->size * job->size; point += job->threads) {
                std::pair<int, int> found{room(*job, point), point};
                std::lock_guard<std::mutex> lock(mutex);
                if (job->playable[point])
                    best = std::max(best, found);
            }
        });
        outcomes.push_back(task.get_future());
        threads.emplace_back(std::move(task));
    }
    for (std::thread &thread : threads)
        thread.join();
    for (std::future<void> &outcome : outcomes)
        outcome.get();
    job->best = best.second;
}
