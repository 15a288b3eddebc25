r"""The escapes of JSON and Python strings, told apart from the LaTeX that models leave unescaped.

`\frac` and `\neq` are valid in JSON, as a form feed and a line break, so each escape is judged by the letters after it.
"""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# The commands whose first letter is also an escape.
_COMMANDS = _words("""
    acute aleph alpha amalg angle approx approxeq arccos arccot arccsc arcsec arcsin arctan arg ast asymp atop
    backprime backsim backslash bar barwedge bbox because begin beta beth between bf big bigcap bigcirc bigcup bigg
    biggl biggm biggr bigl bigm bigodot bigoplus bigotimes bigr bigsqcup bigstar bigtriangledown bigtriangleup biguplus
    bigvee bigwedge binom blacksquare blacktriangle bm bmod bold boldsymbol bot bowtie boxdot boxed boxminus boxplus
    boxtimes bra brace brack braket breve bullet bumpeq
    fallingdotseq fbox flat floor footnotesize forall frac frak framebox frown
    nabla natural ncong ne nearrow neg negmedspace negthickspace negthinspace neq newcommand newline nexists ngeq ngeqq
    ngeqslant ngtr ni nleftarrow nLeftarrow nleftrightarrow nLeftrightarrow nleq nleqq nleqslant nless nmid noindent
    nolimits nonumber norm normalsize not notag notin nparallel nprec npreceq nrightarrow nRightarrow nsim nsubset
    nsubseteq nsucc nsucceq nsupset nsupseteq ntriangleleft ntrianglelefteq ntriangleright nu nvdash nvDash nwarrow
    nicefrac
    rangle rank rbrace rbrack rceil real ref restriction rfloor rgroup rhd rho right rightarrow rightarrowtail
    rightharpoondown rightharpoonup rightleftarrows rightleftharpoons rightrightarrows rightsquigarrow risingdotseq rlap
    rm root rrbracket rtimes rvert rVert
    tag tan tanh tau tbinom tensor text textbackslash textbf textcircled textcolor textdegree textit textmu textnormal
    textrm textsc textsf textstyle textsubscript textsuperscript texttt textup tfrac therefore theta thickapprox
    thicksim thickspace thinspace tilde times tiny to top tr triangle triangledown triangleleft trianglelefteq triangleq
    triangleright trianglerighteq tt twoheadleftarrow twoheadrightarrow
    varDelta varepsilon varGamma varinjlim varkappa varLambda varliminf varlimsup varnothing varOmega varphi varPhi
    varpi varprojlim varpropto varPsi varrho varsigma varSigma vartheta vartriangle vdash vDash vdots vec vee veebar
    vert vphantom vspace
""")
_CONTROLS = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_LETTER_OF = {
    spelling: letter
    for letter, control in _CONTROLS.items()
    for spelling in (control, f"\\{letter}", f"\\u{ord(control):04x}")
}
_ESCAPE = re.compile(
    r"(?P<control>\\[abfnrtv]|\\u000[7-9a-dA-D]|[\a-\r])(?P<letters>[a-zA-Z]*)"
    r"|(?P<backslashes>(?:\\\\)++)"
    r"|(?P<units>\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4})"
    r"|\\(?P<python>x[0-9a-fA-F]{2}|U000[0-9a-fA-F]{5}|\n)"
    r"|\\[\"'/]"
)
_MAY_ESCAPE = re.compile(r"[\\\a-\r]")
_RAW_BEGIN = re.compile(r"(?:(?<!\\)\\b|\\u0008|\x08)egin\{")
# What can't continue a command: after a backslash in a matrix, it starts a row.
_ROW_START = re.compile(r"[\s\d\\\a\b+\-(\[&]|[a-zA-Z](?![a-zA-Z])|[a-z]{2} *&(?<!pi&)(?<!pi &)(?<![mn]u&)(?<![mn]u &)")
_RAW_FRAC = re.compile(r"(?:\\f|\\u000[cC]|\f)rac")
_RELATIONS = _words("ne neq ni neg not")
_AFTER_A_VARIABLE = re.compile(r"[_^=]|\d* +=")
_SHELL_WRITE = re.compile(r"\s*(?:cd \S+ && )?(?:echo|printf|cat) ")


def unescape(source: str, *, math: bool, quote: str = '"', python: bool = False) -> str:
    """The value of a string literal, given the text between its quotes. An invalid escape keeps its backslash."""
    if not _MAY_ESCAPE.search(source):
        return source
    raw_rows = math and "egin{" in source and _RAW_BEGIN.search(source) is not None
    shell_write = not math and _SHELL_WRITE.match(source) is not None

    def is_latex(match: re.Match[str], letter: str) -> bool:
        command = letter + match["letters"]
        if letter in "abfv":  # No text holds these control characters on purpose.
            return command in _COMMANDS or (math and len(command) > 1)
        if command not in _COMMANDS:
            return False
        if command in _RELATIONS and _AFTER_A_VARIABLE.match(source, match.end()):
            return command == "not" and math
        if not shell_write:
            return math
        before = source[max(match.start() - 2, 0) : match.start()]
        if letter == "n":
            return command == "neq" and before.endswith((" ", "$"))
        return len(command) > 3 and not before.endswith(("\n", "\t", "\\n", "\\t"))

    def replace(match: re.Match[str]) -> str:
        if control := match["control"]:
            letter = _LETTER_OF[control.lower()]
            if is_latex(match, letter) or (not python and control in ("\\a", "\\v")):
                return f"\\{letter}{match['letters']}"
            return _CONTROLS[letter] + match["letters"]
        if pairs := match["backslashes"]:
            if raw_rows and len(pairs) == 2 and _ROW_START.match(source, match.end()):
                return pairs
            if math and len(pairs) == 2 and _RAW_FRAC.match(source, match.end()):
                return ""  # Escaped by halves: one backslash too many.
            return pairs[: len(pairs) // 2]
        if units := match["units"]:
            return bytes.fromhex(units.replace("\\u", "")).decode("utf-16-be", "surrogatepass")
        if code := match["python"]:
            if not python:
                return match[0]
            return "" if code == "\n" else chr(int(code[1:], 16))
        character = match[0][1]
        escapable = "\"'" if python else '"/' + quote
        return character if character in escapable else match[0]

    return _ESCAPE.sub(replace, source)


def restore(text: str, *, math: bool) -> str:
    """Undo what a decoder did to raw LaTeX in a string."""
    return unescape(text.replace("\\", "\\\\"), math=math)


def restore_latex(text: str) -> str:
    r"""Turn control characters back into the commands they were decoded from: form feed + `rac` into `\frac`."""
    return restore(text, math=True)
