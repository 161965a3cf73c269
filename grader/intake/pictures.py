"""The pictures in a student's text, each named after its content, however it was put there."""

import base64
import mimetypes
import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from urllib.parse import unquote

from grader.hashes import hash_bytes

SHOWN = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")
SHOWN_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
NOT_SHOWN = "[a picture that cannot be shown here]"
BASE64 = re.compile(r"[A-Za-z0-9+/]+={0,2}")
INLINE = re.compile(r"data:(image/[\w+.-]{1,20});base64,([A-Za-z0-9+/=]+)")
# No part can run past the start of the next picture, which keeps the search linear.
PICTURE = re.compile(
    r"!\[[^\[\]]*\]\((?P<markdown>(?:[^()\[\n]|\([^()\n]*\))*)\)"
    r"|<img\b[^<>]*?\bsrc *= *(?P<html>\"[^\"<>]*\"|'[^'<>]*'|[^\s<>]+)[^<>]{0,500}>",
    re.IGNORECASE,
)
TITLE = re.compile(r""" ["'].*""")


def take_pictures(
    text: str, attachments: Mapping[str, Mapping[str, str]], files: Mapping[str, bytes]
) -> tuple[str, dict[str, str]]:
    """The text with each picture as `![](attachment:HASH)`, and their data URLs by that name."""
    if not (attachments or "![" in text or "<" in text):
        return text, {}
    pictures: dict[str, str] = {}
    urls = {f"attachment:{name}": _attached(forms) for name, forms in attachments.items()}
    unused, shown = dict.fromkeys(urls), dict[str, str]()

    def set_aside(inline: re.Match[str]) -> str:
        urls[name := f"pasted:{len(urls)}"] = _data_url(inline[1], inline[2])
        unused[name] = None
        return name

    def rename(found: re.Match[str]) -> str:
        address = TITLE.sub("", found["markdown"] or found["html"] or "").strip("\"'<> ")
        address = address if address in urls else unquote(address)
        unused.pop(address, None)
        if address not in shown:
            url = urls.get(address, _from_file(address, files))
            shown[address] = "" if url is None else embedded(url, pictures)
        return shown[address] or found[0]

    text = PICTURE.sub(rename, INLINE.sub(set_aside, text))
    return "\n\n".join([text, *(embedded(urls[name], pictures) for name in unused)]), pictures


def embedded(url: str, pictures: dict[str, str]) -> str:
    """The Markdown that shows a data URL, which is added to `pictures`."""
    if not url:
        return NOT_SHOWN
    name = f"attachment:{hash_bytes([url.encode()])}"
    pictures[name] = url
    return f"![]({name})"


def is_among(pictures: Mapping[str, str], file: str, content: bytes) -> bool:
    if not file.lower().endswith(SHOWN_SUFFIXES):
        return False
    return _from_file(file, {PurePosixPath(file).name: content}) in pictures.values()


def png_url(data: str) -> str:
    return _data_url("image/png", data)


def valid_base64(text: str) -> str:
    data = text.replace("\n", "")
    return data if BASE64.fullmatch(data) else ""


def _attached(forms: Mapping[str, str]) -> str:
    for mime in (mime for mime in SHOWN if mime in forms):
        data = forms[mime]
        is_text = mime == "image/svg+xml" and "<" in data
        return _data_url(mime, base64.b64encode(data.encode()).decode() if is_text else data)
    return ""


def _from_file(address: str, files: Mapping[str, bytes]) -> str | None:
    if (content := files.get(PurePosixPath(address).name)) is None:
        return None
    return _data_url(mimetypes.guess_type(address)[0] or "", base64.b64encode(content).decode())


def _data_url(mime: str, data: str) -> str:
    return f"data:{mime};base64,{data}" if mime in SHOWN and (data := valid_base64(data)) else ""
