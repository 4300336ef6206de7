"""The graph's page, in Chromium."""

import csv
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from support import make_document

from scirel.graph.papers import PaperRecord, build_paper_record
from scirel.graph.web import page as page_module
from scirel.graph.writer import write_graph

CHROMIUM_PATH = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
MARKUP = "</script><img src=x onerror=alert(1)><!--"
PDF_NAME = "my papers/a#1.pdf"
READ_SECTIONS_SCRIPT = """sections => sections.map(section =>
    [...section.querySelectorAll('h2, summary, li > a')].map(element => element.firstChild.textContent))"""

pytestmark = pytest.mark.skipif(not CHROMIUM_PATH, reason="needs Chromium")


def write_example_graph(directory):
    """Write a graph of three papers and one unread file to `directory`/graph, and return its page's URL."""
    filler = [f"We use [tool number {index}] in [job number {index}|Task]. USED-FOR 0.85" for index in range(20)]
    documents = [
        make_document(
            "a",
            "We use 😀 [hidden Markov models (HMMs)] for [tagging|Task]. USED-FOR 0.9",
            "An [HMM] does [alignment|Task]. USED-FOR 0.95",
            "An [HMM] may do [parsing|Task]. USED-FOR 0.3",
            "An [HMM] and a [CRF]. CONJUNCTION 0.9",
            title="On tags",
            file=str(directory / PDF_NAME),
            pages=(0, 5),
        ),
        make_document(
            "b",
            "The [hidden Markov model] is for [Tagging|Task]. USED-FOR 0.85",
            "The [Viterbi algorithm] decodes a [hidden Markov model]. USED-FOR 0.9",
            "A [CRF] beats a [hidden Markov model]. COMPARE 0.9",
            f"Also [+cmd <b>bold</b>] {MARKUP} helps [tagging|Task]. USED-FOR 0.9",
            title=MARKUP,
        ),
        make_document("c", *filler),
    ]
    entries = [(build_paper_record(document), document) for document in documents]
    entries.append((PaperRecord("d", outcome="corrupt"), None))
    write_graph(entries, directory / "graph")
    return (directory / "graph/index.html").as_uri()


@pytest.fixture(scope="module")
def example_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("page")


@pytest.fixture(scope="module")
def example_url(example_directory):
    return write_example_graph(example_directory)


@pytest.fixture(scope="module")
def browser_tab():
    """One offline tab for all tests, with the list of its errors, console messages and dialogs."""
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=CHROMIUM_PATH).new_page(offline=True)
        errors = []
        tab.on("pageerror", lambda error: errors.append(error))
        tab.on("console", lambda message: errors.append(message.text))
        tab.on("dialog", lambda dialog: errors.append(dialog.message))
        yield tab, errors


@pytest.fixture
def page(browser_tab, example_url):
    tab, errors = browser_tab
    errors.clear()
    tab.goto(example_url)  # a URL without a fragment always loads a new document
    yield tab
    assert not errors


def open_term(page, query):
    """Open the first search result for `query`, by keyboard."""
    page.keyboard.press("/")
    page.keyboard.type(query)
    page.keyboard.press("Enter")
    expect(page.locator("svg")).to_be_visible()


def expand_first_edge(page):
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")


def read_sections(page):
    """Map the heading of each section of `page` to the names in its list."""
    return {heading: names for heading, *names in page.locator("section").evaluate_all(READ_SECTIONS_SCRIPT)}


def test_home_view_ranks_terms_of_each_type_by_degree(page):
    top_terms = {heading: names[0] for heading, names in read_sections(page).items()}
    assert top_terms == {"Method": "hidden Markov models (HMM)", "Task": "tagging"}


def test_page_shows_model_disclaimer(page):
    expect(page.get_by_text("A model found these")).to_be_visible()


def test_status_counts_unread_files(page):
    expect(page.get_by_role("status").last).to_contain_text("1 file could not be read")


def test_term_view_groups_edges_by_label_and_direction(page):
    open_term(page, "hmm")
    assert read_sections(page) == {
        "Is used for": ["tagging", "alignment"],
        "What is used for it": ["Viterbi algorithm"],
        "Is compared with": ["CRF"],
    }


def test_expanded_edge_highlights_both_terms(page):
    open_term(page, "hmm")
    expand_first_edge(page)
    expect(page.locator("blockquote").first.locator("mark")).to_have_text(["hidden Markov models (HMMs)", "tagging"])


def test_expanded_edge_links_to_pdf_page(page, example_directory):
    open_term(page, "hmm")
    expand_first_edge(page)
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.href") == (example_directory / PDF_NAME).as_uri() + "#page=2"


def test_diagram_links_and_back_button_navigate_between_views(page):
    open_term(page, "hidden-markov")
    page.locator("svg text", has_text="Viterbi").click()
    expect(page.locator("h1")).to_have_text("Viterbi algorithm")
    page.locator("svg a").first.dispatch_event("click")
    expect(page.locator("blockquote")).to_contain_text("decodes a hidden Markov model")
    for expected_heading in (
        "Viterbi algorithm",
        "hidden Markov models (HMM)",
        "1 term with “hidden-markov”",
        "The most connected terms",
    ):
        page.go_back()
        expect(page.locator("h1")).to_have_text(expected_heading)


def test_score_label_and_paper_filters_persist_after_reload(page):
    open_term(page, "hmm")
    page.get_by_label("Least score").fill("0.3")
    page.get_by_label("CONJUNCTION").check()
    page.get_by_label("Only this paper").fill("on tags")
    page.reload()
    assert read_sections(page) == {"Is used for": ["tagging", "alignment", "parsing"], "Is listed with": ["CRF"]}


def test_type_filter_hides_neighbors(page):
    open_term(page, "hmm")
    page.get_by_label("Task").uncheck()
    assert read_sections(page) == {"What is used for it": ["Viterbi algorithm"], "Is compared with": ["CRF"]}


def test_page_renders_markup_from_papers_as_text(page):
    open_term(page, "tagging")
    page.locator("summary", has_text="+cmd <b>bold</b>").click()
    expect(page.locator("blockquote")).to_contain_text(f"{MARKUP} helps tagging.{MARKUP} [b]")
    assert page.locator("img, b").count() == 0


def test_csv_export_escapes_formulas(page):
    open_term(page, "tagging")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save this list").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as stream:
        rows = [(row["head"], row["papers"]) for row in csv.DictReader(stream)]
    assert rows == [("hidden Markov models (HMM)", "2"), ("'+cmd <b>bold</b>", "1")]


def test_write_page_omits_and_reports_edges_over_sentence_limit(page, tmp_path, monkeypatch):
    monkeypatch.setattr(page_module, "MAX_SENTENCES", 3)
    page.goto(write_example_graph(tmp_path))
    assert read_sections(page)["Task"] == ["tagging", "alignment"]
    expect(page.get_by_role("status").last).to_contain_text("leaves out 25 relations")


def test_home_view_renders_empty_graph(page, tmp_path):
    write_graph([], tmp_path)
    page.goto((tmp_path / "index.html").as_uri())
    expect(page.get_by_text("No relation passes")).to_be_visible()
