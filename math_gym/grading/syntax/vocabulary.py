"""The spellings of every function, letter and operator, each mapped to one name."""


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {spelling: name for name, spellings in table.items() for spelling in spellings.split()}


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


TRIGONOMETRIC = _words("sin cos tan cot sec csc sinh cosh tanh coth sech csch")

FUNCTIONS = (
    {name: name for name in TRIGONOMETRIC | _words("exp ln log lg floor gcd lcm erf erfc det diag arg log2 log10")}
    | {prefix + name: f"a{name}" for name in TRIGONOMETRIC for prefix in ("a", "ar", "arc")}
    | _spellings(
        {
            "tan": "tg",
            "cot": "ctg",
            "csc": "cosec",
            "atan": "arctg",
            "sqrt": "sqrt",
            "cbrt": "cbrt",
            "abs": "abs fabs",
            "ceil": "ceil ceiling",
            "sign": "sgn sign",
            "max": "max",
            "min": "min",
            "re": "Re",
            "im": "Im",
            "conj": "conj conjugate",
            "!": "factorial",
            "binom": "binomial comb",
            "/": "Rational Fraction",
            "^": "pow",
            "trace": "tr Tr trace",
            "matrix": "Matrix",
            "span": "span Span",
        }
    )
)
FUNCTIONS |= {name.capitalize(): FUNCTIONS[name] for name in ("sin", "cos", "tan", "exp", "log", "sqrt", "abs")}
FUNCTIONS |= {"Max": "max", "Min": "min"}
NAMING_COMMANDS = {name: name for name in _words("dim deg ker sup inf")}
"""Functions that have no value here. They serve to name what an answer is the value of."""
FUNCTIONS_OF_LETTERS = {"Gamma": "gamma", "zeta": "zeta"}
"""Letters that are these functions when a bracket follows."""

GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi "
    "omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
LETTERS = (
    {
        name: name
        for name in _words(f"{GREEK} hbar aleph nabla partial parallel odot Pr Box square varpi wp uparrow downarrow")
    }
    | {f"var{name}": name for name in _words("epsilon theta phi rho sigma kappa Gamma Delta Omega Phi")}
    | _spellings(
        {
            "l": "ell",
            "i": "imath",
            "j": "jmath",
            "hbar": "hslash",
            "Delta": "triangle",
            "mu": "upmu",
            "perp": "perp bot",
        }
    )
)
PLAIN_LETTERS = {name: name for name in _words(f"{GREEK} hbar")} | {"Pi": "pi", "PI": "pi"}
"""Letters that may be spelt out with no backslash."""

OPERATORS = _spellings(
    {
        "*": "ast",
        "·": "cdot bullet centerdot",
        "×": "times",
        "/": "div slash",
        "±": "pm",
        "∓": "mp",
        "≤": "le leq leqslant leqq",
        "≥": "ge geq geqslant geqq",
        "<": "lt textless",
        ">": "gt textgreater",
        "≠": "ne neq",
        "≈": "approx simeq approxeq doteq",
        "∼": "sim thicksim",
        "⇒": "Rightarrow Longrightarrow implies therefore iff Leftrightarrow Longleftrightarrow",
        "⊕": "oplus",
        "⊗": "otimes",
        "⋊": "rtimes",
        "⋉": "ltimes",
        "≀": "wr",
        "∧": "wedge",
        "∨": "vee",
        "∤": "nmid",
        "≡": "equiv",
        "=": "coloneqq triangleq cong",
        "∈": "in",
        "∉": "notin",
        "∝": "propto",
        "∪": "cup sqcup cupdot",
        "⋃": "bigcup",
        "∩": "cap",
        "∖": "setminus backslash smallsetminus",
        "...": "ldots cdots dots dotsc dotsb dotsm",
        "∞": "infty",
        "∅": "emptyset varnothing",
        "°": "circ degree textdegree",
        "'": "prime",
        "|": "vert",
        "‖": "Vert lVert rVert",
        "|(": "lvert",
        "|)": "rvert",
        "mid": "mid",
        ":": "colon",
        "⟨": "langle",
        "⟩": "rangle",
        "⌊": "lfloor",
        "⌋": "rfloor",
        "⌈": "lceil",
        "⌉": "rceil",
        "[": "lbrack",
        "]": "rbrack",
        "\\{": "lbrace",
        "\\}": "rbrace",
        "→": "to rightarrow longrightarrow mapsto",
        "frac": "frac dfrac tfrac cfrac sfrac nicefrac",
        "binom": "binom dbinom tbinom",
        "√": "sqrt",
        "sum": "sum",
        "product": "prod",
        "integral": "int",
        "lim": "lim",
        "over": "over",
        "choose": "choose",
        "mod": "mod bmod",
        "pmod": "pmod",
        "transpose": "top intercal",
        "†": "dagger",
        "blackboard": "mathbb Bbb mathds mathbbm",
    }
)
ACCENTS = _spellings(
    {
        "vec": "vec overrightarrow mathbf boldsymbol bm pmb",
        "hat": "hat widehat",
        "bar": "bar overline",
        "tilde": "tilde widetilde",
        "dot": "dot",
        "ddot": "ddot",
        "cal": "mathcal mathscr",
        "frak": "mathfrak",
    }
)
WORD_COMMANDS = {"lor": "or", "land": "and", "forall": "for"}
UPRIGHT = _words("text textrm textbf textit textnormal texttt textsf textup mbox hbox emph mathrm operatorname mathsf")
TRANSPARENT = _words("boxed fbox underline mathit mathtt mathop mathrel mathbin")
IGNORED = _words(
    "displaystyle textstyle scriptstyle limits nolimits big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr "
    "middle left right rm bf it large Large small hline nonumber enspace thinspace space"
)

RELATIONS = frozenset("=≈∼≠<≤>≥∈∉∝≡≢")
OPENERS = frozenset({"(", "[", "{", "\\{", "⟨", "⌊", "⌈", "|(", "begin"})
CLOSERS = frozenset({")", "]", "}", "\\}", "⟩", "⌋", "⌉", "|)", "end"})

QUALIFIERS = _words("for where with if when whenever provided as at ie attained achieved remark:")
HEDGES = _words(
    "or otherwise else unless except but not no maybe however perhaps possibly probably wrong incorrect guess "
    "alternatively alternative also could might may either instead rather"
)
"""Words by which a remark may offer another answer, or take this one back."""
DESCRIPTIONS = _words(
    "the line circle ellipse parabola hyperbola plane sphere paraboloid cone cylinder curve surface function set "
    "interval disc disk half right left upper lower open closed straight constant polynomial matrix vector point"
)
PARAMETERS = _words("mean variance shape rate scale trials")
"""Of distributions."""
LABELS = PARAMETERS | _words("value radius maximum minimum period amplitude area volume rank nullity slope")
"""Nouns that may name the value after them with no `=`."""
KEYWORDS = QUALIFIERS | _words("and or otherwise else is are")
SHORT_WORDS = _words(
    "or and if is in of for not the all any are but yes odd one two six ten per has was can may let see try set sum "
    "its our day you how so no we it to be ie"
)
"""Runs of two or three letters that are English, not products, unless an operator stands beside them."""

NUMBER_WORDS = {
    word: value
    for value, word in enumerate(
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "  # noqa: SIM905
        "seventeen eighteen nineteen twenty".split()
    )
}
SCALE_WORDS = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
