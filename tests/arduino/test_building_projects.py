"""Which files make a sketch. Nothing is compiled here."""

import sys

import platformdirs
import pytest

from kinebench import InputError
from tests.arduino.projects import EMPTY, write
from tests.interfaces import EditorFiles, read_program


def names(path, **board):
    """In the order in which they are joined or compiled."""
    return list(read_program(path, **board).by_name())


def values(sketch):
    return {name: constant.value for name, constant in sketch.constants.items()}


@pytest.mark.parametrize("named", ["bot", "bot/bot.ino", "bot/Zeta.ino"])
def test_the_main_tab_comes_first_and_the_others_by_name(folder, named):
    files = {"bot.ino": EMPTY, "Zeta.ino": "", "alpha.ino": "", "a.cpp": "", "b.c": ""}
    write(folder / "bot", files | {"src/deep/c.cpp": "", "old/d.cpp": "", "._bot.ino": "\0"})
    tabs, others = ["bot.ino", "alpha.ino", "Zeta.ino"], ["a.cpp", "b.c", "src/deep/c.cpp"]
    assert names(folder / named) == tabs + others


def test_a_sketch_named_unlike_its_folder_is_found_by_its_setup(folder):
    write(folder / "bot-main", {"a.ino": "// void setup() {}", "striker.ino": EMPTY})
    assert names(folder / "bot-main") == ["striker.ino", "a.ino"]


def test_a_header_that_a_mac_has_named_is_found(folder):
    write(folder, {"bot.ino": '#include "caf\u00e9.h"\n' + EMPTY, "cafe\u0301.h": "int found;"})
    assert "int found;" in read_program(folder / "bot.ino").files.values()


@pytest.mark.parametrize("space", ["\xa0", "\u202f", "\u3000"])
def test_pasted_code_has_its_headers_and_constants(folder, space):
    text = "```cpp\n#include “a.h”\nconst int TOP = −2;\n```".replace(" ", space)
    write(folder, {"bot.ino": text, "a.h": "#define KP 1"})
    assert values(read_program(folder / "bot.ino")) == {"TOP": -2, "KP": 1}


def test_pasted_flags_of_platformio_count(folder):
    settings = "[env:a]\nbuild_flags = –DA=1\xa0-D\xa0B=−2"
    write(folder, {"platformio.ini": settings, "src/main.cpp": EMPTY})
    assert values(read_program(folder)) == {"A": 1, "B": -2}


def test_among_other_sketches_one_takes_only_what_it_uses(folder):
    files = {
        "striker.ino": '#include "pid.h"\nvoid setup() { kick(); }\nvoid loop() {}',
        "keeper.ino": EMPTY,
        "kicker.ino": "void kick() { charge(); }",
        "charger.ino": "void charge() {}",
        "scrap.ino": "void unused() { nonsense }",
        "binary.ino": "\0\0\0\0",
        "pid.h": "",
        "pid.cpp": "",
        "other.cpp": "",
    }
    write(folder, files)
    used = {"striker.ino", "kicker.ino", "charger.ino", "pid.h", "pid.cpp"}
    assert read_program(folder / "striker.ino").by_name().keys() == used
    with pytest.raises(InputError, match=r"several sketches.*keeper\.ino, striker\.ino"):
        read_program(folder)


def test_a_library_is_read_only_if_it_is_included_and_without_its_examples(folder):
    shelf = {
        "Used/src/Used.h": "",
        "Used/src/x/y.cpp": "",
        "Used/examples/e.cpp": "",
        "No/No.h": "",
    }
    write(folder / "shelf", shelf)
    write(folder, {"bot/bot.ino": "#include <Used.h>\n// #include <No.h>\n" + EMPTY})
    for named in ("shelf", "shelf/Used"):
        sketch = read_program(folder / "bot", libraries=(folder / named,))
        assert [path.name for path in sketch.files] == ["bot.ino", "Used.h", "y.cpp"]


PLATFORMIO = """
[env]
build_flags = -DSHARED  ; for both
[base]
build_src_filter = +<*> -<roles/> -<**/*_old.cpp>
[env:striker]
extends = base
build_src_filter = ${base.build_src_filter} +<roles/striker.cpp>
build_flags =
    ${env.build_flags}
    -D GAIN=0.5 -DNAME=\\"ace\\" -O3
[env:keeper]
build_src_filter = -<*> +<roles/keep*.cpp>
"""


@pytest.fixture
def platformio(folder):
    roles = {"src/roles/striker.cpp": EMPTY, "src/roles/keeper.cpp": EMPTY}
    write(folder, roles | {"platformio.ini": PLATFORMIO, "src/a.cpp": "", "src/x/b_old.cpp": ""})
    return folder


