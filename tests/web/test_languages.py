"""The page is complete in each of its languages. A failure lists the texts to add or take out."""

import json
import re
import tempfile
import tomllib
from contextlib import chdir
from functools import cache, partial
from pathlib import Path

import pytest
from playwright.sync_api import expect

import kinebench
from tests.support import McapFile, command_here, json_of
from tests.web.sentences import PACKAGE, firmware_sentences, pattern_of, python_sentences
from tests.web.visitor import CATALOG, Server, Visitor, visitor_at

PAGE = PACKAGE / "web" / "page"
LANGUAGES = ("ru", "fr")

STRING = r'"(?:[^"\\\n]|\\.)*"'
TOKEN = re.compile(rf"{STRING}|'(?:[^'\\\n]|\\.)*'|//.*|/\*[\s\S]*?\*/")
PLACEHOLDER = re.compile(r"\{\d\}")
# The same in every language: axes, motors, keys of the keyboard and signs.
SYMBOL = re.compile(r"v?[xy]|M?\d+|[RT]|[-+−.,←→° ]*")
# Texts that reach `t` through a variable: a file, and patterns that each capture some of them.
TABLES = {
    "analyses.js": [r"(?s)const PHRASES = \[(.*?)\];"],
    "gallery.js": [rf"({STRING})\],"],
    "reference.js": [rf"({STRING}),?\s*\]"],
}

FORM_FAULTS = [
    ("robot.diameter", "big"),
    ("robot.diameter", "5 m"),
    ("robot.diameter", "1,200"),
    ("robot.diameter", "1.2.3"),
    ("robot.diameter", "5 px"),
    ("robot.body_mass", "5 px"),
    ("robot.heading", "5 px"),
    ("duration", "5 px"),
    ("ball.vx", "5 px"),
    *((f"robot.motor.{name}", "5 px") for name in ("no_load_speed", "stall_torque", "voltage")),
    *((f"robot.motor.{name}", "5 px") for name in ("rotor_inertia", "stall_current")),
    *((f"robot.battery.{name}", "5 px") for name in ("capacity", "resistance")),
    ("carpet.grip", "500"),
    ("carpet.grip", "5 kg"),
    ("robot.ball_sensor.count", "2.5"),
    ("robot.ball_sensor.active_gaps", "5 px"),
    *(("robot.wheels.angles", f"0; 120; {last}") for last in ("", "0", "500", "a", "5 px")),
    ("robot.wheels.angles", "0; 120; 1,200"),
    ("robot.wheels.distance", "200"),
    ("robot.battery.empty_voltage", "20"),
    ("duration", "24 h"),
    ("field.corner_wall", "100"),
    ("field.goal_width", "120"),
    ("robot.x", "500"),
    ("ball.y", "500"),
    ("ball.x", "-45"),
    ("colour", "red"),
]
SCENARIO_FAULTS = [
    "duration = 30",
    "duration = {}",
    f"duration = {10**101}",
    'duration = "2 h"\nphysics_step = "0.01 ms"',
    'physics_step = "0.1 ms"\nrobot.motor.delay = "2 s"',
    'training = "maybe"',
    'robot.motor.kind = "stepper"',
    'robot.wheels.angles = "60 deg"',
    "robot.wheels.angles = [60, 180, -60]",
    'robot.wheels.angles = ["0 deg", "30 deg", "60 deg"]',
    "robot.wheels.mass = 0\nrobot.motor.rotor_inertia = 0",
    'field.length = "3 m"',
    "durration = 1",
    "seed = 1",
    "step = 1",
    "diameter = 1",
    "zzz = 1",
    "robot = 1",
    "format = 2",
    'rig = "maze"',
    "params = 1",
    "params.KQ = 1",
    'params.KP = "big"',
    'params.KP = "1 m"',
    *(f'{key} = "zzz"' for key in ("extends", "controller", "carpet.preset")),
    *(f'robot.{part}.preset = "zzz"' for part in ("motor", "wheels")),
    "controller = 1",
    'controller = "zzz.py"',
    'controller = "team.toml"',
    'controller = "../elsewhere.py"',
    'extends = "zzz.toml"',
    'extends = "../elsewhere.toml"',
    'extends = "team.toml"',
    "duration",
    "duration =",
    "speed = 0\nspeed = 0",
]
PROGRAM_FAULTS = [
    "pass",
    "return 1",
    "return [0, 0]",
    "return [0, 0, float('nan')]",
    "return [0, 0, 10**400]",
    "return None + 1",
    "return s.ball_angel",
    "return s.gyro",
    "return api.zzz",
    "return s.encoders",
    "return s.gyro_rates",
]
SKETCH_WARNINGS = [
    "The motors never moved. The sketch may be waiting for I²C address 0x28, where nothing "
    "answers; or Serial1, where nothing arrives.",
    "The sketch is still in setup(). One turn of loop() has lasted since 1.5 s.",
    "at 1.5 s, the sketch overflowed its stack.",
    "on the board ring: at 2 s, core 1 gives a mutex that core 0 holds, and so the board restarts.",
    "The SoftwareSerial on pin 3 listens at 9600 baud, 8N1, but ring sends at 57600 baud (in fact "
    "58824), 8N1, inverted.",
    "points.A.x at column 3: this ( is never closed.",
    "--answer motors=3+3: pin 3 stands twice. Take one out.",
    "on the camera eye: UART 3 is wired to nothing.",
    "on the board ring: about 336 of 2048 bytes (16 %)",
    "ring.ino:3: on the board ring: while (!Serial) waits for a computer on USB.",
]
WIRING_PHRASES = [
    "What is on pin 7 (START) of the board ring, which ring.ino:3 reads?",
    "What is on pins 2, 3, …, 9 of the board ring?",
    "halfway between channel 0 on pin A0 of the board ring and channel 1 on pin A0",
    "Nothing is wired to Serial1 of the board ring. What is on I²C address 0x08?",
]
# Studies and fits put these together from parts, or they are one word, so no search finds them.
ASSEMBLED = {
    *("Means", "Candidate", "{0} is sensitive to {1}.", "{0} is most sensitive to {1}."),
    *("{0} failed in {1} of {2} trials.", "Trials also failed for {0}."),
    *("{0} had no {1} in {2} of {3} trials.", "There was also no {0} for {1}."),
    *("{0} never touched the ball in {1} of {2} trials.", "The ball was also missed by {0}."),
    *(
        f"The score is {{0}}{over}, {way}."
        for over in ("", " over all trials")
        for way in ("where higher is better", "where lower is better", "with the highest first")
    ),
    "With {0} it would be high, and with {1} low.",
    "Log a long free decay from a wide swing until it rests.",
    "Log a long free decay with the other joints locked, from a wide swing until it rests.",
    "Log {0} and {1} too.",
    "Its minus sign turns a good result into a bad one.",
    "It rises with {0}, which may be an error or an aim.",
    "Right.",
    # And so does the firmware with these.
    *(f"So {x}." for x in ("the board hangs here", "it times out", "a real Uno hangs here")),
    *("Use one of Serial1 to Serial8.", "Use one of the pins 10 to 13, 50 to 53 and A8 to A15."),
    *(f"{{0}} baud{x}" for x in (", {1}", ", {1}, inverted")),
    *(f"{{0}} baud (in fact {{1}}){x}" for x in (", {2}", ", {2}, inverted")),
}

