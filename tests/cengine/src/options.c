/* One option of each type. Only the first and the last have an effect. */
#include "engine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const GkeOption options[OPTION_COUNT] = {
    {0, GKE_OPTION_INT, "playouts", "200", "1", "1000000", "", "Random games in a job that has no limit."},
    {0, GKE_OPTION_BOOL, "polite", "true", "", "", "", "A switch."},
    {0, GKE_OPTION_FLOAT, "boldness", "0.5", "-1", "1.5", "", "A number."},
    {0, GKE_OPTION_CHOICE, "style", "calm", "", "", "calm\nwild", "A choice."},
    {0, GKE_OPTION_TEXT, "motto", "", "", "", "", "A text."},
    {0, GKE_OPTION_PATH, "book", "", "", "", "", "A file that must be there."},
};

void reset_options(Instance *in)
{
    for (int i = 0; i < OPTION_COUNT; i++) strcpy(in->values[i], options[i].default_value);
    if (defect("other-default")) strcpy(in->values[3], "wild");
}

int default_playouts(const Instance *in) { return atoi(in->values[0]); }

bool book_is_missing(const Instance *in)
{
    const char *path = in->values[OPTION_COUNT - 1];
    FILE *file = *path ? fopen(path, "rb") : NULL;
    if (file) fclose(file);
    return *path && !file;
}

/* strtod would follow the host's locale. */
static bool parse_number(const char *text, bool whole, double *number)
{
    double value = 0, scale = 0;
    int digits = 0;
    for (const char *c = text + (*text == '-'); *c; c++) {
        if (*c == '.' && !whole && scale == 0) {
            scale = 1;
        } else if (*c >= '0' && *c <= '9' && ++digits < 100) {
            value = value * 10 + (*c - '0');
            scale *= 10;
        } else {
            return false;
        }
    }
    *number = (*text == '-' ? -value : value) / (scale ? scale : 1);
    return digits > 0;
}

static bool is_listed(const char *lines, const char *word)
{
    for (size_t n; *lines; lines += n + (lines[n] == '\n')) {
        n = strcspn(lines, "\n");
        if (n == strlen(word) && memcmp(lines, word, n) == 0) return true;
    }
    return false;
}

static bool accepts(const GkeOption *o, const char *value)
{
    double number, min, max;
    switch (o->type) {
    case GKE_OPTION_BOOL: return is_listed("true\nfalse", value);
    case GKE_OPTION_CHOICE: return is_listed(o->choices, value);
    case GKE_OPTION_INT:
    case GKE_OPTION_FLOAT:
        return parse_number(value, o->type == GKE_OPTION_INT, &number) && parse_number(o->min, false, &min) &&
               parse_number(o->max, false, &max) && min <= number && (number <= max || defect("ignores-maximum"));
    default: return true;
    }
}

/* Returns an index, or an error. */
static int32_t find_option(const char *name)
{
    int32_t code = check_text(name);
    if (code < 0) return code;
    for (int i = 0; i < OPTION_COUNT; i++)
        if (strcmp(options[i].name, name) == 0) return i;
    return defect("takes-any-option") ? OPTION_COUNT - 1 : GKE_E_OPTION;
}

static char *value_of(Instance *in, int index)
{
    static char shared[GKE_MAX_TEXT + 1] = "true";
    return defect("shares-options") && index == 1 ? shared : in->values[index];
}

int32_t GKE_CALL gke_option(GkeHandle handle, int32_t index, GkeOption *option)
{
    ENTER;
    int32_t code = check_struct(option);
    if (code < 0) return code;
    if (handle != 0 && !find_instance(handle)) return GKE_E_HANDLE;
    if (defect("option-index-wraps")) index %= OPTION_COUNT;
    if (index < 0 || index >= OPTION_COUNT) return GKE_E_INDEX;
    GkeOption ours = options[index];
    if (defect("decimal-comma") && ours.type == GKE_OPTION_FLOAT) strcpy(ours.max, "1,5");
    return put_struct(option, &ours, sizeof ours);
}

int32_t GKE_CALL gke_set_option(GkeHandle handle, const char *name, const char *value)
{
    ENTER;
    Instance *in = find_instance(handle);
    if (!in) return GKE_E_HANDLE;
    if (defect("options-locked-in-job") && in_progress(in)) return refuse(in, GKE_E_BUSY);
    int32_t index = find_option(name), code = index < 0 ? index : check_text(value);
    if (code < 0) return refuse(in, code);
    if (!accepts(&options[index], value)) return refuse(in, GKE_E_VALUE);
    if (!defect("drops-values")) strcpy(value_of(in, index), value);
    return refuse(in, GKE_OK);
}

int32_t GKE_CALL gke_get_option(GkeHandle handle, const char *name, char *buffer, int32_t capacity)
{
    ENTER;
    Instance *in = find_instance(handle);
    if (!in) return GKE_E_HANDLE;
    int32_t index = find_option(name), code = index < 0 ? index : check_array(buffer, capacity);
    return code < 0 ? code : put_text(buffer, capacity, value_of(in, index));
}
