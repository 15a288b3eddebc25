"""The fixed parts of the page, which hold nothing from a run: markup, styles, scripts and the policy that pins them."""

import base64
import hashlib
import re
from functools import cache
from importlib.resources import files
from string import Template

END = b"</body>\n</html>\n"

_STYLES = ("theme.css", "overview.css", "grid.css", "transcript.css")
_LIBRARIES = ("katex", "markdown-it")
_SCRIPTS = (
    *("dom", "data", "address", "statuses", "search", "math", "spans", "markdown", "views", "text"),
    *("header", "charts", "grid", "differences", "filters", "transcript", "sheet", "main"),
)
# KaTeX logs each character that its fonts lack, and whatever a formula's \message says.
_NO_CONSOLE = "const console = { log() {}, warn() {}, error() {} };"
_FONT_SOURCES = re.compile(r"src:url\((fonts/[\w-]+\.woff2)\)[^;}]*")


def opening() -> bytes:
    policy = [
        "default-src 'none'",
        f"script-src {_hash(_script())}",
        f"style-src {_hash(_style())}",
        "font-src data:",
        "img-src data:",
        "base-uri 'none'",
        "form-action 'none'",
        "require-trusted-types-for 'script'",
    ]
    return Template(_text("page.html")).substitute(policy="; ".join(policy), style=_style()).encode()


def scripts() -> bytes:
    return f"<script>{_script()}</script>\n".encode()


@cache
def _script() -> str:
    ours = "\n".join(_text(f"{name}.js") for name in _SCRIPTS)
    theirs = "".join(
        f"/* {name}\n{_text(f'{name}/LICENSE')}*/\n{_text(f'{name}/{name}.min.js')};\n" for name in _LIBRARIES
    )
    return f'{{\n{_NO_CONSOLE}\n{theirs}}}\n(() => {{\n"use strict";\n{ours}}})();\n'


@cache
def _style() -> str:
    def inline(source: re.Match[str]) -> str:
        font = base64.b64encode(_bytes(f"katex/{source[1]}")).decode()
        return f'src:url(data:font/woff2;base64,{font}) format("woff2")'

    return "\n".join([_FONT_SOURCES.sub(inline, _text("katex/katex.min.css")), *map(_text, _STYLES)])


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _text(name: str) -> str:
    # A browser hashes a script after it has made its line ends alike, and a checkout may have changed them.
    return _bytes(name).decode().replace("\r\n", "\n")


def _bytes(name: str) -> bytes:
    return files("math_gym.run.report").joinpath(f"assets/{name}").read_bytes()
