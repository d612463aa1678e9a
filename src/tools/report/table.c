#include "report/table.h"

#include <stdbool.h>
#include <string.h>

enum {
    GAP = 3,                   /* between two columns */
    MOST_ALIGNED_COLUMNS = 256 /* further ones are only parted by the gap */
};

static bool keeps_right(const struct report_table *table, size_t column) {
    return table->alignment[MIN(column, strlen(table->alignment) - 1)] == 'r';
}

/* Blanks are written only before text, so that no line ends with one. */
static void write_text_row(FILE *to, const struct report_table *table, const int *widths,
                           size_t row) {
    int blanks = 0;
    for (size_t column = 0; column < table->columns; column++) {
        const struct phrase cell = table->cell(table->context, row, column);
        const int spare =
            column < MOST_ALIGNED_COLUMNS ? widths[column] - report_width(cell.text) : 0;
        const int before = keeps_right(table, column) ? spare : 0;
        blanks += before;
        if (cell.text[0] != '\0') {
            (void)fprintf(to, "%*s", blanks, "");
            report_text(to, cell.text);
            blanks = 0;
        }
        blanks += spare - before + GAP;
    }
    (void)putc('\n', to);
}

void report_table_write_text(FILE *to, const struct report_table *table) {
    int widths[MOST_ALIGNED_COLUMNS] = {0};
    for (size_t row = 0; row < table->rows; row++) {
        for (size_t column = 0; column < MIN(table->columns, MOST_ALIGNED_COLUMNS); column++) {
            const int width = report_width(table->cell(table->context, row, column).text);
            widths[column] = MAX(widths[column], width);
        }
    }
    for (size_t row = 0; row < table->rows; row++) {
        if (row > 0 && row == table->summary_row)
            (void)putc('\n', to);
        write_text_row(to, table, widths, row);
    }
}

void report_table_write_markdown(FILE *to, const struct report_table *table) {
    for (size_t row = 0; row < table->rows; row++) {
        for (size_t column = 0; column < table->columns; column++) {
            (void)fputs("| ", to);
            report_escaped(to, table->cell(table->context, row, column).text, MARKUP_MARKDOWN);
            (void)putc(' ', to);
        }
        (void)fputs("|\n", to);
        for (size_t column = 0; row == 0 && column < table->columns; column++)
            (void)fputs(keeps_right(table, column) ? "|---:" : "|:---", to);
        (void)fputs(row == 0 ? "|\n" : "", to);
    }
}
