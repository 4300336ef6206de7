"""Fetching an encoder, from a stub of the Hugging Face hub on the loopback interface and from the hub's cache."""

import errno
import hashlib
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from huggingface_hub import constants

from scirel.core.errors import ScirelError
from scirel.core.files import read_json
from scirel.workflow.downloads.hub import ORIGIN_FILE_NAME, fetch_encoder

NAME = "org/name"
REMOTE_COMMIT = "a" * 40
CACHED_COMMIT = "c" * 40
ENCODER_FILES = {"config.json": "{}", "vocab.txt": "word", "pytorch_model.bin": "weights"}
SHARD_INDEX = json.dumps({"weight_map": {"a": "model-1.safetensors", "b": "model-2.safetensors"}})
SHARDED_FILES = {
    "config.json": "{}",
    "tokenizer.json": "{}",
    "model.safetensors.index.json": SHARD_INDEX,
    "model-1.safetensors": "a",
    "model-2.safetensors": "b",
}


class HubHandler(BaseHTTPRequestHandler):
    """Serves `server.files`. `server.errors` maps a part of a URL's path to the status and headers to send."""

    def do_GET(self):
        path = urlsplit(self.path).path
        files = self.server.files
        for path_part, (status, headers) in self.server.errors.items():
            if path_part in path:
                return self.send_text("", status, headers)
        if "/tree/" in path:
            tree = [{"type": "file", "path": name, "size": len(text), "oid": "0"} for name, text in files.items()]
            return self.send_text(json.dumps(tree))
        if path.startswith("/api/"):
            siblings = [{"rfilename": name} for name in files]
            return self.send_text(json.dumps({"id": NAME, "sha": REMOTE_COMMIT, "siblings": siblings}))
        text = files[path.partition(f"/resolve/{REMOTE_COMMIT}/")[2]]
        etag = hashlib.sha1(text.encode()).hexdigest()
        return self.send_text(text, headers={"ETag": etag, "X-Repo-Commit": REMOTE_COMMIT})

    do_HEAD = do_GET

    def send_text(self, text, status=200, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(text), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


def set_endpoint(monkeypatch, port):
    endpoint = f"http://127.0.0.1:{port}"
    url_template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, endpoint)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", url_template)
    monkeypatch.setattr(constants, "ENDPOINT", endpoint)


@pytest.fixture(autouse=True)
def hub(monkeypatch, tmp_path):
    """The stub server. The library uses it, an empty cache and no token."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    with ThreadingHTTPServer(("127.0.0.1", 0), HubHandler) as server:
        server.files = ENCODER_FILES
        server.errors = {}
        set_endpoint(monkeypatch, server.server_port)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def offline_mode(monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)


@pytest.fixture
def output_directory(tmp_path):
    return tmp_path / "encoders/main"


def write_cache(directory, files):
    """Write `files` under `directory` as the hub's cache stores a revision `main`: as symlinks to blobs."""
    repository_directory = directory / "cache/models--org--name"
    snapshot_directory = repository_directory / "snapshots" / CACHED_COMMIT
    for subdirectory in (snapshot_directory, repository_directory / "blobs", repository_directory / "refs"):
        subdirectory.mkdir(parents=True)
    (repository_directory / "refs/main").write_text(CACHED_COMMIT)
    for index, (name, text) in enumerate(files.items()):
        (repository_directory / f"blobs/{index}").write_text(text)
        (snapshot_directory / name).symlink_to(f"../../blobs/{index}")


def read_encoder(directory):
    """Return the text of each file in `directory`, and the recorded commit."""
    files = {path.name: path.read_text() for path in directory.iterdir() if path.name != ORIGIN_FILE_NAME}
    return files, read_json(directory / ORIGIN_FILE_NAME)["commit"]


def omit_file(files, omitted_name):
    return {name: text for name, text in files.items() if name != omitted_name}


def test_fetch_encoder_downloads_encoder_missing_from_mirror(hub, output_directory, tmp_path):
    hub.files = ENCODER_FILES | {"onnx/model.safetensors": "other weights"}
    fetch_encoder(NAME, "main", output_directory, tmp_path / "not mirrored")
    assert read_encoder(output_directory) == (ENCODER_FILES, REMOTE_COMMIT)


def test_fetch_encoder_prefers_safetensors(hub, output_directory):
    hub.files = SHARDED_FILES | {"pytorch_model.bin": "weights"}
    fetch_encoder(NAME, "main", output_directory, None)
    assert read_encoder(output_directory) == (SHARDED_FILES, REMOTE_COMMIT)


