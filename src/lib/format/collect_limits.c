/* Gathers the limits that have been placed into a set, and refuses one that cannot be met or
 * checked. */
#include "format/facts.h"
#include "format/parser.h"

/* ---- The cost of a check ---- */

static int128 most_positions(const struct format *format, const struct limit_set *set,
                             const struct term *extent) {
    while (extent->operation != OPERATION_SIZE && extent->operation != OPERATION_LENGTH)
        extent = extent->left;
    if (extent->operation == OPERATION_LENGTH)
        return set->ranges[extent->field].high;
    const struct step *step = &format->steps[extent->step];
    return step->closing.length > 0 ? INT64_MAX
                                    : MAX(interval_of(&step->count, set->ranges).high, 1);
}

/* Fails if the limit's check could take far longer than reading the input. An axis that does not
 * lie within all those before it multiplies the work. */
static bool clauses_are_quick(struct parser *parser, const struct limit_set *set,
                              const struct limit *limit, const char *at) {
    enum { MOST_CHECKS_PER_VALUE = 1000 };
    for (const struct clause *clause = limit->clauses;
         clause < limit->clauses + limit->clause_count; clause++) {
        int128 checks = 1;
        for (unsigned axis = 1; axis < clause->axis_count; axis++) {
            int128 others = 1;
            for (unsigned other = 0; other < axis; other++)
                if ((clause->extents[axis]->axes >> other & 1) == 0)
                    others = interval_multiply(
                        others, most_positions(parser->format, set, clause->extents[other]));
            checks = interval_multiply(
                checks, MIN(others, most_positions(parser->format, set, clause->extents[axis])));
        }
        if (checks > MOST_CHECKS_PER_VALUE)
            return LEXER_FAIL(
                &parser->lexer, at,
                "found '%s', which pairs each value with more than %d others, expected "
                "a quick form such as distinct(a), distinct((x, y)), a_i < a_{i+1} or "
                "max(a) < min(b), or else a smaller limit on the size",
                limit->text, MOST_CHECKS_PER_VALUE);
    }
    return true;
}

/* ---- Sets of limits ---- */

static struct limit *limits_so_far(const struct parser *parser, unsigned *count) {
    *count = (unsigned)(parser->limits.size / sizeof(struct limit));
    return (struct limit *)(void *)parser->limits.data;
}

void drop_upper_limits(struct parser *parser, enum limit_kind kind, unsigned field) {
    unsigned count = 0;
    struct limit *limits = limits_so_far(parser, &count);
    unsigned kept = 0;
    for (unsigned i = 0; i < count; i++)
        if (limits[i].kind != kind || expression_lone_field(&limits[i].left) != field ||
            limits[i].right.fields != 0 || limits[i].relation > RELATION_AT_MOST)
            limits[kept++] = limits[i];
    parser->limits.size = kept * sizeof *limits;
}

bool collect_limits(struct parser *parser, const char *at, struct limit_set *set) {
    unsigned count = 0;
    const struct limit *limits = limits_so_far(parser, &count);
    struct limit *items = arena_reserve(parser->arena, count, sizeof *items, parser->error);
    if (items == NULL)
        return false;
    *set = (struct limit_set){.items = items};
    for (unsigned step = 0; step + 1 < COUNT_OF(set->first); step++) {
        for (unsigned i = 0; i < count && step <= parser->format->step_count + 1; i++)
            if (limits[i].step == step)
                items[set->count++] = limits[i];
        set->first[step + 1] = (uint16_t)set->count;
    }
    const struct limit *impossible = facts_about_limits(parser->format, items, set);
    if (impossible != NULL)
        return LEXER_FAIL(&parser->lexer, at,
                          "found '%s', which with the other limits leaves no value for %s",
                          impossible->text, parser->fields[impossible->field].name);
    for (const struct limit *limit = items; limit < items + count; limit++)
        if (limit->kind == LIMIT_CONDITION && !clauses_are_quick(parser, set, limit, at))
            return false;
    return true;
}
