// Read before every file but an AVR's. On the real boards a 32-bit integer is a long, so a sketch
// may overload a function for both int and int32_t.
typedef long int32_t;
typedef unsigned long uint32_t;
#define __DEFINED_int32_t
#define __DEFINED_uint32_t

// The ARM boards' C library has these everywhere.
typedef unsigned char u_int8_t;
typedef unsigned short u_int16_t;
typedef unsigned u_int32_t;

// With this, std::vector and its like need no C++ library.
#define _LIBCPP_VERBOSE_ABORT(...) __builtin_trap()
