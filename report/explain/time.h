// Where all the time went and who called whom, for `hot` and `explain`.
#pragma once

#include "report/explain/explain.h"
#include "report/json/json.h"

// The lines that `hot` starts with.
void time_describe(const struct sample_tally *tally, struct text_list *lines);
void time_print(FILE *stream, const struct sample_tally *tally);
// One line with the commonest callers after `lead`, or nothing when there are none.
void time_print_callers(FILE *stream, const char *lead, const struct hot_ranking *ranking,
                        const struct hot_method *method);
// Ends the line of a method's sizes with its samples, and names its callers.
void time_print_method(FILE *stream, const struct survey *survey, const struct surveyed *method);
void time_print_sites(struct printer *printer);
// The totals, as `hot --json` has them.
json_t *time_to_json(const struct sample_tally *tally);
// Adds total_samples, outside_samples and callers.
json_t *time_with_calls(json_t *object, const struct hot_ranking *ranking, const struct hot_method *method);
// The totals, their text and the hottest lines. NULL without samples.
json_t *survey_time_to_json(const struct survey *survey);