COMPILED = (
    *("the physics", "the mechanics solver", "the camera", "the board", "the sketch"),
    *("the C library for sketches", "the C++ library for sketches", "the equations"),
    "a further part of the mechanics solver",
)

# Python's own words, which stay in English, and code that reads like prose.
NOT_OURS = re.compile(r"(?<=Error: ).*|(?<=TOML: ).*|def control")
ENGLISH = re.compile(r"(?<![-\w])(is|has|the|to|of|or|and|with|which|not|at|under|nothing)\b")
TWO_WORDS = re.compile(r"(?=\b([A-Za-z]{2,} [a-z]{2,})\b)")
WHOLE_SENTENCE = re.compile(r".*\w \S.*[.?;]")
QUESTION = re.compile(r"[A-Z][a-z]+ .*\?")
SENTENCE_END = re.compile(r"(?<=[.?]) (?=[A-Z])")


@cache
def words(language):
    def without_repeats(pairs):
        keys = [key for key, _ in pairs]
        assert [key for key in set(keys) if keys.count(key) > 1] == []
        return dict(pairs)

    files = (PAGE / "locales" / language).glob("*.json")
    parts = [json.loads(file.read_bytes(), object_pairs_hook=list) for file in files]
    return without_repeats([pair for part in parts for pair in part])


def strings_in(code):
    return {json.loads(each) for each in re.findall(STRING, code)}


