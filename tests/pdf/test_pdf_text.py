"""Glyphs, garbled text and hyphens, on pages with a trivial layout."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scirel.pdf.backends.page import Font, Glyph, GlyphPage
from scirel.pdf.parser import parse_pages
from scirel.pdf.text.garbled import UNMAPPED_GLYPH, is_garbled
from scirel.pdf.text.paragraph_lines import MAX_LINE_CHARS, format_paragraph_lines

PROSE = "The parser reads each sentence from left to right and builds a tree for it as it goes along."
GARBLED_LINE = "\x8d\x8f\x83G\x82a\x81,\x82\x08\x845G\x82,\x84\x95\x90t\x81¨\x91-\x81\x83\x81\x8cR\x85}\x8c5a"
VALID_TEXTS = [
    "The α,β-unsaturated ketone (2.5 µM, ±0.3 °C) gave [Fe(CN)₆]³⁻ and H₂SO₄ in 10⁻³ M NaCl.",
    "NaCl, KBr, H2O, TiO2 and Fe2O3",
    "L’été dernier, à Besançon, «Éloïse» a étudié ça; þýðing og æði; jäääär; Straße.",
    "Tiếng Việt được viết bằng chữ Quốc ngữ.",
    "Η γλώσσα είναι ένα σύστημα επικοινωνίας.",
    "Язык является системой знаков.",
    "भाषा विचारों को व्यक्त करने का साधन है।",
    "اللغة نظام من الرموز.",
    "自然语言处理是计算机科学的一个分支，研究人与计算机的交流。",
    "자연어 처리는 컴퓨터 과학의 한 분야이다.",
]
FRAGMENTS = [*"-\n .\ufffe\x0c¨ﬁA7", "\r\n", "(cid:12)", "word", "\nReferences\n", "2004."]


def make_page(text):
    """Make a page with the lines of `text` in one column, in a monospaced font."""
    glyphs = []
    for line_index, line in enumerate(text.replace("\ufffe", "\ufffe\n").split("\n")):
        for column_index, character in enumerate(line):
            left = 50 + 5 * column_index
            glyphs.append(Glyph(character, left, left + 5, 200 + 12 * line_index, Font("", 10)))
        glyphs.append(Glyph("\n"))
    return GlyphPage(glyphs, 600, 800 + 12 * text.count("\n"))


def extract_body(*page_texts):
    return format_paragraph_lines(parse_pages(map(make_page, page_texts)).text)


def repair_text(*page_texts):
    return parse_pages(map(make_page, page_texts)).readable_text


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("an eﬃcient classiﬁer", "an efficient classifier"),
        ("we de\x0cne an e\x0ecient \x0clter", "we define an efficient filter"),
        ("we de(cid:12)ne a brie(cid:13)y used (cid:12)lter", "we define a briefly used filter"),
        (
            "the \0rst \0lter had an e\0ect on the \0ow and mo\0on",
            "the first filter had an effect on the flow and motion",
        ),
        ("the MOS1\x01/\x01 plants shut their Cl\x01 channels", "the MOS1 plants shut their Cl channels"),
        ("we call \x01these words\x02 and \x01those words\x02 terms", "we call these words and those words terms"),
        ("we brie\ry say it", "we briefly say it"),
        ("an eÆcient suÆx tree", "an efficient suffix tree"),
        ("Ælfric of Eynsham", "Ælfric of Eynsham"),
        ("Sch¨utze, Saarbr ¨ucken, f\x7fur", "Schütze, Saarbrücken, für"),
        ("na¨ıve Franc¸ois Pa¸sca Hajiˇc Pad´o", "naïve François Paşca Hajič Padó"),
        ("cafe\u0301 au lait", "café au lait"),
        ("it´s the 5´ end at 25˚C", "it’s the 5′ end at 25°C"),
        ("about 10² of the `easy' cases", "about 10² of the `easy' cases"),
        ("an accuracy of .85 in the .NET runtime .", "an accuracy of .85 in the .NET runtime."),
        ("it depends on the porosity \x01. Gravel is used", "it depends on the porosity. Gravel is used"),
        ("the angle \x01, the depth and the load", "the angle, the depth and the load"),
        ("soft\xadware\xa0tools", "software tools"),
    ],
)
def test_parse_pages_repairs_glyphs(raw, expected):
    assert repair_text(raw) == expected


@pytest.mark.parametrize("line_end", ["-\n", "- \r\n", "\ufffe"])
@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("a word align|ment model", "a word alignment model"),
        ("the state-of|the-art model", "the state-of-the-art model"),
        ("we pre|train as others pre-train", "we pre-train as others pre-train"),
        ("we pre|train as others pretrained", "we pretrain as others pretrained"),
        ("a data|base of data, a base, a database", "a database of data, a base, a database"),
        ("with or out, with|out doubt", "with or out, without doubt"),
        ("both pre|and post-editing", "both pre- and post-editing"),
        ("a non|English text on COVID|19 care", "a non-English text on COVID-19 care"),
        ("an end|to-end model", "an end-to-end model"),
        ("it is dose|dependent in the long|term view", "it is dose-dependent in the long-term view"),
        ("a low tempera|ture in the lemma|tizer", "a low temperature in the lemmatizer"),
        ("an n|gram model", "an n-gram model"),
    ],
)
def test_parse_pages_resolves_line_end_hyphen(raw, expected, line_end):
    assert extract_body(raw.replace("|", line_end)) == expected


@pytest.mark.parametrize("line", [PROSE, "words with no full stop"])
def test_format_paragraph_lines_wraps_long_paragraph_without_loss(line):
    text = extract_body("\n".join([line] * 300))
    assert max(map(len, text.split("\n"))) <= MAX_LINE_CHARS
    assert text.split() == line.split() * 300


def test_parse_pages_keeps_prose_around_garbled_text():
    garbled_lines = [GARBLED_LINE, "(cid:2)(cid:4)*(cid:6)", "ÐÈÎÐçÖÐÈÕÆÇËØÁ", "The set \x04\x06$\x05 is finite."]
    text = repair_text("\n".join([PROSE, *garbled_lines, *[PROSE] * 3]))
    assert text == " ".join([PROSE, "The set is finite.", *[PROSE] * 3])


@pytest.mark.parametrize(
    "line", [GARBLED_LINE, "(cid:25)(cid:3)a(cid:7) (cid:9)", "0DH54E,2I;B0DH>0,='1]1H>O<G<0,='G^JWU3"]
)
def test_is_garbled_despite_readable_title(line):
    page_texts = ["A Title", "\n".join([line] * 40)]
    assert is_garbled("\f".join(page_texts), repair_text(*page_texts))


@pytest.mark.parametrize("text", VALID_TEXTS)
def test_is_garbled_accepts_notation_and_other_scripts(text):
    assert not is_garbled(text, text)


@pytest.mark.parametrize("text", VALID_TEXTS)
def test_parse_pages_keeps_notation_and_other_scripts_in_body(text):
    assert extract_body(f"{PROSE}\n{text}\n{PROSE}").split() == f"{PROSE} {text} {PROSE}".split()


@pytest.mark.parametrize("text", VALID_TEXTS)
def test_parse_pages_keeps_notation_and_other_scripts_beside_garbled_line(text):
    assert repair_text(f"{text}\n\x01\x02") == text


@pytest.mark.parametrize(("last_line", "expected"), [("of \x01.", " of."), ("\x01.", ".")])
def test_parse_pages_keeps_period_after_unmapped_symbol_on_last_line(last_line, expected):
    line = PROSE.removesuffix(".")
    assert extract_body(f"{line}\n{last_line}") == line + expected


def test_parse_pages_splits_list_at_symbol_font_bullets():
    assert extract_body(f"\uf0b7 {PROSE}\n\uf0b7 {PROSE}") == f"{PROSE}\n{PROSE}"


def test_parse_pages_keeps_chinese_columns_beside_smaller_english_abstract():
    line = "词性标注器从左到右阅读每个句子。它的错误多在人名"
    glyphs = []
    for baseline in (150, 161):
        glyphs += [Glyph(PROSE, 50, 550, baseline, Font("", 9)), Glyph("\n")]
    for left in (50, 310):
        for baseline in range(200, 320, 15):
            glyphs += [Glyph(line, left, left + 240, baseline, Font("", 10.5)), Glyph("\n")]
    assert parse_pages([GlyphPage(glyphs, 600, 800)]).text.count(line) == 16


def test_parse_pages_decodes_ascii_cids():
    text = "The root of the tree and the leaves."
    assert repair_text("".join(f"(cid:{ord(character)})" for character in text)) == text


def test_parse_pages_joins_chinese_lines_without_space():
    assert extract_body("自然语言处理是计算\n机科学的一个分支。") == "自然语言处理是计算机科学的一个分支。"


@given(st.lists(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=40).map("".join), max_size=4))
def test_parse_pages_returns_normalized_lines_for_any_input(page_texts):
    text = extract_body(*page_texts)
    assert not UNMAPPED_GLYPH.search(text)
    assert all(line and line == " ".join(line.split()) for line in text.splitlines())


@given(st.lists(st.text("abcdeéñß", min_size=2, max_size=5), min_size=1, max_size=60), st.integers(12, 80))
def test_parse_pages_inverts_line_wrapping(stems, width):
    text = " ".join(f"re{stem}d" for stem in stems)
    assert extract_body(textwrap.fill(text, width)) == text


@given(st.text("abcdefgh", min_size=2, max_size=8), st.text("abcdefgh", min_size=2, max_size=8), st.booleans())
def test_parse_pages_follows_hyphenation_elsewhere_in_paper(left, right, is_hyphenated):
    word = f"{left}-{right}" if is_hyphenated else left + right
    assert extract_body(f"one {word} then {left}-\n{right} too") == f"one {word} then {word} too"
