"""Spell what a file shows by position or by font: raised text, symbols and pictures."""

import hashlib
import re
from typing import Literal

Script = Literal["raised", "lowered"]
Colour = tuple[int, ...]  # red, green and blue, from 0 to 255

WHITE = (255, 255, 255)
RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
TICKS = "☐☑☒✓✔✅✕✖✗✘❌"  # as bullets, they say yes or no
_SCRIPTS = {
    "raised": str.maketrans("0123456789+-−=()n", RAISED_DIGITS + "⁺⁻⁻⁼⁽⁾ⁿ"),
    "lowered": str.maketrans("0123456789+-−=()n", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₙ"),
}
_HAS_SCRIPT_FORMS = re.compile(r"[0-9+\-−=()n, ]+")
_READS_THE_SAME = re.compile(r"st|nd|rd|th|\[.*\]|\W*")

# Fonts whose letters are drawn as other signs, by the letter's code.
_FONTS = {
    "symbol": {code: chr(code) for code in b" !#%&()+,./0123456789:;<=>?[]_{|}"}
    | dict(enumerate("ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", 0x41))
    | dict(enumerate("αβχδεφγηιϕκλμνοπθρστυϖωξψζ", 0x61))
    | dict(enumerate("′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…", 0xA2))
    | {0x2A: "∗", 0x2D: "−", 0xD2: "®", 0xD3: "©", 0xD4: "™", 0xD6: "√", 0xE5: "∑"},
    "wingdings": dict.fromkeys((0x6F, 0x70, 0x71, 0x72, 0xA8), "☐")
    | dict(enumerate("✗✓☒☑", 0xFB))
    | {0x20: " ", 0x6C: "●", 0x6E: "■", 0x76: "❖", 0x78: "☒", 0x9F: "•", 0xA7: "▪"}
    | {0xD8: "➢", 0xDF: "←", 0xE0: "→"},
    "wingdings 2": dict(enumerate("✗✓☒☑☒☒", 0x4F)) | {0x20: " ", 0xA3: "☐"},
}
SYMBOL_FONT = re.compile(r"(?i)symbol|w(?:ing|eb)dings(?: \d)?")


def in_script(text: str, script: Script) -> str:
    """So that 10⁶ is never 106. Unicode lacks most raised letters, and those follow a caret."""
    inner = text.strip()
    if _READS_THE_SAME.fullmatch(inner):
        return text
    if _HAS_SCRIPT_FORMS.fullmatch(inner):
        return text.translate(_SCRIPTS[script])
    sign = "^" if script == "raised" else "_"
    return text.replace(inner, sign + (inner if inner.isalnum() else f"({inner})"))


def symbol(font: str, code: int) -> str:
    """Files store such a letter at its own code, or at that code in the private use area."""
    if code > 0xFF and code >> 8 != 0xF0:
        return chr(code)
    return _FONTS.get(font.lower(), {}).get(code & 0xFF) or f"[{font} {code & 0xFF}]"


def are_alike(colour: Colour, other: Colour) -> bool:
    """Whether text in one could not be read on the other."""
    return max(abs(a - b) for a, b in zip(colour, other, strict=True)) < 12


def fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def picture(description: str, source: str) -> str:
    """The literal for a picture, whose `source` is its address or its fingerprint."""
    return f"![{' '.join(description.split())}]({source})"
