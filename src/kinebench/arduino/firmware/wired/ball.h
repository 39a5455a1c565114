// What the parts that stand for the ball's light share.
#pragma once

#include "board/clock.h"

namespace kb {

constexpr Nanos BALL_CYCLE = 833 * MICROSECOND;

}  // namespace kb
