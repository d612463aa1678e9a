/* Problem files are put together from pieces, which may stand in groups and choices. */
#include "support/formats.h"

#include <stdlib.h>

/* In each text, '@' becomes a number that makes the piece's names its own, and '?' the largest n.
 * The first line of every case has the size n. */
static const struct piece {
    const char *input;
    const char *limits;
    const char *sometimes; /* further limits */
} PIECES[] = {
    {"x@", "-10^18 <= x@ <= 10^18", "x@ != n"},
    {"x@ 7 y@", "-5 <= x@, y@ <= 1e10", "x@ <= y@"},
    {"l@ r@", "1 <= l@ <= r@ <= n", "r@-l@ < n"},
    {"u@; v@", "0 <= u@, v@ < n", "u@ != v@"},
    {"a@[n]", "0 <= a@ <= 1e9", "sorted(a@)"},
    {"a@[n-1]", "-2^63 <= a@ <= 2^63-1", "distinct(a@)"},
    {"a@[n]; b@[n]", "1 <= a@ <= 9; 1 <= b@ <= 99", "a@ <= b@"},
    {"k@ p@[k@]", "0 <= k@ <= 3; 1 <= p@ <= 3*n", "distinct(p@)"},
    {"k@; p@[2*k@] z@", "0 <= k@ <= 2; 0 <= p@ <= 5; 5 <= z@ <= 9", "sum(p@) <= 5000"},
    {"k@; p@[k@]", "0 <= k@ <= ?; -3 <= p@ <= 3", "sum(k@*n) <= 100*?^2"},
    {"7 h@", "0 <= h@ <= 3", "sum(h@*n) <= 9*?"},
    {"{k@ p@[k@]}*n", "0 <= k@ <= 2; 0 <= p@ <= 9", "sum(k@) <= 4*?"},
    {"m@; {a@[m@]}*n", "0 <= m@ <= 3; 0 <= a@ <= 3", "a@[i][j] != 7"},
    {"$s@", "1 <= len(s@) <= 9; s@ in \"a-c\"", "sum(len(s@)) <= 9000"},
    {"$s@ c@", "len(s@) = n; s@ in \".#\"; 0 <= c@ <= 1", "c@ = 1"},
    {"q@; {l@ r@}*q@", "0 <= q@ <= ?; 1 <= l@ <= r@ <= n", "sorted(l@)"},
    {"{x@; y@ -1}*n", "-1e12 <= x@, y@ <= 1e12", "distinct(x@)"},
    {"{$s@}*3", "1 <= len(s@) <= 6; s@ in \"0-9a-f\"", "distinct(s@)"},
    {"{1 u@ x@ | 2 u@ | -3}*n", "1 <= u@ <= n; -9 <= x@ <= 9", "x@ != u@"},
    {"q@; {0 l@ r@ | 2 $s@ r@ | 15 7 r@ | 4}*q@",
     "0 <= q@ <= 3*?; 1 <= l@ <= 2; 2 <= r@ <= n; 1 <= len(s@) <= 3; s@ in \"a-c\"", "l@ < r@"},
    {"{k@ p@[k@]} until 0", "1 <= k@ <= 3; 0 <= p@ <= 9", "sorted(p@)"},
    {"{x@ y@} until -1 -1", "-1 <= x@ <= 3; 0 <= y@ <= 3", "x@ <= y@"},
    {"tree(n)", "", "degree <= 3"},
    {"tree(n, w@)", "-10^18 <= w@ <= 10^18", "connected"},
    {"tree(n+1, w@, c@)", "1 <= w@ <= 1e9; 0 <= c@ <= 1e9", "c@ <= w@"},
    {"parents(n)", "", "degree <= 4"},
    {"k@; parents(k@)", "1 <= k@ <= ?", "simple"},
    {"forest(n)", "", "degree <= n"},
    {"m@; graph(n, m@)", "n-1 <= m@ <= n", "simple; connected"},
    {"m@; digraph(n, m@, w@)", "n-1 <= m@ <= n; 0 <= w@ <= 99", "simple"},
    {"m@; dag(n, m@)", "n-1 <= m@ <= n", "connected"},
    {"triangulation(n)", "", ""},
};

/* Whole cases, for the traits that not every structure can have. */
static const struct piece WHOLE_CASES[] = {
    {"tree(n)", "", "shape = path"},
    {"tree(n, w@)", "0 <= w@ <= 9", "shape = star"},
    {"parents(n)", "ordered", "shape = binary"},
    {"forest(n)", "", "ordered"},
    {"m@; graph(n, m@)", "0 <= m@ <= n*(n-1)/2; m@ <= 2*?", "simple"},
    {"graph(n, n)", "", "degree >= 1"},
};