@pytest.mark.parametrize("revision", ["main", CACHED_COMMIT])
@pytest.mark.parametrize("files", [ENCODER_FILES, SHARDED_FILES], ids=["unsharded", "sharded"])
def test_fetch_encoder_copies_cached_model_offline(files, revision, offline_mode, output_directory, tmp_path, caplog):
    write_cache(tmp_path, files)
    fetch_encoder(NAME, revision, output_directory, None)
    assert read_encoder(output_directory) == (files, CACHED_COMMIT)
    assert not any(path.is_symlink() for path in output_directory.iterdir())
    assert caplog.text == ""


def test_fetch_encoder_warns_when_cache_replaces_failed_download(hub, output_directory, tmp_path, caplog):
    hub.errors = {"/api/": (429, {})}
    write_cache(tmp_path, ENCODER_FILES)
    fetch_encoder(NAME, "main", output_directory, None)
    assert read_encoder(output_directory) == (ENCODER_FILES, CACHED_COMMIT)
    assert f"Using the cached commit {CACHED_COMMIT}" in caplog.text


@pytest.mark.parametrize("omitted_name", ["config.json", "tokenizer.json", "model-2.safetensors"])
def test_fetch_encoder_rejects_incomplete_cache_offline(omitted_name, offline_mode, output_directory, tmp_path):
    write_cache(tmp_path, omit_file(SHARDED_FILES, omitted_name))
    with pytest.raises(ScirelError, match=r"HF_HUB_OFFLINE .* no complete copy\. Unset the variable"):
        fetch_encoder(NAME, "main", output_directory, None)


@pytest.mark.parametrize(
    ("path_part", "status", "headers", "message"),
    [
        ("/resolve/", 401, {"X-Error-Code": "GatedRepo"}, "is gated. Request access at http.*/org/name, .*HF_TOKEN"),
        ("/resolve/", 403, {"X-Error-Code": "GatedRepo"}, "is gated"),
        ("/api/", 429, {"Retry-After": "60"}, "rate limit is reached. Run the same command in 60 s"),
        ("/resolve/", 429, {}, "rate limit is reached. Run the same command later"),
        ("/api/", 401, {"X-Error-Message": "Invalid credentials in Authorization header"}, "token is invalid"),
        ("/api/", 503, {}, "HTTP 503. Run the same command later"),
    ],
)
def test_fetch_encoder_reports_cause_outside_recipe(
    path_part, status, headers, message, hub, output_directory, monkeypatch
):
    monkeypatch.setattr("huggingface_hub.utils._http.time", SimpleNamespace(sleep=lambda seconds: None))
    hub.errors = {path_part: (status, headers)}
    with pytest.raises(ScirelError, match=message) as error_info:
        fetch_encoder(NAME, "main", output_directory, None)
    assert "recipe" not in str(error_info.value)


@pytest.mark.parametrize(
    ("name", "error_code", "message"),
    [
        (NAME, "RepoNotFound", "does not exist, or is private. Check the recipe's `encoder`"),
        (NAME, "RevisionNotFound", "no such revision. Check the recipe's `revision`"),
        ("path/to/model", "RepoNotFound", "neither a directory nor a valid repository name"),
    ],
)
def test_fetch_encoder_reports_wrong_recipe_key(name, error_code, message, hub, output_directory):
    hub.errors = {"/api/": (404, {"X-Error-Code": error_code})}
    with pytest.raises(ScirelError, match=message):
        fetch_encoder(name, "main", output_directory, None)


def test_fetch_encoder_reports_unreachable_hub(output_directory, monkeypatch, tmp_path):
    with socket.socket() as unlistening_socket:
        unlistening_socket.bind(("127.0.0.1", 0))
        set_endpoint(monkeypatch, unlistening_socket.getsockname()[1])
        with pytest.raises(ScirelError, match=r"\(ConnectError\)\. Check the network.* The mirror has no .*mirrored"):
            fetch_encoder(NAME, "main", output_directory, tmp_path / "mirrored")


def test_fetch_encoder_propagates_full_disk_error(output_directory, monkeypatch):
    def raise_full_disk_error(*_arguments, **_options):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("huggingface_hub.HfApi.snapshot_download", raise_full_disk_error)
    with pytest.raises(OSError, match="No space left"):
        fetch_encoder(NAME, "main", output_directory, None)
