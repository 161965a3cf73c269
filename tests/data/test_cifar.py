"""Loading planes and birds: torchvision's real CIFAR10 class talks to a server on loopback."""

import _thread
import hashlib
import io
import os
import pickle
import socket
import subprocess
import sys
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from helpers.data import cifar, download
from helpers.data.drawn import draw_planes_and_birds

CLASSES = "airplane automobile bird cat deer dog frog horse ship truck".split()  # noqa: SIM905
PIXELS = np.random.default_rng(0).integers(256, size=(60, 32, 32, 3), dtype=np.uint8)
TARGETS = np.random.default_rng(1).permutation(np.arange(60) % 10)


def md5(data):
    return hashlib.md5(data, usedforsecurity=False).hexdigest()


def cifar_files():
    """Five training batches and a test batch of ten images each, in CIFAR's layout."""
    rows = PIXELS.transpose(0, 3, 1, 2).reshape(6, 10, -1)
    names = [*(f"data_batch_{n}" for n in range(1, 6)), "test_batch"]
    files = {
        name: pickle.dumps({"data": data, "labels": labels.tolist()})
        for name, data, labels in zip(names, rows, TARGETS.reshape(6, 10), strict=True)
    }
    return files | {"batches.meta": pickle.dumps({"label_names": CLASSES})}


