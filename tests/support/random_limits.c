#include "support/random_limits.h"

#include <stdlib.h>
#include <string.h>

const char RANDOM_LIMITS_PROBLEM[] =
    "cases: T\n"
    "input: n m; a[n]; b[m]; {g[m]}*n; $s; {$t x}*n; {1 y | 2 z y}*m\n"
    "  tree(n, w) as u v; forest(n) as p c; {k d[k]}*m\n"
    "limits: 1 <= T <= 2; 1 <= n, m <= 3; -1 <= a, b <= 3; 0 <= g, x, y, z, w, k, d <= 2\n"
    "  1 <= len(s) <= 3; s in \"ab\"; 1 <= len(t) <= 2; t in \"ab\"\n";

/* Values that can stand together, with ';' between them. Each of the `leading` ones has all the
 * family's subscripts, so a condition starts with one of those. */
static const struct family {
    const char *leading;
    const char *others;
    const char *word_conditions; /* or NULL */
} FAMILIES[] = {
    {"n;m;a_1;b[m];g[1][m];x_n;len(s)", "T;len(t[1]);a[b_1];d[1][2]",
     "s = \"ab\";s[1] != \"a\";s[len(s)] = t[1][1];s in \"a\";s != t_n;s in {\"a\", \"bb\"}"},
    {"a;b", "a;b;a_1;b[a]", NULL},
    {"x;len(t)", "x;a[x];|t|", "t = \"ab\";t != s;t in \"b\";t in {\"a\", \"ba\"}"},
    {"g", "g;b", NULL},
    {"y;z", "y;z;b[y]", NULL},
    {"u;v;w", "u;v;w;a[u];g[v][1]", NULL},
    {"p;c", "p;c;a[p]", NULL},
    {"d", "d;k", NULL},
    {"a_i;a_{i+1};b[i];x_i;y_i;g[i][i];v_i;p_i;a[2*i];b[i-1]", "i;a[n+1-i];a[b_i];a_{i-1};c_i;k_i",
     "s[i] = \"a\";s[i] = s[i+1];t_i != t_{i+1};t[i][1] in \"a\";t[i] = \"b\";s_i <= t[1][i]"},
    {"g[i][j];g[j][i];d[i][j];a_i - b_j", "i;j;g[j][i];a_j;g[i+1][j];k_i",
     "t[i][j] = \"a\";t[i][j] != s[j]"},
};

struct drawing {
    struct random *random;
    struct buffer *text;
    const struct family *family;
    bool may_aggregate;
};

static void put_part(const struct drawing *drawing, const char *start, size_t length) {
    if (!buffer_printf(drawing->text, &(spg_error){0}, "%.*s", (int)length, start))
        abort();
}

static const char *pick(const struct drawing *drawing, const char *choices) {
    const char *chosen = choices;
    uint32_t count = 1;
    for (const char *at = choices; (at = strchr(at, ';')) != NULL;)
        if (at++, random_below(drawing->random, ++count) == 0)
            chosen = at;
    return chosen;
}

/* NOLINTBEGIN(misc-no-recursion): `depth` falls */

/* Writes one of the choices. In it, L is a leading value, V any number, R a comparison sign, C a
 * condition that starts with a leading value, and D any condition. */
static void put(struct drawing drawing, const char *choices, unsigned depth);

static void put_number(struct drawing drawing, unsigned depth) {
    const uint32_t kind = random_below(drawing.random, depth > 0 ? 9 : 4);
    if (kind < 2) {
        put(drawing, kind == 0 ? drawing.family->leading : drawing.family->others, 0);
    } else if (kind < 4) {
        put(drawing, "0;1;1;2;2;3;-1;n;m", 0);
    } else if (kind < 8 || !drawing.may_aggregate) {
        put(drawing,
            "V + V;V - (V);(V) * (V);(V) / (L);(V) % 2;(V) % (L);(L)^2;2^(L);abs(V);|L - 2|;-(L);"
            "1 + min(V, L);1 * max(L, V, 1);gcd(L, V);(L) * 4e18 * 3 / 1e19",
            depth - 1);
    } else { /* the last two families would share their letters with the aggregate */
        drawing.may_aggregate = drawing.family < FAMILIES + COUNT_OF(FAMILIES) - 2;
        drawing.family = &FAMILIES[random_between(
            drawing.random, 1, COUNT_OF(FAMILIES) - (drawing.may_aggregate ? 1 : 3))];
        drawing.may_aggregate &= drawing.family < FAMILIES + COUNT_OF(FAMILIES) - 2;
        put(drawing,
            "total(L);total((L) * (V));min(L);max(L + V);gcd(L);count(C);count(C);count(t = \"a\");"
            "count(t = \"ab\");count(s in \"b\");count(t != \"b\")",
            depth - 1);
    }
}

static void put_condition(struct drawing drawing, bool leads, unsigned depth) {
    if (!leads && drawing.family->word_conditions != NULL && random_coin(drawing.random))
        put(drawing, drawing.family->word_conditions, 0);
    else if (depth > 0 && random_coin(drawing.random))
        put(drawing, "C or D;(C and D) or D;(if C then D);C or V <= L < V", depth - 1);
    else
        put(drawing, "L R V;L R V;V R L;L + V R V;L in {V, 2};L in {-1, 1..V}", depth);
}

static void put(struct drawing drawing, const char *choices, unsigned depth) {
    for (const char *at = pick(&drawing, choices); *at != ';' && *at != '\0'; at++) {
        if (*at == 'L')
            put(drawing, drawing.family->leading, 0);
        else if (*at == 'V')
            put_number(drawing, depth);
        else if (*at == 'R')
            put(drawing, "<=;>=;!=;!=;<;>;=", 0);
        else if (*at == 'C' || *at == 'D')
            put_condition(drawing, *at == 'C', depth);
        else
            put_part(&drawing, at, 1);
    }
}

/* NOLINTEND(misc-no-recursion) */

void random_limit(struct random *random, struct buffer *text) {
    const struct drawing drawing = {random, text,
                                    &FAMILIES[random_below(random, COUNT_OF(FAMILIES))], true};
    if (random_below(random, 8) == 0)
        put(drawing,
            "distinct(a, b);distinct((u, w));distinct((t, x));distinct(a_i - i);distinct(y, z, n);"
            "distinct(g[i][j]);distinct(a % 2);distinct(s, t);distinct(d);distinct(y);distinct(t);"
            "distinct(p);sorted(y);sorted(t);sorted(g);distinct((min(u, v), w), (y, z));sum(a) <= "
            "2",
            0);
    else
        put(drawing, "C;C;C;if C then D;C or D;(C) and (C)", 2);
}
