/* A job's life: start, work and stop. */
#include "engine.h"

#include <stdlib.h>
#include <string.h>

enum { REPORT_EVERY = 64 };

static GkeJob last_job;

int32_t find_job(GkeHandle handle, GkeJob job, Instance **in)
{
    if (!(*in = find_instance(handle))) return GKE_E_HANDLE;
    return job != 0 && (job == (*in)->job || defect("takes-any-job")) ? GKE_OK : GKE_E_JOB;
}

static bool within(int32_t n, int32_t low, int32_t high) { return low <= n && n <= high; }

int32_t check_request(const GkeRequest *r, const GkeMove *items, int32_t count, bool any_board)
{
    uint32_t flags = defect("ignores-unknown-flags") ? ~0u : GKE_FLAG_SUICIDE | GKE_FLAG_CLOCK | GKE_FLAG_UNTIL_STOPPED | GKE_FLAG_CAPTURE_DEAD | GKE_FLAG_MOVE_OWNERSHIP;
    if (!within(r->kind, GKE_JOB_PREPARE, GKE_JOB_SCORE) || !within(r->scoring, GKE_SCORING_TERRITORY, GKE_SCORING_AREA) ||
        !within(r->ko, GKE_KO_SIMPLE, GKE_KO_SITUATIONAL) || !within(r->handicap_bonus, GKE_BONUS_N, GKE_BONUS_NONE) ||
        (r->flags & ~flags))
        return GKE_E_UNSUPPORTED;
    int32_t shorter = r->width < r->height ? r->width : r->height, longer = r->width < r->height ? r->height : r->width;
    if (shorter < GKE_MIN_BOARD || longer > GKE_MAX_BOARD) return defect("wrong-code-for-size") ? GKE_E_ARGUMENT : GKE_E_POSITION;
    if ((shorter < SMALLEST || longer > LARGEST) && !any_board && !defect("takes-undeclared-boards")) return GKE_E_UNSUPPORTED;
    bool komi_ok = defect("takes-nan-komi") ? !(r->komi < -1000 || r->komi > 1000) : r->komi >= -1000 && r->komi <= 1000;
    if (!komi_ok || !within(r->to_move, GKE_EMPTY, GKE_WHITE) || !within(r->handicap, 0, r->width * r->height) ||
        !within(r->prisoners_by_black, 0, GKE_MAX_ITEMS) || !within(r->prisoners_by_white, 0, GKE_MAX_ITEMS) ||
        r->threads < 0 || r->clock_periods < 0 || r->clock_stones < 0 || r->restriction_depth < 0)
        return GKE_E_ARGUMENT;
    if (count > (defect("holds-500-moves") ? 500 : GKE_MAX_ITEMS) && !defect("no-item-limit")) return GKE_E_LIMIT;
    return check_array(items, count);
}

static void set_limits(Instance *in)
{
    const GkeRequest *r = &in->search.request;
    uint32_t ms = defect("overruns-time") && r->time_ms ? r->time_ms + 400 : r->time_ms;
    if (r->flags & GKE_FLAG_CLOCK) {
        uint32_t share = r->clock_main_ms / 30 + 1;
        if (r->clock_periods > 0) share += r->clock_period_ms / 2 / (r->clock_stones ? r->clock_stones : 1);
        if (defect("loses-on-time")) share = r->clock_main_ms + r->clock_period_ms + 100;
        if (ms == 0 || share < ms) ms = share;
    }
    in->deadline = ms ? now_ms() + ms : UINT64_MAX;
    in->node_limit = (uint64_t)r->nodes_hi << 32 | r->nodes_lo;
    if (defect("overruns-nodes")) in->node_limit *= 10;
    if (in->node_limit == 0)
        in->node_limit = ms || (r->flags & GKE_FLAG_UNTIL_STOPPED) || defect("no-default-limit") ? UINT64_MAX : (uint64_t)default_playouts(in);
}

static void stamp(Instance *in)
{
    if (in->serial == 0 || !defect("constant-serial")) in->serial = in->serial % UINT32_MAX + 1;
    in->newest.head.serial = in->serial;
}

static int32_t start(Instance *in, const GkeRequest *request, const GkeMove *items, int32_t count, GkeJob *job)
{
    static Search trial; /* so that a refusal changes nothing */
    int32_t code = job ? check_struct(request) : GKE_E_ARGUMENT;
    if (code < 0) return code;
    if (in_progress(in) && !defect("never-busy")) return GKE_E_BUSY;
    if (defect("busy-until-threads-leave") && in->visitors > 0) return GKE_E_BUSY;
    if (defect("refusal-forgets-job")) in->job = 0;
    if (defect("refuses-long-request") && request->size > sizeof *request) return GKE_E_SIZE;

    GkeRequest r = {0};
    memcpy(&r, request, request->size < sizeof r && !defect("reads-whole-request") ? request->size : sizeof r);
    if (r.kind == GKE_JOB_PREPARE && !defect("prepare-needs-board")) {
        trial = (Search){.request.kind = GKE_JOB_PREPARE};
    } else if ((code = check_request(&r, items, count, false)) < 0 || (code = search_set_up(&trial, &r, items, count < 0 ? 0 : count)) < 0) {
        return code;
    }
    if ((trial.request.flags & GKE_FLAG_MOVE_OWNERSHIP) && !(trial.move_ownership = calloc(trial.choice_count, sizeof *trial.move_ownership)))
        return GKE_E_LIMIT;
    free(in->search.move_ownership);
    in->search = trial;
    in->kept_request = request;
    if (defect("ignores-seed")) in->search.request.seed = last_job;
    set_limits(in);
    int32_t offered = defect("wants-all-threads") ? MOST_THREADS : trial.request.threads;
    in->wanted = offered < 1 ? 1 : offered > MOST_THREADS ? MOST_THREADS : offered;
    in->arrived = 0;
    in->stopping = false;
    in->lacks_book = book_is_missing(in);
    in->state = defect("runs-without-thread") ? GKE_STATE_RUNNING : GKE_STATE_WAITING;
    if (!defect("keeps-old-report")) in->newest = (Report){0};
    if (defect("start-drops-latch")) in->latched = (Report){0};
    stamp(in);
    *job = in->job = last_job = last_job % UINT32_MAX + 1;
    return in->wanted;
}