struct drawing {
    struct random *random;
    uint32_t most_n;
    unsigned suffix;
    struct buffer input;
    struct buffer limits;
};

static void put(const struct drawing *drawing, struct buffer *to, const char *text) {
    spg_error error;
    for (; *text != '\0'; text++) {
        bool fine =
            *text == '@' || *text == '?'
                ? buffer_printf(to, &error, "%u", *text == '@' ? drawing->suffix : drawing->most_n)
                : buffer_printf(to, &error, "%c", *text);
        if (!fine)
            abort();
    }
}

static void put_piece(struct drawing *drawing, const struct piece *piece) {
    drawing->suffix++;
    put(drawing, &drawing->input, piece->input);
    put(drawing, &drawing->limits, "\n  ");
    put(drawing, &drawing->limits, piece->limits);
    put(drawing, &drawing->limits, "\n  ");
    put(drawing, &drawing->limits, random_coin(drawing->random) ? piece->sometimes : "");
}

/* A piece, in up to two groups. */
static void put_wrapped_piece(struct drawing *drawing) {
    static const struct wrapping {
        const char *before;
        const char *after;
        const char *limits;
    } WRAPPINGS[] = {
        {"{", "}*2", ""},
        {"g@; {", "}*g@", "0 <= g@ <= 3; "},
        {"{h@; ", "} until 0", "1 <= h@ <= 5; "},
        {"{4 h@ | 5; ", " | 6}*3", "0 <= h@ <= 5; "},
    };
    struct random *random = drawing->random;
    const struct wrapping *wrappings[2];
    unsigned suffixes[2];
    const unsigned depth = random_below(random, 3) == 0 ? random_between(random, 1, 2) : 0;
    put(drawing, &drawing->input, random_coin(random) ? "; " : "\n  ");
    for (unsigned i = 0; i < depth; i++) {
        wrappings[i] = &WRAPPINGS[random_below(random, COUNT_OF(WRAPPINGS))];
        suffixes[i] = ++drawing->suffix;
        put(drawing, &drawing->input, wrappings[i]->before);
        put(drawing, &drawing->limits, "\n  ");
        put(drawing, &drawing->limits, wrappings[i]->limits);
    }
    put_piece(drawing, &PIECES[random_below(random, COUNT_OF(PIECES))]);
    const unsigned latest = drawing->suffix;
    for (unsigned i = depth; i-- > 0;) {
        drawing->suffix = suffixes[i];
        put(drawing, &drawing->input, wrappings[i]->after);
    }
    drawing->suffix = latest;
}

struct buffer formats_draw_problem(struct random *random, uint32_t most_n) {
    static const char *const CASES[][2] = {
        {"", ""},
        {"cases: T\n", "1 <= T <= 20; "},
        {"cases: T\n", "1 <= T <= 9; sum(n) <= 6*?; "},
        {"cases: until end\n", "sum(n) <= 20*?; "},
        {"cases: until 0\n", "sum(n) <= 20*?; "},
        {"cases: until 0 -1\n", "sum(n) <= 20*?; "},
    };
    static const char *const BLANKS[] = {"blank: between\n", "blank: allowed\n", "", "", "", ""};
    struct drawing drawing = {.random = random, .most_n = most_n};
    struct buffer text = {0};
    const char *const *cases = CASES[random_below(random, COUNT_OF(CASES))];
    put(&drawing, &text, cases[0]);
    put(&drawing, &text, BLANKS[random_below(random, COUNT_OF(BLANKS))]);
    put(&drawing, &text, random_below(random, 3) == 0 ? "base: 0\n" : "");
    put(&drawing, &drawing.input, "input: n");
    put(&drawing, &drawing.limits, "\nlimits: ");
    put(&drawing, &drawing.limits, cases[1]);
    put(&drawing, &drawing.limits, "3 <= n <= ?");
    if (random_below(random, 6) == 0) {
        put(&drawing, &drawing.input, "; ");
        put_piece(&drawing, &WHOLE_CASES[random_below(random, COUNT_OF(WHOLE_CASES))]);
    } else {
        for (uint32_t count = random_between(random, 1, 3); count > 0; count--)
            put_wrapped_piece(&drawing);
    }
    put(&drawing, &text, drawing.input.data);
    put(&drawing, &text, drawing.limits.data);
    put(&drawing, &text, "\n");
    buffer_free(&drawing.input);
    buffer_free(&drawing.limits);
    return text;
}
