"""Reading scenarios: layers, files as people save them, and refusals that say where and how."""

import contextlib
import dataclasses
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kinebench
from tests import reference
from tests.interfaces import Files, as_toml

TEAM = """# Робот нашей команды
duration = "12 с"

[robot]
body_mass = "1,1 кг"  # без колёс
heading = "15°"

[robot.motor]
stall_torque = "2 kg·cm"
"""


def load(folder, text, **options):
    (folder / "team.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return kinebench.load("team.toml", **options)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251"])
def test_any_usual_way_of_saving_reads_the_same(folder, encoding, newline):
    clean = load(folder, TEAM)
    assert (clean.duration, clean.robot.body_mass) == (12, 1.1)
    assert load(folder, TEAM.replace("\n", newline).encode(encoding)) == clean


def test_western_text_is_not_taken_for_cyrillic(folder):
    text = '# à régler après le départ\nrobot.heading = "180 degrés"'
    assert load(folder, text.encode("cp1252")) == load(folder, text)


def test_quotes_and_spaces_from_a_word_processor_read_the_same(folder):
    typeset = re.sub(r'"(.*?)"', r"“\1”", TEAM).replace(" = ", "\u00a0= ")
    assert load(folder, typeset) == load(folder, TEAM)


@pytest.mark.parametrize(
    "text",
    [
        '```toml\nspeed = "1 m/s"\n```',
        'rig = "Soccer"\nspeed = "1 m/s"',
        '\u200e\u3000speed\u2009=\u202f"1 m/s"',
        'about = "команда «Юг»"\nspeed = “1 m/s”',
        'speed = "1 m/s”  # “fast”',
    ],
)
def test_pasted_text_reads_as_meant(folder, text):
    assert load(folder, text).speed == 1


def test_a_name_that_the_locale_cannot_spell_is_still_a_path(folder):
    name = "\udcd1\udc8f"
    (folder / name).mkdir()
    (folder / f"{name}.toml").write_text("speed = 0")
    spec = kinebench.load(f"{name}.toml", set={"board.libraries": [name]})
    assert (spec.speed, spec.board.libraries[0].name) == (0, name)


def test_layers_apply_from_the_base_to_the_options(folder):
    (folder / "club").mkdir()
    (folder / "club" / "bot.py").write_text("def control(s, memory, api): return [0, 0, 0]")
    (folder / "club" / "base.toml").write_text(
        'extends = "football111"\ncontroller = "bot.py"\ncarpet = {grip = 1, side_resistance = 1}'
    )
    spec = load(folder, "extends = 'club\\base.toml'\ncarpet.grip = 2", set={"speed": "3 m/s"})
    assert spec.controller == folder / "club" / "bot.py"
    assert (spec.control_step, spec.carpet.side_resistance, spec.carpet.grip) == (0.002, 1, 2)
    assert spec.speed == 3


def test_a_preset_replaces_the_section_and_keys_beside_it_win(folder):
    options = {"robot.motor.delay": "7 ms", "robot.motor.preset": "pololu-2200"}
    motor = load(folder, '[robot.motor]\nat_zero = "coast"', set=options).robot.motor
    assert (motor.voltage, motor.delay, motor.at_zero) == (6, 0.007, "brake")


def test_a_part_is_fitted_by_its_table_and_taken_off_by_false(folder):
    assert load(folder, "[robot.kicker]").robot.kicker.speed == 2
    assert kinebench.load("football111", set={"robot.kicker": False}).robot.kicker is None


def test_a_loaded_spec_is_frozen_and_can_be_varied():
    spec = kinebench.load("entry")
    assert kinebench.load(spec, set={"carpet.grip": 0.5}).carpet.grip == 0.5
    with pytest.raises(dataclasses.FrozenInstanceError):
        spec.carpet.grip = 0.1


