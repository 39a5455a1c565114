"""Sketches are built and run, and judged by what they print."""

from pathlib import Path

import pytest

import kinebench
from tests.arduino.projects import EMPTY, write
from tests.interfaces import EditorFiles, language_of, read_program

SAY = "#define SAY(x) Serial.println(x)\n"
GROWING = (
    "".join(f"#define M{i} M{i + 1} M{i + 1}\n" for i in range(40))
    + "void setup() {{}}\nvoid loop() {{}}\n#define M40 {}\nM0"
)


@pytest.fixture
def printed(folder, capfd):
    def run(files, model="teensy4", root="bot", params=None, **board):
        write(folder / root, files)
        settings = {f"board.{key}": value for key, value in {"model": model, **board}.items()}
        result = kinebench.run(controller=root, seconds=0.1, set=settings, params=params)
        assert "error" not in result.summary
        # Warnings and news of the build are sentences.
        return [line for line in capfd.readouterr().err.splitlines() if " " not in line]

    return run


def built(folder, files, params=None, model="uno"):
    """Build a sketch and run its first step. Gives the results."""
    write(folder / "bot", files)
    settings = {"board.model": model}
    return kinebench.run(controller="bot", seconds=0.004, set=settings, params=params).summary


def compile_here(folder, files, model="uno", **board):
    """For a sketch that is refused, which needs no worker."""
    write(folder / "bot", files)
    scenario = kinebench.load(set={"controller": "bot", "board": {"model": model, **board}})
    disk = EditorFiles([folder], {})
    language = language_of(folder / "bot/bot.ino")
    language.open(language.read(folder / "bot", scenario.board, disk), scenario, disk)


def test_functions_may_be_used_before_they_are_declared(printed):
    main = """
    int first = early(1);
    struct Motor;
    struct Motor { int stop() { return halt(*this); } int speed = 4; };
    void setup() {
      Serial.begin(115200);
      SAY(first); SAY(scaled(2)); SAY(twice(2.5)); SAY(name()); SAY(chosen()); SAY(pick(1.5f));
      SAY(measure()); SAY(Motor().stop());
    }
    int pick(int) { return 1; }
    void loop() {}
    """
    tab = """
    static int early(int x) { return x + 10; }
    int scaled(int x,
               int by = 3) { return x * by; }
    template <class T> T twice(T x) { return 2 * x; }
    const char *name() { return "ace"; }
    int pick(float) { return 2; }
    #ifdef NOT_DEFINED
    Unknown chosen() { if (1) {
    #else
    int chosen() { if (1) {
    #endif
      return 7; } }
    struct Point { int x; };
    int measure() { return length(Point{9}); }
    int length(Point p) { return p.x; }
    int halt(Motor &motor) { return motor.speed; }
    """
    files = {"bot.ino": SAY + main, "more.ino": tab}
    assert printed(files) == ["11", "6", "5.00", "ace", "7", "2", "9", "4"]


def test_a_folder_builds_as_people_leave_it(printed):
    main = """// Нападающий
    #include\u00a0<arduino.h>
    #include "CONFIG.H"
    #include "parts\\\\kick.cpp"
    #include "C:\\Users\\me\\far.h"
    #include "twice.cpp"
    #if 0
    #include <Broken.h>
    #endif
    extern "C" int from_c(void);
    void setup() { Serial.begin(115200); SAY("мяч"); SAY(kick() + FAR + twice() + from_c()); }
    void\u00a0loop() {}
    """
    files = {
        "striker v2.ino": main.replace("\n", "\r\n").encode("cp1251"),
        "config.h": SAY.encode("utf-16"),
        "parts/kick.cpp": "int kick() { return 1; }",
        "parts/far.h": "#pragma once\n#include <far.h>\n#define FAR 20",
        "twice.cpp": "int twice() { return 300 + LOW; }",
        "plain.c": "int from_c(void) { int class = 4000; return class; }",
        "libraries/Broken/Broken.h": "",
        "libraries/Broken/Broken.cpp": "nonsense",
    }
    assert printed(files, root="мой робот (2)") == ["мяч", "4321"]


def test_pasted_code_is_straightened_but_its_texts_are_not(printed):
    """Nor does the team's Math.h hide the C library's: it would include itself without end."""
    sketch = """```cpp
#include\xa0“math.h”
const\u202fint\u3000TOP = −2;
void setup() {
  Serial.begin(115200);
  SAY(TOP); SAY("“−”"); SAY(R"(a\n–)"); SAY((const char *)u8R"(b\n–)"); // –
  SAY(“it’s”); SAY(‘c’);
}
void loop() {}
```"""
    files = {"bot.ino": sketch, "Math.h": "#include <math.h>\n" + SAY}
    assert printed(files) == ["-2", "“−”", "a", "–", "b", "–", "it’s", "c"]


