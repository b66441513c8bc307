#pragma once
#include "replay/report/replay_totals.h"
#define tally replay_totals
#define tally_create replay_totals_create
#define tally_add replay_totals_add
#define tally_add_damage replay_totals_add_damage
#define tally_finish replay_totals_finish
