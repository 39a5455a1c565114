// What the cores of the 32-bit boards include of the C++ library. The larger headers are slow to
// compile, so only a sketch that names `std` gets them.
#pragma once

#if __has_include(<initializer_list>)
#include <initializer_list>
#endif

#ifdef KB_NAMES_STD
#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

// The macro has renamed the library's round. Eigen takes the macro away, and then asks for it.
#pragma push_macro("round")
#undef round
namespace std {
using ::round;
}
#pragma pop_macro("round")
#endif
