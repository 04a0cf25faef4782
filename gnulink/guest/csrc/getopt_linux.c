/* The C library's getopt keeps its place in variables that the host has too. */
#include "guest.h"

#include <getopt.h>

char *wrap_optarg;
int wrap_optind, wrap_opterr, wrap_optopt;

static char *cluster; /* the rest of a word of short options */
/* The words from operands to taken were passed over; those from there to optind were options. */
static int operands, taken;

void reset_getopt(void) {
    wrap_optarg = cluster = NULL;
    wrap_optind = wrap_opterr = operands = taken = 1;
    wrap_optopt = '?';
}

static int reject(const char *letters, int missing, const char *word) {
    if (wrap_opterr && *letters != ':') {
        char line[200];
        snprintf(line, sizeof line, "%s option: %.150s\n", missing ? "no value for the" : "unknown or ambiguous", word);
        wrap_write(2, line, strlen(line));
    }
    return missing && *letters == ':' ? ':' : '?';
}

/* Finds the option with that name, or the only one that begins so. */
static const struct option *find_long(const struct option *options, const char *name) {
    const struct option *found = NULL;
    size_t length = strcspn(name, "=");
    int ambiguous = 0;
    for (const struct option *o = options; o->name; o++) {
        if (strncmp(o->name, name, length) != 0)
            continue;
        if (!o->name[length])
            return o;
        ambiguous |= found && (found->has_arg != o->has_arg || found->flag != o->flag || found->val != o->val);
        found = found ? found : o;
    }
    return ambiguous ? NULL : found;
}

static int take_long(int count, char **words, const char *letters, const struct option *o, char *name) {
    char *value = strchr(name, '=');
    wrap_optind++;
    wrap_optopt = o ? o->val : 0;
    if (!o || (value && o->has_arg == no_argument))
        return reject(letters, 0, name);
    if (value)
        wrap_optarg = value + 1;
    else if (o->has_arg == required_argument && wrap_optind == count)
        return reject(letters, 1, name);
    else if (o->has_arg == required_argument)
        wrap_optarg = words[wrap_optind++];
    return o->flag ? *o->flag = o->val, 0 : o->val;
}

static int take_short(int count, char **words, const char *letters) {
    const char name[] = {*cluster++, 0}, *spec = *name == ':' ? NULL : strchr(letters, *name);
    int takes_value = spec && spec[1] == ':';
    if (takes_value && *cluster)
        wrap_optarg = cluster;
    if (takes_value || !*cluster)
        wrap_optind++, cluster = NULL;
    wrap_optopt = *name;
    if (takes_value && !wrap_optarg && spec[2] != ':') {
        if (wrap_optind == count)
            return reject(letters, 1, name);
        wrap_optarg = words[wrap_optind++];
    }
    return spec ? *name : reject(letters, 0, name);
}

static void move_options_forward(char **words) {
    for (; taken < wrap_optind; taken++, operands++) {
        char *option = words[taken];
        memmove(&words[operands + 1], &words[operands], (size_t)(taken - operands) * sizeof *words);
        words[operands] = option;
    }
}

static int is_operand(const char *word) { return word[0] != '-' || !word[1]; }

static int next_option(int count, char **words, const char *letters, const struct option *options, int *index, int long_only) {
    char order = *letters == '+' || *letters == '-' ? *letters++ : 0;
    wrap_optarg = NULL;
    if (wrap_optind < taken || !wrap_optind) /* the program starts over */
        operands = taken = wrap_optind = wrap_optind ? wrap_optind : 1, cluster = NULL;
    if (cluster)
        return take_short(count, words, letters);
    move_options_forward(words);
    while (!order && wrap_optind < count && is_operand(words[wrap_optind]))
        taken = ++wrap_optind;
    int last = wrap_optind < count && strcmp(words[wrap_optind], "--") == 0;
    if (last || wrap_optind >= count || (order == '+' && is_operand(words[wrap_optind]))) {
        wrap_optind += last;
        move_options_forward(words);
        taken = wrap_optind = operands;
        return -1;
    }
    char *word = words[wrap_optind];
    if (is_operand(word))
        return wrap_optarg = words[wrap_optind++], 1;
    int dashes = word[1] == '-' ? 2 : 1, is_letter = dashes == 1 && strchr(letters, word[1]);
    if (options && (dashes == 2 || (long_only && (word[2] || !is_letter)))) {
        const struct option *found = find_long(options, word + dashes);
        if (found && index)
            *index = (int)(found - options);
        if (found || !is_letter)
            return take_long(count, words, letters, found, word + dashes);
    }
    cluster = word + 1;
    return take_short(count, words, letters);
}

int wrap_getopt(int count, char **words, const char *letters) { return next_option(count, words, letters, NULL, NULL, 0); }
ALIAS(__posix_getopt, getopt);

int wrap_getopt_long(int count, char **words, const char *letters, const struct option *options, int *index) {
    return next_option(count, words, letters, options, index, 0);
}

int wrap_getopt_long_only(int count, char **words, const char *letters, const struct option *options, int *index) {
    return next_option(count, words, letters, options, index, 1);
}
