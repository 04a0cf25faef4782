/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What bridge.c and reasons.c share. It follows GNU Go's headers. */
#include "bridge.h"

static inline int point_of(int pos) { return pos == NO_MOVE ? GNULINK_NOWHERE : I(pos) * board_size + J(pos); }

/* Writes GNU Go's reasons for the move at pos into the candidate, or else
 * the phrase `otherwise`. */
void gnulink_explain(int pos, gnulink_candidate *candidate, const char *otherwise);
