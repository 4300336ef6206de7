"""Time the graph's page in Chromium: loading it, searching, and rendering a term.

python benchmarks/graph_page.py results/graph/index.html
"""

import argparse
import shutil
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

WAIT_FOR_PAINT_SCRIPT = "() => new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)))"
QUERIES = ("e", "model", "neural machine translation")


@contextmanager
def measure_latency(page, description):
    """Print `description` with the time from the start of the block until `page` is next painted."""
    start_time = time.perf_counter()
    yield
    page.evaluate(WAIT_FOR_PAINT_SCRIPT)
    print(f"{description}: {time.perf_counter() - start_time:.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("page", type=Path)
    page_path = parser.parse_args().page.resolve()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        with measure_latency(page, f"opening {page_path.stat().st_size / 1e6:.0f} MB"):
            page.goto(page_path.as_uri())
        for query in QUERIES:
            with measure_latency(page, f"searching {query!r}"):
                page.fill("#query", query)
        with measure_latency(page, "showing the first term"):
            page.keyboard.press("Enter")
        print(page.inner_text("#counts"))


if __name__ == "__main__":
    main()
