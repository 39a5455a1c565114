// Marks in memory that show a stray write, which WebAssembly itself lets pass.
#pragma once

#include <stdint.h>

namespace kb {

// A real board shrugs off a small overrun of an array. Here the room takes it, and only one that
// reaches the mark is a failure.
struct Fence {
  static constexpr uint64_t INTACT = 0x0123456789ABCDEF;
  uint8_t room[1024];
  uint64_t mark;
};

extern Fence after_set_variables, after_zeroed_variables;

// Address 0 is the far end of the stack, so it stays zero until the stack overflows.
inline uint64_t lowest_words() {
  auto* words = reinterpret_cast<const volatile uint64_t*>(0);
  return words[0] | words[1];  // NOLINT(clang-analyzer-core.NullDereference)
}

// The site at which an index has just left its array: see compiler/bounds.py.
extern "C" uint64_t kb_stray_index;

void report_stray_access();

inline uint64_t fence_changes() {
  return (after_set_variables.mark ^ Fence::INTACT) | (after_zeroed_variables.mark ^ Fence::INTACT);
}

inline bool has_stray_access() { return lowest_words() | fence_changes() | kb_stray_index; }

}  // namespace kb
