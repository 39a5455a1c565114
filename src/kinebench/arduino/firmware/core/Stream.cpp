#include "Stream.h"

#include <ctype.h>

#include "Arduino.h"

int Stream::timedRead() { return timedPeek() < 0 ? -1 : read(); }

int Stream::timedPeek() {
  int next = peek();
  if (next >= 0) return next;
  for (unsigned long start = millis(); next < 0 && millis() - start < _timeout;) next = peek();
  return next;
}

bool Stream::findUntil(const String& target, const String& terminator) {
  unsigned kept = target.length() + terminator.length();
  String seen;
  while (!seen.endsWith(target)) {
    if (!terminator.isEmpty() && seen.endsWith(terminator)) return false;
    int next = timedRead();
    if (next < 0) return false;
    if (seen.length() == kept) seen.remove(0, 1);
    seen += static_cast<char>(next);
  }
  return true;
}

// The characters of the next number, or none. What follows it stays in the stream.
String Stream::number(LookaheadMode lookahead, char ignore, bool has_point) {
  int next = timedPeek();
  while (!isdigit(next) && next != '-' && !(has_point && next == '.')) {
    bool may_skip = lookahead == SKIP_ALL || (lookahead == SKIP_WHITESPACE && isspace(next));
    if (next < 0 || !may_skip) return "";
    read();
    next = timedPeek();
  }
  String text;
  do {
    if (next == '.') has_point = false;
    if (next != ignore) text += static_cast<char>(next);
    read();
    next = timedPeek();
  } while (isdigit(next) || next == ignore || (has_point && next == '.'));
  return text;
}

long Stream::parseInt(LookaheadMode lookahead, char ignore) {
  return number(lookahead, ignore, false).toInt();
}

float Stream::parseFloat(LookaheadMode lookahead, char ignore) {
  return number(lookahead, ignore, true).toFloat();
}

String Stream::collect(size_t limit, int terminator) {
  String text;
  while (text.length() < limit) {
    int next = timedRead();
    if (next < 0 || next == terminator) break;
    text += static_cast<char>(next);
  }
  return text;
}

size_t Stream::fill(void* buffer, size_t count, int terminator) {
  String bytes = collect(count, terminator);
  memcpy(buffer, bytes.c_str(), bytes.length());
  return bytes.length();
}
