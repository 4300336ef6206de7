"""The cause of a failed download from the Hugging Face hub, and its remedy."""

from http import HTTPStatus

from huggingface_hub import errors

CHECK_ENCODER_REMEDY = "Check the recipe's `encoder`"
LOGIN_REMEDY = "run `hf auth login` or set HF_TOKEN"


def describe_hub_error(error: BaseException, repository_url: str) -> str:
    """Return the cause of `error`, which `huggingface_hub` raised for `repository_url`, followed by a remedy."""
    # The library reports most failures of a file's request as a cache miss, with the original error as its cause.
    while isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__:
        error = error.__cause__
    match error:
        case errors.OfflineModeIsEnabled():
            return (
                "HF_HUB_OFFLINE or TRANSFORMERS_OFFLINE is set, and the hub's cache has no complete copy. "
                "Unset the variable, or set HF_HUB_CACHE to a cache that has the model."
            )
        case errors.HFValidationError():
            return f"that is neither a directory nor a valid repository name. {CHECK_ENCODER_REMEDY}."
        case errors.GatedRepoError():
            return f"the repository is gated. Request access at {repository_url}, then {LOGIN_REMEDY}."
        case errors.RepositoryNotFoundError():
            return (
                f"the repository does not exist, or is private. {CHECK_ENCODER_REMEDY}. "
                f"For a private repository, {LOGIN_REMEDY}."
            )
        case errors.RevisionNotFoundError():
            return "the repository has no such revision. Check the recipe's `revision`."
        case errors.DisabledRepoError():
            return "the hub has disabled the repository. Set the recipe's `encoder` to another model."
        case errors.HfHubHTTPError() if error.response.status_code == HTTPStatus.TOO_MANY_REQUESTS:
            return _describe_rate_limit(error.response.headers.get("Retry-After", ""))
        case errors.EgressLimitError():
            return _describe_rate_limit("")
        case errors.HfHubHTTPError():
            return _describe_status(error.response.status_code)
        case _:
            return (
                f"the transfer failed ({type(error).__name__}). Check the network, and run the same command to "
                "resume. With no network, set the config key `mirror`, or set the recipe's `encoder` to a directory."
            )


def _describe_rate_limit(retry_after: str) -> str:
    delay = f"in {retry_after} s" if retry_after.isdigit() else "later"
    return f"the hub's rate limit is reached. Run the same command {delay}. For a higher limit, {LOGIN_REMEDY}."


def _describe_status(status: int) -> str:
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return f"access is denied (HTTP {status}). If your token is invalid or lacks read access, {LOGIN_REMEDY}."
    return f"the server answers HTTP {status}. Run the same command later to resume."
