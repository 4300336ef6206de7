"""Builders of the PDFs that the tests convert."""

import textwrap

from fpdf import FPDF

from scirel.pdf.conversion import convert_pdf
from scirel.pdf.result import ConversionOptions

ENGINES = ["pdfium", "pdfminer"]
FIRST = "The tagger reads each sentence from left to right, and gives every word the tag that fits it best."
SECOND = "Its errors are mostly on names, which a small list of places and people would help it to avoid."
TITLE = "Taggers learn names from small lists"
REFERENCE_LINES = [
    "Ada Quill and Ben Rook. 2004. Trees for all. In",
    "Proceedings of the Workshop on Trees, pages 1-8.",
    "Cy Stone. 2011. Reading from the left. Journal of",
    "Parsing, 12(3):45-67.",
]
LEFT_COLUMN = 60
RIGHT_COLUMN = 320
FIRST_BASELINE = 120
CHARS_PER_LINE = 40


class PdfBuilder:
    """Builds a PDF in Courier, with `CHARS_PER_LINE` characters per column. `left` and `baseline` are a cursor."""

    def __init__(self, directory, engine="pdfium", page_size="letter"):
        self.pdf = FPDF(unit="pt", format=page_size)
        self.path = directory / "paper.pdf"
        self.engine = engine
        self.add_page()

    def add_page(self):
        self.pdf.add_page()
        self.start_column(LEFT_COLUMN)

    def start_column(self, left):
        self.left = left
        self.baseline = FIRST_BASELINE

    def draw_text(self, left, baseline, text, size=10, style=""):
        self.pdf.set_font("Courier", style, size)
        self.pdf.text(left, baseline, text)

    def add_lines(self, lines, size=10, style="", gap=0):
        """Draw `lines` at `gap` points below the cursor, and advance it."""
        self.baseline += gap
        for line in lines:
            self.draw_text(self.left, self.baseline, line, size, style)
            self.baseline += 1.2 * size

    def add_paragraph(self, text, size=10, style="", gap=0):
        self.add_lines(textwrap.wrap(text, CHARS_PER_LINE, break_on_hyphens=False), size, style, gap)

    def add_front_matter(self, byline="Ada Quill and Ben Rook"):
        """Draw `TITLE`, `byline` and an abstract."""
        self.add_lines([TITLE], 16, "B")
        self.add_lines([byline], 11, gap=8)
        self.add_lines(["Abstract"], style="B", gap=30)
        self.add_paragraph(f"{FIRST} {SECOND}", gap=6)

    def convert_pdf(self, **options):
        self.pdf.output(self.path)
        return convert_pdf(self.path, ConversionOptions(self.engine, **options))

    def extract_paragraphs(self, **options):
        return self.convert_pdf(**options).text.split("\n\n")


def write_text_pdf(path, text, password=None):
    pdf = FPDF()
    if password is not None:
        pdf.set_encryption(owner_password="owner", user_password=password)
    pdf.add_page()
    pdf.set_font("Helvetica")
    pdf.multi_cell(90, 5, text, align="L")
    pdf.output(path)
    return path


def write_content_pdf(path, contents, page_keys=b"", page_count=None, form=b""):
    """Write a page for each of the content streams `contents`, which can use the font /F and the XObject /X.

    `page_keys` go in each page's dictionary, `page_count` overrides /Count, and `form` is the content of /X.
    """
    page_numbers = range(5, 5 + 2 * len(contents), 2)
    kids = b" ".join(b"%d 0 R" % number for number in page_numbers)
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, page_count or len(contents)),
        b"<</Type/Font/Subtype/Type1/BaseFont/Times-Roman>>",
        format_stream(form, b"/Subtype/Form/BBox[0 0 612 100]/Resources<</Font<</F 3 0 R>>>>"),
    ]
    resources = b"/Resources<</Font<</F 3 0 R>>/XObject<</X 4 0 R>>>>"
    for number, content in zip(page_numbers, contents, strict=True):
        page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents %d 0 R%s%s>>"
        objects += [page % (number + 1, resources, page_keys), format_stream(content)]
    return write_pdf_objects(path, objects)


def format_text_object(text, matrix=b"1 0 0 1 60 600", state=b""):
    """Return the operators that draw `text` as a paragraph at `matrix`, after the operators `state`."""
    lines = b" ".join(b"(%s) Tj T*" % line.encode() for line in textwrap.wrap(text, 50))
    return b"q BT /F 10 Tf 12 TL %s %s Tm %s ET Q\n" % (state, matrix, lines)


def format_stream(data, dictionary=b""):
    return b"<<%s/Length %d>>stream\n%s\nendstream" % (dictionary, len(data), data)


def write_pdf_objects(path, objects):
    """Write a PDF of the `objects`, numbered from 1 with the catalog first, for what fpdf2 cannot write."""
    body = b"%PDF-1.4\n"
    xref = b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, content in enumerate(objects, 1):
        xref += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    trailer = b"trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (len(objects) + 1, len(body))
    path.write_bytes(body + xref + trailer)
    return path
