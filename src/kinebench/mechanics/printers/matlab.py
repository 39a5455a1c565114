"""A function file `rhs.m`, as `ode45` takes it in MATLAB and GNU Octave."""

from kinebench.mechanics.model.functions import FUNCTIONS
from kinebench.mechanics.model.spec import Mechanism
from kinebench.mechanics.printers.listing import Syntax, listing_of

_KEYWORDS = (
    "arguments break case catch classdef continue do else elseif end end_try_catch "
    "end_unwind_protect endarguments endclassdef endenumeration endevents endfor endfunction endif "
    "endmethods endparfor endproperties endspmd endswitch endwhile enumeration events for function "
    "global if methods otherwise parfor persistent properties return spmd switch try until "
    "unwind_protect unwind_protect_cleanup while"
)
_OWN_NAMES = "rhs t y dy mass_matrix forces solved pi ans nargin nargout varargin varargout"
_MATLAB = Syntax(
    reserved={*_KEYWORDS.split(), *_OWN_NAMES.split(), *FUNCTIONS},
    prefix="",
    functions={"Absolute": "abs", "Sign": "sign", "Greater": "max", "Lesser": "min"},
    power="^",
)


def as_matlab(mechanism: Mechanism) -> str:
    listing = listing_of(mechanism, _MATLAB)
    slopes = "; ".join(f"{rate}; solved({i})" for i, rate in enumerate(listing.rates, 1))
    start = "; ".join(repr(float(each)) for each in mechanism.start)
    span = f"[0, {float(mechanism.solver.duration)}]"
    lines = [
        "function dy = rhs(t, y)",
        f"% The equations of motion of {listing.title}, derived by Kinebench. In SI units.",
        "% Save this as rhs.m, and solve it with:",
        "%   options = odeset('RelTol', 1e-8, 'AbsTol', 1e-10);",
        f"%   [t, y] = ode45(@rhs, {span}, [{start}], options);",
        "",
        *(f"  {name} = {value};" for name, value in listing.constants),
        *(f"  {name} = y({i});" for i, name in enumerate(listing.state, 1)),
        *(f"  {name} = {value};" for name, value in listing.shared),
        "",
        f"  % {listing.explanation}",
        "  mass_matrix = [",
        *(f"    {', '.join(row)};" for row in listing.matrix),
        "  ];",
        "  forces = [",
        *(f"    {each};" for each in listing.vector),
        "  ];",
        "  solved = mass_matrix \\ forces;",
        f"  dy = [{slopes}];",
        "end",
    ]
    return "\n".join(lines) + "\n"
