// There is one memory here, so data "in flash" is read like any other.
#pragma once

#include <stdint.h>
#include <string.h>

#define PROGMEM
#define PGM_P const char*
#define PSTR(text) (text)
#define pgm_read_byte(address) (*(const uint8_t*)(address))
#define pgm_read_dword(address) (*(const uint32_t*)(address))
#define pgm_read_float(address) (*(const float*)(address))
#define pgm_read_ptr(address) (*(void* const*)(address))

#ifdef __cplusplus
// A pointer is a word on an AVR, so tables of strings are read with this too.
extern "C++" template <class T>
uintptr_t kb_read_word(T* const* address) {
  return (uintptr_t)*address;
}
extern "C++" inline uint16_t kb_read_word(const void* address) { return *(const uint16_t*)address; }
#define pgm_read_word(address) kb_read_word(address)
#else
#define pgm_read_word(address) (*(const uint16_t*)(address))
#endif

#define pgm_read_byte_near pgm_read_byte
#define pgm_read_word_near pgm_read_word
#define pgm_read_dword_near pgm_read_dword
#define pgm_read_float_near pgm_read_float
#define memcpy_P memcpy
#define strcat_P strcat
#define strcmp_P strcmp
#define strcpy_P strcpy
#define strlen_P strlen
#define strncpy_P strncpy
#define sprintf_P sprintf
#define snprintf_P snprintf