def script_texts():
    texts = set()
    for path in [*PAGE.rglob("*.js"), *(PACKAGE / "player").glob("*.js")]:
        code = TOKEN.sub(lambda x: x[0] if x[0][0] == '"' else "", path.read_text("utf-8"))
        # A call's first argument, which may choose between texts.
        for argument in re.findall(rf'\b(?:t|translate)\(((?:{STRING}|[^"(),])*)', code):
            texts |= strings_in(re.sub(rf"[=!]== {STRING}", "", argument))
        if PAGE in path.parents:
            texts |= {each for each in strings_in(code) if re.match(r"[A-Z][a-z']* [.a-z]", each)}
        for pattern in TABLES.get(path.name, []):
            found = re.findall(pattern, code)
            assert found, f"{path.name} no longer has {pattern}"
            texts |= strings_in(" ".join(found))
    return texts


def label_for(key):
    """As `labelFor` in settings.js."""
    name = key.rpartition(".")[2].replace("_", " ")
    return name if len(name) <= 2 else name[0].upper() + name[1:]


def form_texts(hello):
    yield label_for("preset")
    yield from (each["meaning"] for each in hello["readings"])
    for section in hello["form"]:
        yield from (label_for(section["key"]), section["help"])
        for field in section["fields"]:
            yield from (label_for(field["key"]), field["help"], field["unit"], *field["options"])


def server_texts():
    """What a tab of each rig is told."""
    Path("mine.toml").write_text("grip = 1")
    Path("a.toml").write_text(
        'extends = "keeper"\nrobot.battery = true\ncarpet.preset = "mine.toml"'
    )
    Path("b.toml").write_text('extends = "simple-pendulum"')
    soccer, mechanics = (
        Visitor(Server(Path(), Path(x), Path(f"{x}.toml").resolve())) for x in "ab"
    )
    yield from (*form_texts(soccer.heard["hello"]), *form_texts(mechanics.heard["hello"]))
    yield soccer.state["values"]["carpet.grip"]["source"]  # for a value that names none
    yield from (step["title"] for step in mechanics.ask("equations"))
    yield from scene_texts(soccer.state["scene"])


def catalogue_texts():
    shelves = json_of("list")
    for shelf in shelves.keys() - {
        "teams",
        "boards",
        "devices",
    }:  # the page describes none of these
        for entry in shelves[shelf]:
            yield from (entry["about"], *(value["source"] for value in entry["values"]))
    for path in (CATALOG / "scenarios").glob("*.toml"):
        yield from tomllib.loads(path.read_text("utf-8")).get("notes", "").strip().split("\n\n")


def scene_of(result):
    result.save("run.mcap")
    return McapFile("run.mcap").scene


def scene_texts(scene):
    game = scene_of(kinebench.match("chaser", "chaser", on="infrared", seconds=0.1))
    yield from (counter["label"] for counter in scene["counters"] + game["counters"])
    yield from (label for label, _ in scene["legend"])
    yield from (label for _, label in game["calls"])
    for chart in (*scene["charts"], *game["charts"][:2]):
        yield from (chart["title"], chart["unit"], *(each["label"] for each in chart["series"]))
    for name in ("double-pendulum", "bouncing-ball"):
        motion = scene_of(kinebench.run(name, seconds=1))
        yield from (label for _, label in motion["calls"])
        yield from (label for _, label, _ in motion["layers"])
        for chart in motion["charts"]:
            yield from (chart["title"], chart["unit"])


def analysis_texts():
    """The page has the command's table, for which smaller options will do."""
    quick = ("modes", "lyapunov --seconds 9", "poincare --seconds 9", "flip-map --size 8")
    for line in (
        *(f"{each} double-pendulum" for each in (*quick, "potential --x phi")),
        *("modes --about nearest kepler-orbit", "potential kepler-orbit --set potential=-5.5/r^3"),
        *(f"{x} driven-pendulum --vary b=0,9 --periods 64" for x in ("resonance", "bifurcation")),
    ):
        kind, *options = line.split()
        labels = re.findall(r"(?m)^  (\S.*?)  ", command_here("analyze", kind, *options).stdout)
        assert labels, kind
        yield from (re.sub(r"\d+", "{0}", label) for label in labels)


@cache
def needed():
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        texts = {
            *script_texts(),
            *server_texts(),
            *catalogue_texts(),
            *analysis_texts(),
            *ASSEMBLED,
            *(f"Compiling {what}" for what in COMPILED),
        }
    return {text for text in texts if not SYMBOL.fullmatch(text)}


