// Formatted text. A stream is a function that takes one character.
#pragma once

#include <kb/libc.h>
#include <stdarg.h>
#include <stddef.h>

typedef struct __file {
  int (*put)(char, struct __file*);
  int (*get)(struct __file*);
  void* udata;
} FILE;

#define EOF (-1)
#define _FDEV_SETUP_READ 1
#define _FDEV_SETUP_WRITE 2
#define _FDEV_SETUP_RW 3
#define FDEV_SETUP_STREAM(put, get, flags) {put, get, 0}
#define fdev_setup_stream(stream, writer, reader, flags) \
  ((stream)->put = (writer), (stream)->get = (reader), (stream)->udata = 0)
#define fdev_set_udata(stream, data) ((stream)->udata = (data))
#define fdev_get_udata(stream) ((stream)->udata)

#define KB_FORMAT(name, place) KB_AVRS_OWN(name) __attribute__((format(printf, place, place + 1)))

KB_BEGIN_C
extern FILE* stdin KB_AVRS_OWN(stdin);
extern FILE* stdout KB_AVRS_OWN(stdout);
extern FILE* stderr KB_AVRS_OWN(stderr);

FILE* fdevopen(int (*put)(char, FILE*), int (*get)(FILE*)) KB_AVRS_OWN(fdevopen);
int fputc(int letter, FILE* stream) KB_AVRS_OWN(fputc);
int fputs(const char* text, FILE* stream) KB_AVRS_OWN(fputs);
int puts(const char* text) KB_AVRS_OWN(puts);
int putchar(int letter) KB_AVRS_OWN(putchar);
int fflush(FILE* stream) KB_AVRS_OWN(fflush);
int printf(const char* format, ...) KB_FORMAT(printf, 1);
int fprintf(FILE* stream, const char* format, ...) KB_FORMAT(fprintf, 2);
int sprintf(char* text, const char* format, ...) KB_FORMAT(sprintf, 2);
int snprintf(char* text, size_t size, const char* format, ...) KB_FORMAT(snprintf, 3);
int vprintf(const char* format, va_list values) KB_AVRS_OWN(vprintf);
int vfprintf(FILE* stream, const char* format, va_list values) KB_AVRS_OWN(vfprintf);
int vsprintf(char* text, const char* format, va_list values) KB_AVRS_OWN(vsprintf);
int vsnprintf(char* text, size_t size, const char* format, va_list values) KB_AVRS_OWN(vsnprintf);
int sscanf(const char* text, const char* format, ...) KB_AVRS_OWN(sscanf);

// A port of the C++ library names these. They have no code, so a call of one is refused.
void clearerr(FILE* stream) KB_AVRS_OWN(clearerr);
int fclose(FILE* stream) KB_AVRS_OWN(fclose);
int feof(FILE* stream) KB_AVRS_OWN(feof);
int ferror(FILE* stream) KB_AVRS_OWN(ferror);
int fgetc(FILE* stream) KB_AVRS_OWN(fgetc);
char* fgets(char* text, int size, FILE* stream) KB_AVRS_OWN(fgets);
size_t fread(void* items, size_t size, size_t count, FILE* stream) KB_AVRS_OWN(fread);
int fscanf(FILE* stream, const char* format, ...) KB_AVRS_OWN(fscanf);
size_t fwrite(const void* items, size_t size, size_t count, FILE* stream) KB_AVRS_OWN(fwrite);
int getc(FILE* stream) KB_AVRS_OWN(getc);
int getchar(void) KB_AVRS_OWN(getchar);
char* gets(char* text) KB_AVRS_OWN(gets);
int putc(int letter, FILE* stream) KB_AVRS_OWN(putc);
int scanf(const char* format, ...) KB_AVRS_OWN(scanf);
int ungetc(int letter, FILE* stream) KB_AVRS_OWN(ungetc);
KB_END_C

#undef KB_FORMAT
