"""An Uno, a Nano and a Mega work sums out as the real ones do.

The expected values are from avr-gcc 5.4, avr-libc 2.0 and Arduino's core 1.8.7, run in simavr.
"""

from pathlib import Path

import pytest

import kinebench
from tests.arduino.projects import assert_warned_as_marked, write

SAMPLE = Path(__file__).parent / "avr_sample"
SAY = "#define SAY(x) Serial.println(x)\n"

# Each is undefined in C++, or differs from a computer's, and sketches do it all the same.
HABITS = {
    "byte(below)": "156",
    "unsigned(below)": "65436",
    "uint32_t(below)": "4294967196",
    "long(below * below * below * below * below)": "-2147483648",
    "1 << (one + 19)": "0",
    "-32768L >> (one + 39)": "-1",
    "int(pow(one + 1, 3))": "7",
    "max(counter++, -1), counter": "2",
    'formatted("%d %d", 70000L, 5)': "4464 1",
    'formatted("%5.1f,%d", below, 7)': "    ?,7",
    'atoi("40000")': "-25536",
    "squared(one + 299)": "24464",
    "in_c(one + 299)": "24464",
    "long(16777216.0 + one)": "16777216",
    "sizeof(Packet)": "5",
    "((Packet*)bytes)->distance": "40",
    "String(-one, HEX)": "ffff",
    "rand()": "16807",
    "pgm_read_word(&TABLE[one])": "2000",
    "(const __FlashStringHelper*)pgm_read_word(&NAMES[one])": "right",
}
HABITS_SKETCH = (
    SAY
    + """
struct Packet { int angle; byte strength; int distance; };
byte bytes[] = {90, 0, 7, 40, 0};
const int TABLE[] PROGMEM = {1000, 2000};
const char LEFT[] PROGMEM = "left", RIGHT[] PROGMEM = "right";
const char* const NAMES[] PROGMEM = {LEFT, RIGHT};
volatile float below = -100.5;
volatile int one = 1;
int counter;
extern "C" int in_c(int);
template <class T> T squared(T x) { return x * x; }
char* formatted(const char* format, ...) {
  static char text[20];
  va_list values;
  va_start(values, format);
  vsnprintf(text, sizeof text, format, values);
  return text;
}
void setup() {
  Serial.begin(2000000);
"""
    + "".join(f"  SAY(({each}));\n" for each in HABITS)
    + "}\nvoid loop() {}\n"
)


@pytest.fixture
def run(folder, capfd):
    def run(files, model="uno", seconds=0.05):
        write(folder / "bot", files)
        settings = {"board.model": model} if model else {}
        summary = kinebench.run(controller="bot", seconds=seconds, set=settings).summary
        lines = capfd.readouterr().err.splitlines()
        return [
            x for x in lines if not x.startswith(("Warning: ", "Building ", "Compiling "))
        ], summary

    return run


def test_generated_programs_print_what_a_real_mega_prints(run):
    sketch = (SAMPLE / "programs.ino").read_text("utf-8")
    printed, _ = run({"bot.ino": sketch}, "mega", seconds=0.2)
    assert printed == (SAMPLE / "printed.txt").read_text("utf-8").splitlines()


def test_habits_that_the_standard_leaves_open_give_the_boards_answers(run):
    in_c = "int unprototyped(); int in_c(int x) { return unprototyped(x); }"
    other = "int unprototyped(int x) { return x * x; }"
    printed, _ = run({"bot.ino": HABITS_SKETCH, "a.c": in_c, "b.c": other})
    assert dict(zip(HABITS, printed, strict=True)) == HABITS


@pytest.mark.parametrize(("model", "shifted"), [("teensy4", "0"), ("esp32", "256")])
def test_other_processors_narrow_a_float_and_shift_in_their_own_way(run, model, shifted):
    body = "SAY(byte(x)); SAY(byte(-x)); SAY(int8_t(x - 100)); SAY(1 << int(x - 260));"
    sketch = f"volatile float x = 300;\nvoid setup() {{ Serial.begin(115200); {body} }}"
    printed, _ = run({"bot.ino": SAY + sketch + "\nvoid loop() {}"}, model)
    assert printed == ["44", "0", "-56", shifted]


def test_each_surprise_is_explained_at_its_line(run):
    sketch = """long product = 367 * 2015;  // 18609
    const int TABLE[] PROGMEM = {1, 2};
    unsigned long fine = millis() + 367L * 2015 + TABLE[1];
    char text[40];
    void deep() { volatile byte frame[3000]; frame[byte(fine)] = 1; }  // would crash
    void setup() {
      int start = millis();  // 32767 ms
      uint16_t on_purpose = millis();
      start += TABLE[start & 1];  // PROGMEM
      start += pgm_read_word(&TABLE[start & 1]) + sprintf(text, "%lu", fine);
      sprintf(text, "%d", fine);  // %ld
      sprintf(text, "%f", 1.5);  // dtostrf
      printf("lost");  // prints nothing
      start = pow(2, start);  // whole number 7
      fine = (start + 40) * 1000;  // passed 32767
      strcpy(text, "text" + (start & 1));  // skips
      if (text[0] == 0xFF) start++;  // never that value
      start += map(1, start, start, 0, 9);  // map divides
      deep();
      for (String grown; grown.concat("0123456789");) start++;  // RAM is full
      analogWrite(3, start & 255);
    }
    void yield() {}
    void loop() {}"""
    printed, summary = run({"bot.ino": sketch})
    assert_warned_as_marked(sketch, summary)
    assert not printed