@pytest.mark.parametrize("name", ["entry", "football111"])
def test_the_resolved_scenario_reads_back_as_itself(folder, name):
    spec = kinebench.load(name, set={"robot.heading": "1 rad", "robot.battery": True})
    assert load(folder, as_toml(spec)) == dataclasses.replace(spec, name="team.toml")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[robot.wheels]\ndiameter = 50", '2: robot.wheels.diameter is 50, with no unit.*"50 mm"'),
        ("\n[carpet]\ngripp = 1", "3: carpet.gripp is not a known key. Did you mean carpet.grip"),
        ("[robot]\nmass = '1 kg'", "2: .*Did you mean robot.body_mass"),
        ("[robot]\ngrip = 1", "2: .*Did you mean .*carpet.grip"),
        ("\n[robot.motors]\ndelay = 0", "2: robot.motors .*Did you mean robot.motor"),
        ("\ncarpet = {grip = -1}", "2: carpet.grip is -1. Give a value from 0 to 100"),
        ("carpet.grip = nan", "1: carpet.grip is nan, which is not a number"),
        ("carpet = 'felt'", "1: .*such as carpet.preset"),
        ("carpet.preset = 'felted'", "1: carpet.preset .*Did you mean felt"),
        ("speed = '1 kg'", '1: speed .*"kg" is not a unit of speed'),
        ("training = 'maybe'", "1: .*true or false"),
        ("robot.motor.kind = 'sevro'", "1: .*Did you mean servo"),
        ("robot.ball_sensor.count = 7.5", "1: .*whole number"),
        ("robot.wheels.angles = [60, 180, -60]", '1: .*no unit. Write, say, "60 deg"'),
        ("robot.wheels.angles = ['1 deg', '9 deg']", "1: .*2 values. Give 3 to 8"),
        ("robot.wheels.angles = [0, '90 deg', '360 deg']", "1: .*M1 and M3 in one place"),
        ("[robot]\nx = 0\ny = '1 m'", "3: the robot starts in or behind a wall"),
        ("\nball.x = '-40 cm'", "2: the ball starts inside the robot"),
        ("field.goal_width = '2 m'", "1: field.goal_width is 200 cm"),
        ("duration = '20 h'", "1: .*control steps, over the limit"),
        ("physics_step = '0.01 ms'\nduration = '1 h'", "2: .*physics steps, over the limit"),
        ("\ncontroller = 'nobody.py'", "2: controller: nobody.py does not exist"),
        ('controller = "code\\robot.py"', "1: .*with / in place of"),
        ("\nextends = 'team.toml'", "2: extends leads back to team.toml"),
        ("extends = 'entri'", "1: .*Did you mean entry"),
        ("format = 2", "1: format is 2, but this Kinebench reads format 1"),
        ("rig = 'hockey'", '1: rig is "hockey"'),
        ("\nduration = 30 s", '2: this is not TOML.*Write: duration = "30 s"'),
        ("[carpet]\ngrip = 0,5 # ours", "2: this is not TOML.*Write: grip = 0.5"),
        ("training = True", "1: this is not TOML.*Write: training = true"),
        ("speed = 0\nspeed = 0", "2: .*each key and each .table. once"),
        (b"PK\x03\x04\0\0\0\0\0\0", " is not a text file"),
        (b"# a stray byte in a long comment\0\nspeed = 0", " is not a text file"),
        ("robot.motor.no_load_speed = '1.000 rpm'", "1: .*could mean 1 or 1000"),
        ("[robot]\nextends = 'entry'", "2: .*above the first"),
        ("[robot]\nspeed = 0", "2: .*above the first"),
        ("[robot]\nbody mass = '1 kg'", "2: .*A key is one word"),
        ("robot.wheels.angles = [\n0\n'9 deg'\n]", "3: .*Put a comma"),
        ("a = " + "[" * 5000, " a value is too long or nested too deeply"),
        ("a." * 30_000 + "a = 1", " a key is nested too deeply"),
        ("#" * 300_000, " is over the limit of 256 kB"),
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_a_refusal_names_the_place_and_the_mend(folder, text, expected):
    with pytest.raises(kinebench.InputError, match=f"^team.toml:?{expected}"):
        load(folder, text)


def test_a_fault_in_a_base_names_the_base(folder):
    (folder / "base.toml").write_text("\n\nspeed = 1")
    with pytest.raises(kinebench.InputError, match=r"^base.toml:3: "):
        load(folder, 'extends = "base.toml"')


def test_a_field_outside_the_league_gets_a_warning(folder):
    assert load(folder, "format = 1").warnings == ()
    [warning] = load(folder, '\nfield.length = "20 m"').warnings
    assert warning.startswith("team.toml:2: field.length is 2000 cm, outside")


anything = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=8)
    | st.builds("{} {}".format, st.floats(-9, 999), st.sampled_from(["cm", "ms", "deg", "g", "V"])),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=4,
)
KEYS = [*reference.allowed_values(), *filter(None, reference.settings()), "carpet.preset"]
KEYS += reference.settings(arrays=True)


@settings(max_examples=600)
@given(st.sampled_from(KEYS), anything)
def test_any_value_is_taken_or_refused_by_name(key, value):
    try:
        spec = kinebench.load(set={key: value})
    except kinebench.InputError as error:
        assert str(error).startswith("set: ")
    else:
        assert spec.rows > 1


BOARD = (Path(__file__).parent.parent / "samples" / "board-1.toml").read_bytes()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("// 機能\nint a;", "cp932"),
        ("// 速度表\nint a;", "cp932"),
        ("# モーターを回す", "cp932"),
        ("/* モード－0 */", "cp932"),
        ("// このメソッドはいらないかもしれない", "cp932"),
        ('diameter = "50 мм"', "cp1251"),
        ("# à faire", "cp1252"),
        ("# l’été, “grip”, don’t", "cp1252"),
        ('# the “x”, not y\nheading = "90°"', "cp1252"),
        ("# •••• Données\ntime;angle (°)", "cp1252"),
        ("# ———— Угол, °", "cp1251"),
        ("# «Мотор» — путь\\\n", "cp1251"),
    ],
)
def test_a_comment_in_an_old_code_page_is_read_as_written(folder, text, encoding):
    text = "// The English around it does not count.\n" * 30 + text
    (folder / "robot.ino").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert Files().text(folder / "robot.ino", 9000) == text


def test_a_unit_that_is_misread_is_refused_with_the_way_out(folder):
    with pytest.raises(kinebench.InputError, match="save the file as UTF-8"):
        load(folder, 'robot.motor.voltage = "12 В"'.encode("cp1251"))


SCRAPS = st.sampled_from([*"[]{}=.,\"'#\n\\“θ", "[[", "```", "inf"]).map(str.encode)


@given(st.integers(0, len(BOARD)), st.integers(0, 9), SCRAPS | st.binary(max_size=3))
def test_a_mangled_file_is_loaded_or_refused(folder, start, length, junk):
    with contextlib.suppress(kinebench.InputError):
        load(folder, BOARD[:start] + junk + BOARD[start + length :])


@pytest.mark.parametrize(
    ("count", "padding", "words"), [(22, 0, "over 20 files"), (6, 250_000, "over 1 MB")]
)
def test_a_chain_past_its_limits_is_refused(folder, count, padding, words):
    for n in range(count):
        (folder / f"{n}.toml").write_text(f'extends = "{n + 1}.toml"\n#' + "x" * padding)
    with pytest.raises(kinebench.InputError, match=f"extends makes a chain of {words}"):
        kinebench.load("0.toml")
