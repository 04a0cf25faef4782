/*
 * Makes the C engine one of another revision. The compiler's arguments rename
 * the functions that are wrapped here from gke_x to base_x.
 */
#include <string.h>

#include "engine.h"
#include "revision.h"

#undef gke_version
#undef gke_describe
#undef gke_supports
#undef gke_option
#undef gke_start
#undef gke_poll
#undef gke_result
#undef gke_result_map

static int32_t question;

GKE_API int32_t GKE_CALL gke_version(void) { return REVISION == 0 ? 0 : GKE_VERSION + REVISION - 1; }

#if REVISION == 2
GKE_API int32_t GKE_CALL gke_future(void) { return 42; }
#endif

GKE_API int32_t GKE_CALL gke_describe(GkeHandle handle, GkeInfo *info)
{
    Info ours = {{.size = sizeof ours.base}, .rank = 9};
    int32_t code = check_struct(info);
    if (code < 0 || (code = base_describe(handle, &ours.base)) < 0) return code;
    return put_struct(info, &ours, INFO_SIZE);
}

GKE_API int32_t GKE_CALL gke_supports(GkeHandle handle, const char *feature)
{
    int32_t code = base_supports(handle, feature);
    if (code < 0) return code;
    if (REVISION == 0 && (!strcmp(feature, GKE_FEATURE_CLOCK) || !strcmp(feature, GKE_FEATURE_LABELS))) return 0;
    return code || (REVISION == 2 && !strcmp(feature, FUTURE_FEATURE));
}

GKE_API int32_t GKE_CALL gke_option(GkeHandle handle, int32_t index, GkeOption *option)
{
    int32_t code = base_option(handle, index, option);
    if (REVISION == 2 && code == GKE_OK && option->type == GKE_OPTION_TEXT) option->type = FUTURE_OPTION;
    return code;
}

GKE_API int32_t GKE_CALL gke_start(GkeHandle handle, const GkeRequest *request, const GkeMove *items, int32_t count, GkeJob *job)
{
    if (check_struct(request) < 0) return base_start(handle, request, items, count, job);
    Request ours = {0};
    memcpy(&ours, request, request->size < REQUEST_SIZE ? request->size : REQUEST_SIZE);
    ours.base.size = sizeof ours.base;
    if (REVISION == 2 && ours.base.kind == FUTURE_JOB) ours.base.kind = GKE_JOB_ANALYZE;
    question = ours.question;
    return base_start(handle, &ours.base, items, count, job);
}

GKE_API int32_t GKE_CALL gke_poll(GkeHandle handle, GkeJob job, GkeStatus *status)
{
    int32_t code = base_poll(handle, job, status);
    if (REVISION == 2 && code == GKE_OK && status->size > offsetof(GkeStatus, has) && status->has) status->has |= FUTURE_HAS;
    return code;
}

GKE_API int32_t GKE_CALL gke_result(GkeHandle handle, GkeJob job, GkeResult *result)
{
    Result ours = {{.size = sizeof ours.base}, .answer = question + 1};
    int32_t code = check_struct(result);
    if (code < 0 || (code = base_result(handle, job, &ours.base)) < 0) return code;
    if (REVISION == 2 && ours.base.has) ours.base.has |= FUTURE_HAS;
    return put_struct(result, &ours, RESULT_SIZE);
}

GKE_API int32_t GKE_CALL gke_result_map(GkeHandle handle, uint32_t serial, int32_t map, void *entries, int32_t capacity)
{
    int32_t area = base_result_map(handle, serial, REVISION == 2 && map == FUTURE_MAP ? GKE_MAP_OWNERSHIP : map, entries, capacity);
    int32_t *status = entries;
    for (int i = 0; REVISION == 2 && map == GKE_MAP_STATUS && i < area && i < capacity; i++)
        if (status[i] == GKE_STONE_ALIVE) status[i] = FUTURE_STONE;
    return area;
}
