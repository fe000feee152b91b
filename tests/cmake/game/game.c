#include "game.h"

int main(void) {
    const shv_bytes nothing = {"", 0};
    return shv_create(nothing, 0, 0) == 0 && game_LIT == 1 ? 0 : 1;
}