def test_platformio_builds_its_libraries_and_takes_params(printed):
    files = {
        "platformio.ini": '[env:a]\nbuild_flags = -DBASE=1 -Iextra -DNAME=\\"ace\\"',
        "src/main.cpp": """#include <Arduino.h>
            #include <Drive.h>
            #include "say.h"
            #include <vector>
            using namespace std;
            const byte FIRST = 0;
            void setup() {
              Serial.begin(115200); SAY(drive()); SAY(vector<int>{BASE}[FIRST]); SAY(NAME);
            }
            void loop() {}""",
        "extra/say.h": SAY,
        "include/config.h": "#define gain 0.5\nconst int STEP = 2;",
        "lib/Drive/Drive.h": "float drive();",
        "lib/Drive/Drive.cpp": '#include "config.h"\nfloat drive() { return gain / 2 + STEP; }',
    }
    assert printed(files, params={"gain": 3, "STEP": 10, "BASE": 5}) == ["11.50", "5", "ace"]


def test_a_bundled_library_wins_unless_it_needs_the_chip(folder, printed):
    files = {
        "bot.ino": """#include <Wire.h>
            #include <Servo.h>
            void setup() { Serial.begin(115200); Serial.println(OURS); Wire.begin(); }
            void loop() {}""",
        "../shelf/Servo/Servo.h": "#define OURS 5",
        "../shelf/Wire/Wire.h": "struct TwoWire { void begin(); }; extern TwoWire Wire;",
        "../shelf/Wire/Wire.cpp": '#include "Wire.h"\nvoid TwoWire::begin() { ISR(TWI_vect); }',
    }
    assert printed(files, libraries=["shelf"]) == ["5"]
    board = {"model": "teensy4", "libraries": ["shelf"]}
    summary = kinebench.run(controller="bot", seconds=0.004, set={"board": board}).summary
    [warning] = (each for each in summary["warnings"] if "cannot be built" in each)
    assert "Wire.cpp:2: Wire cannot be built here" in warning
    assert "TWI_vect" in warning


def test_a_sketchs_own_error_is_not_hidden_by_a_replaced_librarys(printed):
    files = {
        "bot.ino": "#include <Servo.h>\nvoid setup() { Serial.nothing(); }\nvoid loop() {}",
        "libraries/Servo/Servo.h": "#error only for a real chip",
    }
    with pytest.raises(kinebench.InputError, match=r"bot\.ino:2: .*nothing") as caught:
        printed(files)
    assert "only for a real chip" in caught.value.others[-1].message


def test_only_a_flag_of_the_whole_build_sizes_a_serial_buffer(folder, capfd):
    files = {
        "platformio.ini": "[env:a]\nbuild_flags = -D SERIAL_RX_BUFFER_SIZE=256\n"
        "  -D SERIAL_TX_BUFFER_SIZE=128 -D SERIAL1_RX_BUFFER_SIZE=16\n"
        "build_src_flags = -D _SS_MAX_RX_BUFF=128",
        "src/main.cpp": """#include <Arduino.h>
            #define SERIAL2_RX_BUFFER_SIZE 512
            void setup() {
              Serial.begin(115200); Serial1.begin(115200); delay(100);
              Serial.println(Serial1.available()); Serial.println(Serial1.availableForWrite());
            }
            void loop() {}""",
    }
    write(folder, files | {"talker.py": "def send(s, memory, api): return bytes(100)"})
    board = {"model": "mega", "devices": [{"file": "talker.py", "serial": 1, "every": "20 ms"}]}
    result = kinebench.run(controller="src/main.cpp", seconds=0.12, set={"board": board})
    assert [x for x in capfd.readouterr().err.splitlines() if x.isdigit()] == ["255", "127"]
    warnings = "\n".join(result.summary["warnings"])
    assert "main.cpp:2: This #define changes no buffer" in warnings
    assert "SERIAL1_RX_BUFFER_SIZE in platformio.ini means nothing to the mega" in warnings
    assert "_SS_MAX_RX_BUFF in platformio.ini does not reach the core" in warnings


