// Memory, numbers from text, and sorting.
#pragma once

#include <alloca.h>
#include <kb/libc.h>
#include <stddef.h>

#define RAND_MAX 0x7FFF
#define RANDOM_MAX 0x7FFFFFFF
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1

typedef struct {
  int quot, rem;
} div_t;

typedef struct {
  long quot, rem;
} ldiv_t;

KB_BEGIN_C
__attribute__((noreturn)) void abort(void);
__attribute__((noreturn)) void exit(long status);
int atoi(const char* text);
long atol(const char* text);
long random(void);
void srandom(unsigned long seed);

void* malloc(size_t size) KB_AVRS_OWN(malloc);
void* calloc(size_t count, size_t size) KB_AVRS_OWN(calloc);
void* realloc(void* block, size_t size) KB_AVRS_OWN(realloc);
void free(void* block) KB_AVRS_OWN(free);
long strtol(const char* text, char** end, int base) KB_AVRS_OWN(strtol);
unsigned long strtoul(const char* text, char** end, int base) KB_AVRS_OWN(strtoul);
double strtod(const char* text, char** end) KB_AVRS_OWN(strtod);
double atof(const char* text) KB_AVRS_OWN(atof);
char* dtostrf(double value, signed char width, unsigned char decimals, char* text)
    KB_AVRS_OWN(dtostrf);
// A port of the C++ library names this. It has no code, so a call of it is refused.
char* dtostre(double value, char* text, unsigned char decimals, unsigned char flags)
    KB_AVRS_OWN(dtostre);
char* itoa(int value, char* text, int base);
char* ltoa(long value, char* text, int base);
char* utoa(unsigned value, char* text, int base);
char* ultoa(unsigned long value, char* text, int base);
int rand(void) KB_AVRS_OWN(rand);
void srand(unsigned seed) KB_AVRS_OWN(srand);
void qsort(void* items, size_t count, size_t size, int (*compare)(const void*, const void*))
    KB_AVRS_OWN(qsort);
void* bsearch(const void* key, const void* items, size_t count, size_t size,
              int (*compare)(const void*, const void*)) KB_AVRS_OWN(bsearch);

static inline int(abs)(int x) { return x < 0 ? -x : x; }
static inline long labs(long x) { return x < 0 ? -x : x; }
static inline div_t div(int a, int b) { return (div_t){a / b, a % b}; }
static inline ldiv_t ldiv(long a, long b) { return (ldiv_t){a / b, a % b}; }
KB_END_C
