"""Pictures for a report: from the pages that it cites, then from an image search."""

import asyncio
import hashlib

from pydantic import BaseModel

from research.agents.common.dossier import interleave
from research.agents.researcher.gathering import digest
from research.flow.parallel import parallel, results
from research.flow.run import Run
from research.flow.sources import Sources
from research.messages import Wording, msg
from research.reading.types import Unreadable
from research.report.report import Image, Report
from research.search.addresses import domain
from research.search.filters import Sites, allows_address
from research.search.types import ImageHit, SearchError

MOST_IMAGES = 4
MOST_TRIES = 8


class Fetched(BaseModel, ser_json_bytes="base64", val_json_bytes="base64"):
    jpeg: bytes = b""
    width: int = 0
    height: int = 0
    problem: Wording = ""


class Found(BaseModel):
    hits: list[ImageHit] = []
    problem: Wording = ""


async def illustrate(run: Run, report: Report) -> None:
    # Even a picture's address, fetched, would tell a site what a run on files alone is about.
    if not run.options.web or report.kind == "unsourced":
        run.progress.notice(msg("No images were added, since this run did not use the web."))
        return
    await add_images(run, report, cited_pictures(run.sources, report))
    if len(report.images) < MOST_IMAGES:
        await add_images(run, report, await searched_pictures(run))
    if not report.images:
        run.progress.notice(msg("No usable image was found."))


def cited_pictures(sources: Sources, report: Report) -> list[ImageHit]:
    """Every page's first picture comes before any page's second."""
    pages = [sources[reference.source] for reference in report.references]
    by_page = [
        [ImageHit(url=item.url, page_url=page.url, title=item.caption or page.title) for item in page.content.pictures]
        for page in pages
        if page.url
    ]
    return interleave(by_page)


async def searched_pictures(run: Run) -> list[ImageHit]:
    async def search() -> Found:
        try:
            # The question alone: a title or a heading may come from the user's files.
            return Found(hits=await run.services.searcher.images(run.question, MOST_TRIES))
        except SearchError as error:
            return Found(problem=str(error))

    found = await run.step("images/search", search, Found)
    if found.problem:
        run.progress.notice(msg("The image search failed. %(cause)s", cause=found.problem))
    return [hit for hit in found.hits if allows_address(run.options.filters, hit.page_url)]


async def add_images(run: Run, report: Report, hits: list[ImageHit]) -> None:
    left = hits[:MOST_TRIES]
    while left and (room := MOST_IMAGES - len(report.images)):
        batch, left = left[:room], left[room:]
        for hit, fetched in zip(batch, results(await parallel(fetch(run, hit.url) for hit in batch)), strict=True):
            name = f"{hashlib.sha256(fetched.jpeg).hexdigest()[:16]}.jpg"
            if fetched.problem:
                run.progress.notice(
                    msg(
                        "An image from %(site)s was skipped. %(cause)s",
                        site=domain(hit.page_url),
                        cause=fetched.problem,
                    )
                )
            elif name not in run.services.images:
                run.services.images[name] = fetched.jpeg
                size = {"width": fetched.width, "height": fetched.height}
                report.images.append(Image(name=name, caption=hit.title, page_url=hit.page_url, **size))


async def fetch(run: Run, url: str) -> Fetched:
    from research.publishing.pictures import reencode

    async def download() -> Fetched:
        try:
            # An allowed page may keep its pictures on any site that is not denied.
            body = (await run.services.fetcher.get(url, Sites(deny=run.options.filters.deny_domains))).body
            jpeg, width, height = await asyncio.to_thread(reencode, body)
        except Unreadable as error:
            return Fetched(problem=str(error))
        return Fetched(jpeg=jpeg, width=width, height=height)

    return await run.step(f"images/{digest(url)}", download, Fetched)