def test_a_replaced_library_keeps_what_we_have_no_version_of(folder, printed):
    files = {
        "bot.ino": """#include <Pan.h>
            #include <Pixy2.h>
            Pixy2 eye;
            void setup() { Serial.begin(115200); Serial.println(centre()); }
            void loop() {}""",
        "../Pixy2/Pixy2.h": "struct Pixy2 {};",
        "../Pixy2/Pan.h": "int centre();",
        "../Pixy2/Pan.cpp": "int centre() { return 500; }",
        "../Pixy2/Buzzer.cpp": "#include <soc/buzzer.h>\nint elsewhere() { return 1; }",
    }
    assert printed(files, libraries=["Pixy2"]) == ["500"]
    files["../Pixy2/Pan.cpp"] = "int elsewhere();\nint centre() { return elsewhere(); }"
    with pytest.raises(kinebench.InputError, match=r"(?s)elsewhere.*Buzzer\.cpp:1: Pixy2 cannot"):
        printed(files, libraries=["Pixy2"])


def test_every_missing_header_is_listed_at_once(folder, monkeypatch):
    monkeypatch.setenv("ARDUINO_DIRECTORIES_USER", str(folder / "book"))
    many = "".join(f"#include <Lost_{i}.h>\n" for i in range(25))
    files = {
        "bot.ino": "#include <TimeLib.h>\n#ifndef SECS_PER_MIN\n#error old\n#endif\n"
        "#if __has_include(<Optional.h>)\n#include <Optional.h>\n#endif\n"
        '#include <Installed.h>\n#include <Deep.h>\n#include "pins.h"\n' + EMPTY,
        "other.cpp": "#include <TimeLib.h>\n" + many,
        "../book/libraries/Installed/Installed.h": "",
        "../book/libraries/Installed/Installed.cpp": "#include <Needed.h>",
        "../shelf/Deep-main/Deep-main/src/Deep.h": "",
    }
    with pytest.raises(kinebench.InputError) as caught:
        compile_here(folder, files, "teensy4", libraries=["shelf"])
    deep, own, *lost, needed = caught.value.others
    assert (caught.value.line, deep.line, own.line, len(lost)) == (1, 9, 10, 25)
    assert 'Install "Time" in the Arduino IDE' in caught.value.text
    assert f"seems to be in {Path('shelf/Deep-main/Deep-main')}: add" in deep.message
    assert "put it beside the sketch" in own.message
    assert f'"Lost 24" in the Arduino IDE, or put it in {Path("bot/libraries")}' in lost[-1].message
    assert (Path(needed.file).name, needed.code) == ("Installed.cpp", "#include <Needed.h>")


def test_a_named_file_that_an_if_switches_off_is_refused(folder):
    roles = {f"src/{x}.cpp": f"#ifdef {x.upper()}\n{EMPTY}#endif" for x in ("striker", "keeper")}
    write(folder, roles | {"platformio.ini": "[env:a]\nbuild_flags = -DKEEPER"})
    settings = {"board.model": "teensy4"}
    kinebench.run(controller="src/keeper.cpp", seconds=0.004, set=settings)
    with pytest.raises(kinebench.InputError, match=r"striker\.cpp: An #if switches"):
        kinebench.run(controller="src/striker.cpp", seconds=0.004, set=settings)


def test_what_gcc_lets_pass_builds_and_does_the_same(printed):
    sketch = """
    enum Side { LEFT, RIGHT };
    struct Pid { int Pid::run(int x = 3); };
    int Pid::run(int x = 3) { return x; }
    const TOP = 5;
    constexpr double ROOT = sqrt(4.0);
    int time = 6, index, gamma;
    int side(Side s) { return s; }
    int first(char *text) { return text[0]; }
    int forgetful() { SAY("in"); }
    String silent() { SAY("out"); }
    int bare() { return; }
    int over(int) { return 1; }
    int over(int32_t) { return 2; }
    void setup() {
      Serial.begin(115200);
      register int n = 2;
      asm volatile("nop\\n\\tnop" ::: "memory"); asm(".global _printf_float");
      byte narrowed[] = {n, 2.5};
      int sized[n] = {7};
      const char *word = "A";
      Side s = 1;
      SAY(Pid().run() + TOP + ROOT + time + index++ + gamma++);
      SAY(narrowed[1] + sized[0] + sized[1]);
      SAY(s + side(1) + first(word) + over(0L));
      forgetful(); silent(); bare();
      switch (n) { case 1: const int a = 1, b = 2; break; case 2: int c = 8; SAY(c); default: ; }
    }
    void loop() {}
    """
    assert printed({"bot.ino": SAY + sketch}) == ["16.00", "9", "69", "in", "out", "8"]


