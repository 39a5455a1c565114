// What a C++ program expects around it. There is no file and no network: only the monitor.
#include <wasi/api.h>

#include "Arduino.h"
#include "kb/digits.h"
#include "kb/link.h"

using namespace kb;

#define WEAK __attribute__((weak))
#define SYSTEM_CALL(name) extern "C" int32_t __imported_wasi_snapshot_preview1_##name

SYSTEM_CALL(fd_write)(int32_t file, const __wasi_ciovec_t* pieces, int32_t count, size_t* written) {
  if (file != 1 && file != 2) return __WASI_ERRNO_BADF;
  *written = 0;
  for (int i = 0; i < count; i++) *written += Serial.write(pieces[i].buf, pieces[i].buf_len);
  return __WASI_ERRNO_SUCCESS;
}

// With no folder to look in, fopen gives a null pointer.
SYSTEM_CALL(fd_prestat_get)(int32_t, void*) { return __WASI_ERRNO_BADF; }

WEAK void* operator new(size_t size) {
  void* memory = malloc(size ? size : 1);
  if (!memory) fail("the sketch ran out of memory. Does it call new again and again?");
  return memory;
}
WEAK void* operator new[](size_t size) { return operator new(size); }
WEAK void operator delete(void* memory) noexcept { free(memory); }
WEAK void operator delete[](void* memory) noexcept { free(memory); }
WEAK void operator delete(void* memory, size_t) noexcept { free(memory); }
WEAK void operator delete[](void* memory, size_t) noexcept { free(memory); }
extern "C" WEAK void __cxa_pure_virtual() { fail("the sketch called a pure virtual function."); }

char* ultoa(unsigned long value, char* text, int base) {
  return strcpy(text, Digits(value, base, 'a').text());
}

char* ltoa(long value, char* text, int base) {
  if (value >= 0 || base != 10) return ultoa(value, text, base);
  *text = '-';
  return ultoa(0UL - value, text + 1, base) - 1;
}

char* utoa(unsigned value, char* text, int base) { return ultoa(value, text, base); }

char* itoa(int value, char* text, int base) { return ltoa(value, text, base); }

char* dtostrf(double value, int width, unsigned decimals, char* text) {
  sprintf(text, "%*.*f", width, int(decimals), value);
  return text;
}