COUNTED = """#include <Wire.h>
const int PIN = 3;
int only_read = 5, only_set, unused[500];
const byte IN_FLASH[3000] PROGMEM = {1};
long history[%d];
struct Filter { float gain, last; float step(float x) { return last += gain * x; } } filter;
void never_called() { unused[millis()] = Serial.print("never printed"); }
void setup() {
  Serial.begin(115200);
  Wire.begin();
  history[millis()] = only_set = pgm_read_byte(IN_FLASH + micros()) + only_read + PIN;
  Serial.print(F("in flash"));
  Serial.print("in RAM ");
  Serial.println(filter.step(history[micros() & 1]));
}
void loop() {}
"""


def test_a_variable_that_a_handler_changes_is_read_safely_or_warned_of(run):
    sketch = """volatile long count;
    volatile byte small;
    bool flag;
    volatile int turns;
    ISR(TIMER1_OVF_vect) { turns++; }
    void tick() { count++, small++, flag = true; }
    void setup() {
      attachInterrupt(0, tick, RISING);
      analogWrite(3, small);
      analogWrite(3, count);  // a byte at a time
      analogWrite(3, turns);  // a byte at a time
      while (!flag) {}  // not volatile
    }
    void loop() {}"""
    assert_warned_as_marked(sketch, run({"bot.ino": sketch})[1])


def test_sums_take_their_time_and_the_free_ram_can_be_read(run):
    sketch = """volatile float sum;
    extern int __heap_start, *__brkval;
    int free_ram() { int v; return (int)&v - (__brkval ? (int)__brkval : (int)&__heap_start); }
    void setup() {
      Serial.begin(2000000);
      unsigned long start = micros();
      for (int i = 1; i <= 16; i++) sum += atan2(sin(i * 0.39), cos(i * 0.39)) / 3;
      unsigned long middle = micros();
      for (int i = 0; i < 100; i++) sum = map(i, 0, 1023, 0, 255) / (i + 1);
      unsigned long end = micros();
      int before = free_ram();
      void* volatile block = malloc(100);
      Serial.println(middle - start);
      Serial.println(end - middle);
      Serial.println(before);
      Serial.println(before - free_ram());
    }
    void loop() {}"""
    printed, _ = run({"bot.ino": sketch})
    assert [*map(int, printed)] == pytest.approx([7292, 7856, 1820, 102], rel=0.1)


def test_the_order_of_arguments_a_sum_of_squares_and_waits_that_count_turns(run):
    sketch = """struct Source { int next = 1; int read() { return next++; } } port;
    struct Pair { Pair(int a, int b) : both(10 * a + b) {} int both; };
    int pair(int a, int b) { return 10 * a + b; }
    ISR(TIMER2_OVF_vect) { delayMicroseconds(512); }
    volatile int side = 150;
    void setup() {
      Serial.begin(2000000);
      Serial.println(word(port.read(), port.read()), HEX);  // last to the first
      Serial.println(port.read() << 8 | port.read(), HEX);
      port.next = 1;
      Pair made(port.read(), port.read());  // last to the first
      Serial.println(made.both);
      port.next = 1;
      Serial.println(pair(pair(port.read(), port.read()), port.read()));  // last to the first
      Serial.println(sqrt(side * side + side * side));  // passed 32767
      unsigned long start = micros();
      pulseIn(7, HIGH, 16000);
      Serial.println((micros() - start + 500) / 1000);
      TIMSK2 = _BV(TOIE2);
      start = micros();
      delayMicroseconds(15000);
      Serial.println((micros() - start + 500) / 1000);
    }
    void loop() {}"""
    printed, summary = run({"bot.ino": sketch})
    assert printed == ["201", "304", "21", "321", "nan", "11", "20"]
    assert_warned_as_marked(sketch, summary)


def test_ram_is_reported_as_the_ide_does(run):
    _, summary = run({"bot.ino": COUNTED % 300})
    (report,) = summary["ram"]
    assert int(report.split()[1]) == pytest.approx(1598, rel=0.02)
    assert "of 2048 bytes" in report
    assert any("bot.ino:5: " in each and "unstable" in each for each in summary["warnings"])


def test_a_sketch_too_big_for_its_board_is_refused_with_both_sizes(run):
    files = {"bot.ino": COUNTED % 1000}
    with pytest.raises(kinebench.InputError, match=r"bot\.ino:5: .* 4[34]\d\d bytes .* has 2048"):
        run(files)
    assert run(files, "mega")[0] == run(files, model=None)[0] == ["in flashin RAM 0.00"]
    big = "long log_[99000]; void setup() { log_[millis()]++; Serial.print(log_[micros()]); }"
    with pytest.raises(kinebench.InputError, match=r"396\d\d\d bytes .* has 327680"):
        run({"bot.ino": big + "void loop() {}"}, "esp32")


def test_a_scenario_that_names_no_board_runs_what_an_uno_cannot(run):
    sketch = """#include <type_traits>
    long all[20000];
    void setup() { Serial.begin(115200);
    Serial.println(std::extent_v<decltype(all)>); printf("here\\n"); }
    void loop() {}"""
    printed, summary = run({"bot.ino": sketch}, model=None)
    assert printed == ["20000", "here"]
    assert any("bot.ino:1: " in each and "board.model" in each for each in summary["warnings"])
    with pytest.raises(kinebench.InputError, match=r"bot\.ino:1: <type_traits> is part of a"):
        run({"bot.ino": sketch})