def test_an_empty_endless_loop_is_kept_and_found_in_its_tab(printed):
    files = {
        "bot.ino": "void setup() { halt(); }\nvoid loop() {}",
        "tab.ino": "void halt() {\nfor (;;);\n}",
    }
    with pytest.raises(kinebench.RunError, match=r"tab\.ino:2: .*never yields"):
        printed(files)


ARITHMETIC = """
#define PRODUCT 367 * 2015
int a = 367, b = 2015;
byte high = 0xFF, low = 0x38;
void setup() {
  Serial.begin(115200);
  SAY(PRODUCT); SAY(a * b); SAY((long)a * b); SAY(high << 8 | low);
  int i = 32767; SAY(i++); SAY(i); i -= 1; SAY(i);
  unsigned u = 0; SAY(--u); SAY((5L - u) / 2);
  int32_t wide = 100000; int cut = wide; SAY(wide * 2); SAY(cut);
  uint16_t small = 1; SAY(small - 2);
  int nearest = INT_MAX; SAY(nearest == 32767);
}
void loop() {}
"""


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("uno", "18609 18609 739505 -200 32767 -32768 32767 65535 -32765 200000 -31072 65535 1"),
        ("teensy4", "739505 739505 739505 65336 32767 32768 32767 4294967295 3 200000 100000 -1 0"),
    ],
)
def test_an_int_wraps_as_on_the_board(printed, model, expected):
    assert printed({"bot.ino": SAY + ARITHMETIC}, model) == expected.split()


def test_a_fraction_for_a_whole_constant_is_warned_of_with_its_line(folder):
    warnings = built(folder, {"bot.ino": f"const int STEP = 2;\n{EMPTY}"}, {"STEP": 2.4})[
        "warnings"
    ]
    assert any("bot.ino:1: " in each and "2.4 becomes 2" in each for each in warnings)


def test_a_library_may_take_the_macro_round_away(printed):
    code = "#undef round\nvoid setup() { Serial.println(std::round(2.6)); }\nvoid loop() {}"
    assert printed({"bot.ino": code}) == ["3.00"]


def test_a_program_with_its_own_main_and_its_own_macros_builds_beside_our_libraries(printed):
    code = """#include <Arduino.h>
#define CCC_SIG1 1
#undef constrain
#include <Pixy2.h>
#include <Servo.h>
#include <Wire.h>
void take() {}
void count(byte) {}
int main() {
  init();
  Serial.begin(9600);
  Wire.onReceive(take), Wire.onReceive(count), Wire.onReceive(NULL);
  Serial.println(CCC_SIG1 | CCC_SIG3);
  while (true) delay(10);
}"""
    assert printed({"robot.cpp": code}, "mega") == ["5"]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("void f() {\n  int x = 1\n}", r"tab\.ino:2: expected ';'.*\n    int x = 1$"),
        ("void f() { g(); }\n\nvoid g(Nope x) {}", r"tab\.ino:3: unknown type name 'Nope'"),
        ("void f() { h(); }\nvoid g() { if (1) {\n}\nvoid h() {}", r"tab\.ino:4: function def"),
        ('\n#include "bad.h"', r"bad\.h:3: use of undeclared identifier 'oops'"),
        ("\n#include <Nowhere.h>", r"tab\.ino:2: The library or header Nowhere\.h .*libraries ="),
        ('#include "/no/such.h"', r"tab\.ino:1: The library or header /no/such\.h is missing"),
        ("#include <avr/sleep_modes.h>", r"tab\.ino:1: avr/sleep_modes\.h works the chip's own"),
        ("void f() {\nUCSR0B = 1; }", r"tab\.ino:2: UCSR0B is a register.*Use the Arduino calls"),
        ('void f() {\nasm volatile("sbi 5, 3"); }\nint x = (f(), 1);', r"tab\.ino:2: Assembly"),
        ("\nint lost();\nint x = lost();", r"tab\.ino:2: lost\(\) is declared, but no file"),
        ("ISR(USART_RX_vect) {}", r"tab\.ino:1: USART_RX_vect is misspelt, or is not emulated"),
        ("ISR(TIMER0_OVF_vect) {}", r"tab\.ino:1: TIMER0_OVF_vect is the core's own"),
        ("int x = PORTA;", r"tab\.ino:1: PORTA does not exist .* has it: mega\."),
        ("#include <Near.h>", r"tab\.ino:1: Near\.h is missing. It seems to be in Libs.N:"),
        (
            "int all[9000000], x = all[millis()] = Serial.print(all[5]);",
            r"tab\.ino:1: array is too large",
        ),
        ('#line 9 "C:\\\\bot.ino"\nint x = oops;', r"tab\.ino:2: use of undeclared"),
        ("#include <Arduino_FreeRTOS.h>", r"tab\.ino:1: \S+ is not emulated\. An ESP32 has"),
        ("int x = xQueueCreateSet(2);", r"tab\.ino:1: xQueueCreateSet is misspelt, or is not emu"),
        ("#error Pick a role", r"tab\.ino:1: Pick a role"),
        ("delay(5);", r"tab\.ino:1: .*outside"),
    ],
)
def test_an_error_names_the_file_the_line_and_the_mend(folder, code, message):
    files = {
        "bot.ino": EMPTY,
        "tab.ino": code,
        "bad.h": "\n\nint y = oops;",
        "../Libs/N/Near.h": "",
    }
    with pytest.raises(kinebench.InputError, match=rf"^bot.{message}") as caught:
        compile_here(folder, files)
    assert "user-" not in str(caught.value)