class Learner:
    """Makes mistakes in a folder of its own, and gives what the page is told about each."""

    def __init__(self, root):
        self.folder = root / "team"
        self.folder.mkdir()
        for name in ("team.toml", "team.py"):
            (self.folder / name).touch()
        self.visitor = visitor_at(self.folder, "team.toml", root / "data")

    def write(self, scenario="", program=""):
        for name, text in (("team.py", program), ("team.toml", scenario)):
            if text != (seen := self.visitor.texts.get(name, "")):
                self.visitor.ask("edit", name=name, seen=seen, text=text)

    def refusal(self, request, scenario="", **arguments):
        self.write(scenario)
        with pytest.raises(kinebench.InputError) as refused:
            self.visitor.ask(request, **arguments)
        return str(refused.value)

    def scenario_fault(self, scenario):
        self.write(scenario)
        return (self.visitor.state["problem"] or self.visitor.state["warnings"][0])["text"]

    def program_fault(self, body, header="def control(s, memory, api):", settings=""):
        self.write(f'controller = "team.py"\n{settings}', f"{header}\n    {body}\n")
        heard = self.visitor.heard
        heard.pop("ended", None)
        self.visitor.ask("start", number=1, options={})
        self.visitor.ask("advance", number=1, until=1, ball_at=None, holds_ball=False)
        self.visitor.wait_until(lambda: "ended" in heard)
        self.visitor.ask("reset")
        return heard["ended"]["problem"]["text"]


@pytest.fixture(scope="module")
def learner(tmp_path_factory):
    return Learner(tmp_path_factory.mktemp("team").resolve())


@pytest.fixture(scope="module")
def messages(learner):
    found = [learner.refusal("set_fields", typed={key: typed}) for key, typed in FORM_FAULTS]
    (learner.folder / "taken.toml").touch()
    found += [learner.refusal("save", stem=name) for name in ("a/b", "taken", "_a", "math")]
    found += [learner.program_fault("while True: pass", settings='call_limit = "0.5 s"')]
    found += [learner.program_fault("import os; os._exit(1)")]
    found += [learner.refusal("set_fields", "[", typed={"speed": "1"})]
    found += map(learner.scenario_fault, SCENARIO_FAULTS)
    found += [learner.scenario_fault('controller = "team.py"\nparams.KP = 1')]
    found += map(learner.program_fault, PROGRAM_FAULTS)
    found += [learner.program_fault("pass", f"def {name}():") for name in ("control", "main")]
    # A folder's name may have English words in it.
    return [message.replace(str(learner.folder.parent), "") for message in found]


@pytest.fixture(scope="module")
def open_ended_messages(learner):
    """They end in code or in Python's words, with no full stop."""
    return [learner.scenario_fault("duration = 30 s"), learner.program_fault("return 1 / 0")]


def with_values(text):
    return PLACEHOLDER.sub(lambda place: f"7{place[0][1]}", text)


def translated(page, sentences):
    script = """async (sentences) => {
      const { tMessage } = await import(new URL("web/page/common/language.js", document.baseURI));
      return sentences.map(tMessage);
    }"""
    return dict(zip(sentences, page.evaluate(script, sentences), strict=True))


def left_in_english(page, messages):
    """Each sentence that the page does not translate whole, with what it makes of it."""
    sentences = sorted({x for each in messages for x in SENTENCE_END.split(each.split("\n")[0])})
    left = {}
    for sentence, shown in translated(page, sentences).items():
        ours, rest = NOT_OURS.sub("", sentence), shown
        for foreign in NOT_OURS.findall(sentence):
            rest = rest.replace(foreign, "")
        has_phrase = any(phrase in rest for phrase in TWO_WORDS.findall(ours))
        if shown == sentence or has_phrase or ENGLISH.search(rest):
            left[sentence] = shown
    return left


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_text_has_a_translation(language):
    missing = sorted(text for text in needed() if not words(language).get(text))
    assert not missing, f"Add to a file in locales/{language}:\n" + "\n".join(missing)


@pytest.mark.parametrize("language", LANGUAGES)
def test_translations_keep_their_placeholders(language):
    for key, translation in words(language).items():
        marks = PLACEHOLDER.findall(key)
        assert marks == [f"{{{i}}}" for i in range(len(marks))], key
        assert sorted(PLACEHOLDER.findall(translation)) == marks, key


@pytest.mark.parametrize("language", LANGUAGES)
def test_translations_write_numbers_as_the_files_do(language):
    for key, translation in words(language).items():
        assert all(each in key for each in re.findall(r"\d+,\d+", translation)), key


