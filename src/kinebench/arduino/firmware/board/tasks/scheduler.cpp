// Each core runs its ready task of the highest priority, and equals take turns at each tick.
//
// The clock never goes back, so two busy cores cannot each have their own. One runs ahead with the
// clock. The other goes on up to SLACK late, and makes that up while the clock stands still. Only
// brief costs are made up so: a delay, a conversion or a transfer ends at its true time.
#if defined(ARDUINO_ARCH_ESP32) || defined(ARDUINO_ARCH_RP2040)

#include "board/tasks/scheduler.h"

#include "board/link.h"
#include "kb/calls.h"
#include "kinebench.h"

extern "C" __attribute__((import_module("kinebench"), import_name("pause"))) void kb_pause();

namespace kb::tasks {

Task all[MAX_TASKS];
Core cores[CORES];
Task* current = all;
int core_number = LOOP_CORE;
uint8_t interrupt_cores;
bool is_scheduling;

namespace {

constexpr Nanos SLACK = 10 * MICROSECOND, BRIEF = MICROSECOND;
// An ESP32's drivers sleep through a longer wait, so lower tasks can run.
constexpr Nanos DRIVER_SLEEP = 20 * MICROSECOND;

// What the host is asked at a pause. It sets `task` back to NONE.
struct Handover {
  static constexpr int32_t NONE = -1;
  int32_t task = NONE, is_new;
} handover = {};

struct Report {
  Task* sender;
  const char* text;
  bool is_fatal;
} report;

Task *stack_owner = all, *all_end = all + 1;
uint64_t turns;
Nanos next_tick, next_due = NEVER;

bool is_idle(const Core& core) { return core.task == &core.idle; }

void hand_over(Task& task) {
  handover = {int32_t(&task - all), task.is_new};
  stack_owner = &task;
  task.is_new = false;
  kb_pause();
}

void deliver_report() {
  if (report.is_fatal) fail(report.text);
  warn(report.text);
}

void switch_stack(Task& task) {
  if (&task == stack_owner && !task.is_new) return;
  hand_over(task);
  while (Task* sender = report.sender) {
    deliver_report();
    report.sender = nullptr;
    hand_over(*sender);
  }
}

bool goes_before(const Task& one, const Task& other) {
  return one.priority != other.priority ? one.priority > other.priority : one.turn < other.turn;
}

void choose(int number) {
  Core& core = cores[number];
  if (!core.must_choose || core.is_masked || core.suspensions) return;
  core.must_choose = false;
  core.task->turn = ++turns;
  core.task->ready_since = now;
  Task* best = &core.idle;
  for (Task* each = all; each < all_end; each++) {
    bool is_free = each->state == State::ready && each != cores[1 - number].task;
    if (is_free && each->core != 1 - number && goes_before(*each, *best)) best = each;
  }
  if (best != core.task) {
    best->busy_until = max(best->busy_until, now);
    best->is_punctual = true;
    best->credit = 0;
  }
  if (is_idle(core) || best == &core.idle) core.idle.fed_at = now;
  core.task = best;
}

void end_waits() {
  next_due = NEVER;
  for (Task* each = all; each < all_end; each++) {
    if (each->state != State::blocked) continue;
    if (each->due <= now) {
      make_ready(*each);
    } else {
      next_due = min(next_due, each->due);
    }
  }
}

// The time by which a core's task must go on.
Nanos deadline(const Core& core) {
  if (is_idle(core)) return NEVER;
  const Task& task = *core.task;
  return task.busy_until + (task.is_punctual || &task == current ? 0 : SLACK);
}

// A handler would spin while the other core is in a critical section, so it waits for that too.
Nanos serve_events_at(Nanos time) {
  interrupts_enabled = true;
  for (int i = 0; i < CORES; i++) {
    if (!cores[i].is_masked) cores[i].unmasked_at = time;
    if (!(interrupt_cores >> i & 1) && !cores[i].critical_depth) continue;
    interrupts_enabled &= !cores[i].is_masked;
    core_number = i;
  }
  next_event = now = time;
  serve_events();
  return next_event;
}

// Returns when it is the calling task's turn again.
void schedule() {
  if constexpr (FAMILY == Family::esp32) check_stack(*current);
  cores[core_number].is_masked = !interrupts_enabled;
  Nanos event = serve_events_at(now);
  while (true) {
    if (now >= next_due) end_waits();
    if (now >= next_tick) {
      next_tick = (now / TICK + 1) * TICK;
      if constexpr (FAMILY == Family::esp32) watch_at_tick();
      for (Core& core : cores) core.must_choose = true;
    }
    int lower = cores[1].task->priority < cores[0].task->priority;
    choose(lower);
    choose(1 - lower);
    event = min(event, min(next_tick, next_due));
    core_number = deadline(cores[1]) < deadline(cores[0]);
    if (deadline(cores[core_number]) <= now) break;
    event = serve_events_at(max(now, min(event, deadline(cores[core_number]))));
  }
  Task& task = *cores[core_number].task;
  if (&task != current && !task.is_punctual) {
    task.credit = min(task.credit + now - task.busy_until, 2 * SLACK);
  }
  current = &task;
  interrupts_enabled = !cores[core_number].is_masked;
  next_event = task.credit ? now : max(now, min(event, deadline(cores[1 - core_number])));
  switch_stack(task);
}

void block(const void* what, Nanos due) {
  current->awaited = what;
  current->due = due;
  current->turn = ++turns;
  next_due = min(next_due, due);
  set_state(*current, State::blocked);
}

}  // namespace

void power_on(uintptr_t stack_top) {
  all[0] = {State::ready, "loopTask", LOOP_CORE, 1, 1};
  all[0].stack_top = stack_top;
  for (int i = 0; i < CORES; i++) {
    cores[i].idle = {State::ready, {'I', 'D', 'L', 'E', char('0' + i)}, i};
    cores[i].task = i == LOOP_CORE ? all : &cores[i].idle;
    cores[i].suspensions = 1;
  }
  cores[0].idle.is_watched = true;
}

void start() {
  for (Core& core : cores) core.suspensions--;
  preempt();
}

void activate() {
  if (is_scheduling) return;
  is_scheduling = true;
  next_tick = (now / TICK + 1) * TICK;
  next_event = now;
  for (Core& core : cores) core.idle.fed_at = core.unmasked_at = now;
}

void pass_time(Nanos span) {
  Task& task = *current;
  if constexpr (FAMILY == Family::esp32) {
    if (task.has_returned) report_return();
  }
  task.busy_until = now;
  now -= span;
  if (span < BRIEF && task.credit) {
    task.credit -= min(task.credit, span);
    if (task.credit) return;
    task.busy_until = now;
  }
  task.is_punctual = span >= BRIEF;
  if (task.driver_depth && span >= DRIVER_SLEEP && can_block()) block(nullptr, task.busy_until);
  schedule();
}

Task& create(void (*function)(void*), void* argument, const char* name, int priority, int core) {
  // The slots are used in turn, so that the handle of a deleted task stays known as such.
  static int slot;
  for (int tries = 0; tries < MAX_TASKS; tries++) {
    slot = slot % (MAX_TASKS - 1) + 1;
    Task& task = all[slot];
    if (task.state != State::deleted || core_of(task) != ANY_CORE) continue;
    task = {State::suspended, "", core, priority, priority, function, argument, true};
    strncat(task.name, name ? name : "", sizeof task.name - 1);
    if (&task >= all_end) all_end = &task + 1;
    activate();
    make_ready(task);
    return task;
  }
  fail("the sketch has over 32 tasks, which is not emulated. Does it make one again and again?");
}

int count() {
  int found = 0;
  for (Task* each = all; each < all_end; each++) found += each->state != State::deleted;
  return found;
}

int core_of(const Task& task) {
  return cores[0].task == &task ? 0 : cores[1].task == &task ? 1 : ANY_CORE;
}

void make_ready(Task& task) {
  task.state = State::ready;
  task.turn = ++turns;
  task.ready_since = now;
  int lower = cores[1].task->priority < cores[0].task->priority;
  Core& core = cores[task.core == ANY_CORE ? lower : task.core];
  core.must_choose |= task.priority > core.task->priority;
}

void set_state(Task& task, State state) {
  activate();
  task.state = state;
  if (core_of(task) != ANY_CORE) cores[core_of(task)].must_choose = true;
}

void set_priority(Task& task, int priority) {
  bool is_lower = priority < task.priority;
  task.priority = priority;
  if (core_of(task) != ANY_CORE) {
    cores[core_of(task)].must_choose |= is_lower;
  } else if (task.state == State::ready) {
    make_ready(task);
  }
}

void update_priority(Task& task) {
  int priority = task.own_priority;
  for (Task* each = all; each < all_end; each++) {
    bool is_waiting = each->awaited_lock && each->awaited_lock->holder == &task;
    if (is_waiting && each->state == State::blocked) priority = max(priority, each->priority);
  }
  set_priority(task, priority);
}

void preempt() {
  if (!is_scheduling || is_in_handler() || !(cores[0].must_choose || cores[1].must_choose)) return;
  current->busy_until = now;
  current->is_punctual = false;
  schedule();
}

void give_way() {
  if (!is_scheduling) return;
  for (Task* each = all; each < all_end; each++) {
    if (each->state == State::ready && core_of(*each) == ANY_CORE &&
        each->core != 1 - core_number) {
      cores[core_number].must_choose |= each->priority >= cores[core_number].task->priority;
    }
  }
  preempt();
}

bool can_block() {
  return interrupts_enabled && !is_in_handler() && !cores[core_number].suspensions;
}

void require_blocking() {
  if (can_block()) return;
  if (FAMILY == Family::rp2040) fail("a handler waits for the other core, which is not emulated.");
  fail(is_in_handler() ? "an interrupt handler waits, and so the board hangs or restarts. In a "
                         "handler, use only calls that never wait, such as the FromISR ones."
                       : "a task waits in a critical section, with interrupts off or before "
                         "setup(), and so the board hangs or restarts. Wait outside of it.");
}

bool wait(const void* what, Nanos due) {
  if (due <= now) return false;
  if (FAMILY == Family::rp2040 && !can_block() && !is_in_handler()) {
    work(costs.clock);  // the SDK's waits need no interrupts
    return true;
  }
  require_blocking();
  block(what, due);
  preempt();
  work(0);  // a task that has just woken is not hurried along in strides
  return true;
}

void wake(const void* what) {
  Task* first = nullptr;
  for (Task* each = all; each < all_end; each++) {
    bool is_waiting = each->state == State::blocked && each->awaited == what;
    if (is_waiting && (!first || goes_before(*each, *first))) first = each;
  }
  if (first) make_ready(*first);
}

void wake_all(const void* what) {
  for (Task* each = all; each < all_end; each++) {
    if (each->state == State::blocked && each->awaited == what) make_ready(*each);
  }
}

void report_at(Task& task, bool is_fatal, const char* format, ...) {
  static char text[400];
  va_list values;
  va_start(values, format);
  vsnprintf(text, sizeof text, format, values);
  va_end(values);
  report = {nullptr, text, is_fatal};
  bool has_stack = &task >= all && &task < all_end && task.state != State::deleted && !task.is_new;
  if (!has_stack || &task == stack_owner) return deliver_report();
  report.sender = stack_owner;
  hand_over(task);
}

}  // namespace kb::tasks

// The linker exports these two from a sketch that has tasks.
extern "C" void* kb_handover_address() { return &kb::tasks::handover; }

extern "C" void kb_run_task() {
  using namespace kb::tasks;
  Task& task = *current;
  task.stack_top = uintptr_t(__builtin_frame_address(0));
  task.function(task.argument);
  // The function has left the stack. Called again, it is stopped at its first line.
  task.has_returned = true;
  kb::next_event = kb::now;
  task.function(task.argument);
}

#endif
