"""Properties of the parser that finds constants in JavaScript and rewrites them.

They hold for broken texts too, and of a rewritten text that only the engine sees.
"""

from hypothesis import given
from hypothesis import strategies as st

from kinebench.soccer.programs.javascript.engine import as_function, new_context
from kinebench.soccer.programs.javascript.outline import Outline

# Each is a whole statement that adds to `x`, with something in it that looks like what it is not.
DECOYS = [
    "// const NO = 1; {",
    "/* const NO = 1 \n } */",
    "x += 'const NO = 1; {\\''.length",
    "x += `${ {a: `}`}.a } const NO = 1; {\n`.length",
    "x += /[/{]const NO = 1;'/.source.length",
    "x += x / 2 + (x) / 4 + [x][0] / 8",
    "if (x) /{/.test('') || x++",
    "{ const NO = 1; x += NO }",
    "for (let NO = 0; NO < 3; NO++) x += NO",
    "for (;;) { x++; break }",
    "for (const n of [1, 2]) for (var i = (() => { x++; return 0 })(); i < n; i++) x++",
    "do x++; while (x < 3)",
    "x += { return: 1, for(a) { a++; return a }, while() { return 2 } }.for(1)",
    "x += { in: 4 }.in / 2 / 1",
    "x += (function () { const NO = 2; return NO })()",
    "x += { while: (a) => a }.while(3)",
    "switch (1) { case 1: { x++ } }",
    "try { null.a } catch { x++ }",
]


def result_of(text):
    return new_context(5).eval(as_function(text, defines_control=False))()


@given(st.lists(st.sampled_from(DECOYS), max_size=6), st.sampled_from(["\n", "\n;", ";\n"]))
def test_rewriting_changes_the_constant_and_nothing_else(decoys, joint):
    def program(value):
        return joint.join(["var x = 1", *decoys, f"const KP = {value}", *decoys, "return x * KP"])

    outline = Outline(program("2 +\n 3"))
    assert [each.name for each in outline.constants()] == ["KP"]
    assert result_of(outline.runnable({"KP": -7})) == result_of(program(-7))
    assert outline.runnable({"KP": -7}).count("\n") == outline.text.count("\n")


@given(st.text("const A=1,;(){}[]`$/*\\'\"\n.", max_size=40))
def test_any_text_has_an_outline(text):
    assert Outline(text).runnable({"A": 2}).count("\n") == text.count("\n")