def test_an_environment_sets_the_files_and_the_definitions(platformio):
    sketch = read_program(platformio, environment="striker")
    assert list(sketch.by_name()) == ["src/roles/striker.cpp", "src/a.cpp", "platformio.ini"]
    assert values(sketch) == {"SHARED": 1, "GAIN": 0.5}
    assert sketch.main.name == "striker.cpp"


def test_the_environment_follows_from_the_named_file_or_the_default(platformio):
    assert values(read_program(platformio / "src/roles/keeper.cpp")) == {"SHARED": 1}
    write(platformio, {"platformio.ini": "[platformio]\ndefault_envs = keeper\n" + PLATFORMIO})
    assert read_program(platformio / "platformio.ini").main.name == "keeper.cpp"


@pytest.mark.parametrize(
    ("text", "environment", "message"),
    [
        (PLATFORMIO, "", "several environments: striker, keeper"),
        (f"{PLATFORMIO}\n[platformio]\ndefault_envs = Keeper", "", "default_envs has Keeper"),
        (PLATFORMIO, "stiker", "Did you mean striker"),
        ("[env:a]\nbuild_flags = ${this.build_flags}", "", "refers to itself"),
        ("[env:a]\n\nnonsense", "", r"platformio\.ini:3: cannot be read"),
        ("board = uno", "", r"platformio\.ini:1: cannot be read"),
        ("[env:a]\nsrc_filter = -<*>", "", "selects no"),
    ],
)
def test_unclear_settings_are_refused(platformio, text, environment, message):
    write(platformio, {"platformio.ini": text})
    with pytest.raises(InputError, match=message):
        read_program(platformio, environment=environment)


@pytest.mark.parametrize(
    ("named", "environment", "message"),
    [
        ("src/x/b_old.cpp", "", r"b_old\.cpp: .* Add \+<x/b_old\.cpp> to its build_src_filter"),
        ("src/roles/keeper.cpp", "striker", r"keeper\.cpp: The environment striker of .* does not"),
        ("test/spin.cpp", "", r"Add \+<\.\./test/spin\.cpp>"),
        ("src/bench", "striker", r"bench\.ino: .* an \.ino only in src itself"),
        ("src/none.cpp", "striker", "not exist"),
    ],
)
def test_no_other_file_runs_in_place_of_the_named_one(platformio, named, environment, message):
    write(platformio, {"test/spin.cpp": EMPTY, "src/bench/bench.ino": EMPTY})
    with pytest.raises(InputError, match=message):
        read_program(platformio / named, environment=environment)


def test_a_named_program_takes_the_place_of_the_one_that_the_only_environment_builds(folder):
    settings = "[env:a]\nbuild_src_filter = +<a.cpp> +<tools.cpp>"
    programs = {"src/a.cpp": EMPTY, "src/b.cpp": EMPTY, "src/tools.cpp": "int gain = 2;"}
    write(folder, {"platformio.ini": settings, **programs})
    assert names(folder / "src/b.cpp") == ["src/b.cpp", "src/tools.cpp", "platformio.ini"]


def test_environments_that_differ_only_in_their_tabs_need_a_choice(folder):
    settings = "[env:a]\nbuild_src_filter = +<a.ino>\n[env:b]\nbuild_src_filter = +<b.ino>"
    write(folder, {"platformio.ini": settings, "src/a.ino": EMPTY, "src/b.ino": EMPTY})
    assert names(folder / "src/b.ino") == ["src/b.ino", "platformio.ini"]
    with pytest.raises(InputError, match="several environments"):
        read_program(folder)


@pytest.fixture
def home(folder, monkeypatch):
    """A user's home, beside a sketch that needs the library Far."""
    home = folder / "home"
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.delenv("ARDUINO_DIRECTORIES_USER")
    monkeypatch.setattr(platformdirs, "user_documents_path", lambda: home / "Documents")
    monkeypatch.setattr(platformdirs, "user_data_path", lambda: home / "Local")
    text = "#include <Far.h>\n#include <Wire.h>\n#include <vector>\n" + EMPTY
    write(folder, {"bot/bot.ino": text})
    return home


FAR = {
    "Far/src/Far.h": "#define GAIN 2",
    "Far/src/far.cpp": "",
    "Wire/Wire.h": "",
    "STL/vector": "",
}


@pytest.mark.parametrize(
    ("system", "settings", "text", "sketchbook"),
    [
        ("linux", "none", "", "Arduino"),
        ("darwin", ".arduinoIDE/arduino-cli.yaml", "directories: [", "Documents/Arduino"),
        ("win32", ".arduinoIDE/arduino-cli.yaml", "directories: {{}}", "Documents/Arduino"),
        ("linux", ".arduinoIDE/arduino-cli.yaml", "directories:\r\n  user: '{}'", "мои скетчи"),
        ("linux", ".arduino15/arduino-cli.yaml", "\ufeffdirectories:\n    user: {}\n", "cli"),
        ("darwin", "Library/Arduino15/preferences.txt", "a=b\nsketchbook.path={}\n", "a=b"),
        ("win32", "Local/Arduino15/preferences.txt", "sketchbook.path={}\r\n", "Robot"),
    ],
)
def test_the_ides_libraries_come_last(home, monkeypatch, system, settings, text, sketchbook):
    write(home, {settings: text.format(home / sketchbook)})
    write(home / sketchbook / "libraries", FAR)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        sketch = read_program("bot")
    assert [path.name for path in sketch.all_texts()] == ["bot.ino", "Far.h", "far.cpp"]
    assert (list(sketch.by_name()), sketch.constants) == (["bot.ino"], {})