@pytest.mark.parametrize(
    ("name", "use", "models"),
    [
        ("elapsedMillis", "elapsedMillis waited", "teensy4, teensy35, teensy40"),
        ("pinPeripheral", "pinPeripheral(3, {})", "m0, xiao, zero"),
        ("PH0", "pinMode(PH0, INPUT)", "blackpill, blackpill-usb, mega, nucleo"),
        ("ledcWrite", "ledcWrite(0, 1)", "esp32, esp32s3"),
        ("A15", "analogRead(A15)", "esp32, esp32s3, mega, teensy4, teensy35"),
    ],
)
def test_what_only_other_boards_have_is_refused_with_their_names(folder, name, use, models):
    files = {"bot.ino": f"void setup() {{\n{use}; }}\nvoid loop() {{}}"}
    words = f'{name} does not exist on board.model "uno". .* has it: {models}\\.'
    with pytest.raises(kinebench.InputError, match=words) as caught:
        compile_here(folder, files)
    assert (Path(caught.value.source).name, caught.value.line) == ("bot.ino", 2)


def test_a_missing_loop_and_a_double_definition_are_named(folder):
    with pytest.raises(kinebench.InputError, match=r"bot\.ino: The sketch has no loop\(\)"):
        built(folder, {"bot.ino": "void setup() {}"})
    with pytest.raises(kinebench.InputError, match=r"speed is defined twice, in a\.cpp and bot"):
        compile_here(folder, {"bot.ino": "int speed;\n" + EMPTY, "a.cpp": "int speed;"})


def test_unsaved_text_is_what_gets_built(folder):
    write(folder, {"bot/bot.ino": EMPTY})
    files = EditorFiles([folder], {folder / "bot/bot.ino": "#error unsaved"})
    source = read_program(folder / "bot", files)
    with pytest.raises(kinebench.InputError, match="unsaved"):
        language_of(source.main).open(source, kinebench.load(), files)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ('#define FILE "{}"\n#include FILE', "missing"),
        ('char all[] = {{\n#embed "{}"\n}};', "missing"),
        ('#define HASH #\nHASH include "{}"', "missing"),
        ('\nasm(".inc" "bin \\"{}\\"");', "Assembly"),
        ('void f() {{ asm("nop");\nasm(".incbin \\"{}\\""); }}', "Assembly"),
    ],
)
def test_the_compiler_reads_no_other_file(folder, code, message):
    write(folder, {"private.h": "int hidden;"})
    sketch = code.format((folder / "private.h").as_posix()) + "\n" + EMPTY
    with pytest.raises(kinebench.InputError, match=rf"bot\.ino:2: .*{message}"):
        compile_here(folder, {"bot.ino": sketch}, model="teensy4")


@pytest.mark.parametrize(
    ("last", "words"),
    [("", "150 MB of memory"), ("x" * 1000, "write over 20 MB")],
    ids=["memory", "output"],
)
def test_a_macro_that_grows_without_end_is_refused(folder, last, words):
    with pytest.raises(kinebench.InputError, match=rf"grows\.cpp: .*{words}.*grows without end"):
        built(folder, {"grows.cpp": GROWING.format(last)})
