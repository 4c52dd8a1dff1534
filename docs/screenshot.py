"""Take the picture of a report: python docs/screenshot.py RUN/report.html docs/report.png"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

report, picture = map(Path, sys.argv[1:])
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 940, "height": 800})
    page.goto(report.resolve().as_uri())
    end = page.get_by_role("heading", name="Campaigns").first.bounding_box()["y"]
    page.screenshot(
        path=picture, full_page=True, clip={"x": 0, "y": 0, "width": 940, "height": end}
    )
