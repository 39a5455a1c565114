// The ESP32's four timers. Each counts up, and has one alarm.
#include "kb/esp32/timers.h"

#include "board/clock.h"
#include "board/link.h"
#include "kb/calls.h"

using namespace kb;

struct hw_timer_t {
  double tick;  // in nanoseconds; 0 while the timer is free
  Nanos since;
  uint64_t count_then, alarm;
  Handler handler;
  bool is_running, is_armed, reloads;
};

namespace {

constexpr int TIMERS = 4;
hw_timer_t timers[TIMERS] = {};

hw_timer_t& checked(hw_timer_t* timer) {
  if (!timer) fail("a timer is used that timerBegin has not given, which restarts the board.");
  return *timer;
}

uint64_t count_of(const hw_timer_t& timer) {
  return timer.count_then + (timer.is_running ? uint64_t((now - timer.since) / timer.tick) : 0);
}

void ring(void* pointer);

void reschedule(hw_timer_t& timer) {
  if (!timer.is_running || !timer.is_armed) return void(stop_timer(&timer));
  uint64_t ticks = timer.alarm - min(timer.alarm, timer.count_then);
  Nanos due = timer.since + Nanos(ceil(ticks * timer.tick));
  schedule(&timer, {ring, &timer}, max(due - now, 0), 0);
}

void ring(void* pointer) {
  hw_timer_t& timer = *static_cast<hw_timer_t*>(pointer);
  if (timer.reloads) {
    // The count went back to 0 at each alarm, however late this call is.
    uint64_t period = max(timer.alarm, 1u), count = count_of(timer);
    timer.since += llround((count - count % period - timer.count_then) * timer.tick);
    timer.count_then = 0;
  }
  timer.is_armed = timer.reloads;
  reschedule(timer);
  if (timer.handler) timer.handler();
}

void set(hw_timer_t& timer, uint64_t count, bool is_running) {
  timer.count_then = count;
  timer.since = now;
  timer.is_running = is_running;
  reschedule(timer);
}

hw_timer_t* begin(int number, double tick) {
  if (number >= TIMERS) return warn("This board has four timers, and no more."), nullptr;
  timers[number] = {tick};
  set(timers[number], 0, true);
  return &timers[number];
}

}  // namespace

hw_timer_t* timerBegin(uint32_t hertz) {
  int number = 0;
  while (number < TIMERS && timers[number].tick) number++;
  return begin(number, double(SECOND) / max(hertz, 1ul));
}

// The divider is of an 80 MHz clock.
hw_timer_t* timerBegin(uint8_t number, uint16_t divider, bool counts_up) {
  if (!counts_up) warn("A timer that counts down is not emulated: it counts up.");
  return begin(number, 12.5 * max(divider, 2));
}

void timerEnd(hw_timer_t* timer) {
  stop_timer(timer);
  checked(timer) = {};
}

void timerStart(hw_timer_t* timer) { set(*timer, count_of(checked(timer)), true); }
void timerStop(hw_timer_t* timer) { set(*timer, count_of(checked(timer)), false); }
void timerWrite(hw_timer_t* timer, uint64_t count) {
  set(*timer, count, checked(timer).is_running);
}

uint64_t timerRead(hw_timer_t* timer) {
  idle(costs.clock, 16 * MICROSECOND);
  return count_of(checked(timer));
}

uint64_t timerReadMicros(hw_timer_t* timer) { return timerRead(timer) * timer->tick / MICROSECOND; }

void timerAlarmWrite(hw_timer_t* timer, uint64_t count, bool reloads) {
  checked(timer).alarm = count;
  timer->reloads = reloads;
  reschedule(*timer);
}

void kb::arm_alarm(hw_timer_t* timer, bool is_armed) {
  checked(timer).is_armed = is_armed;
  reschedule(*timer);
}

void kb::set_alarm_handler(hw_timer_t* timer, Handler handler) { checked(timer).handler = handler; }
