"""`kinebench fit`, and the files that it writes."""

import json
import tomllib

import numpy as np
import pytest

import kinebench
from benchmarks.fit import write_log
from tests.support import command_here

SPRING = """\
# Our spring
rig = "mechanics"
potential = "k*x^2/2"
dissipation = "c*x'^2/2"

[parameters]
m = "200 g"
k = "0.05 N/cm"  # from the box
c = 0.05

[coordinates]
x = { start = 0.1 }

[points.A]
x = "x"
y = 0
mass = "m"
"""
K, C, M = 8.0, 0.08, 0.2


def ringing(seed, time):
    decay = C / (2 * M)
    x = 0.1 * np.exp(-decay * time) * np.cos(np.sqrt(K / M - decay**2) * time + seed)
    return x + np.random.default_rng(seed).normal(0, 5e-4, len(time))


@pytest.fixture
def lab(folder):
    time = np.arange(0, 8, 0.02)
    (folder / "spring.toml").write_text(SPRING, "utf-8")
    for seed, name in enumerate(("a.csv", "b.csv")):
        write_log(folder / name, {"time_s": time, "x": ringing(seed, time)})
    return folder


def command(line, *more):
    done = command_here("fit", *line.split(), *more)
    return done.returncode, done.stdout, done.stderr


def test_a_fit_prints_json_and_writes_a_marked_file_and_plots(lab):
    (lab / "out").mkdir()
    files = "--out out/fitted.toml --out fit.png --out fit.html"
    status, out, _ = command(f"spring.toml a.csv --free k c --check b.csv --json {files}")
    summary = json.loads(out)
    assert status == 0 and summary["converged"]
    for key, truth in (("k", K), ("c", C)):
        assert summary["values"][key]["low"] < truth < summary["values"][key]["high"]
    assert summary["check_rms"] == pytest.approx(5e-4, rel=0.15)

    assert (lab / "spring.toml").read_text("utf-8") == SPRING
    text = (lab / "out/fitted.toml").read_text("utf-8")
    assert "# Our spring" in text and ' N/cm"  # from the box  # fitted: 0.0' in text
    assert tomllib.loads(text)["parameters"]["m"] == "200 g"
    fitted = kinebench.load("out/fitted.toml").parameters
    assert fitted["k"] == pytest.approx(summary["values"]["k"]["value"], rel=1e-6)
    assert (lab / "fit.png").read_bytes().startswith(b"\x89PNG")
    page = (lab / "fit.html").read_text("utf-8")
    assert "pin down 2 of 2 values" in page and page.count("<img") == 2


def test_a_log_as_a_spreadsheet_saves_it_gives_the_clean_result(lab):
    clean = kinebench.fit("spring.toml", "a.csv", free=["k", "c"]).summary["values"]
    time, x = np.loadtxt("a.csv", delimiter=",", skiprows=1).T
    rows = [
        f"{1000 * t:.0f};{100 * each:.10f}".replace(".", ",")
        for t, each in zip(time, x, strict=True)
    ]
    lines = ["Опыт 3", "t, мс;Сдвиг", *rows[:9], "обрыв", *rows[9:]]
    (lab / "messy.csv").write_text("\r\n".join(lines), "cp1251")
    _, out, err = command("spring.toml messy.csv --free k,c --json --column", "Сдвиг=x (cm)")
    assert "messy.csv: Skipped 1 row" in err
    for key, found in json.loads(out)["values"].items():
        assert found["value"] == pytest.approx(clean[key]["value"], rel=1e-6)


def test_dollars_in_names_stay_text_in_the_plots(lab):
    for old, new in (("a.csv", "a$_$.csv"), ("b.csv", "b$^$.csv"), ("spring.toml", "${x$.toml")):
        (lab / old).rename(lab / new)
    fit = kinebench.fit("${x$.toml", "a$_$.csv", free="k c", check="b$^$.csv")
    fit.save("fit.png")
    fit.save("fit.html")
    assert (lab / "fit.png").read_bytes().startswith(b"\x89PNG")
    assert b"a$_$.csv" in (lab / "fit.html").read_bytes()


def test_a_fit_that_fails_says_so_and_writes_no_model(lab):
    line = "spring.toml a.csv --free c --param k=100 --out x.toml --out x.html"
    status, out, err = command(line, "--column", "x=x (m)")
    assert status == 1 and "did not converge" in err and "95 %" not in out
    assert not (lab / "x.toml").exists()
    page = (lab / "x.html").read_text("utf-8")
    assert "did not converge" in page and "95 % interval" not in page


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("spring.toml a.csv", "--free m k c"),
        ("spring.toml --free k", "Name a log"),
        ("spring.toml a.csv --free kk", "Did you mean k?"),
        ("spring.toml a.csv --free coordinates.x.start", "always fitted"),
        ("spring.toml a.csv --free k=3", "k=LOW..HIGH"),
        ("spring.toml a.csv --free k=3..1", "is empty"),
        ("spring.toml aa.csv --free k", "Did you mean a.csv?"),
        ("spring.toml a.csv --free k --check a.csv", "cannot check it"),
        ("spring.toml a.csv --free k --window 0", "--window is"),
        ("spring.toml a.csv --free k --window 0.05", "Give a window of"),
        ("spring.toml --lifted a.csv --free k", "only a robot"),
        ("spring.toml a.csv --free k --out spring.toml", "stays as it is"),
        ("spring.toml a.csv --free k --out a.gif", ".toml, .png, .html"),
        ("entry a.csv --free grip", "Did you mean carpet.grip?"),
        ("entry a.csv --free robot.encoders.counts_per_turn", "[robot.encoders]"),
        ("entry a.csv --free field.length", "cannot be fitted"),
    ],
)
def test_bad_input_is_refused(lab, line, message):
    status, out, err = command(line)
    assert (status, out) == (2, "") and message in err


def test_a_column_that_no_log_has_is_refused(lab):
    status, _, err = command("spring.toml a.csv --free k", "--column", "xx=x (cm)")
    assert status == 2 and 'Did you mean "x"?' in err
