"""Which files make a sketch. Nothing is compiled here."""

import pytest

from kinebench import InputError
from kinebench.arduino.compiler import folders, source
from kinebench.arduino.compiler.build_folder import staged_names, staged_texts
from kinebench.arduino.compiler.source import read_sketch
from kinebench.core.files.inputs import Files
from kinebench.soccer.spec.board.board import Board
from kinebench.web.files.editor_files import EditorFiles
from tests.arduino.projects import EMPTY, write


def read(path, **board):
    return read_sketch(path, Board(**board), Files())


def names(sketch, paths):
    return [sketch.name_of(path) for path in paths]


@pytest.mark.parametrize("named", ["bot", "bot/bot.ino", "bot/Zeta.ino"])
def test_the_main_tab_comes_first_and_the_others_by_name(folder, named):
    files = {"bot.ino": EMPTY, "Zeta.ino": "", "alpha.ino": "", "a.cpp": "", "b.c": ""}
    write(folder / "bot", files | {"src/deep/c.cpp": "", "old/d.cpp": "", "._bot.ino": "\0"})
    sketch = read(folder / named)
    assert names(sketch, sketch.tabs) == ["bot.ino", "alpha.ino", "Zeta.ino"]
    assert names(sketch, sketch.units) == ["a.cpp", "b.c", "src/deep/c.cpp"]


def test_a_sketch_named_unlike_its_folder_is_found_by_its_setup(folder):
    write(folder / "bot-main", {"a.ino": "// void setup() {}", "striker.ino": EMPTY})
    sketch = read(folder / "bot-main")
    assert names(sketch, sketch.tabs) == ["striker.ino", "a.ino"]


def test_a_header_that_a_mac_has_named_is_found(folder):
    write(folder, {"bot.ino": '#include "caf\u00e9.h"\n' + EMPTY, "cafe\u0301.h": "int found;"})
    assert "int found;" in read(folder / "bot.ino").files.values()


@pytest.mark.parametrize("space", ["\xa0", "\u202f", "\u3000"])
def test_pasted_code_is_straightened_but_its_texts_are_not(folder, space):
    text = "```cpp\n#include “a.h”\nconst int TOP = −2;\n".replace(" ", space)
    kept = 'say("“−”", R"(\n–)", u8R"(\n–)"); // –\n'
    write(folder, {"bot.ino": text + kept + "say(“it’s”, ‘a’);\n```", "a.h": "#define KP 1"})
    sketch = read(folder / "bot.ino")
    assert list(sketch.constants) == ["TOP", "KP"]
    staged = staged_texts(sketch, {})[staged_names(sketch)[sketch.main]]
    assert staged.endswith(f"const int TOP = -2;\n{kept}say(\"it’s\", 'a');\n   \n")


def test_pasted_flags_of_platformio_count(folder):
    settings = "[env:a]\nbuild_flags = –DA=1\xa0-D\xa0B=−2"
    write(folder, {"platformio.ini": settings, "src/main.cpp": EMPTY})
    assert read(folder).defines == {"A": "1", "B": "-2"}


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
    assert read(folder / "striker.ino").by_name().keys() == used
    with pytest.raises(InputError, match=r"several sketches.*keeper\.ino, striker\.ino"):
        read(folder)


def test_a_header_of_the_team_does_not_hide_the_c_library(folder):
    write(folder, {"a.ino": '#include "math.h"\n' + EMPTY, "Math.h": "#include <math.h>"})
    assert read(folder / "a.ino").links == {(folder / "a.ino", '"math.h"'): folder / "Math.h"}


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
        sketch = read(folder / "bot", libraries=(folder / named,))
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
    sketch = read(platformio, environment="striker")
    assert names(sketch, sketch.units) == ["src/a.cpp", "src/roles/striker.cpp"]
    assert sketch.defines == {"SHARED": "1", "GAIN": "0.5", "NAME": '"ace"'}
    assert sketch.constants["GAIN"].value == 0.5
    assert sketch.main.name == "striker.cpp"


def test_the_environment_follows_from_the_named_file_or_the_default(platformio):
    assert read(platformio / "src/roles/keeper.cpp").defines == {"SHARED": "1"}
    write(platformio, {"platformio.ini": "[platformio]\ndefault_envs = keeper\n" + PLATFORMIO})
    assert read(platformio / "platformio.ini").main.name == "keeper.cpp"


@pytest.mark.parametrize(
    ("text", "environment", "message"),
    [
        (PLATFORMIO, "", "several environments: striker, keeper"),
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
        read(platformio, environment=environment)


def test_a_stand_in_wins_over_a_download_but_not_over_a_bundled_library(folder):
    files = {
        "platformio.ini": "[env:a]",
        "src/main.cpp": "#include <Wire.h>\n#include <EEPROM.h>\n#include <Rare.h>\n" + EMPTY,
        "lib/Wire/Wire.h": "",
        ".pio/libdeps/a/EEPROM/EEPROM.h": "",
        ".pio/libdeps/a/Rare/src/Rare.h": "",
    }
    write(folder, files)
    assert [path.name for path in read(folder).links.values()] == ["Wire.h", "Rare.h"]


def test_from_outside_its_folders_a_sketch_reads_only_code(folder):
    text = '#include "../common/a.h"\n#include "own.csv"\n#include "../common/notes.txt"\n' + EMPTY
    write(
        folder, {"bot/bot.ino": text, "bot/own.csv": "", "common/a.h": "", "common/notes.txt": ""}
    )
    with pytest.raises(InputError, match=r"notes\.txt, which is outside its folder"):
        read(folder / "bot")
    assert len(read(folder / "bot", libraries=(folder / "common",)).files) == 4


def test_the_page_reads_no_header_outside_its_folder(folder):
    write(folder, {"bot/bot.ino": '#include "../secret.h"\n' + EMPTY, "secret.h": ""})
    with pytest.raises(InputError, match="outside"):
        read_sketch(folder / "bot", Board(), EditorFiles([folder / "bot"], {}))


@pytest.mark.parametrize(
    ("module", "limit", "message"),
    [(source, "MAX_FILES", "over 3 files"), (folders, "MAX_FOLDERS", "over 3 folders")],
)
def test_a_project_past_a_limit_is_refused(folder, monkeypatch, module, limit, message):
    write(folder, {"a.ino": EMPTY} | {f"src/{i}/x.cpp": "" for i in range(4)})
    monkeypatch.setattr(module, limit, 3)
    with pytest.raises(InputError, match=message):
        read(folder)


@pytest.mark.parametrize(("name", "message"), [(".", "holds no sketch"), ("a.ino", "not exist")])
def test_a_missing_sketch_is_refused(folder, name, message):
    with pytest.raises(InputError, match=message):
        read(folder / name)
