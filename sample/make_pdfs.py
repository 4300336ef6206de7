"""Typeset papers/*.txt as two-column PDFs in pdfs/, with the headers, footers and hyphens that conversion removes."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from fpdf import FPDF

SAMPLE_DIRECTORY = Path(__file__).parent
# Lengths are in points. On A5 pages, even a short paper has a page break.
PAGE_SIZE = (420, 595)
LEFT_MARGIN = 40
COLUMN_WIDTH = 160
GUTTER_WIDTH = 20
LEADING = 13
FIRST_BASELINE = 70
LAST_BASELINE = 540
TITLE_HEIGHT = 30
HEADING = re.compile(r"Abstract|References|\d+ [A-Z][\w ]*")
# An approximate syllable boundary: before a consonant and a vowel, with at least three letters on each side.
HYPHENATION_POINT = re.compile(r"(?<=[a-z]{2}[aeioulmnr])(?=[bcdfgmnpstv][aeiou][a-z])")


class SamplePdf(FPDF):
    def draw_centered_text(self, baseline: float, text: str, style: str, size: int) -> None:
        self.set_font("Times", style, size)
        self.text((self.w - self.get_string_width(text)) / 2, baseline, text)

    def header(self) -> None:
        self.draw_centered_text(36, "Sample Papers in Language Processing", "I", 8)

    def footer(self) -> None:
        self.draw_centered_text(570, str(self.page_no()), "", 8)


def wrap_paragraph(pdf: FPDF, paragraph: str) -> Iterator[str]:
    """Yield lines of `paragraph` that fit a column in the current font of `pdf`, hyphenating to fill each line."""
    line = ""
    for word in paragraph.split():
        if pdf.get_string_width(line + word) > COLUMN_WIDTH:
            offsets = [match.start() for match in HYPHENATION_POINT.finditer(word) if "-" not in word]
            fitting_offsets = [
                offset for offset in offsets if pdf.get_string_width(f"{line}{word[:offset]}-") <= COLUMN_WIDTH
            ]
            split_offset = max(fitting_offsets, default=0)
            yield f"{line}{word[:split_offset]}-" if split_offset else line.rstrip()
            line = ""
            word = word[split_offset:]
        line += word + " "
    yield line.rstrip()


def typeset_paper(text_path: Path, pdf_path: Path) -> None:
    """The first paragraph of `text_path` is the title."""
    title, *paragraphs = text_path.read_text(encoding="utf-8").strip().split("\n\n")
    pdf = SamplePdf(unit="pt", format=PAGE_SIZE)
    pdf.set_creation_date(datetime(2020, 1, 1, tzinfo=UTC))
    pdf.set_title(title)
    pdf.add_page()
    pdf.draw_centered_text(FIRST_BASELINE, title, "B", 13)
    column_index = 0
    baseline: float = FIRST_BASELINE + TITLE_HEIGHT
    for paragraph in paragraphs:
        is_heading = bool(HEADING.fullmatch(paragraph))
        pdf.set_font("Times", "B" if is_heading else "", 11 if is_heading else 10)
        for line in wrap_paragraph(pdf, paragraph):
            if baseline > LAST_BASELINE - (3 * LEADING if is_heading else 0):
                column_index = 1 - column_index
                if column_index == 0:
                    pdf.add_page()
                baseline = FIRST_BASELINE + (TITLE_HEIGHT if pdf.page_no() == 1 else 0)
            pdf.text(LEFT_MARGIN + column_index * (COLUMN_WIDTH + GUTTER_WIDTH), baseline, line)
            baseline += LEADING
        baseline += LEADING * 0.6
    pdf.output(str(pdf_path))


def main() -> None:
    output_directory = SAMPLE_DIRECTORY / "pdfs"
    output_directory.mkdir(exist_ok=True)
    for text_path in sorted((SAMPLE_DIRECTORY / "papers").glob("*.txt")):
        typeset_paper(text_path, output_directory / f"{text_path.stem}.pdf")


if __name__ == "__main__":
    main()