def test_every_question_of_the_wiring_has_a_translation():
    asked = {x for x in python_sentences(PACKAGE / "arduino" / "wiring") if QUESTION.fullmatch(x)}
    missing = [x for x in asked if not any(map(pattern_of(x).fullmatch, words(LANGUAGES[0])))]
    assert len(asked) > 15 and not missing, "Add to wiring.json:\n" + "\n".join(missing)


@pytest.mark.parametrize(
    "sentences",
    [
        firmware_sentences,
        partial(python_sentences, PACKAGE / "arduino" / "runtime"),
        partial(python_sentences, PACKAGE / "camera"),
    ],
    ids=["firmware", "runtime", "camera"],
)
def test_every_warning_of_a_board_or_a_camera_has_a_translation(sentences):
    told = {x for x in sentences() if WHOLE_SENTENCE.fullmatch(x)}
    keys = [PLACEHOLDER.sub("{}", key) for key in words(LANGUAGES[0])]
    missing = [x for x in told - {*keys} if not any(map(pattern_of(x).search, keys))]
    assert len(told) > 15 and not missing, "Add to locales/:\n" + "\n".join(sorted(missing))


def test_the_languages_have_the_same_keys():
    assert {path.stem for path in (PAGE / "locales").iterdir()} == set(LANGUAGES)
    first, *others = LANGUAGES
    for other in others:
        assert words(first).keys() == words(other).keys()


def test_every_kind_of_quantity_is_among_the_sample_messages(messages):
    code = "".join(path.read_text("utf-8") for path in PACKAGE.rglob("*.py"))
    kinds = re.findall(r'(?m)^[A-Z_]+ = Kind\(\s*"(.+?)"', code)
    assert "length" in kinds
    assert [x for x in kinds if not any(f"unit of {x} (" in each for each in messages)] == []


def test_every_key_is_used(messages, open_ended_messages):
    written = {*python_sentences(), *firmware_sentences()}
    all_written = "\n".join(written)
    # Grammar may need a key to spell out a value, or the words that stand before or after it.
    pieces = {x for each in written for x in each.split("{}") if len(x) >= 12 and " " in x}
    # The wiring puts its phrases together from parts that no search can follow.
    of_wiring = json.loads((PAGE / "locales/ru/wiring.json").read_bytes())
    sent = "\n".join([*messages, *open_ended_messages])

    def is_used(key):
        longest = max(PLACEHOLDER.split(key), key=len).strip(" .")
        if key in needed() or key in of_wiring or (" " in key and longest in all_written):
            return True
        if any(each in key for each in pieces):
            return True
        parts = map(re.escape, PLACEHOLDER.split(key.removeprefix("{0}")))
        return key[-1] in ".?:}" and re.search(".+".join(parts), sent)

    unused = [key for key in words(LANGUAGES[0]) if not is_used(key)]
    assert not unused, "Take out, or add a sample message for:\n" + "\n".join(unused)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_servers_messages_come_out_translated_and_numbers_have_a_point(
    language, messages, open_ended_messages, bench, team
):
    (team / "my.toml").write_text('duration = "0.2 s"')
    tab = bench("my.toml", locale=language)
    left = left_in_english(tab.page, [*messages, *open_ended_messages, *SKETCH_WARNINGS])
    assert not left, "\n".join(f"{sentence} → {shown}" for sentence, shown in left.items())
    # Among so many templates, each of these must be found by its own.
    own = json.loads((PAGE / "locales" / language / "firmware.json").read_bytes())
    filled = {with_values(key): with_values(translation) for key, translation in own.items()}
    assert translated(tab.page, [*filled]) == filled
    untranslated = "the gear is worn and has to go."
    assert left_in_english(tab.page, [untranslated]) == {untranslated: untranslated}
    script = """async (phrases) => {
      const { tPhrase } = await import(new URL("web/page/common/language.js", document.baseURI));
      return phrases.map(tPhrase);
    }"""
    for shown in tab.page.evaluate(script, WIRING_PHRASES):
        assert "ring" in shown and not re.search(r"\b(pins?|board|channel|the|and|on)\b", shown)
    expect(tab.trials).not_to_have_count(0)
    shown = tab.page.locator(".trials td, .torque text, .value, .clock").all_text_contents()
    assert set(re.findall(r"\d([.,])\d", " ".join(shown))) == {"."}
