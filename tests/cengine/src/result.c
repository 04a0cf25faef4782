/* Reading a job's state and its reports. */
#include "engine.h"

#include <string.h>

int32_t GKE_CALL gke_poll(GkeHandle handle, GkeJob job, GkeStatus *status)
{
    ENTER;
    Instance *in;
    int32_t code;
    if ((code = find_job(handle, job, &in)) < 0 || (code = check_struct(status)) < 0) return code;
    if (defect("slow-poll")) nap(2);
    const GkeResult *h = &in->newest.head;
    GkeStatus ours = {0, in->state, h->serial, h->has, h->move, h->score, h->nodes_lo, h->nodes_hi};
    if (defect("poll-lacks-move")) ours.move = (GkeMove){0};
    return put_struct(status, &ours, sizeof ours);
}

int32_t GKE_CALL gke_result(GkeHandle handle, GkeJob job, GkeResult *result)
{
    ENTER;
    Instance *in;
    int32_t code;
    if ((code = find_job(handle, job, &in)) < 0 || (code = check_struct(result)) < 0) return code;
    if (defect("no-result-mid-job") && in->state == GKE_STATE_RUNNING) return GKE_E_BUSY;
    in->latched = in->newest;
    in->latched.head.state = in->state;
    return put_struct(result, &in->latched.head, sizeof *result);
}

static int32_t find_report(GkeHandle handle, uint32_t serial, const Report **report)
{
    Instance *in = find_instance(handle);
    if (!in) return GKE_E_HANDLE;
    *report = &in->latched;
    return serial != 0 && (serial == in->latched.head.serial || defect("takes-any-serial")) ? GKE_OK : GKE_E_STALE;
}

int32_t put_array(void *to, int32_t capacity, const void *from, int32_t count, size_t size)
{
    if (capacity > 0) memcpy(to, from, (capacity < count ? capacity : count) * size);
    return count;
}

int32_t GKE_CALL gke_result_move(GkeHandle handle, uint32_t serial, int32_t index, GkeCandidate *candidate, GkeMove *variation, int32_t capacity)
{
    ENTER;
    const Report *r;
    int32_t code;
    if ((code = find_report(handle, serial, &r)) < 0 || (code = check_struct(candidate)) < 0 || (code = check_array(variation, capacity)) < 0)
        return code;
    if (defect("move-index-clamped") && index == r->head.move_count) index--;
    if (index < 0 || index >= r->head.move_count) return GKE_E_INDEX;
    put_struct(candidate, &r->moves[index], sizeof *candidate);
    if (defect("overruns-variation") && capacity > 0) capacity++;
    return put_array(variation, capacity, r->variations[index], defect("no-variations") ? 0 : VARIATION, sizeof *variation);
}

int32_t GKE_CALL gke_result_map(GkeHandle handle, uint32_t serial, int32_t map, void *entries, int32_t capacity)
{
    ENTER;
    const Report *r;
    int32_t code;
    if ((code = find_report(handle, serial, &r)) < 0 || (code = check_array(entries, capacity)) < 0) return code;
    if (defect("overruns-map") && capacity > 0) capacity++;
    int32_t ownership = r->head.has & GKE_HAS_OWNERSHIP ? r->area : 0, status = r->head.has & GKE_HAS_STATUS ? r->area : 0;
    if (map >= GKE_MAP_MOVE_OWNERSHIP && map < GKE_MAP_MOVE_OWNERSHIP + GKE_MAX_LIST) {
        int index = map - GKE_MAP_MOVE_OWNERSHIP;
        if (index >= r->head.move_count || !(r->moves[index].has & GKE_HAS_OWNERSHIP)) return 0;
        return put_array(entries, capacity, r->move_ownership[index], r->area, 4);
    }
    switch (map) {
    case GKE_MAP_OWNERSHIP: return put_array(entries, capacity, r->ownership, ownership, 4);
    case GKE_MAP_STATUS: return put_array(entries, capacity, r->status, status, 4);
    case GKE_MAP_TERRITORY: return put_array(entries, capacity, r->territory, status, 4);
    case GKE_MAP_POLICY: return put_array(entries, capacity, r->policy, r->head.has & GKE_HAS_POLICY ? r->area + 1 : 0, 4);
    default: return defect("takes-any-map") ? 0 : GKE_E_UNSUPPORTED;
    }
}

int32_t GKE_CALL gke_result_label(GkeHandle handle, uint32_t serial, int32_t index, GkeLabel *label)
{
    ENTER;
    const Report *r;
    int32_t code;
    if ((code = find_report(handle, serial, &r)) < 0 || (code = check_struct(label)) < 0) return code;
    if (index < 0 || index >= r->head.label_count) return GKE_E_INDEX;
    return put_struct(label, &r->label, sizeof *label);
}

int32_t GKE_CALL gke_result_text(GkeHandle handle, uint32_t serial, char *buffer, int32_t capacity)
{
    ENTER;
    const Report *r;
    int32_t code;
    if ((code = find_report(handle, serial, &r)) < 0 || (code = check_array(buffer, capacity)) < 0) return code;
    return put_text(buffer, capacity, r->text);
}
