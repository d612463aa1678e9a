#include "gen/request.h"

#include "gen/structures/structures.h"

struct gen_shapes gen_problem_shapes(const struct problem *problem) {
    const struct format *format = &problem->format;
    return format->first_structure != NO_STEP
               ? STRUCTURE_MAKERS[format->steps[format->first_structure].structure].shapes
               : (struct gen_shapes){0};
}

const char *gen_shape_name(enum gen_shape shape) {
    static const char *const NAMES[] = {
        [GEN_MIXED] = "mixed",   [GEN_RANDOM] = "random",     [GEN_DEEP] = "deep",
        [GEN_PATH] = "path",     [GEN_STAR] = "star",         [GEN_CATERPILLAR] = "caterpillar",
        [GEN_BROOM] = "broom",   [GEN_SPIDER] = "spider",     [GEN_BINARY] = "binary",
        [GEN_K_ARY] = "k-ary",   [GEN_ODD] = "odd",           [GEN_FAN] = "fan",
        [GEN_ZIGZAG] = "zigzag", [GEN_BALANCED] = "balanced", [GEN_SPARSE] = "sparse",
        [GEN_DENSE] = "dense",   [GEN_LAYERED] = "layered",   [GEN_LONG] = "long",
        [GEN_CYCLES] = "cycles",
    };
    return NAMES[shape];
}

const char *gen_pattern_name(enum gen_pattern pattern) {
    static const char *const NAMES[] = {"mixed",  "uniform",  "tiny",   "extreme", "equal",
                                        "sorted", "reversed", "powers", "lowest",  "highest"};
    return NAMES[pattern];
}

bool gen_has_winners(const struct problem *problem, const struct gen_reference *reference) {
    return reference != NULL || problem_has_winners(problem);
}

struct format gen_format(const struct problem *problem) {
    struct format format = problem->format;
    if (format.layout == SPG_LAYOUT_DETECT)
        format.layout = SPG_LAYOUT_COUNTED;
    return format;
}
