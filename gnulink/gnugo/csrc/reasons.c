/* SPDX-License-Identifier: GPL-3.0-or-later */

/* GNU Go's reasons for a move, in a player's words. */
#include "gnugo.h"

#include "gg_utils.h"
#include "liberty.h"
#include "move_reasons.h"

#include "link.h"

/* What the `what` of a reason stands for. */
enum subject { NOTHING, STONES, CONNECTION, PAIR_OF_EITHER, PAIR_OF_ALL };

/* From the most telling to the least. */
static const struct {
    int type;
    enum subject subject;
    const char *text;
} wordings[] = {
    {OWL_ATTACK_MOVE, STONES, "kills $1"},
    {OWL_ATTACK_MOVE_GOOD_KO, STONES, "attacks the life of $1 with a favorable ko"},
    {OWL_ATTACK_MOVE_BAD_KO, STONES, "attacks the life of $1 with an unfavorable ko"},
    {OWL_ATTACK_MOVE_GAIN, PAIR_OF_EITHER, "attacks $1 and wins $2"},
    {OWL_DEFEND_MOVE, STONES, "makes $1 live"},
    {OWL_DEFEND_MOVE_GOOD_KO, STONES, "fights for the life of $1 with a favorable ko"},
    {OWL_DEFEND_MOVE_BAD_KO, STONES, "fights for the life of $1 with an unfavorable ko"},
    {OWL_DEFEND_MOVE_LOSS, PAIR_OF_EITHER, "saves $1 but gives up $2"},
    {SEMEAI_MOVE, STONES, "decides the capturing race of $1"},
    {ATTACK_MOVE, STONES, "captures $1"},
    {ATTACK_MOVE_GOOD_KO, STONES, "attacks $1 with a favorable ko"},
    {ATTACK_MOVE_BAD_KO, STONES, "attacks $1 with an unfavorable ko"},
    {DEFEND_MOVE, STONES, "saves $1 from capture"},
    {DEFEND_MOVE_GOOD_KO, STONES, "defends $1 with a favorable ko"},
    {DEFEND_MOVE_BAD_KO, STONES, "defends $1 with an unfavorable ko"},
    {EITHER_MOVE, PAIR_OF_EITHER, "succeeds at either $1 or $2"},
    {ALL_MOVE, PAIR_OF_ALL, "deals with both $1 and $2"},
    {MY_ATARI_ATARI_MOVE, NOTHING, "starts a series of ataris that captures something"},
    {YOUR_ATARI_ATARI_MOVE, NOTHING, "guards against a series of ataris"},
    {CONNECT_MOVE, CONNECTION, "connects $1 with $2"},
    {CUT_MOVE, CONNECTION, "cuts $1 off from $2"},
    {UNCERTAIN_OWL_ATTACK, STONES, "settles the doubtful fate of $1"},
    {UNCERTAIN_OWL_DEFENSE, STONES, "settles the doubtful fate of $1"},
    {STRATEGIC_ATTACK_MOVE, STONES, "puts pressure on $1"},
    {STRATEGIC_DEFEND_MOVE, STONES, "strengthens $1"},
    {INVASION_MOVE, NOTHING, "invades"},
    {EXPAND_TERRITORY_MOVE, NOTHING, "enlarges territory"},
    {EXPAND_MOYO_MOVE, NOTHING, "builds a framework"},
    {OWL_ATTACK_THREAT, STONES, "threatens to kill $1"},
    {OWL_DEFEND_THREAT, STONES, "threatens to make $1 live"},
    {OWL_PREVENT_THREAT, STONES, "removes a threat concerning $1"},
    {SEMEAI_THREAT, STONES, "threatens to decide the capturing race of $1"},
    {ATTACK_THREAT, STONES, "threatens to capture $1"},
    {DEFEND_THREAT, STONES, "threatens to rescue $1"},
};

static void add_reason(gnulink_candidate *c, const char *text, int first, int second) {
    if (c->reason_count == GNULINK_MAX_REASONS)
        return;
    gnulink_reason *r = &c->reasons[c->reason_count++];
    gg_snprintf(r->text, sizeof r->text, "%s", text);
    r->points[0] = point_of(first);
    r->points[1] = point_of(second);
}

static void add_wording(gnulink_candidate *c, const char *text, enum subject subject, int what) {
    switch (subject) {
    case NOTHING:
        add_reason(c, text, NO_MOVE, NO_MOVE);
        break;
    case STONES:
        add_reason(c, text, what, NO_MOVE);
        break;
    case CONNECTION:
        add_reason(c, text, conn_worm1[what], conn_worm2[what]);
        break;
    case PAIR_OF_EITHER:
        add_reason(c, text, either_data[what].what1, either_data[what].what2);
        break;
    case PAIR_OF_ALL:
        add_reason(c, text, all_data[what].what1, all_data[what].what2);
        break;
    }
}

void gnulink_explain(int pos, gnulink_candidate *c, const char *otherwise) {
    for (size_t w = 0; w < sizeof wordings / sizeof *wordings; w++)
        for (int k = 0; k < MAX_REASONS && move[pos].reason[k] >= 0; k++) {
            const struct move_reason *r = &move_reasons[move[pos].reason[k]];
            if (r->type == wordings[w].type)
                add_wording(c, wordings[w].text, wordings[w].subject, r->what);
        }
    /* Book and pattern moves have a least value in place of a reason. */
    if (move[pos].min_value > 0 && move[pos].min_value >= move[pos].value - 1)
        add_reason(c, "is a standard move from the opening book or the patterns", NO_MOVE, NO_MOVE);
    if (c->reason_count == 0)
        add_reason(c, otherwise, NO_MOVE, NO_MOVE);
}