int32_t GKE_CALL gke_start(GkeHandle handle, const GkeRequest *request, const GkeMove *items, int32_t count, GkeJob *job)
{
    ENTER;
    Instance *in = find_instance(handle);
    return in ? refuse(in, start(in, request, items, count, job)) : GKE_E_HANDLE;
}

static void publish(Instance *in)
{
    if (in->search.finished == 0) return;
    search_report(&in->search, &in->newest);
    stamp(in);
}

static bool has_work(const Instance *in)
{
    const Search *s = &in->search;
    if (s->request.kind == GKE_JOB_PREPARE || in->stopping) return false;
    return s->begun == 0 || (s->begun < in->node_limit && now_ms() < in->deadline);
}

static void pause_unlocked(int ms)
{
    unlock();
    nap(ms);
    lock();
}

static void search(Instance *in)
{
    while (has_work(in)) {
        Playout playout;
        uint64_t number = in->search.begun++;
        unlock();
        search_play_out(&in->search, number, &playout);
        lock();
        search_record(&in->search, &playout);
        if (in->search.finished % REPORT_EVERY == 1 && !defect("no-progress")) publish(in);
    }
    if (defect("slow-to-stop") && in->stopping) pause_unlocked(400);
}

static void fail_job(Instance *in, const char *why)
{
    if (!defect("failure-keeps-report")) in->newest = (Report){0};
    in->newest.head.failure = defect("no-failure-code") ? 0 : GKE_FAILURE_START;
    strcpy(in->newest.text, why);
    stamp(in);
    in->state = GKE_STATE_FAILED;
    in->has_failed = true;
}

static void end_job(Instance *in)
{
    publish(in);
    in->state = in->stopping ? GKE_STATE_STOPPED : GKE_STATE_DONE;
    if (defect("stop-fails-job") && in->stopping) in->state = GKE_STATE_FAILED;
    if (defect("fails-to-start")) fail_job(in, "no weights\n");
    if (in->lacks_book || (in->has_failed && defect("stays-failed"))) fail_job(in, "the book cannot be opened\n");
    announce_change();
    if (defect("busy-until-threads-leave")) pause_unlocked(300);
}

int32_t GKE_CALL gke_work(GkeHandle handle, GkeJob job)
{
    ENTER;
    Instance *in;
    int32_t code = find_job(handle, job, &in);
    if (code < 0) return code;
    if (!in_progress(in)) return defect("refuses-late-thread") ? GKE_E_JOB : GKE_OK;
    if (in->arrived == in->wanted) return defect("refuses-surplus-thread") ? GKE_E_BUSY : GKE_OK;
    if (in->arrived++ == 0) misbehave();
    else if (defect("helpers-leave-early")) return GKE_OK;
    if (defect("keeps-request") && in->search.request.kind != GKE_JOB_PREPARE)
        in->search.request.to_move = in->kept_request->to_move == GKE_WHITE ? GKE_WHITE : GKE_BLACK;
    while (defect("waits-for-all-threads") && in->arrived < in->wanted) pause_unlocked(10);

    in->visitors++;
    in->state = defect("goes-back-to-waiting") && in->arrived > 1 ? GKE_STATE_WAITING : GKE_STATE_RUNNING;
    in->searching++;
    search(in);
    if (--in->searching == 0) end_job(in);
    while (in->job == job && in_progress(in)) await_change();
    in->visitors--;
    return GKE_OK;
}

void stop_job(Instance *in)
{
    if (!in_progress(in)) return;
    in->stopping = true;
    if (in->arrived == 0 && !defect("stop-needs-thread")) in->state = GKE_STATE_STOPPED;
}

int32_t GKE_CALL gke_stop(GkeHandle handle, GkeJob job)
{
    ENTER;
    Instance *in;
    int32_t code = find_job(handle, job, &in);
    if (code < 0) return code;
    if (defect("stop-changes-ended-job") && !in_progress(in)) in->state = GKE_STATE_STOPPED;
    if (defect("stops-next-instance") && find_instance(handle + MOST_HANDLES + 1)) stop_job(find_instance(handle + MOST_HANDLES + 1));
    if (defect("second-stop-refused") && in->stopping) return GKE_E_JOB;
    stop_job(in);
    return GKE_OK;
}