def test_the_page_reads_the_ides_libraries_but_does_not_offer_them(folder, home, monkeypatch):
    monkeypatch.setenv("ARDUINO_DIRECTORIES_USER", str(home))
    write(home / "libraries", FAR)
    files = EditorFiles([folder / "bot"], {})
    assert len(read_program("bot", files).all_texts()) == 3
    assert files.read == [folder / "bot/bot.ino"]


def test_an_installed_library_keeps_its_own_header_that_is_named_like_ours(home, monkeypatch):
    monkeypatch.setenv("ARDUINO_DIRECTORIES_USER", str(home))
    write(home / "libraries", FAR | {"Far/src/Ultrasonic.h": "", "Sonar/NewPing.h": ""})
    includes = "#include <Far.h>\n#include <Ultrasonic.h>\n#include <NewPing.h>\n"
    write(home.parent, {"bot/bot.ino": includes + EMPTY})
    names = {x.name for x in read_program("bot").all_texts()}
    assert "Ultrasonic.h" in names and "NewPing.h" not in names


def test_an_installed_library_that_cannot_be_read_refuses_no_sketch_yet(home, monkeypatch):
    """It may be included under an #if that is off, which only the compiler can tell."""
    monkeypatch.setenv("ARDUINO_DIRECTORIES_USER", str(home))
    write(home / "libraries", FAR | {"Far/src/font.c": "0," * 1_100_000})
    assert len(read_program("bot").all_texts()) == 1


def test_a_stand_in_wins_over_a_download_but_not_over_a_bundled_library(folder):
    files = {
        "platformio.ini": "[env:a]",
        "src/main.cpp": "#include <Wire.h>\n#include <EEPROM.h>\n#include <Rare.h>\n" + EMPTY,
        "lib/Wire/Wire.h": "",
        ".pio/libdeps/a/EEPROM/EEPROM.h": "",
        ".pio/libdeps/a/Rare/src/Rare.h": "",
    }
    write(folder, files)
    assert [path.name for path in read_program(folder).files if path.suffix == ".h"] == [
        "Wire.h",
        "Rare.h",
    ]


def test_from_outside_its_folders_a_sketch_reads_only_code(folder):
    text = '#include "../common/a.h"\n#include "own.csv"\n#include "../common/notes.txt"\n' + EMPTY
    write(
        folder, {"bot/bot.ino": text, "bot/own.csv": "", "common/a.h": "", "common/notes.txt": ""}
    )
    with pytest.raises(InputError, match=r"notes\.txt, which is outside its folder"):
        read_program(folder / "bot")
    assert len(read_program(folder / "bot", libraries=(folder / "common",)).files) == 4


def test_the_page_reads_no_header_outside_its_folder(folder):
    write(folder, {"bot/bot.ino": '#include "../secret.h"\n' + EMPTY, "secret.h": ""})
    with pytest.raises(InputError, match="outside"):
        read_program(folder / "bot", EditorFiles([folder / "bot"], {}))


def test_a_project_of_too_many_files_is_refused(folder):
    write(folder, {"a.ino": EMPTY} | {f"src/{i}.cpp": "" for i in range(500)})
    with pytest.raises(InputError, match="over 500 files"):
        read_program(folder)


def test_a_project_of_too_many_folders_is_refused(folder):
    write(folder, {"a.ino": EMPTY, "src/a.cpp": ""})
    for i in range(2000):
        (folder / "src" / str(i)).mkdir()
    with pytest.raises(InputError, match="over 2000 folders"):
        read_program(folder)


@pytest.mark.parametrize(("name", "message"), [(".", "holds no sketch"), ("a.ino", "not exist")])
def test_a_missing_sketch_is_refused(folder, name, message):
    with pytest.raises(InputError, match=message):
        read_program(folder / name)


def test_a_path_on_the_authors_computer_leads_to_the_same_place_in_the_teams_folder(folder):
    sketch = '#include "C:\\Users\\ana\\Soccer\\shared\\Pins.h"\n' + EMPTY
    write(folder, {"robots/bot/bot.ino": sketch, "shared/pins.h": "const int KICKER = 7;"})
    assert values(read_program(folder / "robots/bot")) == {"KICKER": 7}
