"""The download errors that a retry cannot fix."""

from scirel.core.errors import ScirelError


class DownloadUnavailableError(ScirelError):
    """The source does not have the file, or has different content."""


class DownloadForbiddenError(DownloadUnavailableError):
    """HTTP 403, which can apply to one file or to every request from this client."""