def archive_of(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, data in files.items():
            member = tarfile.TarInfo(f"cifar-10-batches-py/{name}")
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return packed.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests += 1
        if server.fault == "stopped":
            _thread.interrupt_main()
        if server.fault == "silent":
            server.finished.wait(30)
            return
        if server.fault == "forbidden":
            self.send_error(403)
            return
        if server.fault == "not http":
            self.wfile.write(b"nonsense\r\n")
            return
        body = server.archive[::-1] if server.fault == "corrupt" else server.archive
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        cut = server.fault in ("interrupted", "stalled")
        try:
            while server.fault == "slow" and len(body) > len(server.archive) - 20:
                self.wfile.write(body[:1])
                body = body[1:]
                server.finished.wait(0.05)
            self.wfile.write(body[: len(body) // 2] if cut else body)
        except ConnectionError:  # the loader has given up
            return
        if server.fault == "stalled":
            server.finished.wait(30)

    def log_message(self, *_args):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    from torchvision.datasets import CIFAR10

    files = cifar_files()
    sums = [[name, md5(data)] for name, data in files.items()]
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.archive, server.fault, server.requests = archive_of(files), "", 0
        server.finished = threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(CIFAR10, "url", f"http://127.0.0.1:{server.server_port}/cifar.tar.gz")
        monkeypatch.setattr(CIFAR10, "tgz_md5", md5(server.archive))
        monkeypatch.setattr(CIFAR10, "train_list", sums[:5])
        monkeypatch.setattr(CIFAR10, "test_list", sums[5:6])
        monkeypatch.setattr(CIFAR10, "meta", CIFAR10.meta | {"md5": sums[6][1]})
        monkeypatch.setattr(cifar, "draw_planes_and_birds", lambda: draw_planes_and_birds(8))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("COURSE_DATA", str(tmp_path / "cache"))
        monkeypatch.delenv("COURSE_OFFLINE")  # only now that the address is our own
        yield server
        server.finished.set()
        server.shutdown()


def assert_served_images(pictures):
    wanted = np.isin(TARGETS[:50], [0, 2])
    assert not pictures.drawn
    assert np.array_equal(pictures.pixels, PIXELS[:50][wanted])
    assert np.array_equal(pictures.labels, 1 - TARGETS[:50][wanted])


def test_downloads_once_with_a_progress_bar(server, capsys):
    assert_served_images(cifar.load_planes_and_birds())
    assert "100%" in capsys.readouterr().err
    assert list(cifar.cache_file().parent.iterdir()) == [cifar.cache_file()]
    server.requests = 0
    assert_served_images(cifar.load_planes_and_birds())
    assert server.requests == 0


@pytest.mark.parametrize(
    "fault", ["interrupted", "corrupt", "forbidden", "not http", "silent", "stalled"]
)
def test_a_failed_download_gives_drawings_and_is_tried_again(server, fault, monkeypatch, capsys):
    server.fault = fault
    with monkeypatch.context() as patch:
        patch.setattr(download, "PATIENCE", 0.3)
        pictures = cifar.load_planes_and_birds()
    said = capsys.readouterr().out
    assert pictures.drawn and "drawn by code" in pictures.source
    assert "DRAWN BY CODE" in said and "connect to the internet" in said
    assert ("timed out" in said) == (fault in ("silent", "stalled"))
    assert not cifar.cache_file().exists()
    assert socket.getdefaulttimeout() is None
    server.fault = ""
    assert_served_images(cifar.load_planes_and_birds())


def test_a_slow_download_is_given_up_unless_we_wait(server, monkeypatch, capsys):
    server.fault = "slow"
    monkeypatch.setattr(download, "PATIENCE", 0.5)
    assert cifar.load_planes_and_birds().drawn
    said = capsys.readouterr().out
    assert "too slow" in said and "load_planes_and_birds(wait=True)" in said
    assert_served_images(cifar.load_planes_and_birds(wait=True))
    assert_served_images(cifar.load_planes_and_birds())
    assert server.requests == 2


def test_a_download_that_will_end_in_time_is_kept(server, monkeypatch):
    server.fault = "slow"
    monkeypatch.setattr(download, "PATIENCE", 0.5)
    monkeypatch.setattr(download, "LONGEST", 1e6)
    assert_served_images(cifar.load_planes_and_birds())


def test_the_stop_button_gives_drawings(server, capsys):
    server.fault = "stopped"
    assert cifar.load_planes_and_birds().drawn
    said = capsys.readouterr().out
    assert "you stopped the download" in said and "wait=True" in said
    assert not cifar.cache_file().exists()


def test_a_refused_connection_gives_drawings(server, monkeypatch):
    with socket.socket() as deaf:  # holds a port without listening on it
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/cifar.tar.gz"
        monkeypatch.setattr("torchvision.datasets.CIFAR10.url", url)
        assert cifar.load_planes_and_birds().drawn
    assert not cifar.cache_file().exists()


def test_stopping_the_kernel_while_saving_leaves_nothing_behind(server, monkeypatch):
    def half_save(path, **_arrays):
        path.write_bytes(b"PK")
        raise KeyboardInterrupt

    monkeypatch.setattr(np, "savez", half_save)
    with pytest.raises(KeyboardInterrupt):
        cifar.load_planes_and_birds()
    assert not list(cifar.cache_file().parent.iterdir())


@pytest.mark.parametrize("damage", ["empty", "cut short", "one pixel", "other arrays"])
def test_a_damaged_cache_is_replaced(server, damage):
    cifar.load_planes_and_birds()
    path = cifar.cache_file()
    data = bytearray(path.read_bytes())
    if damage == "other arrays":
        np.savez(path, pixels=np.zeros((2, 3)), labels=np.array([1, -1]))
    else:
        data[len(data) // 2] ^= 1
        path.write_bytes(data[: {"empty": 0, "cut short": 999}.get(damage)])
    assert_served_images(cifar.load_planes_and_birds())
    server.fault = "forbidden"
    assert_served_images(cifar.load_planes_and_birds())


def test_photographs_are_used_even_if_they_cannot_be_cached(server, capsys):
    cifar.cache_file().parent.write_text("a file where the folder should be")
    assert_served_images(cifar.load_planes_and_birds())
    assert "COURSE_DATA" in capsys.readouterr().out


def test_offline_uses_neither_the_network_nor_the_cache(server, monkeypatch):
    cifar.load_planes_and_birds()
    server.requests = 0
    monkeypatch.setenv("COURSE_OFFLINE", "1")
    assert cifar.load_planes_and_birds().drawn
    assert server.requests == 0


def test_loading_from_the_cache_needs_no_torch(server):
    cifar.load_planes_and_birds()
    # With torchvision barred, a cache miss is an ImportError and never a real download.
    script = """
import sys
sys.modules["torchvision"] = None
from helpers.data.cifar import load_planes_and_birds
assert not load_planes_and_birds().drawn and "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], env=os.environ, check=True)


def test_drawings_depend_only_on_the_seed():
    first, again, other = (draw_planes_and_birds(21, seed)[0] for seed in (1, 1, 2))
    assert first.shape == (21, 32, 32, 3) and first.dtype == np.uint8
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_drawings_have_the_colours_of_the_photographs():
    pixels, labels = draw_planes_and_birds()
    photographs = {1: ([134, 143, 150], [39, 36, 42]), -1: ([125, 125, 108], [36, 34, 41])}
    for label, (means, spreads) in photographs.items():
        colours = pixels[labels == label].mean(axis=(1, 2))
        assert len(colours) == 5000
        assert colours.mean(axis=0) == pytest.approx(means, abs=2)
        assert colours.std(axis=0) == pytest.approx(spreads, abs=4)
        assert np.corrcoef(colours.T)[1, 2] == pytest.approx(0.82, abs=0.03)
