// B0 to B11111111, with and without leading zeros.
#pragma once

#define KB_BITS1(p) B##p##0 = 0b##p##0, B##p##1 = 0b##p##1,
#define KB_BITS2(p) KB_BITS1(p) KB_BITS1(p##0) KB_BITS1(p##1)
#define KB_BITS3(p) KB_BITS1(p) KB_BITS2(p##0) KB_BITS2(p##1)
#define KB_BITS4(p) KB_BITS1(p) KB_BITS3(p##0) KB_BITS3(p##1)
#define KB_BITS5(p) KB_BITS1(p) KB_BITS4(p##0) KB_BITS4(p##1)
#define KB_BITS6(p) KB_BITS1(p) KB_BITS5(p##0) KB_BITS5(p##1)
#define KB_BITS7(p) KB_BITS1(p) KB_BITS6(p##0) KB_BITS6(p##1)

enum { B0, B1, KB_BITS7(0) KB_BITS7(1) };
