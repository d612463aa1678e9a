/* POJ 2311. Players cut a sheet of squared paper in two, and whoever cuts out one square wins.
 *
 *     sprague solve cutting.spg tests.in */
#include <sprague.h>

/* A strip of width 1 lets the opponent win at once, so a cut must leave 2 on each side. */
static void moves(const spg_position *sheet) {
    int64_t w = sheet->at[0];
    int64_t h = sheet->at[1];
    for (int64_t cut = 2; cut <= w / 2; cut++) {
        int64_t sheets[] = {cut, h, w - cut, h};
        spg_move_to(sheet, sheets, 4);
    }
    for (int64_t cut = 2; cut <= h / 2; cut++) {
        int64_t sheets[] = {w, cut, w, h - cut};
        spg_move_to(sheet, sheets, 4);
    }
}

const spg_game spg_plugin = {
    .interface_version = SPG_INTERFACE_VERSION,
    .name = "cutting",
    .shape = SPG_HEAPS,
    .layout = SPG_LAYOUT_BARE,
    .win = "WIN",
    .lose = "LOSE",
    .moves = moves,
    .position_size = 2,
};
