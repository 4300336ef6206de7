"""Finding the user's papers for the graph, and assigning them to shards."""

from collections.abc import Sequence

from scirel.core.errors import ScirelError
from scirel.inputs.discovery import InputListing, InputPath, find_inputs
from scirel.pdf.shards import get_shard_index


def find_papers(directories: Sequence[str]) -> InputListing:
    """List the papers in `directories`, the config's `papers`, as the commands do."""
    if not directories:
        raise ScirelError("papers: name the directory of your papers, as in `--config papers=DIRECTORY`.")
    listing = find_inputs(directories)
    if not listing.files:
        raise ScirelError(f"papers: {', '.join(directories)} holds no .pdf or .txt file, nor any other that is read.")
    return listing


def shard_papers(listing: InputListing, shard_count: int) -> list[list[InputPath]]:
    """Return the files of `listing` by shard. A shard depends only on the name, so a new paper moves no other."""
    shards: list[list[InputPath]] = [[] for _ in range(shard_count)]
    for file in listing.files:
        shards[get_shard_index(file.name, shard_count)].append(file)
    return shards
